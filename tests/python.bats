#!/usr/bin/env bats
# The Python package, as pip installs it.
load helpers

setup_file() {
    # pip builds inside the folder that it is given.
    cp -R --no-preserve=mode "$ROOT/python" "$BATS_FILE_TMPDIR/source"
    python -m pip install --quiet --no-index --no-build-isolation --no-deps --no-cache-dir \
        --target "$BATS_FILE_TMPDIR/site" "$BATS_FILE_TMPDIR/source"
    export PYTHONPATH=$BATS_FILE_TMPDIR/site SAMPLES CASES
    unset OCLUDE
}

# Runs the standard input as Python.
check() {
    python -c "
import os, warnings
import numpy as np
import oclude
SAMPLES, CASES = os.environ['SAMPLES'], os.environ['CASES']
def raised(kind, function, *args, **keywords):
    try:
        function(*args, **keywords)
    except kind as error:
        return error
    raise AssertionError(f'no {kind}')
$(cat)"
}

@test "the package is typed, and has the command's version" {
    [ -f "$PYTHONPATH/oclude/py.typed" ]
    run -0 check <<<'from importlib.metadata import version; print(version("oclude"))'
    contains "$(oclude --version)" "oclude $output "
}

@test "the original's kernel functions keep their shapes" {
    cat >k.cl <<'EOF'
float first(__global float *p) { return *p; }
__kernel void k(__global float *in, __global float *out) { out[get_global_id(0)] = first(in) + in[1]; }
EOF
    check <<'EOF'
from oclude.utils.constants import llvm_instructions as names
assert len(names) == 73 and names[:2] == ["add", "sub"] and names.index("load callee") == 29
found = oclude.profile_opencl_kernel("k.cl", "k", 64, 16, samples=2, instcounts=True, timeit=True,
                                     fine_mem_handling=True)
assert list(found) == ["original file", "instrumented file", "kernel", "results"]
assert (found["original file"], found["kernel"], len(found["results"])) == ("k.cl", "k", 2)
assert "kernel" in open(found["instrumented file"]).read()
for sample in found["results"]:
    counts, times = sample["instcounts"], sample["timeit"]
    assert list(counts) == names
    # At -O0 the helper stores p, and loads p and *p.
    assert [counts[key] for key in ("load callee", "store callee", "load global", "fadd", "fdiv")] \
        == [128, 64, 64, 64, 0], counts
    assert times["hostcode"] > times["device"] > 0
    assert times["transfer"] == times["hostcode"] - times["device"]
    assert sample["bytes"]["out"] == 256
found = oclude.profile_opencl_kernel("k.cl", "k", 64, 16)
assert found["results"] is None and found["instrumented file"] is None
static = oclude.get_opencl_kernel_static_instcounts("k.cl", "k")
assert list(static) == names
assert [static[key] for key in ("load global", "store global", "call", "ret")] == [1, 1, 2, 1]
EOF
}

@test "the original's device function keeps its shape, from the program that OCLUDE names" {
    # Measuring a device takes long and is tested elsewhere, so a stored profile stands in.
    jq '.status = "ok"' "$ROOT/profiles/h100.json" >device.json
    printf '#!/bin/sh\necho "$@" >words\ncat device.json\n' >stored
    chmod +x stored
    OCLUDE=./stored check <<'EOF'
import json
from oclude.utils import profile_opencl_device
stored, found = json.load(open("device.json")), profile_opencl_device(1, 2)
assert open("words").read() == "device --format json -p 1 -d 2\n"
assert list(found) == [
    "profiling overhead (time)", "profiling overhead (percentage)", "command latency",
    "host-to-device transfer latency", "device-to-host transfer latency",
    "device-to-device transfer latency", "host-device bandwidth", "device-host bandwidth",
    "device-device bandwidth"]
assert found["device-to-host transfer latency"] == stored["latency_ms"]["device_to_host"]
assert found["profiling overhead (percentage)"].endswith("%")
rate = stored["transfer_gb_s"]["device_to_host"][0]["gb_s"]
assert found["device-host bandwidth"]["64 bytes"] == f"{rate} GB/s"
EOF
}

@test "profile returns outputs in the shapes of the caller's arrays" {
    check <<'EOF'
a = np.arange(96, dtype=np.float32).reshape(8, 12)
c = np.zeros((4, 24), np.float32)
args = {"a": a, "b": np.asfortranarray(2 * a), "c": c, "n": np.int32(96)}
found = oclude.profile(f"{SAMPLES}/vecadd.cl", args=args, global_size=96, device="cpu", samples=1)
assert list(found.outputs) == ["c"] and not c.any()
assert np.array_equal(found.outputs["c"], 3 * a.reshape(4, 24))
assert found.status == "ok" and found.instructions["fadd"] == 96 and found.device_ms > 0
assert found["launch"]["global"] == [96]
with warnings.catch_warnings(record=True) as said:
    oclude.profile(f"{SAMPLES}/vecadd.cl", args={"a": np.ones(5000, np.float32)}, device="cpu",
                   times=False)
assert "give global_size" in str(said[-1].message)
EOF
}

