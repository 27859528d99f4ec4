"""Adds functions to a copy of the header, and checks what bindings/generate makes of them.

Usage: generator.py CHECK
"""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from commands import ROOT, expect, run

STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic", "-fsyntax-only"]

# A function of each shape.
NEW_FUNCTIONS = """
/** Adds a leak (1) or not (0). The rest is for C. */
cuesim_status cuesim_scenario_add_leak(cuesim_scenario *scenario, const char *name,
                                       const double *rates, int64_t count, int32_t on, int32_t *id);
cuesim_status cuesim_scenario_find_flow(const cuesim_scenario *scenario, const char *name,
                                        int32_t *out);
cuesim_status cuesim_scenario_flow_text(const cuesim_scenario *scenario, const char *text,
                                        char *buffer, int64_t capacity, int64_t *length);
cuesim_status cuesim_plan_samples(const cuesim_plan *plan, int32_t store, double *times,
                                  int64_t *levels, int64_t capacity, int64_t *length);
typedef struct cuesim_flow_range { double low; double high; } cuesim_flow_range;
cuesim_status cuesim_plan_range(const cuesim_plan *plan, cuesim_flow_range *out);
cuesim_status cuesim_random_coin(cuesim_engine *engine, int32_t stream, double bias, int64_t count,
                                 int64_t *values);
cuesim_status cuesim_store_mend(cuesim_engine *engine, int32_t store, double rate, double level,
                                const char *cause);
cuesim_status cuesim_engine_run_ahead(cuesim_engine *engine, cuesim_outcome *outcome);
"""
# Their rows, each under the function whose subject it joins.
NEW_ROWS = {
    "scenario_add_store": 'Row("scenario_add_leak", flags=["on"]),',
    "scenario_find_store": 'Row("scenario_find_flow"), Row("scenario_flow_text"),',
    "plan_save": 'Row("plan_samples"), Row("plan_range"),',
    "random_gamma": 'Row("random_coin"),',
    "alarm_remove": 'Row("store_mend", "mend_store", rate=1.5), Row("engine_run_ahead"),',
}

FORTRAN_HOST = """
subroutine host(scenario, plan, engine, stream)
  use, intrinsic :: iso_fortran_env, only: int32, int64, dp => real64
  use cuesim
  implicit none
  type(cuesim_scenario) :: scenario
  type(cuesim_plan) :: plan
  type(cuesim_engine) :: engine
  type(cuesim_stream) :: stream
  type(cuesim_flow_range) :: span
  type(cuesim_outcome) :: outcome
  real(dp), allocatable :: times(:)
  integer(int64), allocatable :: levels(:)
  integer(int32) :: id
  call scenario%add_leak("sun", rates=[1.0_dp], on=.true., id=id)
  call scenario%add_leak("shade", [1.0_dp], .false._int64)
  print *, scenario%find_flow("sun") + 1, scenario%flow_text(text="sun")//"."
  call plan%samples(id, times, levels)
  span = plan%range()
  call stream%fill_coin(0.5_dp, levels)
  levels = stream%coin(bias=0.5_dp)
  call engine%mend_store(id, 2.0_dp)
  call engine%mend_store(id, level=2.0_dp, rate=1.0_dp, cause="leak")
  call engine%run_ahead(outcome)
end subroutine host
"""
CPP_HOST = """
#include <cuesim.hpp>
double host(cuesim::Scenario& scenario, const cuesim::Plan& plan, cuesim::Engine& engine) {
  const std::int32_t id = scenario.add_leak("sun", {1.0}, true);
  const std::optional<std::int32_t> found = scenario.find_flow(scenario.flow_text("sun"));
  cuesim::Samples samples = plan.samples(found.value_or(id));
  const cuesim::FlowRange range = plan.range();
  engine.random().coin(0.5, samples.levels.data(), 1);
  samples.levels[0] = engine.random().coin(0.5);
  engine.mend_store(id, range.low);
  engine.mend_store(id, 2, 1, "leak");
  return engine.run_ahead().time;
}
"""


def insert(path: Path, before: str, text: str) -> None:
    """Adds text to a file, ahead of the last place that has `before`."""
    head, found, tail = path.read_text("utf-8").rpartition(before)
    expect(found, f"{path} lacks {before}")
    path.write_text(head + text + found + tail, encoding="utf-8")


def declare(copy: Path, declarations: str) -> None:
    """Adds to the header."""
    insert(copy / "include/cuesim.h", "#ifdef __cplusplus", declarations + "\n")


def add_rows(copy: Path, rows: str, beside: str = "alarm_remove") -> None:
    """Adds to the table, in the subject of another function."""
    insert(copy / "bindings/generate/table.py", f'Row("{beside}"', rows)


