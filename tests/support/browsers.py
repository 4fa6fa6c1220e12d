"""Real Chromium, as one window for each person."""

import os
import re
import shutil
from pathlib import Path

import pytest

PATIENCE_MS = 30_000
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
IN_VIEW = """element => {
    const { top, bottom, left, right } = element.getBoundingClientRect();
    const over = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return top >= 0 && bottom <= innerHeight && element.contains(over);
}"""
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.fail("The browser tests need `chromium` on the PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


class Window:
    """One person's browser, with every answer that it is sent, and every error."""

    def __init__(self, chromium, url, **device):
        self.context = chromium.new_context(**device)
        self.page, self.answers, self.errors, self.urls = self.context.new_page(), [], [], []
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("request", lambda request: self.urls.append(request.url))
        self.page.on("requestfinished", lambda request: self.answers.append(request.response()))
        self.page.on("pageerror", self.errors.append)
        self.page.on("dialog", self.errors.append)
        self.page.on("console", lambda line: "Security" in line.text and self.errors.append(line))
        self.page.goto(url)

    def sees(self, text):
        self.page.get_by_text(text).filter(visible=True).first.wait_for()

    def button(self, name):
        """By its whole name, less any payoff."""
        return self.page.get_by_role(
            "button", name=re.compile(f"^{re.escape(name)}( scores .*| [+−].*)?$")
        )

    def press(self, name):
        self.button(name).click()

    def in_view(self, selector):
        """Whether all of it is on the screen, with nothing over its middle."""
        return self.page.locator(selector).first.evaluate(IN_VIEW)

    def audit(self, name):
        """No sideways scroll, and nothing serious from axe-core. SSA_SHOTS keeps a picture."""
        from axe_playwright_python.sync_playwright import Axe

        width = self.page.viewport_size["width"]
        if folder := os.environ.get("SSA_SHOTS"):
            whole = not self.page.locator("dialog[open]").count()
            self.page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=whole)
        assert self.page.evaluate("document.documentElement.scrollWidth") <= width, name
        found = Axe().run(self.page).response["violations"]
        serious = [v for v in found if v["impact"] in ("serious", "critical")]
        assert [(name, v["id"], v["nodes"][0]["html"]) for v in serious] == []

    def type(self, label, text):
        self.page.get_by_label(label).fill(text)

    def tab_to(self, name, key="Enter"):
        """Reach a button or a locator by keyboard alone, and press `key`."""
        target = self.button(name) if isinstance(name, str) else name
        target.wait_for()
        for _ in range(60):
            if target.evaluate("button => button === document.activeElement"):
                return key and self.page.keyboard.press(key)
            self.page.keyboard.press("Tab")
        pytest.fail(f"The Tab key does not reach {name}.")

    def pass_any_stop(self):
        """After an order that ends the game, by keyboard. Dice or a plant may have lifted it."""
        stop = self.button("Pass the STOP…")
        stop.or_(self.page.get_by_role("link", name="Open the after-action review")).wait_for()
        if stop.count():
            self.tab_to(stop)
            self.tab_to(self.page.get_by_label("Your reason"), key=None)
            self.page.keyboard.type("I am sure")
            self.tab_to("Pass it")

    def received(self):
        return [(a.url, a.text() if a.status != 204 else "", a.all_headers()) for a in self.answers]


@pytest.fixture
def window(chromium):
    opened = []

    def open_(url, **device):
        opened.append(Window(chromium, url, **device))
        return opened[-1]

    yield open_
    for each in opened:
        each.context.close()
        assert each.errors == []
        assert all("://127.0.0.1:" in url for url in each.urls)


@pytest.fixture
def page_of(room, serve_room, window):
    """Opens a seat of a `Game`, or the page of the "umpire" or the "instructor"."""
    address = serve_room(room)

    def open_(who, primed=True, **device):
        staff = isinstance(who, str)
        token = room.links.staff(who) if staff else room.link(who.game, who.side, who.role)
        opened = window(f"{address}/go/{token}", permissions=["clipboard-read"], **device or LAPTOP)
        if who == "umpire":
            opened.type("Your name", "Kim")
        elif primed and not staff:
            opened.press("Got it")
        return opened

    return open_
