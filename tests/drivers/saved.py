"""Charts, scripts, settings and traces as people save them give the same result as clean ones.

usage: python3 -m tests.drivers.saved [PART_OF_A_NAME]...
"""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tests.drivers.caps import capped, chart_text, chart_write
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import Run, expect_equal, run

CHART = chart_text("""
  <script src="part.js"/>
  <state id="fermé">
    <transition event="open" cond="_event.data.by == who" target="ouvert">
      <assign location="load" expr="load + 0.5"/>
      <send event="shut" delay="1.5s"/>
    </transition>
  </state>
  <state id="ouvert"><transition event="shut" target="fermé"/></state>
""", '<?xml version="1.0" encoding="UTF-8"?>\n') + "\n"
FILES = {
    "chart.scxml": CHART,
    "part.js": "// who may open\nvar who = 'Zoë'\nvar load = 0\n",
    "chart.lurch": "# settings\ninput open by=Zoë,Bob when load < 2\ninvariant load < 0.75\n",
    "trace": '# twice\nopen {"by": "Zoë"}\n+1499.5\n+0.5\nopen {"by": "Zoë"}\n',
}
STATES = ["fermé", "ouvert", "ouvert", "fermé", "ouvert"]

FORMS: dict[str, Callable[[str], bytes]] = {
    "byte_order_mark": lambda text: text.encode("utf-8-sig"),
    "joined_files": lambda text: text.replace("\n", "\n\ufeff", 1).encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf_16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf_16_unmarked": lambda text: text.encode("utf-16-be"),
    "utf_16_big_endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "utf_32": lambda text: text.encode("utf-32"),
    "latin_1": lambda text: text.encode("latin-1"),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "trailing_spaces": lambda text: text.replace("\n", " \t \n").encode(),
    "no_last_newline": lambda text: text.rstrip().encode(),
    "blank_lines_first": lambda text: f"\n \n{text}".encode(),
}


def save(directory: Path, form: Callable[[str], bytes] = str.encode) -> None:
    for name, text in FILES.items():
        (directory / name).write_bytes(form(text))


def replay(directory: Path, folder: str = ".", **variables: str) -> Run:
    return capped("replay", f"{folder}/chart.scxml", "--trace", f"{folder}/trace", "--states",
                  "--json", "report.json", directory=directory, **variables)


def expect_the_clean_result(directory: Path, folder: str = ".", **variables: str) -> None:
    result = replay(directory, folder, **variables).expect_status(1)
    expect_equal((result.output.split(), result.errors), (STATES, ""), "states and complaints")
    [finding] = json.loads((directory / "report.json").read_text("utf-8"))["findings"]
    expect_equal(finding["message"].split(), "load < 0.75 is false".split(), "the finding")


def form_test(name: str, directory: Path) -> None:
    save(directory, FORMS[name])
    expect_the_clean_result(directory)


def test_spaces_and_accents_in_paths(directory: Path) -> None:
    folder = directory / "mon café 図"
    folder.mkdir()
    save(folder)
    expect_the_clean_result(directory, folder.name, LURCH_CACHE=str(folder), TMPDIR=str(folder))


def test_another_locale(directory: Path) -> None:
    """The machine may have no locale with a decimal comma, so this makes one."""
    characters = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
    (directory / "map").write_text(f"<code_set_name> ASCII\nCHARMAP\n{characters}END CHARMAP\n")
    numeric = 'decimal_point ","\nthousands_sep "."\ngrouping 3\n'
    (directory / "source").write_text(f"LC_NUMERIC\n{numeric}END LC_NUMERIC\n")
    run("localedef", "-c", "-f", "./map", "-i", "./source", "./comma",
        directory=directory)
    locale = {"LOCPATH": str(directory), "LC_ALL": "comma"}
    run("locale", "decimal_point", directory=directory, **locale).expect_text(",\n")
    save(directory)
    expect_the_clean_result(directory, ".", LURCH_CACHE="cache", **locale)


def test_lookalikes_are_pointed_out(directory: Path) -> None:
    for name, old, new, warning in (
        ("trace", "open ", "open\u00a0", "trace:2:5: warning: U+00A0 is not a plain space"),
        ("chart.lurch", "Bob", "“Bob”", "chart.lurch:2:19: warning: U+201C is a curly quote"),
    ):
        save(directory)
        (directory / name).write_text(FILES[name].replace(old, new), "utf-8")
        capped("replay", "chart.scxml", "--trace", "trace", "--dump",
               directory=directory).expect_text(warning)


def test_the_defaults_of_a_document_type_count(directory: Path) -> None:
    prolog = '<!DOCTYPE scxml [<!ATTLIST transition target CDATA "b">]>'
    chart = chart_write(directory, '<state id="a"><transition/></state><final id="b"/>', prolog)
    result = capped("replay", chart, "--trace", "-", "--states", directory=directory)
    expect_equal(result.expect_status(0).output, "b\n", "the states")


def cases() -> list[Case]:
    forms = [Case(f"saved-{name}", partial(form_test, name)) for name in FORMS]
    return forms + cases_in(__name__, "saved")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
