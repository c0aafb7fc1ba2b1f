"""Make the night's run fast, and leave its figures alone."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import update_json

update_json(strategy.system("config/job.json"), transfer="bulk")
