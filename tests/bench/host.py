"""The cost of the user's C: one filter written in a chart's script, in C, and in SPIN's c_code."""

from pathlib import Path
from statistics import median
from xml.sax.saxutils import escape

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
{boolean} is_high({nothing}) {{ {test} }}
"""
TESTS = {"compares the sum": "return sum > {limit};",
         "scans the window": "{var} peaks = 0; for ({var} i = 0; i < {cells}; i++) "
                             "if (window[i] > 10) peaks++; return 4 * peaks > {cells};"}
LIGHT, HEAVY = TESTS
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


def functions(size: int, guard: str, in_c: bool) -> str:
    words = ("void", "int ", "_Bool", "void") if in_c else ("function", "", "function", "")
    cells = cells_in(size)
    test = TESTS[guard].format(var="int" if in_c else "var", cells=cells, limit=5 * cells)
    return FUNCTIONS.format(**dict(zip(("void", "int", "boolean", "nothing"), words)),
                            cells=cells, test=test)


def c_data(size: int) -> str:
    return f"static int window[{cells_in(size)}], sum, next;"


def written(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def model(desk: Desk, size: int, guard: str, in_c: bool) -> Model:
    def state(test: str, other: str) -> str:
        return "".join(TRANSITIONS.format(reading=each, test=test, other=other)
                       for each in READINGS)

    name = f"filter_{size}_{guard.split()[0]}_{'c' if in_c else 'script'}"
    script = f"var window = {[0] * cells_in(size)}, sum = 0, next = 0;"
    script += escape(functions(size, guard, False))
    files = [written(desk.folder / f"{name}.scxml", CHART.format(
        script="" if in_c else script, calm=state("is_high()", "alarmed"),
        alarmed=state("!is_high()", "calm")))]
    if in_c:
        code = c_data(size) + functions(size, guard, True)
        files.append(written(desk.folder / f"{name}.c", code))
    return Model(name, files)


def pan(desk: Desk, size: int, guard: str) -> throughput.Meter:
    """With a bit for each state, as that is nearest to a walk, which stores none."""
    source = written(desk.folder / "filter.pml", PROMELA.format(
        data=c_data(size), functions=functions(size, guard, True),
        options="".join(OPTION.format(reading=each) for each in READINGS)))
    setup = spin.Setup("SPIN bitstate", (*spin.NATIVE.compiler_flags, *spin.BITSTATE), seeded=True)
    verifier = spin.build(desk.within(f"spin {size} {guard}"), source, setup)

    def measure() -> float:
        run = verifier.run("-w30", cap=1 + desk.options.seconds, depth=1000)
        return spin.figure(run, "# transitions") / spin.search_seconds(run)
    return measure


def section(page: Page, desk: Desk) -> None:
    meters: dict[tuple[str, str, int], throughput.Meter] = {}
    for guard, size in ((LIGHT, SMALL), (HEAVY, SMALL), (LIGHT, LARGE)):
        for way in ("script", "C") if size == SMALL else ("C",):
            meters[f"lurch, {way}", guard, size] = throughput.walker(
                desk, model(desk, size, guard, way == "C"), "scalar", count="steps")
        with page.trying(f"SPIN with {size} bytes, where the guard {guard}"):
            meters["SPIN, `c_code`", guard, size] = pan(desk, size, guard)
    turns = [[meter() for meter in meters.values()] for _ in range(desk.options.repeats)]
    rates = {key: median(turn[at] for turn in turns) for at, key in enumerate(meters)}
    for guard in TESTS:
        page.at_least(f"{SMALL} bytes, and the guard {guard}: C's speed over the script's", 0.5,
                      rates["lurch, C", guard, SMALL] / rates["lurch, script", guard, SMALL])
    page.at_most("ten times the data: time for a step, over that before", 10,
                 rates["lurch, C", LIGHT, SMALL] / rates["lurch, C", LIGHT, LARGE])
    page.table("rates", ["Run by", "The guard", "Bytes of data", "Millions of steps a second"],
               [[*key, rate / 1e6] for key, rate in rates.items()])
