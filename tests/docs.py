"""Tests the C, C++ and Fortran that pages show, against an installed copy.

A page's fenced blocks are taken in order, in one folder that starts with the examples' inputs:

- A `c`, `cpp` or `fortran` block that is a whole program is compiled and run.
- Any other such block is an excerpt: its lines must stand together in a file that is itself
  compiled, whatever their indentation. A line with `...` alone in a comment skips ahead.
- A `python` block is run by the Python that runs this, which must have the package.
- A block marked `file=NAME`, such as `text file=pass.scn`, is saved under that name.
- A block marked `sh run` is run by the shell.
- A block marked `text output` is what the program or commands before it printed.

Usage: docs.py PREFIX PAGE...
"""

import re
import shutil
import sys
import tempfile
from pathlib import Path

from commands import ROOT, compile_host, expect_equal, run, use_installed

SUFFIXES = {"c": ".c", "cpp": ".cpp", "c++": ".cpp", "fortran": ".f90"}
STANDARDS = {".c": "-std=c11", ".cpp": "-std=c++17", ".f90": "-std=f2008"}
COMPILED = ["examples/**/*", "c-tests/**/*", "include/*", "bindings/**/*"]
FENCE = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)
PROGRAM = re.compile(r"^ *(int main\(|program \w+)", re.MULTILINE)
GAP = re.compile(r"^ *(?:!|//|/\*) \.\.\.(?: \*/)?$", re.MULTILINE)


def squeezed(code: str) -> str:
    """The lines that are not blank, without indentation, each between two newlines."""
    return "".join(f"\n{line.strip()}\n" for line in code.splitlines() if line.strip())


def is_excerpt(code: str) -> bool:
    """Whether some compiled file holds these lines."""
    pattern = re.compile(".*".join(re.escape(squeezed(part)) for part in GAP.split(code)), re.S)
    paths = (path for files in COMPILED for path in ROOT.glob(files) if path.is_file())
    return any(pattern.search(squeezed(path.read_text("utf-8", "replace"))) for path in paths)


def run_program(source: Path, code: str) -> str:
    """Compiles a program strictly, and returns what it prints."""
    source.write_text(code, encoding="utf-8")
    standard = "-std=c++20" if "co_await" in code else STANDARDS[source.suffix]
    unused = "-Wno-unused-dummy-argument" if source.suffix == ".f90" else "-Wno-unused-parameter"
    program = compile_host(source, source.parent, standard, "-Wall", "-Wextra", "-Werror", unused)
    return run([program], source.parent)


def check_page(page: str, folder: Path) -> int:
    """Tests a page's blocks, and counts those of code."""
    for given in [*ROOT.glob("examples/*/*.scn"), *ROOT.glob("examples/operations/*.csv")]:
        shutil.copy(given, folder)
    text = (ROOT / page).read_text(encoding="utf-8")
    printed, count = "", 0
    for block in FENCE.finditer(text):
        language, *marks = block[2].split() or [""]
        code = re.sub(rf"^{block[1]}", "", block[3], flags=re.MULTILINE)
        line = text.count("\n", 0, block.start()) + 1
        for name in (mark.removeprefix("file=") for mark in marks if mark.startswith("file=")):
            (folder / name).write_text(code, encoding="utf-8")
        if "output" in marks:
            expect_equal(printed, code, f"{page}:{line}: the output")
        elif "run" in marks:
            printed = run(["sh", "-ec", code], folder)
        elif language == "python":
            printed = run([sys.executable, "-Werror", "-c", code], folder)
        elif language in SUFFIXES and PROGRAM.search(code):
            source = folder / f"{Path(page).stem}_line_{line}{SUFFIXES[language]}"
            printed = run_program(source, code)
        elif language in SUFFIXES and not is_excerpt(code):
            sys.exit(f"{page}:{line}: neither a program nor an excerpt of {', '.join(COMPILED)}")
        count += language in (*SUFFIXES, "python")
    return count


if __name__ == "__main__":
    use_installed(Path(sys.argv[1]))
    blocks = 0
    for name in sys.argv[2:]:
        with tempfile.TemporaryDirectory() as scratch:
            blocks += check_page(name, Path(scratch))
    if not blocks:
        sys.exit("no page shows any code")
    print(f"{blocks} blocks of code pass")
