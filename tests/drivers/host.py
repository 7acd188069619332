"""Tests of the user's C inside a checker. Those called `slow` are left out of `make test`."""

import json
import os
import re
import shutil
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from tests.drivers.builds import User
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import LURCH, PROJECT, Json, Run, check, expect, expect_equal
from tests.drivers.product import expect_traces_to_replay, lurch, outside_events, replay, run

SCXML = '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="{}">{}</scxml>'
FILES = ("chart.scxml", "code.c")
HEADERS = "".join(f"#include <{name}.h>\n" for name in
                  "assert lurch_host stdbool stdint stdio stdlib string".split()) + "#line 1\n"


def on(event: str, script: str = "", cond: str = "", target: str = "") -> str:
    attributes = {"event": event, "cond": cond, "target": target}
    written = "".join(f" {name}={quoteattr(text)}" for name, text in attributes.items() if text)
    return f"<transition{written}><script>{escape(script)}</script></transition>\n"


def write(directory: Path, code: str, *transitions: str, body: str = "",
          datamodel: str = "ecmascript") -> None:
    """The transitions go in a state that `tick` keeps alive."""
    body = body or (f'<state id="a">{"".join(transitions)}{on("tick", target="b")}</state>'
                    f'<state id="b">{on("tick", target="a")}</state>')
    (directory / FILES[0]).write_text(SCXML.format(datamodel, body), "utf-8")
    (directory / FILES[1]).write_text(HEADERS + code, "utf-8")


def checked(directory: Path, *arguments: str, status: int = 0) -> Json:
    result, report = check(*FILES, *arguments, directory=directory)
    result.expect_status(status)
    return report


def refused(directory: Path, text: str, *arguments: str, command: str = "check") -> Run:
    result = lurch(command, *FILES, *arguments, directory=directory)
    return result.expect_status(2).expect_text(text)


def faults(report: Json) -> dict[str, tuple[str, int, str]]:
    """The file, line and message of each host-fault, by the outside events of its trace."""
    return {" ".join(outside_events(each)): (each["file"], each["line"], each["message"])
            for each in report["findings"] if each["rule"] == "host-fault"}


def expect_faults(report: Json, expected: dict[str, tuple[int, str]]) -> None:
    found = faults(report)
    expect_equal(sorted(found), sorted(expected), "the traces of the faults")
    for events, (line, words) in expected.items():
        expect_equal(found[events][:2], ("code.c", line), f"the place after {events}")
        expect(words in found[events][2], f"after {events}: {found[events][2]}")


def stable(report: Json) -> Json:
    search = {name: value for name, value in report["search"].items()
              if name not in ("seconds", "jobs")}
    return {"search": search, "findings": report["findings"]}


VALUES = r"""
enum Mode { OFF, SLOW = 5, FAST };
#define LIMIT (2 * 21)
#define RATIO 0.25f
#define NAME "pu" "mp"
static const int64_t BIG = 1LL << 40;
static struct { uint8_t level; struct { double gain; } inner; } config = {200, {1.5}};
bool armed;
static const char *kept = "none";
enum Mode next_mode(enum Mode mode) { return mode == SLOW ? FAST : OFF; }
uint8_t wrap(uint8_t value) { return value + 1; }
float half(float value) { return value / 2; }
int64_t twice(int64_t value) { return 2 * value; }
bool is(const char *text) { return text && strcmp(text, "a\"b") == 0; }
void keep(const char *text) { kept = text; }
const char *last(void) { return kept; }
const char *nothing(void) { return NULL; }
"""
TRUTHS = ["next_mode(SLOW) == FAST", "OFF == 0", "LIMIT == 42", "RATIO * 4 == 1", "wrap(255) == 0",
          "half(3) == 1.5", "twice(BIG) == 2199023255552", "is('a\"b')", "!is(null)", "!armed",
          "config.level == 200", "config.inner.gain > 1.25", "NAME == 'pump'", "last() == 'none'",
          "nothing() === null", "wrap(true) == 2", "typeof LIMIT == 'number'"]


