"""Runs the programs of one example: each prints expected.txt, and all write the same files.

Where the folder has an expected.NAME.EXT, the NAME.EXT that they write must equal it.

Usage: examples.py FOLDER PROGRAM...
"""

import shutil
import sys
import tempfile
from pathlib import Path

from commands import expect_equal, run


def files_after(example: Path, program: str | Path) -> dict[str, bytes]:
    """Runs a program in a copy of the example's folder, and returns all that the copy holds."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(example, Path(scratch, example.name)))
        expected = (example / "expected.txt").read_text(encoding="utf-8")
        command = [sys.executable, program] if Path(program).suffix == ".py" else [program]
        expect_equal(run(command, copy), expected, f"the output of {program}")
        for kept in example.glob("expected.*.*"):
            name = kept.name.removeprefix("expected.")
            written = (copy / name).read_text(encoding="utf-8")
            expect_equal(written, kept.read_text(encoding="utf-8"), f"{name} from {program}")
        return {path.name: path.read_bytes() for path in copy.iterdir() if path.is_file()}


def check(example: Path, programs: list[str] | list[Path]) -> None:
    """Fails unless the programs agree with the example, and with each other."""
    first, *others = (files_after(example, program) for program in programs)
    for program, files in zip(programs[1:], others, strict=True):
        for name in sorted(first.keys() | files.keys()):
            if first.get(name) != files.get(name):
                sys.exit(f"{programs[0]} and {program} differ in {name}")


if __name__ == "__main__":
    check(Path(sys.argv[1]), sys.argv[2:])
