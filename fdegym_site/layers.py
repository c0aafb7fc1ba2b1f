import asyncio
from typing import Any

from channels.layers import InMemoryChannelLayer


class ThreadSafeLayer(InMemoryChannelLayer):
    """The layer's queues belong to the server's loop, so other threads must go through it."""

    _loop: asyncio.AbstractEventLoop | None = None

    async def group_add(self, group: str, channel: str) -> None:
        self._loop = asyncio.get_running_loop()
        await super().group_add(group, channel)

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        if self._loop is asyncio.get_running_loop():
            await super().group_send(group, message)
        elif self._loop and self._loop.is_running():
            # Not awaited: a wake-up is only a hint, and waiting could hang a shutdown.
            asyncio.run_coroutine_threadsafe(super().group_send(group, message), self._loop)
