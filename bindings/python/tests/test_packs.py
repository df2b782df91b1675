"""Packs, and the command that the package installs."""

import json
import signal
import subprocess
import sys

import packmill
import pytest
from support import COMMAND, EXAMPLE, json_lines, run

TROUBLED = packmill.Pack(EXAMPLE, mods=[EXAMPLE / "mods", EXAMPLE / "troubled-mods"])


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in (folder / "assets").rglob("*") if path.is_file()}


def test_a_build_equals_the_commands(tmp_path):
    report = packmill.build(EXAMPLE, tmp_path / "python", pretty=True)
    summary = json_lines(run("build", EXAMPLE, "--out", tmp_path / "command", "--pretty", "--format", "json").stdout)[
        -1
    ]
    assert (report.applied, report.written, list(report.mods)) == (
        summary["applied"],
        summary["written"],
        summary["mods"],
    )
    assert files(tmp_path / "python") == files(tmp_path / "command") != {}
    assert packmill.build(EXAMPLE, tmp_path / "python", pretty=True).written == 0


def test_a_check_equals_the_commands():
    mods = [option for folder in TROUBLED.mods for option in ("--mods", folder)]
    lines = json_lines(run("check", EXAMPLE, *mods, "--format", "json").stdout)
    printed = [line for line in lines if line["type"] == "diagnostic"]
    report = packmill.check(TROUBLED)
    keys = ("code", "mod", "file", "line", "help", "accept")
    assert [[getattr(found, key) for key in keys] for found in report.diagnostics] == [
        [line.get(key) for key in keys] for line in printed
    ]
    verdicts = [(line["mod"], line["verdict"]) for line in lines if line["type"] == "verdict"]
    assert [(found.mod, found.verdict) for found in report.verdicts] == verdicts != []
    assert report.errors
    assert {found.mod for found in packmill.check(TROUBLED, mod="dairy").diagnostics} == {"dairy"}


def test_settings_reach_the_build(tmp_path):
    patch = {"file": "a.json", "op": "add", "path": "/on", "value": 1, "condition": {"when": "hard", "isValue": "true"}}
    (tmp_path / "patches").mkdir()
    (tmp_path / "patches/p.json").write_text(json.dumps([patch]))
    (tmp_path / "a.json").write_text("{}")
    for hard in (True, False):
        pack = packmill.Pack(custom=tmp_path, side="client", loader="game", world_config={"hard": hard})
        report = packmill.check(pack)
        assert (report.applied, report.side, report.loader) == (int(hard), "client", "game")


def test_a_query_searches_files_and_built_packs():
    found = packmill.query("$.code", EXAMPLE / "game", include="*/entities/*", exclude=["*lynx*"])
    assert [(match.pointer, match.value) for match in found.matches] == [("/code", "hare")]
    printed = json_lines(run("query", "$.*", EXAMPLE / "packmill.ini", "--format", "json").stdout)
    assert [vars(match) for match in packmill.query("$.*", packmill.Pack(EXAMPLE)).matches] == printed != []
    assert packmill.query("$", "absent.zip").diagnostics[0].code == "io"


def test_a_job_that_cannot_be_done_raises(tmp_path):
    with pytest.raises(packmill.Error, match="cannot read"):
        packmill.check(tmp_path / "absent")
    with pytest.raises(packmill.Error, match="nothing-to-check"):
        packmill.check(packmill.Pack(tmp_path, game=EXAMPLE / "game"))
    with pytest.raises(packmill.Error, match="no-output"):
        packmill.build(packmill.Pack(custom=tmp_path))
    with pytest.raises(packmill.Error, match="query:1"):
        packmill.query("$[", tmp_path)
    with pytest.raises(ValueError, match="`server` or `client`"):
        packmill.check(packmill.Pack(EXAMPLE, side="both"))


def test_the_command_gives_its_exit_status():
    assert run("--version").stdout == f"packmill {packmill.__version__}\n"
    assert run("--no-such-flag").returncode == 2
    assert run("query", "$.absent", EXAMPLE / "game").returncode == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_stops_the_command():
    with subprocess.Popen(
        [*COMMAND, "eval", "7", "--format", "json"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
        # A shell starts its background jobs with the signal ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        command.stdin.write(b'{"turn": 1}\n')
        assert command.stdout.readline() == b"7\n"
        command.send_signal(signal.SIGINT)
        assert command.wait(60) == -signal.SIGINT


def test_a_data_folder_gives_the_mods_and_the_disabled_ones(tmp_path):
    settings = {"ModPaths": [str(EXAMPLE / "mods")], "WorldConfig": {"DisabledMods": ["orchard"]}}
    (tmp_path / "serverconfig.json").write_text(json.dumps(settings))
    mods = packmill.check(packmill.Pack(game=EXAMPLE / "game", data=tmp_path, disable="leanyears")).mods
    assert set(mods) == {"game", "creative", "survival", "patchwars", "wildlife"}
    (tmp_path / "serverconfig.json").unlink()
    with pytest.raises(packmill.Error, match="nothing to check"):
        packmill.check(packmill.Pack(tmp_path, game=EXAMPLE / "game"))
