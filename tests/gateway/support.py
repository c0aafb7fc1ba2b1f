"""A stand-in for the model, and the fixture case that calls it."""

import json

from tests.support import ROOT

LOST_PROPERTY = ROOT / "tests" / "fixtures" / "lost_property"
KEY = "sk-only-the-platform-knows-this"
NAMES = {"It opens over my head": "umbrella", "It ticks on my wrist": "watch"}
# Defines say(), for code that runs in a sandbox.
SAY = """
import sys; sys.path.insert(0, "/workspace/system")
import llm_client
def say(text, **options):
    try:
        return llm_client.chat([{"role": "user", "content": text}], **options)
    except llm_client.LLMError as error:
        return str(error)
"""


def stand_in(request):
    """Names the fixture's lost things, judges by equality, and repeats anything else."""
    text = request["messages"][-1]["content"]
    if request["messages"][0]["role"] == "system":
        asked = json.loads(text)
        return {"verdict": "correct" if asked["reply"] == asked["truth"] else "wrong", "why": "So."}
    return NAMES.get(text, text[:200])


def set_engagement(case, **fields):
    file = case / "engagement.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | fields))
