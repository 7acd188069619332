"""Copies the current results into the manual, so that no figure there is typed by hand.

usage: python3 -m tests.bench.publish RESULTS

A section goes between `<!-- bench NAME -->` and `<!-- end -->`. One that has no results keeps what
it had.
"""

import re
import shutil
import sys
from pathlib import Path

from tests.bench.options import PROJECT

PLACE = re.compile(r"(<!-- bench (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
PLOT = re.compile(r"\]\(([\w-]+\.svg)\)")


def fill(document: Path, results: Path, plots: Path) -> None:
    def link(plot: re.Match[str]) -> str:
        plots.mkdir(exist_ok=True)
        shutil.copyfile(results / plot[1], plots / plot[1])
        return f"]({(plots / plot[1]).relative_to(document.parent)})"

    def replace(place: re.Match[str]) -> str:
        source = results / f"{place[2]}.md"
        print(f"{document.name}: {place[2]} {'copied' if source.exists() else 'has no results'}")
        if not source.exists():
            return place[0]
        return f"{place[1]}\n{PLOT.sub(link, source.read_text())}\n{place[3]}"

    document.write_text(PLACE.sub(replace, document.read_text()))


if __name__ == "__main__":
    fill(PROJECT / "docs/benchmarks.md", Path(sys.argv[1]), PROJECT / "docs/plots")
