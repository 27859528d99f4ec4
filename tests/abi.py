"""Compares the library's ABI with the baseline of the last release.

Additions pass, and so do new fields that are carved from the front of a struct's `reserved`.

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

import reserved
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
# The ends of two structs as they were released, and what they may and may not become.
EVENT = "int32_t task;\n  int64_t reserved[2];"
CONDITION = "int32_t preempt;\n  int32_t reserved;"
USES_OF_RESERVED = {
    "one field": (EVENT, "int32_t task; double more; int64_t reserved[1];"),
    "narrow fields": (EVENT, "int32_t task; int32_t a; int32_t b; int64_t reserved[1];"),
    "all of an array": (EVENT, "int32_t task; int64_t a; void (*b)(void *data);"),
    "all of a number": (CONDITION, "int32_t preempt; int32_t more;"),
}
BREAKS |= {
    "a `reserved` that is kept whole": (EVENT, "int32_t task; double more; int64_t reserved[2];"),
    "a `reserved` that only shrinks": (EVENT, "int32_t task; int64_t reserved[1];"),
    "a `reserved` that is removed": (EVENT, "int32_t task;"),
    "a field wider than `reserved`": (CONDITION, "int32_t preempt; int64_t more;"),
    "a field after `reserved`": (EVENT, "int32_t task; int64_t reserved[1]; double more;"),
    "a field that moves into `reserved`": (
        EVENT,
        "int32_t a; int32_t task; int32_t b; int64_t reserved[1];",
    ),
    "a field's type beside a use of `reserved`": (
        EVENT,
        "float task; double more; int64_t reserved[1];",
    ),
}


def stand_in(code: str, exported: set[str], folder: Path) -> Path:
    """Builds a library in C with the ABI of a header that has no comments."""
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


def differences(code: str, exported: set[str], folder: Path) -> str:
    """What would break a program of the last release, if anything."""
    code, misuse = reserved.restore(code, reserved.released_structs(BASELINE))
    if misuse:
        return misuse
    library = stand_in(code, exported, folder)
    command = ["abidiff", "--no-added-syms", "--no-architecture", str(BASELINE), str(library)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    # The two lowest bits mean that abidiff itself failed.
    expect(done.returncode & 3 == 0, done.stdout + done.stderr)
    return done.stdout if done.returncode else ""


def main(library: str, folder: Path) -> None:
    """Records the baseline, or checks against it."""
    header = (ROOT / "include/cuesim.h").read_text(encoding="utf-8")
    code = re.sub(r"\s*/\*.*?\*/", "", header, flags=re.DOTALL)
    exported = symbols(library, "--dynamic", "--defined-only")
    if "--record" in sys.argv:
        omitted = ["corpus-path", "comp-dir-path", "show-locs", "elf-needed"]
        options = ["--type-id-style", "hash", *(f"--no-{part}" for part in omitted)]
        run(["abidw", *options, "--out-file", BASELINE, stand_in(code, exported, folder)])
    report = differences(code, exported, folder)
    expect(not report, f"programs built with the last release would break:\n{report}")

    released, _ = reserved.restore(code, reserved.released_structs(BASELINE))

    def differences_after(old: str, new: str) -> str:
        expect(old in released, f"the header no longer has `{old}`")
        return differences(released.replace(old, new), exported, folder)

    for name, change in BREAKS.items():
        expect(differences_after(*change), f"the comparison does not see {name}")
    for name, change in USES_OF_RESERVED.items():
        report = differences_after(*change)
        expect(not report, f"the comparison refuses a use of `reserved`, {name}:\n{report}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[-1], Path(scratch))
