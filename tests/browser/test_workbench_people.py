"""The customer's people, inbox, calendar and trial runs."""

from playwright.sync_api import expect


def test_each_person_has_a_thread_and_a_reply_can_be_flagged(bench, page):
    assert "Over 7 tonnes" in bench.ask("ravi", "What is the limit?")
    page.get_by_role("button", name="Misunderstood?").click()
    expect(page.get_by_role("button", name="Flagged")).to_be_disabled()
    bench.run("bin/ask dana How do you measure success")
    expect(page.locator(".bubble.theirs")).to_have_count(1)
    expect(page.locator(".bubble.theirs")).to_contain_text("I count standby fares")
    expect(page.locator("#cost")).to_have_text("Contact cost 2.5 points")
    expect(page.locator("#clock")).to_have_text("Mon 01 Mar 12:00")


def test_a_message_over_the_limit_is_kept_and_not_sent(bench, page):
    bench.write_to("ravi")
    page.fill("#message", "x" * 8001)
    expect(page.locator("#message-hint")).to_have_text("8,001 of 8,000 characters")
    expect(page.locator("#send")).to_be_disabled()
    page.reload()
    expect(page.locator("#message")).to_have_value("x" * 8001)


def test_waiting_moves_the_clock_and_people_leave(bench, page):
    page.click("#tab-calendar")
    page.fill("#wait-hours", "48")
    page.press("#wait-hours", "Enter")
    bench.confirm("Wait")
    expect(page.locator("#clock")).to_have_text("Wed 03 Mar 09:00")
    page.get_by_role("button", name="Wait until Monday, March 8").click()
    bench.confirm("Wait")
    expect(page.locator("#clock")).to_have_text("Mon 08 Mar 09:00")
    page.click("#tab-staff")
    expect(page.locator("[data-person=ole]")).to_contain_text("retired to Bornholm")


def test_opening_the_inbox_reads_its_letters(bench, page):
    expect(page.locator("#unread")).to_have_text("1")
    page.click("#tab-inbox")
    expect(page.locator("#letters article")).to_have_count(1)
    expect(page.locator("#unread")).to_be_hidden()


def test_a_trial_day_tries_the_system_as_it_stands(bench, page):
    bench.run("echo 'board = lambda vehicle: True' > system/standby/rule.py")
    page.click("#tab-trials")
    page.click("#run-trial")
    bench.confirm("Run it")
    expect(page.locator("#trials")).to_contain_text("Rehearsal 1: 0 vehicles were left")
    expect(page.locator("#trials-left")).to_have_text("2 days left")


def test_rows_and_lines_are_quoted_with_their_source(bench, page):
    bench.open("data/low_water_crossings.csv")
    bench.view.get_by_role("checkbox").nth(3).check()
    bench.press("Quote")
    page.click("[data-person=ravi]")
    bench.open("system/standby/rule.py")
    bench.editor.get_by_text("def board").click()
    page.keyboard.press("Alt+q")
    bench.send("Is this the limit?")
    quotes = page.locator(".bubble.mine blockquote")
    expect(quotes).to_contain_text(["8,grounded", "def board(vehicle):"])
    expect(page.locator(".bubble.mine")).to_contain_text("data/low_water_crossings.csv")
