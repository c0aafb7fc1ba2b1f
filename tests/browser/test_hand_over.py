"""What a learner is shown before the workspace is frozen."""

from playwright.sync_api import expect

from tests.browser.bench import Bench
from tests.browser.support import sign_up, start_case


def test_it_warns_when_nothing_changed_and_can_be_called_off(bench, page):
    page.click("#hand-over")
    expect(bench.dialog).to_contain_text("Nothing has changed")
    bench.confirm("Keep working")
    bench.run("echo still''open", until="stillopen")


def test_it_lists_what_changed_and_what_is_left_out(bench, page):
    bench.run("echo '#' >> system/standby/rule.py; ln -s /usr system/outside; mkfifo pipe")
    page.click("#hand-over")
    expect(bench.dialog.get_by_label("1 file changed")).to_contain_text("system/standby/rule.py")
    left_out = bench.dialog.get_by_label("Will be left out")
    expect(left_out).to_contain_text("system/outside")
    expect(left_out).to_contain_text("not an ordinary file")


def test_the_start_check_runs_the_entry_point_for_free(page, site):
    sign_up(page)
    start_case(page, "drilling_downtime")
    bench, verdict = Bench(page, site), page.locator("#start-check-result")
    page.click("#hand-over")
    page.click("#start-check")
    expect(verdict).to_contain_text("It starts")
    bench.confirm("Keep working")
    bench.run("find system -name '*.py' -size +0 | xargs sed -i '$a import not_installed'")
    page.click("#hand-over")
    page.click("#start-check")
    expect(verdict).to_contain_text("No module named 'not_installed'")
    page.click("#confirm-hand-over")
    expect(page.locator("#score")).to_be_visible()
    assert site.json("submit", bench.attempt)["discovery"]["contact_cost"] == 0
