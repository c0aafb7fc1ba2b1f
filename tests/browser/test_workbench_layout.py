"""The workbench by keyboard, on a small screen, and for assistive technology."""

import pytest
from playwright.sync_api import expect

from tests.browser.support import NARROW, serious_findings

FOCUSED_PANE = "document.activeElement.closest('.pane').id"


def test_the_keyboard_reaches_every_pane_and_opens_a_file(bench, page):
    visited = []
    for _ in range(4):
        page.keyboard.press("F6")
        visited.append(page.evaluate(FOCUSED_PANE))
    assert sorted(visited) == ["editor", "files", "people", "terminal"]
    page.keyboard.press("Control+p")
    page.keyboard.type("rule")
    page.keyboard.press("Enter")
    expect(bench.editor).to_be_focused()
    expect(bench.editor).to_contain_text("def board")


def test_a_pane_is_resized_by_pointer_and_key_and_keeps_its_size(bench, page):
    def width():
        return page.locator("#files").bounding_box()["width"]

    splitter = page.locator("[data-size=left]")
    splitter.hover()
    page.mouse.down()
    page.mouse.move(400, 400)
    page.mouse.up()
    assert width() == pytest.approx(400, abs=5)
    splitter.press("ArrowLeft")
    narrower = width()
    page.reload()
    assert width() == narrower < 390


def test_a_narrow_screen_shows_one_pane_at_a_time(bench, page):
    page.set_viewport_size(NARROW)
    for pane in ("files", "editor", "terminal", "people"):
        page.click(f"[data-show={pane}]")
        expect(page.locator(".pane:visible")).to_have_id(pane)
        assert page.evaluate("document.documentElement.scrollWidth") <= NARROW["width"]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_no_view_has_a_serious_accessibility_finding(bench, page, theme):
    page.emulate_media(color_scheme=theme, reduced_motion="reduce")
    findings = serious_findings(page)
    bench.ask("ravi", "What is the limit?")
    bench.open("system/standby/rule.py")
    bench.type("# 'changed'")
    findings += serious_findings(page)
    bench.open("data/low_water_crossings.csv")
    expect(bench.view.locator(".grid td").first).to_be_visible()
    page.click("#tab-search")
    page.fill("#search", "tonnes")
    page.click("#tab-calendar")
    expect(page.locator(".hit").first).to_be_visible()
    findings += serious_findings(page)
    page.click("#tab-changes")
    page.locator("#changes button").click()
    page.click("#tab-inbox")
    expect(bench.view.locator(".diff")).to_be_visible()
    findings += serious_findings(page)
    page.click("#hand-over")
    expect(page.locator("#confirm-hand-over")).to_be_enabled()
    assert findings + serious_findings(page) == []
