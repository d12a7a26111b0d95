import ssl

import pytest
import trustme
from aiosmtpd.controller import Controller

from app.accounts.mail import Letter, send_quietly
from app.settings import Settings
from benchmarks.postgres import free_port
from tests.support.inbox import Inbox

# On loopback too, but not an address that the site knows to be this machine, so it asks for TLS.
MAIL_HOST = "127.0.0.2"


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
@pytest.mark.parametrize(
    ("name", "is_trusted", "arrives"),
    [(MAIL_HOST, True, True), (MAIL_HOST, False, False), ("other.example", True, False)],
)
def test_mail_goes_only_to_a_server_with_a_good_certificate(
    tmp_path, monkeypatch, caplog, scheme, name, is_trusted, arrives
):
    authority = trustme.CA()
    (authority if is_trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "trusted.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(name).configure_cert(tls)
    inbox, port = Inbox(), free_port()
    server = Controller(
        inbox, MAIL_HOST, port, **{"tls_context" if scheme == "smtp" else "ssl_context": tls}
    )
    server.start()
    try:
        url = f"{scheme}://{MAIL_HOST}:{port}"
        settings = Settings(_env_file=None, public_url="https://cards.example", smtp_url=url)
        send_quietly(settings, Letter("ann@example.org", "A link", "Here it is."))
    finally:
        server.stop()
    assert inbox.letters.qsize() == arrives
    assert ("certificate verify failed" in caplog.text) != arrives
