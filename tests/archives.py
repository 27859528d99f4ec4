"""Uses the archives of `make dist` where they are meant to go. Each public function is one test.

Usage: archives.py TEST ARCHIVES OLD_SYSTEMS ARCH...

The variable PROFILE says how the archives were built.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import elf
import examples
import hosts
import pip_routes
from commands import ROOT, compile_host, expect, expect_equal, run, use_installed
from old_system import GLIBC, OldSystem

C_TESTS = ROOT / "c-tests"
SHIPPED = "share/doc/cuesim/examples"
# It fills the memory up to a limit, and qemu-user sets none.
BEYOND_THE_EMULATOR = ["memory.c"]
# Searches and random models, which take minutes when a debug build is emulated.
LONG = ["capacity.c", "edits.c", "folders.c", "mixing.c", "study.c", "waiting.c"]


def _run_test(program: Path) -> None:
    run(["sh", C_TESTS / "support/in-empty-folder", program])


def _expect_same_files(first: Path, second: Path) -> None:
    run(["diff", "--recursive", first, second])


def asks_only_for_what_old_systems_have(system: OldSystem) -> None:
    library = system.prefix / "lib/libcuesim.so"
    binaries = elf.linked_files(system.prefix)
    expect({library.resolve(), system.prefix / "bin/cuesim"} <= binaries, f"only {binaries}")
    for binary in binaries:
        expect_equal("\n".join(elf.newer_needs(binary)), "", f"what {binary} needs")
        elf.expect_stack_not_executable(binary)
    for binary in library, system.prefix / "bin/cuesim":
        elf.expect_the_systems_runtime(binary)
    elf.expect_only_the_api(library, "--dyn-syms")
    elf.check_archive(system.prefix / "lib/libcuesim.a")

    run(["cc", ROOT / "tests/consumer/system.c"], system.folder)
    expect(elf.newer_needs(system.folder / "a.out"), "the check passes what cc links here")


def passes_the_c_tests(system: OldSystem) -> None:
    system.expect_to_be_old()
    sources = sorted(C_TESTS.glob("*.c"))
    if system.is_emulated:
        is_optimised = os.environ["PROFILE"] == "release"
        for name in BEYOND_THE_EMULATOR + ([] if is_optimised else LONG):
            print(f"{name} is left out")
            sources.remove(C_TESTS / name)
    for source in sources:
        _run_test(system.build(source, "-std=c11", "-O1"))

    os.environ["PYTHONPATH"] = str(ROOT / "bindings")
    misuse, cases = C_TESTS / "misuse", system.folder / "cases.c"
    run([sys.executable, "-B", misuse / "cases.py", system.prefix / "include/cuesim.h", cases])
    _run_test(system.build(misuse / "misuse.c", "-std=c11", f"-I{C_TESTS}", f"-I{misuse}", cases))


def passes_the_tests_of_stacks_with_either_library(system: OldSystem) -> None:
    for static in False, True:
        _run_test(system.build(C_TESTS / "catching.cpp", static=static))
    _run_test(system.build(C_TESTS / "process.f90", C_TESTS / "support/checks.f90"))
    for name in "faults.c", "guest.c", "process.c":
        _run_test(system.build(C_TESTS / name, "-std=c11", "-O2", static=True))


def runs_the_main_job(system: OldSystem) -> None:
    heater = system.prefix / SHIPPED / "heater"
    programs = [system.build(heater / source.name) for source in hosts.SOURCES]
    examples.check(heater, [*programs, system.build(heater / "heater.c", static=True)])


def works_here_without_rust(system: OldSystem) -> None:
    prefix, folder = system.prefix, system.folder
    for path in [*prefix.rglob("*.pc"), *prefix.rglob("*.cmake")]:
        text = path.read_text(encoding="utf-8")
        expect(str(ROOT) not in text and "/usr/local" not in text, f"{path} names a fixed place")

    tools = folder / "tools"
    tools.mkdir()
    for tool in "cc", "c++", "gfortran", "as", "ld", "pkg-config":
        (tools / tool).symlink_to(shutil.which(tool) or sys.exit(f"{tool} is missing"))
    os.environ["PATH"] = str(tools)
    use_installed(prefix)
    hosts.check_command(prefix, folder)
    shipped = prefix / SHIPPED / "heater"
    examples.check(shipped, [compile_host(shipped / host.name, folder) for host in hosts.SOURCES])


def wheel_works_without_rust(system: OldSystem) -> None:
    (wheel,) = system.archives.glob(f"cuesim-*-manylinux_2_17_{system.arch}.whl")
    verdict = run([ROOT / "build/tools/bin/auditwheel", "show", wheel])
    claim = f'consistent with the following platform tag: "manylinux_2_17_{system.arch}"'
    expect(claim in " ".join(verdict.split()), verdict)

    os.environ["PATH"] = os.defpath
    expect(not shutil.which("cargo"), "Rust is in reach")
    # Later builds of NumPy need a later glibc.
    programs = pip_routes.install(system.folder, system.tools / "bin/python", wheel, "numpy<2.3")
    pip_routes.check_main_job(system.folder, programs / "python", programs / "cuesim")

    (package,) = programs.parent.glob("lib/python3.10/site-packages/cuesim")
    os.environ["PYTHONPATH"] = str(package.parent)
    copy = Path(shutil.copy(system.tools / "bin/python", system.folder))
    python = system.patched(copy, f"PYTHONHOME={system.tools}")
    found = run([python, "-c", "import os; print(os.confstr('CS_GNU_LIBC_VERSION'))"])
    expect_equal(found, f"glibc {GLIBC}\n", "Python's system")
    pip_routes.check_main_job(system.folder, python, system.patched(package / "bin/cuesim"))


def processors_give_the_same_results(*systems: OldSystem) -> None:
    for system in systems:
        results = system.folder / "results"
        results.mkdir()
        host = system.build(ROOT / "tests/consumer/results.c")
        values = run([host, ROOT / "examples/heater/orbit.scn"], results)
        (results / "random.txt").write_text(values, encoding="utf-8")
        scenarios = list(ROOT.glob("examples/*/*.scn"))
        expect(scenarios, "there is no scenario")
        for scenario in scenarios:
            plan, trace = f"{scenario.stem}.plan.csv", f"{scenario.stem}.trace.csv"
            run([system.command, "plan", scenario, "--effort", "1", "-o", plan], results)
            run([system.command, "run", scenario, "--plan", plan, "--trace", trace], results)
    _expect_same_files(*(system.folder / "results" for system in systems))


def each_processor_goes_on_from_the_others_checkpoint(*systems: OldSystem) -> None:
    programs = [system.build(C_TESTS / "releases/host.c") for system in systems]
    releases = sorted(C_TESTS.glob("releases/*/"))
    written = [system.folder / "written" for system in systems]
    for program, folder in zip(programs, written, strict=True):
        folder.mkdir()
        shutil.copy(releases[-1] / "scenario.scn", folder)
        run([program, "write"], folder)
    _expect_same_files(*written)

    for system, program, others in zip(systems, programs, reversed(written), strict=True):
        for folder in others, *releases:
            run([program, "resume", system.folder / "resumed.csv"], folder)
            run([system.command, "diff", "trace.csv", system.folder / "resumed.csv"], folder)


if __name__ == "__main__":
    test, archives, tools, *processors = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        places = Path(archives), Path(tools)
        globals()[test](*(OldSystem(it, *places, Path(scratch, it).resolve()) for it in processors))
