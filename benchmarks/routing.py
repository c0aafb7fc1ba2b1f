"""How well and how fast questions are routed offline. docs/routing.md gives the method."""

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks import routing_baseline
from benchmarks.routing_accuracy import DATA, figures, play_conversations, route_set, share
from stakeholders.routing.base import Router
from stakeholders.routing.encoder import shared_encoder
from stakeholders.routing.model import ModelUnavailable, ensure_model
from stakeholders.routing.offline import embedding_router, word_router
from stakeholders.routing.sets import BadRoutingFile, read_set

ROOT = Path(__file__).resolve().parent.parent
SHARED = {"public": "public-intents.json", "workplace": "workplace.json"}
BUNDLED = {"tuning": DATA / "tuning.json", "held-out": DATA / "held-out.json"}
TURNS = {
    "Questions": ("opening", "new_subject"),
    "Follow-ups": ("follow_up",),
    "Courtesies": ("greeting", "thanks"),
    "No topic": ("off_topic", "fishing"),
}


def find_sets(shared: Path) -> dict[str, Path]:
    found = {}
    for name, file in SHARED.items():
        if (shared / file).is_file():
            found[name] = shared / file
        else:
            print(f"The {name} set is not measured: {shared / file} is absent.")
    return found | BUNDLED


def _row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def _heading(*cells: str) -> None:
    print()
    _row(*cells)
    _row(*["---"] * len(cells))


def report_sets(sets: dict[str, Path], routers: Sequence[Router]) -> None:
    _heading("Set", "Router", "Accuracy", "Wrong", "False hits", "Multi")
    for name, path in sets.items():
        for router in routers:
            found = figures(route_set(path, router))
            _row(name, router.name, found.accuracy, found.wrong, found.false_hits, found.multi)


def report_conversations(routers: Sequence[Router]) -> None:
    _heading("Conversations", "Router", *TURNS)
    for name, path in BUNDLED.items():
        people = {stakeholder.id: stakeholder.person() for stakeholder in read_set(path)}
        for router in routers:
            turns = list(play_conversations(people, router))
            right = ([t.right for t in turns if t.kind in kinds] for kinds in TURNS.values())
            _row(name, router.name, *map(share, right))


def _model_folder() -> Path:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fdegym_site.settings")
    from django.conf import settings

    folder = Path(settings.ROUTING_MODEL_FOLDER)
    ensure_model(folder, print)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.routing", description=__doc__)
    parser.add_argument(
        "shared",
        nargs="?",
        type=Path,
        default=ROOT.parent / "shared" / "routing",
        help=f"the folder of {' and '.join(SHARED.values())} (default: ../shared/routing)",
    )
    sets = find_sets(parser.parse_args().shared.resolve())
    folder = _model_folder()
    baseline = routing_baseline.BaselineRouter(shared_encoder(folder))
    routers = (embedding_router(folder), baseline, word_router())
    print(f"Baseline: {routing_baseline.DESCRIPTION}.")
    print("The router is tuned on every set but held-out. An offer to rephrase is a miss.")
    report_sets(sets, routers)
    report_conversations(routers)
    print(flush=True)
    command = [sys.executable, "-m", "benchmarks.routing_speed", str(folder)]
    subprocess.run([*command, *map(str, sets.values())], cwd=ROOT, check=True)


if __name__ == "__main__":
    try:
        main()
    except (BadRoutingFile, ModelUnavailable) as error:
        sys.exit(str(error))
