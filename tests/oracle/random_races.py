"""A property test: random kernels with barriers get Oclgrind's verdict on races, per memory.

    random_races.py SEED...

A kernel is a series of phases with barriers between them, and free of races. It is run as it is,
and then with one fence flag or none at each barrier in turn. An argument says which, so that one
build serves all. Last, it is built with one barrier removed.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from compare import OCLUDE

ITEMS, GROUPS, PHASES = 8, 3, 4
ARRAYS = ["tile", "halo", "slice"]
FENCES = ["CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE"]
OPENING = f"""
kernel void k(global uint *data, global uint *out, local uint *halo, int fault)
{{
    local uint tile[{ITEMS}];
    uint l = get_local_id(0), sum = l, trip = 0;
    global uint *slice = data + {ITEMS} * get_group_id(0);
    tile[l] = halo[l] = l;
    barrier(CLK_LOCAL_MEM_FENCE);
"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.barriers = 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def own(self):
        """A different element for each work-item."""
        step = self.random.randrange(1, ITEMS)
        return self.pick(
            "l", "l", f"(l ^ {step})", f"((l + trip + {step}) % {ITEMS})", f"(l * 3 % {ITEMS})"
        )

    def any(self):
        return self.pick(self.own(), "(l / 2)", str(self.random.randrange(ITEMS)))

    def guarded(self, statement):
        guard = self.pick("", "", "", "l % 2", "l < 3", "l == 0", "get_group_id(0) == 1")
        return f"if ({guard}) {statement}" if guard else statement

    def access(self, array):
        space = "global" if array == "slice" else "local"
        byte = f"(({space} uchar *){array})[4 * {{}} + {self.random.randrange(4)}]"
        reads = [
            f"sum += {array}[{self.any()}];",
            f"sum += {byte.format(self.any())};",
            f"sum += vload2({self.any()} / 2, {array}).y;",
        ]
        writes = [
            f"{array}[{self.own()}] = sum;",
            f"{array}[{self.own()}] += sum;",
            f"{byte.format(self.own())} = sum;",
            f"if (l < {ITEMS // 2}) vstore2((uint2)(sum, l), l, {array});",
        ]
        atomic = f"atomic_add(&{array}[{self.any()}], l);"
        return self.guarded(self.pick(*reads, *writes, atomic))

    def barrier(self):
        """Fault 2n leaves barrier n no flag, and 2n + 1 leaves it one."""
        self.barriers += 1
        number = 2 * self.barriers
        flags = f"fault == {number + 1} ? {self.pick(*FENCES)} : {' | '.join(FENCES)}"
        return f"barrier(fault == {number} ? 0 : {flags});"

    def phase(self):
        arrays = self.random.sample(ARRAYS, self.pick(1, 2, 2, 3))
        return [*map(self.access, arrays), self.barrier()]

    def kernel(self):
        phases = [self.phase() for _ in range(PHASES)]
        first, last = sorted(self.random.choices(range(PHASES), k=2))
        phases[first].insert(0, "for (trip = 0; trip < 3; trip++) {")
        phases[last].append("}")
        lines = [line for phase in phases for line in phase] + ["out[get_global_id(0)] = sum;"]
        return OPENING + "".join(f"    {line}\n" for line in lines) + "}\n"


def their_spaces(folder, fault):
    size = f"<size={4 * ITEMS * GROUPS} fill=1>"
    launch = f"k.cl k {ITEMS * GROUPS} 1 1 {ITEMS} 1 1"
    (folder / "k.sim").write_text(
        f"{launch}\n{size}\n{size}\n<size={4 * ITEMS}>\n<size=4> {fault}\n"
    )
    options = ["--data-races", "--uniform-writes", "--build-options", "-cl-opt-disable"]
    done = subprocess.run(
        ["oclgrind-kernel", *options, "k.sim"],
        cwd=folder,
        capture_output=True,
        text=True,
        check=True,
    )
    return set(re.findall(r"data race at (\w+) memory", done.stderr))


def our_spaces(folder, fault):
    options = f"-g {ITEMS * GROUPS} -l {ITEMS} --arg fault={fault} --size halo={ITEMS} -d cpu"
    done = subprocess.run(
        [OCLUDE, "check", folder / "k.cl", *options.split(), "--format=json"],
        capture_output=True,
        check=False,
    )
    result = json.loads(done.stdout)
    if "races" not in result.get("checks", {}):
        sys.exit(f"no verdict: {result}")
    return {p["space"] for p in result.get("problems", []) if p["kind"] == "data-race"}


def verdicts_of(seed, source, fault):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "k.cl").write_text(source)
        ours, theirs = our_spaces(folder, fault), their_spaces(folder, fault)
    if ours != theirs:
        sys.exit(f"{source}\nseed {seed}, fault {fault}: {ours}, and Oclgrind {theirs}")
    return sorted(ours) or ["none"]


def main():
    flagged, removed = Counter(), Counter()
    for seed in map(int, sys.argv[1:]):
        source = Generator(seed).kernel()
        if verdicts_of(seed, source, 0) != ["none"]:
            sys.exit(f"{source}\nseed {seed}: it races with all its barriers")
        for fault in range(2, 2 * PHASES + 2):
            flagged.update(verdicts_of(seed, source, fault))
        barrier = re.findall(r"barrier\(fault.*", source)[seed % PHASES]
        removed.update(verdicts_of(seed, source.replace(barrier, ""), 0))
    print(f"with flags left out: {dict(flagged)}; with a barrier removed: {dict(removed)}")
    if len(flagged) < 3 or len(removed) < 2 or "none" not in removed:
        sys.exit("these seeds do not give each verdict")


if __name__ == "__main__":
    main()
