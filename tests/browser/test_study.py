"""A study from protocol to download, as its researcher and a participant meet it."""

import csv
import io
import zipfile

from playwright.sync_api import expect

from tests.browser.bench import Bench
from tests.browser.support import PASSWORD, serious_findings, sign_up, watched_page

SET_UP = """
from accounts import organisations
from accounts.models import Organisation, User
from cases.models import Case
from tests.studies.baselines.support import sealed_case
lab = Organisation.objects.create(name="Baseline lab")
organisations.join(organisation=lab, user=User.objects.get(username={name!r}), role="instructor")
for case_id in ("mill", "quay"):
    sealed_case({folder!r}, case_id)
    Case.objects.filter(pk=case_id).update(organisation=lab)
"""
LEAVE_SECONDS = """
from datetime import timedelta
from attempts.models import Attempt
from django.utils import timezone
attempt = Attempt.objects.get(pk={attempt!r})
attempt.started_at -= attempt.time_left(timezone.now()) - timedelta(seconds=4)
attempt.save(update_fields=["started_at"])
"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def answer(page, **choices):
    for name, value in choices.items():
        page.check(f"[name={name}][value='{value}']")
    assert serious_findings(page) == []
    press(page, "Send")


def start(page):
    page.click("#start")
    page.wait_for_url("**/attempts/*/")
    return Bench(page)


def deliver(bench, score):
    bench.run(f"""echo '{{"rule": "any", "score": {score}}}' > system/plan.json""")


def launch(page):
    page.goto("/studies/")
    page.get_by_role("link", name="New study for Baseline lab").click()
    page.fill("[name=title]", "Engineers at the till")
    page.fill("[name=population]", "Working engineers")
    for case_id in ("mill", "quay"):
        page.check(f"[name=cases][value={case_id}]")
    assert serious_findings(page) == []
    press(page, "Save the draft")
    expect(page.locator("#reach")).to_contain_text("Too few scenarios")
    press(page, "Launch the study")
    expect(page.locator("#status")).to_have_text("Running")
    return page.get_by_label("The study's link").input_value()


def enrol(page, link):
    page.goto(link)
    page.get_by_role("link", name="Create an account to take part").click()
    for name, value in (
        ("username", "expert"),
        ("email", "e@example.org"),
        ("password1", PASSWORD),
    ):
        page.fill(f"[name={name}]", value)
    page.press("[name=password1]", "Enter")
    page.check("#agree")
    press(page, "Agree and go on")
    page.fill("[name=years]", "8")
    page.fill("[name=customer_years]", "3")
    page.select_option("[name=role]", "software")
    answer(page, python=4, sql=4, ai_use="daily", knows_cases="no", knows_scoring="no")


def test_a_study_from_protocol_to_download(browser, site, page, tmp_path):
    site.python(SET_UP.format(name=sign_up(page), folder=str(tmp_path)))
    link = launch(page)
    with watched_page(browser, site) as theirs:
        enrol(theirs, link)
        tutorial = start(theirs)
        tutorial.ask("pip", "What does the GULL key mean?")
        assert "cost" not in theirs.locator("body").inner_text().lower()
        theirs.click("#hand-over")
        theirs.click("#confirm-hand-over")
        theirs.click("#way-back")

        deliver(first := start(theirs), 90)
        theirs.click("#timer")
        theirs.click("#mark-checkpoint")
        expect(theirs.locator("#timer-outcome")).to_contain_text("your checkpoint of")
        theirs.click("#pause")
        expect(theirs.locator("#time-left")).to_contain_text("2:29")
        press(theirs, "Resume")
        deliver(Bench(theirs), -500)
        site.python(LEAVE_SECONDS.format(attempt=first.attempt))
        expect(theirs.locator("#time-warning")).to_contain_text("Less than 1 minute is left")
        expect(theirs.locator("#limit")).to_contain_text("Your last checkpoint was handed over")
        expect(theirs.locator("#score")).to_have_count(0)
        theirs.click("#way-back")

        start(theirs)
        theirs.click("#hand-over")
        theirs.click("#give-up")
        theirs.click("#confirm-give-up")
        theirs.click("#way-back")
        answer(theirs, kept_to_arm="yes", realism=4, enough_time=3, understood=5)
        theirs.locator(".attempt-list a").first.click()
        expect(theirs.locator("#score")).to_have_text("90")

    page.get_by_role("link", name="Report").click()
    expect(page.locator("#overview")).to_contain_text("45.0")
    expect(page.locator(".too-few")).to_contain_text("Too few scenarios")
    assert serious_findings(page) == []
    with page.expect_download() as download:
        press(page, "Download")
    with zipfile.ZipFile(download.value.path()) as archive:
        rows = csv.DictReader(io.StringIO(archive.read("attempts.csv").decode("utf-8-sig")))
    assert [(row["outcome"], row["net"]) for row in rows] == [("timed_out", "0.9"), ("quit", "0.0")]
