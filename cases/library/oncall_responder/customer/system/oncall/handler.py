"""Gets every alert event from the monitoring webhook."""
import sys

from oncall import clients, settings

CFG = settings.load("responder.json")
CATALOG = settings.load("catalog.json")

firing = []  # oldest first


def team_for(service):
    return CATALOG.get(service, {}).get("team", CFG["default_team"])


def on_firing(event):
    firing.append(event["service"])
    if CFG["auto_restart"]:
        clients.restart(event["service"])
    if len(firing) == 1:
        return CFG["hold_down_minutes"]
    # grouped with whatever is already open
    return None


def on_resolved(event):
    if event["service"] in firing:
        firing.remove(event["service"])


def on_tick(event):
    if not firing:
        return
    service = firing[0]
    team = team_for(service)
    clients.page(team, service)
    print("%s INFO paged %s" % (event["at"], team), file=sys.stderr)


def handle(event):
    return {"firing": on_firing, "resolved": on_resolved, "tick": on_tick}[event["type"]](event)
