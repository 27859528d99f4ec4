"""What the library's binary files must look like to a linker and a loader."""

import re
from pathlib import Path

from commands import ROOT, expect, expect_equal, run

# What the oldest systems that we serve have, such as CentOS 7.
OLD_VERSIONS = {"GLIBC": [2, 17], "GCC": [4, 8, 0]}
OLD_LIBRARIES = r"(lib(c|m|dl|rt|util|pthread|gcc_s|cuesim)|ld-linux-[\w-]+)\.so\.\d+"


def expect_stack_not_executable(binary: Path) -> None:
    """Hardened systems refuse to load what asks for an executable stack."""
    headers = run(["readelf", "--program-headers", "--wide", binary])
    expect(re.search(r"GNU_STACK .* RW +0", headers), f"{binary} has an executable stack")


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


def linked_files(folder: Path) -> set[Path]:
    """Every program and shared library under a folder."""
    files = {path.resolve() for path in folder.rglob("*") if path.is_file()}
    return {path for path in files if path.read_bytes().startswith(b"\x7fELF")}


def newer_needs(binary: Path) -> list[str]:
    """The libraries and the versions of symbols that it needs, and that old systems lack."""
    dynamic = run(["readelf", "--dynamic", "--version-info", "--wide", binary])
    libraries = re.findall(r"\(NEEDED\).*\[(.+)\]", dynamic)
    needs = [name for name in libraries if not re.fullmatch(OLD_LIBRARIES, name)]
    for version in re.findall(r"Name: (\S+) +Flags: .* Version:", dynamic):
        family, _, number = version.partition("_")
        parts = [int(part) for part in re.findall(r"\d+", number)]
        if not parts or parts > OLD_VERSIONS.get(family, []):
            needs.append(version)
    return needs


def expect_the_systems_runtime(binary: Path) -> None:
    """Fails if it has its own `memcpy` or unwinder, as zig would give it, or needs an unknown name.

    A name that has no version was found in none of the old libraries, so it must be optional.
    """
    listing = run(["readelf", "--dyn-syms", "--wide", binary])
    wanted = re.findall(r" GLOBAL +\w+ +UND (\S+)", listing)
    for name in "memcpy@GLIBC_", "memset@GLIBC_", "_Unwind_RaiseException@GCC_":
        expect(any(it.startswith(name) for it in wanted), f"{binary} does not ask for {name}")
    unknown = [name for name in wanted if "@" not in name]
    expect(not unknown, f"{binary} needs {unknown}")
