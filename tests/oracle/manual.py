"""Holds the manual against the program: README.md, CONTRIBUTING.md, docs/ and the man pages.

    manual.py examples PAGE...   runs their examples, each page in a fresh copy of the checkout
    manual.py links              follows every link, and parses every command in running text
    manual.py options            compares the man pages with --help

CONTRIBUTING.md says how an example is written.
"""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(shutil.which("oclude"))
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
MAN_PAGES = sorted(ROOT.glob("man/*.scd"))

# These are what runs this test, or take far longer than it.
NOT_RUN = re.compile(
    r"(\w+=\S+ |sudo )*(?P<script>(bench/|scripts/(check|lint|sanitize)|\.ci/|bats )\S*)"
)
NEEDS_GPU = re.compile(r"oclude .* -d gpu\b")
# What stands under these titles of a report depends on the version of LLVM.
COUNTED = ("instructions", "coverage", "share", "estimate")
BLOCK = re.compile(
    r"^```(?P<language>\w*)\n(?P<fenced>(?s:.*?))^```$|(?<=\n\n)(?P<indented>(    .*\n)+)", re.M
)


def oclude(*words):
    return subprocess.run([PROGRAM, *words], check=True, text=True, stdout=subprocess.PIPE).stdout


def blocks_of(page):
    """Each block of code as (language, text). One that names no language holds commands."""
    for match in BLOCK.finditer(page.read_text()):
        text = match["fenced"] or textwrap.dedent(match["indented"])
        yield match["language"] or "sh", text.replace("\\\\", "\\") if page in MAN_PAGES else text


def check_parses(command):
    words = shlex.split(command, comments=True)
    oclude(*words[1:], "--help")


def runnable(text):
    """The commands that can run here. The others are checked without running them."""
    for line in text.replace("\\\n", " ").splitlines():
        if match := NOT_RUN.match(line):
            assert (ROOT / match["script"].removeprefix("bats ")).exists(), line
        elif NEEDS_GPU.match(line):
            check_parses(line)
        else:
            yield line


def check_shown(shown, printed):
    """Every line that the page shows was printed, and in that order."""
    is_llvm_16 = "(LLVM 16." in oclude("--version")
    rest = iter(printed.splitlines())
    title = ""
    for line in shown.splitlines():
        if line.strip() in ("", "..."):
            continue
        title = title if line.startswith("  ") else line.split()[0]
        if title == "device" or (title in COUNTED and not is_llvm_16):
            continue
        pattern = re.escape(line)
        if title == "time":
            words = re.split(r"[\d. ]+", re.sub("; outliers.*", "", line))
            pattern = r"[\d,. ]+".join(map(re.escape, words)) + "(; outliers.*)?"
        assert any(re.fullmatch(pattern, other) for other in rest), f"{line}\nis not in\n{printed}"


def make_checkout(folder):
    """As after a build: scripts/run finds nothing to install or to compile."""
    for name in ("samples", "examples", "tests"):
        (folder / name).symlink_to(ROOT / name)
    (folder / "build").symlink_to(PROGRAM.parent)
    (folder / "scripts").mkdir()
    for script in (ROOT / "scripts").iterdir():
        is_done = script.name in ("deps", "build")
        (folder / "scripts" / script.name).symlink_to(shutil.which("true") if is_done else script)


def run(command, folder):
    done = subprocess.run(command, cwd=folder, text=True, capture_output=True, check=False)
    assert done.returncode == 0, f"{command[-1]}\nfailed:\n{done.stdout}{done.stderr}"
    return done.stdout


