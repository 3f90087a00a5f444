"""Turns the tests of Oclgrind and of GPUVerify into launches for bench/races.

Whether a test's answer applies to oclude follows from the test's text alone.
"""

import io
import math
import operator
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

CLEAN, RACE, UNSET = "none", "data-race", "uninitialised"


@dataclass
class Case:
    suite: str
    name: str
    expected: str
    checks: tuple[str, ...] = (RACE,)
    files: dict[str, bytes] = field(default_factory=dict)
    options: list[str] = field(default_factory=list)
    excuse: str = ""


def kernel_parameters(source: str) -> list[str]:
    lists = re.findall(r"kernel\s+void\s+\w+\s*\(([^)]*)\)", source)
    return [parameter.strip() for found in lists for parameter in found.split(",")]


def sizes_option(flag: str, sizes: list[int]) -> list[str]:
    return [flag, ",".join(map(str, sizes))]


# Oclgrind

DTYPES = {"int": "i4", "uint": "u4", "ulong": "u8", "float": "f4", "float4": "4f4"}


def add_sim_argument(case: Case, parameter: str, header: str, values: str) -> None:
    *_, type_name, name = re.findall(r"\w+", parameter)
    settings = dict(word.partition("=")[::2] for word in header.split())
    # Each buffer of structs in these tests holds one.
    dtype = np.dtype(DTYPES.get(type_name, f"V{settings['size']}"))
    count = int(settings["size"]) // dtype.itemsize
    case.options += ["--size", f"{name}={count}"]
    if "noinit" in settings:
        case.excuse = "it reads a buffer that the host never filled, and oclude fills every buffer"
    elif "fill" in settings:
        case.options += ["--arg", f"{name}={settings['fill']}"]
    elif not parameter.startswith("local"):
        numbers = [int(word) for word in settings.get("range", values).replace(":", " ").split()]
        if "range" in settings:
            numbers = list(range(numbers[0], numbers[2] + 1, numbers[1]))
        stream = io.BytesIO()
        np.save(stream, np.array(numbers, dtype))
        case.files[f"{name}.npy"] = stream.getvalue()
        case.options += ["--arg", f"{name}={name}.npy"]


def oclgrind_case(sim: Path) -> Case:
    launch, *arguments = re.split(r"<", re.sub(r"#.*", "", sim.read_text()))
    file, kernel, *sizes = launch.split()
    source = sim.with_name(file).read_text()
    answer = sim.with_suffix(".ref").read_text()
    expected = RACE if "data race" in answer else UNSET if "Uninitialized" in answer else CLEAN
    case = Case("Oclgrind", f"{sim.parent.name}/{sim.stem}", expected)
    case.checks = (RACE, UNSET) if expected == CLEAN else (expected,)
    case.files[file] = source.encode()
    case.options = [file, "-k", kernel, "-g", ",".join(sizes[:3]), "-l", ",".join(sizes[3:])]
    for parameter, argument in zip(kernel_parameters(source), arguments, strict=True):
        header, _, values = argument.partition(">")
        add_sim_argument(case, parameter, header, values)
    return case


def oclgrind_cases(tests: Path) -> list[Case]:
    folders = (tests / "kernels" / name for name in ("data-race", "uninitialized"))
    return [oclgrind_case(sim) for folder in folders for sim in sorted(folder.glob("*.sim"))]


# GPUVerify

MOST_ITEMS = 1 << 14
ANNOTATION = (
    r"\b__(?:\w*(?:assert|invariant|requires|ensures)\w*|assume|array_snapshot|reads_from"
    r"|writes_to|(?:read|write)_permission)(?=\s*\()"
)
WEAKER_PROOFS = {
    "--warp-sync": "it is proved for work-items that run in step",
    "--only-intra-group": "races between work-groups are left out",
    "--only-divergence": "races are left out",
    "--only-log": "races are left out",
    "--only-requires": "races are left out",
    "/checkArrays": "other arrays are left out",
    "--loop-unwind": "only a loop's first trips are proved",
    "--kernel-args": "it is proved for given arguments",
}
NO_RACE = (
    r"assert|invariant|precondition|postcondition|non-uniform|null pointer|out-of-bounds|permission"
    r"|Houdini|barrier interval|loop headed"
)
COMPARISONS = {
    "==": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}


def gpuverify_sizes(flags: str, name: str) -> list[int]:
    found = re.search(rf"--{name}=\[?([\d,]+)", flags)
    return [int(size) for size in found[1].split(",")] if found else []


