"""Open a sandbox's outlets, and hand their listening sockets to the platform.

A socket stays in the network that it was made in, so the platform can accept callers from this
loopback while the sandbox gains no route out.
"""

import os
import signal
import socket
import sys
from collections.abc import Iterable

from . import layout

BACKLOG = 512


def listen(outlets: Iterable[int | str], folder: str) -> list[socket.socket]:
    listeners = []
    for outlet in outlets:
        if isinstance(outlet, int):
            listener = socket.create_server(("127.0.0.1", outlet), backlog=BACKLOG)
        else:
            listener = socket.socket(socket.AF_UNIX)
            listener.bind(f"{folder}/{outlet}")
            listener.listen(BACKLOG)
        listeners.append(listener)
    return listeners


def hand_over(listeners: Iterable[socket.socket], channel: socket.socket) -> None:
    socket.send_fds(channel, [b"."], [listener.fileno() for listener in listeners])


def main() -> None:
    """Start a job. Arguments: the channel's descriptor, the outlets with commas, the command."""
    descriptor, names, *command = sys.argv[1:]
    outlets = [int(name) if name.isdecimal() else name for name in names.split(",")]
    with socket.socket(fileno=int(descriptor)) as channel:
        hand_over(listen(outlets, layout.OUTLETS), channel)
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execvp(command[0], command)
