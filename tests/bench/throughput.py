"""Rates: the two engines against the yardsticks, pan and Qt, and on more threads and ranks."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from tests.bench import lurch, models, plot, spin
from tests.bench.models import Model
from tests.bench.options import PROJECT, cores
from tests.bench.page import Page, shown
from tests.bench.process import Absent, Broken, Desk, program

Meter = Callable[[], float]  # measures a rate once
TABLE = "philosophers-safe 20"
EVENTS, PETERSON, CONTROLLER = f"{TABLE}, events", "peterson-safe 6", "controller-safe 40"
WILD = {
    "morseNull": "wild/alexzhornyak+SCXML-tutorial/Examples/Qt/Morse/Src/morseNull.scxml",
    "pinball": "wild/alexzhornyak+ScxmlEditor-Tutorial/Examples/pinball.scxml",
}
BOLERO = "wild/alexzhornyak+SCXML-tutorial/Examples/Qt/SkodaBoleroInfotainment/Model/bolero.scxml"
WAIT_MS = {"morseNull": 100, "pinball": 300}  # the tick that lurch chooses for each
TARGETS = [  # a model, a rate, the rate that it is divided by, and the least ratio
    (TABLE, "scalar", "scalar.c", 0.8),
    (TABLE, "scalar, 2 threads", "scalar", 1.8),
    (TABLE, "scalar, 2 ranks", "scalar", 1.8),
    (TABLE, "lanes", "lanes.c", 0.6),
    (TABLE, "lanes", "pan", 1000),
    (TABLE, "lanes, 2 threads", "lanes", 1.8),
    (EVENTS, "lanes", "scalar", 3),
    (PETERSON, "lanes", "scalar", 3),
    (CONTROLLER, "lanes", "scalar", 10),
    ("morseNull", "scalar", "Qt", 100),
    ("pinball", "scalar", "Qt", 100),
]
OTHER_RATIOS = [(TABLE, "lanes", "scalar"), (TABLE, "scalar", "pan"),
                (TABLE, "scalar, 2 checks", "scalar"), (TABLE, "lanes, 2 checks", "lanes")]


def walker(desk: Desk, model: Model, engine: str, *, jobs: int = 1, ranks: int = 1,
           processes: int = 1, strategy: str = "uniform", count: str = "transitions") -> Meter:
    width = jobs * ranks * processes
    if len(cores(width)) < width:
        raise Absent(f"there are fewer than {width} cores")
    launcher = lurch.mpi_launcher(ranks) if ranks > 1 else []
    command: list[object] = [desk.options.lurch, "check", *model.charts, "--engine", engine]
    cache = {"LURCH_CACHE": str(desk.folder / "cache")}
    if launcher:
        command = [*launcher, lurch.build(desk, model, "--engine", engine, "--mpi"),
                   "--engine", engine]
    else:  # this leaves the optimised code in the cache
        lurch.report_of(desk, *command, "--mode", "walk", "--paths", 1, "--depth", 1,
                        environment=cache | {"LURCH_TIERS": "0"})

    def measure() -> float:
        report = lurch.report_of(
            desk, *command, "--mode", "walk", "--strategy", strategy, "--depth", 1000,
            "--time", desk.options.seconds, "--jobs", jobs, width=width, environment=cache)
        if report.search["engine"] != engine:
            raise Broken(f"the {engine} engine had no turn in {desk.options.seconds:g} s")
        return report.rate(count)
    return measure


def two_walkers(desk: Desk, model: Model, engine: str) -> Meter:
    """They share nothing, so this is the most that the machine would let two threads give."""
    meters = [walker(desk.within(f"{engine} {at}"), model, engine, processes=2) for at in range(2)]

    def measure() -> float:
        with ThreadPoolExecutor(len(meters)) as pool:
            runs = [pool.submit(meter) for meter in meters]
        return sum(run.result() for run in runs)
    return measure


def yardstick(desk: Desk, name: str) -> Meter:
    source = models.suite_file(desk, f"yardsticks/{name}")
    desk.run("cc", "-O2", "-march=native", source, "-o", source.stem).checked(f"compiling {name}")
    return lambda: float(desk.run(f"./{source.stem}").checked(name).output)


def pan(desk: Desk, model: Model) -> Meter:
    verifier = spin.build(desk, model.native(".pml"), spin.NATIVE)

    def measure() -> float:
        run = verifier.run(cap=2 + desk.options.seconds, depth=3_000_000)
        fired = spin.figure(run, "# transitions")
        if not fired:
            raise Broken("pan had not begun its search when the time ran out")
        return fired / spin.search_seconds(run)
    return measure


def qt(desk: Desk, model: Model) -> Meter:
    clock = models.suite_file(desk, "oracle/qt_replay.cpp")
    flags = desk.run(program("pkg-config"), "--cflags", "--libs", "Qt6Scxml", "Qt6Core")
    if flags.status != 0:
        raise Absent("Qt 6 with its SCXML module is not installed")
    if not (desk.folder / "qt_rate").exists():
        desk.run(program("c++"), "-std=c++17", "-O1", "-fPIC", f"-I{clock.parent}",
                 PROJECT / "tests/bench/qt_rate.cpp", "-o", "qt_rate",
                 *flags.output.split()).checked("compiling qt_rate.cpp")
    checker = lurch.build(desk, model)
    inputs = lurch.report_of(desk, checker, "--mode", "walk", "--paths", 1).inputs
    command = ["./qt_rate", model.charts[0], desk.options.seconds, WAIT_MS[model.name], *inputs]
    return lambda: float(desk.run(*command).checked("qt_rate").output.split()[-1])


def load(desk: Desk, name: str) -> Model:
    if name in WILD:
        return Model(name, [models.suite_file(desk, WILD[name])])
    return load(desk, TABLE).with_events() if name == EVENTS else models.yardstick(desk, name)


def recipes(desk: Desk, name: str) -> dict[str, Callable[[Model], Meter]]:
    if name in WILD:
        return {"scalar": lambda model: walker(desk, model, "scalar", count="steps"),
                "Qt": lambda model: qt(desk, model)}
    engines: dict[str, Callable[[Model], Meter]] = {
        "scalar": lambda model: walker(desk, model, "scalar"),
        "lanes": lambda model: walker(desk, model, "lanes")}
    return engines if name != TABLE else engines | {
        "scalar, guided": lambda model: walker(desk, model, "scalar", strategy="auto"),
        "scalar, 2 threads": lambda model: walker(desk, model, "scalar", jobs=2),
        "scalar, 2 checks": lambda model: two_walkers(desk, model, "scalar"),
        "scalar, 2 ranks": lambda model: walker(desk, model, "scalar", ranks=2),
        "lanes, 2 threads": lambda model: walker(desk, model, "lanes", jobs=2),
        "lanes, 2 checks": lambda model: two_walkers(desk, model, "lanes"),
        "scalar.c": lambda _: yardstick(desk, "scalar.c"),
        "lanes.c": lambda _: yardstick(desk, "lanes.c"),
        "pan": lambda model: pan(desk, model)}


def measure(page: Page, desk: Desk, name: str) -> dict[str, list[float]]:
    """The meters take turns, so that a drift in the machine's speed touches them all."""
    model, meters = load(desk, name), {}
    rates: dict[str, list[float]] = {}
    for tool, recipe in recipes(desk, name).items():
        with page.trying(f"{tool} on {name}"):
            meter = recipe(model)
            rates[tool], meters[tool] = [meter()], meter
    for _ in range(1, desk.options.repeats):
        for tool, meter in meters.items():
            rates[tool].append(meter())
    return rates


