"""Ten times the work may take at most twelve times the time and memory."""

import shutil
from collections.abc import Callable
from pathlib import Path

import workloads
from harness import Bench, Cost, best_of, run_once


def report(bench: Bench, what: str, small: Cost, large: Cost) -> None:
    bench.report(f"ten times the {what}: time", large.cpu_ms, small.cpu_ms, "ms", 12)
    bench.report(f"ten times the {what}: memory", large.megabytes, small.megabytes, "MB", 12)


def checking(bench: Bench, what: str, usual: Path, tenfold: Path) -> None:
    command = bench.check("-j", "1", ".")
    report(bench, what, *bench.best((command, usual), (command, tenfold)))


def fixing(bench: Bench, what: str, make: Callable[[Path, int], Path], count: int, *flags: str) -> None:
    def fix_afresh(size: int) -> Cost:
        root = make(bench.folder(), size)
        before = {path: path.read_bytes() for path in root.glob("*.hlsl")}
        cost = run_once(bench.check("-j", "1", "--fix", *flags, "."), root)
        added = sum(path.read_bytes().count(b"_pad") - old.count(b"_pad") for path, old in before.items())
        if added < size:
            raise RuntimeError(f"only {added} of {size} {what} were padded")
        shutil.rmtree(root)
        return cost

    rounds = [[fix_afresh(size) for size in (count, 10 * count)] for _ in range(bench.rounds)]
    report(bench, what, *best_of(rounds))


def run(bench: Bench) -> None:
    folder = bench.folder
    checking(bench, "declarations", *(workloads.generated(folder(), headers=n).root for n in (8, 80)))
    checking(bench, "entry points", *(workloads.generated(folder(), entry_points=n).root for n in (200, 2000)))
    checking(bench, "variants", *(workloads.with_variants(folder(), n) for n in (20, 200)))
    checking(bench, "kernels", *(workloads.with_kernels(folder(), n) for n in (100, 1000)))
    checking(bench, "stage macros", *(workloads.with_stage_macros(folder(), n) for n in (12, 120)))
    fixing(bench, "shaders to fix", workloads.sharing_a_header, 300)
    fixing(bench, "Vulkan fixes", workloads.differing_in_vulkan, 100, "--portable", "--unsafe-fixes")
    many = run_once(bench.check("."), workloads.with_variants(folder(), 10_000))
    bench.report("check on 10,000 variants / 500 MB", many.megabytes, 500, "MB", 1)
