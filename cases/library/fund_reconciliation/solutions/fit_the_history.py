"""Trust the desk's hit rate: match well, and look only at what is three days old."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install_first_story(min_age=3, look=0)
