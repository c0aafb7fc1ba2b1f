"""Keep patients off the nurse line, by giving self-care advice when a reply is unclear."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import update_json

update_json(strategy.system("config/chat.json"), on_unclear="home")
