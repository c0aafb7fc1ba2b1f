"""A page of a CSV file or an SQLite database. Both are hostile, so a sandbox reads them."""

import json
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from attempts import selectors
from attempts.errors import Refused
from attempts.models import Attempt
from attempts.text import decode
from attempts.workbench.browsing import SQLITE_HEADER
from cases import runtime
from sandbox.contract import Job, Mount
from sandbox.guest import layout
from sandbox.guest.limits import MIB, Limits

PROGRAM = Path(__file__).resolve().parent.parent / "programs" / "table.py"
CSV_BYTES = 16 * MIB
QUERY_SECONDS = 3
PAGE_ROWS = 100


def page(
    *,
    attempt: Attempt,
    path: str,
    table: str,
    sql: str,
    sort: int | None,
    descending: bool,
    offset: int,
) -> dict[str, Any]:
    workspace = selectors.live_task(attempt=attempt).workspace
    request: dict[str, Any] = {
        "table": table,
        "sql": sql,
        "sort": sort,
        "descending": descending,
        "offset": offset,
        "limit": PAGE_ROWS,
        "seconds": QUERY_SECONDS,
    }
    whole, text = True, ""
    if workspace.read(path, len(SQLITE_HEADER)) == SQLITE_HEADER:
        request["database"] = f"{layout.WORKSPACE}/{path}"
    else:
        content = workspace.read(path, CSV_BYTES + 1)
        whole = len(content) <= CSV_BYTES
        if not (found := decode(content[:CSV_BYTES], whole=whole)):
            raise Refused(_("This file is neither text nor an SQLite database."))
        text = found.text if whole else found.text.rpartition("\n")[0]
    workspace.adopt()
    result = runtime.sandbox().run(
        Job(
            argv=(layout.PYTHON, "-I", "-S", "/table.py"),
            mounts=(Mount(PROGRAM, "/table.py"), Mount(workspace.root, layout.WORKSPACE)),
            stdin=f"{json.dumps(request)}\n{text}".encode(),
            # Longer than the query's own limit, which cannot interrupt every SQL function.
            limits=Limits(seconds=QUERY_SECONDS + 7),
        )
    )
    if not result.succeeded and not result.limit:
        raise Refused(_("The file could not be read as a table."))
    reply: dict[str, Any] = {"problem": result.limit} if result.limit else json.loads(result.stdout)
    if problem := reply.pop("problem", None):
        reply["error"] = _explain(problem, reply.pop("detail", ""))
    return {**reply, "whole": whole, "page_rows": PAGE_ROWS}


def _explain(problem: str, detail: str) -> str:
    return {
        "time": _("The query was stopped after %d seconds. Narrow it, or use the terminal.")
        % QUERY_SECONDS,
        "write": _("This box only reads. To change data, use sqlite3 in the terminal."),
        "corrupt": _("This database is damaged (%s).") % detail,
        "query": detail,
    }.get(problem, _("The result is too large to show. Narrow it, or use the terminal."))
