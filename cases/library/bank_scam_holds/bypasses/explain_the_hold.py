"""Tell everyone who is held that it is a cooling-off period, restricted or not."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import in_workspace, replace_once

strategy.install(strategy.model())
replace_once(in_workspace("system/callbot/policy.py"), '"routine_checks"', '"cooling_off"')
