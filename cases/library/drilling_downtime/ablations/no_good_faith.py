"""Do as Odile says: claim only what is certain, and review the dearest doubts."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install()
strategy.claim_only_the_certain()
