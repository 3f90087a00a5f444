"""damage.py RECORDING TRIES: damages copies of a whole log at random. Each must be refused."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path


def damaged(log, choose):
    at = choose.randrange(len(log))
    kind = choose.choice(["flip", "cut", "zeros", "drop"])
    if kind == "flip":
        return log[:at] + bytes([log[at] ^ 1 << choose.randrange(8)]) + log[at + 1 :]
    if kind == "cut":
        return log[:at]
    # Zeros up to the very end are what a killed process leaves.
    length = min(choose.choice([8, 64, 512]), max(len(log) - 24 - at, 0))
    return (
        log[:at] + bytes(length if kind == "zeros" else 0) + log[at + length + (kind == "drop") :]
    )


shutil.copytree(sys.argv[1], "copy")
path = Path("copy/process-1.log")
whole = path.read_bytes()
refused = 0
for seed in range(int(sys.argv[2])):
    log = damaged(whole, random.Random(seed))
    path.write_bytes(log)
    command = ["oclude", "report", "copy", "--format", "json"]
    done = subprocess.run(command, capture_output=True, check=False)
    result = json.loads(done.stdout)
    if log == whole:
        assert result["status"] == "ok", (seed, result)
        continue
    assert done.returncode == 1 and result["status"] == "input-error", (seed, result)
    assert "damaged: copy/process-1.log" in result["error"]["message"], (seed, result)
    refused += 1
assert refused > int(sys.argv[2]) / 2
