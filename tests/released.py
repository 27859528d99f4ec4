"""Proves that the Fortran and C++ bindings keep all that has been released, and that it can fail.

bindings/released lists each name, overload, keyword, type and default. Additions pass. `--record`
adds today's to the lists, at a release. JOINED is what bindings/cmake/join.cmake wrote.

Usage: released.py [--record] JOINED
"""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import cpp_api
import fortran_api
from commands import ROOT, expect


@dataclass(frozen=True)
class Binding:
    """Some source, and how to list what it offers."""

    name: str
    source: str
    read: Callable[[str], Iterable[str]]
    breaks: dict[str, tuple[str, str]]
    """Changes that would break a program, each of which the comparison must see."""


FORTRAN_BREAKS = {
    "a method's name": ("procedure :: fail_task =>", "procedure :: abort_task =>"),
    "a keyword": ("max_lag", "longest_lag"),
    "the order of arguments": ("(self, before, after,", "(self, after, before,"),
    "an argument's kind": ("64), intent(in) :: rounds", "32), intent(in) :: rounds"),
    "an argument that must be given": (", optional :: confidence", " :: confidence"),
    "a default": ("0.95_real64", "0.9_real64"),
    "a default that was zero": ("given(lag, 0.0_real64)", "given(lag, 1.0_real64)"),
    "a default in a shared procedure": ("given(threads, 1_int32)", "given(threads, 0_int32)"),
    "a result's kind": ("integer(int64) function engine_digest", "integer function engine_digest"),
    "a lost overload": ("=> scenario_set_attribute_number, ", "=> "),
    "a name that is no longer public": (", cuesim_payload,", ","),
}
FORTRAN_C_BREAKS = {"a keyword": ("max_lag", "longest_lag"), "a component": (":: key", ":: tag")}
CPP_BREAKS = {
    "a method's name": (" fail_task(", " abort_task("),
    "a parameter's type": ("set_epoch(double", "set_epoch(float"),
    "a default": ("confidence = 0.95", "confidence = 0.9"),
    "a lost default": ('Text cause = ""', "Text cause"),
    "a lost overload": ("void replan() {", "void replan(int) {"),
    "a lost `const`": ("double now() const", "double now()"),
    "a lost base": ("public detail::Tracing<Engine>,", ""),
    "a private method": ("  void stop()", " private:\n  void stop()"),
    "the order of fields": ("shortest;\n  double longest", "longest;\n  double shortest"),
    "an alias": ("using Figures ", "using Totals "),
}


def bindings(joined: Path) -> list[Binding]:
    """The bindings as they are installed."""
    facade = (joined / "cuesim.f90").read_text("utf-8")
    c_module = (ROOT / "bindings/fortran/cuesim_c.f90").read_text("utf-8")
    headers = "".join(path.read_text("utf-8") for path in sorted(joined.rglob("*.hpp")))
    return [
        Binding("fortran", facade, fortran_api.facade, FORTRAN_BREAKS),
        Binding("fortran_c", c_module, fortran_api.c_module, FORTRAN_C_BREAKS),
        Binding("cpp", headers, cpp_api.public_api, CPP_BREAKS),
    ]


def check(binding: Binding, *, record: bool) -> None:
    """Compares a binding with its list. Recording never drops a line."""
    path = ROOT / f"bindings/released/{binding.name}.txt"
    released = set(path.read_text("utf-8").splitlines())
    current = set(binding.read(binding.source))
    lost = "\n".join(sorted(released - current))
    expect(not lost, f"These lines of {path} are gone or changed:\n{lost}")
    for name, (old, new) in binding.breaks.items():
        expect(old in binding.source, f"{binding.name} no longer has `{old}`")
        broken = set(binding.read(binding.source.replace(old, new)))
        expect(released - broken, f"the comparison of {binding.name} does not see {name}")
    if record:
        path.write_text("".join(f"{line}\n" for line in sorted(current)), encoding="utf-8")
    print(f"{binding.name} keeps all {len(released)} released declarations")


if __name__ == "__main__":
    for each in bindings(Path(sys.argv[-1])):
        check(each, record="--record" in sys.argv)
