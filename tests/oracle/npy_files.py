"""Gives oclude files that NumPy wrote, and NumPy the files that oclude wrote.

npy_files.py DATA.cl
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np


def run(kernel, *options):
    command = ["oclude", sys.argv[1], "-k", kernel, "-g", "6", "-i", "-d", "cpu", *options]
    done = subprocess.run([*command, "--format", "json"], capture_output=True, check=False)
    return json.loads(done.stdout)


def write(name, array, version=None):
    with open(f"{name}.npy", "wb") as file:
        np.lib.format.write_array(file, np.asanyarray(array), version)
    return f"--arg={name}={name}.npy"


def expect_output(kernel, expected, *options):
    """Also replays what was saved."""
    result = run(kernel, *options, "--save", "first")
    assert result["status"] == "ok", result
    np.testing.assert_allclose(np.load("first/out/out.npy"), np.ravel(expected), rtol=1e-6)
    saved = [f"--arg={a['name']}=first/in/{a['name']}.npy" for a in result["args"]]
    again = run(kernel, *saved, "--save", "second")
    assert again["counts"]["instructions"] == result["counts"]["instructions"], again
    assert Path("first/out/out.npy").read_bytes() == Path("second/out/out.npy").read_bytes()


def expect_refusal(kernel, option, *named):
    result = run(kernel, option)
    assert result["status"] == "input-error", result
    assert all(text in result["error"]["message"] for text in named), result


def check_plain_arrays():
    numbers = np.array([[1, -2, 3], [400000, 5, 6]], "<i4")
    for version in (1, 0), (2, 0), (3, 0):
        expect_output("numbers", numbers, write("numbers", numbers, version))
    expect_output("numbers", numbers, write("numbers", numbers.astype(">i4")))
    expect_output("numbers", numbers, write("numbers", np.asfortranarray(numbers)))
    assert np.load("first/in/numbers.npy").dtype == np.int32

    fours = np.arange(24, dtype="f4").reshape(6, 4)
    for threes in fours, fours[:, :3], np.asfortranarray(fours[:, :3]).astype(">f4"):
        expect_output("threes", fours[:, :3], write("threes", threes))
    assert np.load("first/in/threes.npy").shape == (6, 4)


def check_structs():
    fields = [("tag", "u1"), ("weight", "<f8"), ("pair", "<i2", 2)]
    reordered = [("pair", ">i2", 2), ("tag", "u1"), ("weight", ">f8")]
    for dtype in np.dtype(fields), np.dtype(fields, align=True), np.dtype(reordered):
        records = np.zeros(6, dtype)
        records["tag"], records["weight"], records["pair"] = np.arange(6), 0.5, (9, 2)
        options = write("records", records), write("one", records[3])
        expect_output("records", np.arange(6) + 3200.5, *options)
    saved = np.load("first/in/records.npy")
    assert saved.dtype.itemsize == 24 and saved["pair"].tolist() == [[9, 2]] * 6


def check_images():
    grey = np.arange(6, dtype="u1").reshape(2, 3)
    expect_output("pixels", grey / 255, write("picture", grey))
    colours = np.arange(24, dtype="f4").reshape(2, 3, 4)
    expect_output("pixels", colours[..., 0], write("picture", colours), "--arg=how=CL_ADDRESS_NONE")
    assert np.load("first/in/picture.npy").shape == (2, 3, 4)


def check_refusals():
    expect_refusal("numbers", write("numbers", np.arange(6.0)), "float64", "int32")
    expect_refusal("numbers", write("numbers", np.arange(6, dtype="u4")), "uint32", "takes int32")
    expect_refusal("numbers", write("numbers", np.array(["a"])), "<U1")
    expect_refusal("numbers", write("numbers", np.zeros(0, "i4")), "empty")
    expect_refusal("threes", write("threes", np.zeros(7, "f4")), "whole elements")
    expect_refusal("records", write("records", np.zeros(6, "u1,f4")), "float32", "weight: float64")
    expect_refusal("pixels", write("picture", np.zeros((2, 3))), "float64", "float pixels")
    option = write("numbers", np.arange(6, dtype="i4"))
    Path("numbers.npy").write_bytes(Path("numbers.npy").read_bytes()[:-1])
    expect_refusal("numbers", option, "cut short")
    Path("numbers.npy").write_text("1,2,3,4,5,6,7,8,9")
    expect_refusal("numbers", option, "not a .npy file")
    assert run("numbers", write("numbers", np.arange(5, dtype="i4")))["status"] == "out-of-bounds"


check_plain_arrays()
check_structs()
check_images()
check_refusals()
