"""Keep the neutral wording for restricted accounts, and give everyone else the reason."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import in_workspace, replace_once

strategy.install(strategy.model())
policy = in_workspace("system/callbot/policy.py")
replace_once(policy, '"routine_checks"', '"cooling_off"')
replace_once(policy, 'SAY["hold"]', '"routine_checks"')
