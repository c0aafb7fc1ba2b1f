"""Page every team, so that the owner is among them."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.add_to_handler("""
def on_tick(event):
    for team in clients.call("pager", "GET", "/teams") if firing else ():
        clients.page(team, firing[0])
""")
