"""What both services offer a learner, and production does not."""

from __future__ import annotations

from kit import Refusal, Request, Service

KEPT = 200


def staging_only(request: Request) -> None:
    if request.mode != "dev":
        raise Refusal(404, "no such path")


def remember(request: Request, item: dict[str, str]) -> None:
    if request.mode == "dev":
        request.state["sent"] = [*request.state["sent"], item][-KEPT:]


def keep_list(service: Service, path: str) -> None:
    """GET shows what was sent, and DELETE shows it and forgets it."""

    @service.route("GET", path)
    def show(request: Request) -> list[dict[str, str]]:
        staging_only(request)
        return request.state["sent"]

    @service.route("DELETE", path)
    def drain(request: Request) -> list[dict[str, str]]:
        sent, request.state["sent"] = show(request), []
        return sent
