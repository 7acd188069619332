"""The results of one section: Markdown, with a CSV file for each table and an SVG for each plot."""

import csv
import datetime
import os
import platform
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tests.bench.options import Options
from tests.bench.process import Absent, Broken

Cell = str | int | float | None
Row = Sequence[Cell]


def shown(cell: Cell) -> str:
    """Measured values get three significant figures; counts get all of theirs."""
    if cell is None:
        return ""
    if isinstance(cell, str):
        return cell.replace("|", r"\|")
    if isinstance(cell, int):
        return f"{cell:,}"
    rounded = float(f"{cell:.3g}")
    return f"{rounded:,.0f}" if rounded >= 1000 else f"{rounded:.6f}".rstrip("0").rstrip(".")


def markdown_table(heads: Sequence[str], rows: Sequence[Row]) -> str:
    numeric = [any(isinstance(row[column], (int, float)) for row in rows)
               for column in range(len(heads))]
    lines = [list(heads), ["--:" if is_number else "---" for is_number in numeric]]
    lines += [[shown(cell) for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def hardware() -> str:
    facts = Path("/proc/cpuinfo").read_text()
    name = re.search(r"^model name\s*: (.*)", facts, re.MULTILINE)
    vectors = [flag.upper() for flag in ("avx2", "avx512f") if f" {flag} " in facts]
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return ", ".join([name[1] if name else platform.machine(), *vectors,
                      f"cores: {len(os.sched_getaffinity(0))}", f"{gigabytes:.0f} GB"])


class Page:
    def __init__(self, options: Options, name: str) -> None:
        self.options, self.name = options, name
        self.blocks: list[str] = []
        self.targets: list[Row] = []
        self.gaps: list[str] = []
        self.failed = False
        for stale in options.output.glob(f"{name}[-.]*"):
            stale.unlink()

    def text(self, paragraph: str) -> None:
        self.blocks.append(paragraph)

    def data(self, name: str, heads: Sequence[str], rows: Sequence[Row]) -> None:
        with open(self.options.output / f"{self.name}-{name}.csv", "w", newline="") as file:
            csv.writer(file).writerows([heads, *rows])

    def table(self, name: str, heads: Sequence[str], rows: Sequence[Row]) -> None:
        if rows:
            self.data(name, heads, rows)
            self.text(markdown_table(heads, rows))

    def plot(self, name: str, description: str, svg: str) -> None:
        if svg:
            (self.options.output / f"{self.name}-{name}.svg").write_text(svg)
            self.text(f"![{description}]({self.name}-{name}.svg)")

    def target(self, what: str, wanted: str, measured: Cell, met: bool | None) -> None:
        result = {True: "met", False: "**missed**", None: "needs a longer `CAP`"}[met]
        self.targets.append([what, wanted, shown(measured), result])

    def at_least(self, what: str, wanted: float, measured: float) -> None:
        self.target(what, f"at least {wanted:g}", measured, measured >= wanted)

    def at_most(self, what: str, wanted: float, measured: float) -> None:
        self.target(what, f"at most {wanted:g}", measured, measured <= wanted)

    @contextmanager
    def trying(self, what: str) -> Iterator[None]:
        """One measurement that is skipped or fails does not cost the others."""
        print(f"  {what}", file=sys.stderr, flush=True)
        try:
            yield
        except Absent as reason:
            self.gaps.append(f"- Skipped {what}: {reason}.")
        except Exception as reason:
            detail = reason if isinstance(reason, Broken) else repr(reason)
            self.gaps.append(f"- **Failed** {what}: {detail}.")
            self.failed = True

    def finish(self, tools: str) -> str:
        if self.targets:
            self.table("targets", ["Target", "Wanted", "Measured", "Result"], self.targets)
            self.blocks.insert(0, self.blocks.pop())
        if self.gaps:
            self.text("\n".join(self.gaps))
        clock = " Times are CPU times." if self.options.cpu_clock else ""
        self.text(f"From `{self.options.command}` on {datetime.date.today()}: {hardware()}; "
                  f"{tools}.{clock}")
        text = "\n\n".join(self.blocks) + "\n"
        (self.options.output / f"{self.name}.md").write_text(text)
        return text
