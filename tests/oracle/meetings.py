"""Random kernels whose lanes meet under branches, in loops and after early returns.

    meetings.py opencl|cuda FIRST_SEED COUNT

A model that runs each statement for a set of lanes at a time says what each work-item must write.
The counting kernel and the plain printed one must both write that, the calls must be counted as
the model made them, and the checks must find nothing.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pyopencl as cl

OCLUDE = os.environ.get("OCLUDE", "oclude")
GROUPS = 2
WORD = 0xFFFFFFFF


def mix(x, y):
    return (x * 31 + y + (x >> 7)) & WORD


def ballot(lanes):
    return sum(1 << lane for lane in lanes)


def next_lane(lane, lanes):
    return min((other for other in lanes if other > lane), default=min(lanes))


# The function that is counted, its use, and its value for a lane, given the active lanes' values.
OPENCL_CALLS = [
    ("sub_group_non_uniform_reduce_add", "{}(x)", lambda _, xs: sum(xs.values())),
    (
        "sub_group_non_uniform_scan_exclusive_xor",
        "{}(x)",
        lambda lane, xs: int(np.bitwise_xor.reduce([0, *(xs[k] for k in xs if k < lane)])),
    ),
    ("sub_group_broadcast_first", "{}(x)", lambda _, xs: xs[min(xs)]),
    ("sub_group_ballot", "{}(x & 4).x", lambda _, xs: ballot(k for k in xs if xs[k] & 4)),
    ("sub_group_elect", "{}()", lambda lane, xs: lane == min(xs)),
    (
        "sub_group_clustered_reduce_max",
        "{}(x, 4)",
        lambda lane, xs: max(xs[k] for k in xs if k // 4 == lane // 4),
    ),
]
CUDA_CALLS = [
    ("__reduce_add_sync", "{}(__activemask(), x)", lambda _, xs: sum(xs.values())),
    (
        "__ballot_sync",
        "{}(__activemask(), x & 4)",
        lambda _, xs: ballot(k for k in xs if xs[k] & 4),
    ),
    (
        "__match_any_sync",
        "{}(__activemask(), x & 3)",
        lambda lane, xs: ballot(k for k in xs if xs[k] & 3 == xs[lane] & 3),
    ),
    (
        "__shfl_sync",
        "(m = __activemask(), {}(m, x, __builtin_ctz(m & ~1U << lane ? m & ~1U << lane : m)))",
        lambda lane, xs: xs[next_lane(lane, xs)],
    ),
]
OPENCL_FRAME = """kernel void k(global const uint *in, global uint *out)
{{
    uint i = get_global_id(0), x = in[i];
{}
    out[i] = x;
}}
"""
CUDA_FRAME = """extern "C" __global__ void k(const unsigned *in, unsigned *out)
{{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32, x = in[i], m;
{}
    out[i] = x;
}}
"""


def generate(rng, calls, depth=0, in_loop=False):
    """A jump stands alone under its condition: lanes that leave a loop may join in any trip."""
    body = []
    for _ in range(rng.randint(2, 4) if depth == 0 else rng.randint(1, 3)):
        kinds = ["call", "call", "if", "loop"] if depth < 3 else ["call"]
        kind = rng.choice(kinds + ["jump"] * (depth > 0))
        if kind == "call":
            body.append((kind, rng.choice(calls)))
        elif kind == "if":
            arms = [generate(rng, calls, depth + 1, in_loop) for _ in range(rng.randint(1, 2))]
            body.append((kind, rng.randrange(3, 24), *arms, []))
        elif kind == "loop":
            body.append((kind, rng.randrange(3, 24), generate(rng, calls, depth + 1, in_loop=True)))
        else:
            jump = rng.choice(["break", "continue", "return"] if in_loop else ["return"])
            body.append((kind, rng.randrange(3, 24), jump))
    return body


def text_of(body, depth=1):
    """Each test stirs x first, so that the optimiser cannot tell one branch from another."""
    lines = []
    for kind, first, *rest in body:
        stir = f"x = x * 31 + {first} + (x >> 7);"
        if kind == "call":
            use = first[1].format(first[0])
            lines.append(f"{{ unsigned y = {use}; x = x * 31 + y + (x >> 7); }}")
        elif kind == "if":
            then, otherwise = text_of(rest[0], depth + 1), text_of(rest[1], depth + 1)
            lines.append(f"{stir} if (x >> {first} & 1) {{\n{then}\n}} else {{\n{otherwise}\n}}")
        elif kind == "loop":
            trips = f"n{depth}"
            head = f"for (unsigned {trips} = x >> {first} & 3; {trips}; {trips}--)"
            lines.append(f"{stir} {head} {{\n{text_of(rest[0], depth + 1)}\n}}")
        else:
            jump = "{ out[i] = x; return; }" if rest[0] == "return" else f"{rest[0]};"
            lines.append(f"{stir} if ((x >> {first} & 3) == 0) {jump}")
    return "\n".join("    " * depth + line for line in lines)


def run_lanes(body, xs, active, calls):
    """Returns the lanes that end the body, and those that leave it, by their jump."""
    left = {"break": set(), "continue": set(), "return": set()}
    for kind, first, *rest in body:
        if kind == "call":
            given = {lane: xs[lane] for lane in active}
            for lane in active:
                xs[lane] = mix(xs[lane], first[2](lane, given))
            calls[first[0]] += len(active)
            continue
        for lane in active:
            xs[lane] = mix(xs[lane], first)
        bits = {lane: xs[lane] >> first & 3 for lane in active}
        if kind == "if":
            taken = {lane for lane in active if bits[lane] & 1}
            for arm, lanes in ((rest[0], taken), (rest[1], active - taken)):
                for jump, gone in run_lanes(arm, xs, lanes, calls)[1].items():
                    left[jump] |= gone
        elif kind == "loop":
            inside = active
            for trip in range(3):
                inside = {lane for lane in inside if bits[lane] > trip}
                ended, gone = run_lanes(rest[0], xs, inside, calls)
                inside = ended | gone["continue"]
                left["return"] |= gone["return"]
        else:
            left[rest[0]] |= {lane for lane in active if bits[lane] == 0}
        active = active.difference(*left.values())
    return active, left


def model(body, inputs, group_size, lanes):
    outputs, calls = [], Counter()
    for group in inputs.reshape(-1, group_size).tolist():
        for start in range(0, group_size, lanes):
            xs = group[start : start + lanes]
            run_lanes(body, xs, set(range(len(xs))), calls)
            outputs += xs
    return outputs, +calls


def run_plain(source, inputs, outputs, local):
    """On a host that shares no code with oclude. The kernel is k(in, out)."""
    context = cl.Context(cl.get_platforms()[0].get_devices(cl.device_type.CPU))
    queue = cl.CommandQueue(context)
    flags = cl.mem_flags.COPY_HOST_PTR
    buffers = [cl.Buffer(context, flags, hostbuf=array) for array in (inputs, outputs)]
    program = cl.Program(context, source).build(["-w", "-cl-std=CL1.2"], cache_dir=False)
    program.all_kernels()[0](queue, (len(inputs),), (local,), *buffers)
    cl.enqueue_copy(queue, outputs, buffers[1])
    return outputs


def check(language, seed, folder):
    rng = random.Random(seed)
    is_cuda = language == "cuda"
    lanes = 32 if is_cuda else rng.choice([8, 16, 32, 64])
    group_size = rng.choice([72, 128])
    body = generate(rng, CUDA_CALLS if is_cuda else OPENCL_CALLS)
    source = folder / ("k.cu" if is_cuda else "k.cl")
    source.write_text((CUDA_FRAME if is_cuda else OPENCL_FRAME).format(text_of(body)))
    inputs = np.random.default_rng(seed).integers(0, 1 << 32, GROUPS * group_size, np.uint32)
    np.save(folder / "in.npy", inputs)
    expected, calls = model(body, inputs, group_size, lanes)

    build = [source, f"-O{seed % 2 * 2}", "-d", "cpu", f"--sub-group-size={lanes}"]
    launch = [f"-g{len(inputs)}", f"-l{group_size}", f"--size=out={len(inputs)}", "-i", "-x300"]
    files = ["--arg", f"in={folder}/in.npy", "--save", folder, "--format", "json"]
    done = subprocess.run([OCLUDE, *build, *launch, *files], capture_output=True, check=False)
    result = json.loads(done.stdout)
    if result["status"] != "ok" or "problems" in result:
        return f"{result['status']}: {result.get('error')} {result.get('problems')}"
    if np.load(folder / "out" / "out.npy").tolist() != expected:
        return "the counting kernel wrote other values"
    counted = {name: result["counts"]["calls"].get(name) for name in calls}
    if counted != calls:
        return f"counted {counted}, and not {calls}"
    printed = subprocess.check_output([OCLUDE, "inspect", *build, "--emit", "printed"], text=True)
    if run_plain(printed, inputs, np.zeros_like(inputs), group_size).tolist() != expected:
        return "the plain kernel wrote other values"
    return None


def main():
    language, first, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    failures = 0
    for seed in range(first, first + count):
        with tempfile.TemporaryDirectory() as name:
            failure = check(language, seed, Path(name))
            print(f"seed {seed}: {failure or 'agrees'}", flush=True)
            if failure:
                failures += 1
                print(next(Path(name).glob("k.c*")).read_text())
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
