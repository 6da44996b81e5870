"""Calls `decant sqoop` as a script would."""

from urllib.parse import urlsplit


def jdbc(database):
    url = urlsplit(database.url)
    return f"jdbc:{url.scheme}://{url.hostname}:{url.port}{url.path}"


def log_in(database):
    url = urlsplit(database.url)
    return ["--connect", jdbc(database), "--username", url.username, "--password", url.password]


def password_of(database):
    return urlsplit(database.url).password


def lines_in(folder):
    return sorted(line for part in folder.glob("part-*") for line in part.read_text().splitlines())
