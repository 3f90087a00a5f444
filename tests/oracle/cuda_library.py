"""Runs a kernel of tests/kernels/cuda that uses put.h, and holds each of its rows against a model.

    cuda_library.py FILE KERNEL [OCLUDE OPTION...]

A kernel's expression is evaluated in Python, where cuda_models.py stands for CUDA's functions. The
rows are also held against what nvcc's build gave on a GPU, as closely as against the model.
"""

import json
import math
import random
import re
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

import numpy as np
from cuda_models import BFLOAT, DOUBLE, FLOAT, HALF, Near, Pair, Scope, rounded, signed
from nvcc_cases import TRUTH

THREADS = 256
Inputs = namedtuple("Inputs", "format arrays variables")
KERNELS = [
    *(("math.cu", kernel) for kernel in ("floats", "doubles")),
    *(("rounding.cu", kernel) for kernel in ("floats", "doubles")),
    *(("integers.cu", kernel) for kernel in ("words", "lanes")),
    *(("narrow.cu", kernel) for kernel in ("halves", "bfloats")),
]
rng = random.Random()


def expressions(file, kernel):
    source = re.sub(r"(?m)^#include.*", "", file.read_text())
    command = ["gcc", "-E", "-P", "-xc", "-DAS(model,...)=model", "-DPUT(...)=@__VA_ARGS__@", "-"]
    text = subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout
    body = re.search(rf"__global__ void {kernel}\((.*?)(__global__|\Z)", text, re.DOTALL)[1]
    return re.findall("@(.*?)@", body)


def filled(first, make):
    return (first + [make() for _ in range(THREADS)])[:THREADS]


def number(form, low, high):
    """With few digits or many, since ties and exact results need few."""
    digits = rng.choice([2, 5, form.digits, form.digits])
    fraction = rng.choice([-1, 1]) * (1 + rng.getrandbits(digits - 1) / 2 ** (digits - 1))
    return math.ldexp(fraction, rng.randint(low, high))


def edges(form):
    tiny = 2.0 ** (2 - form.top - form.digits)
    return [0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan, tiny, -tiny, form.most, -form.most]


def operands(form):
    """Each pair of edges, and then numbers of any size. c often cancels the product."""

    def any_number():
        reach = rng.choice([3, min(form.top, 66), form.top])
        return rounded(number(form, -reach - 8, reach), form)

    some = edges(form)
    limits = [rounded(sign * 2.0**bits, form) for bits in (15, 31, 32, 63, 64) for sign in (1, -1)]
    a = filled([x for x in some for _ in some] + limits + [0.5, -0.5, 2.5, -3.5], any_number)
    b = filled(some * len(some), any_number)
    c = [
        rng.choice([rounded(-x * y, form), any_number(), any_number(), rng.choice(some)])
        for x, y in zip(a, b, strict=False)
    ]
    return {"a": a, "b": b, "c": c}


def words():
    def word():
        lanes = bytes(rng.choice([0, 1, 127, 128, 255, rng.getrandbits(8)]) for _ in range(8))
        return rng.choice([int.from_bytes(lanes, "little"), rng.getrandbits(rng.randint(1, 64))])

    first = [0, 1, 2**31 - 1, 2**31, 2**32 - 1, 2**63 - 1, 2**63, 2**64 - 1, 2**24 + 2**16 + 1]
    return filled(first, word)


