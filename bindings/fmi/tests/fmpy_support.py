"""Exporting FMUs with the installed command, and driving either version through FMPy."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import fmpy  # type: ignore[import-untyped]

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ["CUESIM_BUILD"])
COMMAND = BUILD / "tests/prefix/bin/cuesim"
STATION = HERE / "station/station.scn"
STATION_FMUS = {version: BUILD / f"bindings/fmi/tests/station/{version}.fmu" for version in (2, 3)}


def run(*command: str | Path) -> str:
    """What the command prints. If it fails, so does the test."""
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def export(folder: Path, text: str, version: int, *flags: str) -> Path:
    """The FMU of a scenario's text."""
    scenario, fmu = folder / "model.scn", folder / f"model{version}.fmu"
    scenario.write_text(text, encoding="utf-8")
    run(COMMAND, "export", scenario, "-o", fmu, "--fmi", str(version), *flags)
    return fmu


class Instance:
    """An instance of either version, whose variables go by their names. `raw` is FMPy's own."""

    def __init__(self, folder: str, **options: Any) -> None:  # noqa: ANN401
        description = fmpy.read_model_description(folder)
        self.is_version_2 = description.fmiVersion == "2.0"
        self.uses_event_mode = options.get("event_mode_used", False)
        self.variables = {it.name: it for it in description.modelVariables}
        self.raw = fmpy.instantiate_fmu(folder, description, **options)
        self.next_event: float | None = None

    def __getitem__(self, name: str) -> float:
        variable = self.variables[name]
        return float(getattr(self.raw, f"get{variable.type}")([variable.valueReference])[0])

    def __setitem__(self, name: str, value: float | str) -> None:
        variable = self.variables[name]
        getattr(self.raw, f"set{variable.type}")([variable.valueReference], [value])

    def enter_initialization(self, start: float) -> None:
        if self.is_version_2:
            self.raw.setupExperiment(startTime=start)
            self.raw.enterInitializationMode()
        else:
            self.raw.enterInitializationMode(startTime=start)

    def initialize(self, start: float) -> None:
        """Brings it to Step Mode."""
        self.enter_initialization(start)
        self.raw.exitInitializationMode()
        if self.uses_event_mode:
            self.leave_event_mode()

    def leave_event_mode(self) -> None:
        needs_update = True
        while needs_update:
            needs_update, _, _, _, is_defined, time = self.raw.updateDiscreteStates()
        self.next_event = time if is_defined else None
        self.raw.enterStepMode()

    def step(self, time: float, size: float) -> float:
        """Takes a step and handles any event at its end, which it gives."""
        result = self.raw.doStep(time, size)
        if self.is_version_2:
            return time + size
        needs_event_mode, _, _, reached = result
        if needs_event_mode:
            self.raw.enterEventMode()
            self.leave_event_mode()
        return float(reached)


@contextmanager
def instance_of(fmu: Path, **options: Any) -> Iterator[Instance]:  # noqa: ANN401
    """An instance with these options of `fmpy.instantiate_fmu`."""
    with TemporaryDirectory() as folder:
        instance = Instance(fmpy.extract(fmu, folder), **options)
        yield instance
        instance.raw.freeInstance()
