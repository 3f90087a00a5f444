"""The functions of the original oclude, with its arguments and its shapes of result."""

import hashlib
import os
import shutil
from collections import Counter
from pathlib import Path
from typing import Any

from ._command import Command, FilePath, path_word
from ._errors import failure
from .utils.constants import llvm_instructions

DIRECTIONS = {
    "host_to_device": "host-device",
    "device_to_host": "device-host",
    "device_to_device": "device-device",
}


def _kept_folders() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "oclude-python"


def _instruction_counts(counts: dict[str, Any]) -> dict[str, int]:
    found = Counter({name: int(count) for name, count in counts["instructions"].items()})
    for name, count in counts.get("in_helpers", {}).items():
        found[name] -= int(count)
        found[f"{name.split()[0]} callee"] += int(count)
    return {name: found[name] for name in llvm_instructions}


def _times(times: dict[str, Any], sample: int) -> dict[str, float]:
    host, device = (times[clock]["samples"][sample] for clock in ("host", "device"))
    return {"hostcode": host, "device": device, "transfer": host - device}


def _transferred(args: list[dict[str, Any]]) -> dict[str, int]:
    moved = [arg for arg in args if arg["space"] != "local" and "bytes" in arg]
    return {
        "in": sum(arg["bytes"] for arg in moved if arg.get("read") or "value" in arg),
        "out": sum(arg["bytes"] for arg in moved if arg.get("written")),
    }


def _sample(result: dict[str, Any], index: int, with_bytes: bool) -> dict[str, Any]:
    sample: dict[str, Any] = {}
    if "counts" in result:
        sample["instcounts"] = _instruction_counts(result["counts"]["samples"][index])
    if "time_ms" in result:
        sample["timeit"] = _times(result["time_ms"], index)
    if with_bytes:
        sample["bytes"] = _transferred(result["args"])
    return sample


def profile_opencl_kernel(
    file: FilePath,
    kernel: str | None,
    gsize: int,
    lsize: int | None = None,
    platform_id: int = 0,
    device_id: int = 0,
    samples: int = 1,
    instcounts: bool = False,
    timeit: bool = False,
    fine_mem_handling: bool = False,
    timeout: float | None = 30,
    verbose: bool = False,
    clear_cache: bool = False,
    ignore_cache: bool = False,
    no_cache_warnings: bool = False,
    offset: int | None = None,
) -> dict[str, Any]:
    """Its "results" are a dict per sample with what was asked for, or None if nothing was."""
    if clear_cache:
        shutil.rmtree(_kept_folders(), ignore_errors=True)
    identity = os.fsencode(f"{os.path.abspath(file)}\n{kernel}")
    kept = _kept_folders() / hashlib.sha256(identity).hexdigest()[:16] if instcounts else None
    with Command("kernel", verbose=verbose) as command:
        command.add("-f", path_word(file))
        command.add("-k", kernel or None)
        command.add("-g", gsize)
        command.add("-l", lsize or None)
        command.add("--offset", offset)
        command.add("-p", platform_id)
        command.add("-d", device_id)
        command.add("-s", max(samples, 1))
        command.add("-x", timeout or 0)
        command.add("--keep", kept)
        command.add_switch("-i", instcounts)
        command.add_switch("-t", timeit)
        command.add_switch("--clear-cache", clear_cache)
        command.add_switch("--ignore-cache", ignore_cache)
        result = command.run()
    if timeit and "time_ms" not in result:
        raise failure("unsupported", result["no_times"])
    each = [_sample(result, index, fine_mem_handling) for index in range(max(samples, 1))]
    return {
        "original file": file,
        "instrumented file": str(kept / "instrumented.cl") if kept else None,
        "kernel": result["kernel"],
        "results": each if each[0] else None,
    }


def get_opencl_kernel_static_instcounts(
    file: FilePath, kernel: str, verbose: bool = False
) -> dict[str, int]:
    """The instructions of the kernel's own body at -O0, without those of its helpers."""
    with Command("inspect", verbose=verbose) as command:
        command.add_paths([file])
        command.add("-k", kernel)
        command.add("-O", 0)
        [found] = command.run()["kernels"]
    if "unsupported" in found:
        raise failure("unsupported", found["unsupported"])
    counts: Counter[str] = Counter()
    for block in found["blocks"]:
        if block["function"] == kernel:
            counts.update(block["static_counts"])
    return {name: counts[name] for name in llvm_instructions}


def profile_opencl_device(
    platform_id: int = 0, device_id: int = 0, verbose: bool = False
) -> dict[str, Any]:
    """Latencies in milliseconds, and bandwidths as text such as "1.5 GB/s" by "64 bytes"."""
    with Command("device", verbose=verbose) as command:
        command.add("-p", platform_id)
        command.add("-d", device_id)
        result = command.run()
    latency = result["latency_ms"]
    overhead = latency["profiling_overhead"]
    found = {
        "profiling overhead (time)": overhead,
        "profiling overhead (percentage)": f"{overhead / latency['launch']:.2%}",
        "command latency": latency["launch"],
    }
    for key in DIRECTIONS:
        found[f"{key.replace('_', '-')} transfer latency"] = latency[key]
    for key, name in DIRECTIONS.items():
        rates = result["transfer_gb_s"][key]
        found[f"{name} bandwidth"] = {f"{at['bytes']} bytes": f"{at['gb_s']} GB/s" for at in rates}
    return found