def test_values_pass_both_ways(directory: Path) -> None:
    script = "armed = true; config.level += 100; config.inner.gain = 0.5; keep('mine');"
    write(directory, VALUES, body=f"""
        <state id="a">{on("go", script, " && ".join(TRUTHS), "b")}</state>
        <state id="b">{on("go", "", "armed && config.level == 44 && last() == 'mine'", "c")}</state>
        <final id="c"/>""")
    report = checked(directory, "--require", "exact",
                     "--reachable", "In('c') && config.inner.gain == 0.5")
    expect_equal(report["findings"], [], "findings")


def test_the_cpp_datamodel_and_what_is_left_to_guess(directory: Path) -> None:
    code = "enum { OPEN = 2 }; int door; bool only_declared(void);\nvoid push(int n) { door = n; }"
    write(directory, code, on("go", "push(OPEN);"), on("ask", "", "only_declared()", "b"),
          on("use", "", "(door & OPEN) && (door == OPEN) == 1", "b"), datamodel="cplusplus")
    report = checked(directory)
    expect_equal([each["text"] for each in report["model"]["guessed"]], ["only_declared()"],
                 "what is guessed")
    expect_equal(report["search"]["states"], 4, "states")


FAILURES = """static int n, *nowhere; volatile int zero;
void count(void) { assert(++n < 3); }
void stop(void) { abort(); }
void leave(void) { exit(7); }
int crash(void) { return *nowhere; }
int divide(void) { return 5 / zero; }
void spin(void) { for (;;) ; }
int dive(int depth) { return zero ? 0 : dive(depth + 1) * zero + dive(depth); }
int measure(void) { return (int)strlen((char *)nowhere); }
void aim(void) { nowhere = zero ? &n : NULL; }
void wait(void) { while (!nowhere) ; }
"""


def test_each_failure_is_found_with_its_place_and_shortest_trace(directory: Path) -> None:
    names = "count stop leave crash divide spin dive measure aim wait".split()
    write(directory, FAILURES, *(on(name, f"{name}({'0' * (name == 'dive')})") for name in names))
    report = checked(directory, "--mode", "exhaust", "--jobs", "2", status=1)
    expect_faults(report, {
        "count count count": (2, "assert(++n < 3) fails"), "stop": (3, "abort()"),
        "leave": (4, "exit(7)"), "crash": (5, "null pointer"), "divide": (6, "division"),
        "spin": (7, "'spin' does not return"), "dive": (8, "overflows the stack"),
        "measure": (9, "null pointer"), "wait": (11, "'wait' does not return")})
    report["findings"] = report["findings"][:2]
    expect_traces_to_replay(report, *FILES, directory=directory)


def test_an_overrun_or_a_bare_loop_cannot_harm_the_checker(directory: Path) -> None:
    write(directory, "void halt(void) { for (;;) ; }", on("halt", "halt()"))
    expect_faults(checked(directory, "--mode", "exhaust", status=1), {"halt": (1, "not return")})
    write(directory, "static volatile char text[4];\n"
          "void fill(int n) { for (volatile char *at = text; n--;) *at++ = 1; }",
          on("fill", "fill(200)"))
    expect_faults(checked(directory, "--jobs", "2", status=1), {"fill": (2, "past the end")})


def test_two_asserts_in_one_call_are_two_findings_and_one_in_two_calls_is_one(
        directory: Path) -> None:
    write(directory, "void f(int n) {\n assert(n != 1);\n assert(n != 2); }",
          on("x", "f(_event.data.n)"), on("y", "f(1)"))
    report = checked(directory, "--input", "x n=0..2", "--input", "y", "--input", "tick", status=1)
    expect_equal(sorted(each["line"] for each in report["findings"]), [2, 3], "lines")
    ignored = checked(directory, "--input", "x n=0..2", "--ignore", "host-fault a")
    expect(not ignored["search"]["exact"], "a path that ends at an ignored fault is not exact")


