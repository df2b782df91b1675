"""The manual's examples."""

import re

import pytest
from support import CORPORA


@pytest.mark.parametrize("page", ["python.md", "boards.md"])
def test_the_examples_run(page, monkeypatch):
    monkeypatch.chdir(CORPORA.parent)
    examples = re.findall(
        r"```python\n(.*?)```", (CORPORA.parent / "docs" / page).read_text(encoding="utf-8"), re.DOTALL
    )
    assert examples
    exec("\n".join(examples), {})
