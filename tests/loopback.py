"""What the tests of mail, HTTP and SFTP need to serve on this machine."""

import ssl
import subprocess


def certificate(folder, named="IP:127.0.0.1"):
    """Make one that nothing trusts. Return its file, and a server's context."""
    file, key = folder / "server.pem", folder / "server.key"
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 "
        f"-subj /CN=test -addext subjectAltName={named}"
    )
    subprocess.run(
        [*command.split(), "-out", file, "-keyout", key], check=True, capture_output=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file, key)
    return str(file), context
