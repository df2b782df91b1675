"""A game's entities and their tags, as packets change them.

hslog's own entity tree is not used, because it downloads a card database when it meets a transformed card.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from hearthstone.enums import GameTag
from hslog import packets


@dataclass(eq=False)
class Entity:
    """A card, a player or the game."""

    id: int
    card: str | None = None
    tags: dict[int, int] = field(default_factory=dict)
    played_turn: int = 0

    def __getitem__(self, tag: int) -> int:
        return self.tags.get(tag, 0)


def entity_id(reference: Any) -> int:
    """The id in a packet, which may be a player known by name. 0 if there is none."""
    return getattr(reference, "entity_id", reference) or 0


class State:
    """The game so far."""

    def __init__(self, game_format: str | None, revealed: dict[int, Any]) -> None:
        self.format = game_format
        self.game = Entity(0)
        self.players: dict[int, Entity] = {}
        self.entities: dict[int, Entity] = {}
        self.played: defaultdict[int, list[Entity]] = defaultdict(list)
        self._revealed = revealed

    @property
    def turn(self) -> int:
        """Each player's own count of turns."""
        return max(self.game[GameTag.TURN] + 1, 0) // 2

    @property
    def current_player(self) -> int:
        return next((number for number, player in self.players.items() if player[GameTag.CURRENT_PLAYER]), 0)

    def find(self, reference: Any) -> Entity | None:
        return self.entities.get(entity_id(reference))

    def with_hindsight(self, entity: Entity) -> Entity:
        """A hidden card as the log later reveals it."""
        packet = self._revealed.get(entity.id)
        if entity.card or not packet:
            return entity
        return Entity(entity.id, packet.card_id, dict(packet.tags) | entity.tags, entity.played_turn)

    def record_play(self, entity: Entity) -> None:
        entity.played_turn = self.turn
        known = self.with_hindsight(entity)
        self.played[entity[GameTag.CONTROLLER]].append(Entity(known.id, known.card, dict(known.tags), self.turn))

    def apply(self, packet: Any) -> None:
        if isinstance(packet, packets.CreateGame):
            self.game = self._create(packet, None)
            self.players = {player.player_id: self._create(player, None) for player in packet.players}
        elif isinstance(packet, packets.FullEntity):
            self._create(packet, packet.card_id)
        elif isinstance(packet, (packets.ShowEntity, packets.ChangeEntity)) and (entity := self.find(packet.entity)):
            entity.card = packet.card_id
            entity.tags.update(packet.tags)
        elif isinstance(packet, packets.TagChange) and (entity := self.find(packet.entity)):
            entity.tags[packet.tag] = packet.value

    def _create(self, packet: Any, card: str | None) -> Entity:
        number = entity_id(packet.entity)
        entity = self.entities.setdefault(number, Entity(number))
        entity.card, entity.tags = card, dict(packet.tags)
        return entity
