"""Measures the language server from the outside, as an editor sees it."""

import json
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from workloads import Workload

Json = dict[str, Any]
# What is measured, the two figures of its ratio, their unit, and the most that the ratio may be.
Measure = tuple[str, float, float, str, float]

PROBE = """
cbuffer BenchProbe { float2 probeRange; float3 probeTint; float4x4 probeTurn; };
float probe() { return 0; }
"""


class Editor:
    """One open shader, with a buffer to hover over and a function body to type in."""

    def __init__(self, binary: Path, workload: Workload) -> None:
        unit = workload.units[0]
        path = workload.root / unit.file
        self.process = subprocess.Popen([binary, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.document: Json = {"uri": path.as_uri()}
        self.version = 1
        text = path.read_text(errors="replace") + PROBE
        self.probe_line = text.count("\n") - 2
        options = {"defaultArgs": unit.args}
        markdown = {"textDocument": {"hover": {"contentFormat": ["markdown"]}}}
        root = workload.root.as_uri()
        # Without `initialized`, no indexing runs beside the measurement.
        self.ask("initialize", {"rootUri": root, "capabilities": markdown, "initializationOptions": options})
        self.send(framed("textDocument/didOpen", {"textDocument": {**self.document, "version": 1, "text": text}}))

    def send(self, frame: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(frame)
        self.process.stdin.flush()

    def read_until(self, marker: bytes) -> bytes:
        """Parses nothing, so that the client's own time stays out of the figures."""
        assert self.process.stdout
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            body: bytes = self.process.stdout.read(length + 2)
            if marker in body:
                return body

    def ask(self, method: str, params: Json) -> bytes:
        self.send(framed(method, params, id=1))
        return self.read_until(b'"id":1,')

    def microseconds(self, frame: bytes) -> float:
        start = time.perf_counter()
        self.send(frame)
        self.read_until(b'"id":1,')
        return 1e6 * (time.perf_counter() - start)

    def rewrite_probe(self, text: str) -> None:
        self.version += 1
        lines = {"start": {"line": self.probe_line, "character": 0}, "end": {"line": 1 << 30, "character": 0}}
        document = {**self.document, "version": self.version}
        change = {"textDocument": document, "contentChanges": [{"range": lines, "text": text}]}
        self.send(framed("textDocument/didChange", change))
        self.read_until(b"hlslLayout/analyzed")

    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])) / 1024


def framed(method: str, params: Json, **rest: int) -> bytes:
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **rest}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def measure(binary: Path, workload: Workload, edits: int = 10_000) -> list[Measure]:
    editor = Editor(binary, workload)
    with editor.process:
        position = {"line": editor.probe_line, "character": PROBE.strip().index("probeTint")}
        hover = {"textDocument": editor.document, "position": position}
        if b"offset 16" not in editor.ask("textDocument/hover", hover):
            raise RuntimeError(f"the server gives no hover in {workload.name}")
        frames = [framed("textDocument/hover", hover, id=1), framed("$/nothing", {}, id=1)]
        rounds = [[editor.microseconds(frame) for frame in frames] for _ in range(2000)]
        hover_time, idle_time = (statistics.median(times) for times in zip(*rounds, strict=True))

        sizes = []
        for edit in range(1, edits + 1):
            # Every tenth edit changes a declaration too, which no cache has seen.
            editor.rewrite_probe(PROBE.lstrip().replace("0;", f"{edit};").replace("Turn", f"Turn{edit // 10}"))
            editor.ask("textDocument/hover", hover)
            if edit in (edits // 10, edits):
                sizes.append(editor.megabytes())
    return [
        ("hover / a request that does nothing", hover_time, idle_time, "µs", 3),
        (f"memory after {edits:,} edits / after {edits // 10:,}", sizes[1], sizes[0], "MB", 1.1),
    ]
