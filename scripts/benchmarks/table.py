"""The results: rows with their targets, as a table and as a chart."""

import math
from dataclasses import dataclass
from html import escape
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
        return found


def _figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def _time(samples: Samples | None) -> str:
    if samples is None:
        return ""
    seconds = median(samples.wall)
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
    lines = [["Work", "Time", "Against", "Its time", "Ratio (spread)", "Peak", "Target"], ["---"] * 7]
    for row in rows:
        peak = f"{row.ours.peak_mb:,.0f} MB" if row.ours.peak_mb else ""
        targets = "; ".join(f"{text}: {'met' if met else '**missed**'}" for text, met in row.targets())
        lines.append([row.work, _time(row.ours), row.peer_name, _time(row.peer), _ratio(row), peak, targets])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def chart(rows: list[Row]) -> str:
    """How many times faster than each rival, on a logarithmic scale, with a tick at each target."""
    rivals = [row for row in rows if row.faster and not row.peer_name.startswith("one thread")]
    left, decade, step, top = 520, 120, 22, 44

    def across(ratio: float) -> float:
        return left + decade * math.log10(max(ratio, 1))

    bottom = top + step * len(rivals)
    parts = ['<text x="12" y="22" font-weight="bold">Times faster than each peer; a tick marks the target</text>']
    for power in (1, 10, 100, 1000):
        parts.append(f'<path d="M{across(power):.0f} {top}V{bottom}" stroke="#ddd"/>')
        parts.append(f'<text x="{across(power):.0f}" y="{bottom + 16}" text-anchor="middle">{power}x</text>')
    for number, row in enumerate(rivals):
        y, ratio, target = top + step * number, median(row.ratios()), row.faster or 1
        label = escape(f"{row.work}: {row.peer_name}".replace("`", ""))
        colour = "#2a6fb0" if ratio >= target else "#c8622a"
        parts += [
            f'<text x="{left - 8}" y="{y + 14}" text-anchor="end">{label}</text>',
            f'<rect x="{left}" y="{y + 3}" width="{across(ratio) - left:.0f}" height="14" fill="{colour}"/>',
            f'<path d="M{across(target):.0f} {y + 1}v18" stroke="#111" stroke-width="2"/>',
            f'<text x="{across(max(ratio, target)) + 6:.0f}" y="{y + 14}">{_figure(ratio)}x</text>',
        ]
    size = f'width="{left + 3 * decade + 60}" height="{bottom + 28}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12" fill="#111">'
    return "\n".join([head, f'<rect {size} fill="#fff"/>', *parts, "</svg>\n"])
