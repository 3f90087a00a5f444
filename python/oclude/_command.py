"""One run of the command: Python values become its words, and its JSON comes back."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from ._errors import Error, Timeout, failure

FilePath: TypeAlias = str | os.PathLike[str]
Size: TypeAlias = int | Sequence[int]
Number: TypeAlias = int | float | np.generic
Value: TypeAlias = (
    Number | FilePath | NDArray[Any] | Sequence[Number] | Mapping[str, "Value"] | None
)


class Settings(TypedDict, total=False):
    """The keyword arguments that all launching functions share; docs/python.md lists them."""

    launch: int | None
    args: Mapping[str, Value]
    sizes: Mapping[str, Size]
    local_size: Size | None
    offset: Size | None
    block: Size | None
    shared: int | str | None
    language: Literal["cuda", "opencl"] | None
    platform: int | None
    defines: Mapping[str, object]
    includes: Sequence[FilePath]
    guess: bool
    seed: int | None
    timeout: float | None
    options: Sequence[str]


def size_text(size: Size | None) -> str | None:
    return None if size is None else "x".join(map(str, np.atleast_1d(size)))


def value_text(value: object) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, complex):
        value = (value.real, value.imag)
    if isinstance(value, Sequence) and not isinstance(value, str):
        return ",".join(map(value_text, value))
    return str(int(value) if isinstance(value, bool) else value)


def path_word(path: FilePath) -> str:
    """A name with a leading dash would be read as an option."""
    name = os.fspath(path)
    return f"./{name}" if name.startswith("-") else name


def is_source_text(source: FilePath) -> bool:
    """A string is source text if it has a brace or a line break and names no file."""
    return isinstance(source, str) and bool(set(source) & set("{\n")) and not os.path.exists(source)


def program_name() -> str:
    return os.environ.get("OCLUDE") or "oclude"


def failure_to_start(cause: OSError) -> Error:
    return failure(
        "input-error",
        f"cannot run {program_name()}: {cause.strerror}; put the oclude command on the PATH, "
        "or name it in $OCLUDE",
    )


class Command:
    """A context manager, since arrays travel as files in `folder`, which goes when it ends."""

    def __init__(self, name: str, *, verbose: bool = False) -> None:
        self.words = [name, "--format", "json", *(["-v"] if verbose else [])]
        self.log = ""
        self._shows_log = verbose
        self._input = b""
        self._scratch = tempfile.TemporaryDirectory(prefix="oclude-python-")
        self.folder = Path(self._scratch.name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.cleanup()

    def add(self, option: str, value: object) -> None:
        """Nothing for None."""
        if value is not None:
            self.words += [option, value_text(value)]

    def add_switch(self, option: str, is_on: bool) -> None:
        self.words += [option] if is_on else []

    def add_paths(self, paths: Iterable[FilePath]) -> None:
        self.words += map(path_word, paths)

    def add_source(self, source: FilePath) -> None:
        if is_source_text(source):
            self._input = os.fspath(source).encode()
            self.words.append("-")
        else:
            self.add_paths([source])

    def as_file(self, source: FilePath, name: str) -> FilePath:
        """Source text is saved under that name, and a path stays as it is."""
        if not is_source_text(source):
            return source
        path = self.folder / name
        path.write_text(os.fspath(source), encoding="utf-8")
        return path

    def add_edited(self, source: FilePath | None) -> None:
        """Source text or a file, in place of a recording's kernel."""
        if source is not None:
            self.add("--source", self.as_file(source, "edited.cl"))

    def add_values(self, option: str, values: Mapping[str, Value], prefix: str = "") -> None:
        """NAME=VALUE for each; a mapping gives the fields of a struct, and None is NULL."""
        for name, value in values.items():
            if isinstance(value, Mapping):
                self.add_values(option, value, f"{prefix}{name}.")
            elif value is None:
                self.add(option, f"{prefix}{name}=NULL")
            elif isinstance(value, np.ndarray | np.void):
                path = self.folder / f"{len(self.words)}.npy"
                np.save(path, value, allow_pickle=False)
                self.add(option, f"{prefix}{name}={path}")
            else:
                self.add(option, f"{prefix}{name}={value_text(value)}")

    def add_settings(self, settings: Settings) -> None:
        if unknown := settings.keys() - Settings.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        for key in ("includes", "options"):
            if isinstance(settings.get(key), str):
                raise TypeError(f"{key} takes a list of strings, not one string")
        self.add_values("--arg", settings.get("args", {}))
        for name, size in settings.get("sizes", {}).items():
            self.add("--size", f"{name}={size_text(size)}")
        for name, value in settings.get("defines", {}).items():
            self.add("-D", name if value is None else f"{name}={value_text(value)}")
        for folder in settings.get("includes", ()):
            self.add("-I", folder)
        self.add_switch("--guess", settings.get("guess", False))
        self.add("--launch", settings.get("launch"))
        self.add("-l", size_text(settings.get("local_size")))
        self.add("--block", size_text(settings.get("block")))
        self.add("--shared", settings.get("shared"))
        self.add("--language", settings.get("language"))
        self.add("--offset", size_text(settings.get("offset")))
        self.add("-p", settings.get("platform"))
        self.add("--seed", settings.get("seed"))
        self.add("-x", settings.get("timeout"))
        self.words += settings.get("options", ())

    def run(self, *, show_log: bool = False) -> dict[str, Any]:
        """Raises Error for a failure. Its stderr is kept in `log`, unless it is shown."""
        program = program_name()
        try:
            ended = subprocess.run(
                [program, *self.words],
                input=self._input,
                stdout=subprocess.PIPE,
                stderr=None if show_log or self._shows_log else subprocess.PIPE,
                check=False,
            )
        except OSError as cause:
            raise failure_to_start(cause) from cause
        self.log = (ended.stderr or b"").decode(errors="replace")
        try:
            result: dict[str, Any] = json.loads(ended.stdout)
        except ValueError:
            message = f"{program} ended with code {ended.returncode} and no result\n{self.log}"
            raise failure("crash", message.strip()) from None
        if "error" in result:
            raise (Timeout if result["status"] == "timeout" else Error)(result)
        return result