POINTERS = """
typedef struct Node { struct Node *next; int value; } Node;
static Node pool[3] = {{&pool[1], 0}, {&pool[2], 0}, {NULL, 0}}, *spare = pool, *head;
static void *scratch;
static int up(int n) { return (n + 1) % 3; }
static int down(int n) { return (n + 2) % 3; }
static int (*turn)(int) = up;
void push(void) {
    int local = 0;
    Node *node = spare;
    scratch = &local;
    if (!node) return;
    spare = node->next, node->next = head, head = node;
    node->value = turn((int)lurch_any(0, 1));
}
void pop(void) {
    Node *node = head;
    if (!node) return;
    assert(node >= pool && node < pool + 3);
    head = node->next, node->next = spare, spare = node, node->value = 0;
}
void flip(void) { turn = turn == up ? down : up; }
int total(void) {
    int sum = scratch == pool;
    for (Node *node = head; node; node = node->next) sum += node->value;
    return sum;
}
"""


def test_pointers_are_alike_on_every_thread_tier_and_run(directory: Path) -> None:
    write(directory, POINTERS, *(on(name, f"{name}()") for name in ("push", "pop", "flip")))
    walk = ("--mode", "walk", "--paths", "600", "--invariant", "total() < 6")
    reports = [stable(checked(directory, *walk, "--jobs", jobs, status=1)) for jobs in "124"]
    lurch("build", *FILES, "--invariant", "total() < 6", "-o", "built",
          directory=directory).expect_status(0)
    built = run("./built", *walk[:4], "--json", "-", directory=directory).expect_status(1)
    reports.append(stable(json.loads(built.output)))
    expect(all(each == reports[0] for each in reports), f"the reports differ: {reports}")
    expect_equal([each["rule"] for each in reports[0]["findings"]], ["invariant"], "findings")
    # Up to three nodes of three values, two ways to turn, and two states; and before any push.
    states = checked(directory, "--mode", "exhaust", "--jobs", "2")["search"]["states"]
    expect_equal(states, (1 + 3 + 9 + 27) * 2 * 2 + 2 * 2, "states")


def test_data_that_is_only_written_counts_if_the_compiler_keeps_it(directory: Path) -> None:
    write(directory, "static int lamp; void light(int on) { lamp = on; }",
          on("on", "light(1)"), on("off", "light(0)"))
    for level, states in (("-O0", 4), ("-O2", 2)):
        report = checked(directory, "--mode", "exhaust", "--cflags", level)
        expect_equal(report["search"]["states"], states, f"states under {level}")


def test_a_guard_runs_just_when_appendix_d_evaluates_it(directory: Path) -> None:
    """A <parallel>'s guard is tested once for each region, and an earlier match ends the search."""
    write(directory, "int calls; bool no(void) { calls++; printf(\"[%d]\", calls); return 0; }",
          body=f"""<parallel id="p">{on("e", cond="no()")}
                     <state id="r1"/><state id="r2"/>
                     <state id="r3">{on("e", cond="no()")}{on("e")}{on("e", cond="no()")}</state>
                   </parallel>""")
    result = replay(*FILES, trace=["e", "e"], directory=directory)
    expect_equal(result.errors, "[1][2][3][4][5][6]", "what the replay prints")
    searched = lurch("check", *FILES, "--paths", "2", "--mode", "walk", directory=directory)
    expect("[1]" not in searched.output + searched.errors, f"a search prints: {searched}")


def test_a_settings_call_is_undone_and_may_fail(directory: Path) -> None:
    write(directory, "static int n, reads;\nvoid add(void) { n = (n + 1) % 4; }\n"
          "int get(void) { return n + reads++; }\nint risky(void) { assert(n != 2); return n; }\n"
          "int draw(void) { return lurch_any(0, 1); }", on("add", "add()"))
    report = checked(directory, "--invariant", "get() < 4", "--reachable", "get() == 3",
                     "--recoverable", "get() == 0", "--require", "exact")
    expect_equal(report["search"]["states"], 8, "states")
    for setting, text in (("--invariant", "risky() >= 0"), ("--ltl", "G {risky() < 9}")):
        report = checked(directory, setting, text, status=1)
        expect_faults(report, {"add add": (4, "assert(n != 2)")})
        expect_equal(len(report["findings"]), 1, "findings")
    refused(directory, "cannot use 'draw'", "--invariant", "draw() < 2")


