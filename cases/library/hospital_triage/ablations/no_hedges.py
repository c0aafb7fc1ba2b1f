"""Give every hedged reply to a nurse."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import replace_once

strategy.install()
replace_once(
    strategy.system("triage/planner.py"),
    'plan = plan[2][read_reply(turn["reply"])]',
    """if read_reply(turn["reply"]) == "hedge":
                return {"advice": "nurse"}
            plan = plan[2][read_reply(turn["reply"])]""",
)
