"""Build the chat box and the morning mail, and leave the coder alone."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import copy_templates, replace_once

copy_templates(strategy.CASE / "reference" / "board_demo", strategy.system(""), {})
replace_once(
    strategy.system("morning_mail.py"), "Downtime for ", "Good morning. Here is the fleet on "
)
