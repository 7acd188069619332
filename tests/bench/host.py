"""The cost of the user's C: one filter written in a chart's script, in C, and in SPIN's c_code."""

from pathlib import Path
from statistics import median

from tests.bench import spin, throughput
from tests.bench.models import Model
from tests.bench.page import Page
from tests.bench.process import Desk

SMALL, LARGE = 256, 2560  # bytes of static data
READINGS = (0, 3, 7, 12)

# A moving sum with an alarm. Each event calls one function in a guard, and one in an action.
CHART = """<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">
  <script>{script}</script>
  <state id="calm">{calm}</state>
  <state id="alarmed">{alarmed}</state>
</scxml>
"""
TRANSITIONS = """
    <transition event="read{reading}" cond="{test}" target="{other}">
      <script>add({reading});</script>
    </transition>
    <transition event="read{reading}"><script>add({reading});</script></transition>"""
FUNCTIONS = """
{void} add({int}reading) {{
    sum = sum + reading - window[next];
    window[next] = reading;
    next = (next + 1) % {cells};
}}
{boolean} is_high({nothing}) {{ return sum > {limit}; }}
"""
PROMELA = """c_decl {{ {data} }}
c_track "window" "sizeof window"
c_track "&sum" "sizeof sum"
c_track "&next" "sizeof next"
c_code {{ {functions} }}
bool alarmed;
active proctype filter() {{
    do
{options}
    od
}}
"""
OPTION = "    :: c_code {{ now.alarmed = is_high(); add({reading}); }}\n"


def cells_in(size: int) -> int:
    """The sum and the index take the rest."""
    return size // 4 - 2


def functions(size: int, in_c: bool) -> str:
    words = ("void", "int ", "_Bool", "void") if in_c else ("function", "", "function", "")
    return FUNCTIONS.format(**dict(zip(("void", "int", "boolean", "nothing"), words)),
                            cells=cells_in(size), limit=5 * cells_in(size))


def c_data(size: int) -> str:
    return f"static int window[{cells_in(size)}], sum, next;"


def written(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def model(desk: Desk, size: int, in_c: bool) -> Model:
    def state(test: str, other: str) -> str:
        return "".join(TRANSITIONS.format(reading=each, test=test, other=other)
                       for each in READINGS)

    name = f"filter_{size}_{'c' if in_c else 'script'}"
    script = f"var window = {[0] * cells_in(size)}, sum = 0, next = 0; {functions(size, False)}"
    files = [written(desk.folder / f"{name}.scxml", CHART.format(
        script="" if in_c else script, calm=state("is_high()", "alarmed"),
        alarmed=state("!is_high()", "calm")))]
    if in_c:
        files.append(written(desk.folder / f"{name}.c", c_data(size) + functions(size, True)))
    return Model(name, files)


def pan(desk: Desk, size: int) -> throughput.Meter:
    """With a bit for each state, as that is nearest to a walk, which stores none."""
    source = written(desk.folder / "filter.pml", PROMELA.format(
        data=c_data(size), functions=functions(size, True),
        options="".join(OPTION.format(reading=each) for each in READINGS)))
    setup = spin.Setup("SPIN bitstate", (*spin.NATIVE.compiler_flags, *spin.BITSTATE), seeded=True)
    verifier = spin.build(desk.within(f"spin {size}"), source, setup)

    def measure() -> float:
        run = verifier.run("-w30", cap=1 + desk.options.seconds, depth=1000)
        return spin.figure(run, "# transitions") / spin.search_seconds(run)
    return measure


def section(page: Page, desk: Desk) -> None:
    meters: dict[tuple[str, int], throughput.Meter] = {}
    for way, size in (("script", SMALL), ("C", SMALL), ("C", LARGE)):
        meters[f"lurch, {way}", size] = throughput.walker(
            desk, model(desk, size, way == "C"), "scalar", count="steps")
    for size in (SMALL, LARGE):
        with page.trying(f"SPIN with {size} bytes"):
            meters["SPIN, `c_code`", size] = pan(desk, size)
    turns = [[meter() for meter in meters.values()] for _ in range(desk.options.repeats)]
    rates = dict(zip(meters, map(median, zip(*turns))))
    page.at_least(f"{SMALL} bytes: steps a second in C, over those in the script", 0.5,
                  rates["lurch, C", SMALL] / rates["lurch, script", SMALL])
    page.at_most("ten times the data: time for a step, over that before", 10,
                 rates["lurch, C", SMALL] / rates["lurch, C", LARGE])
    page.table("rates", ["Run by", "Bytes of data", "Millions of steps a second"],
               [[tool, size, rate / 1e6] for (tool, size), rate in rates.items()])
