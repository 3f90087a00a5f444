"""A property test: random kernels give Oclgrind's counts and outputs.

    random_kernels.py [--own-clang] SEED...

The kernels are free of races and of undefined behaviour, and compute with integers only. The
outputs come from the simulator too, since PoCL miscompiles some of the originals. It cannot read
the bitcode of the build's own clang, so with that only the outputs are compared.
"""

import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from compare import (
    OCLGRIND,
    MismatchError,
    OracleError,
    Run,
    check_counts,
    check_outputs,
    compare_outputs,
)

VARIABLES = ["x", "y", "z"]
BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"


class Generator:
    """`together` says that the whole work-group runs a statement, so that it may hold a barrier."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0
        self.helpers = 0
        self.has_barriers = seed % 2 == 1

    def pick(self, *choices):
        return self.random.choice(choices)

    def fresh(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def value(self, depth=2):
        if depth == 0:
            return self.pick(*VARIABLES, "id", "v.y", f"{self.random.randrange(1, 99)}u")
        a, b = self.value(depth - 1), self.value(depth - 1)
        return self.pick(
            f"({a} {self.pick('+', '-', '*', '^', '|', '&')} {b})",
            f"({a} {self.pick('<<', '>>')} ({b} & 7))",
            f"({a} {self.pick('/', '%')} ({b} | 1))",
            f"(uint)((int){a} {self.pick('>> 3', '/ 5', '% 7')})",
            f"(uint)({self.pick('char', 'short', 'uchar', 'ushort')}){a}",
            f"(uint)(((ulong){a} * {b}) >> 13)",
            f"({self.condition(0)} ? {a} : {b})",
            f"{self.pick('min', 'max', 'mul_hi', 'rotate')}((uint){a}, (uint){b})",
            f"in[{a} % 128]",
            f"own[{a} % 4]",
            f"table[{a} % 4]",
            f"helper{self.random.randrange(self.helpers)}(in, {a}, {b})" if self.helpers else a,
        )

    def condition(self, depth=1):
        a, b = self.value(depth), self.value(0)
        simple = self.pick(f"{a} % 3 == 0", f"({a} & 4)", f"(int){a} < (int){b}", f"{a} > {b}")
        # Known long before its branch, which then stands alone in its block.
        if self.random.random() < 0.3:
            return self.pick("early", "!early")
        if depth and self.random.random() < 0.3:
            return f"({simple}) {self.pick('&&', '||')} ({self.condition(0)})"
        return simple

    def uniform(self):
        return self.pick("n", "(uint)get_group_id(0)", "step", "in[step % 8]")

    def assignment(self):
        target = self.pick(*VARIABLES)
        return self.pick(
            f"{target} += {self.value()};",
            f"{target} ^= {self.value()};",
            f"own[{self.value(1)} % 4] += {self.value(1)};",
            f"v = v.{self.pick('wzyx', 'yyxw')} {self.pick(*'+*^')} (uint4)({self.value(1)});",
            f"v = select(v, v + {target}, v > (uint4)({self.value(1)}));",
            f"v.xz += convert_uint2(as_uchar4({target}).yw); {target} += any(v < 50u);",
            f"{target} += as_uint(convert_char4(as_int4(v) >> 2));",
        )

    def loop(self, depth, leave):
        i = self.fresh("i")
        body = self.block(depth - 1, False, [*leave, "break;", "continue;"])
        bound = self.pick("3", f"{self.value(1)} % 5")
        return self.pick(
            f"for (uint {i} = 0, {i}n = {bound}; {i} < {i}n; {i}++) {{ y += {i}; {body} }}",
            f"{{ uint {i} = {bound}; while ({i}-- > 0) {{ {body} }} }}",
            f"{{ uint {i} = 0; do {{ {body} }} while (++{i} < 4 && ({self.condition(0)})); }}",
        )

    def switch(self, depth, leave):
        labels = [f"case {n}:" for n in self.random.sample(range(6), 3)] + ["default:"]
        arms = [
            f"{c} {self.block(depth - 1, False, leave)} {self.pick('break;', '')}" for c in labels
        ]
        return f"switch ({self.value(1)} % 6) {{ {' '.join(arms)} }}"

    def group_statement(self, depth, leave):
        exchange = (
            f"tile[lane] = {self.value(1)}; {BARRIER} x += tile[{self.value(1)} % 16]; {BARRIER}"
        )
        if depth == 0:
            return exchange
        i = self.fresh("i")
        test = f"{self.uniform()} % {self.pick(2, 3)} == 0"
        body = self.block(depth - 1, True, [*leave, "break;", "continue;"])
        inner, other = self.block(depth - 1, True, leave), self.block(depth - 1, True, leave)
        guarded = f"if ({self.pick('early', '!early')}) out[id] += {self.value(0)};"
        return self.pick(
            exchange,
            f"if ({test}) {{ {inner} }}",
            f"if ({test}) {{ {inner} }} else {{ {other} }}",
            f"for (uint {i} = {self.uniform()} % 3 + 1; {i} > 0; {i}--) {{ step++; {body} }}",
            f"if ({test}) {self.pick(*leave)}",
            f"for (uint {i} = 0; {i} < n; {i} += 2) {{ {exchange} }} {guarded} {BARRIER} {guarded}",
            # The same for all, which only running it can show.
            f"if (id < n + 1000) {{ {inner} }}" if self.random.random() < 0.3 else exchange,
        )

    def statement(self, depth, together, leave):
        if together and self.random.random() < 0.5:
            return self.group_statement(depth, leave)
        # With barriers about, a single work-item may only leave loops that hold none.
        leave = [] if together else leave
        kind = self.random.randrange(7 if depth else 1)
        if kind == 2:
            return f"if ({self.condition()}) {{ {self.block(depth - 1, False, leave)} }}"
        if kind == 3:
            arms = [self.block(depth - 1, False, leave) for _ in range(2)]
            return f"if ({self.condition()}) {{ {arms[0]} }} else {{ {arms[1]} }}"
        if kind == 4:
            return self.loop(depth, leave)
        if kind == 5:
            return self.switch(depth, leave)
        if kind == 6 and leave:
            return f"if ({self.condition()}) {self.pick(*leave)}"
        return self.assignment()

    def block(self, depth, together, leave, most=2):
        count = self.random.randint(1, most)
        return "\n".join(self.statement(depth, together, leave) for _ in range(count))

    def helper(self):
        body = self.block(2, False, ["return x;"])
        self.helpers += 1
        return f"""uint helper{self.helpers - 1}(__global const uint *in, uint x, uint y)
            {{
                uint z = 1, id = x, own[4] = {{x, y, 3, 4}};
                uint4 v = y;
                bool early = x % 3;
                {body}
                return x + z + v.x;
            }}"""

    def program(self):
        helpers = "\n".join(self.helper() for _ in range(self.random.randrange(3)))
        leave = ["goto done;", "return;"]
        body = "\n".join(self.block(self.pick(2, 3), self.has_barriers, leave) for _ in range(2))
        return f"""__constant uint table[4] = {{3, 1, 4, 15}};
            {helpers}
            __kernel void k(__global const uint *in, __global uint4 *out, uint n)
            {{
                __local uint tile[16];
                uint id = get_global_id(0), lane = get_local_id(0), step = 0;
                uint x = in[id], y = id, z = n, own[4] = {{1, 2, id, n}};
                uint4 v = (uint4)(x, y, z, 7);
                bool early = lane % 4 == 0;
                out[id] = v;
                {body}
            done:
                if (x % 8)
                    out[id] = v + (uint4)(x, y, z, own[x % 4]);
            }}"""


def check_optimised_counts(run):
    """Oclgrind does not truncate to types such as i2, and then disagrees with its own outputs."""
    try:
        check_counts(run)
    except MismatchError:
        try:
            compare_outputs(run)
        except MismatchError:
            raise OracleError("Oclgrind misread the bitcode") from None
        raise


def check(seed, level, own_clang):
    """Whether the counts could be compared: Oclgrind lacks some of the optimiser's intrinsics."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "k.cl"
        source.write_text(Generator(seed).program())
        options = ["-g", "64", "-l", "16", "--arg", "n=5", "--arg", "in=random:0:100000"]
        if seed % 3 == 2:
            options += ["--unchecked", "--size", "in=128", "--size", "out=64"]
        if not own_clang:
            options += ["--clang", "clang-14"]
        run = Run(folder, [source, level, *options, "-d", "cpu", "-x", "120"])
        try:
            if run.result["status"] != "ok":
                raise MismatchError(run.result["error"])
            run.result["options"].append("-cl-opt-disable")
            check_outputs(run, OCLGRIND)
            if not own_clang:
                check_optimised_counts(run)
        except OracleError as error:
            if not re.search(
                "Undefined external|Unsupported instr|lost a callee|misread", str(error)
            ):
                raise
            return False
        except MismatchError as error:
            sys.exit(f"seed {seed} at {level}: {error}\n{source.read_text()}")
    return True


def main():
    own_clang = sys.argv[1] == "--own-clang"
    seeds = sys.argv[1 + own_clang :]
    count = len(seeds)
    compared = Counter()
    for seed in map(int, seeds):
        print(f"seed {seed}", flush=True)
        for level in ("-O2",) if own_clang else ("-O0", "-O2"):
            compared[level] += check(seed, level, own_clang)
    print(f"of {count} kernels, all that were compared are equal: {dict(compared)}")
    if min(compared.values()) < count // 2:
        sys.exit("too few kernels could be compared")


if __name__ == "__main__":
    main()
