"""Go by the runbook's ten open nights."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(closing="ten_nights")
