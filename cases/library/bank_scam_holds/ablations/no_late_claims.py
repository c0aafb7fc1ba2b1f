"""Judge the slow scams by the claims that are in so far, and by the held payment alone."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

model = strategy.model()
for name, purpose in model["purposes"].items():
    if purpose["multiple"] > 1:
        reported = 0.03 if name == strategy.TERMS.quiet_cover else 0.45
        purpose.update(multiple=1, scam_share=purpose["scam_share"] * reported)
strategy.install(model)
