"""Proofs on BEEM: against SPIN on BEEM's own Promela, and against NuSMV on the exports."""

from dataclasses import dataclass
from math import isclose
from statistics import geometric_mean

from tests.bench import lurch, models, nusmv, spin
from tests.bench.attempt import Census, Outcome
from tests.bench.page import Page, Row, shown
from tests.bench.process import Absent, Broken, Desk, program

LEAST_STATES, MOST_STATES = 1_000_000, 20_000_000
TOLERANCE = 0.1  # of the Promela form's count of states
LEAST_GAIN, MOST_BYTES, LEAST_THREAD_GAIN = 3, 48, 1.7
SPIN_HEADS = ["Model", "States", "lurch, millions a second", "On 2 threads", "Bytes a state",
              "pan's states", "pan, millions a second", "pan's bytes a state", "lurch over pan"]


@dataclass
class Match:
    name: str
    states: int  # as published
    ours: Census
    threaded: Census | None = None
    pan: Census | None = None

    @property
    def rival(self) -> Census | None:
        """pan's search, if it had about the same states to visit."""
        alike = self.pan and abs(self.pan.states - self.states) <= TOLERANCE * self.states
        return self.pan if alike else None

    def row(self) -> Row:
        ours, pan = self.ours, self.pan
        theirs: Row = [None] * 3
        if pan:
            theirs = [pan.states if pan.complete else "over 10% more", pan.rate / 1e6,
                      pan.bytes_a_state]
        return [self.name, self.states, ours.rate / 1e6,
                self.threaded.rate / 1e6 if self.threaded else None, ours.bytes_a_state, *theirs,
                ours.rate / self.rival.rate if self.rival else None]

    def losses(self) -> list[str]:
        ours, pan, lost = self.ours, self.rival, []
        if not ours.complete:
            lost.append(f"lurch stops at {ours.states:,} states")
        if pan and pan.rate > ours.rate:
            lost.append(f"pan is {shown(pan.rate / ours.rate)} times as fast")
        if pan and pan.bytes_a_state < ours.bytes_a_state:
            lost.append(f"lurch takes {shown(ours.bytes_a_state / pan.bytes_a_state)} times "
                        "pan's memory")
        if self.threaded and self.threaded.rate < ours.rate:
            lost.append("two threads are slower than one")
        return [f"- {self.name}: {'; '.join(lost)}."] if lost else []


def count_confirm(census: Census, published: int) -> Census:
    if census.complete and census.states != published:
        raise Broken(f"lurch counts {census.states:,} states, and BEEM {published:,}")
    return census


def match_hold(page: Page, desk: Desk, name: str, states: int) -> Match:
    """Where pan's count differs from the published one, lurch's may be either."""
    prove = lurch.prover(desk, models.beem(desk, name, "--count"))
    match = Match(name, states, prove(1))
    with page.trying(f"two threads on {name}"):
        if desk.options.cpu_clock:
            raise Absent("CPU time cannot show what they gain")
        match.threaded = count_confirm(prove(2), match.ours.states)
    with page.trying(f"pan on {name}"):
        match.pan = spin.census(desk, models.beem_file(desk, f"{name}.pm"),
                                int(states * (1 + TOLERANCE)))
    if not match.rival or match.rival.states != match.ours.states:
        count_confirm(match.ours, states)
    return match


def spin_judge(page: Page, matches: list[Match]) -> None:
    page.at_least("Models proved in the default `--memory`, with BEEM's count or pan's",
                  len(matches), sum(match.ours.complete for match in matches))
    alike = [(match, match.rival) for match in matches if match.rival]
    if not alike:
        return
    mean = f"geometric mean of {len(alike)}"
    page.at_least(f"States a second over pan's, {mean}", LEAST_GAIN,
                  geometric_mean(match.ours.rate / pan.rate for match, pan in alike))
    page.at_most(f"Bytes a state, {mean}", MOST_BYTES,
                 geometric_mean(match.ours.bytes_a_state for match, _ in alike))
    if gains := [match.threaded.rate / match.ours.rate for match, _ in alike if match.threaded]:
        page.at_least(f"Two threads over one, geometric mean of {len(gains)}", LEAST_THREAD_GAIN,
                      geometric_mean(gains))
    page.text(f"On those {len(alike)} models pan takes a geometric mean of "
              f"{shown(geometric_mean(pan.bytes_a_state for _, pan in alike))} bytes a state.")


def losses_write(page: Page, losses: list[str]) -> None:
    if losses:
        page.text("\n".join(["Where lurch loses:\n", *losses]))


def against_spin(page: Page, desk: Desk) -> None:
    program("spin")
    matches = []
    for name, states in sorted(models.beem_counts(desk).items()):
        if LEAST_STATES <= states <= MOST_STATES and desk.options.wants(name):
            with page.trying(f"lurch on {name}"):
                matches.append(match_hold(page, desk.within(name), name, states))
    page.table("rates", SPIN_HEADS, [match.row() for match in matches])
    spin_judge(page, matches)
    losses_write(page, [line for match in matches for line in match.losses()])


def against_nusmv(page: Page, desk: Desk) -> None:
    nusmv.executable()
    counts = models.beem_counts(desk)
    names = (sorted(filter(desk.options.wants, counts)) if desk.options.only
             else models.one_of_each_family(reversed(counts)))
    rows: list[Row] = []
    losses, finished = [], 0
    for name in names:
        with page.trying(name):
            own = desk.within(name)
            model = models.beem(own, name, "--count")
            report = lurch.check(own, model, "--mode", "exhaust", cold=True)
            ours = count_confirm(report.census, counts[name])
            theirs, found = nusmv.count(own, lurch.export(own, model, "smv"))
            if isinstance(found, float) and not isclose(found, counts[name], rel_tol=5e-6):
                raise Broken(f"NuSMV counts {found:,.0f} states, and BEEM {counts[name]:,}")
            rows.append([name, counts[name], report.run.seconds if ours.complete else "not proved",
                         ours.megabytes,
                         found.value if isinstance(found, Outcome) else theirs.seconds,
                         theirs.megabytes])
            if isinstance(found, float):
                finished += 1
                if not ours.complete or theirs.seconds < report.run.seconds:
                    losses.append(f"- {name}: NuSMV takes {shown(theirs.seconds)} s.")
    page.text(f"NuSMV finishes {finished} of {len(rows)} models in {desk.options.cap:g} s each, "
              "and has BEEM's count of states on each of those.")
    page.table("times", ["Model", "States", "lurch, s", "Peak MB", "NuSMV, s", "NuSMV's peak MB"],
               rows)
    losses_write(page, losses)
