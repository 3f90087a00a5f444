"""Each function of a sub-group or a warp against its definition.

    lane_functions.py opencl|cuda together|apart [OCLUDE OPTION...]

The work-groups are two-dimensional, and end in a partial sub-group. With `apart`, the calls stand
under a branch that one sub-group skips, which takes the state machine.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_, xor
from pathlib import Path

import numpy as np

OCLUDE = os.environ.get("OCLUDE", "oclude")
WORD = (1 << 64) - 1


@dataclass
class Lane:
    """`xs` are the ints of its sub-group. A value of None is not defined."""

    lane: int
    xs: list[int]
    number: int
    size: int

    @property
    def x(self):
        return self.xs[self.lane]

    def at(self, lane):
        return self.xs[lane] if 0 <= lane < len(self.xs) else None

    def below(self, extra=0):
        return self.xs[: self.lane + extra]

    def cluster(self, size):
        return self.xs[self.lane // size * size :][:size]

    def where(self, holds):
        return sum(1 << lane for lane, x in enumerate(self.xs) if holds(x))


def signed(value, bits):
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def scaled(value, factor):
    return None if value is None else value * factor


def intel_pair(s, lane):
    return s.at(lane) if lane < s.size else scaled(s.at(lane - s.size), -1)


ODD = "sub_group_ballot(x & 1)"
OPENCL = [
    ("get_sub_group_local_id()", lambda s: s.lane),
    ("get_sub_group_id()", lambda s: s.number),
    ("get_sub_group_size()", lambda s: len(s.xs)),
    ("get_max_sub_group_size() * 100 + get_num_sub_groups()", lambda s: 1603),
    ("get_sub_group_eq_mask().x", lambda s: 1 << s.lane),
    ("get_sub_group_lt_mask().x", lambda s: (1 << s.lane) - 1),
    ("get_sub_group_le_mask().x", lambda s: (2 << s.lane) - 1),
    ("get_sub_group_gt_mask().x", lambda s: (1 << s.size) - (2 << s.lane)),
    ("get_sub_group_ge_mask().x", lambda s: (1 << s.size) - (1 << s.lane)),
    ("sub_group_all(x > -90) != 0", lambda s: min(s.xs) > -90),
    ("sub_group_any(x > 90) != 0", lambda s: max(s.xs) > 90),
    ("sub_group_non_uniform_all_equal(x * 0.0f) != 0", lambda s: 1),
    ("sub_group_non_uniform_all_equal(x > 90) != 0", lambda s: max(s.xs) <= 90),
    (f"{ODD}.x", lambda s: s.where(lambda x: x & 1)),
    (f"sub_group_inverse_ballot({ODD}) != 0", lambda s: s.x & 1),
    ("sub_group_ballot_bit_extract((uint4)(x), 3) != 0", lambda s: s.x >> 3 & 1),
    ("sub_group_ballot_bit_count((uint4)(~0U))", lambda s: len(s.xs)),
    ("sub_group_ballot_inclusive_scan((uint4)(0xaaaa))", lambda s: (s.lane + 1) // 2),
    ("sub_group_ballot_exclusive_scan((uint4)(0xaaaa))", lambda s: s.lane // 2),
    ("sub_group_ballot_find_lsb((uint4)(0x34))", lambda s: 2),
    ("sub_group_ballot_find_msb((uint4)(0x34))", lambda s: 5),
    ("sub_group_broadcast(x, 5)", lambda s: s.xs[5]),
    ("sub_group_broadcast((short3)(1, 2, x), 2).z", lambda s: s.xs[2]),
    ("sub_group_reduce_add(x)", lambda s: sum(s.xs)),
    ("sub_group_reduce_min((char)x)", lambda s: min(s.xs)),
    ("sub_group_reduce_max((uint)x)", lambda s: max(x % (1 << 32) for x in s.xs)),
    ("sub_group_reduce_max((long)x << 40)", lambda s: max(s.xs) << 40),
    ("sub_group_reduce_add(x * 0.5f) * 2", lambda s: sum(s.xs)),
    ("sub_group_reduce_min(x * 0.25) * 4", lambda s: min(s.xs)),
    ("sub_group_reduce_max((half)x)", lambda s: max(s.xs)),
    ("sub_group_scan_inclusive_add(x)", lambda s: sum(s.below(1))),
    ("sub_group_scan_exclusive_max(x)", lambda s: max(s.below(), default=-(1 << 31))),
    (
        "min(sub_group_scan_exclusive_min((float)x), 999.0f)",
        lambda s: min(s.below(), default=999),
    ),
    (
        "sub_group_non_uniform_reduce_mul(x | 1)",
        lambda s: signed(math.prod(x | 1 for x in s.xs), 32),
    ),
    ("sub_group_non_uniform_scan_exclusive_and(x)", lambda s: reduce(and_, s.below(), -1)),
    ("sub_group_non_uniform_scan_inclusive_or(x & 0x71)", lambda s: reduce(or_, s.below(1)) & 0x71),
    (
        "sub_group_non_uniform_reduce_logical_xor(x & 6)",
        lambda s: s.where(lambda x: x & 6).bit_count() % 2,
    ),
    ("sub_group_clustered_reduce_xor(x, 4)", lambda s: reduce(xor, s.cluster(4))),
    ("sub_group_shuffle((double)x, x & 7)", lambda s: s.xs[s.x & 7]),
    ("sub_group_shuffle_xor(x, 5)", lambda s: s.at(s.lane ^ 5)),
    ("sub_group_shuffle_up(x, 3)", lambda s: s.at(s.lane - 3)),
    ("sub_group_shuffle_down((half)x, 3)", lambda s: s.at(s.lane + 3)),
    ("sub_group_rotate(x, 5)", lambda s: s.at((s.lane + 5) % s.size)),
    ("sub_group_clustered_rotate(x, 3, 4)", lambda s: s.cluster(4)[(s.lane + 3) % 4]),
    ("intel_sub_group_shuffle((float2)(0, x), 1).y", lambda s: s.xs[1]),
    ("intel_sub_group_shuffle_down(x, -x, 5)", lambda s: intel_pair(s, s.lane + 5)),
    ("intel_sub_group_shuffle_up(x, -x, 5)", lambda s: intel_pair(s, s.lane - 5 + s.size)),
]
OPENCL_FRAME = """#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__attribute__((intel_reqd_sub_group_size(16)))
kernel void k(global const int *in, global long *out)
{{
    int item = get_local_id(1) * get_local_size(0) + get_local_id(0);
    int i = get_group_id(0) * get_local_size(0) * get_local_size(1) + item, x = in[i];
{}
}}
"""

ALL = "0xffffffff"
CUDA = [
    (f"__shfl_sync({ALL}, x, 5)", lambda s: s.xs[5]),
    (f"__shfl_sync({ALL}, x * 0.5f, x, 8) * 2", lambda s: s.cluster(8)[s.x % 8]),
    (f"__shfl_up_sync({ALL}, (double)x, 3)", lambda s: s.at(s.lane - 3 * (s.lane >= 3))),
    (f"__shfl_up_sync({ALL}, x, 3, 8)", lambda s: s.at(s.lane - 3 * (s.lane % 8 >= 3))),
    (
        f"__shfl_down_sync({ALL}, (long long)x << 40, 5, 16)",
        lambda s: scaled(s.at(s.lane + 5 * (s.lane % 16 < 11)), 1 << 40),
    ),
    (f"__shfl_xor_sync({ALL}, (short)x, 3)", lambda s: s.xs[s.lane ^ 3]),
    (f"__shfl_xor_sync({ALL}, x, 4, 4)", lambda s: s.xs[s.lane & ~4]),
    (f"__shfl_down_sync({ALL}, Three{{1, 2, x}}, 1).c", lambda s: s.at(min(s.lane + 1, 31))),
    ("__shfl(x, 2)", lambda s: s.xs[2]),
    ("__shfl_up(x, 1)", lambda s: s.xs[max(s.lane - 1, 0)]),
    ("__shfl_down((float)x, 1, 2)", lambda s: s.xs[s.lane | 1]),
    ("__shfl_xor(x, 1)", lambda s: s.xs[s.lane ^ 1]),
    ("__activemask()", lambda s: s.where(lambda _: True)),
    (f"__ballot_sync({ALL}, x & 2)", lambda s: s.where(lambda x: x & 2)),
    (
        "__ballot_sync(0xffU << (item & 24), x & 2)",
        lambda s: s.where(lambda x: x & 2) & 0xFF << (s.lane & 24),
    ),
    ("__ballot(x > 0)", lambda s: s.where(lambda x: x > 0)),
    (f"__all_sync({ALL}, x > -90)", lambda s: min(s.xs) > -90),
    (f"__any_sync({ALL}, x > 90)", lambda s: max(s.xs) > 90),
    (f"__uni_sync({ALL}, x > 90)", lambda s: max(s.xs) <= 90),
    ("__all(x > -90) * 2 + __any(x > 90)", lambda s: (min(s.xs) > -90) * 2 + (max(s.xs) > 90)),
    (f"__match_any_sync({ALL}, x & 3)", lambda s: s.where(lambda x: x & 3 == s.x & 3)),
    (f"(__match_all_sync({ALL}, 1.5, &same) == {ALL}) + same", lambda s: 2),
    (f"__match_all_sync({ALL}, item, &same) ? 1 : same", lambda s: 0),
    (f"__reduce_add_sync({ALL}, x)", lambda s: sum(s.xs)),
    (f"__reduce_min_sync({ALL}, x)", lambda s: min(s.xs)),
    (f"__reduce_max_sync({ALL}, (unsigned)x)", lambda s: max(x % (1 << 32) for x in s.xs)),
    (f"__reduce_xor_sync({ALL}, x & 63U)", lambda s: reduce(xor, s.xs) & 63),
    (
        "tile.thread_rank() + 10 * tile.meta_group_rank()",
        lambda s: s.lane % 8 + 10 * (s.number * 4 + s.lane // 8),
    ),
    ("tile.shfl(x, 3)", lambda s: s.cluster(8)[3]),
    ("tile.shfl_down(x, 2)", lambda s: s.xs[s.lane + 2 * (s.lane % 8 < 6)]),
    ("tile.ballot(x & 2)", lambda s: s.where(lambda x: x & 2) >> (s.lane & 24) & 0xFF),
    ("cg::reduce(tile, x, cg::plus<int>())", lambda s: sum(s.cluster(8))),
    ("cg::reduce(tile, (float)x, cg::greater<float>())", lambda s: max(s.cluster(8))),
    ("cg::inclusive_scan(tile, x)", lambda s: sum(s.cluster(8)[: s.lane % 8 + 1])),
    ("cg::exclusive_scan(tile, x)", lambda s: sum(s.cluster(8)[: s.lane % 8])),
    (
        "cg::reduce(cg::binary_partition(tile, x & 1), x, cg::plus<int>())",
        lambda s: sum(x for x in s.cluster(8) if x & 1 == s.x & 1),
    ),
    (
        "cg::exclusive_scan(cg::labeled_partition(cg::coalesced_threads(), x & 3), x)",
        lambda s: sum(x for x in s.below() if x & 3 == s.x & 3),
    ),
]
CUDA_FRAME = """#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;
struct Three {{ int a, b, c; }};
__global__ void k(const int *in, long long *out)
{{
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    int item = threadIdx.y * blockDim.x + threadIdx.x, same;
    int i = blockIdx.x * blockDim.x * blockDim.y + item, x = in[i];
{}
}}
"""


def main():
    is_cuda, is_apart = sys.argv[1] == "cuda", sys.argv[2] == "apart"
    cases, frame = (CUDA, CUDA_FRAME) if is_cuda else (OPENCL, OPENCL_FRAME)
    size, width = (32, 18) if is_cuda else (16, 10)
    group = width * 4
    inputs = np.random.default_rng(1).integers(-100, 100, 2 * group, np.int32)
    lines = [f"out[{len(cases)} * i + {k}] = {text};" for k, (text, _) in enumerate(cases)]
    if is_apart:
        lines = [f"if (item / {size} != 1) {{", *lines, "}"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source = folder / ("k.cu" if is_cuda else "k.cl")
        source.write_text(frame.format("\n".join(lines)))
        np.save(folder / "in.npy", inputs)
        launch = [f"-g{2 * width},4", f"-l{width},4", f"--size=out={len(cases) * len(inputs)}"]
        files = [
            f"--arg=in={folder}/in.npy",
            "--arg=out=zeros",
            "--save",
            folder,
            "--format",
            "json",
        ]
        command = [OCLUDE, source, "-d", "cpu", "-i", "-x300", *launch, *files, *sys.argv[3:]]
        result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
        if result["status"] != "ok":
            sys.exit(result["error"]["message"])
        outputs = np.load(folder / "out" / "out.npy").reshape(len(inputs), len(cases)).tolist()
    wrong, compared = {}, 0
    for i, row in enumerate(outputs):
        number, lane = divmod(i % group, size)
        xs = inputs[i - lane : min(i - lane + size, (i // group + 1) * group)].tolist()
        for (text, define), got in zip(cases, row, strict=True):
            expected = 0 if is_apart and number == 1 else define(Lane(lane, xs, number, size))
            compared += expected is not None
            if expected is not None and expected & WORD != got & WORD:
                wrong.setdefault(text, f"work-item {i} has {got}, and not {expected}")
    print(*(f"{text}: {why}" for text, why in wrong.items()), f"{compared} values", sep="\n")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
