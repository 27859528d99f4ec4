# Every C, C++ and Fortran file here is a program that exits with 0 when it passes. Each runs in an
# empty folder: once as it is, and once under valgrind with the label `memcheck`.

add_library(checks STATIC support/checks.f90)
cuesim_compile_strictly(checks)
target_link_libraries(checks PUBLIC cuesim_fortran_checked)
target_include_directories(checks INTERFACE ${CMAKE_CURRENT_BINARY_DIR})

set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
add_custom_command(OUTPUT ${locales}/de_DE.UTF-8/LC_NUMERIC
  COMMAND ${CMAKE_COMMAND} -E make_directory ${locales}
  COMMAND localedef -i de_DE -f UTF-8 ${locales}/de_DE.UTF-8)
add_custom_target(german_locale ALL DEPENDS ${locales}/de_DE.UTF-8/LC_NUMERIC)

set(in_empty_folder sh ${CMAKE_CURRENT_SOURCE_DIR}/support/in-empty-folder)
set(valgrind valgrind --quiet --error-exitcode=1 --leak-check=full
  --show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect
  --suppressions=${PROJECT_SOURCE_DIR}/bindings/valgrind.supp)

function(cuesim_add_checked_test name)
  set(program $<TARGET_FILE:test.${name}>)
  add_test(NAME test.${name} COMMAND ${in_empty_folder} ${program})
  add_test(NAME memcheck.${name} COMMAND ${in_empty_folder} ${valgrind} ${program})
  set_tests_properties(memcheck.${name} PROPERTIES LABELS memcheck)
  set_tests_properties(test.${name} memcheck.${name} PROPERTIES
    ENVIRONMENT TEST_LOCALES=${locales} TIMEOUT 300)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${CUESIM_PROGRAM_PATTERNS})
foreach(source IN LISTS sources)
  set(test test.${source})
  cuesim_add_program(${test} ${source})
  if(source MATCHES "\\.f(90)?$")
    target_link_libraries(${test} PRIVATE checks)
  elseif(source MATCHES "\\.cpp$")
    set_property(GLOBAL APPEND PROPERTY CUESIM_CPP_TESTS $<TARGET_FILE:${test}>)
  endif()
  cuesim_add_checked_test(${source})
endforeach()

# The cases of the misuse test follow from the header.
set(header ${PROJECT_SOURCE_DIR}/include/cuesim.h)
set(bindings ${PROJECT_SOURCE_DIR}/bindings)
add_custom_command(OUTPUT misuse_cases.c
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${bindings}
    ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/misuse/cases.py ${header} misuse_cases.c
  DEPENDS ${header} ${bindings}/generate/header.py misuse/cases.py misuse/arguments.py)
cuesim_add_program(test.misuse misuse/misuse.c)
target_sources(test.misuse PRIVATE misuse_cases.c)
target_include_directories(test.misuse PRIVATE . misuse)
target_compile_options(test.misuse PRIVATE -O0 -Wno-unused-parameter)
cuesim_add_checked_test(misuse)

# AddressSanitizer has to be told of each switch of stacks. It only warns when it has not been.
cuesim_add_program(test.sanitized catching.cpp)
target_compile_options(test.sanitized PRIVATE -fsanitize=address)
target_link_options(test.sanitized PRIVATE -fsanitize=address)
foreach(fake_stacks 0 1)
  add_test(NAME test.sanitized.${fake_stacks} COMMAND test.sanitized)
  set_tests_properties(test.sanitized.${fake_stacks} PROPERTIES FAIL_REGULAR_EXPRESSION WARNING
    ENVIRONMENT ASAN_OPTIONS=detect_stack_use_after_return=${fake_stacks})
endforeach()
