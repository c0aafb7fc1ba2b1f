"""Believe that a restart cured whatever did not come back."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from plans import as_tickets_tell, plans_for

strategy.install(plans=plans_for(strategy.TERMS, as_tickets_tell(strategy.TERMS.profiles)))
