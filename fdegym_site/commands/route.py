from argparse import Namespace
from pathlib import Path

from cases import runtime
from fdegym_site.commands.output import CommandFailed, print_json, say
from stakeholders.routing.sets import BadRoutingFile, read_set, route_queries


def route(arguments: Namespace) -> int:
    try:
        stakeholders = read_set(Path(arguments.file))
    except BadRoutingFile as error:
        raise CommandFailed(str(error)) from None
    if runtime.router_name("semantic") != "llm":
        runtime.fetch_routing_model(say)
    routed = route_queries(stakeholders, runtime.router(runtime.router_name("semantic")))
    if arguments.json:
        print_json(routed)
    else:
        for person, queries in routed.items():
            for number, topics in enumerate(queries, 1):
                print(f"{person}\t{number}\t{', '.join(topics) or '-'}")
    return 0