def run_examples(page, folder):
    printed = None
    python = ""
    for language, text in blocks_of(page):
        if text.startswith("@test"):
            (folder / "new.bats").write_text(f"load {shlex.quote(f'{ROOT}/tests/helpers')}\n{text}")
            assert "\nok 1 " in run(["bats", "--tap", "new.bats"], folder)
        elif language in ("sh", "bash"):
            printed = run(["bash", "-euo", "pipefail", "-c", "\n".join(runnable(text))], folder)
        elif language == "text":
            check_shown(text, printed)
        elif language == "console":
            for line in re.findall(r"^\$ (oclude .*)", text.replace("\\\n", " "), re.M):
                check_parses(line.split(" -- ")[0])
        elif language == "yaml":
            check_parses(" ".join(re.search(r"^ +(oclude .*?) >>", text, re.M | re.S)[1].split()))
        elif language == "python":
            python += text
        else:
            assert language in ("c", "llvm", "diagram"), f"nothing runs a block of {language}"
    if python:
        run([sys.executable, "-c", python], folder)


def examples(*names):
    for name in names:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            make_checkout(Path(folder))
            run_examples(ROOT / name, Path(folder))


def prose_of(page):
    return BLOCK.sub("", page.read_text())


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def links():
    for page in PAGES:
        prose = prose_of(page)
        for file, anchor in re.findall(r"\]\((?!https:)([^#)]*)#?([^)]*)\)", prose):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: no {file}"
            assert not anchor or anchor in anchors_of(target), f"{page.name}: no {file}#{anchor}"
        for span in re.findall(r"`([^`]+)`", prose):
            if re.match(r"oclude [^A-Z]*$", span):
                check_parses(span)
            elif re.fullmatch(
                r"(src|passes|recorder|runtime|tests|bench|samples|scripts|docs)/[\w./-]+", span
            ):
                is_of_the_original = span == "tests/rodinia_kernels"
                assert (ROOT / span).exists() or is_of_the_original, f"{page.name}: no {span}"
    for page in PAGES[1:]:
        assert f"]({page.relative_to(ROOT)})" in prose_of(PAGES[0]), f"README.md lacks {page.name}"
    for page in MAN_PAGES:
        for name in re.findall(r"\*(oclude[-a-z]*)\*\(1\)", page.read_text()):
            assert ROOT / f"man/{name}.1.scd" in MAN_PAGES, f"{page.name}: no {name}(1)"
        for name in re.findall(r"\w+\.md", page.read_text()):
            assert ROOT / "docs" / name in PAGES, f"{page.name}: no {name}"


def part_of_help(text, title):
    return re.search(rf"^{title}.*:\n((.+\n)+)", text, re.M)[1]


def options_in(terms):
    return set(re.findall(r"(?:^|[ *])(--[a-z][\w-]*|-cl-|-[a-zA-Z])", "\n".join(terms), re.M))


def options_of_help(text, title):
    return options_in(re.findall(r"^  (-\S+(?: --\S+)?)", part_of_help(text, title), re.M))


def options():
    main = oclude("--help")
    commands = re.findall(r"^  (\w+)", part_of_help(main, "Commands"), re.M)
    pages = {ROOT / f"man/oclude-{command}.1.scd": [command] for command in commands}
    pages[ROOT / "man/oclude.1.scd"] = []
    assert sorted(pages) == MAN_PAGES
    for page, command in pages.items():
        text = oclude(*command, "--help")
        section = re.search(r"^# OPTIONS\n(.*?)^# ", page.read_text(), re.M | re.S)[1]
        described = options_in(re.findall(r"^(\*-.*)\n\t", section, re.M))
        offered = options_of_help(text, "Options")
        assert offered and described == offered, (page.name, described ^ offered)
        assert part_of_help(text, "Example") in page.read_text(), page.name
        assert max(map(len, text.splitlines())) <= 80, text
        if command:
            shared = options_of_help(text, "Options shared")
            assert shared <= options_of_help(main, "Options"), page.name
            assert f"*oclude-{command[0]}*(1)" in (ROOT / "man/oclude.1.scd").read_text()


if __name__ == "__main__":
    {"examples": examples, "links": links, "options": options}[sys.argv[1]](*sys.argv[2:])
