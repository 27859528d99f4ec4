"""Builds the project in consumer/, which uses cuesim as a user's would, and runs its programs.

Usage: consumer.py CMAKE_OPTION...
"""

import sys
import tempfile
from pathlib import Path

import examples
from commands import ROOT, run

HEATER = ROOT / "examples/heater"


def check(build: Path, options: list[str]) -> None:
    """Fails unless every target of cuesim gives a host that works."""
    run(["cmake", "-S", ROOT / "tests/consumer", "-B", build, *options])
    run(["cmake", "--build", build])
    examples.check(HEATER, [build / f"heater_{way}" for way in ("c", "static", "cpp", "fortran")])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(scratch), sys.argv[1:])
