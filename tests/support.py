"""What tests of several packages share."""

import functools
import sys
from pathlib import Path

from django.conf import settings

from cases.contents import Contents
from cases.format import CaseFolder
from stakeholders.routing.model import ensure_model

ROOT = Path(__file__).resolve().parent.parent
FERRY = ROOT / "tests" / "fixtures" / "ferry_standby"


@functools.cache
def library_case(name):
    """A bundled case as it is imported, with its copy of the kit."""
    contents = Contents(settings.CASE_LIBRARY / name)
    return CaseFolder(contents.copy_to(settings.DATA_FOLDER / "library" / name))


@functools.cache
def model_folder():
    """The real routing model, downloaded on first use."""
    ensure_model(settings.ROUTING_MODEL_FOLDER, lambda line: print(line, file=sys.stderr))
    return settings.ROUTING_MODEL_FOLDER
