# The Python package. pip builds it through pyproject.toml, and the tests through CUESIM_PYTHON.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

# On the stable ABI, one wheel serves every version of Python from 3.10 on.
Python_add_library(cuesim_python MODULE
  native/callbacks.c native/events.c native/module.c native/values.c)
target_compile_definitions(cuesim_python PRIVATE Py_LIMITED_API=0x030A0000)
# For the cleanup of a callback whose thread is unwound.
target_compile_options(cuesim_python PRIVATE -fexceptions)
target_link_libraries(cuesim_python PRIVATE cuesim::cuesim)
# An RPATH, unlike a RUNPATH, keeps an older library on LD_LIBRARY_PATH from taking its place.
target_link_options(cuesim_python PRIVATE LINKER:--disable-new-dtags)
set_target_properties(cuesim_python PROPERTIES
  OUTPUT_NAME _native SUFFIX .abi3.so C_VISIBILITY_PRESET hidden INSTALL_RPATH $ORIGIN/lib)

# The package's folder is laid out as a prefix is, so the command finds what it does there. A wheel
# holds no links, so the library has just the name by which it is loaded.
set(only_for_python COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY cuesim DESTINATION . ${only_for_python} PATTERN __pycache__ EXCLUDE)
install(TARGETS cuesim_python LIBRARY DESTINATION cuesim ${only_for_python})
install(PROGRAMS $<TARGET_FILE:cuesim> DESTINATION cuesim/lib
  RENAME $<TARGET_SONAME_FILE_NAME:cuesim> ${only_for_python})
install(PROGRAMS ${CUESIM_COMMAND} DESTINATION cuesim/bin ${only_for_python})
install(TARGETS cuesim_fmi2 cuesim_fmi3 DESTINATION cuesim/lib/cuesim/fmi ${only_for_python})
