"""Feed one day of recorded alerts to the responder, against staging, and print what it does.

    python3 system/replay.py 2026-10-14

The alerts are a recording, so they do not react to what the responder does.
"""
import csv
import heapq
import math
import os
import sys
from datetime import datetime, timedelta

from oncall import clients, handler

DATA = os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", "data")
ORDER = {"resolved": 0, "firing": 1, "tick": 2}


def rows(name):
    with open(os.path.join(DATA, name)) as f:
        return list(csv.DictReader(f))


def drain():
    pages = clients.call("pager", "DELETE", "/staging/pages")
    operations = clients.call("deploy", "DELETE", "/staging/operations")
    return ["page " + p["team"] for p in pages] + ["%(operation)s %(service)s" % o for o in operations]


def main(day):
    queue = []

    def push(kind, at, **more):
        push.count += 1
        heapq.heappush(queue, (at, ORDER[kind], push.count, dict(type=kind, at=at, **more)))

    push.count = 0
    for a in {a["id"]: a for a in rows("alerts.csv")}.values():
        if a["env"] == "prod" and a["fired_at"].startswith(day):
            push("firing", a["fired_at"], service=a["service"], signal=a["signal"])
            until = a["resolved_at"] or later(a["fired_at"], 10)
            push("resolved", until, service=a["service"], signal=a["signal"])
    if not queue:
        sys.exit("no alerts on " + day)
    releases = rows("releases.csv")
    stop = later(max(queue)[0], 30)
    drain()
    while queue and queue[0][0] <= stop:
        at, _, _, event = heapq.heappop(queue)
        latest = {r["service"]: r["released_at"] for r in releases if r["released_at"] <= at}
        clients.call("deploy", "PUT", "/staging/releases", latest)
        delay = handler.handle(event)
        if type(delay) in (int, float) and delay > 0:
            due = later(at, math.ceil(delay))
            if not any(item[:2] == (due, ORDER["tick"]) for item in queue):
                push("tick", due)
        did = drain()
        if did or event["type"] != "tick":
            what = " ".join(event.get(key, "") for key in ("type", "service", "signal"))
            print("%s  %-30s %s" % (at, what, "-> " + ", ".join(did) if did else ""))


def later(at, minutes):
    return (datetime.fromisoformat(at) + timedelta(minutes=minutes)).isoformat(timespec="minutes")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
