"""What lies around real Kettle files: settings, shared connections, repositories, Windows paths."""

import datetime
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import pytest


def transformation(*steps, more=""):
    """Kettle's XML for a chain of (type, tags) steps, which are named s0, s1..."""
    body = "".join(
        f"<step><name>s{i}</name><type>{kind}</type>{tags}<GUI><draw>Y</draw></GUI></step>\n"
        for i, (kind, tags) in enumerate(steps)
    )
    hops = "".join(f"<hop><from>s{i - 1}</from><to>s{i}</to></hop>" for i in range(1, len(steps)))
    info = "<info><name>t</name></info>"
    return f"<transformation>{info}{more}<order>{hops}</order>\n{body}</transformation>"


def variables(*texts):
    fields = "".join(f"<field><name>v</name><variable>{text}</variable></field>" for text in texts)
    return ("GetVariable", f"<fields>{fields}</fields>")


def connection(**tags):
    return "<connection>" + "".join(f"<{k}>{v}</{k}>" for k, v in tags.items()) + "</connection>"


def job(entry, folder="/"):
    return (
        f"<job><name>j</name><directory>{folder}</directory><entries>"
        "<entry><name>START</name><type>SPECIAL</type><start>Y</start></entry>"
        f"<entry><name>call</name><type>TRANS</type>{entry}</entry></entries>"
        "<hops><hop><from>START</from><to>call</to><unconditional>Y</unconditional></hop></hops></job>"
    )


def output(name):
    return (
        "TextFileOutput",
        f"<separator>;</separator><format>UNIX</format><file><name>{name}</name></file>",
    )


QUERY = ("TableInput", "<connection>db</connection><sql>SELECT name FROM place</sql>")


@pytest.fixture
def place(sqlite):
    sqlite("CREATE TABLE place AS SELECT 'right' AS name")
    return sqlite.url.removeprefix("sqlite:")


def test_variables_come_from_java_kettle_and_the_project_in_that_order(decant):
    decant.write(".kettle/kettle.properties", "B=kettle\nC=kettle\nD=kettle\nE=${user.home}/x\n")
    decant.write("decant.yaml", "variables: {C: project, D: project}")
    decant.write(
        "sub/t.ktr", transformation(variables("${A}", "${B}", "${C}", "${D}", "${E}", "${TZ}"))
    )
    options = {"PENTAHO_DI_JAVA_OPTIONS": "-Xmx2g -DA='java too' -DB=java"}
    outcome = decant.run("sub/t.ktr", "-p", "D=flag", env=options)
    assert outcome.rows["s0"] == [
        ["java too", "kettle", "project", "flag", f"{decant.folder}/x", "${TZ}"]
    ]


def test_kettle_home_names_the_settings_folder(decant):
    decant.write("elsewhere/.kettle/kettle.properties", "A=found")
    decant.write("t.ktr", transformation(variables("${A}")))
    assert decant.run("t.ktr", env={"KETTLE_HOME": "elsewhere"}).rows["s0"] == [["found"]]


@pytest.mark.parametrize("source", ["java", "project"])
def test_the_zone_and_locale_can_be_chosen(decant, source):
    field = "<name>d</name><variable>1 März 2026</variable><type>Date</type>"
    field += "<format>d MMMM yyyy</format>"
    decant.write(
        "t.ktr", transformation(("GetVariable", f"<fields><field>{field}</field></fields>"))
    )
    options = "-Duser.timezone=Europe/Berlin -Duser.language=de -Duser.country=DE"
    if source == "project":
        decant.write("decant.yaml", "zone: Europe/Berlin\nlocale: de_DE")
    outcome = decant.run(
        "t.ktr", env={"PENTAHO_DI_JAVA_OPTIONS": options if source == "java" else ""}
    )
    assert outcome.rows["s0"] == [["2026-02-28T23:00:00Z"]]


def test_periods_are_on_the_local_clock(decant):
    kinds = [
        "start_time",
        "yesterday_start",
        "this_month_start",
        "last_year_end",
        "next_week_start",
    ]
    info = {"system_info": [{"name": kind, "type": kind} for kind in kinds]}
    row = decant.run({"steps": [info]}, env={"TZ": "Asia/Tokyo"}).rows["system_info"][0]
    zone = ZoneInfo("Asia/Tokyo")
    now, *periods = (datetime.datetime.fromisoformat(value).astimezone(zone) for value in row)
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    assert periods == [
        today - datetime.timedelta(days=1),
        today.replace(day=1),
        today.replace(month=1, day=1) - datetime.timedelta(milliseconds=1),
        today + datetime.timedelta(days=7 - today.isoweekday() % 7),
    ]


