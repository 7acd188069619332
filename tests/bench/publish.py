"""Copies the current results into the manual, so that no figure there is typed by hand.

usage: python3 -m tests.bench.publish RESULTS

A section goes between `<!-- bench NAME -->` and `<!-- end -->`, and `<!-- bench NAME targets -->`
takes only its table of targets. One that has no results keeps what it had.
"""

import re
import shutil
import sys
from pathlib import Path

from tests.bench.options import PROJECT

PLACE = re.compile(r"(<!-- bench ([\w]+)( targets)? -->\n).*?(<!-- end -->)", re.DOTALL)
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
        text = source.read_text()
        text = text.split("\n\n")[0] + "\n" if place[3] else PLOT.sub(link, text)
        return f"{place[1]}\n{text}\n{place[4]}"

    document.write_text(PLACE.sub(replace, document.read_text()))


if __name__ == "__main__":
    for path in (PROJECT / "docs/benchmarks.md", PROJECT / "README.md"):
        if path.exists():
            fill(path, Path(sys.argv[1]), PROJECT / "docs/plots")
