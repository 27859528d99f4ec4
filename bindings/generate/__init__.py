"""Writes the parts of the bindings that follow from cuesim.h. `make generate` runs it.

    header.py    parses cuesim.h
    table.py     holds what the header cannot say: subjects, names and defaults
    methods.py   turns each row of the table into a method, by rules that no language owns
    language.py  checks that a binding, generated and hand-written, misses no C function
    layout.py    breaks lines and comments
    fortran/     writes the module `cuesim_c`, and the methods of the module `cuesim`
    cpp.py       writes the methods of cuesim.hpp
    python/      writes the calls of the extension module, and the methods of the package

The first five know no target language. A back end reads an `Interface`, and offers `LANGUAGE`,
`generated_methods` and `generate` to __main__.py.

A function is plain if it only passes numbers, flags, text, arrays and handles. The others, which
take callbacks or payloads or free an object, are wrapped by hand. The generated files are
committed, so building and installing need no Python.
"""
