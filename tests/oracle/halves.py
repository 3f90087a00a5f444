"""half arithmetic against NumPy's doubles, rounded once.

    halves.py WIDTH [OCLUDE OPTION...]

`a` takes every half. `b` and `c` are random, and `d` is a double at or beside a tie.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

OCLUDE = os.environ.get("OCLUDE", "oclude")
COUNT = 1 << 16
FRAME = """#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global halfN *as, global half *bs, global halfN *cs, global doubleN *ds,
              global halfN *out, half gain)
{{
    size_t i = get_global_id(0);
    halfN a = as[i], b = LOAD, c = cs[i], whole;
    doubleN d = ds[i];
{}
}}
"""


def fused(a, b, c):
    """The sum is rounded to odd, so that rounding it to a half is the only rounding that shows."""
    product = a * b
    total = product + c
    part = total - product
    lost = (product - (total - part)) + (c - part)
    is_even = total.view(np.uint64) % 2 == 0
    return np.where((np.abs(lost) > 0) & is_even, np.nextafter(total, lost * np.inf), total)


def directed(x, towards):
    nearest = x.astype(np.float16)
    is_past = np.where(towards > x, nearest < x, nearest > x)
    return np.where(is_past, np.nextafter(nearest, towards.astype(np.float16)), nearest)


def cases(a, b, c, d):
    ones = np.ones_like(a)
    fraction = np.where(np.isinf(a), np.copysign(0, a), np.minimum(a - np.floor(a), 1 - 2**-11))
    return {
        "a + b": a + b,
        "a - c": a - c,
        "a * b": a * b,
        "a / b": a / b,
        "-a * gain": -a * 1.5,
        "a * b + c": (a * b).astype(np.float16) + c,
        "fma(a, b, c)": fused(a, b, c),
        "sqrt(a)": np.sqrt(a),
        "floor(a)": np.floor(a),
        "copysign(a, b)": np.copysign(a, b),
        "a < b ? a : c": np.where(a < b, a, c),
        "select(a, c, CAST(short)(isgreater(a, b)))": np.where(a > b, c, a),
        "isnormal(a) ? b : c": np.where(np.isfinite(a) & (np.abs(a) >= 2**-14), b, c),
        "nextafter(a, b)": np.where(a == b, b, np.nextafter(np.float16(a), np.float16(b))),
        "fabs(fract(a, &whole))": np.abs(fraction),
        "whole": np.floor(a),
        "CAST(half)(d)": d,
        "convert_halfN(convert_floatN(d))": np.float32(d),
        "convert_halfN_rtz(d)": directed(d, np.copysign(0, d)),
        "convert_halfN_rtp(d)": directed(d, ones * np.inf),
        "convert_halfN_rtn(d)": directed(d, ones * -np.inf),
        "CAST(half)(CAST(int)(as_shortN(a)) * 3)": np.float16(a).view(np.int16) * 3.0,
        "convert_halfN(convert_intN_sat_rte(b))": np.rint(b) + 0,
    }


def inputs():
    rng = np.random.default_rng(0)
    a = np.arange(COUNT).astype(np.uint16).view(np.float16)
    b = np.float16(rng.normal(size=COUNT) * 2.0 ** rng.integers(-12, 12, COUNT))
    c = rng.permutation(a)
    # Products that are ties, and addends too small for a float to keep.
    b[1::4], c[1::4] = 1.5, rng.choice([-(2**-24), 2**-24], COUNT // 4)
    d = (np.float64(a) + np.nextafter(a, np.copysign(np.float16(np.inf), a))) / 2
    d[np.abs(a) == 65504] = [65520, -1e300]
    return a, b, c, d * (1 + rng.integers(-1, 2, COUNT) * 2.0**-40)


def main():
    width = int(sys.argv[1])
    arrays = dict(zip(("as", "bs", "cs", "ds"), inputs(), strict=True))
    expected = cases(*(np.float64(array) for array in arrays.values()))
    items = COUNT // width
    lines = [f"    out[{k * items} + i] = {text};" for k, text in enumerate(expected)]
    text = FRAME.format("\n".join(lines)).replace("LOAD", "vloadN(i, bs)" if width > 1 else "bs[i]")
    text = f"#define CAST(type) {f'convert_##type##{width}' if width > 1 else '(type)'}\n" + text
    for name in ("half", "short", "int", "float", "double", "vload"):
        text = text.replace(f"{name}N", f"{name}{width if width > 1 else ''}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "k.cl").write_text(text)
        command = [OCLUDE, folder / "k.cl", "-d", "cpu", "-i", "-x300", f"-g{items}", "-l64"]
        for key, array in arrays.items():
            np.save(
                folder / f"{key}.npy",
                array.reshape(-1, width) if key != "bs" and width > 1 else array,
            )
            command.append(f"--arg={key}={folder}/{key}.npy")
        command += [f"--size=out={len(expected) * items}", "--arg=gain=1.5", *sys.argv[2:]]
        command += ["--save", folder, "--format", "json"]
        result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
        if result["status"] != "ok":
            sys.exit(result["error"]["message"])
        outputs = np.load(folder / "out" / "out.npy").reshape(len(expected), COUNT)
    is_right = True
    for (text, exact), got in zip(expected.items(), outputs, strict=True):
        want = exact.astype(np.float16)
        differs = (got.view(np.uint16) != want.view(np.uint16)) & ~(np.isnan(got) & np.isnan(want))
        for i in np.flatnonzero(differs)[:1]:
            given = [array[i] for array in arrays.values()]
            print(f"{text}: {differs.sum()} differ; {given} give {got[i]}, and not {want[i]}")
            is_right = False
    print(f"{outputs.size} values")
    sys.exit(not is_right)


if __name__ == "__main__":
    with np.errstate(all="ignore"):
        main()
