"""Builds the Fortran tests of c-tests/ against the installed library, and runs them."""

from collections.abc import Sequence
from pathlib import Path

from commands import ROOT, expect, pkg_config, run

# Each compiler, with the flags that docs/install.md gives for it.
GFORTRAN = ["gfortran", "-frecursive", "-fstack-clash-protection"]
FLANG = ["flang-new-19"]
# The first of these also gives the default `logical` 8 bytes.
WIDE_KINDS = ["-fdefault-integer-8", "-fdefault-real-8"]


def compile_modules(compiler: Sequence[str], folder: Path) -> list[str]:
    """Compiles the installed source in a new folder, and returns the flags that a host needs."""
    folder.mkdir()
    run([*compiler, "-c", *pkg_config("--variable=fortran_sources", "cuesim")], folder)
    return [f"-I{folder}", *map(str, folder.glob("*.o")), *pkg_config("--libs", "cuesim")]


def check_tests(compiler: Sequence[str], modules: Sequence[str], folder: Path) -> None:
    """Fails unless every test passes. `modules` are the flags that lead to cuesim's modules."""
    includes = [flag for flag in modules if flag.startswith("-I")]
    run([*compiler, *includes, "-c", ROOT / "c-tests/support/checks.f90"], folder)
    sources = list(ROOT.glob("c-tests/*.f90"))
    expect(sources, "there are no Fortran tests")
    for source in sources:
        run([*compiler, source, "checks.o", "-o", source.stem, *modules], folder)
        run(["sh", ROOT / "c-tests/support/in-empty-folder", folder / source.stem])
