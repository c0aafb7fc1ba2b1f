"""Phone first for distant sites, as the sponsor asked."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from strategy import edit

edit('job["fault"] in PHONE_FAULTS', 'job["miles"] > 15')
