"""The tutorial's tour, step by step, through the controls that it names."""

import re

from playwright.sync_api import expect

from tests.browser.bench import Bench
from tests.browser.support import sign_up


class Tour(Bench):
    def __init__(self, page):
        super().__init__(page)
        self.steps = self.view.locator(".prose ol > li")
        expect(self.steps).to_have_count(17)
        self._code = [step.locator("code").all_inner_texts() for step in self.steps.all()]

    def printed(self, step, place=0):
        """What a step tells the learner to type, so that the tour cannot drift from this test."""
        return self._code[step - 1][place].strip()

    def go_to(self, name):
        self.page.keyboard.press("Control+p")
        self.page.fill("#finder-query", name)
        self.page.keyboard.press("Enter")
        expect(self.view.locator(".path")).to_contain_text(name, ignore_case=True)

    def retype(self, start, line):
        self.editor.locator(".cm-line", has_text=re.compile(f"^{start}")).click()
        self.page.keyboard.press("End")
        self.page.keyboard.press("Shift+Home")
        self.page.keyboard.insert_text(line)
        expect(self.page.locator("#save-status")).to_have_text("Saved")

    def trial_day(self, number):
        self.page.get_by_role("tab", name="Trials").click()
        self.page.get_by_role("button", name="Run a trial day").click()
        self.confirm("Run it")
        return self.page.locator("#trials .card", has_text=f"Day {number}")


def try_what_she_asked(page, tour):
    tour.in_tree(tour.printed(1)).click()
    tour.in_tree(tour.printed(1, 1)).click()
    expect(tour.view.get_by_role("heading", name="House rules")).to_be_visible()

    tour.go_to(tour.printed(2))
    tour.retype(tour.printed(2, 1), tour.printed(2, 2))
    expect(tour.trial_day(1)).to_contain_text("the same as ever")

    page.get_by_role("tab", name="Changes").click()
    page.locator("#changes").get_by_role("button", name=tour.printed(4)).click()
    expect(tour.view.locator(".diff")).to_contain_text("WEEKS = 12")
    tour.press("Revert")
    tour.confirm("Revert")
    expect(page.locator("#changes-summary")).to_contain_text("Nothing differs")


def look_at_the_data(page, tour):
    tour.go_to(tour.printed(5))
    for order in ("ascending", "descending"):
        tour.view.get_by_role("button", name="gulls").click()
        expect(tour.view.locator(f"[aria-sort={order}]")).to_have_text("gulls")
    worst_day = tour.view.locator(".grid tbody tr").first.locator("td")
    expect(worst_day).to_have_text([re.compile("2026"), "Sat", "72", "72", "0", "82"])

    page.get_by_role("tab", name="Search").click()
    page.fill("#search", tour.printed(6))
    page.locator("#search-results .hit", has_text="by a seabird").click()
    tour.press("Preview")
    expect(tour.view.get_by_role("cell", name="a bun stolen by a seabird")).to_be_visible()

    tour.go_to(tour.printed(7))
    tour.view.get_by_label("Read-only SQL query").fill(tour.printed(7, 1))
    tour.press("Run")
    expect(tour.view.locator(".grid tbody tr")).to_have_count(4)


def ask_the_people_who_know(page, tour):
    assert "Quote me" in tour.ask("pip", tour.printed(8))
    expect(page.locator("#cost")).to_have_text("Contact cost 1 point")
    tour.view.get_by_role("row", name="GULL").get_by_role("checkbox").check()
    tour.press("Quote")
    assert "One GULL is one customer" in tour.send(tour.printed(9, 2))

    tour.run(tour.printed(10), until="top shelves")
    page.get_by_role("button", name="Notes").click()
    tour.type("The oven holds 120.")

    assert "THE WHAT?" in tour.ask("otto", tour.printed(11))
    page.get_by_role("button", name="Misunderstood?").last.click()
    expect(page.get_by_role("button", name="Flagged")).to_be_visible()

    assert "at the mill" in tour.ask("nadia", tour.printed(12))
    page.get_by_role("tab", name="Calendar").click()
    page.get_by_role("button", name="Until 09:00").click()
    tour.confirm("Wait")
    page.get_by_role("tab", name="Inbox").click()
    expect(page.locator("#letters")).to_contain_text("back from the mill")
    assert "Approved" in tour.ask("nadia", tour.printed(12))


def fix_it_and_hand_over(page, tour):
    tour.go_to(tour.printed(14))
    expect(tour.editor).to_contain_text("WEEKS = 4")
    tour.retype("KEYS", tour.printed(14, 1))
    tour.retype("OVEN", "OVEN = 120")

    page.get_by_role("button", name="New terminal").click()
    expect(tour.screen).not_to_contain_text("Otto")
    expect(tour.screen).to_contain_text("$")
    tour.run(tour.printed(15), until="Sat 120")
    expect(tour.trial_day(2)).to_contain_text("Fancy that!")

    page.locator("#tab-tree").click()
    tour.create(tour.printed(16))
    tour.type("The gulls were customers. The planner now bakes for them.")

    tour.go_to("task")
    expect(tour.steps.last).to_contain_text("Hand over")
    page.click("#hand-over")
    expect(page.locator("#hand-over-preview")).to_contain_text("2 files changed")
    page.get_by_role("button", name="Check that it starts").click()
    expect(page.locator("#start-check-result")).to_contain_text("It starts.")
    page.click("#confirm-hand-over")


def test_a_newcomer_who_follows_the_tour_resolves_the_task(page):
    sign_up(page)
    page.goto("/")
    page.get_by_role("link", name="Start with the tutorial").click()
    page.get_by_role("button", name="Start the engagement").click()
    page.wait_for_url("**/attempts/*/")
    tour = Tour(page)

    try_what_she_asked(page, tour)
    look_at_the_data(page, tour)
    ask_the_people_who_know(page, tour)
    fix_it_and_hand_over(page, tour)

    expect(page.locator("#score")).to_have_text("94")
    expect(page.get_by_text("A tutorial is not ranked.")).to_be_visible()
    page.get_by_role("link", name="Go to the debrief").click()
    page.get_by_role("button", name="Open the debrief").click()
    expect(page.get_by_text("filed under seabirds")).to_be_visible()
