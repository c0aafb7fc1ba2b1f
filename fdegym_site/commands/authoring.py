from argparse import Namespace
from pathlib import Path

from cases import authoring
from fdegym_site.commands.output import print_json


def new(arguments: Namespace) -> int:
    path = authoring.create_case(case_id=arguments.id, parent=Path.cwd())
    if arguments.json:
        print_json({"id": path.name, "path": str(path)})
    else:
        print(
            f"Wrote ./{path.name}. Read its README.md, then run: fdegym cases check ./{path.name}"
        )
    return 0
