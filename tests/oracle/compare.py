"""Holds a run of oclude against Oclgrind and against the original kernel.

    compare.py CHECK[,CHECK...] OCLUDE ARGUMENT...

counts   each opcode's count equals Oclgrind's, on the same bitcode and inputs
valid    under Oclgrind, the original source makes no invalid access
outputs  the instrumented kernel's outputs equal the original's, on the same device
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

REPLAY = Path(__file__).with_name("replay.py")
REPLAY_SECONDS = 30
OCLUDE = os.environ.get("OCLUDE", "oclude")
# Oclgrind's defaults are those of a small device.
OCLGRIND = [
    *("oclgrind", "--local-mem-size", str(1 << 21), "--constant-mem-size", str(1 << 21)),
    *("--global-mem-size", str(1 << 32), "--max-errors", "20"),
]


class MismatchError(Exception):
    pass


class OracleError(Exception):
    """The oracle itself cannot run the kernel."""


class Run:
    """One run of oclude, with what it kept and saved."""

    def __init__(self, folder, arguments):
        self.folder = Path(folder)
        command = [OCLUDE, *arguments, "-i", "--format", "json", "--save", folder, "--keep", folder]
        done = subprocess.run(command, capture_output=True, check=False)
        self.result = json.loads(done.stdout)
        (self.folder / "result.json").write_bytes(done.stdout)

    def replay(self, program, simulator=()):
        options = [o for o in self.result["options"] if o.startswith("-cl-")]
        files = [self.folder / name for name in ("result.json", "", program, "outputs.npz")]
        try:
            done = subprocess.run(
                [*simulator, sys.executable, REPLAY, *files, *options],
                capture_output=True,
                text=True,
                errors="replace",
                timeout=REPLAY_SECONDS,
                check=False,
                env=os.environ | {"LC_ALL": "C"},
            )
        except subprocess.TimeoutExpired:
            raise OracleError("too slow") from None
        fatal = re.search(r"OCLGRIND FATAL ERROR.*\n(.*)", done.stderr)
        if fatal or done.returncode:
            raise OracleError(fatal[1] if fatal else done.stderr[-300:] or "it crashed")
        return done


def check_valid(run):
    errors = run.replay("original.cl", OCLGRIND).stderr
    found = re.search(
        r"(Invalid (read|write|memory|image)|Index \(|Work-group divergence).*", errors
    )
    if found:
        raise MismatchError(errors[found.start() : found.start() + 600])


def check_counts(run):
    """Needs bitcode from clang-14, the only kind that Oclgrind reads."""
    report = run.replay("counted.bc", [*OCLGRIND, "--inst-counts"]).stdout
    theirs = Counter()
    for count, name in re.findall(
        r"^ *([\d,]+) - (.*)$", report.partition("Instructions ex")[2], re.M
    ):
        opcode = "call" if name.startswith("call ") else re.sub(r" \(.* bytes\)", "", name)
        theirs[opcode] += int(count.replace(",", ""))
    ours = run.result["counts"]["instructions"]
    differences = {
        k: (ours.get(k), theirs[k]) for k in {*ours, *theirs} if ours.get(k) != theirs[k]
    }
    # Its table of callees has room only for as many as one work-group calls.
    launch = run.result["launch"]
    has_groups = launch["global"] != launch["local"]
    if set(differences) == {"call"} and has_groups and theirs["call"] < ours["call"]:
        raise OracleError("Oclgrind lost a callee")
    if differences:
        raise MismatchError(f"(oclude, Oclgrind): {differences}")


def same_values(ours, theirs):
    if ours.dtype.names:
        return all(same_values(ours[name], theirs[name]) for name in ours.dtype.names)
    if ours.dtype.kind == "f":
        return np.allclose(ours, theirs, rtol=1e-5, atol=1e-6, equal_nan=True)
    return np.array_equal(ours, theirs)


def check_outputs(run, simulator=()):
    run.replay("original.cl", simulator)
    compare_outputs(run)


def compare_outputs(run):
    """Holds oclude's outputs against those of the last replay."""
    outputs = np.load(run.folder / "outputs.npz")
    if not outputs.files:
        raise MismatchError("there are no outputs to compare")
    for key in outputs.files:
        name = key.removeprefix("arg_")
        ours = np.load(run.folder / "out" / f"{name}.npy")
        theirs = outputs[key].view(ours.dtype).reshape(ours.shape)
        declared = next(arg["type"] for arg in run.result["args"] if arg["name"] == name)
        if re.search(r"[a-z]3\*", declared):
            ours, theirs = ours[..., :3], theirs[..., :3]
        if not same_values(ours, theirs):
            raise MismatchError(f"'{name}' differs:\n{ours}\n{theirs}")


CHECKS = {"counts": check_counts, "valid": check_valid, "outputs": check_outputs}


def verdict(name, run):
    if run.result["status"] != "ok":
        return f"{name} not ok: {run.result['status']} {run.result.get('error', '')}"
    try:
        CHECKS[name](run)
    except OracleError as error:
        return f"{name} left out: {str(error)!r}"
    except MismatchError as error:
        return f"{name} DIFFERS: {str(error)!r}"
    return f"{name} agrees"


def main():
    names = sys.argv[1].split(",")
    clang = ["--clang", "clang-14"] if "counts" in names else []
    with tempfile.TemporaryDirectory() as folder:
        run = Run(folder, [*sys.argv[2:], *clang, "-d", "cpu"])
        verdicts = [verdict(name, run) for name in names]
    print(*verdicts, sep="\n")
    sys.exit(not all(text.endswith("agrees") for text in verdicts))


if __name__ == "__main__":
    main()
