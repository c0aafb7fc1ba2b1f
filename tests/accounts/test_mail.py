import pytest
from django.core.exceptions import ImproperlyConfigured

from accounts.mail import CONSOLE, SMTP, MailServer, mail_server


def test_without_an_address_mail_goes_to_the_console():
    assert mail_server("").backend == CONSOLE


def test_an_address_gives_the_host_the_port_and_the_decoded_credentials():
    assert mail_server("smtp+tls://a%40b:p%2Fw@mail.example.org") == MailServer(
        SMTP, "mail.example.org", 587, "a@b", "p/w", starttls=True
    )


@pytest.mark.parametrize("url", ["http://u:hush@host", "smtp://u:hush@", "smtp://u:hush@host:port"])
def test_a_malformed_address_is_refused_without_repeating_its_password(url):
    with pytest.raises(ImproperlyConfigured, match="FDEGYM_EMAIL_URL") as raised:
        mail_server(url)
    assert "hush" not in str(raised.value)
