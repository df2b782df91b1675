"""Forks and GameTags."""

import copy
import random
from types import SimpleNamespace

import numpy
import packmill
import pytest
from hearthstone.enums import CardClass, CardType, GameTag, Race
from packmill.logs import _fields
from support import CORPORA

START = {"my": {"player": {"mana": 5}, "hand": [{"attack": 2, "cost": 1}, {"attack": 5, "cost": 4}]}}
ZONES = ["hand", "deck", "graveyard"]
SUMS = packmill.compile([f"my_{zone}(sum(attack), taunt = false)" for zone in ZONES])


def test_arrays_of_edits_equal_the_same_edits_of_dicts():
    rng = random.Random(1)
    parents = [{"my": {zone: [{"attack": rng.randrange(9)} for _ in range(12)] for zone in ZONES}} for _ in range(4)]
    forks = packmill.Forks(parents)
    for _ in range(2):
        chosen = numpy.array([rng.randrange(4) for _ in range(100)])
        children, boards = forks.fork(chosen), [copy.deepcopy(parents[parent]) for parent in chosen]
        for kind in ("set", "add", "remove", "move", "copy"):
            zone, to = rng.sample(ZONES, 2)
            indexes, values = numpy.array([rng.randrange(5) for _ in children]), rng.choices([1, 2, 3, 4000], k=100)
            if kind == "set":
                forks.set(children, f"my.{zone}", indexes, attack=values, taunt=indexes > 2)
            elif kind == "add":
                forks.add(children, f"my.{zone}", [{"attack": value} for value in values])
            else:
                getattr(forks, kind)(children, f"my.{zone}", indexes, *([] if kind == "remove" else [f"my.{to}"]))
            for board, index, value in zip(boards, indexes, values, strict=True):
                entities = board["my"][zone]
                if kind == "set":
                    entities[index] |= {"attack": value, "taunt": index > 2}
                elif kind == "add":
                    entities.append({"attack": value})
                elif kind == "remove":
                    del entities[index]
                else:
                    board["my"][to].append(entities.pop(index) if kind == "move" else dict(entities[index]))
        assert SUMS.evaluate(forks).to_dict() == SUMS.evaluate(boards).to_dict()
        assert forks.count(children, "my.hand") == [len(board["my"]["hand"]) for board in boards]
        survivors = rng.sample(children, 4)
        forks.keep(survivors)
        parents = [boards[child] for child in survivors]


def test_a_hooks_bonus_goes_into_the_board_value():
    rules = '{"GameCardId": "A", "BeforePlayCardBonus": {"values": [{"condition": "*", "value": "7"}]}}'
    forks = packmill.Forks([{}])
    children = forks.fork([0, 0])
    forks.add(children, "opp.self", [{"cardid": "B"}, {"cardid": "A"}], which=[1, 0])
    scores = packmill.compile_cards({"A.json": rules}, "BeforePlayCardBonus").evaluate(forks)
    forks.add_bonus(children, scores["bonus"])
    assert scores["rule"].to_list() == [0, None]
    assert packmill.compile_cards([]).evaluate(forks)["value"].to_list() == pytest.approx([16.9, 9.9])


def test_a_child_scores_as_its_dict_does():
    forks = packmill.Forks([{"my": {"hand": [{"type": "spell"}]}}])
    children = forks.fork([0, 0])
    forks.move(children, "my.hand", 0, "my.minions")
    forks.set(children, "my.minions", cardid=["A", "B"])
    forks.set(children, "opp.player", decktype="zoo")
    program = packmill.compile(
        ["my_minions(count(), spell)", "my_minions(count(), minion, cardid = b)", "opp_player(count(), decktype = zoo)"]
    )
    for boards in (forks, [forks.child(child) for child in children]):
        assert list(program.evaluate(boards).to_dict().values()) == [[0, 0], [0, 1], [1, 1]]
    assert [explanation.values for explanation in program.explain(forks)] == [[0, 0, 1], [0, 1, 1]]
    with pytest.raises(TypeError, match="give the boards themselves"):
        program.coverage(packmill.Batch([{}], [program]))


