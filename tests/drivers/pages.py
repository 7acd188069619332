"""Reading the manual: its pages, their blocks of code, and the commands in those."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from tests.drivers.product import PROJECT

MAN_PAGE = PROJECT / "packaging/lurch.1.in"
FENCED = r"^(?P<fence> *(?:```|~~~))(?P<language>.*)\n(?P<fenced>(?s:.*?))^(?P=fence)$"
INDENTED = r"^(?P<above>(?:#.*)?\n)(?P<indented>(?:(?:    |\t).*\n+)+)"
BLOCK = re.compile(f"{FENCED}|{INDENTED}", re.MULTILINE)
# A line, with its here-document or the lines that continue it.
COMMAND = re.compile(r"^.*<<'(\w+)'\n(?s:.*?)^\1$|^(?:.*\\\n)*.+", re.MULTILINE)
ROFF_ESCAPES = {r"\-": "-", r"\(aq": "'", r"\(ti": "~", r"\e": "\\"}


@dataclass
class Block:
    language: str
    text: str

    def commands(self) -> list[str]:
        return [found[0] for found in COMMAND.finditer(self.text)]


def markdown_pages(top: Path = PROJECT) -> list[Path]:
    return [top / "README.md", *sorted(top.glob("docs/*.md")), top / "examples/README.md"]


def roff_plain(text: str) -> str:
    for escape, meaning in ROFF_ESCAPES.items():
        text = text.replace(escape, meaning)
    return text


def blocks_of(page: Path) -> list[Block]:
    """A block that names no language holds commands. In roff, a first comment names it."""
    text = page.read_text("utf-8")
    if page == MAN_PAGE:
        examples = re.findall(r'(?ms)^\.EX\n(?:\.\\" (\w+)\n)?(.*?)^\.EE', text)
        return [Block(language or "sh", roff_plain(body)) for language, body in examples]
    return [
        Block(found["language"] or "sh", textwrap.dedent(found["fenced"] or found["indented"]))
        for found in BLOCK.finditer(text)
    ]


def prose_of(page: Path) -> str:
    return BLOCK.sub(r"\g<above>", page.read_text("utf-8"))


def spans_of(page: Path) -> list[str]:
    """The code within sentences and tables."""
    return re.findall(r"`([^`]+)`", prose_of(page))


def links_of(page: Path) -> list[str]:
    return re.findall(r"\]\(([^)]+)\)", re.sub(r"`[^`]+`", "", prose_of(page)))


def anchors_of(page: Path) -> list[str]:
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
