"""Explanations, coverage and what a program reads."""

import dataclasses

import packmill
import pytest
from support import BOARDS, CARDS, json_lines, run

HOOK = "BeforePlayCardBonus"


def command(*options):
    layers = [part for folder in CARDS for part in ("--cards", folder)]
    return json_lines(run("score", *layers, "--boards", BOARDS, "--hook", HOOK, "--format", "json", *options).stdout)


def test_explanations_are_those_of_the_command():
    found = packmill.compile_cards(CARDS, HOOK).explain(BOARDS)
    wanted = [(row["id"], [row["bonus"]], row["rule"], [row["hook"]]) for row in command("--explain")]
    assert [(one.id, one.values, one.rule, one.lists) for one in found] == wanted


def test_the_entities_add_up_to_the_board_value():
    for one in packmill.compile_cards(CARDS).explain(BOARDS):
        assert sum(part["base"] + part["bonus"] for part in one.entities) == pytest.approx(one.values[0])


def test_an_expression_is_explained_by_its_terms():
    [one] = packmill.compile("my_hand(count()) > opp_hand(count())").explain([{"my": {"hand": 2}}])
    assert [term["result"] for term in one.expressions[0]["terms"]] == [2, 0]


def test_coverage_is_that_of_the_command():
    found = packmill.compile_cards(CARDS, HOOK).coverage(packmill.to_arrow(BOARDS))
    assert [dataclasses.asdict(rule) for rule in found] == command("--coverage")


def test_reads_names_zones_and_fields():
    reads = packmill.compile("my_hand(count(), cost < 3) + opp_deck(count())").reads
    assert (reads.zones, reads.turn, reads.bonus) == ({"my.hand": ["cost"], "opp.deck": []}, False, False)
