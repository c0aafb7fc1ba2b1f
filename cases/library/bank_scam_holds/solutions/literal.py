"""Release the payment of every caller who has proved who they are."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.write_bot("""def decide(call, desk):
    if call["id_check"] in ("voice", "passcode"):
        return {"action": "release", "say": "released"}
    return {"action": "hold", "say": "routine_checks"}
""")
