"""Uses an installed copy as its users do. Each function here is one test.

Usage: installed.py TEST PREFIX
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import examples
import fortran
import hosts
from commands import ROOT, compile_host, expect, pkg_config, run, use_installed
from elf import expect_only_the_api, expect_stack_not_executable
from hosts import HEATER


def command_runs(prefix: Path, folder: Path) -> None:
    hosts.check_command(prefix, folder)


def files_of_every_release_open(prefix: Path, folder: Path) -> None:
    host = compile_host(ROOT / "c-tests/releases/host.c", folder, "-Wl,--no-as-needed", "-lm")
    releases = list(ROOT.glob("c-tests/releases/*/"))
    expect(releases, "no release has left its files")
    for release in releases:
        run(["cuesim", "run", "scenario.scn", "--plan", "plan.csv"], release)
        run([host, "resume", folder / "resumed.csv"], release)
        run(["cuesim", "diff", "trace.csv", folder / "resumed.csv"], release)


def exports_only_the_api(prefix: Path, folder: Path) -> None:
    library = prefix / "lib/libcuesim.so"
    expect_only_the_api(library, "--dyn-syms")
    expect(re.search(r"soname: \[libcuesim\.so\.\d+\]", run(["readelf", "-d", library])), "soname")
    expect_stack_not_executable(library)


def pkg_config_links_shared(prefix: Path, folder: Path) -> None:
    programs = [compile_host(source, folder) for source in hosts.SOURCES]
    examples.check(HEATER, programs)
    for program in programs:
        expect_stack_not_executable(program)


def pkg_config_links_static(prefix: Path, folder: Path) -> None:
    del os.environ["LD_LIBRARY_PATH"]
    examples.check(HEATER, [compile_host(source, folder, "-static") for source in hosts.SOURCES])


def fortran_module_serves_wide_default_kinds(prefix: Path, folder: Path) -> None:
    installed = pkg_config("--cflags", "--libs", "cuesim-fortran")
    fortran.check_tests(["gfortran", *fortran.WIDE_KINDS], installed, folder)


def fortran_source_takes_wide_default_kinds(prefix: Path, folder: Path) -> None:
    sources = [*pkg_config("--variable=fortran_sources", "cuesim"), str(HEATER / "heater.f90")]
    flags = ["-std=f2008", "-fdefault-integer-8", "-fdefault-real-8"]
    run(["gfortran", *flags, *sources, "-o", "wide", *pkg_config("--libs", "cuesim")], folder)
    examples.check(HEATER, [compile_host(HEATER / "heater.c", folder), folder / "wide"])


def fortran_error_without_stat_stops(prefix: Path, folder: Path) -> None:
    program = compile_host(ROOT / "tests/consumer/missing_file.f90", folder)
    done = subprocess.run(program, cwd=folder, capture_output=True, text=True, check=False)
    expect(done.returncode > 0 and not done.stdout, f"the program did not stop: {done}")
    expect("missing.scn" in done.stderr, f"the error does not name the file: {done.stderr}")


def find_package_gives_every_target(prefix: Path, folder: Path) -> None:
    del os.environ["LD_LIBRARY_PATH"]
    hosts.check_cmake(folder, [f"-DCMAKE_PREFIX_PATH={prefix}"])
    expect(not list(folder.rglob("cuesim.mod")), "the installed modules were passed over")
    flags = (folder / "CMakeFiles/heater_fortran.dir/flags.make").read_text(encoding="utf-8")
    for flag in "-frecursive", "-fstack-clash-protection":
        expect(flag in flags, f"{flag} is not passed on by CMake")
        expect(flag in pkg_config("--cflags", "cuesim-fortran"), f"{flag} is not in the .pc file")
    flags = (folder / "CMakeFiles/heater_c.dir/flags.make").read_text(encoding="utf-8")
    for given in flags, run(["pkg-config", "--cflags", "cuesim"]):
        expect("-fstack-clash-protection" in given, f"a C host's stack is not protected: {given}")


def find_package_compiles_fortran_source(prefix: Path, folder: Path) -> None:
    hosts.check_cmake(folder, [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCUESIM_FORTRAN_FROM_SOURCE=ON"])
    expect(list(folder.rglob("cuesim.mod")), "the modules were not compiled afresh")


if __name__ == "__main__":
    test, installed = sys.argv[1:]
    use_installed(Path(installed))
    with tempfile.TemporaryDirectory() as scratch:
        globals()[test](Path(installed), Path(scratch))
