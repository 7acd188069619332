"""Lurch and its peers on the same models, under the same caps."""

from collections import Counter
from dataclasses import dataclass
from statistics import median

from tests.bench import lurch, nusmv, plot, spin
from tests.bench.attempt import Attempt, Outcome
from tests.bench.models import Model
from tests.bench.page import Page, Row, shown
from tests.bench.process import Broken, Desk, program

SETUPS = [spin.DEFAULT, spin.BREADTH_FIRST, spin.RANDOMISED, spin.HASTY]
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


def hold(page: Page, desk: Desk, model: Model, forms: list[str]) -> list[Entry]:
    """Each form is "native" or "export". Only the randomised searches run for several seeds."""
    seeds = range(1, desk.options.seeds + 1)
    entries = []
    with page.trying(f"lurch on {model.name}"):
        attempts = [lurch.hunt(desk, model, seed) for seed in seeds]
        entries.append(Entry(model.name, "lurch", "chart", attempts))
    for form in forms:
        native = form == "native"
        with page.trying(f"SPIN on {model.name} ({form})"):
            program("spin")
            source = model.native(".pml") if native else lurch.export(desk, model, "promela")
            for setup in SETUPS:
                pan = spin.build(desk, source, setup)
                attempts = [spin.hunt(pan, seed) for seed in (seeds if setup.seeded else [1])]
                entries.append(Entry(model.name, setup.name, form, attempts))
        with page.trying(f"NuSMV on {model.name} ({form})"):
            nusmv.executable()
            source = model.native(".smv") if native else lurch.export(desk, model, "smv")
            for engine in nusmv.SCRIPTS:
                entries.append(Entry(model.name, engine, form, [nusmv.hunt(desk, source, engine)]))
    with page.trying(f"agreement on {model.name}"):
        outcomes = {attempt.outcome for entry in entries for attempt in entry.attempts}
        if {Outcome.FOUND, Outcome.PROVED} <= outcomes:
            raise Broken("one tool found a fault where another proved that there is none")
    return entries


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
              f"for randomised searches are medians of {options.seeds} seeds.")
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
