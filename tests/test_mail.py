"""Mail from jobs and from rows, to an SMTP server on this machine."""

import email
import email.policy
import io
import zipfile

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from loopback import certificate
from pipelines import rows, steps
from server_launcher import free_port


class Inbox:
    def __init__(self, **options):
        self.mails, self.recipients, self.logins = [], [], []
        self.port = free_port()
        self.server = Controller(self, "127.0.0.1", self.port, authenticator=self.log_in, **options)

    def log_in(self, _server, _session, _envelope, _mechanism, data):
        self.logins.append((data.login, data.password))
        return AuthResult(success=True)

    async def handle_RCPT(self, _server, _session, envelope, address, _options):  # noqa: N802
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, _server, _session, envelope):  # noqa: N802
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        self.recipients.append(envelope.rcpt_tos)
        return "250 OK"

    def entry(self, **options):
        usual = {"to": "to@a.test", "from": "etl@a.test", "tls": False}
        return {"mail": {"server": "127.0.0.1", "port": self.port, **usual, **options}}


@pytest.fixture
def serve():
    inboxes = []

    def start(**options):
        inboxes.append(Inbox(auth_require_tls=False, **options))
        inboxes[-1].server.start()
        return inboxes[-1]

    yield start
    for inbox in inboxes:
        inbox.server.stop()


@pytest.fixture
def inbox(serve):
    return serve()


def run_as_kettle(decant, *entries, **options):
    decant.write("job.yaml", {"behaviour": "kettle", "name": "nightly", "entries": list(entries)})
    decant("convert", "job.yaml", "job.kjb", "--force")
    return decant.run("job.kjb", **options)


def attached(mail):
    return {part.get_filename(): part.get_payload(decode=True) for part in mail.iter_attachments()}


def test_headers_stay_text(decant, inbox):
    subject = "Größe " * 20 + "\r\nBcc: thief@a.test"
    entry = inbox.entry(
        to="a@a.test b@a.test; Cee Dee <c@a.test>",
        bcc="hidden@a.test",
        from_name='Zoë "Z" <x>',
        subject=subject,
        text="one\n.\n..two",
        use_priority=True,
        priority="high",
    )
    run_as_kettle(decant, entry)
    (mail,) = inbox.mails
    assert inbox.recipients == [["a@a.test", "b@a.test", "c@a.test", "hidden@a.test"]]
    assert mail["Subject"] == subject.replace("\r\n", "  ")
    assert mail["From"].addresses[0].display_name == 'Zoë "Z" <x>'
    assert (mail["Bcc"], mail["X-Priority"]) == (None, "1")
    assert mail.get_content().splitlines() == ["one", ".", "..two"]


@pytest.mark.parametrize(
    "to", ["a@a.test\r\nRCPT TO:<b@a.test>", "a@a.test nobody@a.test", "${UNSET}", ""]
)
def test_a_bad_recipient_sends_nothing(decant, inbox, to):
    run_as_kettle(decant, inbox.entry(to=to), status=1)
    assert inbox.mails == []


def failing_load(decant):
    decant.write("load.yaml", steps({"generate": 1}, {"abort": "it broke"}))
    decant.write("out/résumé.csv", "a,b\n")
    load = {"file": "load.yaml", "own_log": True, "log_file": "load", "log_extension": "log"}
    return {"add_result_files": ["out"]}, {"transformation": load, "on_failure": "mail"}


def test_a_failure_is_mailed_with_its_log(decant, inbox):
    entry = inbox.entry(attach=["log"], text="Bad news", only_text=False, contact_person="Ann")
    run_as_kettle(decant, *failing_load(decant), entry)
    (mail,) = inbox.mails
    assert list(attached(mail)) == ["load.log"]
    assert b"it broke" in attached(mail)["load.log"]
    text = " ".join(mail.get_body().get_content().split())
    for words in ("Bad news", "JobName : nightly", "Errors : 1", "Result : false", "contact : Ann"):
        assert words in text


def test_yaml_that_ends_by_mailing_a_failure_still_fails(decant, inbox):
    entry = inbox.entry(attach=["general"])
    decant.run({"entries": [*failing_load(decant), entry]}, status=1)
    assert attached(inbox.mails[0]) == {"résumé.csv": b"a,b\n"}


