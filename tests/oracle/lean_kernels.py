"""A property test: the specialised kernel of a launch gives what the general one does.

    lean_kernels.py SEED...

The kernels branch and index on arithmetic over ids, sizes and loop counters, close to where each
comparison turns, so that a wrong proof drops a branch or a check that matters. The general kernel
is held against Oclgrind elsewhere.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from compare import OCLUDE

TYPES = ["int", "int", "int", "uint", "long", "ulong", "short", "uchar"]
GEOMETRIES = [((16384, 1), (64, 1)), ((160, 96), (8, 4)), ((12000, 1), (24, 1))]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.size, self.group = GEOMETRIES[seed % len(GEOMETRIES)]
        self.has_barriers = seed % 4 == 1
        self.room = self.size[0] * self.size[1]
        self.names = ["x", "y", "lane", "lane", "group", "n", "pair.y", "s.last", "x"]

    def pick(self, *choices):
        return self.random.choice(choices)

    def constant(self):
        edges = [0, 0, 1, 3, 16, 255, *self.size, *self.group, self.room, 2**31 - 2]
        return self.pick(*edges) + self.pick(-1, 0, 0, 1)

    def value(self, depth):
        if depth == 0:
            return self.pick(*self.names, *self.names, "in[x]", f"({self.constant()})")
        a, b, kind = self.value(depth - 1), self.value(depth - 1), self.pick(*TYPES)
        wide, small = self.pick("uint", "ulong"), self.pick(1, 2, 3, 7, 20)
        return self.pick(
            f"({kind})(({wide}){a} {self.pick(*'++--*&|^')} ({wide}){b})",
            f"({kind})(({wide}){a} {self.pick(*'+-*&')} {small})",
            f"({kind})(({wide}){a} << {small})",
            f"(({kind}){a} {self.pick('>>', '/', '%')} {small})",
            f"{self.pick('min', 'max')}(({kind}){a}, ({kind}){b})",
            f"clamp((int){a}, 0, {self.pick('n', small)})",
            f"({a} < {self.constant()} ? {a} : {b})",
            a,
        )

    def condition(self):
        kind, a = self.pick(*TYPES), self.value(self.pick(0, 1, 1, 2))
        b = self.pick(self.constant(), self.constant(), self.value(1))
        test = f"({kind}){a} {self.pick('<', '<=', '>', '>=', '==', '!=')} ({kind})({b})"
        joined = f"{test} {self.pick('&&', '||')} {self.value(0)} < {self.constant()}"
        return self.pick(test, test, joined)

    def loop(self, depth):
        i = f"i{depth}"
        start, end = (f"(int)((uint){self.value(1)} % 9)" for _ in range(2))
        self.names += [i] * 3
        body = self.block(depth - 1)
        del self.names[-3:]
        return self.pick(
            f"for (int {i} = {start}; {i} < {end}; {i} += {self.pick(1, 2)}) {{ {body} }}",
            f"for (int {i} = {start}; {i} >= 0; {i}--) {{ {body} }}",
            f"for (uint {i} = lane; {i} > 0; {i} /= 2) {{ {body} }}",
            f"for (uchar {i} = 250 + {start}; {i} != 3; {i}++) {{ {body} }}",
            f"for (int {i} = x; {i} < n; {i} += {self.size[0] // 3}) {{ {body} }}",
        )

    def access(self):
        """Mostly in bounds; now and then one past an end, in a few work-items."""
        slack = self.pick(*[0] * 12, 1)
        test = self.pick(f"at >= 0 && at < {self.room + slack}", f"at >= -{slack} && at < n")
        return f"{{ long at = {self.value(2)}; if ({test}) sum += in[at]; }}"

    def statement(self, depth):
        kind = self.random.randrange(6 if depth else 2)
        if kind == 0:
            return self.access()
        if kind == 1:
            return f"out[cell] += {self.value(1)};"
        if kind == 2:
            return self.loop(depth)
        other = self.pick("", f"else {{ {self.block(depth - 1)} }}")
        return f"if ({self.condition()}) {{ {self.block(depth - 1)} }} {other}"

    def block(self, depth):
        return "\n".join(self.statement(depth) for _ in range(self.pick(1, 2)))

    def program(self):
        barrier = "barrier(CLK_LOCAL_MEM_FENCE);" * self.has_barriers
        parts = [self.block(self.pick(2, 3)) + self.pick("", barrier) for _ in range(5)]
        parts[2] = f"for (int round = 0; round < pair.x; round++) {{ {parts[2]} {barrier} }}"
        return f"""typedef struct {{ int first; short last; }} Limits;
            __kernel void k(__global const int *in, __global uint *out, int n, int2 pair, Limits s)
            {{
                int x = get_global_id(0), y = get_global_id(1), group = get_group_id(0);
                uint lane = get_local_id(0), sum = 0;
                size_t cell = y * get_global_size(0) + x;
                {" ".join(parts)}
                if ({self.condition()}) out[cell] += sum;
            }}"""

    def options(self):
        sizes = ["-g", "{}x{}".format(*self.size), "-l", "{}x{}".format(*self.group)]
        values = [f"n={self.size[0] - self.pick(0, 0, 5)}", "pair=2,-3", "s=4,200"]
        values.append(f"in=random:{self.pick(0, -4)}:{self.pick(17, self.room, self.room + 1)}")
        return [
            *(*sizes, "--size", f"in={self.room}", "--size", f"out={self.room}"),
            *(word for value in values for word in ("--arg", value)),
            self.pick("-O0", "-O2", "-O2"),
        ]


def run(folder, options, lean_from):
    command = [OCLUDE, "k.cl", *options, "-i", "-x", "120", "--format", "json"]
    done = subprocess.run(
        [*command, "--save", lean_from],
        cwd=folder,
        env=os.environ | {"OCLUDE_LEAN_FROM": lean_from},
        capture_output=True,
        check=False,
    )
    result = json.loads(done.stdout)
    result.get("counts", {}).pop("device_ms", None)
    is_lean = result.get("counts", {}).pop("lean", False)
    outputs = Path(folder, lean_from, "out/out.npy")
    saved = outputs.exists() and outputs.read_bytes()
    return (result["status"], result.get("counts"), saved), is_lean


def check(seed):
    generator = Generator(seed)
    with tempfile.TemporaryDirectory() as folder:
        source = generator.program()
        Path(folder, "k.cl").write_text(source)
        options = generator.options()
        (general, _), (lean, is_lean) = (run(folder, options, work) for work in ("inf", "0"))
        if general != lean or general[0] not in ("ok", "idle", "out-of-bounds"):
            sys.exit(f"seed {seed}: {' '.join(options)}\n{source}\n{general[:2]}\n{lean[:2]}")
        if general[0] == "out-of-bounds":
            return general[0]
        return "lean" if is_lean else f"general ({seed})"


def main():
    endings = Counter(check(int(seed)) for seed in sys.argv[1:])
    print(dict(endings))
    if endings["lean"] < endings.total() / 2:
        sys.exit("too few launches had a specialised kernel")


if __name__ == "__main__":
    main()
