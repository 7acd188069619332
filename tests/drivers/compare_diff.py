"""Compares `lurch diff` with the oracle, on seeded edits of the examples and of random charts."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from pathlib import Path
from random import Random
from xml.etree import ElementTree

from tests.drivers.harness import Case, chosen, run_and_finish
from tests.drivers.product import PROJECT, Json, expect, expect_equal, lurch, replay, with_report
from tests.drivers.sample_files import bare, lines_write
from tests.generate import edits, samples
from tests.generate.samples import Sample
from tests.generate.shape import NAMESPACE, chart_text
from tests.oracle.appendix_d import Undefined, name_match
from tests.oracle.difference import Product, Stimulus, stimulated
from tests.oracle.document import document_read
from tests.oracle.moves import event_read
from tests.oracle.session import Livelock
from tests.oracle.settings import settings_read

CHARTS = ["old.scxml", "new.scxml"]
SETTINGS = "new.lurch"
MOST_PAIRS = 300
# The oracle infers no inputs, so each has the settings that lurch would infer, and a tick.
EXAMPLES = {
    "drawbridge.scxml": ["tick 2500", "internal barrier.down", "internal lift", "internal landed",
                         "internal span.up"],
    "clock.scxml": ["tick 500", "internal strike"],
    "make/turnstile.scxml": ["tick 5000", "closed", "input coin value=24..25", "input push"],
}


def example(random: Random) -> Sample:
    name = random.choice(sorted(EXAMPLES))
    root = ElementTree.parse(PROJECT / "examples" / name).getroot()
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    root.set("xmlns", NAMESPACE)
    return Sample([root], EXAMPLES[name])


def hosted(random: Random, *features: str) -> Sample:
    """Its inputs are inferred, and it sends to its host, calls it and asks it."""
    chosen_features = samples.features_pick(random, 0.3) - {"errors"} | {"open", *features}
    plan = samples.single_plan(random, chosen_features, random.randint(2, 7), 3)
    sample = samples.sample_to_search(random, [plan])
    edits.host_add(random, sample.charts[0])
    return sample


FAMILIES: dict[str, Callable[[Random], Sample]] = {
    "examples": example,
    "closed": samples.search_closed,
    "invokes": samples.search_invokes,
    "hosted": hosted,
    "timers": lambda random: hosted(random, "timers", "hurried"),
}


def product_read(directory: Path) -> Product:
    charts = [document_read(directory / name) for name in CHARTS]
    queries = [name for name in edits.QUERIES if name in (directory / CHARTS[0]).read_text()]
    product = Product(charts, settings_read(directory / SETTINGS), queries)
    old, new = ({(chart, each.event.name) for chart, heard in side.heard.items()
                 for each in side.inputs if name_match(heard, each.event.name)}
                for side in product.sides)
    if old != new and len(product.sides[0].heard) > 1:
        raise Undefined("an input is for other charts than it was")
    return product


def pair_draw(family: str, is_mutant: bool, random: Random, directory: Path) -> int | None:
    """Writes the files, and returns the oracle's answer for them."""
    while True:
        sample = FAMILIES[family](random)
        settings = [line for line in sample.settings if not line.startswith("races")] + ["races 0"]
        edited = deepcopy(sample.charts[0])
        if is_mutant:
            edits.mutate(random, edited)
        else:
            edits.disguise(random, edited, " ".join(s for s in settings if s.startswith("input")))
        for name, root in zip(CHARTS, [sample.charts[0], edited]):
            (directory / name).write_text(chart_text(root))
        lines_write(directory / SETTINGS, settings)
        try:
            length = product_read(directory).shortest(settings_read(directory / SETTINGS).tick,
                                                      MOST_PAIRS)
        except (Undefined, Livelock):
            continue
        # Most edits of a random chart show at once or never, and the others test more.
        if not is_mutant or (length or 0) > 1 or random.random() < (0.3 if length else 0.15):
            return length


def stimulus_read(label: str | None, top: str) -> Stimulus:
    if label is None or label.startswith("+"):
        return Stimulus(wait=int(label or 0))
    _, chart, line = label.split(" ", 2) if label.startswith("@to ") else ("", top, label)
    return Stimulus(event_read(line), chart)


def expect_trace_to_differ(difference: Json, directory: Path) -> None:
    """The oracle must show the report's states at each step, and differ only at the last."""
    product = product_read(directory)
    worlds = product.initial()
    steps = [difference["start"], *difference["steps"]]
    for step in steps:
        answers = {name: f"@guess {name}() = true" in step["choices"] for name in edits.QUERIES}
        stimulus = stimulus_read(step["label"], product.charts[0].name)
        worlds = tuple(stimulated(world, stimulus, answers) for world in worlds)
        expect_equal(product.differ(worlds), step is steps[-1], f"differing after {step['label']}")
        for side, world in zip(["old", "new"], worlds):
            expect_equal(sorted(map(bare, step[side]["active"])), world.atomic_states(), side)
    result = replay(CHARTS[1], "--states", trace=difference["new_trace"], directory=directory)
    if result.status == 0:
        last = sorted(map(bare, result.output.splitlines()[-1].split()))
        expect_equal(last, worlds[1].atomic_states(), "the states after a replay")
    result.expect_status(0, 1)


def expect_no_difference_between_ticks(directory: Path) -> None:
    """A result that is exact holds at moments that no tick gives."""
    try:
        tick = settings_read(directory / SETTINGS).tick * 2 // 5
        length = product_read(directory).shortest(tick, MOST_PAIRS)
    except (Undefined, Livelock):
        return
    expect_equal(length, None, "the length of a difference at a finer tick")


def seed_run(family: str, is_mutant: bool, seed: int, directory: Path) -> str:
    length = pair_draw(family, is_mutant, Random(f"diff {family} {is_mutant} {seed}"), directory)
    expect(is_mutant or length is None, "the disguise changed what the chart does")
    result, report = with_report(partial(lurch, "diff", *CHARTS), directory)
    result.expect_status(int(length is not None))
    if length is not None:
        expect_equal(report["difference"]["length"], length, "the length of the trace")
        expect_trace_to_differ(report["difference"], directory)
        return "mutants that differ"
    expect_equal(report["search"]["verdict"], "complete", "the verdict")
    if is_mutant and report["search"]["exact"]:
        expect_no_difference_between_ticks(directory)
    return "mutants that do not differ" if is_mutant else "disguises"


def cases(seeds: range = range(1, 2)) -> list[Case]:
    """Every third seed also has a disguise."""
    return [
        Case(f"diff-{kind}-{family}-seed-{seed}", partial(seed_run, family, kind == "mutant", seed))
        for family in FAMILIES
        for seed in seeds
        for kind in ["mutant", "disguise"][:1 + (seed % 3 == 1)]
    ]


if __name__ == "__main__":
    run_and_finish(chosen(cases, count=1))
