# How every test and example is compiled: strictly, to its language's standard, with traps on in
# Fortran. A C++ file whose name ends in 20.cpp is C++20, and any other is C++17.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)

set(CUESIM_PROGRAM_PATTERNS *.c *.cpp *.f90 *.f)
set(CUESIM_STRICT -Wall -Wextra -Werror -pedantic)
# Handlers need not use every argument, and times are exact, so they are compared for equality.
set(CUESIM_STRICT_FORTRAN -std=f2008 -Wtrampolines -Wno-unused-dummy-argument -Wno-compare-reals)
set(CUESIM_CHECKED_FORTRAN -fcheck=all,no-array-temps -ffpe-trap=invalid,zero,overflow)

function(cuesim_compile_strictly target)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX>:${CUESIM_STRICT};-Wshadow;-O1;-g>"
    "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${CUESIM_STRICT};${CUESIM_STRICT_FORTRAN};-O1;-g>"
    "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${CUESIM_CHECKED_FORTRAN}>")
endfunction()

# The installed modules keep their own flags, so the tests compile a copy.
cuesim_add_fortran(cuesim_fortran_checked ${PROJECT_SOURCE_DIR}/bindings/fortran)
cuesim_compile_strictly(cuesim_fortran_checked)

function(cuesim_add_program target source)
  add_executable(${target} ${source})
  cuesim_compile_strictly(${target})
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_EXTENSIONS OFF CXX_STANDARD 17 CXX_EXTENSIONS OFF
    Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${target}.modules)
  if(source MATCHES "20\\.cpp$")
    set_target_properties(${target} PROPERTIES CXX_STANDARD 20)
  endif()
  if(source MATCHES "\\.c$")
    target_link_libraries(${target} PRIVATE cuesim::cuesim Threads::Threads m)
  elseif(source MATCHES "\\.cpp$")
    target_link_libraries(${target} PRIVATE cuesim::cpp Threads::Threads)
  else()
    target_link_libraries(${target} PRIVATE cuesim_fortran_checked)
  endif()
endfunction()

# Adds a test that runs Python with these arguments, with the package and those that its tests need.
set(CUESIM_TEST_PYTHON ${PROJECT_SOURCE_DIR}/build/tools/bin/python CACHE FILEPATH
  "A Python that has the packages of .ci/requirements.txt")
function(cuesim_add_python_test name)
  add_test(NAME ${name} COMMAND ${CUESIM_TEST_PYTHON} -B ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS python FIXTURES_REQUIRED python TIMEOUT 300
    ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/site-packages)
endfunction()

# Adds a test that runs one of the Python scripts of this folder.
function(cuesim_add_script_test name script)
  add_test(NAME ${name}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${script} ${ARGN})
endfunction()
