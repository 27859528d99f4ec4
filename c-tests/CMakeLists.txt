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
  --show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${CUESIM_PROGRAM_PATTERNS})
foreach(source IN LISTS sources)
  set(test test.${source})
  cuesim_add_program(${test} ${source})
  if(source MATCHES "\\.f(90)?$")
    target_link_libraries(${test} PRIVATE checks)
  elseif(source MATCHES "\\.cpp$")
    set_property(GLOBAL APPEND PROPERTY CUESIM_CPP_TESTS $<TARGET_FILE:${test}>)
  endif()
  add_test(NAME ${test} COMMAND ${in_empty_folder} $<TARGET_FILE:${test}>)
  add_test(NAME memcheck.${source} COMMAND ${in_empty_folder} ${valgrind} $<TARGET_FILE:${test}>)
  set_tests_properties(memcheck.${source} PROPERTIES LABELS memcheck)
  set_tests_properties(${test} memcheck.${source} PROPERTIES
    ENVIRONMENT TEST_LOCALES=${locales} TIMEOUT 300)
endforeach()
