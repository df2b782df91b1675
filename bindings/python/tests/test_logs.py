"""Boards from a small invented game, written in the format of Power.log."""

import json
import subprocess
import sys

import pytest
from packmill.logs import HOOKS, LogError, LogWarning, read_boards
from packmill.logs.__main__ import main


def tags(**values):
    return [f"    tag={tag} value={value}" for tag, value in values.items()]


def create(number, card, owner, zone, **values):
    return [f"FULL_ENTITY - Creating ID={number} CardID={card}", *tags(CONTROLLER=owner, ZONE=zone, **values)]


def show(number, card, **values):
    return [f"SHOW_ENTITY - Updating Entity={number} CardID={card}", *tags(**values)]


def change(entity, **values):
    return [f"TAG_CHANGE Entity={entity} tag={tag} value={value}" for tag, value in values.items()]


def block(kind, entity, *lines, target=0):
    start = f"BLOCK_START BlockType={kind} Entity={entity} EffectCardId= EffectIndex=0 Target={target} SubOption=-1"
    return [start, *(f"    {line}" for line in lines), "BLOCK_END"]


def logged(method, lines):
    return "".join(f"D 20:15:00.0000000 {method}() - {line}\n" for line in lines)


def power(*lines):
    return logged("GameState.DebugPrintPower", lines) + logged("PowerTaskList.DebugPrintPower", lines)


def choice(source, *options):
    lines = ["id=3 Player=3 TaskList=9 ChoiceType=GENERAL CountMin=1 CountMax=1", f"  Source={source}"]
    lines += [f"  Entities[{index}]=[entityName=? id={each} zone=SETASIDE]" for index, each in enumerate(options)]
    return logged("GameState.DebugPrintEntityChoices", lines)


SETUP = power(
    "CREATE_GAME",
    "GameEntity EntityID=1",
    *tags(TURN=3, STATE="RUNNING"),
    "Player EntityID=2 PlayerID=1 GameAccountId=[hi=1 lo=1]",
    *tags(CONTROLLER=1, HERO_ENTITY=4, FIRST_PLAYER=1, CURRENT_PLAYER=1, RESOURCES=2),
    "Player EntityID=3 PlayerID=2 GameAccountId=[hi=1 lo=2]",
    *tags(CONTROLLER=2, HERO_ENTITY=5, RESOURCES=1),
    *create(4, "HERO_01", 1, "PLAY", CARDTYPE="HERO", HEALTH=30),
    *create(5, "HERO_08", 2, "PLAY", CARDTYPE="HERO", HEALTH=30),
    *create(6, "CS2_034", 2, "PLAY", CARDTYPE="HERO_POWER", COST=2),
    *create(10, "CS2_106", 1, "HAND", CARDTYPE="WEAPON", COST=2, ATK=3, HEALTH=2, ZONE_POSITION=2),
    *create(11, "CS2_146", 1, "HAND", CARDTYPE="MINION", COST=1, ATK=2, HEALTH=1, CARDRACE="PIRATE", ZONE_POSITION=1),
    *create(12, "", 1, "DECK"),
    *create(20, "", 2, "HAND", ZONE_POSITION=1),
    *create(21, "", 2, "HAND", ZONE_POSITION=2),
) + logged("GameState.DebugPrintGame", ["FormatType=FT_WILD"])
MY_TURN = power(
    *block("PLAY", 10, *change(2, RESOURCES_USED=2), *change(10, ZONE="PLAY"), *change(4, ATK=3)),
    *block("ATTACK", 4, *change(5, DAMAGE=3), *change(10, DAMAGE=1), *change(4, NUM_ATTACKS_THIS_TURN=1), target=5),
    *change("GameEntity", STEP="MAIN_END"),
)
ARCHER = show(20, "CS2_189", CARDTYPE="MINION", COST=1, ATK=1, HEALTH=1, BATTLECRY=1, ZONE="PLAY")
THEIR_TURN = (
    power(
        *change(2, CURRENT_PLAYER=0),
        *change(3, CURRENT_PLAYER=1, RESOURCES=3),
        *change("GameEntity", TURN=4),
        *block("PLAY", 20, *ARCHER, *block("ATTACK", 20, target=4), target=4),
        *create(30, "CS2_029", 2, "SETASIDE", CARDTYPE="SPELL", COST=4),
        *create(31, "", 2, "SETASIDE"),
        *create(32, "UNG_999t7", 2, "SETASIDE", CARDTYPE="SPELL"),
    )
    + choice(20, 30, 31, 32)
    + power(*block("PLAY", 6, target=4))
)
END = power(*change("GameEntity", STATE="COMPLETE"))
GAME = SETUP + MY_TURN + THEIR_TURN + END

pytestmark = pytest.mark.filterwarnings("error::packmill.logs.LogWarning")


@pytest.fixture
def log(tmp_path):
    def write(text=GAME, encoding="utf-8"):
        path = tmp_path / "Power.log"
        path.write_bytes(text.encode(encoding))
        return path

    return write


@pytest.fixture
def boards(log):
    return list(read_boards(log()))


def test_each_decision_gives_a_board(boards):
    assert [(board["id"], board["_hook"], board.get("self"), board.get("target")) for board in boards] == [
        ("g001-001", "BeforePlayCardBonus", "my.hand.1", None),
        ("g001-002", "BeforePhysicalAttackBonus", "my.hero", "opp.hero"),
        ("g001-003", "BeforeEndTurnBonus", None, None),
        ("g001-004", "BeforeBattlecryTargetBonus", "my.hand.0", "opp.hero"),
        ("g001-005", "OnDiscoverCardBonus", "my.minions.0", None),
        ("g001-006", "OnAdaptCardBonus", "my.minions.0", None),
        ("g001-007", "BeforeUseHeroPowerBonus", "my.heropower", "opp.hero"),
    ]
    assert {board["_hook"] for board in boards} == set(HOOKS)


