# Tests of the bindings as a whole, of the installed copy and of the docs.

cuesim_add_script_test(bindings.fortran_layer_is_current ../bindings/fortran/generate.py --check
  ${PROJECT_SOURCE_DIR}/include/cuesim.h ${PROJECT_SOURCE_DIR}/bindings/fortran/cuesim_c.f90)

get_property(cpp_tests GLOBAL PROPERTY CUESIM_CPP_TESTS)
cuesim_add_script_test(bindings.cover_every_c_function covered.py
  $<TARGET_FILE:cuesim> $<TARGET_FILE:cuesim_fortran> ${cpp_tests})

# The copy is installed in one place and used from another, which shows that it may be moved.
set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)
cuesim_add_script_test(installed.setup install.py ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${prefix})
set_tests_properties(installed.setup PROPERTIES FIXTURES_SETUP installed)

foreach(check
    command_runs
    exports_only_the_api
    pkg_config_links_shared
    pkg_config_links_static
    fortran_source_takes_wide_default_kinds
    fortran_error_without_stat_stops
    find_package_gives_every_target
    find_package_compiles_fortran_source)
  cuesim_add_script_test(installed.${check} installed.py ${check} ${prefix})
  set_tests_properties(installed.${check} PROPERTIES FIXTURES_REQUIRED installed)
endforeach()

# This build shares Cargo's folder with ours, which spares building the library a second time.
cuesim_add_script_test(fetch_content_gives_every_target consumer.py
  -DFETCHCONTENT_SOURCE_DIR_CUESIM=${PROJECT_SOURCE_DIR}
  -DCUESIM_CARGO_TARGET_DIR=${CUESIM_CARGO_TARGET_DIR}
  -DCUESIM_CARGO_PROFILE=${CUESIM_CARGO_PROFILE}
  -DCUESIM_CLI=${CUESIM_CLI})

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
cuesim_add_script_test(docs.programs_run docs.py ${prefix} ${pages})
set_tests_properties(docs.programs_run PROPERTIES FIXTURES_REQUIRED installed)