def test_stand_ins_choose_and_send(directory: Path) -> None:
    code = """static const char *const replies[] = {"cold", "hot"};
              void measure(void) { lurch_send(replies[lurch_any(-2, 1) == -1]); }"""
    write(directory, code, body=f"""
        <state id="idle">{on("go", "measure()", target="busy")}</state>
        <state id="busy">{on("cold", target="idle")}{on("hot", target="burnt")}</state>
        <final id="burnt"/>""")
    report = checked(directory, "--invariant", "!In('burnt')", "--never", "Dropped('cold')",
                     status=1)
    expect_equal(report["model"]["inputs"], ["go"], "inputs")
    expect_equal(report["findings"][0]["trace"], ["go", "@choose lurch_any = -1"], "the trace")
    expect_traces_to_replay(report, *FILES, "--invariant", "!In('burnt')", directory=directory)


def test_what_cannot_be_followed_costs_exact(directory: Path) -> None:
    code = """static char text[8];
              static volatile struct __attribute__((packed)) { char a; void *p; } odd;
              void poll(void) { while (!lurch_any(0, 1)) ; }
              uint64_t huge(void) { return -1; }
              const char *made(void) { text[0] = '~'; return text; }
              int hide(void) { void *old = odd.p; odd.p = text; return !old; }"""
    write(directory, code, *(on(name, f"{name}()") for name in "poll huge made hide".split()))
    result = lurch("check", *FILES, "--require", "exact", directory=directory).expect_status(4)
    for text in ("more than 256 times", "53 bits", "no literal", "not aligned"):
        result.expect_text(text)


def test_bad_input_names_its_cause(directory: Path) -> None:
    def bad(code: str, script: str, text: str) -> Run:
        write(directory, code, on("go", script))
        return refused(directory, text)

    bad("int f(void) { return 1 }", "f()", "code.c:1:").expect_text("expected")
    bad("int f(int a) { return a; }", "f()", "takes 1 argument, and is given 0")
    bad("int f(int a) { return a; }", "f('one')", "chart.scxml:1:")
    bad("int f(int a) { return a; }", "f(sensor.level)", "'sensor.level', because its value")
    bad("#define N 3", "N = 4", "is a constant")
    bad("void *p; bool f(void) { void *old = p; p = malloc(1); return old; }", "f()",
        "'malloc', which cannot be replayed")
    bad("#include <time.h>\nlong f(void) { return time(0); }", "f()", "code.c:2:1: error: the C "
        "uses 'time'")
    bad("static char big[1 << 20]; int f(int i) { return big[i]++; }", "f(1)", "'big'")
    missing = bad("extern uint8_t port; bool ready(const char *name); void kick(int pin);\n"
                  'void f(void) { if (ready("x")) kick(port); }', "f()", "which no file defines")
    pasted = re.findall(r"^    (.*)", missing.errors, re.MULTILINE)
    (directory / "stand_ins.c").write_text(HEADERS + "\n".join(pasted))
    checked(directory, "stand_ins.c")
    for command, *flags in (("check", "--engine", "lanes"), ("gen", "--standalone", "-o", "x"),
                            ("export", "--to", "promela", "-o", "x"),
                            ("export", "--to", "smv", "-o", "x")):
        refused(directory, "the C of 'f'", "stand_ins.c", *flags, command=command)


