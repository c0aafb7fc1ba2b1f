"""Describe a run of a task's code for the sandbox, and read its reply."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from django.conf import settings

from cases import gateway_routes, runtime
from cases.errors import CaseCodeFailed
from cases.format import Task
from cases.gateway import Gateway, Mode
from sandbox.contract import Job, Mount, Result, Service
from sandbox.folder import Folder
from sandbox.guest import layout
from sandbox.guest.limits import MIB, Limits

PROGRAMS = Path(__file__).resolve().parent / "programs"
FIRST_SERVICE_PORT = 8100
# The runner stops itself first, and can then say where it was.
GRACE_SECONDS = 10


def service_ports(task: Task) -> dict[str, int]:
    """Fixed, as each attempt and each grading has a network of its own."""
    services = task.case.engagement.services
    return {service.name: FIRST_SERVICE_PORT + index for index, service in enumerate(services)}


@contextmanager
def scratch_folder() -> Iterator[Folder]:
    parent = settings.DATA_FOLDER / "scratch"
    parent.mkdir(parents=True, exist_ok=True)
    scratch = runtime.folder(Path(mkdtemp(dir=parent))).create()
    try:
        yield scratch
    finally:
        scratch.destroy()


class Jobs:
    def __init__(self, task: Task) -> None:
        self._task = task
        # Unguessable, so delivered code cannot plant a link to it for the grader to follow.
        self._private = f"/private-{secrets.token_hex(16)}"
        self.case_path = f"{self._private}/engagements/{task.case.id}"
        self.run_path = f"{self._private}/run"
        self._modules = f"{self._private}/programs/modules"
        self.seconds: int = settings.CASE_CODE_SECONDS

    def _job(self, arguments: list[str], workspace: Path | None, run: Path | None) -> Job:
        mounts = [
            Mount(self._task.case.path, self.case_path),
            Mount(PROGRAMS, f"{self._private}/programs"),
        ]
        if workspace:
            mounts.append(Mount(workspace, layout.WORKSPACE, writable=True))
        if run:
            mounts.append(Mount(run, self.run_path, writable=True))
        return Job(
            argv=(layout.PYTHON, *arguments),
            mounts=tuple(mounts),
            env={
                "FDEGYM_VARIANT": self._task.variant,
                "FDEGYM_VARIANT_PARAMS": json.dumps(self._task.parameters),
                "FDEGYM_MODEL": settings.MODEL_NAME,
                "PYTHONHASHSEED": "0",
                # HOME is the scratch folder, which delivered code can write to.
                "PYTHONNOUSERSITE": "1",
            },
            read_only=self._task.case.read_only,
            limits=Limits(processes=512, seconds=self.seconds + GRACE_SECONDS, output=256 * MIB),
        )

    def runner(self, workspace: Path, run: Path | None = None) -> Job:
        program = f"{self._private}/programs/run_case.py"
        arguments = ["-P", program, self.case_path, layout.WORKSPACE, layout.DELIVERED_PYTHON]
        return self._job(arguments, workspace, run)

    def _run(self, job: Job, mode: Mode) -> Result:
        """With a gateway of its own, on fresh caps. Raises GatewayUnavailable if that failed."""
        with scratch_folder() as ledgers:
            gateway = Gateway(self._task, ledgers.root, mode)
            with gateway.without_faults():
                return runtime.sandbox().run(replace(job, outlets=gateway_routes.servers(gateway)))

    def request(self, action: str, **fields: Any) -> dict[str, Any]:
        return {"action": action, "seconds": self.seconds, **fields}

    def call(
        self, action: str, workspace: Path, run: Path | None = None, **fields: Any
    ) -> tuple[dict[str, Any], Result]:
        """The runner's reply (``value``, or ``error``, ``timed_out`` and ``detail``)."""
        line = json.dumps(self.request(action, **fields)).encode() + b"\n"
        job = replace(self.runner(workspace, run), stdin=line)
        result = self._run(job, "prod" if action == "grade" else "dev")
        if result.succeeded and result.stdout.endswith(b"\n"):
            # JSON has no NaN, and neither has a database column.
            return json.loads(result.stdout, parse_constant=lambda name: None), result
        error, detail = _ending(result), result.stderr.decode(errors="replace")[-4000:]
        return {"error": error, "timed_out": result.limit == "time", "detail": detail}, result

    def value_of(self, action: str, label: str, **fields: Any) -> Any:
        """What a function that needs no workspace returns. ``label`` names it if it fails."""
        with scratch_folder() as scratch:
            empty = runtime.folder(scratch.root / "empty").create()
            reply, _ = self.call(action, empty.root, **fields)
        if "error" in reply:
            raise CaseCodeFailed(f"{label} failed ({reply['error']}).", reply["detail"])
        return reply["value"]

    def apply_strategy(self, script: str, workspace: Path) -> None:
        job = self._job([f"{self.case_path}/{script}", layout.WORKSPACE], workspace, None)
        result = self._run(replace(job, env={**job.env, "PYTHONPATH": self._modules}), "dev")
        if not result.succeeded:
            detail = result.stderr.decode(errors="replace").replace(self.case_path + "/", "")
            raise CaseCodeFailed(f"{script} failed ({_ending(result)}).", detail[-4000:])

    def service_places(self, mode: str) -> dict[str, dict[str, str]]:
        """Each service's address, state folder and log, as case code sees them."""
        prefix = "prod_" if mode == "prod" else ""
        return {
            name: {
                "url": f"http://127.0.0.1:{port}",
                "state_dir": f"{self.run_path}/{prefix}state/{name}",
                "log": f"{self.run_path}/logs/{prefix}{name}.jsonl",
            }
            for name, port in service_ports(self._task).items()
        }

    def prepare_services(self, mode: str, run: Folder) -> list[Service]:
        run.make_folder("logs")
        places, ports, services = self.service_places(mode), service_ports(self._task), []
        for entry in self._task.case.engagement.services:
            place, port = places[entry.name], ports[entry.name]
            run.make_folder(place["state_dir"].removeprefix(self.run_path + "/"))
            arguments = [f"{self.case_path}/{entry.script}", "--port", str(port), "--mode", mode]
            arguments += ["--state-dir", place["state_dir"], "--log", place["log"]]
            job = self._job(arguments, None, run.root)
            job = replace(job, env={**job.env, "PYTHONPATH": f"{self.case_path}:{self._modules}"})
            services.append(Service(entry.name, port, job))
        return services


def _ending(result: Result) -> str:
    return f"over its {result.limit} limit" if result.limit else f"exit status {result.status}"
