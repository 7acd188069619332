"""Plots as SVG: ranges and curves, over a logarithmic horizontal axis."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from tests.bench.page import shown

WIDTH, MARGIN, LINE = 760, 40, 18
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"]
Point = tuple[float, float]


@dataclass
class Scale:
    start: float
    end: float
    ticks: list[float]
    logarithmic: bool = True

    def at(self, value: float) -> float:
        low, high, place = (math.log10(number) if self.logarithmic else number for number in
                            (self.ticks[0], self.ticks[-1], max(value, self.ticks[0])))
        share = (place - low) / (high - low)
        return round(self.start + share * (self.end - self.start), 1)


@dataclass
class Span:
    group: str
    label: str
    values: list[float]
    ours: bool
    remark: str = ""  # why the values are only lower bounds


def decades(values: Iterable[float]) -> list[float]:
    powers = [math.log10(value) for value in values if value > 0] or [0]
    low = math.floor(min(powers))
    return [10.0**power for power in range(low, max(math.ceil(max(powers)), low + 1) + 1)]


def label(x: float, y: float, text: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x}" y="{y + 4}" text-anchor="{anchor}" {style}>{escape(text)}</text>'


def stroke(points: Iterable[Point], colour: str = "#dddddd", width: int = 1) -> str:
    path = " ".join(f"{x},{y}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def dot(x: float, y: float, colour: str, hollow: bool = False) -> str:
    fill = "white" if hollow else colour
    return f'<circle cx="{x}" cy="{y}" r="3.5" fill="{fill}" stroke="{colour}"/>'


def canvas(scale: Scale, title: str, bottom: float, parts: list[str]) -> str:
    axis = [label((scale.start + scale.end) / 2, bottom + 32, title, "middle")]
    for tick in scale.ticks:
        x = scale.at(tick)
        axis += [stroke([(x, MARGIN / 2), (x, bottom)]),
                 label(x, bottom + 12, shown(tick), "middle")]
    head = (f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 48}" '
            'font-family="sans-serif" font-size="12">')
    return "\n".join([head, '<rect width="100%" height="100%" fill="white"/>',
                      *axis, *parts, "</svg>\n"])


def spans(title: str, rows: list[Span]) -> str:
    """A line for each row, with a dot for each value."""
    if not rows:
        return ""
    scale = Scale(290, WIDTH - 130, decades(value for row in rows for value in row.values))
    parts, y, group = [], MARGIN / 2, ""
    for row in rows:
        if row.group != group:
            group, y = row.group, y + LINE + 4
            parts.append(label(10, y, group, style='font-weight="bold"'))
        y += LINE
        colour = COLOURS[0] if row.ours else COLOURS[1]
        places = sorted(scale.at(value) for value in row.values)
        parts += [label(20, y, row.label), stroke([(places[0], y), (places[-1], y)], colour, 2),
                  label(places[-1] + 8, y, row.remark, style='fill="#666666"')]
        parts += [dot(x, y, colour, bool(row.remark)) for x in places]
    return canvas(scale, title, y + LINE, parts)


def curves(across: str, upwards: str, series: dict[str, list[Point]], percent: bool = False) -> str:
    """The vertical axis is logarithmic too, unless it shows percentages."""
    points = [point for curve in series.values() for point in curve]
    if not points:
        return ""
    bottom = 320
    xs = Scale(70, WIDTH - 200, decades(x for x, _ in points))
    ticks = [0.0, 25.0, 50.0, 75.0, 100.0] if percent else decades(y for _, y in points)
    ys = Scale(bottom, MARGIN, ticks, not percent)
    parts = [label(10, 10, upwards)]
    for tick in ticks:
        y = ys.at(tick)
        parts += [stroke([(xs.start, y), (xs.end, y)]), label(xs.start - 6, y, shown(tick), "end")]
    for number, (name, curve) in enumerate(series.items()):
        colour, y = COLOURS[number % len(COLOURS)], MARGIN + number * LINE
        placed = [(xs.at(x), ys.at(height)) for x, height in curve]
        parts += [stroke(placed, colour, 2), dot(xs.end + 16, y, colour),
                  label(xs.end + 26, y, name)]
        parts += [] if percent else [dot(*point, colour) for point in placed]
    return canvas(xs, across, bottom, parts)
