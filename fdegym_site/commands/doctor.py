from argparse import Namespace
from dataclasses import asdict

from fdegym_site import health
from fdegym_site.commands.output import CommandFailed, print_json, print_table, say


def doctor(arguments: Namespace) -> int:
    findings = health.examine(say)
    if arguments.json:
        print_json([asdict(finding) for finding in findings])
    else:
        print_table(
            [
                ["ok" if each.ok else "FAIL" if each.required else "warn", each.name, each.detail]
                for each in findings
            ]
        )
    if broken := [each.name for each in findings if each.required and not each.ok]:
        raise CommandFailed(f"not working: {', '.join(broken)}")
    return 0
