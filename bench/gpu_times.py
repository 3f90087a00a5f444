"""Times many launches on a GPU in one batch, which builds and searches side by side."""

import csv
import json
import os
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from kernel_list import OCLUDE, Entry

Row = dict[str, Any]


def time_on_gpu(entries: list[Entry], options: list[str], seconds: int = 0) -> list[Row]:
    """The batch's row for each entry, whose path is relative to the current folder.

    With `seconds`, the batch ends then, and the rest have the status "not run".
    """
    with tempfile.TemporaryDirectory() as scratch:
        manifest, output = Path(scratch, "launches.csv"), Path(scratch, "rows.jsonl")
        with manifest.open("w", newline="") as file:
            rows = [[e.file, e.kernel, shlex.join(e.flags), i] for i, e in enumerate(entries)]
            csv.writer(file).writerows([["file", "kernel", "flags", "entry"], *rows])
        batch = [OCLUDE, "batch", str(manifest), "-t", "-d", "gpu", "-j", str(os.cpu_count())]
        subprocess.run(["timeout", str(seconds), *batch, "-o", output, *options], check=not seconds)
        results = [json.loads(line) for line in output.read_text().split("\n")[:-1]]
    by_entry = {int(result["meta"]["entry"]): result for result in results}
    return [by_entry.get(i, {"status": "not run"}) for i in range(len(entries))]
