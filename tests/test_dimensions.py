"""Slowly changing dimensions and combinations, against a model that takes one row at a time."""

import random
from datetime import datetime, timedelta

import pytest
from pipelines import on, rows, steps

FIRST = datetime(1900, 1, 1)
FIELDS = "code string, city string, phone integer, name string, day date"
ATTRIBUTES = [
    "city",
    {"column": "phone", "change": "overwrite"},
    {"column": "name", "change": "overwrite_all"},
    {"column": "newest", "change": "is_current"},
]


def kind(database):
    return database.url[0]


def create(database, key="integer PRIMARY KEY"):
    time = "datetime(3)" if kind(database) == "m" else "timestamp"
    collation = "COLLATE utf8mb4_general_ci" if kind(database) == "m" else ""
    database(
        f"CREATE TABLE d (tk {key}, version integer, date_from {time} NULL, date_to {time} NULL,"
        f" code varchar(6) {collation}, city varchar(6), phone integer, name varchar(6),"
        " newest boolean)"
    )


def counter(database):
    types = {"p": "serial", "m": "integer AUTO_INCREMENT", "s": "integer"}
    return types[kind(database)] + " PRIMARY KEY"


def as_time(value):
    if isinstance(value, int):
        return datetime(1970, 1, 1) + timedelta(milliseconds=value)
    return datetime.fromisoformat(value) if isinstance(value, str) else value


def dimension(database, name=None, **options):
    usual = {"keys": "code", "technical_key": "tk", "fields": ATTRIBUTES, "date_field": "day"}
    return on(database, "dimension", name, table="d", **(usual | options))


def same_code(database, left, right):
    if left is None or right is None:
        return False
    return left.lower() == right.lower() if kind(database) == "m" else left == right


def model(database, data, first_key):
    last = datetime(2199, 12, 31, 23, 59, 59, 999000)
    table, keys = [], []
    for code, city, phone, name, text in data:
        day = datetime.fromisoformat(text)
        versions = [each for each in table if same_code(database, each["code"], code)]
        found = next((each for each in versions if each["from"] <= day < each["to"]), None)
        values = {"city": city, "phone": phone, "name": name}
        renames = found and found["name"] != name
        if found and found["city"] == city:
            found |= values
        else:
            start = {"version": found["version"] + 1, "from": day} if found else {}
            if found:
                found |= {"to": day, "newest": False}
            found = {"tk": first_key + len(table), "version": 1, "from": FIRST, "to": last} | start
            found |= {"code": code, **values, "newest": True}
            table.append(found)
        for each in versions if renames else []:
            each["name"] = name
        keys.append(found["tk"])
    return [tuple(each.values()) for each in table], keys


