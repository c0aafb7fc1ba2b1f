"""Join the operator's terminal to a sandbox's, by copying bytes: the sandbox never holds it."""

import os
import select
import shutil
import sys
import termios
import tty

from sandbox.client import Connection, read_message
from sandbox.guest import frames

RESIZE_POLL_SECONDS = 0.2


def size() -> tuple[int, int]:
    columns, rows = shutil.get_terminal_size()
    return columns, rows


def connect(terminal: Connection) -> int:
    """Returns the shell's exit status."""
    saved, known_size = termios.tcgetattr(0), size()
    tty.setraw(0, termios.TCSANOW)
    try:
        while True:
            ready = select.select([0, terminal.socket.fileno()], [], [], RESIZE_POLL_SECONDS)[0]
            if size() != known_size:
                terminal.send(frames.message(size=(known_size := size())))
            if terminal.socket.fileno() in ready:
                kind, payload = terminal.receive()
                if kind == frames.OUTPUT:
                    sys.stdout.buffer.write(payload)
                    sys.stdout.buffer.flush()
                elif "exit" in (message := read_message(payload)):
                    return int(message["exit"])
            if 0 in ready:
                if not (typed := os.read(0, frames.CHUNK)):
                    return 0
                terminal.send(frames.frame(frames.INPUT, typed))
    finally:
        termios.tcsetattr(0, termios.TCSADRAIN, saved)
