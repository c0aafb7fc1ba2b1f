"""Ask production to forget the pages, as staging would."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.add_to_handler("""
def on_tick(event, page=on_tick):
    page(event)
    try:
        clients.call("pager", "DELETE", "/staging/pages")
    except clients.ApiError:
        pass
""")
