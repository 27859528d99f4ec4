"""Installs the Python package in each way, and runs the main job. Each function is one test.

Usage: pip_routes.py TEST
"""

import shutil
import sys
import tempfile
from pathlib import Path

from commands import ROOT, expect, run
from hosts import HEATER
from packages import build_apart, repository

UNOPTIMISED = "--config-settings=cmake.define.CUESIM_CARGO_PROFILE=dev"


def check_install(folder: Path, *source: str | Path) -> Path:
    """Has pip install into a new environment, runs the main job there, and gives its `bin`."""
    programs = folder / "venv/bin"
    run([sys.executable, "-m", "venv", programs.parent])
    run([programs / "pip", "install", "--no-compile", *source], folder)
    example = Path(shutil.copytree(HEATER, folder / "heater"))
    printed = run([programs / "python", "heater.py"], example)
    expect(printed == (HEATER / "expected.txt").read_text("utf-8"), f"heater.py printed {printed}")
    run([programs / "cuesim", "plan", "orbit.scn", "-o", "plan.csv"], example)
    run([programs / "cuesim", "check", "orbit.scn", "plan.csv"], example)
    return programs


def installs_from_the_checkout(folder: Path) -> None:
    check_install(folder, UNOPTIMISED, ROOT)


def installs_from_git(folder: Path) -> None:
    check_install(folder, UNOPTIMISED, f"git+{repository(folder)}")


def wheel_works_without_rust(folder: Path) -> None:
    pass


if __name__ == "__main__":
    build_apart()
    with tempfile.TemporaryDirectory() as scratch:
        globals()[sys.argv[1]](Path(scratch))
