"""Files in the workbench: finding, reading, editing and comparing them."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

RULE = "system/standby/rule.py"
MARKUP = "<img src=x onerror=fail()>"


def test_a_file_is_created_renamed_downloaded_and_deleted(bench, page):
    bench.create("plans/план один.txt")
    bench.type("first")
    bench.in_tree("план один.txt").press("F2")
    bench.confirm("Rename", "plans/計画.txt")
    bench.in_tree("計画.txt").click(button="right")
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Download").click()
    assert download.value.suggested_filename == "計画.txt"
    assert download.value.path().read_text() == "first"
    bench.in_tree("計画.txt").press("Delete")
    bench.confirm("Delete")
    assert list((bench.workspace / "plans").iterdir()) == []


def test_an_upload_asks_before_it_replaces_and_has_a_limit(bench, page, tmp_path):
    def upload(content):
        (tmp_path / "a.bin").write_bytes(content)
        page.set_input_files("#upload-input", tmp_path / "a.bin")

    upload(b"\0one")
    bench.in_tree("a.bin").click()
    expect(bench.view).to_contain_text("This file is not text")
    upload(b"\0two")
    bench.confirm("Replace")
    upload(bytes(26 << 20))
    expect(page.locator("#toasts")).to_contain_text("An upload may have 25")
    assert (bench.workspace / "a.bin").read_bytes() == b"\0two"


def test_search_goes_to_the_line_and_changes_can_be_reverted(bench, page):
    original = (bench.workspace / RULE).read_text()
    page.keyboard.press("Control+Shift+F")
    page.fill("#search", '"TONNES"] <=')
    page.locator("#search-results .hit").click()
    expect(bench.view.locator(".cm-activeLine")).to_contain_text("<= 3")
    bench.type("# a second thought")
    page.click("#tab-changes")
    page.locator("#changes").get_by_role("button").click()
    expect(bench.view.locator(".diff .added")).to_have_text("+# a second thought")
    bench.press("Revert")
    bench.confirm("Revert")
    expect(page.locator("#changes-summary")).to_contain_text("Nothing differs")
    assert (bench.workspace / RULE).read_text() == original


def test_a_change_from_the_terminal_refreshes_the_editor_and_the_tree(bench):
    bench.open(RULE)
    bench.run(f"sed -i 's/<= 3/<= 77/' {RULE}; touch made_here")
    expect(bench.editor).to_contain_text("<= 77")
    expect(bench.in_tree("made_here")).to_be_visible()


@pytest.mark.parametrize(
    ("choice", "kept"),
    [
        ("Keep mine", {"a.txt": "start mine"}),
        ("Take the other version", {"a.txt": "theirs"}),
        ("Keep both", {"a.txt": "theirs", "a.mine.txt": "start mine"}),
    ],
)
def test_a_conflict_overwrites_nothing_until_it_is_settled(bench, page, choice, kept):
    bench.create("a.txt")
    bench.type("start")
    page.route("**/bench/**", lambda route: route.abort())
    bench.type(" mine", status="Not saved")
    (bench.workspace / "a.txt").write_text("theirs")
    page.unroute("**/bench/**")
    expect(bench.view).to_contain_text("changed elsewhere")
    assert (bench.workspace / "a.txt").read_text() == "theirs"
    bench.press(choice)
    if choice == "Keep both":
        bench.confirm("Save")
    expect(page.locator("#save-status")).to_have_text("Saved")
    assert {path.name: path.read_text() for path in bench.workspace.glob("a.*")} == kept


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_saving_keeps_the_encoding_and_the_line_ends(bench, encoding):
    (bench.workspace / "old.txt").write_bytes("café\r\n".encode(encoding))
    bench.open("old.txt")
    bench.type("thé\nfin")
    assert (bench.workspace / "old.txt").read_bytes() == "café\r\nthé\r\nfin".encode(encoding)


def test_notes_and_open_tabs_survive_a_reload_and_notes_stay_out_of_the_workspace(bench, page):
    bench.open(RULE)
    page.click("#open-notes")
    bench.type("Ravi knows the ramp")
    page.reload()
    expect(bench.editor).to_contain_text("Ravi knows the ramp")
    expect(page.locator("#tabs .tab")).to_have_text(["TASK.md", "rule.py", "Notes"])
    files = [path for path in bench.workspace.rglob("*") if path.is_file()]
    assert not [path for path in files if b"Ravi knows" in path.read_bytes()]


def test_a_csv_file_is_paged_sorted_and_queried(bench):
    rows = "".join(f"{number}; lorry {number}; red\n" for number in range(1, 251))
    (bench.workspace / "queue.csv").write_text(f"The queue;;\n\ntonnes;name;colour\n{rows}")
    bench.open("queue.csv")
    first = bench.view.locator(".grid td").first
    bench.press("Next page")
    expect(bench.view).to_contain_text("Rows 101–200 of 250")
    for value in ("1", "250"):
        bench.press("tonnes")
        expect(first).to_have_text(value)
    query = bench.view.get_by_label("Read-only SQL query")
    table = query.get_attribute("placeholder").split()[3]
    query.fill(f"SELECT sum(tonnes) FROM {table} WHERE tonnes > 99")
    bench.press("Run")
    expect(first).to_have_text(str(sum(range(100, 251))))


def test_a_database_is_only_read_and_a_bad_query_is_explained(bench):
    with closing(sqlite3.connect(bench.workspace / "log.db")) as database:
        database.executescript("CREATE TABLE a(x); CREATE TABLE b(y); INSERT INTO b VALUES ('why')")
    before = (bench.workspace / "log.db").read_bytes()
    bench.open("log.db")
    bench.view.get_by_label("Table", exact=True).select_option("b")
    expect(bench.view.locator(".grid td")).to_have_text("why")
    for query, said in {
        "DELETE FROM b": "This box only reads",
        "SELECT nothing_here": "no such column",
        "WITH n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n": "was stopped",
    }.items():
        bench.view.get_by_label("Read-only SQL query").fill(query)
        bench.press("Run")
        expect(bench.view).to_contain_text(said)
    assert (bench.workspace / "log.db").read_bytes() == before
    (bench.workspace / "log.db").write_bytes(before[:100] + b"\xff" * 9000)
    expect(bench.view).to_contain_text("This database is damaged")


def test_a_huge_file_and_a_crowded_folder_show_their_start(bench):
    bench.run("yes a line of the log | head -c 100000000 > huge.log")
    bench.open("huge.log")
    expect(bench.view).to_contain_text("only its start is shown")
    expect(bench.view).to_contain_text("Read-only")
    bench.run("mkdir crowd; (cd crowd; seq 50000 | xargs touch)")
    bench.in_tree("crowd").click()
    bench.in_tree("Show more (49,700 left)").click()
    expect(bench.in_tree("Show more (49,400 left)")).to_be_attached()


def test_markup_in_a_file_a_name_or_a_message_stays_text(bench, page):
    text = f"# Title\n\n{MARKUP}\n\n[link](javascript:fail()) ![far](http://127.0.0.1:9/a.png)\n"
    (bench.workspace / f"{MARKUP}.md").write_text(text)
    (bench.workspace / "t.csv").write_text(f"{MARKUP},b\n{MARKUP},2\n")
    bench.in_tree(f"{MARKUP}.md").click()
    expect(bench.view.locator(".prose h1")).to_have_text("Title")
    expect(bench.view.locator(".prose")).to_contain_text(MARKUP)
    bench.open("t.csv")
    expect(bench.view.locator(".grid td").first).to_have_text(MARKUP)
    bench.ask("ravi", MARKUP)
    expect(page.locator(".bubble.mine")).to_contain_text(MARKUP)
    page.click("#hand-over")
    expect(bench.dialog).to_contain_text(f"{MARKUP}.md")
    expect(page.locator("main img, dialog img, [href^=javascript]")).to_have_count(0)