@test "profile takes source text, structs, vectors, complex numbers and images" {
    check <<'EOF'
source = """
typedef struct { char tag; float weight; } Item;
__kernel void k(__global Item *items, __global float3 *points, __global float2 *waves, Item first,
                Item second, float2 shift, __read_only image2d_t in, __write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    int i = 4 * at.y + at.x;
    items[i].weight = items[i].tag * first.weight + second.tag;
    points[i] *= SCALE;
    waves[i] += shift;
    write_imagef(out, at, 2 * read_imagef(in, at));
}"""
item = np.dtype([("tag", "i1"), ("weight", "f4")])
items = np.array([(i, 0) for i in range(8)], item).reshape(2, 4)
points = np.arange(24, dtype=np.float32).reshape(2, 4, 3)
picture = np.arange(8, dtype=np.float32).reshape(2, 4)
args = {"items": items, "points": points, "waves": np.full(8, 1j, np.complex64),
        "first": {"tag": 0, "weight": 0.5}, "second": np.array([(7, 0)], item)[0],
        "shift": (1, 2.5), "in": picture, "out": np.zeros_like(picture)}
found = oclude.profile(source, args=args, global_size=(4, 2), defines={"SCALE": 3}, device="cpu",
                       times=False)
out = found.outputs
assert np.array_equal(out["items"]["weight"], items["tag"] * 0.5 + 7)
assert np.array_equal(out["points"], 3 * points)
assert np.array_equal(out["waves"], np.full(8, 1 + 3.5j))
assert np.array_equal(out["out"], 2 * picture)
assert found.device_ms is None
EOF
}

@test "failures are exceptions that carry the status" {
    check <<'EOF'
import pickle
error = raised(oclude.Error, oclude.profile, "\n__kernel void k() { oops; }", device="cpu")
assert (error.status, error.line) == ("compile-error", 2) and "oops" in str(error)
assert pickle.loads(pickle.dumps(error)).status == "compile-error"
error = raised(oclude.Error, oclude.profile, f"{SAMPLES}/vecadd.cl", args={"a": np.ones(4)})
assert error.status == "input-error" and "float64" in error.message
assert raised(oclude.Error, oclude.profile, "absent.cl").status == "input-error"
assert raised(oclude.Error, oclude.batch, "absent").status == "input-error"
raised(TypeError, oclude.profile, "absent.cl", gsize=4)
error = raised(TimeoutError, oclude.profile_opencl_kernel, f"{SAMPLES}/vecadd.cl", "vecadd", 64,
               timeout=0.001)
assert error.status == "timeout" and pickle.loads(pickle.dumps(error)).status == "timeout"
os.environ["OCLUDE"] = "/absent/oclude"
assert "$OCLUDE" in raised(oclude.Error, oclude.profile, "k.cl").message
os.environ["OCLUDE"] = "false"
assert raised(oclude.Error, oclude.profile, "k.cl").status == "crash"
EOF
}

@test "batch gives a DataFrame with the text as it was, and goes on from its file" {
    sed s/vecadd/NA/ "$SAMPLES/vecadd.cl" >=1+1.cl
    check <<'EOF'
call = dict(paths=["=1+1.cl", f"{CASES}/bad/syntax_error.cl"], items=[256, 512], devices="cpu",
            samples=1, output="rows.csv")
rows = oclude.batch(**call)
assert list(rows.status) == ["ok", "ok", "compile-error", "compile-error"]
assert list(rows.loc[0, ["file", "kernel", "size"]]) == ["=1+1.cl", "NA", "256"]
assert rows.options[0].startswith("-O2") and rows.repeat[1].startswith("-g 512")
assert list(rows.fadd[:2]) == [256, 512] and rows.fadd[2:].isna().all()
assert oclude.batch(**call).equals(rows)
assert "other options" in raised(oclude.Error, oclude.batch, **call, seed=1).message
EOF
}

@test "check returns a verdict, and raises only when there is none" {
    check <<'EOF'
source = f"{SAMPLES}/lessons/races.cl"
launch = {"global_size": 256, "local_size": 64, "device": "cpu"}
racy = oclude.check(source, **launch)
assert not racy and racy.status == "data-race" and racy.checks["races"] == "found"
assert [problem["lines"] for problem in racy.problems] == [[6, 10]] and "barrier" in racy.message
data = np.arange(256, dtype=np.float32)
mended = {"defines": {"BARRIER": None}, "args": {"in": data}, **launch}
good = oclude.check(source, expect={"out": data.reshape(4, 64)[:, ::-1].ravel()}, **mended)
assert good and (good.status, good.problems, good.doubts, good.results) == ("ok", [], [], [])
assert oclude.check(source, expect={"out": data}, **mended).status == "wrong-output"
both = oclude.check(open(source).read() + "__kernel void nothing(int n) {}", **launch)
assert [(one.kernel, bool(one)) for one in both.results] == [("reverse", False), ("nothing", True)]
assert len(both.problems) == 1
assert raised(oclude.Error, oclude.check, "__kernel void k() { x; }").status == "compile-error"
with warnings.catch_warnings(record=True) as caught:
    run = oclude.profile(source, times=False, **launch)
assert (run.status, run.checks["races"], run.problems[0]["object"]) == ("ok", "found", "tile")
assert run.doubts == [] and "a data race" in str(caught[0].message)
EOF
}

