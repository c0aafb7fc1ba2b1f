from typing import Any
from urllib.parse import urlsplit

from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.http.request import split_domain_port, validate_host


class SameOriginOnly:
    """Refuse a websocket unless the page that opened it came from this very host and port.

    Channels' own check ignores the port, but cookies do too: any other site on localhost could
    then open a learner's terminal.
    """

    def __init__(self, application: Any) -> None:
        self._application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        headers = {name: value.decode("latin-1").lower() for name, value in scope["headers"]}
        host = headers.get(b"host", "")
        try:
            same = urlsplit(headers.get(b"origin", "")).netloc == host
        except ValueError:
            same = False
        allowed = same and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        await (self._application if allowed else WebsocketDenier.as_asgi())(scope, receive, send)
