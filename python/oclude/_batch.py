"""Many launches, as a DataFrame."""

import os
import warnings
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, Unpack

import numpy as np

from ._command import Command, FilePath, Settings, Size, size_text

if TYPE_CHECKING:
    import pandas

# Left to itself, pandas would take a size, a driver's version or a kernel named "inf" for a number.
TEXT_COLUMNS = (
    *("file", "kernel", "status", "message", "device", "driver", "options", "global", "local"),
    *("repeat", "hash", "size", "platform", "compiler", "oclude", "warnings", "aiwc_sampled"),
    *("warp_model", "batch_id", "batch_options", "batch_device", "batch_source"),
)
# A file of an older version lacks some of these.
LATER_COLUMNS = {
    "races": "object",
    "uninitialised": "object",
    "checks_whole": "boolean",
    "problem": "object",
    "doubts": "object",
    "offset": "object",
    "recording": "object",
    "launch": "Int64",
    "recorded_device": "object",
    "recorded_device_ms": "float64",
    "replay_outputs": "object",
    "language": "object",
    "timed_as": "object",
    "guessed": "object",
    "family": "object",
}


def read_rows(path: FilePath) -> "pandas.DataFrame":
    import pandas  # here, since it takes longer to load than most kernels take to profile

    types = dict.fromkeys(TEXT_COLUMNS, "object") | LATER_COLUMNS
    rows = pandas.read_csv(
        path,
        dtype=types,
        keep_default_na=False,
        na_values=[""],
        float_precision="round_trip",
        low_memory=False,
    )
    rows = rows.reindex(columns=list(dict.fromkeys([*rows, *LATER_COLUMNS]))).astype(LATER_COLUMNS)
    labels = rows.filter(regex=r"^meta\.").select_dtypes("object")
    texts = [name for name in labels if pandas.api.types.infer_dtype(labels[name]) == "string"]
    for column in [*(name for name, kind in types.items() if kind == "object"), *texts]:
        rows[column] = rows[column].str.replace(r"^'(?=[-=+@\t\r])", "", regex=True)
    return rows.sort_values(["batch_input", "batch_part"], ignore_index=True)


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
        return read_rows(path)
