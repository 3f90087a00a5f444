"""Races, uninitialised values, bad accesses and wrong outputs in one launch."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self, Unpack

from ._command import Command, FilePath, Settings, Size, Value, size_text
from ._errors import Error


@dataclass(frozen=True)
class Check:
    """True if it passed. `result` is the command's JSON, which indexing reaches too."""

    result: dict[str, Any] = field(repr=False)
    status: str
    kernel: str | None
    message: str | None
    checks: dict[str, Any]
    problems: list[dict[str, Any]]
    doubts: list[str]
    results: list[Self] = field(repr=False)

    def __bool__(self) -> bool:
        return self.message is None

    def __getitem__(self, key: str) -> Any:
        return self.result[key]


def check_from(result: dict[str, Any]) -> Check:
    kernels = result.get("results", [result])
    return Check(
        result,
        result["status"],
        result.get("kernel"),
        result.get("error", {}).get("message"),
        result.get("checks", {}),
        [problem for kernel in kernels for problem in kernel.get("problems", ())],
        [doubt for kernel in kernels for doubt in kernel.get("launch", {}).get("doubts", ())],
        [check_from(kernel) for kernel in result.get("results", ())],
    )


def is_verdict(error: Error) -> bool:
    """Whether it is about the kernel, and does not just say that no check was possible."""
    return (
        "results" in error.result
        or error.status in ("wrong-output", "out-of-bounds")
        or any(problem["kind"] == error.status for problem in error.result.get("problems", ()))
    )


def check(
    source: FilePath,
    kernel: str | None = None,
    *,
    edited: FilePath | None = None,
    global_size: Size | None = None,
    grid: Size | None = None,
    items: int | None = None,
    device: int | str | None = None,
    strict: bool = False,
    expect: Mapping[str, Value] | None = None,
    atol: float | None = None,
    rtol: float | None = None,
    verbose: bool = False,
    **settings: Unpack[Settings],
) -> Check:
    """Checks a kernel from source text, a file or a recording, or each kernel if none is named.

    What is wrong with a kernel is returned. Error is raised when it could not be checked.
    """
    with Command("check", verbose=verbose) as command:
        command.add_source(source)
        command.add_edited(edited)
        command.add("-k", kernel)
        command.add("-g", size_text(global_size))
        command.add("--grid", size_text(grid))
        command.add("-n", items)
        command.add("-d", device)
        command.add_switch("--strict", strict)
        command.add_values("--expect", expect or {})
        command.add("--atol", atol)
        command.add("--rtol", rtol)
        command.add_settings(settings)
        try:
            result = command.run()
        except Error as error:
            if not is_verdict(error):
                raise
            result = error.result
    for warning in result.get("warnings", ()):
        warnings.warn(warning, stacklevel=2)
    return check_from(result)
