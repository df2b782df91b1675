"""The twenty expressions in DuckDB."""

import duckdb

from .boards import ROGUE, Boards, Job, peer_table


def sql_columns(boards: Boards, by_slot: bool) -> list[str]:
    """The twenty for DuckDB. In a term, `e.` stands for the entity."""

    def over(zone: str, term: str) -> list[str]:
        return [f"({term})".replace("e.", f"{zone}_{slot}_") for slot in range(boards.zones[zone].lengths.max())]

    def mapped(zone: str, term: str) -> str:
        return f"list_transform({zone}, lambda e: {term})"

    def has(zone: str, test: str) -> str:
        return f"({' OR '.join(over(zone, test))})" if by_slot else f"list_contains({mapped(zone, test)}, true)"

    def total(zone: str, term: str) -> str:
        if by_slot:
            return f"({' + '.join(over(zone, term))})"
        return f"coalesce(list_sum({mapped(zone, term)})::INTEGER, 0)"

    def count(zone: str, test: str) -> str:
        return total(zone, f"({test})::TINYINT") if by_slot else f"len(list_filter({zone}, lambda e: {test}))"

    def most(zone: str, term: str) -> str:
        return f"greatest({', '.join(over(zone, term))})" if by_slot else f"coalesce(list_max({mapped(zone, term)}), 0)"

    mine, theirs, hand, present = "my_minions", "opp_minions", "my_hand", " AND e.present" * by_slot
    has_dear_cards = f"my_hand_length > 0 AND NOT {has(hand, 'e.cost <= mana' + present)}"
    return [
        "my_minions_length < 2",
        f"NOT {has(theirs, 'e.taunt')} AND {total(mine, 'e.attack * (NOT e.tired)::TINYINT')} >= opp_health",
        f"{count(hand, 'e.cost <= 3 AND e.minion')} > 1",
        f"{count(theirs, 'e.health <= 3 AND NOT e.divineshield' + present)} > 2",
        has(hand, "e.cardid IN (10, 20, 30)"),
        f"opp_class <= {ROGUE} AND turn >= 4",
        f"{count('my_deck', 'e.spell')} < 3",
        f"{count('my_deck', 'e.dragon')} + {count(hand, 'e.dragon')} > 2",
        has("my_graveyard", "e.deathrattle AND e.minion"),
        f"{most(theirs, 'e.attack')} >= 5 OR {total(theirs, 'e.attack')} > my_health",
        has_dear_cards,
        f"{has(mine, 'e.beast')} AND {has(hand, 'e.beast AND e.cost < 5')}",
        f"{has(hand, 'e.pirate')} AND NOT armed",
        has(theirs, "e.attack > 2 AND e.health > 3 AND NOT e.stealthed"),
        "has_target AND target_attack >= 4",
        f"5 * {count(mine, 'NOT (e.tired OR e.frozen)' + present)}",
        f"{total(mine, 'e.health')} - {total(theirs, 'e.health')}",
        "10 * (my_hand_length < 4)::TINYINT - 2 * opp_hand",
        f"3 * {count(theirs, 'e.murloc OR e.mech')} + {most(mine, 'e.attack * e.taunt::TINYINT')}",
        f"{total(hand, 'e.cost * e.minion::TINYINT')} / greatest({count(hand, 'e.minion')}, 1)::DOUBLE",
    ]


def duckdb_job(boards: Boards, by_slot: bool) -> Job:
    connection = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
    connection.register("given", peer_table(boards, by_slot))
    connection.execute("CREATE TABLE boards AS FROM given")
    columns = ", ".join(f"{text} AS c{index}" for index, text in enumerate(sql_columns(boards, by_slot)))
    return lambda: connection.sql(f"SELECT {columns} FROM boards").to_arrow_table().columns