@test "record gives a path and the program's status, and report a DataFrame" {
    HOST=$ROOT/tests/hosts/report_habits.py check <<'EOF'
import json, subprocess, sys
run = oclude.record([sys.executable, os.environ["HOST"], "good"], "-run", capture=["light:2-3"],
                    budget="10M", stdout=subprocess.PIPE)
assert run.returncode == 0 and os.path.samefile(run, "./-run")
own = json.loads(run.stdout)
kernels = oclude.report(run, html="page.html", chrome="trace.json", explanations=False)
assert kernels[["name", "launches", "captured"]].values.tolist() == [["heavy", 6, []], ["light", 62, [2, 3]]]
assert np.allclose(kernels.device_ms, [sum(own["heavy"]), sum(own["light"])])
assert kernels.no_replay.isna().tolist() == [False, True]
assert [row["count"] for row in kernels.attrs["transfers"]] == [4, 3]
assert os.path.getsize("page.html") and json.load(open("trace.json"))["traceEvents"]

os.mkdir("elsewhere")
failed = oclude.record(["sh", "-c", 'touch "$NAME"; exit 3'], run, times_only=True, cwd="elsewhere",
                       env={"NAME": "mark", "PATH": os.defpath})
assert failed.returncode == 3 and os.listdir("elsewhere") == ["mark"]
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    empty = oclude.report(failed)
assert empty.empty and list(empty) == list(kernels) and empty.attrs["times_only"]
assert "never called OpenCL" in str(caught[-1].message)
assert oclude.record(["sh", "-c", "kill -TERM $$"], run).returncode == -15
assert "no-such" in raised(oclude.Error, oclude.record, ["no-such"], run, stderr=subprocess.PIPE).message
raised(oclude.Error, oclude.record, ["true"], run, budget="much")
raised(TypeError, oclude.record, "true")
assert raised(oclude.Error, oclude.report, "elsewhere").status == "input-error"
EOF
}

@test "a recorded launch is chosen by its number, and its source can be replaced" {
    HOST=$ROOT/tests/hosts/report_habits.py check <<'EOF'
import subprocess, sys
run = oclude.record([sys.executable, os.environ["HOST"], "good"], "run", stdout=subprocess.DEVNULL)
same = oclude.profile(run, "light", launch=60, times=False, device="cpu")
assert same["launch"]["global"] == [128] and same["replay"]["outputs"] == "equal"
edited = "__kernel void light(__global float *x) { x[get_global_id(0) * 8] += 3; }"
other = oclude.profile(run, "light", launch=60, edited=edited, times=False, device="cpu")
assert other["replay"]["outputs"] == "differ"
assert np.allclose((other.outputs["x"] - same.outputs["x"])[:1024:8], 2, atol=0.01)
racing = "__kernel void light(__global float *x) { x[0] = get_global_id(0); }"
assert oclude.check(run, "light", edited=racing, device="cpu").status == "data-race"
rows = oclude.batch(run, kernel="light", launch=60, times=False, devices="cpu")
assert rows[["status", "work_items"]].values.tolist() == [["ok", 128]]
EOF
}

@test "CUDA comes as a file or as text, with a grid, a block and shared memory" {
    check <<'EOF'
mixed = CASES + "/cuda_commands/mixed.cu"
a = np.arange(256, dtype=np.float32)
launch = {"grid": 4, "block": 64, "device": "cpu"}
run = oclude.profile(mixed, "reverse", shared=512, args={"a": a}, **launch)
assert np.array_equal(run.outputs["a"], 3 * a.reshape(4, 64)[:, ::-1].ravel())
assert run["timed_as"] == "opencl" and run["args"][-1]["bytes"] == 512
text = open(mixed).read()
assert oclude.check(text, "scale", language="cuda", args={"in": a}, expect={"out": 2 * a}, **launch)
tuning = oclude.tune(text, "ops::scale<float, BY>", language="cuda", params={"BY": [2]}, **launch)
assert tuning.options == ["--kernel=ops::scale<float, 2>"], tuning.options
assert tuning["best"]["launch"]["global"] == [256]
rows = oclude.batch(mixed, kernel="scale", grids=[4], block=64, devices="cpu", samples=1)
assert list(rows.language) == ["cuda"] and list(rows.work_items) == [256]
EOF
}