def generate(copy: Path, *options: str) -> None:
    """Runs the copy's generator."""
    run([sys.executable, "-B", "-m", "generate", *options], copy / "bindings")


def expect_refusal(copy: Path, *phrases: str, options: tuple[str, ...] = ()) -> None:
    """Fails unless the copy's generator fails, and says all of these."""
    command = [sys.executable, "-B", "-m", "generate", *options]
    done = subprocess.run(command, cwd=copy / "bindings", capture_output=True, text=True)
    expect(done.returncode == 1 and "Traceback" not in done.stderr, f"no refusal: {done}")
    for phrase in phrases:
        expect(phrase in done.stderr, f"the refusal lacks `{phrase}`:\n{done.stderr}")


def plain_functions_become_methods(copy: Path) -> None:
    declare(copy, NEW_FUNCTIONS)
    for beside, rows in NEW_ROWS.items():
        add_rows(copy, rows, beside)
    generate(copy)
    (copy / "host.f90").write_text(FORTRAN_HOST, encoding="utf-8")
    (copy / "host.cpp").write_text(CPP_HOST, encoding="utf-8")
    modules = [f"bindings/fortran/{name}.f90" for name in ("cuesim_c", "cuesim")]
    run(["gfortran", "-std=f2008", *STRICT, *modules, "host.f90"], copy)
    run(["c++", "-std=c++17", *STRICT, "-Wshadow", "-Iinclude", "-Ibindings/cpp", "host.cpp"], copy)
    python = ["-Iinclude", f"-isystem{sysconfig.get_path('include')}"]
    run(["cc", "-std=c11", *STRICT, *python, "bindings/python/native/module.c"], copy)
    in_python = (copy / "bindings/python/cuesim/_generated/engine.py").read_text("utf-8")
    signature = (
        'mend_store(self, store: int | str, level: float, rate: float = 1.5, cause: str = ""'
    )
    expect(signature in " ".join(in_python.split()).replace("( ", "("), "Python lacks a method")
    methods = (copy / "bindings/cpp/cuesim/generated/scenario_build.inc").read_text("utf-8")
    expect("/// Adds a leak or not.\n" in methods, "a method lacks its function's first sentence")


def unwrapped_function_is_refused(copy: Path) -> None:
    declare(copy, "cuesim_status cuesim_scenario_set_tide(cuesim_scenario *scenario, double tide);")
    declare(copy, "cuesim_status cuesim_plan_visit(cuesim_plan *plan, cuesim_predicate visit);")
    expect_refusal(
        copy,
        "cuesim_scenario_set_tide has no Fortran wrapper: give it a row in bindings/generate/table",
        "cuesim_scenario_set_tide has no C++ wrapper",
        "cuesim_plan_visit has no Fortran wrapper",
        "cuesim_plan_visit has no C++ wrapper",
        "cuesim_plan_visit has no Python wrapper",
    )


def wrong_row_is_refused(copy: Path) -> None:
    declare(copy, "cuesim_status cuesim_engine_nudge(cuesim_engine *engine, int32_t steps);")
    table = copy / "bindings/generate/table.py"
    original = table.read_text("utf-8")
    for row, complaint in {
        'Row("engine_gone"),': "cuesim_engine_gone, which the header lacks",
        'Row("engine_now"),': "two rows for cuesim_engine_now",
        'Row("cancel_if"),': "cuesim_cancel_if, which is not plain: it takes a callback",
        'Row("engine_nudge", step=1),': "cuesim_engine_nudge has no input `step`",
        'Row("engine_nudge", flags=["on"]),': "cuesim_engine_nudge has no `int32_t on`",
        'Row("engine_nudge", steps=0.5),': "0.5 cannot be `steps`",
        'Row("engine_nudge", steps="CUESIM_GONE"),': "'CUESIM_GONE' cannot be `steps`",
    }.items():
        table.write_text(original, encoding="utf-8")
        add_rows(copy, row)
        expect_refusal(copy, complaint)


def stale_file_is_found_and_refreshed(copy: Path) -> None:
    edited = "bindings/fortran/generated/trace.inc"
    missing = "bindings/cpp/cuesim/generated/plan.inc"
    left_over = "bindings/fortran/generated/gone.inc"
    insert(copy / edited, "\n", " ")
    (copy / missing).unlink()
    (copy / left_over).touch()
    expect_refusal(copy, "make generate", edited, missing, left_over, options=("--check",))
    generate(copy)
    generate(copy, "--check")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for part in "include", "bindings":
            shutil.copytree(ROOT / part, Path(folder, part))
        globals()[sys.argv[1]](Path(folder))
