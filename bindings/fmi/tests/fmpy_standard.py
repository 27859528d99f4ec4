"""The FMUs against the standard's schemas and headers, which FMPy ships."""

import re
import shutil
import zipfile
from pathlib import Path

import fmpy  # type: ignore[import-untyped]
import pytest
from fmpy.validation import validate_fmu  # type: ignore[import-untyped]
from fmpy_support import BUILD, HERE, STATION, STATION_FMUS, export, instance_of, run

HEADERS = Path(fmpy.__file__).parent / "c-code"
# What the standard asks only of an FMU of version 2 that is for Model Exchange.
MODEL_EXCHANGE_ONLY = """
    fmi2EnterEventMode fmi2NewDiscreteStates fmi2EnterContinuousTimeMode fmi2CompletedIntegratorStep
    fmi2SetTime fmi2SetContinuousStates fmi2GetDerivatives fmi2GetEventIndicators
    fmi2GetContinuousStates fmi2GetNominalsOfContinuousStates
"""

pytestmark = pytest.mark.parametrize("version", [2, 3])


def test_station_is_valid(version: int) -> None:
    assert validate_fmu(str(STATION_FMUS[version])) == []
    with zipfile.ZipFile(STATION_FMUS[version]) as archive:
        for member in archive.infolist():
            assert member.compress_type == zipfile.ZIP_DEFLATED
            assert member.extract_version <= 20


def test_functions_have_the_standards_prototypes(version: int) -> None:
    header = HEADERS / f"fmi{version}Functions.h"
    flags = ["-std=c11", "-D_POSIX_C_SOURCE=200809L", "-Werror", "-fsyntax-only"]
    source, include = HERE.parent / f"fmi{version}.c", HERE.parents[2] / "include"
    run("cc", *flags, "-I", include, "-include", header, source)


def test_binary_exports_the_standards_names_and_needs_no_cuesim(version: int) -> None:
    header = (HEADERS / f"fmi{version}Functions.h").read_text(encoding="utf-8")
    wanted = set(re.findall(r"_Export +\w+TYPE +(\w+);", header)) - set(MODEL_EXCHANGE_ONLY.split())
    (binary,) = STATION_FMUS[version].with_name(f"{version} %").glob("binaries/*/*")
    assert set(run("nm", "--dynamic", "--defined-only", "-j", binary).split()) == wanted
    headers = run("readelf", "--dynamic", "--program-headers", "--wide", binary)
    assert not re.search("RUNPATH|RPATH|libcuesim", headers)
    assert re.search(r"GNU_STACK .* RW +0x", headers)


def test_any_name_stays_text_and_stays_apart(version: int, tmp_path: Path) -> None:
    kept = ["a_b", "1", "x y", " pad ", "a.b[1]", "der(x)", "é☃", "<a b='c'>&amp;]]>", 'say "#1"']
    names = {name: name for name in kept} | {"a\tb": "_a_b", "a\uffffb": "__a_b"}
    text = 'scenario "R&D <one>"\nresource 1 capacity 1\nstore 1 capacity 1\n'
    for number, name in enumerate(names, 1):
        word = '"' + name.replace('"', '\\"') + '"'
        text += f"task {word} duration 1\npin {word} {number}\nattribute {word} {word} {number}\n"
    fmu = export(tmp_path, text, version)
    assert validate_fmu(str(fmu)) == []
    assert fmpy.read_model_description(fmu).modelName == "R&D <one>"
    with instance_of(fmu) as it:
        it.initialize(0)
        for number, name in enumerate(names.values(), 1):
            assert (it[f"{name}.running"], it[f"{name}.sum"]) == (0, 0)
            it.step(number - 1, 1)
            assert (it[f"{name}.running"], it[f"{name}.sum"]) == (1, number)


def test_scenario_with_nothing_in_it_is_valid(version: int, tmp_path: Path) -> None:
    fmu = export(tmp_path, "", version)
    assert validate_fmu(str(fmu)) == []
    assert fmpy.simulate_fmu(fmu, stop_time=2)["time"][-1] == 2


@pytest.fixture(scope="module")
def unpacked_archive(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The prefix in what `make dist` packs."""
    folder = tmp_path_factory.mktemp("dist")
    # Under any generator but Make's, CPack takes the build as it is, while other tests use it.
    as_built = ["-D", "CPACK_CMAKE_GENERATOR=Ninja"]
    run("cpack", "--config", BUILD / "CPackConfig.cmake", *as_built, "-B", folder / "packed")
    shutil.unpack_archive(next(folder.glob("packed/*.tar.gz")), folder / "unpacked")
    return next(folder.glob("unpacked/*"))


def test_archives_command_exports_the_same_bytes_through_a_link(
    version: int, unpacked_archive: Path, tmp_path: Path
) -> None:
    command, fmu = tmp_path / "cuesim", tmp_path / f"{version}.fmu"
    command.symlink_to(unpacked_archive / "bin/cuesim")
    run("env", "PATH=/nowhere", command, "export", STATION, "-o", fmu, "--fmi", str(version))
    assert fmu.read_bytes() == STATION_FMUS[version].read_bytes()
