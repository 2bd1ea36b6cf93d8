"""What an edit costs the server once it has checked a whole project, and whether its memory levels off."""

import contextlib
import json
import os
import queue
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path

from editor import Json, frame_of, framed
from harness import Bench, date_back
from workloads import with_host_code

LANGUAGES = {".h": "cpp", ".cpp": "cpp", ".cs": "csharp"}
LINES = [("a comment", "\n// Note {0}.\n"), ("a statement", "\nint unused{0} = {0};\n")]


@dataclass
class Spot:
    """Where to type: in a file, behind the first opening brace after some text."""

    what: str
    file: str
    function: str


GENERATED = [
    Spot("a shader", "shader0.hlsl", "void main0("),
    Spot("a shared header", "shared.h", "float faded("),
    Spot("C++", "renderer.cpp", "float step("),
    Spot("C#", "Sparks.cs", "void Update("),
]
PROJECTS = {
    "wickedengine": [
        Spot("a shader", "WickedEngine/shaders/blur_gaussian_float4CS.hlsl", "void main("),
        Spot("a shared header", "WickedEngine/shaders/ShaderInterop_Renderer.h", "void init("),
        Spot("C++", "WickedEngine/wiRenderer.cpp", "void SetGameSpeed("),
    ],
    "unity-pipelines": [
        Spot(
            "C#",
            "Packages/com.unity.render-pipelines.high-definition/Runtime/Lighting/LightLoop/LightLoop.cs",
            "void CleanupLightLoop(",
        )
    ],
}


class Server:
    """With a whole project open, and a client that asks for hints and lenses after each edit, as editors do."""

    def __init__(self, binary: Path, root: Path) -> None:
        self.root = root
        self.process = subprocess.Popen([binary, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.responses: queue.Queue[Json] = queue.Queue()
        self.version = 1
        threading.Thread(target=self.listen, daemon=True).start()
        abilities = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
        options = {"anyLanguage": True}
        self.ask("initialize", {"rootUri": root.as_uri(), "capabilities": abilities, "initializationOptions": options})
        self.send(framed("initialized", {}))
        self.first_check_ms = self.settled_ms()

    def listen(self) -> None:
        assert self.process.stdout
        while header := self.process.stdout.readline():
            message = json.loads(self.process.stdout.read(int(header.split(b":")[1]) + 2))
            if "method" not in message:
                self.responses.put(message)
            elif "id" in message:
                self.send(frame_of({"id": message["id"], "result": None}))
        self.responses.put({"error": "the server has ended"})

    def send(self, frame: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(frame)
        self.process.stdin.flush()

    def ask(self, method: str, params: Json) -> None:
        self.send(framed(method, params, id=0))
        if "error" in (response := self.responses.get()):
            raise RuntimeError(f"{method}: {response['error']}")

    def processor_ms(self) -> float:
        user, system = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return 1000 * (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20

    def settled_ms(self) -> float:
        """The processor time so far, once nothing is left to do."""
        self.ask("hlslLayout/settle", {})
        return self.processor_ms()

    def open(self, spot: Spot) -> None:
        path = self.root / spot.file
        text = path.read_bytes().decode("utf-8-sig")
        before = text[: text.index("{", text.index(spot.function)) + 1]
        self.document: Json = {"uri": path.as_uri()}
        self.position = {"line": before.count("\n"), "character": len(before.rpartition("\n")[2])}
        language = LANGUAGES.get(path.suffix, "hlsl")
        self.send(
            framed("textDocument/didOpen", {"textDocument": {**self.document, "languageId": language, "text": text}})
        )

    def type(self, text: str) -> None:
        self.version += 1
        change = {"range": {"start": self.position, "end": self.position}, "text": text}
        document = {**self.document, "version": self.version}
        self.send(framed("textDocument/didChange", {"textDocument": document, "contentChanges": [change]}))
        screen = {
            "start": {**self.position, "character": 0},
            "end": {"line": self.position["line"] + 60, "character": 0},
        }
        self.ask("textDocument/inlayHint", {"textDocument": self.document, "range": screen})
        self.ask("textDocument/codeLens", {"textDocument": self.document})

    def close_document(self) -> None:
        self.send(framed("textDocument/didClose", {"textDocument": self.document}))

    def close(self) -> None:
        # Closing its output would wait for the thread that reads it.
        self.process.kill()
        self.process.wait()


def measure(bench: Bench, root: Path, spots: list[Spot]) -> None:
    date_back(root)
    with contextlib.closing(Server(bench.binary, root)) as server:
        # It stays open, and rests on the other files.
        server.open(spots[0])
        for spot in spots:
            if spot is not spots[0]:
                server.open(spot)
            for kind, line in LINES:
                start = server.settled_ms()
                for edit in range(bench.rounds):
                    server.type(line.format(edit))
                    server.settled_ms()
                cost = (server.processor_ms() - start) / bench.rounds
                bench.report(f"{kind} in {spot.what} / first check", cost, server.first_check_ms, "ms", 0.1)
            edits = 120 * bench.rounds
            sizes = []
            for edit in range(1, edits + 1):
                server.type(f"\n// Note {edit}.\n")
                if edit % 20 == 0:
                    # A hover has the file reviewed again, which mere typing does not.
                    server.ask("textDocument/hover", {"textDocument": server.document, "position": server.position})
                    server.settled_ms()
                    sizes.append(server.megabytes())
            # It rises and falls as caches fill and are dropped, so the peaks tell.
            early, late = max(sizes[: len(sizes) // 2]), max(sizes[len(sizes) // 2 :])
            bench.report(f"memory: last {edits // 2} edits / first {edits // 2}", late, early, "MB", 1.1)
            if spot is not spots[0]:
                server.close_document()


def run(bench: Bench) -> None:
    if not Path("/proc/self/stat").exists():
        print("edits: not measured, as this system does not tell the processor time of a running process")
        return
    print("the server, with all of a generated project open")
    measure(bench, with_host_code(bench.folder()), GENERATED)
    for name, spots in PROJECTS.items():
        if root := bench.project(name):
            print(f"the server, with all of {name} open")
            measure(bench, root, spots)
