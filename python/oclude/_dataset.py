"""A dataset's CSV file as a DataFrame, and as Parquet."""

import os
import re
from typing import TYPE_CHECKING

from ._command import FilePath

if TYPE_CHECKING:
    import pandas

PARQUET_VERSION = 1
# What keeps a spreadsheet from reading a cell as a formula.
PROTECTED_START = r"^'([-=+@\t\r])"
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


def csv_path(dataset: FilePath) -> str:
    if not os.fspath(dataset).lower().endswith(".csv"):
        raise ValueError(f"the dataset must be a .csv file, and is {dataset}")
    return os.fspath(dataset)


def read_dataset(dataset: FilePath) -> "pandas.DataFrame":
    """The rows of a .csv file from `oclude batch`, in the order of their inputs."""
    import pandas  # here, since it takes longer to load than most kernels take to profile

    types = dict.fromkeys(TEXT_COLUMNS, "object") | LATER_COLUMNS
    rows = pandas.read_csv(
        csv_path(dataset),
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
        rows[column] = rows[column].str.replace(PROTECTED_START, r"\1", regex=True)
    return rows.sort_values(["batch_input", "batch_part"], ignore_index=True)


def parquet_type(column: str) -> str:
    """It goes by the name alone, so that all datasets have one schema."""
    if (
        column in TEXT_COLUMNS
        or LATER_COLUMNS.get(column) == "object"
        or column.startswith("meta.")
    ):
        return "string"
    if column in ("checked", "checks_whole", "warp_sampled"):
        return "bool"
    if re.fullmatch(r"schema|seed|launch|work_items|\w+_[xyz]|(static|batch)[_ ].*", column):
        return "uint64"
    return "float64"  # executed counts too, since they may be means over samples


def write_parquet(dataset: FilePath, output: FilePath) -> None:
    """Writes a .csv file from `oclude batch` as Parquet. It needs pyarrow."""
    from pyarrow import compute, csv, parquet, table

    path = csv_path(dataset)
    types = {name: parquet_type(name) for name in csv.open_csv(path).schema.names}
    options = csv.ConvertOptions(column_types=types, null_values=[""], strings_can_be_null=True)
    rows = csv.read_csv(path, convert_options=options)
    rows = rows.sort_by([("batch_input", "ascending"), ("batch_part", "ascending")])
    columns = {
        name: compute.replace_substring_regex(rows[name], PROTECTED_START, r"\1")
        if kind == "string"
        else rows[name]
        for name, kind in types.items()
    }
    metadata = {"oclude.parquet_version": str(PARQUET_VERSION)}
    parquet.write_table(table(columns, metadata=metadata), os.fspath(output))
