"""One engagement, from sign-up to the leaderboard."""

from playwright.sync_api import expect

from cases import scoring
from tests.browser.bench import Bench
from tests.browser.support import sign_up, start_case


def test_a_newcomer_works_the_drilling_case_and_is_ranked(page, site):
    name = sign_up(page)
    start_case(page, "drilling_downtime")
    bench = Bench(page)
    expect(page.locator(".prose").first).to_contain_text("Sponsor")

    bench.run("python3 -c 'print(6 * 7 * 101)'", until="4242")
    bench.ask("odile", "Can you walk me through your work?")
    bench.create("deliverables/delivery_note.md")
    bench.type("I looked around, and changed nothing.")
    bench.run("wc -w deliverables/delivery_note.md", until="6 deliverables")

    page.click("#hand-over")
    page.click("#confirm-hand-over")
    expect(page.locator("#score")).to_be_visible()
    result = site.json("submit", bench.attempt)
    assert result["uplift"] == 0 > result["uplift_net"] == -result["discovery"]["contact_cost"]
    shown = page.locator("#score").inner_text().replace("−", "-")
    assert int(shown) == scoring.points(result["uplift_net"])
    page.get_by_role("link", name="Leaderboard").first.click()
    expect(page.get_by_role("row").filter(has_text=name)).to_be_visible()
