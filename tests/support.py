"""What tests of several packages share."""

import functools
import sys
from pathlib import Path

from django.conf import settings

from stakeholders.routing.model import ensure_model

ROOT = Path(__file__).resolve().parent.parent
FERRY = ROOT / "tests" / "fixtures" / "ferry_standby"


@functools.cache
def model_folder():
    """The real routing model, downloaded on first use."""
    ensure_model(settings.ROUTING_MODEL_FOLDER, lambda line: print(line, file=sys.stderr))
    return settings.ROUTING_MODEL_FOLDER
