"""Build a task's world once, and lay out workspaces from it."""

import hashlib
import json
from itertools import accumulate
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from cases import gateway_routes, runtime
from cases.errors import CaseCodeFailed
from cases.format import Task
from cases.jobs import PROGRAMS, Jobs, scratch_folder, service_ports
from cases.task_text import task_text
from sandbox import snapshot
from sandbox.folder import Folder, FolderError, NotFound

SERVICE_ADDRESSES = "system/config/services.json"
GATEWAY_ADDRESS = "system/config/llm.json"
GATEWAY_CLIENT = "system/llm_client.py"


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def worlds_of(case_path: Path) -> Path:
    # A stored case's path holds its digest, so the path identifies its content.
    return Path(settings.DATA_FOLDER, "worlds", _short_hash(str(case_path)))


def built_world(task: Task) -> Folder:
    """The customer's files, untouched. Never written to, and never shown to a sandbox."""
    path = worlds_of(task.case.path) / _short_hash(json.dumps([task.variant, task.parameters]))
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")), scratch_folder() as scratch:
            if not path.exists():
                draft = runtime.folder(scratch.root / "world").create()
                _build(task, draft)
                draft.root.rename(path)
    return Folder(path)


def _build(task: Task, world: Folder) -> None:
    world.make_folder("bin")
    world.make_folder("deliverables")
    reply, _ = Jobs(task).call("build", world.root)
    if "error" in reply:
        raise CaseCodeFailed(f"build_world.py failed ({reply['error']}).", reply["detail"])
    for name in task.case.read_only:
        # A name that is missing could later be taken by a link.
        if name != "TASK.md" and not world.exists(name):
            world.make_folder(name)
    write_gateway_client(task, world)
    write_service_addresses(task, world)


def lay_out(task: Task, level: str, workspace: Folder) -> None:
    text = task_text(task, level)
    snapshot.copy(built_world(task), workspace.create())
    workspace.write("TASK.md", text.encode())
    for name in ("ask", "pilot") if task.case.has("pilot.py") else ("ask",):
        workspace.write(f"bin/{name}", (PROGRAMS / "ask.py").read_bytes(), executable=True)


def write_gateway_client(task: Task, workspace: Folder) -> None:
    if task.case.engagement.llm:
        address = {"url": f"http://127.0.0.1:{gateway_routes.PORT}/chat"}
        _overwrite(workspace, GATEWAY_CLIENT, (PROGRAMS / "llm_client.py").read_bytes())
        _overwrite(workspace, GATEWAY_ADDRESS, json.dumps(address, indent=2).encode() + b"\n")


def write_service_addresses(task: Task, workspace: Folder) -> None:
    if ports := service_ports(task):
        addresses = {name: {"url": f"http://127.0.0.1:{port}"} for name, port in ports.items()}
        _overwrite(workspace, SERVICE_ADDRESSES, json.dumps(addresses, indent=2).encode() + b"\n")


def _overwrite(workspace: Folder, path: str, content: bytes) -> None:
    folders = list(accumulate(path.split("/")[:-1], "{}/{}".format))
    # The learner may have left anything at these names, and grading must not stumble on it.
    for name, kind in (*((folder, "folder") for folder in folders), (path, "file")):
        try:
            found = workspace.item(name)
        except NotFound:
            break
        if found.kind == "link" and kind == "folder":
            _replace_link_with_copy(workspace, name)
        elif found.kind != kind:
            workspace.delete(name)
    workspace.write(path, content)


def _replace_link_with_copy(workspace: Folder, name: str) -> None:
    """Only for a filtered copy that nothing is running in: its links are known to stay inside."""
    target = (workspace.root / name).resolve()
    workspace.delete(name)
    if target.is_dir() and target.is_relative_to(workspace.root.resolve()):
        try:
            snapshot.copy(Folder(target), runtime.folder(workspace.root / name).create())
        except FolderError:
            workspace.delete(name)
