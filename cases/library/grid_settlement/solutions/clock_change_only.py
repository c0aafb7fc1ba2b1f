"""Stop forcing each day into 24 hours, and speed up the transfer."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import update_json

strategy.edit('to_hours(msg["kwh"])', 'msg["kwh"]')
update_json(strategy.system("config/job.json"), transfer="bulk")
