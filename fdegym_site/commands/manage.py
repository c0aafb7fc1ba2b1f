from argparse import Namespace

from django.core.management import execute_from_command_line

from fdegym_site import installation
from fdegym_site.commands.output import say

MANAGES_THE_SCHEMA = ("migrate", "makemigrations", "showmigrations", "sqlmigrate")


def manage(arguments: Namespace) -> int:
    if arguments.words and arguments.words[0] not in MANAGES_THE_SCHEMA:
        installation.set_up(say=say, with_cases=False)
    execute_from_command_line(["fdegym manage", *arguments.words])
    return 0
