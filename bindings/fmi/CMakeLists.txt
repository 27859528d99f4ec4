# The binaries that `cuesim export` puts into FMUs: the targets cuesim_fmi2 and cuesim_fmi3.
#
# Each has a copy of the library within it, and exports only FMI's names. So an FMU needs no cuesim
# where it runs, and cannot clash with one. src/bin/cuesim/export/binary.rs lists these sources too.

add_library(cuesim_fmi OBJECT instance.c log.c model.c snapshot.c stepping.c values.c)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

foreach(version 2 3)
  set(target cuesim_fmi${version})
  add_library(${target} MODULE fmi${version}.c)
  add_dependencies(${target} cuesim_cargo)
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME fmi${version} LINK_DEPENDS ${exports})
  target_link_libraries(${target} PRIVATE cuesim_fmi ${CUESIM_ARCHIVE} ${CUESIM_SYSTEM_LIBRARIES})
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${exports},--gc-sections,--no-undefined,--strip-debug
    LINKER:-z,noexecstack,-z,relro,-z,now)
endforeach()

target_link_libraries(cuesim_fmi PUBLIC cuesim_headers)
set_target_properties(cuesim_fmi cuesim_fmi2 cuesim_fmi3 PROPERTIES
  C_STANDARD 11 POSITION_INDEPENDENT_CODE ON)
