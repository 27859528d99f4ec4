# The package's tests. Most use a copy that is laid out as in the wheel.

target_compile_options(cuesim_python PRIVATE ${CUESIM_STRICT} -Wshadow)
set_target_properties(cuesim_python PROPERTIES C_STANDARD 11)

set(site ${PROJECT_BINARY_DIR}/site-packages)
add_test(NAME python.setup COMMAND sh -c
  "rm -rf '${site}' && '${CMAKE_COMMAND}' --install . --component python --prefix '${site}'"
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
set_tests_properties(python.setup PROPERTIES LABELS python FIXTURES_SETUP python)

cuesim_add_python_test(python.package -X dev -m pytest --quiet ${CMAKE_CURRENT_SOURCE_DIR})
cuesim_add_python_test(python.docs_run ${PROJECT_SOURCE_DIR}/tests/docs.py ${site}/cuesim
  docs/python.md)

foreach(check installs_from_the_checkout installs_from_git)
  cuesim_add_script_test(packages.pip_${check} pip_routes.py ${check})
  set_tests_properties(packages.pip_${check} PROPERTIES LABELS packages RESOURCE_LOCK cargo COST 100)
endforeach()
