"""A task being worked on: its workspace, its running services and its trial runs."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from django.conf import settings
from pydantic import ValidationError

from cases import runtime, world
from cases.errors import CaseCodeFailed
from cases.format import Task
from cases.jobs import Jobs
from sandbox import snapshot
from sandbox.client import Supervisor
from sandbox.contract import Site
from sandbox.folder import Folder, FolderError, Item
from stakeholders.engine import TrialReport


class LiveTask:
    def __init__(self, task: Task, home: Path) -> None:
        self.task, self.home = task, home
        self.workspace = runtime.folder(home / "workspace")
        self.run = runtime.folder(home / "run")
        self.recordings = runtime.folder(home / "recordings")
        self.copy = runtime.folder(home / "copy")
        self._control = runtime.folder(home / "control")
        self._jobs = Jobs(task)

    def create(self, level: str) -> None:
        world.lay_out(self.task, level, self.workspace)
        for folder in (self.run, self.recordings, self.copy, self._control):
            folder.create()

    @cached_property
    def supervisor(self) -> Supervisor:
        has_pilot = self.task.case.has("pilot.py")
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
        )
        return Supervisor(runtime.sandbox(), site)

    def refresh_copy(self) -> Folder:
        """Make ``copy`` what a hand-over would deliver now. One user at a time."""
        self.copy.clear()
        snapshot.copy(self.workspace, self.copy)
        return self.copy

    def trial(self, day: int) -> TrialReport:
        """Run the pilot on a filtered copy, then bring back what it wrote."""
        before = snapshot.plan(self.refresh_copy()).kept
        answer = self.supervisor.call_resident(self._jobs.request("pilot", day=day))
        reply = answer.get("reply") or {"error": answer["failed"], "detail": ""}
        with suppress(snapshot.TooLarge):
            self._copy_back(before, snapshot.plan(self.copy).kept)
        self.copy.clear()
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
