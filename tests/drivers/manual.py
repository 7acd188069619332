"""The README, the manual and the man page: their commands run, and what they name exists."""

import re
import shutil
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tests.drivers import pages
from tests.drivers.builds import User, completions, project_make
from tests.drivers.harness import Case, cases_in, chosen, run_and_finish
from tests.drivers.product import LURCH, PROJECT, Run, expect, expect_equal, lurch

# How each command or block that is not run begins, and why.
NOT_RUN = {
    "make deps": "it installs packages; .ci/run begins with it",
    "sudo ": "it needs root",
    "NuSMV ": "no distribution packages it",
    "srun ": "it needs Slurm",
    "mpirun --hostfile ": "it needs other machines",
    "python3 -m tests.drivers.random_charts ": "a long run takes minutes",
    "python3 -m tests.drivers.compare_exports ": "a long run takes minutes",
    "python3 -m tests.drivers.ecmascript ": "a long run takes minutes",
    "python3 -m tests.drivers.shrink ": "it needs a case that failed",
    "make BUILD=build/aarch64 ": "it needs a cross-compiler; `make test-platforms` does the same",
    "aarch64-linux-gnu-gcc ": "it needs a cross-compiler",
    "qemu-aarch64 ": "it needs an emulator",
    "chart + settings -> ": "it is a diagram",
}
PAGES = [*pages.markdown_pages(), pages.MAN_PAGE]
SOURCES = "Makefile README.md LICENSE docs examples generator packaging runtime templates tests"
BUILT = "generator runtime include mpi standalone templates liblurch.a loader lurch"
# Open MPI may then run as root and on one core, and stays on this machine's loopback.
MPI_VARIABLES = """OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo"""
OPTION = r"(?<![\w-])--[a-z][a-z-]*"


@dataclass
class Step:
    command: str
    shown: list[str] = field(default_factory=list)

    def status(self) -> int:
        sign = ": difference: " if self.command.startswith("lurch diff") else "error["
        return int(any(sign in line for line in self.shown))


def is_excused(text: str) -> bool:
    return text.startswith(tuple(NOT_RUN))


def holds_in_order(text: str, lines: list[str]) -> bool:
    """Spaces do not count, and other text may stand between the lines or for a `...`."""
    parts = [part for line in lines for part in line.split("...")]
    pattern = ".*?".join(re.escape(" ".join(part.split())) for part in parts)
    return bool(re.search(pattern, " ".join(text.split())))


def expect_quotation(block: pages.Block) -> None:
    files = [*PROJECT.glob("examples/**/*"), *PROJECT.glob("tests/charts/**/*")]
    texts = (path.read_text("utf-8", "replace") for path in files if path.is_file())
    quoted = any(holds_in_order(text, block.text.splitlines()) for text in texts)
    expect(quoted, f"this is no command, output or part of an example:\n{block.text}")


def steps_of(page: Path) -> list[Step]:
    """A `text` block after an `sh` block is what the last command of that prints."""
    steps: list[Step] = []
    previous = ""
    for block in pages.blocks_of(page):
        if block.language == "sh":
            steps += map(Step, block.commands())
        elif (previous, block.language) == ("sh", "text"):
            steps[-1].shown = block.text.splitlines()
        elif not is_excused(block.text):
            expect_quotation(block)
        previous = block.language
    return [step for step in steps if not is_excused(step.command)]


def project_copy(folder: Path) -> None:
    """The files keep their times, so that `make` finds its work done."""
    trees = [(PROJECT, SOURCES, folder), (Path(LURCH).parent, BUILT, folder / "build")]
    litter = shutil.ignore_patterns("lurch-build", "__pycache__")
    for origin, names, copy in trees:
        copy.mkdir(exist_ok=True)
        for path in (origin / name for name in names.split()):
            if path.is_dir():
                shutil.copytree(path, copy / path.name, ignore=litter)
            else:
                shutil.copy2(path, copy)


def page_run(page: Path, directory: Path) -> None:
    """One shell takes all of the page's commands, as a reader's would."""
    steps = steps_of(page)
    if not steps:
        return
    user = User(directory)
    project_copy(user.folder)
    script = ["set -o pipefail", "unset BUILD LURCH_TEST_FILES"]
    for at, step in enumerate(steps):
        script.append(f'{{ {step.command}\n}} >"$1/{at}.out" 2>&1; echo $? >"$1/{at}.status"')
    (directory / "page.sh").write_text("\n".join(script), "utf-8")
    variables = [f"HOME={directory}/home", *MPI_VARIABLES.split()]
    user.run(*variables, "bash", directory / "page.sh", directory).expect_status(0)
    for at, step in enumerate(steps):
        status, output = ((directory / f"{at}.{part}").read_text() for part in ("status", "out"))
        result = Run(step.command, int(status), output, "").expect_status(step.status())
        expect(holds_in_order(output, step.shown), f"expected {step.shown}: {result}")


