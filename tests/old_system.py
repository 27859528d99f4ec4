"""A stand-in for a cluster's machine: glibc 2.17 and its compilers, on either processor.

The kernel is this machine's. Programs for the other processor run under qemu-user.
"""

import os
import platform
import shlex
from pathlib import Path

from commands import ROOT, expect_equal, pkg_config, run

GLIBC = "2.17"
COMPILERS = {".c": "gcc", ".cpp": "g++", ".f90": "gfortran"}


def write_script(path: Path, *command: str | Path) -> Path:
    """Makes a program that runs the command, with its own arguments added."""
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n', encoding="utf-8")
    path.chmod(0o755)
    return path


class OldSystem:
    """Has a processor's archive unpacked as `prefix`, and builds and runs programs in `folder`."""

    def __init__(self, arch: str, archives: Path, tools: Path, folder: Path) -> None:
        self.arch, self.folder = arch, folder
        self.is_emulated = arch != platform.machine()
        self.archives, self.tools = archives, tools
        self._triple = f"{arch}-conda-linux-gnu"
        (archive,) = archives.glob(f"cuesim-*-{arch}-linux.tar.gz")
        folder.mkdir()
        run(["tar", "--extract", "--file", archive], folder)
        (self.prefix,) = folder.iterdir()

        glibc = tools / self._triple / "sysroot/lib64"
        libraries = f"{self.prefix / 'lib'}:{glibc}"
        for runtime in "libgcc_s.so.1", "libgfortran.so.5":
            found = run([self._compiler(".f90"), f"-print-file-name={runtime}"])
            libraries += f":{Path(found.strip()).parent}"
        emulator = [f"qemu-{arch}"] if self.is_emulated else []
        self._loader, self._libraries = glibc / f"ld-{GLIBC}.so", libraries
        loader = [str(self._loader), "--library-path", libraries]
        self._launcher = write_script(folder / "launch", *emulator, *loader)
        self.command = self._launched(self.prefix / "bin/cuesim")

    def _compiler(self, suffix: str) -> Path:
        return self.tools / f"bin/{self._triple}-{COMPILERS[suffix]}"

    def _launched(self, program: Path) -> Path:
        """A script that runs the program on this system."""
        script, setting = self.folder / f"{program.name}.sh", f"TEST_LAUNCHER={self._launcher}"
        return write_script(script, "env", setting, self._launcher, program)

    def build(self, source: Path, *before: str | Path, static: bool = False) -> Path:
        """Builds a host through pkg-config, and gives a script that runs it on this system."""
        os.environ["PKG_CONFIG_PATH"] = str(self.prefix / "lib/pkgconfig")
        package = "cuesim-fortran" if source.suffix == ".f90" else "cuesim"
        flags = pkg_config(*["--static"] * static, "--cflags", "--libs", package)
        if static:
            flags[flags.index("-lcuesim")] = "-l:libcuesim.a"
        program = self.folder / (source.name.replace(".", "-") + "-static" * static)
        # Run as a command, the old loader fails to copy a library's data into a movable program.
        compiler = [str(self._compiler(source.suffix)), "-no-pie", "-pthread", "-ffp-contract=off"]
        run([*compiler, *before, source, "-o", program, *flags, "-lm"], self.folder)
        return self._launched(program)

    def patched(self, program: Path, *settings: str) -> Path:
        """Gives a native program the old loader, and a script that runs it with these variables."""
        run([self.tools / "bin/patchelf", "--set-interpreter", self._loader, program])
        script, libraries = self.folder / f"{program.name}.sh", f"LD_LIBRARY_PATH={self._libraries}"
        return write_script(script, "env", libraries, *settings, program)

    def expect_to_be_old(self) -> None:
        """Fails unless programs really run on the old glibc, and on this processor."""
        found = run([self.build(ROOT / "tests/consumer/system.c")])
        expect_equal(found, f"{self.arch} {GLIBC}\n", "the system")
