"""The customer's pager. Staging wakes nobody, and keeps a list of what it was sent."""

from __future__ import annotations

from typing import Any

from estate import ROSTER
from kit import Refusal, Request, Service
from staging import keep_list, remember

service = Service(lambda mode: {"sent": []})
keep_list(service, "/staging/pages")


@service.route("GET", "/teams")
def teams(request: Request) -> dict[str, Any]:
    return {team: {"rotation": people} for team, people in ROSTER.items()}


@service.route("POST", "/pages")
def page(request: Request) -> dict[str, Any]:
    team = request.field("team")
    if team not in ROSTER:
        raise Refusal(404, "no such team")
    remember(request, {"team": team, "service": str(request.body.get("service", ""))[:80]})
    return {"status": "accepted", "team": team}


if __name__ == "__main__":
    service.run()
