# Builds cuesim with Cargo, and is the one description of what is installed.
#
#   cuesim::cuesim   the shared library and cuesim.h
#   cuesim::static   the same as a static library
#   cuesim::cpp      cuesim.hpp
#   cuesim::fortran  the modules cuesim and cuesim_c

cmake_minimum_required(VERSION 3.21)

file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(cuesim VERSION ${version} LANGUAGES C
  DESCRIPTION "Plans tasks on resources and plays them as events into a host program")

include(CheckLanguage)
include(GNUInstallDirs)
include(bindings/cmake/cargo.cmake)
include(bindings/cmake/fortran.cmake)
include(bindings/cmake/static-library.cmake)

option(CUESIM_TESTS "Build the tests of the bindings, the examples and the docs" OFF)
option(CUESIM_INSTALL "Install cuesim with this project" ${PROJECT_IS_TOP_LEVEL})
option(CUESIM_PYTHON "Build the Python package, as pip does" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# What Rust's standard library needs, less libgcc_s: the compiler adds the form that suits the link.
set(CUESIM_SYSTEM_LIBRARIES -lpthread -ldl -lm -lrt -lutil)

add_library(cuesim_headers INTERFACE)
target_include_directories(cuesim_headers INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Without this, a large local variable can jump over the guard page of a process's stack.
target_compile_options(cuesim_headers INTERFACE
  $<$<COMPILE_LANG_AND_ID:C,GNU,Clang>:-fstack-clash-protection>
  $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-fstack-clash-protection>
  $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-fstack-clash-protection>)

# Linked here from Cargo's archive, which leaves Cargo's own shared library without a soname, and
# so usable where it lies.
set(exports ${PROJECT_SOURCE_DIR}/bindings/cmake/exports.map)
add_library(cuesim SHARED include/cuesim.h)
add_dependencies(cuesim cuesim_cargo)
set_target_properties(cuesim PROPERTIES
  LINKER_LANGUAGE C
  LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(cuesim
  PUBLIC cuesim_headers
  PRIVATE -Wl,--whole-archive ${CUESIM_ARCHIVE} -Wl,--no-whole-archive ${CUESIM_SYSTEM_LIBRARIES})
target_link_options(cuesim PRIVATE
  LINKER:--version-script=${exports},--gc-sections,--no-undefined,-z,noexecstack,-z,relro,-z,now
  $<$<CONFIG:Release>:LINKER:--strip-debug>)

add_library(cuesim_static INTERFACE)
add_dependencies(cuesim_static cuesim_static_library)
target_link_libraries(cuesim_static INTERFACE
  cuesim_headers
  $<BUILD_INTERFACE:${CUESIM_STATIC_LIBRARY}>
  $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/libcuesim.a>
  ${CUESIM_SYSTEM_LIBRARIES})

add_library(cuesim_cpp INTERFACE)
target_include_directories(cuesim_cpp INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/bindings/cpp>)
target_compile_features(cuesim_cpp INTERFACE cxx_std_17)
target_link_libraries(cuesim_cpp INTERFACE cuesim)

add_library(cuesim::cuesim ALIAS cuesim)
add_library(cuesim::static ALIAS cuesim_static)
add_library(cuesim::cpp ALIAS cuesim_cpp)

# Inside another project, Fortran is built only if that project has enabled it.
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  if(NOT CMAKE_Fortran_COMPILER)
    unset(CMAKE_Fortran_COMPILER CACHE)  # One may have been installed since the last look.
  endif()
  check_language(Fortran)
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
  endif()
endif()
if(CMAKE_Fortran_COMPILER_LOADED)
  cuesim_add_fortran(cuesim_fortran ${PROJECT_SOURCE_DIR}/bindings/fortran)
  add_library(cuesim::fortran ALIAS cuesim_fortran)
endif()

if(CUESIM_CLI)
  add_subdirectory(bindings/fmi)
endif()
if(CUESIM_PYTHON)
  add_subdirectory(bindings/python)
endif()

if(CUESIM_INSTALL)
  include(bindings/cmake/install.cmake)
endif()

if(CUESIM_TESTS)
  enable_language(CXX Fortran)
  enable_testing()
  include(tests/programs.cmake)
  add_subdirectory(bindings/mpi)
  if(CUESIM_PYTHON)
    add_subdirectory(bindings/python/tests)
  endif()
  add_subdirectory(c-tests)
  add_subdirectory(examples)
  add_subdirectory(tests)
  add_subdirectory(tests/report)
  if(CUESIM_CLI)
    add_subdirectory(bindings/fmi/tests)
  endif()
endif()
