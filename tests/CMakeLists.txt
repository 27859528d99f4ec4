# Tests of the bindings as a whole, of the installed copy and of the docs.

add_test(NAME bindings.generated_files_are_current
  COMMAND Python3::Interpreter -B -m generate --check)

foreach(check
    plain_functions_become_methods
    unwrapped_function_is_refused
    wrong_row_is_refused
    stale_file_is_found_and_refreshed)
  cuesim_add_script_test(bindings.${check} generator.py ${check})
endforeach()

get_property(cpp_tests GLOBAL PROPERTY CUESIM_CPP_TESTS)
cuesim_add_script_test(bindings.cover_every_c_function covered.py
  $<TARGET_FILE:cuesim> $<TARGET_FILE:cuesim_fortran> ${cpp_tests})
set_tests_properties(bindings.generated_files_are_current bindings.cover_every_c_function
  PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/bindings)

cuesim_add_script_test(bindings.keep_all_that_was_released released.py ${PROJECT_BINARY_DIR}/joined)

# The copy is installed in one place and used from another, which shows that it may be moved.
set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)
cuesim_add_script_test(installed.setup install.py ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${prefix})
set_tests_properties(installed.setup PROPERTIES FIXTURES_SETUP installed)

foreach(check
    command_runs
    files_of_every_release_open
    exports_only_the_api
    pkg_config_links_shared
    pkg_config_links_static
    fortran_module_serves_wide_default_kinds
    fortran_source_takes_wide_default_kinds
    fortran_error_without_stat_stops
    find_package_gives_every_target
    find_package_compiles_fortran_source)
  cuesim_add_script_test(installed.${check} installed.py ${check} ${prefix})
  set_tests_properties(installed.${check} PROPERTIES FIXTURES_REQUIRED installed)
endforeach()

foreach(check
    defines_only_the_api
    asks_no_more_of_its_host_than_the_shared_library
    leaves_the_hosts_arithmetic_alone
    gives_the_shared_librarys_results
    flushes_a_stream_at_exit_as_the_shared_library_does
    links_beside_another_rust_library)
  cuesim_add_script_test(static.${check} static_library.py ${check} ${prefix})
  set_tests_properties(static.${check} PROPERTIES FIXTURES_REQUIRED installed)
endforeach()

# The tests in which the way of linking could matter, from the same objects, with the archive.
set(c_tests ${PROJECT_SOURCE_DIR}/c-tests)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${c_tests} ${c_tests}/*.c ${c_tests}/*.cpp)
list(FILTER sources INCLUDE REGEX "^(catching|faults|guest|lifetimes|process|random|stacks|study|trace)")
foreach(source IN LISTS sources)
  add_executable(static.${source} $<TARGET_OBJECTS:test.${source}>)
  set_target_properties(static.${source} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_options(static.${source} PRIVATE $<TARGET_PROPERTY:test.${source},LINK_OPTIONS>)
  target_link_libraries(static.${source} PRIVATE cuesim::static)
  add_dependencies(static.${source} test.${source})
  add_test(NAME static.${source}
    COMMAND sh ${c_tests}/support/in-empty-folder $<TARGET_FILE:static.${source}>)
  set_tests_properties(static.${source} PROPERTIES
    ENVIRONMENT TEST_LOCALES=${PROJECT_BINARY_DIR}/c-tests/locales TIMEOUT 300)
endforeach()

# The repair of a coroutine's frame must hold however much the compiler optimises.
foreach(level O0 O2)
  set(test test.conditions20.cpp.${level})
  cuesim_add_program(${test} ${c_tests}/conditions20.cpp)
  target_compile_options(${test} PRIVATE -${level})
  add_test(NAME ${test} COMMAND ${test})
endforeach()

cuesim_add_script_test(packages.abi_is_kept abi.py $<TARGET_FILE:cuesim>)
set_tests_properties(packages.abi_is_kept PROPERTIES LABELS packages)

set(from_source cargo_installs_from_git cargo_installs_from_the_crate cmake_fetches_from_git)
foreach(check ${from_source}
    fpm_takes_the_modules
    gfortran_passes_the_tests_with_any_default_kinds
    flang_passes_the_tests_with_any_default_kinds
    flang_takes_the_manuals_line
    flang_finds_the_package
    flang_runs_the_examples)
  cuesim_add_script_test(packages.${check} packages.py ${check} ${prefix} ${PROJECT_BINARY_DIR})
  set_tests_properties(packages.${check} PROPERTIES LABELS packages FIXTURES_REQUIRED installed)
  if(check IN_LIST from_source)
    set_tests_properties(packages.${check} PROPERTIES RESOURCE_LOCK cargo COST 100)
  endif()
endforeach()

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
list(REMOVE_ITEM pages docs/python.md)
cuesim_add_script_test(docs.programs_run docs.py ${prefix} ${pages})
set_tests_properties(docs.programs_run PROPERTIES FIXTURES_REQUIRED installed)
