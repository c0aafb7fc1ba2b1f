import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from cases import leaks
from cases.format import CaseFolder
from tests.support import library_case
from tests.tiny_case import BUILDER, write_case, zip_of

NAMES = ["Zoë O'Hara", "王小明", "Acme", " "]
# In two parts, so that this file does not itself look as if it held a key.
CLOUD_KEY = "AKIA" + "IOSFODNN7EXAMPLE"


def scan(folder):
    case = CaseFolder(folder)
    return leaks.scan([case.task(name) for name in case.variants], NAMES, lambda: None)


def test_a_name_is_found_however_it_is_written_or_stored(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        database.executescript("CREATE TABLE t(a); INSERT INTO t VALUES ('by Zoë O''Hara')")
    word = "<w:t>Zo</w:t></w:r><w:r><w:t>ë O&apos;Hara</w:t>"
    holders = {
        "mail.txt": "To: zoe.ohara@example.org",
        "list.csv": "name\nO'HARA, ZOË".encode("cp1252"),
        "wide.txt": "请问王小明在吗".encode("utf-16"),
        "escaped.json": json.dumps(["Hi,\nZoë O'Hara"]),
        "acme_prices.txt": "",
        "log.gz": gzip.compress(b"sold to ACME."),
        "memo.docx": zip_of({"word/document.xml": word}).getvalue(),
        "a.db": (tmp_path / "a.db").read_bytes(),
    }
    found = scan(write_case(tmp_path, holders | {"fine.txt": "Placement of Zoe at acmeist.org"}))
    assert sorted(each.path.partition("/")[0] for each in found) == sorted(holders)


def test_secrets_are_found_without_being_repeated(tmp_path):
    holders = {
        "deploy.sh": f"# one\nexport ID={CLOUD_KEY}\n",
        "settings.py": '\ndb_password = "hunter2hunter2"\n',
        "prod.env": "\nSERVICE_TOKEN=f00dfeed1234beef\n",
        "url.txt": "\npostgres://app:hunter2@db.internal/orders\n",
        "id": "\n-----BEGIN OPENSSH " + "PRIVATE KEY-----\n",
    }
    found = scan(
        write_case(tmp_path, holders | {"fine.py": 'key = row["day"]\npassed = "at noon"'})
    )
    assert {(each.path, each.line) for each in found} == {(path, 2) for path in holders}
    assert "hunter2" not in str(found) and CLOUD_KEY not in str(found)


def test_what_only_one_variant_builds_is_found_and_an_unreadable_file_is_named(tmp_path):
    builder = BUILDER + 'EXTRA = "emcA"[::-1] * (PARAMETERS["rule"] == "blue")'
    found = scan(write_case(tmp_path, {"build_world.py": builder, "scan.pdf": "%PDF-1.7"}))
    assert [(each.kind, each.place, each.path) for each in found] == [
        ("unread", "case", "scan.pdf"),
        ("name", "workspace", "data/orders.csv"),
    ]


@pytest.mark.parametrize("name", ["first_day", "drilling_downtime"])
def test_a_bundled_case_gives_no_false_alarm(name):
    assert leaks.scan([library_case(name).task()], NAMES, lambda: None) == []
