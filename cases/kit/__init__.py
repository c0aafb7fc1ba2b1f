"""What every FDE-Gym case needs, so that a case holds only its own story.

Standard library only. Each case version keeps its own copy, so a later kit changes no old score.
"""

from .batch import run_python
from .dates import weekdays
from .files import (
    copy_templates,
    read_json,
    read_table,
    table_lines,
    variant_parameters,
    write_json,
    write_table,
    write_text,
)
from .history import HistoryError, read_history, split_history
from .parameters import FromParameters
from .process import DeliveryFailed, parse_json
from .scratch import read_output, scratch_folder
from .seeded import Deck, Dither, evenly, lognormal_deck, marked_ids, stream, weighted_deck
from .services import Refusal, Request, Service, service_log, service_state
from .solutions import append, in_workspace, replace_once, update_json
from .worker import Worker

__all__ = [
    "Deck",
    "DeliveryFailed",
    "Dither",
    "FromParameters",
    "HistoryError",
    "Refusal",
    "Request",
    "Service",
    "Worker",
    "append",
    "copy_templates",
    "evenly",
    "in_workspace",
    "lognormal_deck",
    "marked_ids",
    "parse_json",
    "read_history",
    "read_json",
    "read_output",
    "read_table",
    "replace_once",
    "run_python",
    "scratch_folder",
    "service_log",
    "service_state",
    "split_history",
    "stream",
    "table_lines",
    "update_json",
    "variant_parameters",
    "weekdays",
    "weighted_deck",
    "write_json",
    "write_table",
    "write_text",
]
