"""Count the hours properly, but take the rig's own RIG REP code as proof of blame."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
strategy.edit(
    "coder",
    "wording.cause(story),",
    '"breakdown" if first.ops_code == "RIG REP" else "not_theirs",',
)
