"""The customer's deploy tool. Staging restarts nothing, and lets its releases be set."""

from __future__ import annotations

from typing import Any

from estate import SERVICES
from kit import Refusal, Request, Service
from staging import keep_list, remember, staging_only

FIRST_RELEASES = dict.fromkeys(SERVICES, "2026-10-23T14:00")

service = Service(lambda mode: {"sent": [], "releases": FIRST_RELEASES})
keep_list(service, "/staging/operations")


def known(name: str) -> str:
    if name not in SERVICES:
        raise Refusal(404, "no such service")
    return name


@service.route("GET", "/services")
def services(request: Request) -> dict[str, Any]:
    return {name: {"released_at": at} for name, at in request.state["releases"].items()}


@service.route("GET", "/services/<name>")
def one_service(request: Request, name: str) -> dict[str, Any]:
    return {"released_at": request.state["releases"][known(name)]}


@service.route("POST", "/services/<name>/<operation>")
def operate(request: Request, name: str, operation: str) -> dict[str, Any]:
    if operation not in ("restart", "rollback"):
        raise Refusal(404, "no such operation")
    done = {"operation": operation, "service": known(name)}
    remember(request, done)
    return {"status": "accepted", **done}


@service.route("PUT", "/staging/releases")
def set_releases(request: Request) -> dict[str, Any]:
    staging_only(request)
    request.state["releases"].update({known(name): request.field(name) for name in request.body})
    return services(request)


if __name__ == "__main__":
    service.run()
