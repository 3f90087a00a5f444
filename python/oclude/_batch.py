"""Many launches, as a DataFrame."""

import os
import warnings
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, Unpack

import numpy as np

from ._command import Command, FilePath, Settings, Size, size_text
from ._dataset import read_dataset

if TYPE_CHECKING:
    import pandas


def batch(
    paths: FilePath | Iterable[FilePath],
    *,
    items: int | Iterable[int] = (),
    global_sizes: Iterable[Size] = (),
    grids: Iterable[Size] = (),
    devices: int | str | Sequence[int | str] | None = None,
    kernel: str | None = None,
    features: Literal["basic", "all"] = "basic",
    samples: int | None = None,
    counts: bool = True,
    times: bool = True,
    jobs: int | None = None,
    output: FilePath | None = None,
    progress: bool = False,
    **settings: Unpack[Settings],
) -> "pandas.DataFrame":
    """A row per kernel, size and device of some files, folders, recordings or manifests.

    A kernel that fails is a row with its `status`, not an exception. With `output`, a .csv file,
    the rows are kept there, and the same call goes on from where an earlier one stopped.
    """
    if not (counts or times):
        raise ValueError("ask for counts, times or both")
    if output is not None and not os.fspath(output).lower().endswith(".csv"):
        raise ValueError(f"output must end in .csv, and is {output}")
    if any(isinstance(value, np.ndarray) for value in settings.get("args", {}).values()):
        raise ValueError("a row must name its inputs: save the array, and give the file's path")
    with Command("batch") as command:
        command.add_paths([paths] if isinstance(paths, str | os.PathLike) else paths)
        for count in items if isinstance(items, Iterable) else [items]:
            command.add("-n", count)
        for size in global_sizes:
            command.add("-g", size_text(size))
        for size in grids:
            command.add("--grid", size_text(size))
        command.add("-d", devices)
        command.add("-k", kernel)
        command.add("--features", features)
        command.add("-s", samples)
        command.add_switch("-i", counts)
        command.add_switch("-t", times)
        command.add("-j", jobs)
        command.add_settings(settings)
        path = command.folder / "rows.csv" if output is None else output
        command.add("-o", path)
        for warning in command.run(show_log=progress).get("warnings", ()):
            warnings.warn(warning, stacklevel=2)
        return read_dataset(path)
