"""Running compilers and programs from the test scripts, which stop at the first failure."""

import difflib
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMPILERS = {".c": "cc", ".cpp": "c++", ".f90": "gfortran", ".f": "gfortran"}


def run(command: Sequence[str | Path], folder: Path | None = None) -> str:
    """What the command prints. If it fails, so does the test."""
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        shown = shlex.join(map(str, command))
        sys.exit(f"{shown} ended with {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def expect(condition: object, failure: str) -> None:
    """Fails unless the condition holds."""
    if not condition:
        sys.exit(failure)


def expect_equal(actual: str, expected: str, subject: str) -> None:
    """Fails with the difference, if there is one."""
    if actual != expected:
        lines = expected.splitlines(keepends=True), actual.splitlines(keepends=True)
        sys.exit(f"{subject} differs:\n{''.join(difflib.unified_diff(*lines, 'expected', 'got'))}")


def symbols(binary: str | Path, *options: str) -> set[str]:
    """The names that `nm` lists under these options."""
    lines = run(["nm", "--format=posix", *options, binary]).splitlines()
    return {line.split()[0] for line in lines if line}


def use_installed(prefix: Path) -> None:
    """Sets the environment as docs/install.md tells a user to."""
    os.environ["PATH"] = f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"
    os.environ["PKG_CONFIG_PATH"] = str(prefix / "lib/pkgconfig")
    os.environ["LD_LIBRARY_PATH"] = str(prefix / "lib")


def pkg_config(*arguments: str) -> list[str]:
    """The words that pkg-config answers."""
    return shlex.split(run(["pkg-config", *arguments]))


def compile_host(source: Path, folder: Path, *flags: str) -> Path:
    """Builds a program in `folder` against the installed copy, through pkg-config."""
    compiler = COMPILERS[source.suffix]
    package = "cuesim-fortran" if compiler == "gfortran" else "cuesim"
    static = ["--static"] if "-static" in flags else []
    program = folder / source.name.replace(".", "-")
    libraries = pkg_config(*static, "--cflags", "--libs", package)
    run([compiler, *flags, source, "-o", program, *libraries], folder)
    return program
