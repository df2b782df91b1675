"""Turns an entity's tags into the fields of a board line."""

from __future__ import annotations

from typing import Any

from hearthstone.enums import CardClass, CardType, GameTag, Race

from ._classes import printed_classes
from ._state import Entity

TYPES: dict[int, str] = {
    CardType.MINION: "minion",
    CardType.SPELL: "spell",
    CardType.WEAPON: "weapon",
    CardType.HERO: "hero",
    CardType.HERO_POWER: "heropower",
    CardType.LOCATION: "location",
}
_IN_PLAY = ("hero", "heropower", "heroweapon", "minions", "locations")
_RACES: dict[int, str] = {race: race.name.lower() for race in Race if race} | {Race.MECHANICAL: "mech"}
_CLASSES: dict[int, str] = {each: each.name.lower() for each in CardClass if each and each != CardClass.NEUTRAL}
_RACE_TAGS: dict[int, int] = {race.race_tag: race for race in Race if race.visible and race.race_tag}

_NUMBERS = {
    "cost": GameTag.COST,
    "attack": GameTag.ATK,
    "armor": GameTag.ARMOR,
    "healthmin": GameTag.HEALTH_MINIMUM,
    "overload": GameTag.OVERLOAD,
    "spellpower": GameTag.SPELLPOWER,
}
_FLAGS = {
    "battlecry": GameTag.BATTLECRY,
    "charge": GameTag.CHARGE,
    "combo": GameTag.COMBO,
    "corrupt": GameTag.CORRUPT,
    "corrupted": GameTag.CORRUPTED_CARD,
    "deathrattle": GameTag.DEATHRATTLE,
    "divineshield": GameTag.DIVINE_SHIELD,
    "echo": GameTag.ECHO,
    "enrage": GameTag.ENRAGED,
    "finale": GameTag.FINALE,
    "forge": GameTag.FORGE,
    "frenzy": GameTag.FRENZY,
    "frozen": GameTag.FROZEN,
    "honorablekill": GameTag.HONORABLE_KILL,
    "immune": GameTag.IMMUNE,
    "infuse": GameTag.INFUSE,
    "infused": GameTag.INFUSED,
    "inspire": GameTag.INSPIRE,
    "invoke": GameTag.EMPOWER,
    "lifesteal": GameTag.LIFESTEAL,
    "magnetic": GameTag.MAGNETIC,
    "overheal": GameTag.OVERHEAL,
    "poisonous": GameTag.POISONOUS,
    "reborn": GameTag.REBORN,
    "rush": GameTag.RUSH,
    "silence": GameTag.SILENCE,
    "silenced": GameTag.SILENCED,
    "spellburst": GameTag.SPELLBURST,
    "spellpowerdouble": GameTag.SPELLPOWER_DOUBLE,
    "stealthed": GameTag.STEALTH,
    "taunt": GameTag.TAUNT,
    "titan": GameTag.TITAN,
    "tradeable": GameTag.TRADEABLE,
    "windfury": GameTag.WINDFURY,
}


def without_defaults(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def _names(values: list[int], names: dict[int, str]) -> str | list[str]:
    found = sorted({names[value] for value in values if value in names})
    return found[0] if len(found) == 1 else found


def _races(entity: Entity) -> str | list[str]:
    return _names([entity[GameTag.CARDRACE], *(_RACE_TAGS[tag] for tag in _RACE_TAGS.keys() & entity.tags)], _RACES)


def describe(entity: Entity, collection: str | None, *, is_outermost: bool, is_duplicate: bool) -> dict[str, Any]:
    """The entity as it is written in ``collection``, or inline if that is None."""
    if not entity.card:
        return {}
    kind, is_in_play = entity[GameTag.CARDTYPE], collection in _IN_PLAY
    damage = entity[GameTag.DAMAGE] if is_in_play else 0
    life = "durability" if kind == CardType.WEAPON else "health"
    fields = {
        "cardid": entity.card,
        "type": None if is_in_play or collection == "secret" else TYPES.get(kind),
        **{name: entity[tag] for name, tag in _NUMBERS.items()},
        life: (entity[GameTag.DURABILITY] or entity[GameTag.HEALTH]) - damage,
        "played_turn": entity.played_turn,
        "race": _races(entity),
        "class": _names([entity[GameTag.CLASS], *printed_classes(entity.card)], _CLASSES),
        **{name: entity[tag] > 0 for name, tag in _FLAGS.items()},
        "damaged": damage > 0,
        "enraged": damage > 0 and entity[GameTag.ENRAGED] > 0,
        "tired": is_in_play and entity[GameTag.EXHAUSTED] > 0,
        "secret": collection != "secret" and entity[GameTag.SECRET] > 0,
        "power_up": collection == "hand" and entity[GameTag.POWERED_UP] > 0,
        "outcast_activating": is_outermost and entity[GameTag.OUTCAST] > 0,
        "spellburst_triggered": entity.tags.get(GameTag.SPELLBURST) == 0,
        "frenzy_triggered": entity.tags.get(GameTag.FRENZY) == 0,
        "played_duplicate": is_duplicate,
    }
    # A hero whose health is left out would have 30.
    return without_defaults(fields) | ({"health": fields[life]} if collection == "hero" else {})
