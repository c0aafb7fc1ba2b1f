from typing import Any

from django.urls import path, re_path

from attempts.consumers.access import Nowhere
from attempts.consumers.events import EventConsumer
from attempts.consumers.terminal import TerminalConsumer

# Django's stubs expect a view here, and Channels expects an application.
_events: Any = EventConsumer.as_asgi()
_terminal: Any = TerminalConsumer.as_asgi()
_nowhere: Any = Nowhere.as_asgi()

websocket_urls: list[Any] = [
    path("ws/attempts/<uuid:attempt_id>/events/", _events),
    path("ws/attempts/<uuid:attempt_id>/terminals/<int:number>/", _terminal),
    re_path("", _nowhere),
]