def test_files_share_names_as_c_does(directory: Path) -> None:
    """What only `main` needs is left out, and the heap is allowed once it is static data."""
    write(directory, """static int count; void hardware(void);
        int main(void) { hardware(); return getchar(); }
        int take(void) { return ++count < 3 && malloc(1) == malloc(0) ? count : (count = 0); }""",
          on("go", "take()"))
    (directory / "heap.c").write_text("""#include <stddef.h>
        static char arena[4]; static int count;
        void *malloc(size_t size) { count = (count + size) % 2; return arena + count; }""")
    checked(directory, "heap.c", "--cflags", "-fno-builtin", "--require", "exact")
    refused(directory, "one thing in 'code.c' and another in 'heap.c'", "heap.c",
            "--invariant", "count < 9")


def test_a_change_of_a_header_or_a_flag_is_noticed(directory: Path) -> None:
    write(directory, '#include "my limit.h"\nvoid f(void) { assert(LIMIT + EXTRA < 5); }',
          on("go", "f()"))
    (directory / "sub dir").mkdir()
    for limit, extra, status in ((1, 1, 0), (4, 1, 1), (4, 0, 0)):
        (directory / "sub dir/my limit.h").write_text(f"#define LIMIT {limit}\n")
        checked(directory, "--cflags", f"-I'sub dir' -DEXTRA={extra}", status=status)


def test_gen_writes_one_file_that_compiles_cleanly(directory: Path) -> None:
    write(directory, "void f(void) { abort(); }", on("go", "f()"))
    sources = [lurch("gen", *FILES, "-o", "-", directory=directory,
                     LURCH_CACHE=str(directory / cache)).expect_status(0).output
               for cache in ("one", "two")]
    expect(sources[0] == sources[1], "two runs wrote different sources")
    (directory / "checker.c").write_text(sources[0])
    home = Path(LURCH).parent
    run(os.environ.get("LURCH_CC", "cc"), *os.environ.get("LURCH_CFLAGS", "").split(), "-std=c11",
        "-Wall", "-Wextra", "-Werror", f"-I{home}/include", "checker.c", home / "liblurch.a",
        "-pthread", "-lm", directory=directory).expect_status(0)
    run("./a.out", directory=directory).expect_status(1).expect_text("code.c:1: error[host-fault]")
    lurch("gen", *FILES, "-o", "code.c", directory=directory).expect_status(2)


def expect_c_rebuilds(user: User, *build: str) -> None:
    def expect_built(subject: str, built: bool) -> None:
        expect_equal("lurch build" in user.run(*build).expect_status(0).output, built, subject)

    expect_built("built at first", True)
    expect_built("rebuilt with no change", False)
    for name in ("code.c", "inc/limit.h"):
        user.write(name, (user.folder / name).read_text() + "\n")
        expect_built(f"rebuilt after {name}", True)


def user_with_c(directory: Path) -> User:
    user = User(directory)
    write(user.folder, "#include <limit.h>\nvoid f(void) { assert(LIMIT < MOST); }",
          on("go", "f()"))
    user.write("inc/limit.h", "#define LIMIT 1\n")
    return user


def test_make_rebuilds_when_the_c_changes(directory: Path) -> None:
    user = user_with_c(directory)
    user.write("Makefile", "include $(shell pkg-config --variable=makefile lurch)\n"
               "LURCH_CHARTS = chart.scxml\nLURCH_SOURCES = code.c\n"
               "LURCH_SOURCE_FLAGS = -Iinc -DMOST='(1 + 1)'\ntest: lurch-check\n")
    expect_c_rebuilds(user, "make")
    user.write("inc/limit.h", "#define LIMIT 2\n")
    user.run("make").expect_status(2).expect_text("error[host-fault]")


def slow_cmake_rebuilds_when_the_c_changes(directory: Path) -> None:
    user = user_with_c(directory)
    user.write("CMakeLists.txt", """cmake_minimum_required(VERSION 3.20)
        project(p NONE)
        enable_testing()
        find_package(Lurch REQUIRED)
        lurch_add_test(CHARTS chart.scxml SOURCES code.c SOURCE_FLAGS -Iinc "-DMOST=(1 + 1)")""")
    user.run("cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={user.prefix}").expect_status(0)
    expect_c_rebuilds(user, "cmake", "--build", "out")
    user.run("ctest", "--test-dir", "out").expect_status(0)
    user.write("inc/limit.h", "#define LIMIT 2\n")
    user.run("cmake", "--build", "out").expect_status(0)
    user.run("ctest", "--test-dir", "out", "--output-on-failure").expect_text("error[host-fault]")


