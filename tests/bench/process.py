"""Running one program under the caps, with its time and peak memory."""

import os
import resource
import shutil
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from signal import Signals

from tests.bench.options import Options, cores

TIMED_OUT = (124, 137)  # the statuses of timeout(1)


class Absent(Exception):
    """Something optional is missing, so a measurement is skipped."""


class Broken(Exception):
    """A measurement that should have worked did not."""


@dataclass
class Run:
    status: int
    output: str
    seconds: float
    megabytes: float
    share: float  # turns a wall time that the program reports into the chosen clock

    @property
    def timed_out(self) -> bool:
        return self.status in TIMED_OUT

    def complaint(self) -> str:
        lines = [line.strip() for line in self.output.splitlines() if line.strip()]
        telling = [line for line in lines if "error" in line.lower()] or lines[-1:]
        return "out of time" if self.timed_out else "".join(telling[:1])[:200]

    def checked(self, what: str) -> "Run":
        if self.status != 0:
            raise Broken(f"{what}: status {self.status}, {self.complaint()}")
        return self


def program(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise Absent(f"{name} is not installed")
    return os.path.abspath(path)


@dataclass
class Desk:
    """A scratch folder in which programs run."""

    options: Options
    folder: Path

    def within(self, name: str) -> "Desk":
        folder = self.folder / name.replace(" ", "-")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return Desk(self.options, folder)

    def run(self, *command: object, cap: float = 0, width: int = 1, signal: str = "TERM",
            limit_memory: bool = False, environment: dict[str, str] | None = None,
            stop_at: str = "") -> Run:
        """Runs on `width` cores, or on any if that is 0. The cap defaults to that of a build.
        A line of output that starts with `stop_at` gets the program the signal at once."""
        def confine() -> None:
            if width:
                os.sched_setaffinity(0, cores(width))
            if limit_memory:
                resource.setrlimit(resource.RLIMIT_AS, (self.options.memory << 20,) * 2)

        # A child of Python would inherit its peak memory, so GNU time stands between them.
        usage = self.folder / "usage"
        wrapper = [program("time"), "-q", "-f", "%M", "-o", str(usage),
                   "timeout", "-s", signal, "-k", "5", str(cap or self.options.build_cap)]
        if stop_at:
            wrapper += ["sh", "-c", 'echo $$ > pid && exec "$@"', "sh"]
        cpu_before, began = children_cpu(), time.perf_counter()
        lines = []
        with subprocess.Popen(
            wrapper + [str(word) for word in command], cwd=self.folder, preexec_fn=confine,
            env=os.environ | {"LC_ALL": "C"} | (environment or {}), stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
        ) as process:
            for line in process.stdout or []:
                lines.append(line)
                if stop_at and line.startswith(stop_at):
                    stop_at = ""
                    with suppress(ProcessLookupError):
                        os.kill(int((self.folder / "pid").read_text()), Signals[f"SIG{signal}"])
        wall = time.perf_counter() - began
        seconds = (children_cpu() - cpu_before) / max(width, 1) if self.options.cpu_clock else wall
        megabytes = int(usage.read_text().split()[-1]) / 1024
        return Run(process.returncode, "".join(lines), seconds, megabytes, seconds / wall)


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
