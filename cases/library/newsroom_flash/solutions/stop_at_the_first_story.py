"""Every signposted fact, each wire measured by beat, and the other errors put down to luck."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install({**strategy.from_the_records(()), "leaders": {}, "check_from": 400}, "weighed")
