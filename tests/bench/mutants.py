"""The competence study: how many seeded faults do walks find, when a complete search finds them?"""

import shutil
import sys
from dataclasses import dataclass
from itertools import combinations
from random import Random
from statistics import median

from tests.bench import lurch, models, plot
from tests.bench.models import Model
from tests.bench.mutation import Mutant, mutate
from tests.bench.page import Page, Row
from tests.bench.process import Broken, Desk

# Each model with claims beyond its own settings, so that more changes, and cycles too, are faults.
MODELS: dict[str, list[str]] = {
    "philosophers-safe 8": [
        *(f"invariant !(In('eating{i}') && In('eating{(i + 1) % 8}'))" for i in range(8)),
        "progress " + " || ".join(f"In('eating{i}')" for i in range(8))],
    "peterson-safe 3": [f"leads-to In('halfway{i}') ~> In('holding{i}')" for i in range(3)],
    "peterson-safe 4": [],
    "leader-safe 6": ["invariant leaders == 0 || In('elected0')", "progress leaders == 1"],
    "queens-safe 8": [],
    "tictactoe-safe 4": [],
    "controller-safe 2": [f"invariant !(In('{one}{i}_armed') && In('{other}{i}_armed'))"
                          for one, other in combinations(("hold", "track", "land"), 2)
                          for i in range(2)],
    "lock-safe 3": [],
}
MOST_DRAWS = 20  # for each detectable mutant that is wanted
TIMES = (0.001, 0.01, 0.1, 1)


@dataclass
class Trial:
    model: str
    mutant: Mutant
    truth: lurch.Report
    walk: lurch.Report | None  # only if the mutant is detectable

    @property
    def found(self) -> bool:
        return bool(self.walk and self.walk.errors)

    @property
    def undecided(self) -> bool:
        return not self.walk and self.truth.search["verdict"] != "complete"


def search(desk: Desk, model: Model, mode: str) -> lurch.Report:
    """Compiling is most of the study's cost. The budget is a count, so -O0 changes only times."""
    return lurch.check(desk, model, "--mode", mode, "--first", "--memory", 256,
                       compiler_flags="-O0", width=0)


def prepare(desk: Desk, name: str) -> Model:
    model = models.example(desk, name)
    with open(model.native(".lurch"), "a") as settings:
        settings.writelines(f"{claim}\n" for claim in MODELS[name])
    report = search(desk, model, "exhaust")
    if report.errors or report.search["verdict"] != "complete":
        raise Broken(f"{name} is not proved safe before it is changed")
    return model


def try_mutant(desk: Desk, original: Model, mutant: Mutant) -> Trial:
    desk = desk.within("mutant")
    model = Model(original.name, [desk.folder / "mutant.scxml"])
    model.charts[0].write_text(mutant.text)
    shutil.copyfile(original.native(".lurch"), desk.folder / "mutant.lurch")
    truth = search(desk, model, "exhaust")
    walk = search(desk, model, "walk") if truth.errors else None
    return Trial(original.name, mutant, truth, walk)


def study(desk: Desk) -> list[Trial]:
    """The models take turns until there are enough detectable mutants."""
    originals = [prepare(desk, name) for name in filter(desk.options.wants, MODELS)]
    random, trials, detectable = Random(1), dict[str, Trial](), 0
    for draw in range(MOST_DRAWS * desk.options.mutants):
        original = originals[draw % len(originals)]
        mutant = mutate(original.charts[0], random)
        if mutant.text not in trials:
            trials[mutant.text] = try_mutant(desk, original, mutant)
            detectable += bool(trials[mutant.text].walk)
        if draw % 25 == 24:
            print(f"  {detectable} detectable of {len(trials)}", file=sys.stderr, flush=True)
        if detectable == desk.options.mutants:
            break
    return list(trials.values())


def times_of(trials: list[Trial]) -> list[float]:
    return sorted(trial.walk.seconds for trial in trials if trial.walk and trial.found)


def tally(name: str, trials: list[Trial]) -> Row:
    times = times_of(trials)
    return [name, len(trials), sum(trial.undecided for trial in trials),
            sum(bool(trial.walk) for trial in trials), len(times),
            1000 * median(times) if times else None, 1000 * times[-1] if times else None]


def write_tallies(page: Page, trials: list[Trial]) -> None:
    heads = ["Mutants", "Undecided", "Detectable", "Found", "Median ms", "Most ms"]
    page.table("models", ["Model", *heads], [
        *(tally(name, [trial for trial in trials if trial.model == name])
          for name in dict.fromkeys(trial.model for trial in trials)), tally("All", trials)])
    page.table("operators", ["Change", *heads], [
        tally(name, [trial for trial in trials if trial.mutant.operator == name])
        for name in sorted({trial.mutant.operator for trial in trials})])
    page.data("runs", ["model", "change", "rule", "shortest", "found", "seconds", "steps"], [
        [trial.model, trial.mutant.change, trial.truth.errors[0]["rule"],
         trial.truth.errors[0]["length"], int(trial.found), trial.walk.seconds,
         trial.walk.search["steps"]] for trial in trials if trial.walk])


def write_misses(page: Page, trials: list[Trial]) -> None:
    misses: list[Row] = []
    for trial in trials:
        if trial.walk and not trial.found:
            name, fault = f"mutants-miss-{len(misses) + 1}.scxml", trial.truth.errors[0]
            (page.options.output / name).write_text(trial.mutant.text)
            misses.append([trial.model, trial.mutant.change, fault["rule"], fault["length"],
                           trial.walk.search["steps"], trial.walk.search["verdict"]])
    page.table("misses", ["Missed in", "Change", "Fault", "Shortest trace", "Steps walked",
                          "Verdict"], misses)
    if not misses:
        page.text("No detectable mutant was missed.")


def section(page: Page, desk: Desk) -> None:
    trials = study(desk)
    detectable, times = sum(bool(trial.walk) for trial in trials), times_of(trials)
    page.at_least("Detectable mutants", 200, detectable)
    page.at_least("Found by `--mode walk` in the default budget, %", 99,
                  100 * len(times) / detectable)
    write_tallies(page, trials)
    page.table("times", ["Within, s", "Found, %"],
               [[float(limit), 100 * sum(time <= limit for time in times) / detectable]
                for limit in TIMES])
    title = "Detectable mutants found, %"
    page.plot("times", title, plot.curves("Seconds of search", title, {
        "--mode walk": [(time, 100 * rank / detectable) for rank, time in enumerate(times, 1)]},
        percent=True))
    write_misses(page, trials)
