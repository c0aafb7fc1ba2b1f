"""Importing archives as people make them, and refusing the rest."""

import gzip
import io
import stat
import tarfile
import unicodedata
import zipfile

import pytest

from cases import archives, selectors, services, store
from cases.errors import CaseError
from cases.models import Case
from tests.tiny_case import write_case, zip_of

pytestmark = pytest.mark.django_db
NOTE = "docs/说明 é.txt"


@pytest.fixture
def folder(tmp_path):
    return write_case(tmp_path, {NOTE: "好"})


@pytest.fixture
def files(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def under(prefix, files):
    return {prefix + name: content for name, content in files.items()}


def tar_of(entries, *members, mode="w:gz"):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode=mode) as packed:
        for name, content in entries.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            packed.addfile(member, io.BytesIO(content))
        for member in members:
            packed.addfile(member)
    return archive


def special(name, kind, target=""):
    member = tarfile.TarInfo(name)
    member.type, member.linkname = kind, target
    return member


def unmarked(files, encoding):
    """A zip whose names are in ``encoding``, without the flag that says UTF-8."""
    written = {name: name.encode(encoding) for name in files if not name.isascii()}
    stand_ins = {name: "#" * len(spelled) for name, spelled in written.items()}
    content = zip_of({stand_ins.get(name, name): data for name, data in files.items()}).getvalue()
    for name, spelled in written.items():
        content = content.replace(stand_ins[name].encode(), spelled)
    return io.BytesIO(content)


LITTER = ["__MACOSX/till/._npcs.json", "till/.DS_Store", "till/docs/Thumbs.db", "till/.git/HEAD"]
FORMS = {
    "till.zip": lambda files: zip_of(files),
    "Till (2).zip": lambda files: zip_of(files),
    "wrapped.zip": lambda files: zip_of(under("repo-main/engagements/till/", files)),
    "litter.zip": lambda files: zip_of(under("till/", files) | dict.fromkeys(LITTER, b"x")),
    "windows.zip": lambda files: zip_of(
        {f"till/{n}".replace("/", "\\"): c for n, c in files.items()}
    ),
    "mac.zip": lambda files: unmarked(
        {unicodedata.normalize("NFD", f"till/{n}"): c for n, c in files.items()}, "utf-8"
    ),
    "chinese.zip": lambda files: unmarked(under("till/", files), "gbk"),
    "till.tar.gz": lambda files: tar_of(under("./", files)),
    "safari.tar": lambda files: tar_of(under("till/", files) | {"till/._x": b"x"}, mode="w"),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_archive_gives_the_same_version_as_the_folder(folder, files, name):
    version = services.import_archive(archive=FORMS[name](files), name=name)
    assert version == services.import_folder(path=folder)
    assert (version.status, selectors.catalog().count()) == ("draft", 0)


def test_an_export_imports_as_the_same_version_and_holds_the_kit_that_it_used(tmp_path):
    version = services.import_folder(path=write_case(tmp_path, {"world.py": "from kit import x"}))
    with services.open_archive(version=version) as archive:
        with tarfile.open(fileobj=archive) as packed:
            assert "till/kit/__init__.py" in packed.getnames()
        assert services.import_archive(archive=archive, name="other.tgz") == version


def test_a_link_inside_the_case_is_kept(files):
    links = [special("till/a", tarfile.SYMTYPE, "truth.json")]
    links.append(special("till/b", tarfile.LNKTYPE, "till/truth.json"))
    version = services.import_archive(archive=tar_of(under("till/", files), *links), name="a.tgz")
    path = store.case_folder(version).path
    assert (path / "a").read_bytes() == (path / "b").read_bytes() == files["truth.json"]


def zip_with_link(files):
    link = zipfile.ZipInfo("out")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zip_of({**files, link: "/etc"})


def huge_header():
    member = tarfile.TarInfo("a")
    member.size = archives.UNPACKED_BYTES + 1
    return io.BytesIO(gzip.compress(member.tobuf()))


BAD = {
    "parent": (lambda f: zip_of(f | {"../escape": b""}), "../escape: expected a path inside"),
    "absolute": (lambda f: tar_of(f | {"/tmp/escape": b""}), "expected a path inside"),
    "drive": (lambda f: zip_of(f | {"C:\\escape": b""}), "expected a path inside"),
    "link out": (zip_with_link, "out: expected a file, a folder or a link that stays inside"),
    "through a link": (
        lambda f: tar_of(f, special("up", tarfile.SYMTYPE, ".."), special("up/x", tarfile.DIRTYPE)),
        "leads through a link",
    ),
    "hard link": (lambda f: tar_of(f, special("x", tarfile.LNKTYPE, "../x")), "expected a path"),
    "pipe": (lambda f: tar_of(f, special("x", tarfile.FIFOTYPE)), "x: expected a file"),
    "many": (lambda f: zip_of(dict.fromkeys(map(str, range(30_001)), b"")), "at most 10,000 files"),
    "swollen": (lambda f: huge_header(), "at most 256 MiB when unpacked"),
    "swollen name": (lambda f: tar_of({"a" * 3_000_000: b""}), "when unpacked"),
    "cut short": (lambda f: io.BytesIO(tar_of(f).getvalue()[:-6]), "expected a whole zip"),
    "not an archive": (lambda f: io.BytesIO(b"Rar!\x1a\x07"), "expected a zip or tar.gz"),
    "no case": (lambda f: zip_of({"README": b""}), "but found none"),
    "two cases": (lambda f: zip_of(under("a/", f) | under("b/", f)), "but found a, b"),
    "bad python": (lambda f: zip_of(f | {"grader.py": b"def ("}), "grader.py: line 1: expected"),
}  # fmt: skip


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_archive_is_refused_and_changes_nothing(files, settings, fault):
    def stored():
        return {*settings.DATA_FOLDER.glob("storage/**/*"), *settings.DATA_FOLDER.glob("scratch/*")}

    before, (make, said) = stored(), BAD[fault]
    with pytest.raises(CaseError) as raised:
        services.import_archive(archive=make(files), name="till.zip")
    assert said in str(raised.value)
    assert (stored(), Case.objects.count()) == (before, 0)


def test_a_zip_that_unpacks_past_the_limit_is_refused_unopened(files, monkeypatch):
    monkeypatch.setattr(archives, "UNPACKED_BYTES", 1_000_000)
    with pytest.raises(CaseError, match="when unpacked"):
        services.import_archive(archive=zip_of(files | {"zeros": bytes(10**6)}), name="till.zip")
