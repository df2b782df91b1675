"""A batch engine for game content: rebuilds modpacks and evaluates card conditions.

>>> import packmill
>>> packmill.evaluate("my_hand(count()) > 2", [{"my": {"hand": 3}}, {}])["result"].to_list()
[True, False]
"""

from packmill._cards import Batch, Program, compile, compile_cards, evaluate, score, to_arrow, write_boards
from packmill._diagnostics import Diagnostic, Error, Related
from packmill._forks import Forks, from_tags
from packmill._inspect import Explanation, Reads, RuleCoverage
from packmill._native import __version__
from packmill._packs import Match, Pack, Report, Search, Verdict, build, check, query
from packmill._registry import RegisteredCode, Registry, registry
from packmill._results import Column, Results

__all__ = [
    "Batch",
    "Column",
    "Diagnostic",
    "Error",
    "Explanation",
    "Forks",
    "Match",
    "Pack",
    "Program",
    "Reads",
    "RegisteredCode",
    "Registry",
    "Related",
    "Report",
    "Results",
    "RuleCoverage",
    "Search",
    "Verdict",
    "__version__",
    "build",
    "check",
    "compile",
    "compile_cards",
    "evaluate",
    "from_tags",
    "query",
    "registry",
    "score",
    "to_arrow",
    "write_boards",
]
