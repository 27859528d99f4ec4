"""Links the installed static library, as a guest in its host. Each function here is one test.

Usage: static_library.py TEST PREFIX
"""

import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from commands import COMPILERS, ROOT, expect, expect_equal, pkg_config, run, use_installed
from elf import check_archive, expect_stack_not_executable

CONSUMER = ROOT / "tests/consumer"


def linked_each_way(source: Path, folder: Path) -> Iterator[Path]:
    """Builds a host with the shared library, with the archive, and wholly static.

    Each program lies in a folder of its own.
    """
    compiler = COMPILERS[source.suffix]
    package = "cuesim-fortran" if compiler == "gfortran" else "cuesim"
    static = pkg_config("--static", "--libs", package)
    ways = {
        "shared": [*pkg_config("--libs", package), "-lm"],
        "archive": ["-l:libcuesim.a" if word == "-lcuesim" else word for word in static],
        "static": ["-static", "-Wl,--fatal-warnings", *static],
    }
    run([compiler, "-c", source, "-o", "host.o", *pkg_config("--cflags", package)], folder)
    for way, libraries in ways.items():
        program = folder / way / "host"
        program.parent.mkdir()
        run([compiler, "host.o", "-o", program, *libraries], folder)
        loads_cuesim = "libcuesim.so" in run(["readelf", "--dynamic", program])
        expect(loads_cuesim == (way == "shared"), f"{program} has the wrong library")
        expect_stack_not_executable(program)
        yield program


def defines_only_the_api(prefix: Path, folder: Path) -> None:
    check_archive(prefix / "lib/libcuesim.a")


def asks_no_more_of_its_host_than_the_shared_library(prefix: Path, folder: Path) -> None:
    def wanted(library: str, table: str) -> set[tuple[str, str]]:
        listing = run(["readelf", table, "--wide", prefix / "lib" / library])
        return set(re.findall(r" (GLOBAL|WEAK) +\w+ +UND (\w+)", listing))

    # The linker supplies the first two, and the C runtime's start files ask for the others.
    aside = {"_GLOBAL_OFFSET_TABLE_", "__dso_handle", "__cxa_finalize", "__gmon_start__"}
    aside |= {"_ITM_deregisterTMCloneTable", "_ITM_registerTMCloneTable"}
    archive, shared = wanted("libcuesim.a", "--syms"), wanted("libcuesim.so", "--dyn-syms")
    expect(any(binding == "WEAK" for binding, _ in archive), "no reference is weak")
    different = sorted(pair for pair in archive ^ shared if pair[1] not in aside)
    expect(not different, f"only one of the libraries refers to {different}")


def leaves_the_hosts_arithmetic_alone(prefix: Path, folder: Path) -> None:
    source = CONSUMER / "arithmetic.c"
    cuesim = ["-DWITH_CUESIM", *pkg_config("--cflags", "cuesim")]
    archive, system = prefix / "lib/libcuesim.a", pkg_config("--static", "--libs", "cuesim")
    for flags, library in ([], []), ([], [archive]), (["-static"], []):
        run(["cc", *flags, source, "-o", "alone", "-lm"], folder)
        run(["cc", *flags, *cuesim, source, "-o", "host", *library, *system], folder)
        subject = f"the arithmetic beside {flags or library or 'the shared library'}"
        expect_equal(run([folder / "host"]), run([folder / "alone"]), subject)


def gives_the_shared_librarys_results(prefix: Path, folder: Path) -> None:
    results = []
    for program in linked_each_way(CONSUMER / "results.c", folder):
        printed = run([program, ROOT / "examples/satellite/satellite.scn"], program.parent)
        files = [program.with_name(name).read_text("utf-8") for name in ("plan.csv", "trace.csv")]
        results.append("".join([printed, *files]))
        expect_equal(results[-1], results[0], f"what {program} gives")


def flushes_a_stream_at_exit_as_the_shared_library_does(prefix: Path, folder: Path) -> None:
    for program in linked_each_way(CONSUMER / "never_frees.f90", folder):
        run([program], program.parent)
        rows = program.with_name("trace.csv").read_text(encoding="utf-8").splitlines()[1:]
        values = " ".join(row.split(",")[3] for row in rows)
        expect_equal(values, " ".join(map(str, range(1, 501))), f"what {program} streamed")


def links_beside_another_rust_library(prefix: Path, folder: Path) -> None:
    neighbour = folder / "libneighbour.a"
    rustc = ["rustc", "--edition=2021", "--crate-type=staticlib", "-Copt-level=1", "-Clto"]
    run([*rustc, CONSUMER / "neighbour.rs", "-o", neighbour], ROOT)
    host = ["cc", str(CONSUMER / "neighbour.c"), *pkg_config("--cflags", "cuesim")]
    archives = [str(prefix / "lib/libcuesim.a"), str(neighbour)]
    for order in archives, archives[::-1]:
        # Taking every member shows a clash even where this host would draw in only one side.
        whole = ["-Wl,--whole-archive", *order, "-Wl,--no-whole-archive"]
        run([*host, *whole, "-lpthread", "-ldl", "-lm"], folder)
        expect_equal(run([folder / "a.out"]), "1\n", "what the neighbour says")


if __name__ == "__main__":
    test, installed = sys.argv[1:]
    use_installed(Path(installed))
    with tempfile.TemporaryDirectory() as scratch:
        globals()[test](Path(installed), Path(scratch))
