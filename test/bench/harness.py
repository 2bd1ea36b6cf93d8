"""What benchmarks share: running and timing commands, reporting ratios, and finding workloads."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

CONFORMANCE = Path(__file__).resolve().parents[1] / "conformance"
sys.path.append(str(CONFORMANCE))

import clones  # noqa: E402
from workloads import Unit, Workload, generated  # noqa: E402

ENGINE_SUITES = ["wickedengine", "miniengine", "donut", "directxtk12", "gpusorting", "vulkan-samples"]
Command = Sequence[str | Path]


@dataclass
class Cost:
    cpu_ms: float
    wall_ms: float
    megabytes: float
    status: int


def run_once(command: Command, folder: Path) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"exit status {process.returncode} in {folder}: {' '.join(map(str, command))}")
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Cost(1000 * (usage.ru_utime + usage.ru_stime), 1000 * wall, megabytes, process.returncode)


def date_back(root: Path) -> None:
    """A file written in the last two seconds is read again, so a quick machine would measure that."""
    earlier = time.time() - 60
    for path in root.rglob("*"):
        os.utime(path, (earlier, earlier))


def best_of(rounds: list[list[Cost]]) -> list[Cost]:
    return [
        Cost(
            min(cost.cpu_ms for cost in costs),
            min(cost.wall_ms for cost in costs),
            min(cost.megabytes for cost in costs),
            costs[0].status,
        )
        for costs in zip(*rounds, strict=True)
    ]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rounds", type=int, default=5)
    clones.add_option(parser)


class Bench:
    def __init__(self, build: Path, rounds: int, clone_folder: Path, scratch: Path) -> None:
        self.binary = build / "hlsl-layout"
        self.tools = build / "test" / "bench"
        self.rounds = rounds
        self.missed = False
        self._clones = clone_folder
        self._scratch = scratch

    def check(self, *words: str) -> Command:
        return [self.binary, "check", *words]

    def best(self, *runs: tuple[Command, Path]) -> list[Cost]:
        """Each command's best of several rounds. They take turns, so that all see the same machine."""
        return best_of([[run_once(*run) for run in runs] for _ in range(self.rounds)])

    def report(self, work: str, first: float, second: float, unit: str, target: float, most: bool = True) -> None:
        ratio = first / second
        holds = ratio <= target if most else ratio >= target
        self.missed |= not holds
        verdict = f"{'at most' if most else 'at least'} {target:g}{'' if holds else '  MISSED'}"
        print(f"  {work:<44}{first:9.2f} /{second:8.2f} {unit} = {ratio:5.2f}   {verdict}", flush=True)

    def folder(self) -> Path:
        """A path that does not exist yet, and is gone after the run."""
        return Path(tempfile.mkdtemp(dir=self._scratch)) / "work"

    def workloads(self, suites: Sequence[str] = ENGINE_SUITES) -> Iterator[Workload]:
        """The generated shaders, and then a fresh copy of each of these engine suites that has a clone."""
        yield generated(self.folder(), shaders=100)
        for name in suites:
            suite = json.loads((CONFORMANCE / "suites" / f"{name}.json").read_text())
            if self._has_clones(name, [suite["source"]]):
                clones.unpack(suite["source"], self._clones, root := self.folder())
                yield Workload(name, root, [Unit(u["file"], u["args"]) for u in suite["units"]])

    def project(self, name: str) -> Path | None:
        """A fresh copy of one of test/conformance/projects, with its C++, if it has a clone."""
        project = json.loads((CONFORMANCE / "projects" / f"{name}.json").read_text())
        if not self._has_clones(name, project["sources"]):
            return None
        clones.unpack_project(project, self._clones, root := self.folder())
        return root

    def _has_clones(self, name: str, sources: list[clones.Json]) -> bool:
        absent = [source["repo"] for source in sources if not clones.find(source, self._clones)]
        if absent:
            print(f"{name}: not measured, as {self._clones} has no clone of {', '.join(absent)}")
        return not absent