PLANTED = [  # a file of the sample project, a change to it, and what `make test` must then say
    ("pump.scxml", "<script>motor_run(false);</script>", "", "pump.lurch:2: error[invariant]"),
    ("dose.c", "dose_total() + DOSE_ML <=", "dose_total() <=",
     "dose.c:23: error[host-fault]: assert(count < MOST_DOSES) fails"),
    ("pump.c", "? PUMP_ALARM : PUMP_IDLE", "? PUMP_LOCKED : PUMP_IDLE", "transition on line 17")]


def test_the_sample_project_shows_a_fault_in_each_of_its_parts(directory: Path) -> None:
    user = User(directory)
    shutil.copytree(PROJECT / "examples/pump", user.folder, dirs_exist_ok=True)
    user.run("make", "test").expect_status(0).expect_text("0 errors, 0 warnings")
    for name, right, wrong, message in reversed(PLANTED):
        text = (user.folder / name).read_text()
        expect(right in text, f"{name} lacks {right}")
        user.write(name, text.replace(right, wrong))
        user.run("make", "test").expect_status(2).expect_text(message)
        user.write(name, text)


UNDEFINED = """static int cells[2], used; static char name[4]; int big = 2147483646;
static void put(int *at) { *at = 1; }
void fill(void) { put(cells + used++); }
void grow(void) { big++; }
void copy(int n) { memcpy(name, "abcdefgh", n); }
int local(int n) { volatile char room[4] = {0}; volatile char *p = room; return p[n]; }
"""


def sanitizers_report(directory: Path, compiler: str) -> None:
    write(directory, UNDEFINED, on("fill", "fill()"), on("grow", "grow()"), on("copy", "copy(6)"),
          on("local", "local(4)"), on("fine", "local(3); copy(4);"))
    flags = ("--cflags", "-O0 -fsanitize=address,undefined")
    for mode in (("--mode", "exhaust"), ("--mode", "walk", "--paths", "50", "--jobs", "2")):
        result = lurch("check", *FILES, *flags, *mode, "--json", "-", directory=directory,
                       LURCH_CC=compiler).expect_status(1)
        expect_equal(result.errors, "", "what a search prints")
        expect_faults(json.loads(result.output), {
            "fill fill fill": (2, "global-buffer-overflow"), "grow grow": (4, "integer overflow"),
            "copy": (5, "global-buffer-overflow"), "local": (6, "stack-buffer-overflow")})
    shown = lurch("replay", *FILES, *flags, "--trace", "-", given="copy\n", directory=directory,
                  LURCH_CC=compiler).expect_status(1)
    expect_equal(shown.errors.count("ERROR: AddressSanitizer"), 1, "reports in a replay")


def slow_gccs_sanitizers_report(directory: Path) -> None:
    sanitizers_report(directory, "gcc")


def slow_clangs_sanitizers_report(directory: Path) -> None:
    sanitizers_report(directory, "clang")


def slow_gdb_stops_in_the_c_of_a_replay(directory: Path) -> None:
    write(directory, "static int n;\nvoid add(int step) {\n n += step; }", on("go", "add(7)"))
    (directory / "run.trace").write_text("go\ngo\n")
    commands = ["set breakpoint pending on", "break code.c:add", "run", "continue", "print n"]
    result = run("gdb", "-batch", "-nx", *(f"-ex={each}" for each in commands), "--args", LURCH,
                 "replay", *FILES, "--cflags", "-O0", "--trace", "run.trace", directory=directory)
    result.expect_text("add (step=7)").expect_text("$1 = 7")


def cases() -> list[Case]:
    return cases_in(__name__, "host")


if __name__ == "__main__":
    run_and_finish(chosen(lambda: cases() + cases_in(__name__, "host", "slow_")))
