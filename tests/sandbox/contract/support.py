from contextlib import suppress
from pathlib import Path

from sandbox.contract import Job
from sandbox.guest import layout
from sandbox.guest.limits import Limits

FORK_UNTIL_REFUSED = """
import os, time
for count in range(200):
    try:
        os.fork() or (time.sleep(60), os._exit(0))
    except OSError:
        break
print(count)
"""


def python(code, limits=None, **fields):
    return Job((layout.PYTHON, "-c", code), limits=Limits(**limits or {}), **fields)


def is_alive_on_host(argument):
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if argument.encode() in path.read_bytes().split(b"\0"):
                return True
    return False
