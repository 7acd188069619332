"""Lurch and its peers on the same models, under the same caps."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from tests.bench import lurch, nusmv, plot, spin
from tests.bench.attempt import Attempt, Outcome
from tests.bench.models import Model
from tests.bench.page import Page, Row, shown
from tests.bench.process import Desk, program

HEADS = ["Model", "Tool", "Form", "Outcome", "Generate and compile, s", "Search, s",
         "Search, least to most", "Total, s", "Peak MB", "Trace steps"]


@dataclass
class Entry:
    model: str
    tool: str
    form: str
    attempts: list[Attempt]

    @property
    def total(self) -> float:
        return median(attempt.total for attempt in self.attempts)

    @property
    def decided(self) -> bool:
        """Whether most seeds reached an answer, so that the median time is that of one."""
        return 2 * sum(attempt.decided for attempt in self.attempts) > len(self.attempts)

    @property
    def outcome(self) -> str:
        counts = Counter(attempt.outcome.value for attempt in self.attempts)
        return ", ".join(name if len(self.attempts) == 1 else f"{name} {count}/{len(self.attempts)}"
                         for name, count in counts.most_common())

    def row(self) -> Row:
        searches = [attempt.search for attempt in self.attempts]
        lengths = [attempt.length for attempt in self.attempts if attempt.length is not None]
        spread = f"{shown(min(searches))} to {shown(max(searches))}" if searches[1:] else ""
        return [self.model, self.tool, self.form, self.outcome,
                median(attempt.build for attempt in self.attempts) or None, median(searches),
                spread, self.total, max(attempt.megabytes for attempt in self.attempts),
                round(median(lengths)) if lengths else None]


def spin_entries(desk: Desk, model: Model, form: str) -> Iterator[Entry]:
    program("spin")
    source = model.native(".pml") if form == "native" else lurch.export(desk, model, "promela")

    def entry(setup: spin.Setup) -> Entry:
        pan = spin.build(desk, source, setup)
        seeds = range(1, 1 + (desk.options.seeds if setup.seeded and pan.ready else 1))
        return Entry(model.name, setup.name, form, [spin.hunt(pan, seed) for seed in seeds])

    first = entry(spin.DEFAULT)
    yield first
    if first.attempts[0].outcome != Outcome.BUILD_TIME_OUT:  # or else so would the others
        yield entry(spin.BREADTH_FIRST)
        yield (randomised := entry(spin.RANDOMISED))
        if not randomised.decided:  # and the same search at -O0 is only slower
            return
    yield entry(spin.HASTY)


def nusmv_entries(desk: Desk, model: Model, form: str) -> Iterator[Entry]:
    nusmv.executable()
    if form == "native":
        source, flags = model.native(".smv"), []
    else:  # an export leaves the order of its variables to NuSMV
        source, flags = nusmv.joined(lurch.export(desk, model, "smv")), ["-dynamic"]
    for engine in nusmv.SCRIPTS:
        yield Entry(model.name, engine, form, [nusmv.hunt(desk, source, engine, *flags)])


def hold(page: Page, desk: Desk, model: Model, forms: list[str]) -> list[Entry]:
    """Each form is "native" or "export". Only the randomised searches run for several seeds."""
    entries = []
    with page.trying(f"lurch on {model.name}"):
        attempts = [lurch.hunt(desk, model, seed + 1) for seed in range(desk.options.seeds)]
        entries.append(Entry(model.name, "lurch", "chart", attempts))
    for form in forms:
        for tool, entries_of in (("SPIN", spin_entries), ("NuSMV", nusmv_entries)):
            with page.trying(f"{tool} on {model.name} ({form})"):
                entries.extend(entries_of(desk, model, form))
    return entries


def disagree(entries: list[Entry]) -> bool:
    outcomes = {attempt.outcome for entry in entries for attempt in entry.attempts}
    return {Outcome.FOUND, Outcome.PROVED} <= outcomes


def losses(entries: list[Entry]) -> list[str]:
    """For each model, the quickest peer, if it had an answer before lurch did."""
    lines = []
    for ours in (entry for entry in entries if entry.tool == "lurch"):
        rivals = [entry for entry in entries
                  if entry.model == ours.model and entry is not ours and entry.decided]
        best = min(rivals, key=lambda entry: entry.total, default=None)
        if best and (not ours.decided or best.total < ours.total):
            mine = f"takes {shown(ours.total)} s" if ours.decided else "has no answer"
            lines.append(f"- {ours.model}: {best.tool} takes {shown(best.total)} s on the "
                         f"{best.form} form, and lurch {mine}.")
    return lines


def write(page: Page, entries: list[Entry]) -> None:
    options = page.options
    page.text(f"Each search has {options.cap:g} s and {options.memory:,} MB on one core. Figures "
              f"for randomised searches are medians over seeds 1 to {options.seeds}.")
    page.table("summary", HEADS, [entry.row() for entry in entries])
    page.data("runs", ["model", "tool", "form", "seed", "outcome", "build seconds",
                       "search seconds", "megabytes", "trace steps"],
              [[entry.model, entry.tool, entry.form, seed, attempt.outcome.value, attempt.build,
                attempt.search, attempt.megabytes, attempt.length]
               for entry in entries for seed, attempt in enumerate(entry.attempts, 1)])
    title = "Seconds from the file to an answer"
    page.plot("times", title, plot.spans(title, [
        plot.Span(entry.model, entry.tool + (", export" if entry.form == "export" else ""),
                  [attempt.total for attempt in entry.attempts], entry.tool == "lurch",
                  "" if entry.decided else entry.outcome) for entry in entries]))
    if lost := losses(entries):
        page.text("\n".join(["Where lurch loses:\n", *lost]))
