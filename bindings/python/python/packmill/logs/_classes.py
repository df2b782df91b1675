"""Cards' classes, which logs mostly leave out, from the card database in hearthstone-data."""

from __future__ import annotations

import mmap
import re
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from hearthstone.cardxml import CardXML
from hearthstone_data import get_carddefs_path


@cache
def _database() -> tuple[mmap.mmap, dict[bytes, int]]:
    """The file, and where each card starts. Parsing all of its 100 MB would take far longer than any log."""
    with Path(get_carddefs_path()).open("rb") as file:
        text = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return text, {found[1]: found.start() for found in re.finditer(rb'<Entity CardID="([^"]+)"', text)}


@cache
def printed_classes(card: str) -> tuple[int, ...]:
    """Empty for a card that is newer than the database."""
    text, starts = _database()
    if (start := starts.get(card.encode())) is None:
        return ()
    end = text.find(b"</Entity>", start) + len(b"</Entity>")
    return tuple(CardXML.from_xml(ElementTree.fromstring(text[start:end])).classes)
