"""Random accesses and __syncwarp masks, against vector clocks.

    lane_races.py FIRST_SEED COUNT

One kernel follows a script from a buffer, so one build serves all seeds. A race that oclude
reports must be one. Where no mask has gaps, it must also report every launch that has one.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

OCLUDE = os.environ.get("OCLUDE", "oclude")
STEPS, THREADS, CELLS, WARP = 6, 64, 4, 32
READ, WRITE = 1, 2
KERNEL = f"""__global__ void k(const uint4 *script, int *out)
{{
    int sum = 0;
    for (int step = 0; step < {STEPS}; step++) {{
        uint4 line = script[step * {THREADS} + threadIdx.x];
        if (line.x == {READ})
            sum += out[line.y];
        if (line.x == {WRITE})
            out[line.y] = step * {THREADS} + threadIdx.x;
        if (line.z)
            __syncwarp(line.z);
    }}
    out[{CELLS} + threadIdx.x] = sum;
}}
"""


def make_script(rng, has_gaps):
    """Per step and thread: the access, its cell and the mask. Each warp has cells of its own."""
    script = np.zeros((STEPS, THREADS, 4), np.uint32)
    for step in script:
        for start in range(0, THREADS, WARP):
            lanes = rng.sample(range(WARP), WARP) if has_gaps else list(range(WARP))
            cuts = sorted({0, WARP, *rng.sample(range(WARP), rng.choice([0, 0, 1, 2]))})
            for part in map(lanes.__getitem__, map(slice, cuts, cuts[1:])):
                mask = sum(1 << lane for lane in part) * (rng.random() < 0.9)
                step[[start + lane for lane in part], 2] = mask
            cell = start // WARP * 2 + rng.randrange(2)
            kind = rng.choice([READ, WRITE])
            for lane in rng.sample(range(WARP), 1 if kind == WRITE else rng.randint(1, 4)):
                step[start + lane, :2] = kind, cell
    return script


def racing_pairs(script):
    clocks = np.zeros((THREADS, THREADS), int)
    done, pairs = [], set()
    for time, step in enumerate(script.tolist(), 1):
        for thread, (kind, cell, _, _) in enumerate(step):
            clocks[thread, thread] = time
            for other, other_time, other_kind, other_cell in done if kind else ():
                is_ordered = clocks[thread, other] >= other_time
                if cell == other_cell and WRITE in (kind, other_kind) and not is_ordered:
                    pairs.add((cell, frozenset((thread, other))))
            if kind:
                done.append((thread, time, kind, cell))
        for start, mask in {(t // WARP * WARP, line[2]) for t, line in enumerate(step) if line[2]}:
            members = [start + lane for lane in range(WARP) if mask >> lane & 1]
            clocks[members] = clocks[members].max(axis=0)
    return pairs


def check(seed, folder):
    has_gaps = seed % 2
    script = make_script(random.Random(seed), has_gaps)
    np.save(folder / "script.npy", script.reshape(-1, 4))
    launch = [f"-g{THREADS}", f"-l{THREADS}", f"--size=out={CELLS + THREADS}", "-x300"]
    command = [OCLUDE, "check", folder / "k.cu", f"--arg=script={folder}/script.npy", *launch]
    done = subprocess.run([*command, "-dcpu", "--format=json"], capture_output=True, check=False)
    result, pairs = json.loads(done.stdout), racing_pairs(script)
    if result["status"] == "ok":
        return "WRONG: a race was missed" if pairs and not has_gaps else f"none of {len(pairs)}"
    if result["status"] != "data-race":
        return f"WRONG: {result['error']}"
    problem = result["problems"][0]
    found = (problem["index"], frozenset(item[0] for item in problem["work_items"]))
    return f"one of {len(pairs)}" if found in pairs else f"WRONG: {problem['message']}"


def main():
    first, count = int(sys.argv[1]), int(sys.argv[2])
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / "k.cu").write_text(KERNEL)
        verdicts = {seed: check(seed, Path(name)) for seed in range(first, first + count)}
    print(*(f"seed {seed}: {verdict}" for seed, verdict in verdicts.items()), sep="\n")
    sys.exit(any(verdict.startswith("WRONG") for verdict in verdicts.values()))


if __name__ == "__main__":
    main()
