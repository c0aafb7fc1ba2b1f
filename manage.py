#!/usr/bin/env python3
"""Django's own commands, for a checkout. An installed copy has ``fdegym manage``."""

import os
import sys

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fdegym_site.settings")
    execute_from_command_line(sys.argv)
