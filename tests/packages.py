"""Gets cuesim in each way but `make install` and `make dist`. Each function is one test.

Those that build the library do so unoptimised and in one folder, so that they share its
dependencies. It is not Cargo's usual folder, where they would overwrite the checkout's library.

Usage: packages.py TEST PREFIX BUILD
"""

import os
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import docs
import examples
import fortran
import hosts
from commands import ROOT, expect, expect_equal, run, use_installed
from elf import check_archive
from fortran import FLANG, GFORTRAN
from hosts import HEATER

INSTALL_PAGE = ROOT / "docs/install.md"


@dataclass(frozen=True)
class Places:
    """The installed copy, CMake's folder, and an empty one."""

    prefix: Path
    build: Path
    folder: Path


def repository(folder: Path) -> str:
    """The URL of a new repository that holds the checkout as it stands."""
    listed = run(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], ROOT)
    copy = folder / "repository"
    for name in filter(lambda name: (ROOT / name).is_file(), listed.split("\0")):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    author = ["-c", "user.name=cuesim", "-c", "user.email=cuesim@localhost"]
    run(["git", "init", "--initial-branch=main"], copy)
    run(["git", "add", "."], copy)
    run(["git", *author, "commit", "--no-gpg-sign", "--no-verify", "--message=Snapshot"], copy)
    return copy.as_uri()


def build_apart() -> None:
    """Has Cargo build in the folder that these tests share, and no more than they need."""
    os.environ["CARGO_TARGET_DIR"] = str(ROOT / "target/packages")
    os.environ["CARGO_INCREMENTAL"] = "0"
    os.environ["CARGO_PROFILE_DEV_DEBUG"] = "false"


def cargo_install(at: Places, *source: str | Path) -> None:
    """Fails unless Cargo installs a command that works."""
    build_apart()
    run(["cargo", "install", "--locked", "--debug", "--root", at.folder, *source], at.folder)
    hosts.check_command(at.folder, at.folder)


def cargo_installs_from_git(at: Places) -> None:
    cargo_install(at, "--git", repository(at.folder), "cuesim")


def cargo_installs_from_the_crate(at: Places) -> None:
    options = ["--locked", "--no-verify", "--allow-dirty"]
    run(["cargo", "package", *options, "--target-dir", at.folder], ROOT)
    (crate,) = at.folder.glob("package/*.crate")
    run(["tar", "--extract", "--touch", "--file", crate], at.folder)
    cargo_install(at, "--path", crate.stem)


def cmake_fetches_from_git(at: Places) -> None:
    build_apart()
    del os.environ["LD_LIBRARY_PATH"]
    options = [f"-DREPOSITORY={repository(at.folder)}", "-DCUESIM_CARGO_PROFILE=dev"]
    hosts.check_cmake(at.folder / "build", options)
    archive = at.folder / "build/_deps/cuesim-build/libcuesim.a"
    link = (at.folder / "build/CMakeFiles/heater_static.dir/link.txt").read_text(encoding="utf-8")
    expect("cuesim-build/libcuesim.a" in link, f"cuesim::static is another archive: {link}")
    check_archive(archive)


def fpm_takes_the_modules(at: Places) -> None:
    project = at.folder / "project"
    (project / "app").mkdir(parents=True)
    shutil.copy(HEATER / "heater.f90", project / "app/main.f90")
    manifest = f'name = "heater"\n[dependencies]\ncuesim.git = "{repository(at.folder)}"\n'
    (project / "fpm.toml").write_text(manifest, encoding="utf-8")
    os.environ["LIBRARY_PATH"] = str(at.prefix / "lib")
    lines = re.findall(r"^fpm build .*", INSTALL_PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    expect(any(FLANG[0] in line for line in lines), "the manual shows no fpm build with flang")
    for number, line in enumerate(lines):
        prefix = at.folder / str(number)
        run(["sh", "-ec", f"{line}; {line.replace('build', 'install')} --prefix {prefix}"], project)
        examples.check(HEATER, [prefix / "bin/heater"])


def check_default_kinds(compiler: list[str], folder: Path) -> None:
    """Runs the Fortran tests with wide default kinds in them, the modules, both or neither."""
    compilers = {"narrow": compiler, "wide": [*compiler, *fortran.WIDE_KINDS]}
    for name, for_modules in compilers.items():
        modules = fortran.compile_modules(for_modules, folder / name)
        for for_tests in compilers.values():
            fortran.check_tests(for_tests, modules, folder)


def gfortran_passes_the_tests_with_any_default_kinds(at: Places) -> None:
    check_default_kinds(GFORTRAN, at.folder)


def flang_passes_the_tests_with_any_default_kinds(at: Places) -> None:
    check_default_kinds(FLANG, at.folder)


def flang_takes_the_manuals_line(at: Places) -> None:
    page = INSTALL_PAGE.read_text(encoding="utf-8")
    blocks = {block[2]: block[3] for block in docs.FENCE.finditer(page)}
    (at.folder / "version.f90").write_text(blocks["fortran file=version.f90"], encoding="utf-8")
    (command,) = re.findall(rf"^FC=.*# or (FC={FLANG[0]}\n[^`]+)", page, re.MULTILINE)
    expect_equal(run(["sh", "-ec", command], at.folder), "ready\n", "the output")


def flang_finds_the_package(at: Places) -> None:
    options = [f"-DCMAKE_PREFIX_PATH={at.prefix}", f"-DCMAKE_Fortran_COMPILER={FLANG[0]}"]
    hosts.check_cmake(at.folder, options)


def flang_runs_the_examples(at: Places) -> None:
    modules = fortran.compile_modules(FLANG, at.folder / "modules")
    for source in [*ROOT.glob("examples/*/*.f90"), *ROOT.glob("examples/*/*.f")]:
        # An example with a build of its own needs other libraries, which gfortran has compiled.
        if not source.with_name("example.cmake").exists():
            run([*FLANG, source, "-o", source.stem, *modules], at.folder)
            examples.check(source.parent, [at.folder / source.stem])


if __name__ == "__main__":
    test, installed, built = sys.argv[1:]
    use_installed(Path(installed))
    with tempfile.TemporaryDirectory() as scratch:
        globals()[test](Places(Path(installed), Path(built), Path(scratch)))
