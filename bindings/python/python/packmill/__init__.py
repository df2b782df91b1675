"""A batch engine for game content: rebuilds modpacks and evaluates card conditions."""

from packmill._native import __version__

__all__ = ["__version__"]
