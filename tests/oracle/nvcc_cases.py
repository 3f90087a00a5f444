"""Holds oclude's outputs against those of nvcc's builds on a GPU, in tests/cases/nvcc.

    nvcc_cases.py [PATTERN [OCLUDE OPTION...]]

PATTERN chooses cases by their names, which are FILE.KERNEL. Without options, they run on the CPU.
"""

import csv
import json
import re
import subprocess
import sys
import tempfile
from collections import namedtuple
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests/cases/nvcc/cases.tsv"
TRUTH = ROOT / "tests/cases/nvcc/outputs.npz"


class Case(namedtuple("Case", "file options host")):
    @property
    def name(self):
        return f"{Path(self.file).stem}.{self.options.split()[1]}"


def read_cases(path):
    with path.open(newline="") as file:
        return [Case(**row) for row in csv.DictReader(file, delimiter="\t")]


def profile(case, folder, options):
    """Saves the arguments in the folder. Returns the result, and what the kernel printed."""
    command = ["oclude", ROOT / case.file, *case.options.split(), *options, "--save", folder]
    done = subprocess.run([*command, "--format", "json"], capture_output=True, check=False)
    result = json.loads(done.stdout)
    assert result["status"] == "ok", (case.name, result["error"])
    return result, done.stderr.partition(b"oclude: warning")[0]


def written(result):
    return [arg["name"] for arg in result["args"] if arg.get("written") and arg["space"] != "local"]


def agree(ours, theirs):
    if ours.dtype.kind != "f":
        return np.array_equal(ours, theirs)
    return np.allclose(ours, theirs, rtol=8 * np.finfo(ours.dtype).eps, atol=0)


def differences(case, truth, options):
    with tempfile.TemporaryDirectory() as folder:
        result, printed = profile(case, folder, ["-i", "-x", "120", *options])
        outputs = {name: np.load(f"{folder}/out/{name}.npy") for name in written(result)}
    outputs["printed"] = np.frombuffer(printed, np.uint8)
    for key in (key for key in truth if key.startswith(f"{case.name}/")):
        ours, theirs = outputs.pop(key.partition("/")[2]), truth[key]
        if ours.shape != theirs.shape:
            yield f"{key} has the shape {ours.shape}, not {theirs.shape}"
        elif not agree(ours, theirs):
            at = np.flatnonzero(ours != theirs)[:4]
            yield f"{key} at {at} is {ours.ravel()[at]}, not {theirs.ravel()[at]}"
    yield from (f"{case.name}/{name} is not in {TRUTH.name}" for name in outputs)


def main():
    pattern, *options = sys.argv[1:] or [""]
    cases = [case for case in read_cases(CASES) if re.search(pattern, case.name)]
    truth = np.load(TRUTH)
    wrong = 0
    for case in cases:
        found = list(differences(case, truth, options or ["-d", "cpu"]))
        wrong += bool(found)
        for difference in found:
            print(difference)
    print(f"{len(cases) - wrong} of {len(cases)} kernels agree")
    return wrong > 0


if __name__ == "__main__":
    sys.exit(main())