def write(page: Page, rates: dict[tuple[str, str], list[float]]) -> None:
    def ratio(model: str, above: str, below: str) -> float | None:
        both = (model, above) in rates and (model, below) in rates
        return median(rates[model, above]) / median(rates[model, below]) if both else None

    for model, above, below, least in TARGETS:
        if measured := ratio(model, above, below):
            page.at_least(f"{model}: {above} over {below}", least, measured)
    page.table("rates", ["Model", "Run by", "Counts", "Millions a second", "Least", "Most"],
               [[model, tool, "events" if model in WILD else "transitions", median(values) / 1e6,
                 min(values) / 1e6, max(values) / 1e6] for (model, tool), values in rates.items()])
    if others := [f"{above} over {below} is {shown(measured)}"
                  for model, above, below in OTHER_RATIOS
                  if (measured := ratio(model, above, below))]:
        page.text(f"On {TABLE}, {'; '.join(others)}.")
    title = "Millions of transitions or events a second"
    page.plot("rates", title, plot.spans(title, [
        plot.Span(model, tool, [value / 1e6 for value in values],
                  ours=tool.split(",")[0] in ("scalar", "lanes"))
        for (model, tool), values in rates.items()]))


def section(page: Page, desk: Desk) -> None:
    page.text(models.provenance(desk))
    rates: dict[tuple[str, str], list[float]] = {}
    for name in filter(desk.options.wants, [TABLE, EVENTS, PETERSON, CONTROLLER, *WILD]):
        with page.trying(name):
            rates |= {(name, tool): values for tool, values in measure(page, desk, name).items()}
    write(page, rates)
    if desk.options.wants("bolero"):
        with page.trying("bolero"):
            model = Model("bolero", [models.suite_file(desk, BOLERO)])
            meter = walker(desk, model, "scalar", strategy="auto", count="steps")
            page.at_least("bolero: steps a second", 500_000,
                          median(meter() for _ in range(desk.options.repeats)))
    for engine in ("scalar", "lanes") if desk.options.wants(TABLE) else ():
        with page.trying(f"paths a second, {engine}"):
            paths = walker(desk, load(desk, TABLE), engine, count="paths")()
            page.text(f"At depth 1,000 on one core, `--engine {engine}` walks {shown(paths)} paths "
                      f"a second through {TABLE}.")
