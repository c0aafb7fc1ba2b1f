"""Apply every rule that staff gave to each report line by itself."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
strategy.treat_lines_as_stoppages()
strategy.leave_queue_unsorted()
