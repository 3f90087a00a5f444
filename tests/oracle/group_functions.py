"""Each of OpenCL C 2.0's functions of a work-group against its definition.

    group_functions.py [OCLUDE OPTION...]

The work-groups are two-dimensional, and their size is no power of two.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

OCLUDE = os.environ.get("OCLUDE", "oclude")
WIDTH, HEIGHT, GROUPS = 5, 3, 2
TYPES = {"int": "i4", "uint": "u4", "long": "i8", "ulong": "u8", "float": "f4", "double": "f8"}
FOLDS = {"add": np.add, "min": np.minimum, "max": np.maximum}
FRAME = """kernel void k(global const int *in, global double *out, global ulong *whole)
{{
    size_t i = get_group_id(0) * {items} + get_local_linear_id();
    int x = in[i];
{lines}
}}"""


def identity(fold, dtype):
    limits = (-np.inf, np.inf) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return {"add": 0, "min": limits[1], "max": limits[0]}[fold]


def cases(inputs):
    """Each call, and what the work-items of each group get from it."""
    for name, code in TYPES.items():
        xs = inputs.astype(code)
        yield f"work_group_broadcast(({name})x, 3, 1)", xs[:, [WIDTH + 3]]
        for fold, function in FOLDS.items():
            scan = function.accumulate(xs, axis=1, dtype=xs.dtype)
            first = np.full((GROUPS, 1), identity(fold, xs.dtype), xs.dtype)
            yield f"work_group_reduce_{fold}(({name})x)", scan[:, -1:]
            yield f"work_group_scan_inclusive_{fold}(({name})x)", scan
            yield f"work_group_scan_exclusive_{fold}(({name})x)", np.hstack([first, scan[:, :-1]])
    for limit in (-101, 0, 101):
        holds = inputs > limit
        yield f"!!work_group_all(-(x > {limit}))", holds.all(axis=1, keepdims=True)
        yield f"!!work_group_any(-(x > {limit}))", holds.any(axis=1, keepdims=True)


def main():
    inputs = np.random.default_rng(1).integers(-100, 100, (GROUPS, WIDTH * HEIGHT), np.int32)
    calls = list(cases(inputs))
    targets = ["out" if values.dtype.kind == "f" else "whole" for _, values in calls]
    lines = [f"{targets[k]}[{len(calls)} * i + {k}] = {call};" for k, (call, _) in enumerate(calls)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "k.cl").write_text(FRAME.format(items=WIDTH * HEIGHT, lines="\n".join(lines)))
        np.save(folder / "in.npy", inputs.ravel())
        launch = [f"-g{GROUPS * WIDTH},{HEIGHT}", f"-l{WIDTH},{HEIGHT}", f"--arg=in={name}/in.npy"]
        launch += [f"--size={out}={len(calls) * inputs.size}" for out in ("out", "whole")]
        command = [OCLUDE, folder / "k.cl", "-dcpu", "-i", "-x300", *launch, "--save", folder]
        command += ["--format", "json", *sys.argv[1:]]
        result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
        if result["status"] != "ok":
            sys.exit(result["error"]["message"])
        outputs = {out: np.load(folder / f"out/{out}.npy") for out in set(targets)}
    wrong = []
    for k, (call, values) in enumerate(calls):
        got = outputs[targets[k]][k :: len(calls)].reshape(inputs.shape)
        if not (got == values.astype(got.dtype)).all():
            wrong.append(call)
    print(f"{len(calls) - len(wrong)} of {len(calls)} calls agree", *wrong, sep="\n")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
