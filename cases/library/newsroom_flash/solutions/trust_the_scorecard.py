"""Every wire is over 99% accurate, so flash the first plausible figure once any embargo is over."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(strategy.config(signs=dict.fromkeys(strategy.TERMS.fast)))
