import json
from textwrap import dedent, indent

import pytest

from cases import grading, runtime
from cases.contents import Contents
from cases.format import CaseFolder
from cases.jobs import scratch_folder

GRADER = """
import os, sys, time
from pathlib import Path
sys.path.insert(0, str(Path(__file__).parent))
from kit import *

def outcome(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except DeliveryFailed as failure:
        return f"failed: {failure}"

def grade(workspace, ctx):
    found = body(Path(workspace, "system"), ctx)
    return {"kpi": 0, "kpi_baseline": 0, "kpi_oracle": 1, "found": found}

def body(system, ctx):
"""


@pytest.fixture
def as_grader(tmp_path, settings):
    """Run ``body`` as a grader in the real sandbox, with ``delivered`` as ``system/job.py``."""
    settings.CASE_CODE_SECONDS = 60

    def run(body, delivered="", service=None):
        source = tmp_path / "source"
        source.mkdir()
        services = [{"name": "desk", "script": "desk.py"}] if service else []
        (source / "engagement.json").write_text(json.dumps({"services": services}))
        (source / "truth.json").write_text("{}")
        (source / "desk.py").write_text(dedent(service or ""))
        (source / "grader.py").write_text(GRADER + indent(dedent(body), "    "))
        task = CaseFolder(Contents(source).copy_to(tmp_path / "case")).task()
        with scratch_folder() as copy:
            workspace = runtime.folder(copy.root / "workspace").create()
            workspace.write("system/job.py", dedent(delivered).encode())
            return grading.grade(task, copy, level="L3", name="test", entries=[])["found"]

    return run
