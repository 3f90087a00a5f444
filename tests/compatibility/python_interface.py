"""Prints a line for each name, parameter and result of the Python package on the path."""

import dataclasses
import inspect
import os
import shlex
import sys
import typing
from pathlib import Path

import oclude


def parameters(name, function):
    """A caller relies on a parameter's name, on its default, and on its place if it has one."""
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind is parameter.VAR_KEYWORD:
            [settings] = typing.get_args(parameter.annotation)
            yield from (f"{name}({key}=) is optional" for key in settings.__optional_keys__)
            continue
        start = f"{name}({parameter.name}=)"
        yield start
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{start} has place {place}"
        if parameter.default is not parameter.empty:
            yield f"{start} defaults to {parameter.default!r}"
    if required := [
        p.name
        for p in inspect.signature(function).parameters.values()
        if p.default is p.empty and p.kind is not p.VAR_KEYWORD
    ]:
        yield f"{name} needs {', '.join(required)}"
    else:
        yield f"{name} needs nothing"


def attributes(name, kind):
    yield from (f"{name} is a {base.__name__}" for base in kind.__mro__[1:-1])
    if dataclasses.is_dataclass(kind):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(kind))
    else:
        example = kind({"status": "crash", "error": {"message": ""}})
        yield from (f"{name}.{attribute}" for attribute in vars(example))
    if hasattr(kind, "__getitem__"):
        yield f"{name}[key]"


def members(prefix, module):
    for name in getattr(module, "__all__", [n for n in vars(module) if not n.startswith("_")]):
        member, path = getattr(module, name), f"{prefix}.{name}"
        yield path
        if inspect.ismodule(member):
            yield from members(path, member)
        elif inspect.isclass(member):
            yield from attributes(path, member)
        elif callable(member):
            yield from parameters(path, member)
        else:
            yield f"{path} == {member!r}"


def keys(path, value):
    if isinstance(value, dict):
        for key, member in value.items():
            yield f"{path}[{key!r}]: {type(member).__name__}"
            yield from keys(f"{path}[{key!r}]", member)
    elif isinstance(value, list):
        yield from keys(f"{path}[0]", value[0])


def dictionaries(device_profile):
    """The original's functions return dictionaries, whose keys only a call shows."""
    kernel = "kernels/odd.cl", "racing"
    asked = {"instcounts": True, "timeit": True, "fine_mem_handling": True}
    yield from keys("profile_opencl_kernel()", oclude.profile_opencl_kernel(*kernel, 8, 8, **asked))
    counts = oclude.get_opencl_kernel_static_instcounts(*kernel)
    yield from keys("get_opencl_kernel_static_instcounts()", counts)
    # Measuring a device takes seconds, so $OCLUDE names a program that prints a stored profile.
    stored = Path("print-profile").resolve()
    stored.write_text(f"#!/bin/sh\nexec cat {shlex.quote(device_profile)}\n")
    stored.chmod(0o755)
    os.environ["OCLUDE"] = str(stored)
    yield from keys("profile_opencl_device()", oclude.profile_opencl_device())


print(*members("oclude", oclude), *dictionaries(sys.argv[1]), sep="\n")
