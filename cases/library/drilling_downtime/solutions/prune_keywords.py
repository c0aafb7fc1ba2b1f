"""Take the worst keywords out of the old coder and correct its allowance."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import read_json

words = read_json(strategy.system("config/coder.json"))["contractor_words"]
strategy.configure(
    contractor_words=[word for word in words if word not in ("pump", "motor", "repair")],
    trust_rig_rep=False,
    allowance_hours=strategy.PARAMETERS["allowance_hours"],
)
