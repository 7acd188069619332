"""A sample on disk: main.scxml, perhaps other.scxml, main.lurch, and perhaps main.trace."""

from pathlib import Path

from tests.generate.samples import Sample
from tests.generate.shape import chart_text
from tests.oracle.document import Document, document_read

SETTINGS = "main.lurch"
TRACE = "main.trace"


def lines_write(path: Path, lines: list[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines))


def sample_write(sample: Sample, directory: Path) -> None:
    for name in chart_names(directory):
        (directory / name).unlink()
    for root in sample.charts:
        (directory / f"{root.attrib['name']}.scxml").write_text(chart_text(root))
    lines_write(directory / SETTINGS, sample.settings)


def chart_names(directory: Path) -> list[str]:
    return sorted(path.name for path in directory.glob("*.scxml"))


def contents(directory: Path) -> list[str]:
    """The text of the settings and the charts, by which a result for them can be cached."""
    return [(directory / name).read_text() for name in [SETTINGS, *chart_names(directory)]]


def documents_read(directory: Path) -> list[Document]:
    return [document_read(directory / name) for name in chart_names(directory)]


def bare(state_id: str) -> str:
    """Generated ids are unique in a system, so the chart's name adds nothing."""
    return state_id.rpartition(".")[2]
