"""The results: rows with their targets, as a table."""

from dataclasses import dataclass
from statistics import median

from .timing import Samples


@dataclass
class Row:
    work: str
    ours: Samples
    peer_name: str = ""
    peer: Samples | None = None
    # The peer's time over ours must reach this.
    faster: float | None = None
    # Our time over the peer's must stay below this.
    at_most: float | None = None
    at_most_mb: float | None = None
    at_most_ns: float | None = None
    at_most_cpu_seconds: float | None = None
    # The peer is a floor or another size of the job, not a rival.
    is_cost: bool = False

    def ratios(self) -> list[float]:
        """One for each round."""
        if self.peer is None:
            return []
        pairs = zip(self.ours.wall, self.peer.wall, strict=False)
        return [ours / peer if self.at_most or self.is_cost else peer / ours for ours, peer in pairs]

    def targets(self) -> list[tuple[str, bool]]:
        found = []
        if self.faster:
            found.append((f"{self.faster:g}x faster", median(self.ratios()) >= self.faster))
        if self.at_most:
            found.append((f"at most {self.at_most:g}x", median(self.ratios()) <= self.at_most))
        if self.at_most_mb:
            found.append((f"{self.at_most_mb:g} MB", (self.ours.peak_mb or 0) <= self.at_most_mb))
        if self.at_most_ns:
            found.append((f"{self.at_most_ns:g} ns", median(self.ours.wall) * 1e9 <= self.at_most_ns))
        if self.at_most_cpu_seconds:
            found.append((f"{self.at_most_cpu_seconds:g} s of CPU", median(self.ours.cpu) <= self.at_most_cpu_seconds))
        return found


def _figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def _time(times: list[float]) -> str:
    if not times:
        return ""
    seconds = median(times)
    unit, scale = next(
        pair for pair in (("s", 1), ("ms", 1e3), ("ns", 1e9)) if seconds * pair[1] >= 1 or pair[0] == "ns"
    )
    return f"{_figure(seconds * scale)} {unit}"


def _ratio(row: Row) -> str:
    if not (ratios := row.ratios()):
        return ""
    kind = "the time" if row.at_most or row.is_cost else "faster"
    return f"{_figure(median(ratios))}x {kind} ({_figure(min(ratios))} to {_figure(max(ratios))})"


def markdown(rows: list[Row]) -> str:
    lines = [["Work", "Time", "CPU", "Against", "Its time", "Ratio (spread)", "Peak", "Target"], ["---"] * 8]
    for row in rows:
        peak = f"{row.ours.peak_mb:,.0f} MB" if row.ours.peak_mb else ""
        targets = "; ".join(f"{text}: {'met' if met else '**missed**'}" for text, met in row.targets())
        ours, peer = [_time(row.ours.wall), _time(row.ours.cpu)], _time(row.peer.wall if row.peer else [])
        lines.append([row.work, *ours, row.peer_name, peer, _ratio(row), peak, targets])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
