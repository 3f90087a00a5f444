#!/usr/bin/env python3
"""Makes a list for the benchmarks from the kernels that minhkhoi1026/cldrive crawled off GitHub.

    bench/crawled.py FOLDER OUT [--files N] [--names CHARACTERS]

FOLDER is github-crawled-kernels-modified of the branch scalar_gen_dev. OUT gets the files as they
were before that project wrapped their indices, and list.tsv.
"""

import argparse
import re
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
# The corpus wraps each index in a call of this function, which prints it.
HOOK = re.compile(r"int hook\(int argId, int id\) \{.*?\}", re.DOTALL)


def spread(items: list[Item], count: int | None) -> list[Item]:
    count = min(count or len(items), len(items))
    return [items[i * len(items) // count] for i in range(count)]


def unwrap(source: Path, folder: Path) -> None:
    text = HOOK.sub(
        lambda hook: "#define hook(id, index) (index)" + "\n" * hook[0].count("\n"),
        source.read_text(errors="replace"),
        count=1,
    )
    (folder / source.name).write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--files", type=int, help="how many, evenly spread; default: all")
    parser.add_argument("--names", default="0-9ab", help="the first characters of file names")
    arguments = parser.parse_args()
    files = spread(sorted(arguments.folder.glob(f"[{arguments.names}]*.cl")), arguments.files)
    arguments.out.mkdir(parents=True, exist_ok=True)
    for file in files:
        unwrap(file, arguments.out)
    rows = "".join(f"{file.name}\t*\t-\n" for file in files)
    (arguments.out / "list.tsv").write_text("file\tkernel\tflags\n" + rows)


if __name__ == "__main__":
    main()
