#!/usr/bin/env python3
"""Uses the report page in headless Chromium, as its reader would.

Usage: browser.py PACKMILL [CHROMIUM]
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from chromium import Browser

MARKUP = "</script><img src=x onerror=window.ran=1><!--<script>"
FAILURES = 250


class Page:
    def __init__(self, browser, root, packmill):
        self.browser, self.root, self.packmill, self.ask = browser, root, packmill, browser.ask

    def open(self, *command):
        options = ["--game", "game", "--mods", "mods", "--report", "page.html"]
        subprocess.run([self.packmill, *command, *options], cwd=self.root, capture_output=True, check=False)
        self.browser.open((self.root / "page.html").as_uri())

    def texts(self, selector):
        shown = f"[...document.querySelectorAll({json.dumps(selector)})].filter((node) => node.checkVisibility())"
        return self.ask(f"{shown}.map((node) => node.innerText ?? node.textContent)")

    def click(self, selector):
        self.ask(f"document.querySelector({json.dumps(selector)}).click()")

    def enter(self, control, value):
        node = f"document.getElementById('{control}')"
        self.ask(f"{node}.value = {json.dumps(value)}; {node}.dispatchEvent(new Event('input', {{ bubbles: true }}))")
        return self.texts(".finding")


def write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=1), encoding="utf-8")


def lay_out_pack(root):
    write(root / "game/assets/version-1.21.0.txt", "")
    write(root / "game/assets/game/config/yak.json", {"size": 1, "name": "yak", "age": 1})
    write(root / "new/assets/game/config/yak.json", {"size": 1, "name": MARKUP * 4, "age": 2})
    target = {"file": "game:config/yak.json"}
    failing = [{**target, "op": "remove", "path": f"/wing{number}"} for number in range(FAILURES)]
    absent = {"file": "herbs:config/sage.json", "op": "remove", "path": "/leaf"}
    mods = {
        "a": [{**target, "path": "/size", "value": 2}, *failing],
        "b": [{**target, "path": "/size", "value": MARKUP}, absent],
        "c": [],
        "d": [],
    }
    for mod, patches in mods.items():
        needs = {"dependencies": {"herbarium": "1.4.0"}} if mod == "d" else {}
        write(root / f"mods/{mod}/modinfo.json", {"type": "content", "name": mod, "version": "2.0.0", **needs})
        write(root / f"mods/{mod}/assets/{mod}/patches/p.json", patches)


def opens_with_what_it_describes_and_the_verdicts(page):
    page.open("check")
    assert "Vintage Story 1.21.0" in page.texts("#about")[0]
    assert page.texts("#verdicts b") == ["left out", "broken", "minor"]
    assert page.texts("#fine summary") == ["1 mod with nothing wrong"]
    assert ["herbs" in text for text in page.texts("#harmless .finding")] == [True]
    assert "changes nothing in the game" in page.ask("document.getElementById('about-accept').textContent")


def groups_repeated_findings(page):
    page.open("check")
    page.enter("code", "path-not-found")
    assert page.texts(".alike summary") == [f"{FAILURES - 1} more like it"]
    page.click(".alike summary")
    assert len(page.texts(".finding")) == 101
    page.click(".more")
    assert len(page.texts(".finding")) == 201


def searches_and_shows_markup_as_text(page):
    page.open("check")
    assert len(page.enter("search", "WING249 yak")) == 1
    assert MARKUP in page.enter("search", "onerror")[0]
    page.enter("search", "wing17")
    place = page.texts(".place")[0]
    for printed in (place, f"C:\\Users\\My Name\\Mods\\a\\{place}:11"):
        assert ["wing17" in text for text in page.enter("search", printed)] == [True]
    assert page.ask("Boolean(window.ran) || document.images.length > 0") is False


def filters_survive_a_reload_and_back_works(page):
    page.open("check")
    of_mod = page.enter("mod", "b")
    warnings = page.enter("severity", "warning")
    assert 0 < len(warnings) < len(of_mod)
    page.browser.load("Page.reload")
    assert page.texts(".finding") == warnings
    page.ask("history.back(); await new Promise((done) => addEventListener('hashchange', done))")
    assert page.texts(".finding") == of_mod
    assert page.ask("document.getElementById('severity').value") == ""


def a_finding_has_a_link_and_a_report(page):
    page.open("check")
    [finding] = page.enter("code", "overwritten")
    page.browser.open(page.ask("document.querySelector('.permalink').href"))
    assert page.texts(".finding") == [finding]
    page.ask("navigator.clipboard.writeText = async (text) => { window.copied = text; }")
    page.click(".copy")
    for part in ("overwritten in b 2.0.0", "assets/b/patches/p.json:", "a 2.0.0", "Vintage Story 1.21.0"):
        assert part in page.ask("window.copied"), part


def filtering_after_scrolling_shows_the_results(page):
    page.open("check")
    page.click(".alike summary")
    page.ask("scrollTo(0, 9000)")
    page.enter("search", "wing249")
    assert 0 < page.ask("document.querySelector('.finding').getBoundingClientRect().top") < 400


def works_by_keyboard(page):
    page.open("check")
    for _ in range(4):
        page.browser.press("Tab")
    assert page.ask("document.activeElement.id") == "search"
    assert len(page.texts("#legend li")) == 3
    page.ask("document.querySelector('#collisions a').focus()")
    page.browser.press("Enter")
    assert "between a and b" in page.texts("#shown")[0]


def a_page_for_one_mod_says_so(page):
    page.open("check", "--mod", "c")
    assert "only the mod c" in page.texts("#scope")[0]
    assert "with c" in page.texts("h1")[0]


def a_diff_shows_its_values(page):
    page.open("diff", "--to-game", "new")
    page.click("#totals button:nth-child(4)")
    assert page.texts("th") == ["Place", "Before", "After"]
    assert len(page.texts("tbody tr")) == 2
    assert 0 < page.ask("document.querySelector('table').getBoundingClientRect().top") < 400
    page.enter("search", "onerror")
    assert [MARKUP * 4 in row for row in page.texts("tbody tr")] == [False]
    page.click("td summary")
    assert [MARKUP * 4 in row for row in page.texts("tbody tr")] == [True]
    page.enter("severity", "error")
    assert page.texts("tbody tr") == []


def nothing_overflows_on_a_phone(page):
    page.browser.resize(320, 640)
    for command in (["check"], ["diff", "--to-game", "new"]):
        page.open(*command)
        assert page.ask("document.documentElement.scrollWidth") <= 320


TESTS = [
    opens_with_what_it_describes_and_the_verdicts,
    groups_repeated_findings,
    searches_and_shows_markup_as_text,
    filters_survive_a_reload_and_back_works,
    a_finding_has_a_link_and_a_report,
    filtering_after_scrolling_shows_the_results,
    works_by_keyboard,
    a_page_for_one_mod_says_so,
    a_diff_shows_its_values,
    nothing_overflows_on_a_phone,
]


def main():
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    program = next(filter(None, map(shutil.which, sys.argv[2:] or ["chromium", "google-chrome"])), None)
    if not program:
        sys.exit("cannot find Chromium; install it, or name it as the second argument")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        root = Path(folder)
        lay_out_pack(root)
        browser = Browser(program, root / "profile")
        try:
            for test in TESTS:
                test(Page(browser, root, Path(sys.argv[1]).resolve()))
                print("ok", test.__name__.replace("_", " "))
            assert browser.seen("Runtime.exceptionThrown") == []
            requests = {sent["request"]["url"].split("#")[0] for sent in browser.seen("Network.requestWillBeSent")}
            assert requests == {(root / "page.html").as_uri()}
        finally:
            browser.close()


if __name__ == "__main__":
    main()
