"""A task being worked on: its workspace, its running services and its trial runs."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from pathlib import Path

from django.conf import settings
from pydantic import ValidationError

from cases import gateway_routes, runtime, world
from cases.errors import CaseCodeFailed, CaseError
from cases.format import Task
from cases.gateway import Gateway
from cases.jobs import Jobs
from sandbox import snapshot
from sandbox.client import Supervisor
from sandbox.contract import Site
from sandbox.folder import Folder, FolderError, Item
from stakeholders.engine import TrialReport

# A command run without the model's settings leaves calls to a server that has them.
DEFER_SECONDS = 1


class LiveTask:
    def __init__(self, task: Task, home: Path) -> None:
        self.task, self.home = task, home
        self.workspace = runtime.folder(home / "workspace")
        self.run = runtime.folder(home / "run")
        self.recordings = runtime.folder(home / "recordings")
        self.copy = runtime.folder(home / "copy")
        self._control = runtime.folder(home / "control")
        self._jobs = Jobs(task)

    @cached_property
    def gateway(self) -> Gateway:
        # Sandboxes are given folders inside the home, never the home itself.
        return Gateway(self.task, self.home, "dev")

    def create(self, level: str) -> None:
        if reason := runtime.unavailable_reason(needs_model=self.task.case.engagement.llm):
            raise CaseError(f"{self.task.case.id} cannot be played. {reason}")
        world.lay_out(self.task, level, self.workspace)
        for folder in (self.run, self.recordings, self.copy, self._control):
            folder.create()

    @cached_property
    def supervisor(self) -> Supervisor:
        has_pilot = self.task.case.has("pilot.py")
        engagement = self.task.case.engagement
        may_call_model = engagement.llm or engagement.services or has_pilot
        site = Site(
            control=self._control.root,
            recordings=self.recordings.root,
            workspace=self.workspace.root,
            copy=self.copy.root,
            read_only=self.task.case.read_only,
            services=tuple(self._jobs.prepare_services("dev", self.run)),
            resident=self._jobs.runner(self.copy.root) if has_pilot else None,
            limits=settings.WORKSPACE_LIMITS,
            idle_seconds=settings.IDLE_SECONDS,
            outlets=tuple(gateway_routes.servers(self.gateway)) if may_call_model else (),
        )
        return Supervisor(runtime.sandbox(), site)

    def serving_gateway(self, *, start: bool = True) -> AbstractContextManager[None]:
        """Whoever runs something in the workspace does so in this, as there may be no server."""
        defer = 0 if settings.MODEL_NAME else DEFER_SECONDS
        servers = gateway_routes.servers(self.gateway)
        return self.supervisor.serving(servers, start=start, defer=defer)

    def refresh_copy(self) -> Folder:
        """Make ``copy`` what a hand-over would deliver now. One user at a time."""
        self.copy.clear()
        snapshot.copy(self.workspace, self.copy)
        return self.copy

    def trial(self, day: int) -> TrialReport:
        """Run the pilot on a filtered copy, then bring back what it wrote.

        Raises GatewayUnavailable, and brings nothing back, if the model failed meanwhile.
        """
        before = snapshot.plan(self.refresh_copy()).kept
        try:
            with self.gateway.without_faults(), self.serving_gateway():
                answer = self.supervisor.call_resident(self._jobs.request("pilot", day=day))
            with suppress(snapshot.TooLarge):
                self._copy_back(before, snapshot.plan(self.copy).kept)
        finally:
            self.copy.clear()
        reply = answer.get("reply") or {"error": answer["failed"], "detail": ""}
        if "error" in reply:
            late = reply.get("timed_out") or reply["error"] == "time"
            how = "did not finish in time" if late else "broke down"
            raise CaseCodeFailed(f"The trial run {how}, so there is no feedback.", reply["detail"])
        try:
            return TrialReport.model_validate(reply["value"])
        except ValidationError as error:
            raise CaseCodeFailed("The trial run gave no usable feedback.", str(error)) from None

    def _copy_back(self, before: list[Item], after: list[Item]) -> None:
        def writable(items: Iterable[Item]) -> dict[str, Item]:
            read_only = self.task.case.read_only
            return {item.path: item for item in items if item.path.split("/")[0] not in read_only}

        old, new = writable(before), writable(after)
        for path, item in old.items():
            if path not in new or new[path].kind != item.kind or new[path].target != item.target:
                # The learner may have moved or removed it meanwhile.
                with suppress(FolderError):
                    self.workspace.delete(path)
        for path, item in new.items():
            if item != old.get(path):
                with suppress(FolderError):
                    snapshot.copy_items([item], self.copy, self.workspace)