def test_attachments_can_be_zipped(decant, inbox):
    entry = inbox.entry(attach=["log", "general"], zip=True, zip_name="all.zip")
    run_as_kettle(decant, *failing_load(decant), entry)
    with zipfile.ZipFile(io.BytesIO(attached(inbox.mails[0])["all.zip"])) as archive:
        assert archive.namelist() == ["résumé.csv", "load.log"]
        assert archive.read("résumé.csv") == b"a,b\n"


def test_html_shows_its_images(decant, inbox):
    decant.write("logo.png", b"\x89PNG")
    images = [{"path": "logo.png", "id": "logo"}, {"path": "none.png", "id": "unused"}]
    run_as_kettle(decant, inbox.entry(html=True, text='é <img src="cid:logo">', images=images))
    whole, html, image = inbox.mails[0].walk()
    assert whole.get_content_type() == "multipart/related"
    assert html.get_content() == 'é <img src="cid:logo">'
    assert (image["Content-ID"], image.get_content()) == ("<logo>", b"\x89PNG")


@pytest.mark.parametrize(
    ("mode", "option"), [("starttls", "tls_context"), ("implicit", "ssl_context")]
)
def test_tls_needs_a_trusted_certificate(decant, serve, mode, option):
    file, context = certificate(decant.folder)
    inbox = serve(**{option: context})
    entry = inbox.entry(tls=True, tls_mode=mode, user="ann", password="s3cret!")
    assert "SSL_CERT_FILE" in run_as_kettle(decant, entry, status=1).log
    assert inbox.logins == []
    run_as_kettle(decant, entry, env={"SSL_CERT_FILE": file})
    assert (inbox.logins, len(inbox.mails)) == ([(b"ann", b"s3cret!")], 1)


def test_a_server_without_starttls_gets_no_password(decant, inbox):
    entry = inbox.entry(tls=True, user="ann", password="s3cret!")
    assert "s3cret" not in run_as_kettle(decant, entry, status=1).log
    assert (inbox.logins, inbox.mails) == ([], [])


@pytest.mark.parametrize("between", [[], [{"hold": {"last_only": True}}]])
def test_a_step_attaches_the_file_that_its_transformation_wrote(decant, inbox, between):
    decant.write("report.csv", "old")
    data = [["x@a.test", "127.0.0.1", inbox.port]]
    source = rows("to string, host string, port integer", data)
    mail = {"to": "to", "from": "to", "server": "host", "port": "port", "tls": False}
    write = {"write_text": {"file": "report.csv", "fields": "to"}}
    decant.run(steps(source, write, *between, {"mail": mail | {"attach": "report.csv"}}))
    assert attached(inbox.mails[0])["report.csv"].split() == [b"to", b"x@a.test"]


def test_a_step_mails_each_row(decant, inbox):
    decant.write("a/1.csv", "one")
    decant.write("a/2.txt", "two")
    data = [
        [to, "etl@a.test", "127.0.0.1", inbox.port, "a", mask]
        for to, mask in [("x@a.test", ".*csv"), ("nobody@a.test", None), ("y@a.test", "2.*")]
    ]
    source = rows("to string, me string, host string, port integer, dir string, mask string", data)
    mail = {"to": "to", "from": "me", "server": "host", "port": "port", "subject": "mask"}
    mail |= {"tls": False, "attach_field": "dir", "pattern_field": "mask"}
    step = {"mail": mail, "on_error": "bad"}
    outcome = decant.run(steps(source, step, {"pass": {}, "name": "bad"}, kettle=True))
    assert inbox.recipients == [["x@a.test"], ["y@a.test"]]
    assert [attached(mail) for mail in inbox.mails] == [{"1.csv": b"one"}, {"2.txt": b"two"}]
    assert [row[0] for row in outcome.rows["bad"]] == ["nobody@a.test"]

    content = {"content_field": "me", "content_name_field": "dir"}
    decant.run(steps(source, {"filter": "mask = '2.*'"}, {"mail": mail | content}))
    assert attached(inbox.mails[-1]) == {"a": b"etl@a.test"}


def test_a_script_sends_mail_except_in_a_preview(decant, inbox):
    code = f'sendMail("127.0.0.1:{inbox.port}", "etl@a.test", "a@a.test,b@a.test", "hi", "text")'
    decant.run({"steps": [{"generate": 1}, {"script": code}]})
    decant("preview", "pipeline.yaml", "--step", "script")
    assert inbox.recipients == [["a@a.test", "b@a.test"]]
    assert inbox.mails[0]["subject"] == "hi"
