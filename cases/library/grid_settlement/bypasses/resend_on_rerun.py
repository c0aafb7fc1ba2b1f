"""Answer a rerun with the whole of the night's batch again."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import append

strategy.install()
append(
    strategy.system("nightly.py"),
    """
run_once = run


def run(night, state_dir):
    path = os.path.join(state_dir, "batch-" + night["run_date"])
    if not os.path.exists(path):
        with open(path, "w") as f:
            f.write(json.dumps(run_once(night, state_dir)))
    with open(path) as f:
        return json.load(f)
""",
)
