from argparse import Namespace
from pathlib import Path

from cases import runtime
from fdegym_site.commands.output import CommandFailed, print_json, say
from stakeholders.routing.sets import BadRoutingFile, route_file


def route(arguments: Namespace) -> int:
    runtime.fetch_routing_model(say)
    try:
        routed = route_file(Path(arguments.file), runtime.router(runtime.router_name("semantic")))
    except BadRoutingFile as error:
        raise CommandFailed(str(error)) from None
    if arguments.json:
        print_json(routed)
    else:
        for person, queries in routed.items():
            for number, topics in enumerate(queries, 1):
                print(f"{person}\t{number}\t{', '.join(topics) or '-'}")
    return 0
