"""What running thread groups adds to a check and to typing, and how it grows."""

import json
import statistics
import subprocess
import time
from pathlib import Path

from editor import PROBE, Editor
from harness import Bench
from workloads import Unit, Workload

RULES = ["tgsm-race", "tgsm-lockstep", "tgsm-out-of-bounds", "tgsm-uninitialized", "tgsm-divergent-barrier"]
# Of all kernels in the conformance projects, this one takes longest.
SLOWEST = Unit("MiniEngine/Core/Shaders/ParticleBinCullingCS.hlsl", [])


def write_rules(root: Path, severity: str) -> Path:
    (root / "hlsl-layout.json").write_text(json.dumps({"version": 1, "rules": dict.fromkeys(RULES, severity)}))
    return root


def stencil(root: Path, threads: int, rounds: int) -> Path:
    """Each round stores every cell, and loads two others at places that change from round to round."""
    root.mkdir(parents=True)
    (root / "stencil.hlsl").write_text(
        f"RWStructuredBuffer<float> values;\ngroupshared float tile[{threads}];\n"
        f"[numthreads({threads}, 1, 1)] void main(uint t : SV_GroupIndex) {{\n"
        "    float value = values[t];\n"
        f"    for (uint round = 0; round < {rounds}; ++round) {{\n"
        "        tile[t] = value;\n"
        "        GroupMemoryBarrierWithGroupSync();\n"
        f"        value += tile[(t + round) % {threads}] * tile[(t * 3 + round) % {threads}];\n"
        "        GroupMemoryBarrierWithGroupSync();\n"
        "    }\n"
        "    values[t] = value;\n}\n"
    )
    return root


def require_followed(bench: Bench, root: Path, least: int) -> None:
    """A check that gives up would be quick."""
    done = subprocess.run(bench.check("--format", "json", "."), cwd=root, capture_output=True)
    entries = [entry for unit in json.loads(done.stdout)["units"] for entry in unit["entryPoints"]]
    if (followed := sum(entry["groupshared"].get("followed") == "full" for entry in entries)) < least:
        raise RuntimeError(f"only {followed} entry points are followed in full in {root}")


def typing(bench: Bench, root: Path, edits: int = 30) -> tuple[float, float, float, float]:
    """Medians: ms until the other findings, µs of a hover and of nothing just after, and ms until the hazards."""
    editor = Editor(bench.binary, Workload("slowest", root, [SLOWEST]))
    rounds = []
    with editor.process:
        for edit in range(edits):
            # Every other edit finds the last one's group still running.
            start = time.perf_counter()
            news = editor.rewrite_probe(PROBE.lstrip().replace("0;", f"{edit};"))
            first = time.perf_counter()
            turn = 1 if edit % 4 < 2 else -1
            hover, idle = [editor.microseconds(frame) for frame in editor.frames[::turn]][::turn]
            if edit % 2 and b'"awaitsGroups":true' in news:
                editor.read_until(b'"awaitsGroups":false')
            rounds.append((1000 * (first - start), hover, idle, 1000 * (time.perf_counter() - start)))
    firsts, hovers, idles, wholes = zip(*rounds, strict=True)
    median = statistics.median
    return median(firsts), median(hovers), median(idles), median(wholes[1::2])


def run(bench: Bench) -> None:
    command = bench.check("-j", "1", ".")
    on, off = bench.project("wickedengine"), bench.project("wickedengine")
    if on and off:
        require_followed(bench, write_rules(on, "warning"), 40)
        with_rules, without = bench.best((command, on), (command, write_rules(off, "off")))
        bench.report("wickedengine: hazard rules on / off", with_rules.cpu_ms, without.cpu_ms, "ms", 1.5)

    tenfold = stencil(bench.folder(), threads=1000, rounds=500)
    require_followed(bench, tenfold, 1)
    for what, threads, rounds in (("threads", 100, 500), ("rounds of a loop", 1000, 50)):
        small, large = bench.best((command, stencil(bench.folder(), threads, rounds)), (command, tenfold))
        bench.report(f"ten times the {what}: time", large.cpu_ms, small.cpu_ms, "ms", 12)

    if root := bench.project("directx-samples"):
        first, hover, idle, whole = typing(bench, write_rules(root, "warning"))
        first_without = typing(bench, write_rules(root, "off"))[0]
        print(f"the server, typing in {Path(SLOWEST.file).name}: its hazards come after {whole:.0f} ms")
        bench.report("edit to other findings: rules on / off", first, first_without, "ms", 1.5)
        bench.report("hover / nothing while its group runs", hover, idle, "µs", 3)
