"""Where a recorded program's time went, as a DataFrame."""

import warnings
from typing import TYPE_CHECKING

from ._command import Command, FilePath

if TYPE_CHECKING:
    import pandas

# Fixed, so that a column is there even if no kernel has a value for it.
COLUMNS = {
    "name": "object",
    "launches": "int64",
    **dict.fromkeys(
        ("device_ms", "share", "median_ms", "spread_ms", "min_ms", "max_ms"), "float64"
    ),
    "samples": "Int64",
    "disturbed": "boolean",
    **dict.fromkeys(("untimed", "failed", "unfinished", "distinct_shapes"), "int64"),
    **dict.fromkeys(("shapes", "captured", "source", "no_replay"), "object"),
}


def report(
    recording: FilePath,
    *,
    html: FilePath | None = None,
    chrome: FilePath | None = None,
    explanations: bool = True,
    device: int | str | None = None,
    model: FilePath | None = None,
    timeout: float | None = None,
    verbose: bool = False,
) -> "pandas.DataFrame":
    """A row per kernel, the longest first. `attrs` holds the rest, such as `attrs["findings"]`."""
    import pandas  # here, since it takes longer to load than most reports take to make

    with Command("report", verbose=verbose) as command:
        command.add_paths([recording])
        command.add("--html", html)
        command.add("--chrome", chrome)
        command.add_switch("--no-explanations", not explanations)
        command.add("-d", device)
        command.add("--model", model)
        command.add("-x", timeout)
        result = command.run()
    for warning in result.get("warnings", ()):
        warnings.warn(warning, stacklevel=2)
    kernels = pandas.DataFrame(
        {
            name: pandas.Series([kernel.get(name) for kernel in result["kernels"]], dtype=kind)
            for name, kind in COLUMNS.items()
        }
    )
    kernels.attrs.update(result)
    return kernels
