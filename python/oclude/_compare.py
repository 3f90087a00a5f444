"""Two versions of a kernel on the same inputs."""

import shlex
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Unpack

from ._command import Command, FilePath, Settings, Size, size_text
from ._errors import Error


@dataclass(frozen=True)
class Comparison:
    """True if it passed. `result` is the command's JSON, which indexing reaches too."""

    result: dict[str, Any] = field(repr=False)
    status: str
    message: str | None
    outputs: str | None
    ratios: dict[str, float]

    def __bool__(self) -> bool:
        return self.message is None

    def __getitem__(self, key: str) -> Any:
        return self.result[key]


def compare(
    a: FilePath,
    b: FilePath | None = None,
    kernel: str | tuple[str, str] | None = None,
    *,
    b_options: Sequence[str] = (),
    limits: Mapping[str, float] | None = None,
    outputs: Sequence[str] | None = None,
    times: bool = True,
    global_size: Size | None = None,
    grid: Size | None = None,
    items: int | None = None,
    device: int | str | None = None,
    verbose: bool = False,
    **settings: Unpack[Settings],
) -> Comparison:
    """Each version is source text, a file or a recording, and `a` may be a stored result.

    Wrong outputs and broken limits are returned. Error is raised when a version could not run.
    """
    with Command("compare", verbose=verbose) as command:
        command.add_paths([command.as_file(a, "a.cl")])
        if b is not None:
            command.add_paths([command.as_file(b, "b.cl")])
        command.add("-k", kernel)
        command.add("--b", shlex.join(b_options) or None)
        command.add_values("--limit", limits or {})
        command.add("--outputs", None if outputs is None else outputs or "none")
        command.add_switch("-i", not times)
        command.add("-g", size_text(global_size))
        command.add("--grid", size_text(grid))
        command.add("-n", items)
        command.add("-d", device)
        command.add_settings(settings)
        try:
            result = command.run()
        except Error as error:
            if error.status not in ("wrong-output", "regression"):
                raise
            result = error.result
    for warning in result.get("warnings", ()):
        warnings.warn(warning, stacklevel=2)
    return Comparison(
        result,
        result["status"],
        result.get("error", {}).get("message"),
        result.get("outputs"),
        {key: float(ratio) for key, ratio in result["ratios"].items()},
    )
