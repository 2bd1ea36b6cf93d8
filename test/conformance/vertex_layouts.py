#!/usr/bin/env python3
"""Measure the check of vertex layouts: how many are compared, and how many broken offsets and formats are found.

Layouts are counted in the text, with no help from the product: each run of lines that describe an element is one.
"""

import argparse
import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import clones
from unaided import check, run

FORMAT = r"(?P<format>(?:DXGI|VK)_FORMAT_\w+)"
OFFSET = r"(?P<offset>offsetof\s*\([^()]*\)|(?:[^,(){};]|\([^()]*\))+?)"
ELEMENTS = [
    re.compile(rf'\{{\s*"\w+"\s*,\s*\w+\s*,\s*{FORMAT}\s*,\s*\w+\s*,\s*{OFFSET}\s*[,}}]'),
    re.compile(rf"[({{]\s*\w+\s*,\s*\w+\s*,\s*(?=VK_){FORMAT}\s*,\s*{OFFSET}\s*[)}}]"),
    re.compile(rf"\.format\s*=\s*{FORMAT}\s*[;,]\s*(?://.*\s*)*[\w\[\]]*\.offset\s*=\s*{OFFSET}\s*[;,}}]"),
]
STARTS_ANOTHER = re.compile(r"INPUT_ELEMENT_DESC|<VkVertexInputAttributeDescription|\};")
FEWER = {"R32G32B32A32": "R32G32B32", "R32G32B32": "R32G32", "R32G32": "R32"}
Element = re.Match[str]
Edit = tuple[tuple[int, int], str]


class Layout(NamedTuple):
    file: str
    lines: range
    elements: list[Element]


def layouts_in(root: Path) -> Iterator[Layout]:
    for path in sorted(p for p in root.rglob("*") if p.suffix in (".cpp", ".h", ".hpp") and p.is_file()):
        text = path.read_bytes().decode("latin-1")
        if "INPUT_ELEMENT_DESC" not in text and "VertexInputAttributeDescription" not in text:
            continue
        # Mesh shader samples describe a model file's vertices so, and make no input layout.
        beside = (other.read_bytes() for other in path.parent.iterdir() if other.suffix == ".cpp")
        if not any(re.search(rb"InputLayout|VertexAttributeDescriptions|SetVertexInput", other) for other in beside):
            continue
        groups: list[list[Element]] = []
        for element in sorted((m for pattern in ELEMENTS for m in pattern.finditer(text)), key=lambda m: m.start()):
            if not groups or STARTS_ANOTHER.search(text, groups[-1][-1].end(), element.start()):
                groups.append([])
            groups[-1].append(element)
        for group in groups:
            first, last = (text.count("\n", 0, at) + 1 for at in (group[0].start(), group[-1].end()))
            yield Layout(path.relative_to(root).as_posix(), range(first, last + 1), group)


def shift(element: Element) -> Edit | None:
    return None if "APPEND" in element["offset"] else (element.span("offset"), f"{element['offset']} + 4")


def narrow(element: Element) -> Edit | None:
    """Without the last component."""
    wide = element["format"].split("_")[2]
    return (element.span("format"), element["format"].replace(wide, FEWER[wide])) if wide in FEWER else None


def retype(element: Element) -> Edit | None:
    other = re.sub(r"_S?FLOAT$", "_UINT", element["format"])
    return (element.span("format"), other) if other != element["format"] else None


MUTATIONS: dict[str, Callable[[Element], Edit | None]] = {"offset": shift, "components": narrow, "kind": retype}


def places_of_findings(binary: Path, root: Path) -> set[tuple[str, str, int]]:
    findings = [f for f in check(binary, root)[1] if f.rule == "vertex-layout-mismatch"]
    return {(finding.text, file, line) for finding in findings for file, line in finding.places}


def measure(binary: Path, root: Path, tally: Counter[str]) -> None:
    layouts = list(layouts_in(root))
    rows = [row["host"] for row in run(binary, "pairs", root)[1]["vertexLayouts"] if row["verdict"] != "unknown"]
    compared = [one for one in layouts if any(row["file"] == one.file and row["line"] in one.lines for row in rows)]
    tally.update(layouts=len(layouts), compared=len(compared))
    for layout in layouts:
        if layout not in compared:
            print(f"{layout.file}:{layout.lines.start}: not compared")

    before = places_of_findings(binary, root)
    for turn, (name, mutation) in enumerate(MUTATIONS.items()):
        edits: dict[str, list[Edit]] = {}
        broken = []
        for number, layout in enumerate(compared):
            if possible := [edit for edit in map(mutation, layout.elements) if edit]:
                edits.setdefault(layout.file, []).append(possible[(number + turn) % len(possible)])
                broken.append((layout, edits[layout.file][-1][1]))
        originals = {file: (root / file).read_bytes() for file in edits}
        for file, original in originals.items():
            text = original.decode("latin-1")
            for (start, end), new in sorted(edits[file], reverse=True):
                text = text[:start] + new + text[end:]
            (root / file).write_bytes(text.encode("latin-1"))
        found = places_of_findings(binary, root) - before
        for file, original in originals.items():
            (root / file).write_bytes(original)
        for layout, new in broken:
            is_found = any(file == layout.file and line in layout.lines for _, file, line in found)
            tally.update(broken=1, found=is_found)
            if not is_found:
                print(f"{layout.file}:{layout.lines.start}: missed {name}: {new}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("projects", type=Path, nargs="+", help="files of projects/")
    parser.add_argument("--min-compared", type=float, default=80, help="percent")
    parser.add_argument("--min-found", type=float, default=95, help="percent")
    clones.add_option(parser)
    options = parser.parse_args()

    tally: Counter[str] = Counter()
    for project in options.projects:
        with tempfile.TemporaryDirectory() as scratch:
            clones.unpack_project(json.loads(project.read_text()), options.clones, Path(scratch))
            measure(options.binary.resolve(), Path(scratch), tally)
    print(f"{tally['compared']} of {tally['layouts']} layouts compared")
    print(f"{tally['found']} of {tally['broken']} faults found")
    return int(
        100 * tally["compared"] < options.min_compared * max(1, tally["layouts"])
        or 100 * tally["found"] < options.min_found * tally["broken"]
    )


if __name__ == "__main__":
    sys.exit(main())
