"""Holds the warp model against tables of known figures.

    twins.py KERNELS.cl TABLE.tsv [OCLUDE OPTION...]

Columns such as global_load.sectors must agree within 2%, and threads within 10
points of the warp. bench/twins measures tests/cases/twins.tsv.
"""

import csv
import json
import subprocess
import sys

from compare import OCLUDE

TOLERANCE = 0.02
EFFICIENCY_TOLERANCE = 0.10
# The compiler reshapes these; twins.cl says how.
RESHAPED = {"alike_sides", "unrolled_loop"}


def differences(row, source, options):
    sizes = ["-g", row["global"], "-l", row["local"]]
    command = [OCLUDE, "explain", source, "-k", row["kernel"], *sizes, "-i", "--format", "json"]
    warp = json.loads(subprocess.run([*command, *options], capture_output=True, check=True).stdout)[
        "warp"
    ]
    for column in (name for name in row if "." in name):
        access, figure = column.split(".")
        if abs(warp[access][figure] - float(row[column])) > TOLERANCE * float(row[column]):
            yield f"{column} is {warp[access][figure]}, not {row[column]}"
    measured = float(row["threads"]) / warp["size"]
    if abs(warp["efficiency"] - measured) > EFFICIENCY_TOLERANCE:
        yield f"efficiency is {warp['efficiency']:.2f}, not {measured:.2f}"


def main():
    source, table, *options = sys.argv[1:]
    with open(table, newline="") as file:
        rows = [r for r in csv.DictReader(file, delimiter="\t") if r["kernel"] not in RESHAPED]
    found = [
        f"{row['kernel']}: {text}" for row in rows for text in differences(row, source, options)
    ]
    print(*found, f"{len(rows)} kernels, {len(found)} differences", sep="\n")
    sys.exit(bool(found) or not rows)


if __name__ == "__main__":
    main()
