"""Times NVIDIA's racecheck, which knows no OpenCL, on a kernel that is compiled as CUDA."""

import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from costs import UnmeasuredError, profile
from kernel_list import ROOT

ITEMS = 1 << 18
PLAIN_LAUNCHES = 100
# What macros cannot translate.
REWRITES = {
    r"__attribute__\(\(reqd_work_group_size\([^)]*\)\)\)": "",
    r"__local(?=[^;,()]*\[)": "__shared__",
    r"\(float2\)\(": "float2(",
}


def cuda_program(source: str, result: dict[str, Any]) -> str:
    for pattern, replacement in REWRITES.items():
        source = re.sub(pattern, replacement, source)
    buffers = [arg for arg in result["args"] if arg["space"] == "global"]
    names = [arg["name"] for arg in buffers]
    values = [
        "Pointer{pool}" if arg["space"] == "local" else str(arg.get("value", arg["name"]))
        for arg in result["args"]
    ]
    pool_bytes = sum(arg["bytes"] for arg in result["args"] if arg["space"] == "local")
    local = result["launch"]["local"]
    groups = [size // edge for size, edge in zip(result["launch"]["global"], local, strict=True)]
    shape = f"dim3({str(groups)[1:-1]}), dim3({str(local)[1:-1]}), {pool_bytes}"
    loads = [f'{arg["name"]} = load("in/{arg["name"]}.npy", {arg["bytes"]})' for arg in buffers]
    return f"""#include "{ROOT}/bench/racecheck.cuh"
        {source}
        __global__ void entry({", ".join(f"Pointer {name}" for name in names)})
        {{
            extern __shared__ double pool[];
            {result["kernel"]}({", ".join(values)});
        }}
        int main(int, char **words)
        {{
            Pointer {", ".join(loads)};
            return time_launches(atoi(words[1]), [&] {{ entry<<<{shape}>>>({", ".join(names)}); }});
        }}"""


def output_of(command: list[str], folder: str) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise UnmeasuredError(f"{command[0]} failed: {done.stderr}{done.stdout}")
    return done.stdout


def launch_ms(command: list[str], folder: str) -> float:
    return float(re.findall(r"took (\S+)", output_of(command, folder))[0])


def racecheck_ratio(folder: Path, arguments: list[str]) -> float:
    with tempfile.TemporaryDirectory() as saved:
        result = profile(folder, [*arguments, "-n", str(ITEMS), "--save", saved])
        source = (folder / result["file"]).read_text()
        Path(saved, "twin.cu").write_text(cuda_program(source, result))
        output_of(["nvcc", "-w", "-arch=native", "twin.cu"], saved)
        checked = launch_ms(["compute-sanitizer", "--tool", "racecheck", "./a.out", "1"], saved)
        return checked / launch_ms(["./a.out", str(PLAIN_LAUNCHES)], saved)
