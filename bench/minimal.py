"""Builds minimal_host.c, and has it repeat a launch of oclude's."""

import os
import subprocess
from pathlib import Path
from typing import Any

from kernel_list import ROOT


def build_host(folder: Path) -> Path:
    host = folder / "minimal_host"
    source = ROOT / "bench/minimal_host.c"
    subprocess.run([os.environ.get("CC", "cc"), "-O2", source, "-o", host, "-lOpenCL"], check=True)
    return host


def host_argument(arg: dict[str, Any]) -> str:
    if "value" in arg:
        return f"{'f' if arg['type'] == 'float' else 'i'}{arg['value']}"
    return f"{'l' if arg['space'] == 'local' else 'b'}{arg['bytes']}"


def host_command(host: Path, result: dict[str, Any], launches: int) -> list[str]:
    """Its buffers hold floats, so it suits kernels whose data are not addresses."""
    sizes = [size for key in ("global", "local") for size in (*result["launch"][key], 1)[:2]]
    words = [host, result["file"], result["kernel"], result["device"]["type"], launches, *sizes]
    return [*map(str, words), *map(host_argument, result["args"])]
