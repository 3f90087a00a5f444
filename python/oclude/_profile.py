"""One launch, with NumPy arrays in and out."""

import math
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from numpy.typing import NDArray

from ._command import Command, FilePath, Settings, Size, size_text


@dataclass(frozen=True)
class Profile:
    """`result` is the command's JSON, which indexing reaches too: `profile["launch"]`."""

    result: dict[str, Any] = field(repr=False)
    status: str
    kernel: str
    instructions: dict[str, int | float] | None
    device_ms: float | None
    outputs: dict[str, NDArray[Any]] = field(repr=False)
    log: str = field(repr=False)
    checks: dict[str, Any] = field(default_factory=dict)
    problems: list[dict[str, Any]] = field(default_factory=list, repr=False)
    doubts: list[str] = field(default_factory=list, repr=False)

    def __getitem__(self, key: str) -> Any:
        return self.result[key]


def shaped_like(saved: NDArray[Any], given: object) -> NDArray[Any]:
    """From the device's layout back to that of the caller's array, if there was one."""
    if not isinstance(given, np.ndarray):
        return saved
    if saved.dtype.names and not given.dtype.names:
        saved = structured_to_unstructured(saved)
    scalars = given.size * (2 if given.dtype.kind == "c" else 1)
    # A vector of three is stored with a fourth lane.
    if saved.shape[-1:] == (4,) and 3 * saved.size == 4 * scalars:
        saved = saved[..., :3]
    if saved.size != scalars:
        return saved
    saved = np.ascontiguousarray(saved).reshape(-1)
    if given.dtype.kind == "c":
        saved = saved.view(given.dtype.newbyteorder("="))
    return saved.reshape(given.shape)


def saved_outputs(
    folder: Path, args: list[dict[str, Any]], given: dict[str, Any]
) -> dict[str, NDArray[Any]]:
    """Of the arguments that the kernel writes through, and of the buffers behind such aliases."""
    written = [
        arg
        for arg in args
        if arg.get("written") and arg["space"] != "local" and arg.get("contents") != "NULL"
    ]
    owners = {arg["name"]: arg["alias"]["of"] for arg in written if "alias" in arg}
    names = [arg["name"] for arg in written] + list(owners.values())
    saved = {name: np.load(folder / f"{name}.npy") for name in dict.fromkeys(names)}

    def model(name: str) -> object:
        owner = owners.get(name, name)
        return given.get(owner) if saved[owner].dtype == saved[name].dtype else None

    return {name: shaped_like(array, model(name)) for name, array in saved.items()}


def warn_of_short_launch(result: dict[str, Any], given: dict[str, Any]) -> None:
    items = math.prod(result["launch"]["global"])
    for arg in result["args"]:
        if isinstance(given.get(arg["name"]), np.ndarray) and arg.get("elements", 0) > items:
            warnings.warn(
                f"'{arg['name']}' has {arg['elements']} elements, and the default launch has "
                f"{items} work-items; give global_size",
                stacklevel=3,
            )
            return


def profile(
    source: FilePath,
    kernel: str | None = None,
    *,
    edited: FilePath | None = None,
    global_size: Size | None = None,
    grid: Size | None = None,
    items: int | None = None,
    device: int | str | None = None,
    samples: int | None = None,
    counts: bool = True,
    times: bool = True,
    outputs: bool = True,
    verbose: bool = False,
    **settings: Unpack[Settings],
) -> Profile:
    """Runs source text, a kernel file or a recording; oclude chooses what `args` leaves open.

    The caller's arrays are not changed: what the kernel wrote is in the result's `outputs`.
    """
    if not (counts or times):
        raise ValueError("ask for counts, times or both")
    given = dict(settings.get("args", {}))
    with Command("kernel", verbose=verbose) as command:
        command.add_source(source)
        command.add_edited(edited)
        command.add("-k", kernel)
        command.add("-g", size_text(global_size))
        command.add("--grid", size_text(grid))
        command.add("-n", items)
        command.add("-d", device)
        command.add("-s", samples)
        command.add_switch("-i", counts)
        command.add_switch("-t", times)
        command.add_settings(settings)
        command.add("--save", command.folder if outputs else None)
        result = command.run()
        arrays = saved_outputs(command.folder / "out", result["args"], given) if outputs else {}
    for warning in result.get("warnings", ()):
        warnings.warn(warning, stacklevel=2)
    is_sized = any(size is not None for size in (global_size, grid, items))
    if not is_sized and result["launch"].get("source") != "recording":
        warn_of_short_launch(result, given)
    return Profile(
        result,
        result["status"],
        result["kernel"],
        result.get("counts", {}).get("instructions"),
        result.get("time_ms", {}).get("device", {}).get("median"),
        arrays,
        command.log,
        result.get("checks", {}),
        result.get("problems", []),
        result["launch"].get("doubts", []),
    )
