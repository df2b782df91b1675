"""Walks a game's packets, and takes a board at each decision."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from hearthstone.enums import BlockType, CardType, ChoiceType, GameTag, State, Step
from hslog import packets

from . import _state
from ._board import Board, Table
from ._reading import Game

_ADAPTATION_PREFIX = "UNG_999t"


def _flatten(tree: list[Any]) -> Iterator[tuple[Any, bool]]:
    """Every packet in order, and whether it is outside all blocks."""
    stack = [iter(tree)]
    while stack:
        if (packet := next(stack[-1], None)) is None:
            stack.pop()
            continue
        yield packet, len(stack) == 1
        if isinstance(packet, (packets.Block, packets.SubSpell)):
            stack.append(iter(packet.packets))


def _first_reveals(tree: list[Any]) -> dict[int, Any]:
    reveals: dict[int, Any] = {}
    for packet, _ in _flatten(tree):
        if isinstance(packet, packets.ShowEntity):
            reveals.setdefault(_state.entity_id(packet.entity), packet)
    return reveals


def _action(state: _state.State, block: Any, per_card: bool) -> Iterator[Board]:
    """The board before a play or an attack."""
    actor, target = state.find(block.entity), state.find(block.target)
    if actor is None or actor[GameTag.CONTROLLER] not in state.players:
        return
    card = state.with_hindsight(actor)
    is_hero_power = card[GameTag.CARDTYPE] == CardType.HERO_POWER
    if block.type == BlockType.ATTACK:
        hook = "BeforePhysicalAttackBonus"
    elif is_hero_power:
        hook = "BeforeUseHeroPowerBonus"
    elif target and card[GameTag.BATTLECRY]:
        hook = "BeforeBattlecryTargetBonus"
    else:
        hook = "BeforePlayCardBonus"
    table = Table(state, actor[GameTag.CONTROLLER])
    yield table.board(hook, actor, target)
    if per_card and block.type == BlockType.ATTACK and card[GameTag.CARDTYPE] == CardType.HERO:
        yield from (table.board(hook, weapon, target) for weapon in table.weapons())
    if block.type == BlockType.PLAY and not is_hero_power:
        state.record_play(actor)


def _choice(state: _state.State, choice: Any) -> Iterator[Board]:
    """One board for each option."""
    player = state.find(choice.entity)
    number = next((number for number, known in state.players.items() if known is player), state.current_player)
    table = Table(state, number)
    for option in filter(None, map(state.find, choice.choices)):
        if card := state.with_hindsight(option).card:
            hook = "OnAdaptCardBonus" if card.startswith(_ADAPTATION_PREFIX) else "OnDiscoverCardBonus"
            yield table.board(hook, state.find(choice.source), option=option)


def _end_of_turn(state: _state.State, per_card: bool) -> Iterator[Board]:
    table = Table(state, state.current_player)
    for card in table.held_and_in_play() if per_card else [None]:
        yield table.board("BeforeEndTurnBonus", card)


def replay(game: Game, per_card: bool) -> Iterator[Board]:
    """The game's boards, without ids. Adds to its problems."""
    state = _state.State(game.format, _first_reveals(game.packets))
    for packet, is_outermost in _flatten(game.packets):
        if len(state.players) == 2 and state.current_player:
            if isinstance(packet, packets.Block):
                # A play or attack inside another block is a card's effect, not a player's decision.
                if is_outermost and packet.type in (BlockType.PLAY, BlockType.ATTACK):
                    yield from _action(state, packet, per_card)
            elif isinstance(packet, packets.Choices):
                if packet.type == ChoiceType.GENERAL:
                    yield from _choice(state, packet)
            elif isinstance(packet, packets.TagChange) and (packet.tag, packet.value) == (GameTag.STEP, Step.MAIN_END):
                yield from _end_of_turn(state, per_card)
        state.apply(packet)
    if state.game[GameTag.STATE] != State.COMPLETE:
        game.problems.append(
            f"{game.line}: the game that starts here has no end in the log; its boards so far are kept"
        )
