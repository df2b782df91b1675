"""Runs the `packmill` commands of the README and the manual as they are written, and follows their links.

Each page gets its own installation, made of the example pack. PACKMILL names the program to try.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import CORPORA, EXAMPLE

ROOT = CORPORA.parent
PAGES = ["README.md", *sorted(page.relative_to(ROOT).as_posix() for page in (ROOT / "docs").rglob("*.md"))]
PACKMILL = os.environ.get("PACKMILL") or shutil.which("packmill", path=Path(sys.executable).parent)
# The pages that say to run somewhere else than in the data folder.
FOLDERS = {
    "docs/boards.md": "corpora/cards",
    "docs/cards.md": "corpora/cards",
    "docs/guides/bot.md": "corpora/cards",
    "docs/guides/ci.md": "wicker",
    "docs/rules.md": "corpora/plugin",
}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    write(path, text.replace(old, new, 1))


def add_updates(data):
    shutil.copytree(EXAMPLE / "game", data / "old-game")
    assets = shutil.copytree(EXAMPLE / "game", data / "new-game") / "assets"
    (assets / "version-1.21.0.txt").rename(assets / "version-1.22.0.txt")
    os.renames(assets / "survival/entities/hare.json", assets / "survival/entities/wild/hare.json")
    flour = '{ code: "flour", validStacks: [{ type: "item", code: "flour-oat" }] },'
    edit(assets / "survival/recipes/cooking/porridge.json", "ingredients: [", f"ingredients: [{flour}")
    edit(shutil.copytree(EXAMPLE / "mods/wildlife", data / "updates/wildlife") / "modinfo.json", "1.0.0", "1.1.0")


def add_lamps(data):
    for name in ("configlib", "lamps"):
        write(data / f"Mods/{name}/modinfo.json", f"{{ type: 'content', name: '{name}', version: '1.0.0' }}")
    write(data / "Mods/lamps/assets/lamps/itemtypes/lamp.json", "{ code: 'lamp', burn: 10 }")
    write(
        data / "Mods/lamps/assets/lamps/config/configlib-patches.json",
        "{ version: 1, settings: [{ code: 'OIL', name: 'oil', type: 'integer', default: 3 }],\n"
        "patches: { integer: { 'lamps:itemtypes/lamp.json': { burn: 'value * OIL' } } } }",
    )
    write(data / "ModConfig/lamps.yaml", "version: 1\noil: 5")


def lay_out(page, data):
    """A server's data folder, with the files that the page's reader would have."""
    shutil.copytree(CORPORA, data / "corpora", ignore=shutil.ignore_patterns("cases"))
    shutil.copytree(EXAMPLE / "mods", data / "Mods")
    shutil.copytree(EXAMPLE / "troubled-mods/wicker", data / "wicker")
    write(data / "serverconfig.json", "{}")
    if page == "docs/guides/update.md":
        add_updates(data)
    else:
        shutil.copytree(EXAMPLE / "troubled-mods", data / "Mods", dirs_exist_ok=True)
    if page == "docs/libraries.md":
        add_lamps(data)
    if page == "docs/boards.md":
        shutil.copy(CORPORA / "cards/boards.jsonl", data / "corpora/cards/plays.jsonl")
    for name, text in re.findall(r"save this as `(.+?)`:\s*```json\n(.*?)```", read(page), re.DOTALL):
        write(data / name, text)


def commands(page):
    """Each command in a page's shell blocks and in the guides' tables, with the output that is shown for it."""
    found = []
    for language, text in BLOCK.findall(read(page)):
        text = text.replace("\\\n", " ").replace("|\npackmill", "| packmill")
        if language == "sh":
            found += [(line, "") for line in text.splitlines()]
        elif language == "console":
            found += [tuple(part.split("\n", 1)) for part in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]]
    if page.startswith("docs/guides/"):
        found += [(line, "") for line in re.findall(r"\| `(packmill .+?)` \|", read(page))]
    found = [(line.replace("cargo try ", "packmill "), shown) for line, shown in found]
    return [(line, shown) for line, shown in found if re.match(r"packmill (?!.*--(watch|open))", line)]


def run(line, folder, env):
    """All that a command line prints. It may have pipes, `< FILE` and `> FILE`."""
    piped, printed = b"", b""
    for stage in line.split(" | "):
        words = shlex.split(stage, comments=True)[1:]
        redirect, file = (words.pop(-2), folder / words.pop()) if {"<", ">"} & set(words) else (None, None)
        given = file.read_bytes() if redirect == "<" else piped
        done = subprocess.run([PACKMILL, *words], cwd=folder, env=env, input=given, capture_output=True, check=False)
        assert done.returncode in (0, 1), f"{line}\n{done.stderr.decode()}"
        if redirect == ">":
            file.write_bytes(done.stdout)
        piped, printed = done.stdout, printed + done.stderr
    return (printed + piped).decode()


def plain(text):
    return " ".join(text.replace("\\", "/").split())


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_the_commands_run_and_print_what_is_shown(page, tmp_path):
    home = tmp_path.resolve()
    data = home / "data"
    lay_out(page, data)
    env = {**os.environ, "NO_COLOR": "1", "VINTAGE_STORY_DATA": str(data)}
    env |= dict.fromkeys(["HOME", "APPDATA", "XDG_CONFIG_HOME"], str(home))
    for line, shown in commands(page):
        # `--from-game` is for the time after an update.
        env["VINTAGE_STORY"] = str(data / ("new-game" if "--from-game" in line else "corpora/example/game"))
        printed = run(line, data / FOLDERS.get(page, ""), env).replace(f"{data}{os.sep}", "")
        for part in re.split("[\n…]", shown):
            assert plain(part) in plain(printed), f"{line}\n{printed}"


def anchors(page):
    headings = re.findall(r"^#+ (.+)", BLOCK.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", read(page)))
    return [link.partition("#") for link in re.findall(r"\]\((\S+?)\)", prose) if "://" not in link]


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md"])
def test_the_links_lead_somewhere(page):
    for file, _, anchor in links(page):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_links_every_page():
    assert set(PAGES) - {file for file, _, _ in links("README.md")} == {"README.md"}
