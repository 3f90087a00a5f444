"""Holds oclude's expressions against Python's, on random ones and on damaged copies of them.

expressions.py PROGRAM SEED COUNT
"""

import ast
import json
import math
import random
import subprocess
import sys
import warnings

NAMES = {"x": 32, "tile_y": 3, "zero": 0, "minus": -7, "half": 0.5}
ARITHMETIC = ["+", "-", "*", "/", "//", "%"] * 3 + ["<<", ">>", "&", "|", "^"]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]
WRITTEN = [
    "32 <= x * tile_y <= 1024",
    "-2 ** 2",
    "2 ** -1",
    "2 ** 3 ** 2",
    "minus // 2 * 2 + minus % 2",
    "not x == 32 or zero and 1 / zero",
    "1 > 2 < 1 / zero",
    "[2 ** i for i in range(4, 9) if i != 6] + [1, 2,]",
    "[[i for i in range(2)]]",
    "sum(i * x for i in range(10, 0, -3))",
    "list(range(3))[-1]",
    "'a' < 'b' != 'c' in ['c', \"d\"]",
    "(1,) == (1.0,)",
    "0x10 + 1e2 + .5 + 1.",
    "math.ceil(x / 5) + round(2.5) + len([]) + pow(2, 5) + all([]) + any([0, 1])",
]


def sample(rng, depth):
    def inner():
        return sample(rng, depth - 1)

    if depth <= 0:
        return rng.choice([*NAMES, "1", "2", "5", "16", "2.5", "True", "False"])
    return rng.choice(
        [
            *[lambda: f"{inner()} {rng.choice(ARITHMETIC)} {inner()}"] * 4,
            lambda: f"({inner()})",
            lambda: f"{rng.choice('-+~')}{inner()}",
            lambda: f"({inner()}) ** {rng.choice(['2', '3', '-1', '0'])} * 1",
            lambda: f" {rng.choice(COMPARISONS)} ".join(inner() for _ in range(rng.randint(2, 3))),
            lambda: f"{inner()} {rng.choice(['and', 'or', 'and not'])} {inner()}",
            lambda: f"({inner()} if {inner()} else {inner()})",
            lambda: f"({inner()} {rng.choice(['in', 'not in'])} [{inner()}, {inner()}])",
            lambda: f"{rng.choice(['min', 'max'])}({inner()}, {inner()})",
            lambda: f"{rng.choice(['abs', 'int'])}({inner()})",
            lambda: sample(rng, 0),
        ]
    )()


class OutOfRangeError(Exception):
    """Past 64 bits, where oclude refuses and Python goes on."""


def bounded(value):
    if isinstance(value, complex) or (isinstance(value, int | float) and not abs(value) < 2**53):
        raise OutOfRangeError
    return value


def shifted(value, bits):
    return bounded(value << min(bits, 64))


class Bounded(ast.NodeTransformer):
    def visit_BinOp(self, node):
        self.generic_visit(node)
        if isinstance(node.op, ast.LShift):
            return ast.Call(ast.Name("shifted", ast.Load()), [node.left, node.right], [])
        return ast.Call(ast.Name("bounded", ast.Load()), [node], [])


def python_value(text):
    try:
        tree = ast.fix_missing_locations(Bounded().visit(ast.parse(text, mode="eval")))
        scope = {**NAMES, "math": math, "bounded": bounded, "shifted": shifted}
        return eval(compile(tree, "", "eval"), scope)
    except (ArithmeticError, TypeError, ValueError, SyntaxError):
        return None


def main():
    warnings.simplefilter("ignore")
    program, seed, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    rng = random.Random(seed)
    texts = WRITTEN + [sample(rng, rng.randint(1, 4)) for _ in range(count)]
    damaged = ["(" * 5000, "-" * 5000 + "1", "range(10**12)", "1+" * 5000 + "1", "'"]
    for text in texts:
        at = rng.randrange(len(text))
        damaged.append(text[:at] + rng.choice("()[],'*.e \\") + text[at + rng.randrange(3) :])
    lines = "\n".join(texts + damaged) + "\n"
    done = subprocess.run(
        [program, json.dumps(NAMES)], input=lines, text=True, stdout=subprocess.PIPE, check=True
    )
    values = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(values) == len(texts) + len(damaged)
    compared = 0
    for text, ours in zip(texts, values, strict=False):
        try:
            theirs = python_value(text)
        except OutOfRangeError:
            continue
        assert theirs is not None or text not in WRITTEN, text
        assert (ours, type(ours)) == (theirs, type(theirs)), f"{text}: {ours}, not {theirs}"
        compared += theirs is not None
    assert compared > count / 2
    print(f"seed {seed}: {compared} values equal")


if __name__ == "__main__":
    main()
