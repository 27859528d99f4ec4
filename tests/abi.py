"""Compares the library's ABI with the baseline of the last release. Additions pass.

Rust's debug information describes Rust's types, not the ones that a C program sees. So abidiff is
given a stand-in: the functions that the library exports, compiled from the header with empty
bodies, and a symbol named after each constant and its value. The header follows from the source.

Usage: abi.py [--record] LIBRARY
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from commands import ROOT, expect, run, symbols

BASELINE = ROOT / "tests/fixtures/cuesim.abi"
# Changes that would break a program, each of which the comparison must see.
BREAKS = {
    "a field's type": ("double time;", "int64_t time;"),
    "a new field": ("int32_t task;", "int32_t task; int64_t more;"),
    "the order of fields": ("int64_t id;\n  int64_t key;", "int64_t key;\n  int64_t id;"),
    "a parameter's type": ("int64_t seed,", "int32_t seed,"),
    "a new parameter": ("cuesim_version(void)", "cuesim_version(int32_t more)"),
    "a handle's kind": ("cuesim_plan_free(cuesim_plan", "cuesim_plan_free(cuesim_engine"),
    "a callback's type": ("int32_t (*cuesim_handler)", "int64_t (*cuesim_handler)"),
    "a constant's value": ("CUESIM_ERROR_BUSY 3", "CUESIM_ERROR_BUSY 99"),
    "a function's name": ("cuesim_emit_at(", "cuesim_emit_later("),
}


def stand_in(header: str, exported: set[str], folder: Path) -> Path:
    """Builds a library with the same ABI, in C."""
    code = re.sub(r"/\*.*?\*/", "", header, flags=re.DOTALL)
    prototypes = re.finditer(r"^(?!typedef)\w[\w ]*[ *](cuesim_\w+)\([^;]*\)(?=;)", code, re.M)
    constants = re.findall(r"^#define (?!CUESIM_HEADER_VERSION)(\w+) (.+)", code, re.M)
    lines = [
        code,
        *(f"{match[0]} {{ return 0; }}" for match in prototypes if match[1] in exported),
        *(f"char {name}_is_{value.replace('-', 'minus_')};" for name, value in constants),
    ]
    (folder / "cuesim.c").write_text("\n".join(lines), encoding="utf-8")
    run(["cc", "-g", "-shared", "-fPIC", "cuesim.c", "-o", "libcuesim.so"], folder)
    return folder / "libcuesim.so"


def differences(library: Path) -> str:
    """What abidiff has against the library, if anything."""
    command = ["abidiff", "--no-added-syms", "--no-architecture", str(BASELINE), str(library)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    # The two lowest bits mean that abidiff itself failed.
    expect(done.returncode & 3 == 0, done.stdout + done.stderr)
    return done.stdout if done.returncode else ""


def main(library: str, folder: Path) -> None:
    """Records the baseline, or checks against it."""
    header = (ROOT / "include/cuesim.h").read_text(encoding="utf-8")
    exported = symbols(library, "--dynamic", "--defined-only")
    current = stand_in(header, exported, folder)
    if "--record" in sys.argv:
        omitted = ["corpus-path", "comp-dir-path", "show-locs", "elf-needed"]
        options = ["--type-id-style", "hash", *(f"--no-{part}" for part in omitted)]
        run(["abidw", *options, "--out-file", BASELINE, current])
    report = differences(current)
    expect(not report, f"programs built with the last release would break:\n{report}")
    for name, (old, new) in BREAKS.items():
        broken = stand_in(header.replace(old, new), exported, folder)
        expect(differences(broken), f"the comparison does not see {name}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[-1], Path(scratch))
