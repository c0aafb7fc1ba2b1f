from playwright.sync_api import expect

from tests.attempts.pages.in_browser import check_every_look, work
from tests.browser.support import sign_up

BUSY_ATTEMPT = """
type_in_terminal(attempt, "1", "echo first-$((6 * 7))", until="first-42")
ask(attempt, "ravi", "What is the weight limit? <img src=x>")
type_in_terminal(attempt, "2", "echo second-$((6 * 7))", until="second-42")
write(attempt, "plan.txt", "<b>seven tonnes</b>")
debriefed(attempt)
"""


def test_the_debrief_opens_by_choice_and_fills_itself_in(page, site):
    attempt = work(
        site, sign_up(page), "work_well(attempt); ask(attempt, 'vera', 'Hi'); finish(attempt)"
    )
    page.goto(f"/attempts/{attempt}/result/")
    page.get_by_role("link", name="Go to the debrief").click()
    expect(page.locator("#open-debrief")).to_be_visible()
    check_every_look(page)
    page.locator("#open-debrief").click()

    expect(page.locator("#facts h2")).to_have_text("You were told 3 of 3 key facts")
    expect(page.locator("#reference .added")).to_contain_text('vehicle["tonnes"] <= 7')
    expect(page.locator("#strategies .literal")).to_contain_text("Board everything")
    page.locator("#contacts summary").first.click()
    expect(page.locator("#contacts").get_by_text("Over 7 tonnes")).to_be_visible()
    check_every_look(page)


def test_the_replay_keeps_terminals_chat_and_edits_in_step(page, site):
    page.goto(f"/attempts/{work(site, sign_up(page), BUSY_ATTEMPT)}/debrief/replay/")
    terminal, current = page.locator("#terminals .shown"), page.locator(".moment[aria-current]")
    expect(current).to_contain_text("Started")

    page.get_by_role("button", name="Edited plan.txt").click()
    expect(page.locator("#edit .added")).to_have_text("+<b>seven tonnes</b>")
    expect(terminal).to_contain_text("second-42")
    check_every_look(page)

    page.get_by_role("button", name="Ravi Menon").click()
    expect(current).to_contain_text("<img src=x>")
    expect(terminal).to_contain_text("first-42")
    expect(page.locator("#no-edit")).to_be_visible()

    page.get_by_label("Position").press("Home")
    expect(current).to_contain_text("Started")
    expect(terminal).to_have_count(0)

    page.get_by_label("Speed").select_option("8")
    page.get_by_role("button", name="Play").click()
    expect(current).to_contain_text("Handed over")
    expect(terminal).to_contain_text("second-42")
    expect(page.locator("#play")).to_have_text("Play")


def test_an_attempt_in_which_nothing_was_done_still_has_a_debrief_and_a_replay(page, site):
    page.goto(f"/attempts/{work(site, sign_up(page), 'debriefed(attempt)')}/debrief/")
    expect(page.locator("#contacts")).to_contain_text("You asked nobody anything")
    check_every_look(page)
    page.get_by_role("link", name="Replay").click()
    expect(page.locator("#terminals")).to_have_text("No terminal was used.")
    check_every_look(page)
