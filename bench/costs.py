"""What the benchmarks of oclude's costs share: a launch that is worth timing, and the simulator."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from kernel_list import ROOT, list_parser, run_oclude

SAMPLES = ["-s", "15", "-x", "120"]
MOST_ITEMS = 1 << 26
SIMULATED_ITEMS = 4096


class UnmeasuredError(Exception):
    pass


def profile(folder: Path, arguments: list[str]) -> dict[str, Any]:
    result = run_oclude(folder, arguments)
    if result["status"] != "ok" or "no_times" in result:
        raise UnmeasuredError(result.get("no_times", result["status"]))
    return result


def plain_ms(result: dict[str, Any]) -> float:
    return float(result["time_ms"]["device"]["median"])


def large_enough(folder: Path, arguments: list[str], items: int, least_ms: float) -> dict[str, Any]:
    while True:
        result = profile(folder, [*arguments, "-n", str(items), *SAMPLES])
        if plain_ms(result) >= least_ms:
            return result
        if items >= MOST_ITEMS:
            raise UnmeasuredError("too quick at any size")
        items = min(items * (16 if plain_ms(result) < least_ms / 8 else 4), MOST_ITEMS)


def simulated_ms_per_instruction(folder: Path, arguments: list[str], *flags: str) -> float:
    with tempfile.TemporaryDirectory() as saved:
        options = ["-i", "-n", str(SIMULATED_ITEMS), "--save", saved, "--keep", saved]
        small = profile(folder, [*arguments, *options])
        files = [Path(saved, name) for name in ("result.json", "", "original.cl", "outputs.npz")]
        files[0].write_text(json.dumps(small))
        replay: list[str | Path] = ["/usr/bin/python3", ROOT / "tests/oracle/replay.py", *files]
        done = subprocess.run(
            ["oclgrind", *flags, *replay], capture_output=True, text=True, check=False
        )
    if done.returncode or "FATAL" in done.stderr:
        raise UnmeasuredError("Oclgrind failed")
    return float(done.stdout.split()[-2]) / float(small["counts"]["total"])


def cost_parser(description: str) -> argparse.ArgumentParser:
    parser = list_parser(description, default=ROOT / "bench/lists/overhead.tsv")
    parser.add_argument("--least-ms", type=float, default=0.5)
    parser.add_argument("--items", type=int, default=1 << 16, help="the first size to try")
    parser.add_argument("--oclgrind", action="store_true", help="measure the simulator too")
    return parser


def print_line(name: str, middle: str, ratios: list[float], note: str = "") -> None:
    print(f"{name:32}{middle:>22}", *(f"{r:9.{2 * (r < 100)}f}x" for r in ratios), note, flush=True)


def print_summary(rows: list[dict[str, Any]], modes: list[str]) -> None:
    if not rows:
        raise SystemExit("no kernel was measured")
    columns = [[row[mode] for row in rows] for mode in modes]
    print_line(f"geometric mean of {len(rows)}", "", [*map(statistics.geometric_mean, columns)])
    print_line("worst", "", [*map(max, columns)])
    print("device:", *sorted({row["device"] for row in rows}))
