"""The blocks, items and entities of a pack."""

import packmill
import pytest
from support import EXAMPLE, json_lines, run


def test_the_codes_equal_the_commands():
    lines = json_lines(run("registry", EXAMPLE, "--resolved", "--format", "json").stdout)
    wanted = [(line["class"], line["code"], line.get("asset"), line["mod"], line.get("value")) for line in lines]
    codes = packmill.registry(EXAMPLE, resolved=True).codes
    assert [(one.kind, one.code, one.asset, one.mod, one.value) for one in codes] == wanted != []


def test_a_pattern_narrows_the_list():
    found = packmill.registry(EXAMPLE, "orchard:tart-*").codes
    assert [(one.code, one.value) for one in found] == [("orchard:tart-oat", None), ("orchard:tart-rye", None)]
    with pytest.raises(packmill.Error, match="cannot be run"):
        packmill.registry(EXAMPLE, "@(")
