"""Proves that both bindings cover every function that the library exports.

A function is covered in Fortran when the compiled module `cuesim` calls it. It is covered in C++
when the headers name it and a test program calls it, since an unused inline leaves no symbol.

Usage: covered.py LIBRARY FORTRAN_LIBRARY CPP_TEST...
"""

import re
import sys

from commands import ROOT, symbols
from generate import cpp, fortran

LEFT_OUT = {language.name: language.left_out for language in (fortran.LANGUAGE, cpp.LANGUAGE)}

if __name__ == "__main__":
    library, module, *cpp_tests = sys.argv[1:]
    functions = symbols(library, "--dynamic", "--defined-only")
    headers = "".join(path.read_text("utf-8") for path in (ROOT / "bindings/cpp").rglob("*.*"))
    covered = {
        "the Fortran module": symbols(module, "--undefined-only"),
        "the C++ headers": set(re.findall(r"\w+", re.sub(r"//.*", "", headers))),
        "the C++ tests": {name for test in cpp_tests for name in symbols(test, "--undefined-only")},
    }
    gaps = [
        f"{function} is missing from {place}"
        for place, names in covered.items()
        for function in sorted(functions - names - LEFT_OUT[place.split()[1]])
    ]
    if gaps or not functions:
        sys.exit("\n".join(gaps) or f"{library} exports nothing")
    print(f"both bindings cover all {len(functions)} functions")