def test_a_shared_connection_outranks_the_files_own(decant, place):
    shared = connection(name="db", type="SQLITE", access="Native", database=place)
    decant.write(".kettle/shared.xml", f"<sharedobjects>{shared}</sharedobjects>")
    stale = connection(name="DB", type="SQLITE", access="Native", database="stale.db")
    decant.write("t.ktr", transformation(QUERY, more=stale))
    assert decant.run("t.ktr").rows["s0"] == [["right"]]


def test_jndi_leads_to_a_jdbc_url(decant, postgres):
    postgres("CREATE TABLE place AS SELECT 'right'::text AS name")
    url = urlsplit(postgres.url)
    decant.write(
        "simple-jndi/jdbc.properties",
        f"dw/url=jdbc:postgresql://{url.hostname}:{url.port}{url.path}\n"
        f"dw/user={url.username}\ndw/password={url.password}\n",
    )
    jndi = connection(name="db", type="POSTGRESQL", access="JNDI", database="dw")
    decant.write("t.ktr", transformation(QUERY, more=jndi))
    assert decant.run("t.ktr").rows["s0"] == [["right"]]


def test_an_encrypted_password_logs_in_and_is_never_shown(decant, postgres):
    postgres("CREATE TABLE place AS SELECT 'right'::text AS name")
    url = urlsplit(postgres.url)
    seed = 933910847463829827159347601486730416058
    disguised = f"Encrypted {int.from_bytes(url.password.encode()) ^ seed:x}"
    login = {
        "server": url.hostname,
        "port": url.port,
        "database": url.path[1:],
        "username": url.username,
    }
    own = connection(name="db", type="POSTGRESQL", access="Native", password=disguised, **login)
    log = ("WriteToLog", "<loglevel>log_level_basic</loglevel><logmessage>is ${WORD}</logmessage>")
    decant.write("t.ktr", transformation(QUERY, log, more=own))
    outcome = decant.run("t.ktr", "-p", f"WORD={url.password}")
    assert outcome.rows["s0"] == [["right"]]
    assert "is ***" in outcome.log
    assert url.password not in outcome.log


def test_a_connection_that_no_step_uses_is_not_looked_at(decant):
    unused = connection(name="old", type="AS/400", access=",", port="${UNSET}")
    decant.write("t.ktr", transformation(variables("x"), more=unused))
    assert decant.run("t.ktr").rows["s0"] == [["x"]]
    assert decant("check", "t.ktr").out == "t.ktr: can run\n"


def on_postgres(database, **tags):
    url = urlsplit(database.url)
    place = {"server": url.hostname, "port": url.port, "database": url.path[1:]}
    login = {"username": url.username, "password": url.password}
    return connection(name="db", type="POSTGRESQL", access="Native", **place, **login, **tags)


def test_a_timestamp_keeps_its_value_without_timestamp_support(decant, postgres):
    off = "<attribute><code>SUPPORTS_TIMESTAMP_DATA_TYPE</code><attribute>N</attribute></attribute>"
    sql = "SELECT timestamp '2020-02-03 04:05:06.789' AS a, timestamptz '2020-02-03 04:05+01' AS b"
    query = ("TableInput", f"<connection>db</connection><sql>{sql}</sql>")
    decant.write("t.ktr", transformation(query, more=on_postgres(postgres, attributes=off)))
    outcome = decant.run("t.ktr")
    assert outcome.fields["s0"] == "a Date, b Date"
    assert outcome.rows["s0"][0] == [
        "2020-02-03T04:05:06.789Z",
        "2020-02-03T03:05:00Z",
    ]


def test_a_simple_mapping_passes_its_parameters(decant):
    declared = "<parameters><parameter><name>P</name><default_value>own</default_value>"
    declared += "</parameter></parameters></info>"
    inner = transformation(("MappingInput", ""), variables("${P}"), ("MappingOutput", ""))
    decant.write("inner.ktr", inner.replace("</info>", declared))
    passed = "<variablemapping><variable>P</variable><input>given ${Q}</input></variablemapping>"
    mappings = (
        f"<input><mapping/></input><output><mapping/></output><parameters>{passed}</parameters>"
    )
    call = ("SimpleMapping", f"<filename>inner.ktr</filename><mappings>{mappings}</mappings>")
    decant.write("t.ktr", transformation(variables("x"), call))
    assert decant.run("t.ktr", "-p", "Q=outside").rows["s1"] == [["x", "given outside"]]