def gpuverify_launch(flags: str) -> list[str]:
    """Empty if the sizes are open. A large launch loses work-groups, down to two per dimension."""
    local = gpuverify_sizes(flags, "local_size")
    whole = gpuverify_sizes(flags, "global_size")
    groups = gpuverify_sizes(flags, "num_groups") or list(map(operator.floordiv, whole, local))
    if not local or not groups:
        return []
    dims = max(len(local), len(groups))
    local, groups = ([*sizes, 1, 1][:dims] for sizes in (local, groups))
    while math.prod(local + groups) > MOST_ITEMS and max(groups) > 3:
        groups[groups.index(max(groups))] //= 2
    offset = gpuverify_sizes(flags, "global_offset")
    return [
        *sizes_option("-g", list(map(operator.mul, local, groups))),
        *sizes_option("-l", local),
        *(sizes_option("--offset", offset) if offset else []),
    ]


def scalars_for(code: str) -> list[str] | None:
    """Meets the kernel's preconditions, if all compare a scalar with a number; else None."""
    scalars = [p.split()[-1] for p in kernel_parameters(code) if p and "*" not in p]
    body = code[found.start() :] if (found := re.search(r"kernel\s+void", code)) else ""
    bounds: dict[str, list[tuple[str, int]]] = {}
    for condition in re.findall(r"__(?:global_)?requires\w*\s*\((.*)\)\s*;", body):
        parts = re.fullmatch(r"(\w+) (==|[<>]=?) \(?(\d+)(?: << (\d+))?\)?", condition)
        if not parts or parts[1] not in scalars:
            return None
        bounds.setdefault(parts[1], []).append((parts[2], int(parts[3]) << int(parts[4] or 0)))
    options = []
    for name, limits in bounds.items():
        near = sorted({1, *(limit + step for _, limit in limits for step in (0, 1))})
        fits = [n for n in near if all(COMPARISONS[sign](n, limit) for sign, limit in limits)]
        options += ["--arg", f"{name}={next((n for n in fits if n), fits[0])}"]
    return options


def excuse_for_either(code: str, launch: list[str]) -> str:
    variables = re.findall(r"\bbarrier\s*\((\w+)\)", code)
    if any(re.search(rf"\b{name} =.*get_(local|global)_id", code) for name in variables):
        return "its work-items give one barrier different flags, which OpenCL does not allow"
    return "" if launch else "its sizes are open"


def excuse_for_pass(flags: str, code: str) -> str:
    for flag, excuse in WEAKER_PROOFS.items():
        if re.search(rf"{flag}(?![-\w])", flags):
            return f"{flag}: {excuse}"
    if "__assume" in code:
        return "it is proved under an assumption"
    if scalars_for(code) is None:
        return "it is proved under a precondition that no scalar's value meets"
    return ""


def excuse_for_failure(answer: str, flags: str, messages: str, code: str) -> str:
    if "NOT_ALL_VERIFIED" not in answer:
        return "GPUVerify refuses the input"
    if "--no-benign" in flags:
        return "--no-benign-tolerance: writes of one value count as a race"
    if "__spec_" in code:
        return "its race is in the specification of a function, and in no code"
    names_race = re.search(r"\brace\b|(Write|Read) by work item", messages)
    if not names_race and re.search(f"{NO_RACE}|ensures|global_requires|NULL", messages + code):
        return "its failure is no race"
    return ""


def gpuverify_case(path: Path, name: str) -> Case:
    text = path.read_text(errors="replace")
    answer, flags, *lines = text.splitlines()
    messages = "\n".join(re.findall(r"//(.*)", "\n".join(lines)))
    code = re.sub(r"//.*|/\*[\s\S]*?\*/", "", text)
    passes = answer.lower().startswith("//pass")
    case = Case("GPUVerify", name, CLEAN if passes else RACE)
    launch = gpuverify_launch(flags)
    case.excuse = (
        excuse_for_pass(flags, code)
        if passes
        else excuse_for_failure(answer, flags, messages, code)
    ) or excuse_for_either(code, launch)
    annotations = sorted(set(re.findall(ANNOTATION, code)))
    macros = "".join(f"#define {annotation}(...) ((void)0)\n" for annotation in annotations)
    case.files[path.name] = f"{macros}#line 1\n{text}".encode()
    case.options = [path.name, f"-I{path.parent.resolve()}", *re.findall(r"(?<!\S)-D\S+", flags)]
    case.options += launch + (scalars_for(code) or [])
    return case


def gpuverify_cases(testsuite: Path) -> list[Case]:
    root = testsuite / "OpenCL"
    paths = sorted(root.rglob("kernel.cl"))
    return [gpuverify_case(path, str(path.parent.relative_to(root))) for path in paths]
