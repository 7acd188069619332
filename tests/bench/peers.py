"""The sections that set lurch against SPIN and NuSMV."""

from tests.bench import contest, models, spin
from tests.bench.attempt import Outcome
from tests.bench.contest import Entry
from tests.bench.page import Page, shown
from tests.bench.process import Absent, Desk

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
    optimised = [entry for entry in spins if entry.tool != spin.HASTY.name]
    for which, rivals in (("at -O2", optimised), ("at -O2 or -O0", spins)):
        if rivals:
            # A search that was cut off would have taken longer than it was given.
            cut = [entry for entry in rivals if entry.decided or "time-out" in entry.outcome]
            best = min(cut or rivals, key=lambda entry: entry.total)
            ratio = best.total / ours.total
            page.target(f"{name}: time of SPIN's best {which} over lurch's", "at least 2",
                        ("" if best.decided else "over ") + shown(ratio),
                        ours.decided and ratio >= 2)


def headline(page: Page, desk: Desk) -> None:
    entries = []
    page.text(models.provenance(desk))
    for name in filter(desk.options.wants, HEADLINE):
        own = desk.within(name)
        held = contest.hold(page, own, models.yardstick(own, name), ["native"])
        judge(page, name, held)
        entries += held
    contest.write(page, entries)


def families(page: Page, desk: Desk) -> None:
    entries = []
    for name in filter(desk.options.wants, FAMILIES):
        own = desk.within(name)
        entries += contest.hold(page, own, models.example(own, name), ["native", "export"])
    contest.write(page, entries)


def chart(page: Page, desk: Desk) -> None:
    charts = desk.options.chart
    if not charts:
        raise Absent("no chart was named")
    native = any(charts[0].with_suffix(suffix).exists() for suffix in (".pml", ".smv"))
    forms = ["native", "export"] if native else ["export"]
    contest.write(page, contest.hold(page, desk, models.Model(charts[0].name, charts), forms))
