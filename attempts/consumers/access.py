"""What both websockets need: the caller's own attempt, and somewhere to block."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, ParamSpec, TypeVar
from urllib.parse import parse_qsl

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer

from attempts.models import Attempt
from attempts.selectors import attempts_owned_by

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
# Channels would use one thread for every socket, so one trial run would stall them all.
_threads = ThreadPoolExecutor(64, thread_name_prefix="websocket")


async def in_thread(
    function: Callable[Arguments, Value], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Value:
    call = database_sync_to_async(function, thread_sensitive=False, executor=_threads)
    value: Value = await call(*args, **kwargs)
    return value


async def own_attempt(scope: Any) -> Attempt | None:
    attempt_id = scope["url_route"]["kwargs"]["attempt_id"]
    return await in_thread(attempts_owned_by(user=scope["user"]).filter(pk=attempt_id).first)


def query(scope: Any) -> dict[str, str]:
    return dict(parse_qsl(scope["query_string"].decode("latin-1")))


class Nowhere(AsyncWebsocketConsumer):
    """An unknown address is refused just as another user's attempt is."""

    async def connect(self) -> None:
        await self.close()