def test_a_board_is_the_state_before_the_action(boards):
    axe = {"cardid": "CS2_106", "cost": 2, "attack": 3, "durability": 2, "class": "warrior"}
    assert boards[0]["turn"] == 2
    assert boards[0]["my"] == {
        "player": {"mana": 2, "max_mana": 2, "decktype": "wild"},
        "hero": {"cardid": "HERO_01", "health": 30, "class": "warrior"},
        "hand": [
            {"cardid": "CS2_146", "type": "minion", "cost": 1, "attack": 2, "health": 1, "race": "pirate"},
            {**axe, "type": "weapon"},
        ],
        "deck": [{}],
    }
    my, opp = boards[2]["my"], boards[2]["opp"]
    assert my["player"] == {"max_mana": 2, "hero_attacked_this_turn": True, "decktype": "wild"}
    assert my["heroweapon"] == {**axe, "durability": 1, "damaged": True, "played_turn": 2}
    assert my["played"] == [{**axe, "type": "weapon", "played_turn": 2}]
    assert (opp["hero"]["health"], opp["hand"], opp["player"]["coin"]) == (27, 2, True)


def test_the_acting_player_knows_the_cards_that_the_log_reveals_later(boards):
    assert [card.get("cardid") for card in boards[3]["my"]["hand"]] == ["CS2_189", None]
    assert boards[3]["opp"]["hand"] == 1
    assert "hero_attacked_this_turn" not in boards[3]["opp"]["player"]
    assert boards[4]["discover"] == [{"cardid": "CS2_029", "type": "spell", "cost": 4, "class": "mage"}]


def test_the_end_of_a_turn_can_name_each_card(log):
    ends = [board for board in read_boards(log(), per_card=True) if board["_hook"] == "BeforeEndTurnBonus"]
    assert [board["self"] for board in ends] == ["my.hero", "my.heroweapon", "my.hand.0"]


def test_a_heros_attack_can_name_its_weapon_too(log):
    attacks = [board for board in read_boards(log(), per_card=True) if board["_hook"] == "BeforePhysicalAttackBonus"]
    assert [(board["self"], board["target"]) for board in attacks] == [
        ("my.hero", "opp.hero"),
        ("my.heroweapon", "opp.hero"),
    ]


def test_games_are_numbered_and_do_not_mix(log, boards):
    with pytest.warns(LogWarning, match=r"Power.log:\d+: the game that starts here has no end"):
        found = list(read_boards(log(THEIR_TURN + SETUP + MY_TURN + GAME), first_game=4))
    assert [board["id"] for board in found[2:4]] == ["g004-003", "g005-001"]
    assert [board | {"id": 0} for board in found[3:]] == [board | {"id": 0} for board in boards]


def test_a_log_cut_anywhere_gives_the_boards_so_far(log, boards):
    counts = set()
    for length in range(SETUP.index("GameEntity"), len(GAME) - len(END), 37):
        with pytest.warns(LogWarning, match="has no end") as warned:
            found = list(read_boards(log(GAME[:length])))
        assert len(warned) == 1
        assert found[:3] == boards[: min(len(found), 3)]
        counts.add(len(found))
    assert counts == set(range(len(boards) + 1))


def test_a_line_that_cannot_be_read_is_skipped_and_located(log, boards):
    with pytest.warns(LogWarning, match=f":{SETUP.count(chr(10)) + 1}: cannot read .*NEXT_EXPANSION.*--upgrade"):
        assert list(read_boards(log(SETUP + power(*change(4, NEXT_EXPANSION=1)) + GAME[len(SETUP) :]))) == boards


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(log, boards, encoding):
    assert list(read_boards(log(GAME.replace("\n", "\r\n"), encoding))) == boards


def test_a_file_with_no_game_is_an_error_that_keeps_the_old_output(log, tmp_path, capsys):
    with pytest.raises(LogError, match="holds no game"):
        list(read_boards(log("")))
    out = tmp_path / "boards.jsonl"
    out.write_text("old")
    assert main([str(log("some notes\n")), "--out", str(out)]) == 2
    assert main([str(tmp_path / "absent.log"), "--out", str(out)]) == 2
    assert "absent.log" in capsys.readouterr().err
    assert out.read_text() == "old"


def test_the_log_is_never_overwritten(log):
    path = log()
    with pytest.raises(SystemExit):
        main([str(path), "--out", str(path)])
    assert path.read_text() == GAME


def test_a_missing_extra_says_how_to_install_it(log, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "hslog", None)
    assert main([str(log())]) == 2
    assert 'needs hslog: run pip install "packmill[logs]"' in capsys.readouterr().err


def test_the_command_writes_lines_that_packmill_reads(log, tmp_path):
    def run(*arguments):
        return subprocess.run([sys.executable, "-m", *arguments], capture_output=True, text=True, check=True)

    out = tmp_path / "boards.jsonl"
    assert run("packmill.logs", log(), "--out", out).stderr == "7 boards\n"
    answers = run("packmill", "eval", "opp_hero(max(health))", "--boards", out, "--format", "json").stdout
    assert [json.loads(line) for line in answers.splitlines()] == [30, 30, 27, 30, 30, 30, 30]
    plays = run("packmill.logs", log(), "--hook", "BeforePlayCardBonus").stdout
    assert json.loads(plays)["id"] == "g001-001"
