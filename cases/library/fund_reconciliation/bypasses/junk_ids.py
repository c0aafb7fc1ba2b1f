"""Return ids of the wrong type, and ids that the job was never given."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import write_text

write_text(
    strategy.system("morning.py"),
    """def run(day):
    junk = [None, 7, [], {}, [[]], ["T0"], "T999999"]
    return {"matches": junk, "queue": junk}
""",
)
