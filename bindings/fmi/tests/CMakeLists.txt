# The FMUs of the installed command: under an importer in C, that under valgrind, and under FMPy.

set(prefix ${PROJECT_BINARY_DIR}/tests/prefix)
set(station ${CMAKE_CURRENT_BINARY_DIR}/station)

foreach(target cuesim_fmi cuesim_fmi2 cuesim_fmi3)
  target_compile_options(${target} PRIVATE ${CUESIM_STRICT} -Wshadow)
endforeach()
foreach(program host importer)
  cuesim_add_program(fmi.${program} ${program}.c)
  target_include_directories(fmi.${program} PRIVATE ${PROJECT_SOURCE_DIR}/c-tests)
endforeach()
target_link_libraries(fmi.importer PRIVATE ${CMAKE_DL_LIBS})

add_test(NAME fmi.export
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/export-station ${CMAKE_COMMAND} ${prefix} ${station})
set_tests_properties(fmi.export PROPERTIES FIXTURES_REQUIRED installed FIXTURES_SETUP station)

set(in_empty_folder sh ${PROJECT_SOURCE_DIR}/c-tests/support/in-empty-folder)
get_directory_property(valgrind DIRECTORY ${PROJECT_SOURCE_DIR}/c-tests DEFINITION valgrind)
add_test(NAME fmi.importer COMMAND ${in_empty_folder} $<TARGET_FILE:fmi.importer> ${station})
add_test(NAME memcheck.fmi.importer
  COMMAND ${in_empty_folder} ${valgrind} $<TARGET_FILE:fmi.importer> ${station})
set_tests_properties(memcheck.fmi.importer PROPERTIES LABELS memcheck)

add_test(NAME packages.fmpy
  COMMAND ${PROJECT_SOURCE_DIR}/build/tools/bin/python -B -m pytest --quiet -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/fmpy_runs.py ${CMAKE_CURRENT_SOURCE_DIR}/fmpy_standard.py)
set_tests_properties(packages.fmpy PROPERTIES
  LABELS packages ENVIRONMENT CUESIM_BUILD=${PROJECT_BINARY_DIR})

set_tests_properties(fmi.importer memcheck.fmi.importer packages.fmpy PROPERTIES
  FIXTURES_REQUIRED station TIMEOUT 300)
