"""A page of Markdown that says what a dataset holds and how it was made."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from ._command import FilePath
from ._dataset import read_dataset

if TYPE_CHECKING:
    import pandas

METHOD = """Each row is one launch of one kernel, from `oclude batch`. Counts are of executed LLVM
instructions, and not of machine code. Columns that start with `warp_` or `estimate_` are modelled.
Unless a row is from a recording or was given its data, its inputs are made up: they are valid, but
not realistic. The kernels keep the licences of their sources."""


def as_text(cell: object) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~#!$:@]", r"\\\g<0>", " ".join(str(cell).split()))


def table(header: list[str], lines: list[list[object]]) -> str:
    cells = [header, ["---"] * len(header), *([as_text(cell) for cell in line] for line in lines)]
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def tally(rows: "pandas.DataFrame", *columns: str) -> str:
    counts = rows[list(columns)].fillna("").value_counts().reset_index().to_numpy()
    lines = [[*line, f"{line[-1] / len(rows):.1%}"] for line in counts]
    return table([*(f"`{column}`" for column in columns), "Rows", "Share"], lines)


def contents(rows: "pandas.DataFrame") -> str:
    lines: list[list[object]] = [
        ["Rows", len(rows)],
        ["Files", rows["file"].nunique()],
        ["Different kernels, by hash", rows["hash"].nunique()],
        ["Families of near duplicates", rows["family"].nunique() or "not known"],
        ["Own columns", ", ".join(rows.filter(regex=r"^meta\.").columns) or "none"],
    ]
    return table(["What", "Amount"], lines)


def quality(ok: "pandas.DataFrame") -> str:
    is_clean = ok["races"].isin(["none", "benign"]) & (ok["uninitialised"] == "none")
    picks = {
        "With a data race": ok["races"] == "found",
        "With an uninitialised value": ok["uninitialised"] == "found",
        "Not checked for races": ok["races"].isna(),
        "With a doubtful launch": ok["doubts"].notna(),
        "With guessed macros, headers or offsets": ok["guessed"].notna(),
        "Checked, clean and without doubts": is_clean & ok["doubts"].isna(),
    }
    return table(["Of those that are `ok`", "Rows"], [[k, v.sum()] for k, v in picks.items()])


def dataset_card(dataset: FilePath) -> str:
    """Describes a .csv file from `oclude batch`, for publishing beside it."""
    rows = read_dataset(dataset)
    parts = [
        *(f"# {as_text(Path(dataset).stem)}", METHOD, contents(rows)),
        *("## Statuses", tally(rows, "status"), quality(rows[rows["status"] == "ok"])),
        *("## Devices", tally(rows, "device", "platform", "driver")),
        *("## Versions", tally(rows, "oclude", "compiler", "batch_version")),
        *("## Options", tally(rows, "batch_options")),
    ]
    return "\n\n".join(parts) + "\n"
