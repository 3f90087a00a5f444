"""The control-flow graphs of a dataset, as arrays."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._command import FilePath


@dataclass(frozen=True)
class Graph:
    """One row's graph. A node is a basic block, and `row` is the whole row."""

    row: dict[str, Any] = field(repr=False)
    runs: NDArray[np.uint64]
    edge_index: NDArray[np.int64]
    edge_runs: NDArray[np.uint64]
    instructions: list[list[str]]

    def histograms(self, opcodes: Sequence[str]) -> NDArray[np.int64]:
        """For each node, how many instructions it has of each of these opcodes."""
        return np.array([[block.count(name) for name in opcodes] for block in self.instructions])


def graph_of(row: dict[str, Any]) -> Graph:
    blocks, edges = row["graph"]["blocks"], row["graph"]["edges"]
    return Graph(
        row,
        np.array([int(block["runs"]) for block in blocks], np.uint64),
        np.array([[edge[end] for edge in edges] for end in ("from", "to")], np.int64),
        np.array([int(edge["runs"]) for edge in edges], np.uint64),
        [block["instructions"] for block in blocks],
    )


def graphs(path: FilePath) -> Iterator[Graph]:
    """Of each row that has one, in a .jsonl file from `oclude batch --graphs`."""
    with open(path, encoding="utf-8") as lines:
        rows = (json.loads(line) for line in lines if line.strip())
        yield from (graph_of(row) for row in rows if "graph" in row)
