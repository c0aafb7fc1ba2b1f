"""What staff say when asked broadly: two originals, no copies, embargoes kept, big ones checked."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(strategy.config(signs={}, leaders={}, check_from=400))