def test_each_excuse_is_needed(directory: Path) -> None:
    blocks = [block for page in PAGES for block in pages.blocks_of(page)]
    commands = [command for block in blocks for command in block.commands()]
    for start in NOT_RUN:
        expect(any(each.startswith(start) for each in commands), f"nothing begins with {start!r}")


def test_links_resolve_here_and_when_installed(directory: Path) -> None:
    for top in (PROJECT, User(directory).prefix / "share/doc/lurch"):
        for page in pages.markdown_pages(top):
            for link in pages.links_of(page):
                name, _, anchor = link.partition("#")
                target = page.parent / (name or page.name)
                expect("://" in link or target.exists(), f"{page}: {link} leads nowhere")
                if anchor and "://" not in link:
                    expect(anchor in pages.anchors_of(target), f"{page}: {link} names no heading")


def test_the_readme_lists_every_page(directory: Path) -> None:
    readme, *others = pages.markdown_pages()
    listed = {PROJECT / link for link in pages.links_of(readme)}
    expect_equal([page for page in others if page not in listed], [], "pages that are not listed")


def test_named_sources_and_targets_exist(directory: Path) -> None:
    paths = [path.as_posix() for name in SOURCES.split() for path in (PROJECT / name).rglob("*")]
    rules = project_make("--print-data-base", "--question", "all").output
    source = r"(examples|generator|packaging|runtime|tests)/[a-z0-9_./-]+|[a-z_/]+\.(c|h|m4|py)"
    for page in pages.markdown_pages():
        for span in pages.spans_of(page):
            # The benchmarks name programs that lie among the public suites.
            if re.fullmatch(source, span) and page.name != "benchmarks.md":
                ending = "/" + span.rstrip("/")
                expect(any(path.endswith(ending) for path in paths), f"{page}: no {span}")
            for target in re.findall(r"^make ([a-z][a-z-]*)", span):
                expect(f"\n{target}:" in rules, f"{page}: no target {target}")


def options_by_command(directory: Path) -> dict[str, set[str]]:
    commands = re.findall(r"(?m)^  ([a-z]+) ", lurch("--help", directory=directory).output)
    expect("check" in commands, "--help lists no commands")
    entry = rf"(?m)^  ({OPTION})"
    helps = {name: lurch(name, "--help", directory=directory).output for name in commands}
    return {
        name: {*re.findall(entry, text), *re.findall(OPTION, text.partition("\n")[0])}
        for name, text in helps.items()
    }


def test_each_command_takes_what_its_help_lists(directory: Path) -> None:
    listed = options_by_command(directory)
    user = User(directory)
    for command, options in listed.items():
        answers = {
            option: lurch(command, option, directory=directory).errors
            for option in set().union(*listed.values())
        }
        refusal = "does not take|unknown option"
        taken = {option for option, said in answers.items() if not re.search(refusal, said)}
        expect_equal(taken ^ options, set(), f"options of {command} that its help has wrong")
        offered = set(completions(user, f"{command} --")) - {"--help"}
        expect_equal(offered ^ options, set(), f"options of {command} that completion has wrong")


def test_the_man_page_and_the_manual_agree_with_the_help(directory: Path) -> None:
    user = User(directory)
    man = user.run("MANWIDTH=200", "man", "--warnings", "-M", user.prefix / "share/man", "lurch")
    expect_equal((man.status, man.errors), (0, ""), "man")
    reference = man.output.partition("\nEXAMPLES")[0]
    manual = (PROJECT / "docs/commands.md").read_text("utf-8")
    keywords = re.findall(r"(?m)^\| `([a-z-]+)[ `]", (PROJECT / "docs/settings.md").read_text())
    listed = options_by_command(directory)
    options = {"--help", "--version", "--output"}.union(*listed.values())
    for name, text in (
        ("the man page", reference),
        ("the manual", manual + "".join(f" --{keyword}" for keyword in keywords)),
    ):
        expect_equal(set(re.findall(OPTION, text)) ^ options, set(), f"options wrong in {name}")
        for command in listed:
            expect(f"lurch {command} " in text, f"{name} lacks the command {command}")
    variables = [set(re.findall(r"LURCH_[A-Z]+", text)) for text in (reference, manual)]
    expect_equal(variables[0], variables[1], "the man page's variables")


def cases() -> list[Case]:
    runs = [
        Case("-".join(("manual", *page.relative_to(PROJECT).parts)), partial(page_run, page))
        for page in PAGES
        if pages.blocks_of(page)
    ]
    return runs + cases_in(__name__, "manual")


if __name__ == "__main__":
    run_and_finish(chosen(cases))
