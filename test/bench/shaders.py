"""One shader against Clang's preprocessor alone, and a whole engine against a process for each unit."""

import subprocess

from harness import Bench, Command, date_back
from workloads import Workload


def in_process(bench: Bench, workload: Workload) -> None:
    date_back(workload.root)
    lines = "".join(subprocess.list2cmdline([unit.file, *unit.args]) + "\n" for unit in workload.units)
    command: Command = [bench.tools / "analysis_bench", str(bench.rounds)]
    done = subprocess.run(command, cwd=workload.root, input=lines, text=True, stdout=subprocess.PIPE, check=True)
    rows = [[float(word) for word in line.split()] for line in done.stdout.splitlines()]
    print(f"{workload.name}: the floor reads {len(rows)} of {len(workload.units)} units", end="")
    if not rows:
        print()
        return
    tokens, floor, cold, edit = (sum(column) / len(rows) for column in zip(*rows, strict=True))
    print(f", of {tokens:,.0f} tokens on average")
    bench.report("cold analysis / preprocessor", cold / 1000, floor / 1000, "ms", 3.5)
    bench.report("after an edit in a body / preprocessor", edit / 1000, floor / 1000, "ms", 1.5)


def whole_engine(bench: Bench, workload: Workload) -> None:
    workload.write_project()
    (together,) = bench.best((bench.check("-j", "2", "."), workload.root))
    # An empty project file keeps each process from inferring one.
    (workload.root / "hlsl-layout.json").write_text('{"version": 1}')
    apart = bench.best(*((bench.check(unit.file, "--", *unit.args), workload.root) for unit in workload.units))
    apart_ms = sum(cost.wall_ms for cost in apart)
    bench.report("a process for each unit / one check", apart_ms, together.wall_ms, "ms", 3, most=False)


def run(bench: Bench) -> None:
    for workload in bench.workloads():
        in_process(bench, workload)
        whole_engine(bench, workload)
