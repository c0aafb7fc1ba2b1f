"""The host's hands in a hostile folder."""

import io
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox import snapshot
from sandbox.folder import Folder, FolderError


@pytest.fixture
def hostile(tmp_path):
    (tmp_path / "secret").write_text("secret")
    folder = Folder(tmp_path / "workspace").create()
    folder.write("system/run.py", b"print()", executable=True)
    folder.link("file", str(tmp_path / "secret"))
    folder.link("up", "..")
    os.mkfifo(folder.root / "pipe")
    return folder


@pytest.mark.parametrize("path", ["file", "up/secret", "../secret", "/etc/passwd", "pipe", "a\0"])
def test_nothing_but_a_plain_file_inside_is_read(hostile, path):
    with pytest.raises(FolderError):
        hostile.read(path, 100)


def test_writing_and_deleting_never_go_through_a_link(hostile, tmp_path):
    for act in (lambda: hostile.write("up/secret", b"x"), lambda: hostile.delete("up/secret")):
        with pytest.raises(FolderError, match="leads through a link"):
            act()
    hostile.write("file", b"x")
    hostile.destroy()
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("secret", "secret")]


def test_a_failed_write_leaves_the_old_file(hostile):
    class Broken:
        def read(self, size):
            raise OSError(28, "No space left on device")

    with pytest.raises(FolderError, match="No space left"):
        hostile.write("system/run.py", Broken())
    assert os.listdir(hostile.root / "system") == ["run.py"]
    assert hostile.read("system/run.py", 99) == b"print()"


def test_a_tree_of_any_depth_can_be_planned_and_destroyed(hostile):
    parent = os.open(hostile.root, os.O_RDONLY)
    for _ in range(3000):
        os.mkdir("d", dir_fd=parent)
        child = os.open("d", os.O_RDONLY, dir_fd=parent)
        os.close(parent)
        parent = child
    os.close(parent)
    assert "too_deep" in dict(snapshot.plan(hostile).left_out).values()
    hostile.destroy()
    assert not hostile.root.exists()


def test_a_snapshot_keeps_what_is_safe_and_names_the_rest(hostile, tmp_path):
    hostile.link("system/same.py", "/workspace/system/run.py")
    hostile.write("system/__pycache__/run.pyc", b"stale")
    hostile.write(os.fsdecode(b"caf\xe9"), b"latin")
    archive = io.BytesIO()
    plans = snapshot.pack({"w": hostile}, archive)
    left_out = {"file": "outside_link", "up": "outside_link", "pipe": "special"}
    assert dict(plans["w"].left_out) == left_out

    archive.seek(0)
    snapshot.unpack(archive, Folder(tmp_path / "copy").create())
    copy = tmp_path / "copy" / "w"
    assert sorted(os.listdir(copy / "system")) == ["run.py", "same.py"]
    assert (copy / "system/same.py").read_bytes() == b"print()"
    assert os.access(copy / "system/run.py", os.X_OK)
    assert (copy / os.fsdecode(b"caf\xe9")).read_bytes() == b"latin"


def test_too_large_a_workspace_is_refused_with_its_largest_file(hostile):
    with open(hostile.root / "dump.sql", "wb") as sparse:
        sparse.truncate(snapshot.MAX_BYTES + 1)
    with pytest.raises(snapshot.TooLarge, match=r"dump\.sql"):
        snapshot.plan(hostile)


targets = st.lists(st.sampled_from(["..", ".", "a", "b", "d"]), min_size=1, max_size=4).map(
    "/".join
)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.dictionaries(st.sampled_from(["a", "b", "d/a", "d/b"]), targets))
def test_no_mix_of_links_leads_out_of_a_copy(tmp_path_factory, links):
    root = tmp_path_factory.mktemp("links")
    source, copy = Folder(root / "source").create(), Folder(root / "copy").create()
    source.make_folder("d")
    for path, target in links.items():
        source.link(path, target)
    snapshot.copy(source, copy)
    reachable = [copy.root / path for path in links if (copy.root / path).exists()]
    assert [path for path in reachable if not path.resolve().is_relative_to(copy.root)] == []
