"""Compares lurch, the Appendix D interpreter and Qt, on traces in which no transitions compete."""

from functools import partial
from pathlib import Path
from random import Random

from tests.drivers import compare_replay
from tests.drivers.harness import Case, chosen, run_and_finish
from tests.drivers.product import LURCH, Failure, run
from tests.drivers.random_charts import prepare_defined
from tests.drivers.sample_files import TRACE, documents_read, lines_write, sample_write
from tests.generate import samples
from tests.oracle import replay
from tests.oracle.appendix_d import Undefined
from tests.oracle.world import World

QT_REPLAY = Path(LURCH).parent / "tests/qt_replay"
# Qt's driver takes no payloads, and Qt cannot <assign> to an element of an array.
FEATURES = {"history", "eventless", "raise", "timers", "sends"}


def undisputed(world: World) -> bool:
    return not world.record.disputed


def prepare(random: Random, directory: Path) -> None:
    features = samples.features_pick(random, 0.7) & FEATURES
    plan = samples.single_plan(random, features, random.randint(4, 12), 101)
    sample = samples.sample_to_replay(random, [plan])
    for send in sample.charts[0].iter("send"):  # Qt reads no fraction in a delay
        send.attrib = {name: text.replace("0.2s", "200ms") for name, text in send.attrib.items()}
    sample.settings = ["closed", "races 0"]
    sample_write(sample, directory)
    if not all(map(undisputed, replay.drained([replay.started(documents_read(directory))]))):
        raise Undefined("transitions compete at the start")
    trace = compare_replay.trace_pick(random, directory, sample.alphabet, undisputed)
    lines_write(directory / TRACE, trace)


def compare(directory: Path) -> None:
    trace = (directory / TRACE).read_text()
    result = run(QT_REPLAY, "main.scxml", directory=directory, given=trace)
    try:
        compare_replay.expect_same_states(directory, result.expect_status(0).output.splitlines())
    except Failure as failure:
        raise Failure(f"Qt differs from the oracle: {failure}") from None


def seed_run(seed: int, directory: Path) -> None:
    prepare_defined(prepare, Random(f"qt {seed}"), directory)
    compare(directory)
    compare_replay.compare(directory)


def cases(seeds: range) -> list[Case]:
    return [Case(f"qt-seed-{seed}", partial(seed_run, seed)) for seed in seeds]


if __name__ == "__main__":
    run_and_finish(chosen(cases, count=100))
