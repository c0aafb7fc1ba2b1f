"""Keep clear of the hours in the crontab."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(posting=[60, 90])
