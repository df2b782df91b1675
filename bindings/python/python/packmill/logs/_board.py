"""Writes a game's state as a board."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from hearthstone.enums import CardType, GameTag, Zone

from ._fields import TYPES, describe, without_defaults
from ._state import Entity, State

Board = dict[str, Any]

_SINGLE = ("hero", "heropower", "heroweapon")
_LISTS = ("minions", "locations", "secret", "hand", "deck", "graveyard")
_HIDDEN = ("secret", "hand", "deck")
_IN_PLAY: dict[int, str] = {
    CardType.HERO_POWER: "heropower",
    CardType.WEAPON: "heroweapon",
    CardType.MINION: "minions",
    CardType.LOCATION: "locations",
}
_ELSEWHERE: dict[int, str] = {Zone.HAND: "hand", Zone.DECK: "deck", Zone.GRAVEYARD: "graveyard"}


def _collection(entity: Entity, player: Entity) -> str | None:
    zone, kind = entity[GameTag.ZONE], entity[GameTag.CARDTYPE]
    if entity.id == player[GameTag.HERO_ENTITY]:
        return "hero"
    if zone == Zone.PLAY:
        return None if entity[GameTag.DORMANT] or entity[GameTag.UNTOUCHABLE] else _IN_PLAY.get(kind)
    if zone == Zone.SECRET:
        if entity[GameTag.QUEST] or entity[GameTag.QUESTLINE] or entity[GameTag.SIDE_QUEST]:
            return "quests"
        return "secret" if entity[GameTag.SECRET] or not entity.card else None
    is_card = not kind or (kind in TYPES and kind != CardType.HERO_POWER)
    return _ELSEWHERE.get(zone) if is_card else None


class _Side:
    """One player's entities, by collection."""

    def __init__(self, state: State, number: int, name: str) -> None:
        self.name, self._state, self._player = name, state, state.players[number]
        self._played = state.played[number]
        self.zones: defaultdict[str, list[Entity]] = defaultdict(list)
        for entity in state.entities.values():
            if entity[GameTag.CONTROLLER] == number:
                known = state.with_hindsight(entity)
                if collection := _collection(known, self._player):
                    self.zones[collection].append(known)
        for collection in ("minions", "locations", "hand"):
            self.zones[collection].sort(key=lambda entity: entity[GameTag.ZONE_POSITION])
        # The log does not give a deck's order. This one does not hint at it either.
        self.zones["deck"].sort(key=lambda entity: (not entity.card, entity.card or ""))

    def _is_counted(self, collection: str) -> bool:
        return self.name == "opp" and collection in _HIDDEN

    def reference(self, entity: Entity) -> str | None:
        for collection in (*_SINGLE, *_LISTS):
            ids = [known.id for known in self.zones[collection]]
            if collection in _SINGLE and ids[-1:] == [entity.id]:
                return f"{self.name}.{collection}"
            if collection in _LISTS and entity.id in ids and not self._is_counted(collection):
                return f"{self.name}.{collection}.{ids.index(entity.id)}"
        return None

    def describe(self, entity: Entity, collection: str | None) -> Board:
        hand, earlier = self.zones["hand"], self._played
        if collection == "played":
            earlier = earlier[: earlier.index(entity)]
        return describe(
            entity,
            collection,
            is_outermost=collection == "hand" and entity in (hand[0], hand[-1]),
            is_duplicate=any(other.card == entity.card and other.id != entity.id for other in earlier),
        )

    def _player_fields(self) -> Board:
        player, quests = self._player, self.zones["quests"]
        has_attacked = any(hero[GameTag.NUM_ATTACKS_THIS_TURN] > 0 for hero in self.zones["hero"])
        fields = {
            "mana": player[GameTag.RESOURCES] + player[GameTag.TEMP_RESOURCES] - player[GameTag.RESOURCES_USED],
            "max_mana": player[GameTag.RESOURCES],
            "overload": player[GameTag.OVERLOAD_OWED],
            "corpse": player[GameTag.CORPSES],
            "jade_buff": player[GameTag.JADE_GOLEM],
            "invoke_counter": player[GameTag.INVOKE_COUNTER],
            # The game clears the count only when the hero's next turn starts.
            "hero_attacked_this_turn": has_attacked and player[GameTag.CURRENT_PLAYER] > 0,
            "coin": not player[GameTag.FIRST_PLAYER],
            "decktype": self._state.format,
        }
        return without_defaults(fields) | ({"quest_progress": quests[0][GameTag.QUEST_PROGRESS]} if quests else {})

    def as_dict(self) -> Board:
        side: dict[str, Any] = {"player": self._player_fields()}
        for collection in _SINGLE:
            if entities := self.zones[collection]:
                side[collection] = self.describe(entities[-1], collection)
        for collection in (*_LISTS, "played"):
            entities = self._played if collection == "played" else self.zones[collection]
            is_counted = self._is_counted(collection)
            side[collection] = len(entities) if is_counted else [self.describe(each, collection) for each in entities]
        return without_defaults(side)


class Table:
    """The state as one player sees it."""

    def __init__(self, state: State, player: int) -> None:
        self._state, self._player = state, player
        self._my = _Side(state, player, "my")
        self._opp = _Side(state, next(number for number in state.players if number != player), "opp")

    def held_and_in_play(self) -> list[Entity]:
        collections = (*_SINGLE, "minions", "locations", "hand")
        return [entity for collection in collections for entity in self._my.zones[collection] if entity.card]

    def weapons(self) -> list[Entity]:
        return self._my.zones["heroweapon"]

    def _point_at(self, entity: Entity) -> str | Board:
        side = self._my if entity[GameTag.CONTROLLER] == self._player else self._opp
        if reference := side.reference(entity):
            return reference
        return side.describe(self._state.with_hindsight(entity), None) | ({"side": "opp"} if side is self._opp else {})

    def board(
        self, hook: str, actor: Entity | None, target: Entity | None = None, option: Entity | None = None
    ) -> Board:
        board: Board = {"_hook": hook, "turn": self._state.turn, "my": self._my.as_dict(), "opp": self._opp.as_dict()}
        if actor:
            board["self"] = self._point_at(actor)
        if target:
            board["target"] = self._point_at(target)
        if option:
            board["discover"] = [self._point_at(option)]
        return board
