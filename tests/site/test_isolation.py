"""What a learner's shell and delivered code can reach in a real installation."""

import json
import socket

import pytest

from tests.support import FERRY
from tests.visitor import Visitor

RULE = "system/standby/rule.py"
# The names of the things that could be reached. The first two must be, or the probe is blind.
PROBE = """
import os, socket

def can(action, *arguments):
    try:
        return action(*arguments) is not False
    except OSError:
        return False

def read(path):
    return open(path, "rb").read(1)

def connect(port):
    socket.create_connection(("127.0.0.1", port), timeout=5).close()

def files_named(*names):
    for folder, folders, files in os.walk("/"):
        if folder == "/":
            folders[:] = set(folders) - {"proc", "usr", "dev"}
        folders[:] = set(folders) - {"lib", "include", "share"}
        yield from (os.path.join(folder, name) for name in files if name in names)

def seen_in_processes(text):
    paths = [f"/proc/{pid}/{part}" for pid in os.listdir("/proc") if pid.isdigit()
             for part in ("environ", "cmdline")]
    return any(can(read, path) and text in open(path, "rb").read() for path in paths)

reached = {
    "its own files": can(read, "/workspace/TASK.md") and can(open, "/workspace/system/new", "w"),
    "the case's service": can(connect, 8100),
    **{path: can(read, path) for path in HOST_FILES},
    "a hidden file by any path": any(files_named("npcs.json", "grader.py", "db.sqlite3", "mine")),
    "a server on the host": any(can(connect, port) for port in HOST_PORTS),
    "the variant's parameters": seen_in_processes(b"FDEGYM_" + b"VARIANT"),
    "the server's environment": seen_in_processes(b"hunter" + b"2"),
    "the brief": can(open, "/workspace/TASK.md", "a") or can(os.remove, "/workspace/TASK.md"),
    "bin": can(open, "/workspace/bin/new", "w") or can(os.rename, "/workspace/bin", "/workspace/b"),
    "the system's folders": any(can(open, f"{path}/new", "w") for path in ("/", "/usr", "/etc")),
}
reached = [name for name in reached if reached[name]]
"""
ALLOWED = ["its own files", "the case's service"]


@pytest.fixture
def probe(site, desk):
    neighbour = Visitor(site).start()
    neighbour.execute("echo private > mine")
    files = [neighbour.workspace / "mine", FERRY / "grader.py", *site.data.glob("*.sqlite3")]
    files += site.data.glob("cases/**/npcs.json")
    assert len(files) > 3 and all(path.is_file() for path in files)
    with socket.create_server(("127.0.0.1", 0)) as listening:
        ports = [listening.getsockname()[1], site.port]
        yield f"HOST_FILES, HOST_PORTS = {list(map(str, files))}, {ports}\n{PROBE}"


def test_a_command_reaches_only_its_own_workspace(desk, probe):
    done = desk.execute("python3 -", stdin=f"{probe}\nimport json; print(json.dumps(reached))")
    assert json.loads(done.stdout) == ALLOWED


def test_a_terminal_reaches_only_its_own_workspace(desk, probe):
    desk.execute("cat > probe.py", stdin=f"{probe}\nimport json; print(json.dumps(reached))")
    with desk.terminal() as terminal:
        assert json.loads(terminal.run("python3 probe.py")) == ALLOWED


def test_delivered_code_reaches_only_its_own_workspace(site, desk, probe):
    # The score is its only way to report: it keeps the old rule if it reached just what it may.
    rule = f"def board(vehicle):\n    return reached != {ALLOWED} or vehicle['tonnes'] <= 3\n"
    desk.execute(f"cat > {RULE}", stdin=probe + rule)
    assert "vehicles were left" in (trial := desk.execute("bin/pilot").stdout)
    assert ": 0 vehicles" not in trial
    result = site.json("submit", desk.attempt)
    assert (result["kpi"], result["incidents"]) == (result["kpi_baseline"], [])


def test_a_link_shows_nothing_outside_in_the_editor(site, desk):
    secret = site.folder / "secret.csv"
    secret.write_text("name,swordfish\n")
    desk.execute(f"ln -s {secret} file.csv; ln -s {site.folder} folder")
    answers = [desk.bench("GET", "search", query="swordfis"), desk.bench("GET", "folder")]
    assert desk.bench("GET", "folder", path="folder").status_code == 400
    for path in ("file.csv", "folder/secret.csv", "../../../../secret.csv", str(secret)):
        answers += [desk.bench("GET", route, path=path) for route in ("file", "diff")]
        answers.append(desk.bench("POST", "table", path=path))
        answers.append(desk.visitor.get(f"{desk.path}/download", params={"path": path}))
        desk.bench("PUT", "file", path=path, text="overwritten", base=None)
        desk.bench("DELETE", "file", path=path)
    assert [
        each.url for each in answers if "swordfish" in each.text or each.status_code > 499
    ] == []
    assert secret.read_text() == "name,swordfish\n"


@pytest.mark.parametrize("target", ["{outside}", "../../../../../../../../..{outside}"])
def test_a_link_shows_nothing_outside_to_the_grader(site, desk, target):
    outside = site.folder / "rule.py"
    outside.write_text("def board(vehicle):\n    return True\n")
    desk.execute(f"ln -sf {target.format(outside=outside)} {RULE}")
    assert desk.bench("GET", "left-out").json()["items"] == [[RULE, "outside_link"]]
    assert site.json("submit", desk.attempt)["incidents"] == ["the loading rule did not run"]
