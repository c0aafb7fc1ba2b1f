"""The workbench, operated through its own controls."""

from playwright.sync_api import expect


class Bench:
    def __init__(self, page, site=None):
        self.page, self.attempt = page, page.url.split("/")[-2]
        self.workspace = site and site.data / "attempts" / self.attempt / "workspace"
        self.screen = page.locator(".screen:visible .xterm-rows")
        self.view = page.locator(".view:visible")
        self.editor = self.view.locator(".cm-content")
        self.dialog = page.locator("dialog[open]")
        expect(self.screen).to_contain_text("$")

    def second_tab(self):
        page = self.page.context.new_page()
        page.goto(self.page.url)
        return Bench(page)

    def run(self, command, until=None):
        """``until`` must not be a part of the command, whose echo would pass for its output."""
        if until is None:
            command, until = f"clear; {command}; echo fini''shed", "finished"
            self.run("clear; echo rea''dy", until="ready")
        self.page.locator(".screen:visible .xterm-helper-textarea").focus()
        self.page.keyboard.insert_text(command)
        self.page.keyboard.press("Enter")
        expect(self.screen).to_contain_text(until)

    def in_tree(self, name):
        return self.page.get_by_role("treeitem", name=name, exact=True)

    def press(self, label):
        self.view.get_by_role("button", name=label, exact=True).click()

    def confirm(self, label, path=None):
        if path:
            self.dialog.get_by_role("textbox").fill(path)
        self.dialog.get_by_role("button", name=label, exact=True).click()
        expect(self.dialog).to_have_count(0)

    def open(self, path):
        self.page.click("#quick-open")
        self.page.fill("#finder-query", path)
        self.page.press("#finder-query", "Enter")
        # The file may be showing already, behind a finder that would take the next keys.
        expect(self.page.locator("#finder-query")).to_be_hidden()
        expect(self.view.locator(".path")).to_have_text(path)

    def create(self, path):
        self.page.click("#new-file")
        self.confirm("Create", path)
        expect(self.view.locator(".path")).to_have_text(path)

    def type(self, text, status="Saved"):
        """At the end of the open file."""
        self.editor.press("Control+End")
        self.page.keyboard.insert_text(text)
        expect(self.editor).to_contain_text(text.strip().splitlines()[-1])
        expect(self.page.locator("#save-status")).to_have_text(status)

    def write_to(self, person):
        self.page.click("#tab-staff")
        if self.page.locator("#to-directory").is_visible():
            self.page.click("#to-directory")
        self.page.click(f".person[data-person={person}]")

    def send(self, text=""):
        """Adds to whatever is in the box, and returns the reply."""
        replies = self.page.locator(".bubble.theirs")
        count = replies.count()
        self.page.press("#message", "Control+End")
        self.page.keyboard.insert_text(text)
        self.page.press("#message", "Enter")
        expect(replies).to_have_count(count + 1)
        return replies.last.inner_text()

    def ask(self, person, text):
        self.write_to(person)
        return self.send(text)
