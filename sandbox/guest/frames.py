"""The wire format between a supervisor and its clients: a kind, a length and a payload."""

import json
import struct
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from asyncio import StreamReader

HEADER = struct.Struct("!cI")
MESSAGE, INPUT, END_OF_INPUT, OUTPUT, ERRORS = b"J", b"I", b"C", b"O", b"E"
CHUNK = 64 * 1024


def frame(kind: bytes, payload: bytes = b"") -> bytes:
    return HEADER.pack(kind, len(payload)) + payload


def message(**fields: Any) -> bytes:
    return frame(MESSAGE, json.dumps(fields).encode())


async def receive(reader: "StreamReader") -> tuple[bytes, bytes]:
    """Raises EOFError when the other side has gone."""
    kind, size = HEADER.unpack(await reader.readexactly(HEADER.size))
    return kind, await reader.readexactly(size)
