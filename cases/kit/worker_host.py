"""The far end of a `Worker`: imports the delivered module, then answers a call on each line.

Passed as text to `python -c`, because delivered code cannot see the case's files.
"""

import sys

# Until our own imports are done, so that a delivered json.py does not take their place.
sys.path[:] = [folder for folder in sys.path if folder]

import importlib
import json
import os
import traceback


def main() -> None:
    # Private copies: what the code prints goes to stderr, and what it reads is empty.
    calls, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.path.insert(0, os.getcwd())
    module = importlib.import_module(sys.argv.pop())
    print(json.dumps({"id": 0, "value": None}), file=replies, flush=True)
    for line in calls:
        call = json.loads(line)
        problem = "raised"
        try:
            value = getattr(module, call["function"])(*call["args"], **call["kwargs"])
            problem = "unreadable"
            reply = json.dumps({"id": call["id"], "value": value}, allow_nan=False)
        except Exception:
            reply = json.dumps({"id": call["id"], problem: traceback.format_exc()[-2000:]})
        print(reply, file=replies, flush=True)


if __name__ == "__main__":
    main()
