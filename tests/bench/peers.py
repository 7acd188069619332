"""The sections that set lurch against SPIN and NuSMV."""

from tests.bench import contest, models
from tests.bench.attempt import Outcome
from tests.bench.contest import Entry
from tests.bench.page import Page, shown
from tests.bench.process import Absent, Broken, Desk

HEADLINE = ["philosophers 200", "queens 100", "peterson 8"]
FAMILIES = ["philosophers 50", "queens 20", "tictactoe 8", "leader-sleepy 12", "peterson 5",
            "lock 40", "controller 40", "peterson-safe 4"]


def judge(page: Page, name: str, entries: list[Entry]) -> None:
    if not entries or entries[0].tool != "lurch":
        return
    ours = entries[0]
    everywhere = all(attempt.outcome == Outcome.FOUND for attempt in ours.attempts)
    page.target(f"{name}: lurch finds the fault", "on every seed", ours.outcome, everywhere)
    spins = [entry for entry in entries if entry.tool.startswith("SPIN")]
    if spins:
        judge_ratio(page, f"{name}: time of SPIN's best over lurch's", ours, spins, 5)
    if entries[1:]:
        judge_ratio(page, f"{name}: time of any peer over lurch's", ours, entries[1:], 1)


def judge_ratio(page: Page, what: str, ours: Entry, rivals: list[Entry], least: int) -> None:
    """A search that was cut off would have taken longer, so its time is a lower bound."""
    hopeful = [entry for entry in rivals if entry.decided or "time-out" in entry.outcome]
    best = min(hopeful or rivals, key=lambda entry: entry.total)
    ratio = best.total / ours.total
    measured = ("" if best.decided else "over ") + shown(ratio)
    lost = not ours.decided or any(e.decided and e.total < least * ours.total for e in rivals)
    page.target(what, f"at least {least}", measured, False if lost else ratio >= least or None)


def agreed(page: Page, name: str, entries: list[Entry]) -> list[Entry]:
    with page.trying(f"agreement on {name}"):
        if contest.disagree(entries):
            raise Broken("one tool found a fault where another proved that there is none")
    return entries


def headline(page: Page, desk: Desk) -> None:
    entries = []
    page.text(models.provenance(desk))
    for name in filter(desk.options.wants, HEADLINE):
        own = desk.within(name)
        held = contest.hold(page, own, models.yardstick(own, name), ["native"])
        judge(page, name, held)
        entries += agreed(page, name, held)
    contest.write(page, entries)


def families(page: Page, desk: Desk) -> None:
    entries = []
    for name in filter(desk.options.wants, FAMILIES):
        own = desk.within(name)
        held = contest.hold(page, own, models.example(own, name), ["native", "export"])
        if held[1:] and held[0].tool == "lurch":
            judge_ratio(page, f"{name}: time of any peer over lurch's", held[0], held[1:], 1)
        entries += agreed(page, name, held)
    contest.write(page, entries)


def chart(page: Page, desk: Desk) -> None:
    charts = desk.options.chart
    if not charts:
        raise Absent("no chart was named")
    native = any(charts[0].with_suffix(suffix).exists() for suffix in (".pml", ".smv"))
    forms = ["native", "export"] if native else ["export"]
    entries = contest.hold(page, desk, models.Model(charts[0].name, charts), forms)
    contest.write(page, entries)
    if contest.disagree(entries):
        page.text("The outcomes differ. Here the peers look for no cycles, and lurch counts no "
                  "warning, such as a sink, as a fault.")
