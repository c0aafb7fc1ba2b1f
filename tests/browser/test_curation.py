"""A curator takes a case from an archive to a regraded leaderboard, without a shell."""

import re

from playwright.sync_api import expect

from tests.browser.bench import Bench
from tests.browser.support import PASSWORD, serious_findings, sign_up, start_case, watched_page
from tests.installation import Installation
from tests.tiny_case import GRADER, write_case, zipped

SLOW = GRADER + "import time; time.sleep(0.2)\n"
CORRECTED = GRADER + 'def judge(p): return p["score"] - 20 * (p["score"] == 90)\n'


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def follow(page, label):
    page.get_by_role("link", name=label, exact=True).first.click()


def appoint(browser, site, name):
    with watched_page(browser, site) as admin:
        admin.goto(re.search(r"one-time link: (\S+)", site.output)[1])
        for field, value in {
            "username": "root",
            "email": "r@example.org",
            "password1": PASSWORD,
        }.items():
            admin.fill(f"[name={field}]", value)
        admin.press("[name=password1]", "Enter")
        admin.wait_for_url(lambda url: "/accounts/" not in url)
        admin.goto("/admin/accounts/user/")
        admin.get_by_role("row").filter(has_text=name).get_by_role("checkbox").check()
        admin.select_option("[name=action]", "make_curators")
        press(admin, "Go")
        expect(admin.get_by_text("They are curators now")).to_be_visible()


def upload(page, folder):
    page.goto("/cases/")
    follow(page, "Admin")
    follow(page, "Upload a case")
    page.get_by_label("Archive").set_input_files(zipped(folder))
    press(page, "Upload")


def publish(page):
    page.get_by_role("link", name="Publish it").click(timeout=120_000)
    page.get_by_label("Visible to").select_option("everyone")
    press(page, "Scan and publish")
    expect(page.locator("#audience")).to_contain_text("Everyone sees it")


def test_upload_admit_publish_play_correct_and_regrade(browser, tmp_path):
    with Installation(tmp_path) as site, watched_page(browser, site.serve()) as page:
        appoint(browser, site, name := sign_up(page))
        upload(page, write_case(tmp_path, {"grader.py": SLOW}))
        expect(page.locator("progress")).to_have_attribute("value", re.compile("[1-9]"))
        expect(page.locator(".plot .dot")).to_have_count(16, timeout=120_000)
        findings = serious_findings(page)
        publish(page)
        findings += serious_findings(page)

        attempt = start_case(page, "till")
        bench = Bench(page)
        assert "red rule" in bench.ask("ada", "What is the rule?")
        bench.run("""echo '{"rule": "red", "score": 90}' > system/plan.json""")
        page.click("#hand-over")
        page.click("#confirm-hand-over")
        expect(page.locator("#score")).to_have_text("89")

        upload(page, write_case(tmp_path, {"grader.py": CORRECTED}))
        publish(page)
        follow(page, "Compare")
        expect(page.locator(".diff .added")).to_contain_text("def judge")
        follow(page, "Regrade")
        press(page, "Work out the changes")
        expect(page.locator("#proposed")).to_contain_text("No longer resolved")
        findings += serious_findings(page)
        press(page, "Apply these grades")
        expect(page.get_by_text("1 attempt has a new grade")).to_be_visible()

        page.goto(f"/attempts/{attempt}/result/")
        expect(page.locator("#score")).to_have_text("69")
        expect(page.locator("#regraded")).to_contain_text("The earlier score was 89")
        follow(page, "See where it ranks")
        expect(page.get_by_role("row").filter(has_text=name)).to_contain_text("69")
        assert findings == []
