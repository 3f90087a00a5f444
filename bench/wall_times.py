"""Wall times of commands that take turns, with warm caches or with empty ones."""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path


def wall_ms(command: list[str], caches: Path, folder: Path) -> float:
    names = ("XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH")
    environment = os.environ | {name: str(caches / name) for name in names}
    start = time.perf_counter()
    subprocess.run(command, env=environment, cwd=folder, capture_output=True, check=True)
    return 1000 * (time.perf_counter() - start)


def medians(
    commands: list[list[str]], state: str, runs: int, scratch: Path, folder: Path
) -> list[float]:
    times: list[list[float]] = [[] for _ in commands]
    for command in commands if state == "warm" else []:
        wall_ms(command, scratch, folder)
    for _ in range(runs):
        for command, own in zip(commands, times, strict=True):
            caches = scratch if state == "warm" else Path(tempfile.mkdtemp(dir=scratch))
            own.append(wall_ms(command, caches, folder))
    return [statistics.median(own) for own in times]