@pytest.mark.parametrize("new_keys", ["table_max", "auto_increment"])
@pytest.mark.parametrize("kettle", [False, True])
def test_versions_are_those_of_single_rows(decant, database, new_keys, kettle):
    dice = random.Random(5)
    data = []
    for place in range(300):
        code = dice.choice("kK") + str(dice.randrange(25)) if dice.random() > 0.03 else None
        day = datetime(2020, 1, 1) + timedelta(days=place // 20)
        changes = [dice.choice(["a", "a", "a", "A", None]), dice.randrange(2), dice.choice("xxxy")]
        data.append([code, *changes, f"{day:%Y-%m-%d}"])
    generated = new_keys == "auto_increment"
    create(database, counter(database) if generated else "integer PRIMARY KEY")
    source = rows(FIELDS, data)
    source["rows"]["fields"][-1]["format"] = "yyyy-MM-dd"
    outcome = decant.run(steps(source, dimension(database, new_keys=new_keys), kettle=kettle))

    unknown = 1 if generated and kind(database) == "m" else 0
    table, keys = model(database, data, unknown + 1)
    stored = [
        (*row[:2], as_time(row[2]), as_time(row[3]), *row[4:])
        for row in database("SELECT * FROM d ORDER BY tk")
    ]
    assert stored == [(unknown, 1, *[None] * 7), *table]
    assert [row[-1] for row in outcome.rows["dimension"]] == keys
    assert "row by row" not in outcome.log


HISTORY = [["k", "Oslo", 1, "x", "2020-01-01"], ["k", "Rome", 1, "x", "2021-01-01"]]


@pytest.mark.parametrize("options", [{}, {"cache_size": -1}, {"load_all": True}])
def test_a_lookup_finds_the_version_of_its_date(decant, database, options):
    create(database)
    decant.run(steps(rows(FIELDS, HISTORY), dimension(database)))
    data = [["k", "2020-12-31"], ["k", "2021-01-01"], ["z", "2021-01-01"], ["k", "1899-01-01"]]
    fields = [{"column": "city", "field": "home"}]
    lookup = dimension(database, update=False, fields=fields, key_field="who", **options)
    outcome = decant.run(steps(rows("code string, day date", data), lookup))
    assert [row[2:] for row in outcome.rows["dimension"]] == [
        [1, "Oslo"],
        [2, "Rome"],
        [0, None],
        [0, None],
    ]
    assert outcome.fields["dimension"].endswith("who Integer, home String")


def test_a_preview_looks_up_but_never_updates(decant, sqlite):
    create(sqlite)
    decant.run(steps(rows(FIELDS, HISTORY[:1]), dimension(sqlite)))
    lookup = dimension(sqlite, "find", update=False, fields=[{"column": "city", "field": "home"}])
    decant.write("p.yaml", steps(rows(FIELDS, HISTORY[1:]), dimension(sqlite), lookup))
    assert "Oslo" in decant("preview", "p.yaml", "--step", "find").out
    assert sqlite("SELECT MAX(tk) FROM d") == [(1,)]


def test_a_version_is_found_again_where_mysql_keeps_whole_seconds(decant, mysql):
    create(mysql)
    mysql("ALTER TABLE d MODIFY date_from datetime, MODIFY date_to datetime")
    moved = ["k", "Rome", 1, "x", "2021-01-01T10:00:00.900"]
    outcome = decant.run(steps(rows(FIELDS, [HISTORY[0], moved, moved]), dimension(mysql)))
    assert [row[-1] for row in outcome.rows["dimension"]] == [1, 2, 2]


def test_keys_from_a_sequence_and_starts_from_a_field(decant, postgres):
    create(postgres)
    postgres("CREATE SEQUENCE numbers START 50")
    options = {
        "new_keys": "sequence",
        "sequence": "numbers",
        "start": "field",
        "start_field": "day",
    }
    decant.run(steps(rows(FIELDS, HISTORY), dimension(postgres, last_year=2999, **options)))
    assert postgres(
        "SELECT tk, date_from::date::text, date_to::date::text FROM d WHERE tk > 0 ORDER BY 1"
    ) == [
        (50, "2020-01-01", "2021-01-01"),
        (51, "2021-01-01", "2999-12-31"),
    ]


def test_stamps_record_when_a_version_was_written(decant, postgres):
    create(postgres)
    postgres("ALTER TABLE d ADD made timestamp, ADD changed timestamp")
    stamps = [
        {"column": "made", "change": "inserted_at"},
        {"column": "changed", "change": "updated_at"},
    ]
    decant.run(steps(rows(FIELDS, HISTORY), dimension(postgres, fields=["city", *stamps])))
    stamped = postgres(
        "SELECT made > '2022-01-01', changed > '2022-01-01' FROM d WHERE tk > 0 ORDER BY tk"
    )
    assert stamped == [(True, True), (True, None)]


def test_a_row_without_a_date_undoes_the_load(decant, database):
    create(database)
    source = rows(FIELDS, [*HISTORY * 10, ["k", "Bern", 1, "x", None]])
    outcome = decant.run(steps(source, dimension(database)), status=1)
    assert "no date" in outcome.log
    assert database("SELECT * FROM d") == []


@pytest.mark.parametrize("new_keys", ["table_max", "auto_increment"])
def test_combinations_are_numbered_as_they_come(decant, database, new_keys):
    create(database, counter(database))
    dice = random.Random(6)
    data = [
        [dice.choice(["a", "A", "b", None]), dice.choice([*range(9), None])] for _ in range(300)
    ]
    options = {"keys": ["code", "phone"], "technical_key": "tk", "new_keys": new_keys}
    combination = on(database, "combination", table="d", remove_keys=True, **options)
    seen = {}
    for code, phone in data:
        seen.setdefault(
            (code.lower() if code and kind(database) == "m" else code, phone), len(seen) + 1
        )
    expected = [
        [seen[code.lower() if code and kind(database) == "m" else code, n]] for code, n in data
    ]
    for _ in range(2):
        outcome = decant.run(steps(rows("code string, phone integer", data), combination))
        assert outcome.rows["combination"] == expected
        assert database("SELECT COUNT(*) FROM d") == [(len(seen),)]
        assert "row by row" not in outcome.log


def test_a_combinations_hash_is_javas(decant, sqlite):
    sqlite("CREATE TABLE d (tk integer, crc integer, code text, n integer)")
    options = {"keys": ["code", "n"], "technical_key": "tk", "hash": True, "hash_column": "crc"}
    source = rows("code string, n integer", [["ab", 1], [None, None], ["ab", 1]])
    decant.run(steps(source, on(sqlite, "combination", table="d", **options), kettle=True))
    assert sqlite("SELECT tk, crc FROM d") == [(1, (97 * 31 + 98) ^ 1), (2, 8 ^ 16)]
