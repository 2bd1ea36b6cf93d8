#!/usr/bin/env python3
"""Replay real bug fixes from public git histories: is the bug reported before its fix, and not after?"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import clones
from unaided import Crash, Finding, Json, check, names, run


def tree_at(fix: Json, commit: str, options: argparse.Namespace, scratch: Path) -> Path:
    root: Path = (options.keep or scratch) / f"{fix['repo'].split('/')[1]}-{commit[:9]}-{len(fix.get('paths', []))}"
    if not root.exists():
        clones.unpack({**fix, "commit": commit}, options.clones, root, clones.SOURCE)
    return root


def reports(binary: Path, fix: Json, root: Path) -> list[Finding]:
    """The findings about the bug."""
    return [
        f
        for f in check(binary, root)[1]
        if names(f, fix["words"]) and any(file in fix["files"] for file, _ in f.places)
    ]


def without_numbers(finding: Finding) -> str:
    return re.sub(r"\d", "", finding.text)


def verdicts(binary: Path, root: Path) -> dict[tuple[str, ...], set[str]]:
    """By the files and names of the buffer, of the struct in it and of its partner."""
    found = defaultdict(set)
    for pair in run(binary, "pairs", root)[1].get("pairs", []):
        if pair["partner"]:
            key = tuple(pair[side][part] for side in ("buffer", "hlsl", "partner") for part in ("file", "name"))
            found[key].add(pair["verdict"])
    return found


def is_mended(binary: Path, bug: list[Finding], parent: Path, scratch: Path) -> bool:
    """Whether each pair that the findings are about matches after the fixes, and no other pair is lost."""

    def is_about(finding: Finding, pair: tuple[str, ...]) -> bool:
        _, buffer, hlsl_file, struct, partner_file, partner = pair
        return (
            any(f"'{name}'" in finding.text for name in (buffer, struct))
            and f"'{partner}'" in finding.text
            and {hlsl_file, partner_file} <= {file for file, _ in finding.places}
        )

    root = shutil.copytree(parent, scratch / "mended", symlinks=True)
    before = verdicts(binary, root)
    faulty = [pair for pair, seen in before.items() if "differs" in seen and any(is_about(f, pair) for f in bug)]
    sound = [pair for pair, seen in before.items() if seen == {"matches"}]
    fixing = subprocess.run([binary, "check", "--fix", "--unsafe-fixes"], cwd=root, capture_output=True, timeout=3600)
    if fixing.returncode not in (0, 1, 2):
        raise Crash(f"crash: exit status {fixing.returncode}")
    after = verdicts(binary, root)
    return bool(faulty) and all(after[pair] == {"matches"} for pair in faulty + sound)


def outcome(binary: Path, fix: Json, options: argparse.Namespace) -> str:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        try:
            parent = tree_at(fix, fix["parent"], options, scratch)
            before = reports(binary, fix, parent)
            if not before:
                return "missed"
            after = reports(binary, fix, tree_at(fix, fix["fix"], options, scratch)) if "fix" in fix else []
            gone = Counter(map(without_numbers, before)) - Counter(map(without_numbers, after))
            if not gone:
                return "reported after the fix too"
            if options.min_mended is None:
                return "caught"
            bug = [finding for finding in before if without_numbers(finding) in gone]
            return "caught and mended" if is_mended(binary, bug, parent, scratch) else "caught, not mended"
        except Crash:
            return "crash"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("lists", type=Path, nargs="+", help="files of fixes/")
    parser.add_argument("--only", default="", help="a pattern for the repository, the commit or the kind")
    clones.add_option(parser)
    parser.add_argument("--keep", type=Path, help="unpack here, and use what is here already")
    parser.add_argument("--min-caught", type=float, default=0, help="percent")
    parser.add_argument(
        "--min-mended", type=float, help="percent of those caught that `check --fix --unsafe-fixes` must mend"
    )
    options = parser.parse_args()

    outcomes = []
    for fix in (fix for path in options.lists for fix in json.loads(path.read_text())):
        label = f"{fix['repo']} {fix['parent'][:9]} {fix['kind']}"
        if re.search(options.only, label):
            outcomes.append(outcome(options.binary.resolve(), fix, options))
            print(f"{label}: {outcomes[-1]}", flush=True)
    caught, crashes = sum(one.startswith("caught") for one in outcomes), outcomes.count("crash")
    mended = outcomes.count("caught and mended")
    of_those = "" if options.min_mended is None else f", {mended} of those mended"
    print(f"{caught} of {len(outcomes)} caught{of_those}, {crashes} crashes")
    is_short = 100 * caught < options.min_caught * len(outcomes) or 100 * mended < (options.min_mended or 0) * caught
    return int(not outcomes or crashes > 0 or is_short)


if __name__ == "__main__":
    sys.exit(main())
