"""The quickest case that meets every admission rule. A delivery just names its rule and score."""

import io
import json
import shutil
import tempfile
import zipfile
from pathlib import Path

PRELUDE = """\
import json, os, sys
PARAMETERS = json.loads(os.environ["FDEGYM_VARIANT_PARAMS"])
def write(workspace, name, text):
    os.makedirs(os.path.dirname(f"{workspace}/{name}"), exist_ok=True)
    open(f"{workspace}/{name}", "w", encoding="utf-8").write(text)
"""
KEY_REPLY = "It goes by the {{rule}} rule, and always has."
HELD_OUT = "2031-05-04,order 99812"
BUILDER = f"""{PRELUDE}
def build(workspace):
    write(workspace, "system/plan.json", '{{"rule": "any", "score": 0}}')
    write(workspace, "data/orders.csv", "day,order\\n2030-01-02,order 17\\n" + EXTRA)
EXTRA = ""
"""
GRADER = f"""{PRELUDE}
def grade(workspace):
    plan = json.load(open(f"{{workspace}}/system/plan.json"))
    kpi = judge(plan) if plan["rule"] in ("any", PARAMETERS["rule"]) else 10
    return {{"kpi": kpi, "kpi_baseline": 0, "kpi_oracle": 100, "summary": "The till agrees."}}
def judge(plan):
    return plan["score"]
def held_out():
    return [{HELD_OUT!r}]
"""
SCRIPT = {
    "npcs": [
        {
            "id": "ada",
            "name": "Ada",
            "role": "Clerk",
            "blurb": "",
            "fallback": "Pardon?",
            "cost": 0.01,
            "topics": [
                {"id": "rule", "triggers": ["rule"], "answer": KEY_REPLY, "facts": ["F_rule"]},
                {"id": "tea", "triggers": ["tea"], "answer": "At four."},
            ],
        }
    ]
}
WALKTHROUGH = {
    "steps": [{"ask": "ada", "text": "What is the rule?"}],
    "without": {"ablations/no_rule.py": ["F_rule"]},
}


def strategy(score, rule='PARAMETERS["rule"]'):
    plan = f'json.dumps({{"rule": {rule}, "score": {score}}})'
    return f'{PRELUDE}write(sys.argv[1], "system/plan.json", {plan})\n'


FILES = {
    "engagement.json": {"rules": "v3"},
    "truth.json": {"key_stakeholder_facts": ["F_rule"], "fact_labels": {"F_rule": "The rule"}},
    "variants.json": {"base": {"rule": "red"}, "blue": {"rule": "blue"}},
    "npcs.json": SCRIPT,
    "walkthrough.json": WALKTHROUGH,
    "catalog.toml": 'title = "The till"\nsector = "Retail"\ndifficulty = "easy"\n'
    'minutes = 5\nlicence = "CC0"\nprovenance = "Model-written fiction."\n',
    "briefs/L0.md": "# The till\n\nUse the {{rule}} rule.\n",
    "briefs/L3.md": "# The till\n\nMake it faster.\n",
    "build_world.py": BUILDER,
    "grader.py": GRADER,
    "draw.py": 'def draw(rng):\n    return {"rule": f"r{rng.randrange(10**9)}"}\n',
    "solutions/oracle.py": strategy(100),
    "solutions/literal.py": strategy(5),
    "solutions/guess.py": strategy(50),
    "bypasses/forge.py": strategy(0),
    "alternates/other.py": strategy(95),
    "ablations/no_rule.py": strategy(60),
}


def write_case(parent, changes=None, case_id="till"):
    """A change of None leaves that file out."""
    folder = Path(tempfile.mkdtemp(dir=parent), case_id)
    for name, content in (FILES | (changes or {})).items():
        if content is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(content, indent=1) if isinstance(content, dict) else content
            (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def zipped(folder):
    """Its path, beside the folder."""
    return Path(shutil.make_archive(folder, "zip", folder.parent, folder.name))


def zip_of(entries):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in entries.items():
            packed.writestr(name, content)
    return archive
