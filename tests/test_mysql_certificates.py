"""What MySQL's sslMode asks of a certificate, against a mock that gets as far as the log-in."""

import socket
import struct
from concurrent.futures import ThreadPoolExecutor

import pytest
from loopback import certificate

# Protocol 4.1, TLS, and the two flags of today's log-in.
ABILITIES = 0x200 | 0x800 | 0x8000 | 0x80000 | 1


def greeting():
    body = b"\x0a8.0.0\0" + struct.pack("<I", 1) + b"12345678\0"
    body += struct.pack("<HBHHB", ABILITIES & 0xFFFF, 45, 2, ABILITIES >> 16, 21) + bytes(10)
    body += b"123456789012\0mysql_native_password\0"
    return struct.pack("<I", len(body)) + body


def gets_a_log_in(listener, context):
    with listener.accept()[0] as client:
        client.sendall(greeting())
        client.recv(36, socket.MSG_WAITALL)
        try:
            with context.wrap_socket(client, server_side=True) as secure:
                return b"ann" in secure.recv(4096)
        except OSError:
            return False


@pytest.mark.parametrize(
    ("mode", "host", "named", "trusted", "refusal"),
    [
        ("VERIFY_IDENTITY", "127.0.0.1", "IP:127.0.0.1", True, None),
        ("VERIFY_IDENTITY", "localhost", "DNS:localhost", True, None),
        ("VERIFY_IDENTITY", "127.0.0.1", "DNS:other.test", True, "hostname mismatch"),
        ("VERIFY_IDENTITY", "localhost", "DNS:other.test", True, "hostname mismatch"),
        ("VERIFY_IDENTITY", "127.0.0.1", "IP:127.0.0.1", False, "self-signed"),
        ("VERIFY_CA", "localhost", "DNS:other.test", True, None),
        ("VERIFY_CA", "127.0.0.1", "IP:127.0.0.1", False, "self-signed"),
        ("REQUIRED", "127.0.0.1", "DNS:other.test", False, None),
    ],
)
def test_no_password_goes_to_a_server_that_fails_the_check(
    decant, mode, host, named, trusted, refusal
):
    file, context = certificate(decant.folder, named)
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        listener.settimeout(60)
        logged_in = pool.submit(gets_a_log_in, listener, context)
        url = f"mysql://ann:opensesame@{host}:{listener.getsockname()[1]}/db?sslMode={mode}"
        log = decant("tables", url + (f"&ssl-ca={file}" if trusted else ""), status=1).log
    assert logged_in.result() == (refusal is None)
    assert refusal is None or f"certificate is refused: {refusal}" in log
