#!/usr/bin/env python3
"""Drives the report page in headless Chromium: search, filters, paging and escaping.

Usage: browser.py PACKMILL [CHROMIUM]
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.parse
from pathlib import Path

MARKUP = "</script><img src=x onerror=window.ran=1><!--<script>"
FAILURES = 250

# Appended to a report. It acts as a reader would, and leaves what it saw in the page's title.
READER = """<script>
const seen = {};
const all = (selector) => [...document.querySelectorAll(selector)];
const cards = () => all(".finding").length;
const click = (node) => node.dispatchEvent(new MouseEvent("click", { bubbles: true }));
function enter(id, value) {
  document.getElementById(id).value = value;
  document.getElementById(id).dispatchEvent(new Event("input", { bubbles: true }));
  return cards();
}
const clear = () => document.querySelector("[type=reset]").click();
%s
seen.ran = Boolean(window.ran) || all("img").length > 0;
seen.requests = performance.getEntriesByType("resource").length;
document.title = "seen:" + encodeURIComponent(JSON.stringify(seen));
</script>"""

CHECK_STEPS = """
seen.firstPage = cards();
click(all(".more")[0]);
seen.secondPage = cards();
seen.search = enter("search", "WING249 yak");
seen.markup = enter("search", "onerror") && all(".finding")[0].textContent.includes(MARKUP);
clear();
seen.warnings = enter("severity", "warning");
seen.sides = all(".side").length;
clear();
seen.code = enter("code", "overwritten");
clear();
seen.mod = enter("mod", "b");
clear();
click(all("#collisions path")[0]);
seen.pair = cards();
"""

DIFF_STEPS = """
seen.rows = all("#changes tr").length;
enter("search", "onerror");
seen.markup = all("#changes tr").map((row) => row.textContent.includes(MARKUP));
"""


def write(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=1), encoding="utf-8")


def lay_out_pack(root: Path) -> None:
    write(root / "game/assets/game/entities/yak.json", {"size": 1, "name": "yak", "age": 1})
    write(root / "new/assets/game/entities/yak.json", {"size": 1, "name": MARKUP, "age": 2})
    target = {"file": "game:entities/yak.json"}
    failing = [{**target, "op": "remove", "path": f"/wing{number}"} for number in range(FAILURES)]
    for mod, value, more in [("a", 2, failing), ("b", MARKUP, [])]:
        write(root / f"mods/{mod}/modinfo.json", {"type": "content", "name": mod})
        write(root / f"mods/{mod}/assets/{mod}/patches/p.json", [{**target, "path": "/size", "value": value}, *more])


def read_report(root: Path, packmill: Path, browser: str, command: list[str], steps: str) -> object:
    page = root / "page.html"
    options = ["--game", "game", "--mods", "mods", "--report", page.name]
    subprocess.run([packmill, *command, *options], cwd=root, capture_output=True, check=False)
    markup = json.dumps(MARKUP).replace("<", "\\u003c")
    with page.open("a", encoding="utf-8") as file:
        file.write(READER % f"const MARKUP = {markup};{steps}")
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={root / 'profile'}"]
    shown = subprocess.run([browser, *flags, "--dump-dom", page.as_uri()], capture_output=True, check=True, timeout=120)
    seen = re.search(rb"<title>seen:(.*?)</title>", shown.stdout)
    if not seen:
        sys.exit(f"the {command[0]} report's script stopped before its end")
    return json.loads(urllib.parse.unquote(seen[1].decode()))


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    browser = next(filter(None, map(shutil.which, sys.argv[2:] or ["chromium", "google-chrome"])), None)
    if not browser:
        sys.exit("cannot find Chromium; install it, or name it as the second argument")
    safe = {"ran": False, "requests": 0}
    paging = {"firstPage": 100, "secondPage": 200}
    filters = {"search": 1, "markup": True, "warnings": 2, "sides": 3, "code": 1, "mod": 2, "pair": 1}
    runs: list[tuple[list[str], str, object]] = [
        (["check"], CHECK_STEPS, {**paging, **filters, **safe}),
        (["diff", "--to-game", "new"], DIFF_STEPS, {"rows": 2, "markup": [True], **safe}),
    ]
    with tempfile.TemporaryDirectory() as folder:
        lay_out_pack(Path(folder))
        for command, steps, wanted in runs:
            seen = read_report(Path(folder), Path(sys.argv[1]).resolve(), browser, command, steps)
            if seen != wanted:
                sys.exit(f"{command[0]}: wanted {wanted}, saw {seen}")
    print("the report works in Chromium")


if __name__ == "__main__":
    main()