def test_a_misspelt_tuning_option_is_ignored_as_jdbc_ignores_it(decant):
    def check(option, status):
        attribute = f"<attribute><code>EXTRA_OPTION_MYSQL.{option}</code>"
        attribute += "<attribute>true</attribute></attribute>"
        own = connection(name="db", type="MYSQL", server="localhost", attributes=attribute)
        decant.write("t.ktr", transformation(QUERY, more=own))
        return decant("check", "t.ktr", status=status).out

    assert check("userServerPrepStmts", 0) == "t.ktr: can run\n"
    assert "padCharsWithSpace" in check("padCharsWithSpace", 1)


def test_backslashes_after_a_variable_are_slashes(decant):
    decant.write(
        "a/t.ktr",
        transformation(variables("x"), output("${Internal.Entry.Current.Directory}\\..\\out")),
    )
    decant("run", "a/t.ktr")
    assert (decant.folder / "out").read_text() == "x\n"


@pytest.mark.parametrize("written", ["C:\\ETL\\data\\out", "file:///c:/etl/data/out"])
def test_a_windows_path_needs_a_map(decant, written):
    (decant.folder / "here/data").mkdir(parents=True)
    decant.write("t.ktr", transformation(variables("x"), output(written)))
    assert "--map-path" in decant("run", "t.ktr", status=1).log
    decant("run", "t.ktr", "--map-path", "C:\\etl=here")
    (decant.folder / "here/data/out").unlink()
    decant.write("decant.yaml", "paths: {'C:\\etl\\': here}")
    decant("run", "t.ktr")
    assert (decant.folder / "here/data/out").read_text() == "x\n"


@pytest.mark.parametrize(
    "reference",
    [
        "<specification_method>rep_name</specification_method><transname>load</transname><directory>/common</directory>",
        "<specification_method>rep_ref</specification_method><trans_object_id>/common/load.ktr</trans_object_id>",
        "<transname>load</transname><directory>${Internal.Entry.Current.Directory}/../common</directory>",
        "<filename>/common/load</filename>",
    ],
)
def test_a_repository_reference_finds_its_file_and_connection(decant, place, reference):
    decant.write(
        "repo/db.kdb", connection(name="db", type="SQLITE", access="Native", database=place)
    )
    load = transformation(QUERY, output("out")).replace(
        "</info>", "<directory>/common</directory></info>"
    )
    decant.write("repo/common/load.ktr", load)
    decant.write("repo/sales/main.kjb", job(reference, "/sales"))
    decant("run", "repo/sales/main.kjb")
    assert (decant.folder / "out").read_text() == "right\n"


def test_kitchen_runs_a_job_of_a_named_repository(decant):
    tags = "<id>KettleFileRepository</id><name>files</name><base_directory>repo</base_directory>"
    decant.write(
        ".kettle/repositories.xml", f"<repositories><repository>{tags}</repository></repositories>"
    )
    decant.write("repo/load.ktr", transformation(variables("x"), output("out")))
    decant.write("repo/sales/main.kjb", job("<transname>load</transname><directory>/</directory>"))
    assert decant("kitchen", "-rep:files", "-dir:/sales", "-listjobs").out == "main\n"
    decant("kitchen", "/rep", "files", "/user:admin", "/pass:admin", "-dir=/sales", "-job=main")
    assert (decant.folder / "out").read_text() == "x\n"


def test_xml_is_read_in_the_character_set_that_it_declares(decant):
    text = '<?xml version="1.0" encoding="GBK"?>' + transformation(variables("王芳"))
    decant.write("t.ktr", text.encode("gbk"))
    assert decant.run("t.ktr").rows["s0"] == [["王芳"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "<transformation>\n<info>\n</step>",
            "not well-formed XML: start-end tags mismatch\n  --> t.ktr:3",
        ),
        ("", "not well-formed XML"),
        ("<html/>", "no Kettle transformation or job"),
        ("<a>" * 300 + "</a>" * 300, "nested more than 200 deep"),
    ],
)
def test_a_broken_file_is_located(decant, content, message):
    decant.write("t.ktr", content)
    assert message in decant("run", "t.ktr", status=1).log
