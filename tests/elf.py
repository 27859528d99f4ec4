"""What the library's binary files must look like to a linker and a loader."""

import re
from pathlib import Path

from commands import ROOT, expect, expect_equal, run


def expect_stack_not_executable(binary: Path) -> None:
    """Hardened systems refuse to load what asks for an executable stack."""
    headers = run(["readelf", "--program-headers", "--wide", binary])
    expect(re.search(r"GNU_STACK .* RW +0x", headers), f"{binary} has an executable stack")


def expect_only_the_api(library: Path, table: str) -> None:
    """Fails unless the global names that a symbol table defines are the header's functions.

    Hidden and weak names count, since in an archive they too would take the place of a host's.
    This asks readelf, because nm passes over an object whose bitcode it cannot read.
    """
    header = (ROOT / "include/cuesim.h").read_text(encoding="utf-8")
    declared = re.findall(r"^\w[\w ]*[ *](cuesim_\w+)\(", header, re.MULTILINE)
    listing = run(["readelf", table, "--wide", library])
    defined = re.findall(r" (?:GLOBAL|WEAK|UNIQUE) +\w+ +(?!UND)\w+ (\S+)", listing)
    expect_equal("\n".join(sorted(defined)), "\n".join(sorted(declared)), f"what {library} defines")


def check_archive(archive: Path) -> None:
    """Fails unless a host can meet nothing of the archive but the API."""
    expect_only_the_api(archive, "--syms")
    sections = run(["readelf", "--sections", "--wide", archive])
    expect(" GROUP " not in sections, "the linker would merge a COMDAT group with another's")
    expect(".llvmbc" not in sections, "the archive holds bitcode")