def test_a_parent_reads_back_as_the_same_board():
    path, program = CORPORA / "cards/boards.jsonl", packmill.compile_cards(CORPORA / "cards/pirates")
    forks = packmill.Forks(path)
    parents = [forks.parent(index) for index in range(forks.parent_count)]
    assert program.evaluate(parents).to_dict() == program.evaluate(path).to_dict()
    again = packmill.Forks(parents)
    assert [again.child(child) for child in again.fork(range(len(parents)))] == parents


@pytest.mark.parametrize(
    ("edit", "error", "text"),
    [
        (lambda forks: forks.fork(1), IndexError, "no index 1 among 1 parents"),
        (lambda forks: forks.keep([-1]), IndexError, "no index -1 among 2 children"),
        (lambda forks: forks.keep(numpy.array([True, False])), TypeError, "flatnonzero"),
        (lambda forks: forks.remove(0, "my.hand", 2), IndexError, "no entity 2 in my.hand, which holds 2"),
        (lambda forks: forks.remove(0, "hand"), ValueError, "not a zone"),
        (lambda forks: forks.set([0, 1], "my.hand", cost=[1, 2, 3]), ValueError, "2 and 3 values"),
        (lambda forks: forks.set(0, "my.hand", mana=1), ValueError, "whole side"),
        (lambda forks: forks.set(0, "my.hand", decktype="zoo"), ValueError, "whole side"),
        (lambda forks: forks.set(0, "my.hand", race="murloc"), ValueError, "set_tag"),
        (lambda forks: forks.set(0, "my.hand", taunt=2), ValueError, "from 0 to 1"),
        (lambda forks: forks.set(0, "my.hand", cost=numpy.array([1.5])), TypeError, "cast"),
        (lambda forks: forks.add(0, "my.hand", {"atack": 1}), packmill.Error, "attack"),
        (lambda forks: forks.add_bonus(0, float("nan")), ValueError, "finite"),
    ],
)
def test_a_bad_edit_is_refused(edit, error, text):
    forks = packmill.Forks([START])
    forks.fork([0, 0])
    with pytest.raises(error, match=text):
        edit(forks)
    assert forks.child(0) == forks.parent(0)


def test_tags_edit_children_and_a_program_names_its_own():
    forks = packmill.Forks([START])
    children = forks.fork([0, 0])
    forks.set_tag(children, "my.hand", 1, GameTag.HEALTH, 6)
    forks.set_tag(children, "my.hand", 1, GameTag.DAMAGE, [0, 2])
    forks.set_tag(1, "my.player", 0, [GameTag.RESOURCES, GameTag.RESOURCES_USED], [7, 4])
    assert forks.get(children, "my.hand", 1, "health") == [6, 4]
    assert forks.get(children, "my.player", 0, "mana") == [5, 3]
    assert packmill.from_tags({26: 3, 25: 1, 24: 0}, player=True) == {"mana": 2, "max_mana": 3, "coin": True}
    reads = packmill.compile("opp_hand(count(), taunt) + my_deck(count())").reads
    assert reads.tags == {"my.deck": [], "opp.hand": [190]}


class Tagged(SimpleNamespace):
    card, played_turn = "A", 0

    def __getitem__(self, tag):
        return self.tags.get(tag, 0)


def test_tags_mean_what_they_mean_to_the_log_importer(monkeypatch):
    monkeypatch.setattr(_fields, "printed_classes", lambda card: ())
    races = [race for race in Race if race.race_tag and race.visible]
    plain = [*_fields._NUMBERS.values(), *_fields._FLAGS.values(), GameTag.DAMAGE, GameTag.EXHAUSTED, GameTag.HEALTH]
    classes, rng = [each for each in CardClass if each != CardClass.NEUTRAL], random.Random(2)
    ours, theirs = [], []
    for _ in range(300):
        tags = {tag: rng.randrange(1, 4) for tag in rng.sample(plain, 8)}
        tags |= {GameTag.CARDRACE: rng.choice([*races, Race.ALL]), rng.choice(races).race_tag: 1}
        tags |= {GameTag.CLASS: rng.choice(classes), GameTag.CARDTYPE: CardType.MINION}
        ours.append(packmill.from_tags(tags) | {"cardid": "A"})
        theirs.append(_fields.describe(Tagged(tags=tags), "minions", is_outermost=False, is_duplicate=False))
    forks = packmill.Forks([{"my": {"minions": ours}}, {"my": {"minions": theirs}}])
    assert forks.parent(0) == forks.parent(1)
