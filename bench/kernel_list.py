"""What the benchmarks over lists of kernels share."""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
OCLUDE = os.environ.get("OCLUDE", str(ROOT / "build" / "oclude"))


@dataclass
class Entry:
    file: str
    kernel: str
    flags: list[str]

    @property
    def arguments(self) -> list[str]:
        return [self.file, "-k", self.kernel, *self.flags]


def list_parser(description: str, default: Path | None = None) -> argparse.ArgumentParser:
    """With a default list, the list and its folder may be left out."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name, fallback, meaning in (
        ("list", default, "a TSV with the columns file, kernel and flags"),
        ("folder", ROOT, "what the list's paths are relative to"),
    ):
        optional: dict[str, Any] = {"nargs": "?", "default": fallback} if default else {}
        parser.add_argument(name, type=Path, help=meaning, **optional)
    parser.add_argument("--only", default="", help="a regular expression for 'FILE KERNEL'")
    return parser


def split_arguments(parser: argparse.ArgumentParser) -> tuple[argparse.Namespace, list[str]]:
    """Returns the benchmark's own arguments, and those after `--`, which are for oclude."""
    words = sys.argv[1:]
    cut = words.index("--") if "--" in words else len(words)
    return parser.parse_args(words[:cut]), words[cut + 1 :]


def parse_arguments(description: str) -> tuple[argparse.Namespace, list[str]]:
    """For the benchmarks that take no times, and so can run kernels side by side."""
    parser = list_parser(description)
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    parser.add_argument("-o", "--output", type=Path, help="write every result as JSON lines")
    return split_arguments(parser)


def run_oclude(folder: Path, arguments: list[str], **environment: str) -> dict[str, Any]:
    command = [OCLUDE, *arguments, "--format", "json"]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, check=False
    )
    if done.returncode < 0:
        return {"status": "crash", "error": {"message": f"oclude died: {done.stderr!r}"}}
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def read_list(arguments: argparse.Namespace) -> list[Entry]:
    """The kernel `*` stands for all of its file's; the flags `-` for none."""

    def entries_of(row: dict[str, str]) -> list[Entry]:
        flags = [] if row["flags"] == "-" else row["flags"].split()
        names = [row["kernel"]]
        if names == ["*"]:
            found = run_oclude(arguments.folder, ["inspect", row["file"], *flags])
            names = [kernel["name"] for kernel in found.get("kernels", [])] or names
        return [Entry(row["file"], name, flags) for name in names]

    with arguments.list.open(newline="") as file, ThreadPoolExecutor(os.cpu_count()) as pool:
        lists = pool.map(entries_of, csv.DictReader(file, delimiter="\t"))
    return [e for each in lists for e in each if re.search(arguments.only, f"{e.file} {e.kernel}")]
