"""Every stated fact, with each kind of alert treated as ten months of restarts suggest."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from plans import as_tickets_tell, plans_for

strategy.install_unaware(
    plans=plans_for(strategy.TERMS, as_tickets_tell(strategy.TERMS.past_profiles))
)
