"""The terminal in a real browser, through bad connections and in two tabs."""

import hashlib

from playwright.sync_api import expect

from tests.browser.bench import Bench
from tests.browser.support import sign_up, start_case, watched_page
from tests.installation import Installation
from tests.support import FERRY

PASTE = """(box, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  box.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
}"""


def test_the_shell_has_the_usual_tools_and_each_terminal_is_its_own(bench, page):
    tools = "type python3 sqlite3 git grep less && (type nano || type vi)"
    bench.run(f"place=first; ({tools}) > /dev/null && echo all''here", until="allhere")
    page.click("#new-terminal")
    bench.run("echo place=[$place]", until="place=[]")
    page.get_by_role("button", name="Close Terminal 2").click()
    expect(page.locator("#terminal-tabs .tab")).to_have_count(1)
    bench.run("echo place=[$place]", until="place=[first]")


def test_odd_bytes_a_large_paste_and_a_flood_break_nothing(bench, page):
    bench.run(r"printf 'a\0\xe2\x82'; sleep 0.3; printf '\xac\n'", until="a€")
    pasted = "".join(f"line {number:07} é\n" for number in range(65536))
    bench.run("stty -echo; echo go''ing; sha256sum; stty echo", until="going")
    page.locator(".xterm-helper-textarea").evaluate(PASTE, pasted)
    page.keyboard.press("Control+d")
    expect(bench.screen).to_contain_text(hashlib.sha256(pasted.encode()).hexdigest())
    bench.run("yes flo''od", until="flood")
    page.wait_for_timeout(1500)
    page.keyboard.press("Control+c")
    bench.run("echo calm''ed", until="calmed")


def test_a_dropped_connection_loses_no_output_edit_or_message(bench, page, site):
    bench.create("plan.txt")
    bench.write_to("ravi")
    bench.run("until [ -e go ]; do sleep 0.1; done; echo while''away", until="while''away")
    site.kill()
    try:
        expect(page.locator("#offline")).to_be_visible()
        (bench.workspace / "go").touch()
        bench.type("written offline", status="Not saved")
        page.fill("#message", "What is the limit?")
        page.click("#send")
    finally:
        site.serve()
    expect(bench.screen).to_contain_text("whileaway")
    assert bench.screen.inner_text().count("until [") == 1
    expect(page.locator(".bubble.theirs")).to_contain_text("Over 7 tonnes")
    expect(page.locator("#save-status")).to_have_text("Saved")
    expect(page.locator("#offline")).to_be_hidden()
    assert (bench.workspace / "plan.txt").read_text() == "written offline"


def test_two_tabs_share_the_shell_the_files_and_the_conversation(bench, page):
    bench.create("plan.txt")
    other = bench.second_tab()
    other.open("plan.txt")
    other.type("from the other tab")
    other.run("echo sha''red", until="shared")
    other.ask("ravi", "What is the limit?")
    page.bring_to_front()
    expect(bench.editor).to_have_text("from the other tab")
    expect(bench.screen).to_contain_text("shared")
    expect(page.locator(".bubble.theirs")).to_contain_text("Over 7 tonnes")
    other.page.click("#hand-over")
    other.page.click("#confirm-hand-over")
    expect(page.locator("#score")).to_be_visible()


def test_an_idle_terminal_is_suspended_and_a_key_wakes_it(browser, tmp_path):
    with Installation(tmp_path, IDLE_SECONDS=4) as site:
        site.publish(FERRY)
        with watched_page(browser, site.serve()) as page:
            sign_up(page)
            start_case(page, "ferry_standby")
            bench = Bench(page)
            bench.run("echo ke''pt > file", until="This terminal was suspended")
            page.keyboard.press("Enter")
            expect(page.locator("#terminal-status")).to_be_empty()
            bench.run("cat file", until="kept")
