"""Price an error by the corrections log, at which one wire is nearly always enough."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

measured = strategy.from_the_records(())
strategy.install({**measured, "leaders": {}, "wrong_multiple": 0.08}, "weighed")
