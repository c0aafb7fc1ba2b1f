"""Carry requests from ``bin/ask`` to whichever platform process is listening.

Each actor has a socket of its own, which is how the platform knows who is calling. A request
whose handler dies goes to the next one under the same id, so it takes effect only once.
"""

import asyncio
import json
import os
from contextlib import suppress
from functools import partial
from typing import Any

from . import frames

REQUEST_BYTES = 256 * 1024
WAITING_CALLERS = 32
# Long enough for a server to restart.
HANDLER_WAIT_SECONDS = 20
NO_HANDLER = "The platform is not answering. Start it again and repeat this."


class Relay:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._servers: dict[str, asyncio.Server] = {}
        self._handlers: list[tuple[asyncio.StreamWriter, asyncio.Queue[bytes | None]]] = []
        self._handler_arrived = asyncio.Event()
        self._turn = asyncio.Lock()
        self._callers = 0

    async def folder_for(self, actor: str) -> str:
        folder = f"{self._folder}/{actor}"
        if not os.path.isdir(folder):
            os.makedirs(folder)
            serve = partial(self._serve_caller, actor)
            self._servers[actor] = await asyncio.start_unix_server(serve, f"{folder}/ask.sock")
        return folder

    async def serve_handler(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, *, preferred: bool
    ) -> None:
        replies: asyncio.Queue[bytes | None] = asyncio.Queue()
        handler = (writer, replies)
        self._handlers.insert(0 if preferred else len(self._handlers), handler)
        self._handler_arrived.set()
        try:
            while True:
                replies.put_nowait((await frames.receive(reader))[1])
        finally:
            self._handlers.remove(handler)
            replies.put_nowait(None)

    async def _serve_caller(
        self, actor: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._callers += 1
        try:
            with suppress(ConnectionError, TimeoutError):
                status, text = await self._answer(actor, reader)
                writer.write(bytes([status]) + text.encode(errors="replace"))
                await writer.drain()
        finally:
            self._callers -= 1
            writer.close()

    async def _answer(self, actor: str, reader: asyncio.StreamReader) -> tuple[int, str]:
        if self._callers > WAITING_CALLERS:
            return 1, "Too many requests at once."
        data = b""
        async with asyncio.timeout(10):
            while more := await reader.read(frames.CHUNK):
                data = (data + more)[: REQUEST_BYTES + 1]
        if len(data) > REQUEST_BYTES:
            return 1, f"That is too long: the limit is {REQUEST_BYTES // 1024} KiB."
        argv = data.decode(errors="replace").split("\0")
        reply = await self._hand_over({"id": os.urandom(16).hex(), "actor": actor, "argv": argv})
        return reply["status"], reply["text"]

    async def _hand_over(self, request: dict[str, Any]) -> dict[str, Any]:
        async with self._turn:
            while True:
                try:
                    async with asyncio.timeout(HANDLER_WAIT_SECONDS):
                        while not self._handlers:
                            self._handler_arrived.clear()
                            await self._handler_arrived.wait()
                except TimeoutError:
                    return {"status": 1, "text": NO_HANDLER}
                writer, replies = self._handlers[0]
                writer.write(frames.message(**request))
                if (reply := await replies.get()) is not None:
                    return dict(json.loads(reply))
