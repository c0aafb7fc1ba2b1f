"""Know every risk and remedy, but treat analysts as free and the queue as harmless."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install({**strategy.model(), "price_scale": 0, "faded_share": 1})
