"""The fastest correct configuration, with NumPy arguments and answers."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Unpack

from ._command import Command, FilePath, Settings, Size, Value, size_text, value_text


@dataclass(frozen=True)
class Tuning:
    """`result` is the command's JSON, which indexing reaches too: `tuning["why"]`."""

    result: dict[str, Any] = field(repr=False)
    best: dict[str, Any]
    best_ms: float
    options: list[str]
    results: list[dict[str, Any]] = field(repr=False)

    def __getitem__(self, key: str) -> Any:
        return self.result[key]


def values_text(values: Iterable[object]) -> str:
    """As a Python list, so that a string may hold a comma."""
    texts = (repr(value) if isinstance(value, str) else value_text(value) for value in values)
    return f"[{', '.join(texts)}]"


def as_list(texts: str | Sequence[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def tune(
    source: FilePath,
    kernel: str | None = None,
    *,
    edited: FilePath | None = None,
    params: Mapping[str, Iterable[object]] | None = None,
    global_size: Size | None = None,
    grid: Size | None = None,
    where: str | Sequence[str] = (),
    grid_div: Mapping[str, str | Sequence[str]] | None = None,
    expect: Mapping[str, Value] | None = None,
    reference: str | None = None,
    atol: float | None = None,
    rtol: float | None = None,
    objective: str | None = None,
    strategy: str | None = None,
    evaluations: int | None = None,
    seconds: float | None = None,
    device: int | str | None = None,
    jobs: int | None = None,
    log: FilePath | None = None,
    verbose: bool = False,
    **settings: Unpack[Settings],
) -> Tuning:
    """Tunes source text, a file, a T1 file or a recording; `expect` holds the right outputs."""
    with Command("tune", verbose=verbose) as command:
        command.add_source(source)
        command.add_edited(edited)
        for name, values in (params or {}).items():
            command.add("--param", f"{name}={values_text(values)}")
        for restriction in as_list(where):
            command.add("--where", restriction)
        for axis, divisors in (grid_div or {}).items():
            command.add(f"--grid-div-{axis}", " * ".join(f"({d})" for d in as_list(divisors)))
        command.add_values("--expect", expect or {})
        for option, value in {
            "-k": kernel,
            "-g": size_text(global_size),
            "--grid": size_text(grid),
            "--reference": reference,
            "--atol": atol,
            "--rtol": rtol,
            "--objective": objective,
            "--strategy": strategy,
            "--evaluations": evaluations,
            "--seconds": seconds,
            "-d": device,
            "-j": jobs,
            "--log": log,
        }.items():
            command.add(option, value)
        command.add_settings(settings)
        result = command.run()
    for warning in result.get("warnings", ()):
        warnings.warn(warning, stacklevel=2)
    best = result["best"]
    median = best["time_ms"]["median"]
    return Tuning(result, best["configuration"], median, best["options"], result["results"])
