"""A run of any program, with its OpenCL work recorded."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TypeAlias

from ._command import FilePath, failure_to_start, program_name
from ._errors import failure

Stream: TypeAlias = int | IO[Any] | None


@dataclass(frozen=True)
class Recording:
    """Stands for its folder wherever a path is taken. The rest is as in `subprocess.run`."""

    path: Path
    returncode: int
    stdout: bytes | None = None
    stderr: bytes | None = None

    def __fspath__(self) -> str:
        return os.fspath(self.path)


def written_at(manifest: Path) -> tuple[int, int] | None:
    try:
        status = manifest.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def has_ended(manifest: Path) -> bool:
    try:
        return bool(json.loads(manifest.read_bytes()).get("ended"))
    except (OSError, ValueError):
        return False


def record(
    argv: Sequence[FilePath],
    output: FilePath = "oclude-recording",
    *,
    times_only: bool = False,
    budget: int | str | None = None,
    capture: str | Iterable[str] = (),
    refuse_binaries: bool = False,
    cwd: FilePath | None = None,
    env: Mapping[str, str] | None = None,
    stdin: Stream = None,
    stdout: Stream = None,
    stderr: Stream = None,
) -> Recording:
    """Runs a program to its end, and records it in the folder `output`.

    A program that fails is still recorded, and raises nothing: see the result's `returncode`.
    """
    if isinstance(argv, str | os.PathLike):
        raise TypeError("argv takes a list of the program and its arguments, not one string")
    folder = Path(output).absolute()
    words = ["record", "-o", os.fspath(folder)]
    words += ["--times-only"] if times_only else []
    words += ["--refuse-binaries"] if refuse_binaries else []
    words += [] if budget is None else ["--budget", str(budget)]
    for choice in [capture] if isinstance(capture, str) else capture:
        words += ["--capture", choice]
    # `cwd` and `env` are the program's, and have no say in where oclude is.
    found = shutil.which(program_name())
    command = [os.path.abspath(found) if found else program_name(), *words, "--", *argv]
    manifest = folder / "recording.json"
    earlier = written_at(manifest)
    try:
        ended = subprocess.run(
            command, cwd=cwd, env=env, stdin=stdin, stdout=stdout, stderr=stderr, check=False
        )
    except OSError as cause:
        if found:
            raise
        raise failure_to_start(cause) from cause
    # The exit status is the program's, so only the folder tells whether oclude did its part.
    if written_at(manifest) == earlier or not has_ended(manifest):
        said = (ended.stderr or b"").decode(errors="replace").strip() or "see its stderr"
        raise failure("input-error", f"oclude record ended with code {ended.returncode}: {said}")
    return Recording(folder, ended.returncode, ended.stdout, ended.stderr)
