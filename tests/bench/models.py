"""The models to measure: the project's families, the yardsticks, BEEM, and a user's chart."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tests.bench.options import PROJECT
from tests.bench.process import Absent, Desk
from tests.drivers.conformance import table_read

YARDSTICK_FAMILIES = ("philosophers", "philosophers-safe", "queens", "peterson", "peterson-safe")


@dataclass
class Model:
    name: str
    charts: list[Path]

    def native(self, suffix: str) -> Path:
        path = self.charts[0].with_suffix(suffix)
        if not path.exists():
            raise Absent(f"there is no {path.name} beside the chart")
        return path

    def with_events(self) -> "Model":
        chart = self.charts[0]
        return Model(f"{self.name}, events", [chart.with_stem(f"{chart.stem}-events")])


def generated(desk: Desk, name: str, *generator: object) -> Model:
    family, size = name.split()
    stem = desk.folder / f"{family}-{size}"
    desk.run(*generator, family, size, stem).checked(f"generating {name}")
    return Model(name, [stem.with_suffix(".scxml")])


def example(desk: Desk, name: str) -> Model:
    """`name` is a family and a size, such as "queens 8"."""
    return generated(desk, name, PROJECT / "examples/families/generate")


def yardstick(desk: Desk, name: str) -> Model:
    """The yardstick of that name if there is one, and otherwise the project's reconstruction."""
    script = desk.options.suites / "yardsticks/models.py"
    if script.exists() and name.split()[0] in YARDSTICK_FAMILIES:
        return generated(desk, name, sys.executable, "-B", script)
    return example(desk, name)


def beem_counts(desk: Desk) -> dict[str, int]:
    """The published counts of states, from the least."""
    if not desk.options.beem:
        raise Absent("BEEM=DIR does not name the folder that holds the models")
    rows = table_read(suite_file(desk, "beem/ANSWERS.tsv"))
    counts = [(int(row["answer"]), row["model"]) for row in rows if row["question"] == "count"]
    return {name: count for count, name in sorted(counts)}


def one_of_each_family(names: Iterable[str]) -> list[str]:
    """The last of each family of BEEM."""
    return sorted({name.split(".")[0]: name for name in names}.values())


def beem_file(desk: Desk, name: str) -> Path:
    for path in desk.options.beem.rglob(name) if desk.options.beem else []:
        return path
    raise Absent(f"`BEEM` has no `{name}`")


def beem(desk: Desk, name: str, *flags: str) -> Model:
    desk.run(sys.executable, suite_file(desk, "beem/translate.py"), beem_file(desk, f"{name}.dve"),
             "model", *flags).checked("translate.py")
    return Model(name, [desk.folder / "model.scxml"])


def provenance(desk: Desk) -> str:
    if (desk.options.suites / "yardsticks/models.py").exists():
        return "Philosophers, queens and Peterson come from `yardsticks/models.py` in `SUITES`."
    return "`SUITES` has no yardsticks, so the models come from `examples/families`."


def suite_file(desk: Desk, path: str) -> Path:
    found = desk.options.suites / path
    if not found.exists():
        raise Absent(f"`SUITES` has no `{path}`")
    return found
