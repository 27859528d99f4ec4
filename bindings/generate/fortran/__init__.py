"""The back end for Fortran.

c_module.py       writes cuesim_c.f90, which mirrors the C API
files.py          gathers that, and the generated parts of the module `cuesim`
special_cases.py  what Fortran wraps by hand, leaves out or explains further
procedure.py      a procedure as data, and its source
inputs.py         dummy arguments, defaults and the two kinds of logical
calls.py          a procedure for each kind of output
draws.py          the procedures for random draws
type_bound.py     the lists that bind procedures to their types
"""

from .files import generate, generated_methods
from .special_cases import LANGUAGE

__all__ = ["LANGUAGE", "generate", "generated_methods"]
