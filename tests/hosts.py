"""The main job, as the heater example does it from C, C++ and Fortran.

As a command, runs any scenario through all three, and compares their traces byte for byte.

Usage: hosts.py PREFIX SCENARIO
"""

import sys
import tempfile
from pathlib import Path

import examples
from commands import ROOT, compile_host, expect, run, use_installed

HEATER = ROOT / "examples/heater"
SOURCES = [HEATER / name for name in ("heater.c", "heater.cpp", "heater.f90")]


def check_command(prefix: Path, folder: Path) -> None:
    """Fails unless the installed command plans and runs a scenario."""
    run([prefix / "bin/cuesim", "run", HEATER / "orbit.scn", "--trace", "trace.csv"], folder)
    expect(",start," in (folder / "trace.csv").read_text(encoding="utf-8"), "no task started")


def check_cmake(build: Path, options: list[str]) -> None:
    """Fails unless every target of cuesim gives a host that works, in the project of consumer/."""
    run(["cmake", "-S", ROOT / "tests/consumer", "-B", build, *options])
    run(["cmake", "--build", build])
    examples.check(HEATER, [build / f"heater_{way}" for way in ("c", "static", "cpp", "fortran")])


def compare(scenario: Path, folder: Path) -> None:
    """Prints what each host reports last, and fails unless their traces are the same."""
    programs = [compile_host(source, folder, "-O2") for source in SOURCES]
    for name in "trace.csv", "trace.json":
        traces = set()
        for source, program in zip(SOURCES, programs, strict=True):
            report = run([program, scenario, folder / name]).splitlines()[-1]
            traces.add(trace := (folder / name).read_bytes())
            (folder / name).unlink()
            print(f"{source.name:<10} {name:<10} {len(trace):>9} bytes  {report}")
        expect(len(traces) == 1, f"the hosts differ in {name}")
    print("The traces are identical.")


if __name__ == "__main__":
    use_installed(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        compare(Path(sys.argv[2]), Path(scratch))