def make_inputs(file, kernel):
    rng.seed(1)
    form = {"doubles": DOUBLE, "halves": HALF, "bfloats": BFLOAT}.get(kernel, FLOAT)
    if file.stem == "integers":
        x, y, z = words(), words()[::-1], words()
        low = {
            n: [word % 2**32 for word in each] for n, each in zip("abc", (x, y, z), strict=False)
        }
        arrays = {n: np.array(each, np.uint64) for n, each in zip("abc", (x, y, z), strict=False)}
        return Inputs(form, arrays, low | {"x": x, "y": y})
    if file.stem in ("rounding", "narrow"):
        values = operands(form)
    else:
        first = [
            *edges(form)[:8],
            0.5,
            -0.5,
            2.0,
            2.5,
            1e-30,
            1 - 2 ** (-20),
            9.5,
            26.5,
            -12.0,
            1000000.0,
        ]
        values = {
            "a": filled(first, lambda: number(form, -5, rng.choice([0, 4]))),
            "b": filled([2.5, -2.5, 3.5, -0.5], lambda: number(form, -3, 2)),
            "c": filled([], lambda: abs(number(form, -2, 1))),
        }
        values = {name: [rounded(x, form) for x in each] for name, each in values.items()}
    arrays = {name: form.array(each) for name, each in values.items()}
    a, b, c = values.values()
    if file.stem == "narrow":
        reach = min(form.top + 1, FLOAT.top)
        f = filled(edges(FLOAT), lambda: rounded(number(FLOAT, -reach - 12, reach), FLOAT))
        f[-32:] = [
            rounded(x * (1 + 2**-form.digits), FLOAT) for x in (2.0**k for k in range(-20, 12))
        ]
        n = [signed(word, 64) for word in words()]
        arrays |= {"f": FLOAT.array(f), "n": np.array(n, np.int64)}
        values |= {"f": f, "n": n, "p": map(Pair, a, b), "q": map(Pair, b, c), "r": map(Pair, c, b)}
    else:
        values |= {
            "pair": zip(b, c, strict=False),
            "y": [x + 2j for x in c],
            "z": [3 - x * 1j for x in c],
        }
    return Inputs(form, arrays, {name: list(each) for name, each in values.items()})


def run(file, kernel, inputs, rows, options):
    command = ["oclude", file, "-k", kernel, "-g", "256", "-d", "cpu", "-i", "-x", "300"]
    # PoCL builds such long kernels many times faster without guards, and for blocks of one thread.
    command += ["-l", "1", "--unchecked"]
    command += ["--size", f"out={rows * THREADS}", "--save", "saved", "--format", "json"]
    for name, array in inputs.arrays.items():
        np.save(f"{name}.npy", array)
        command += ["--arg", f"{name}s={name}.npy"]
    result = json.loads(
        subprocess.run(command + options, stdout=subprocess.PIPE, check=False).stdout
    )
    assert result["status"] == "ok", result["error"]
    return np.load("saved/out/out.npy").reshape(rows, THREADS)


def agrees(word, expected, form):
    if isinstance(expected, int):
        return (int(word) - expected) % 2**64 == 0
    got = float(word.view(np.float64))
    if isinstance(expected, Near):
        return expected.allows(got, form)
    return repr(got) == repr(float(expected))


def as_nvcc_has_it(word, expected):
    if isinstance(expected, int):
        return int(word)
    value = float(word.view(np.float64))
    return Near(value, expected.units, expected.least) if isinstance(expected, Near) else value


def main():
    file, kernel, *options = Path(sys.argv[1]), *sys.argv[2:]
    texts = expressions(file, kernel)
    inputs = make_inputs(file, kernel)
    out = run(file, kernel, inputs, len(texts), options)
    truth = np.load(TRUTH)[f"{file.stem}.{kernel}/out"]
    wrong = 0
    for text, row, true_row in zip(texts, out, truth, strict=True):
        code = compile(text, text, "eval")
        for i, word in enumerate(row):
            variables = {name: each[i] for name, each in inputs.variables.items()} | {"i": i}
            expected = eval(code, {}, Scope(inputs.format, file.stem == "narrow", variables))
            true = as_nvcc_has_it(true_row[i], expected)
            if not all(agrees(word, each, inputs.format) for each in (expected, true)):
                used = {name: x for name, x in variables.items() if name in code.co_names}
                got = f"{word} or {word.view(np.float64)!r}"
                print(f"{text} of {used} is {got}; the model has {expected!r}, and nvcc {true!r}")
                wrong += 1
                break
    print(f"{len(texts) - wrong} of {len(texts)} rows agree")
    return wrong > 0


if __name__ == "__main__":
    np.seterr(all="ignore")
    sys.exit(main())
