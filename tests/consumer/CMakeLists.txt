# A user's project, which takes cuesim from a git repository if it is given one, or else as installed.

cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C CXX Fortran)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(cuesim GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(cuesim)
else()
  find_package(cuesim 0.1 REQUIRED)
endif()

set(heater ${CMAKE_CURRENT_SOURCE_DIR}/../../examples/heater/heater)

add_executable(heater_c ${heater}.c)
target_link_libraries(heater_c PRIVATE cuesim::cuesim)

add_executable(heater_static ${heater}.c)
target_link_libraries(heater_static PRIVATE cuesim::static)

add_executable(heater_cpp ${heater}.cpp)
target_link_libraries(heater_cpp PRIVATE cuesim::cpp)

add_executable(heater_fortran ${heater}.f90)
target_link_libraries(heater_fortran PRIVATE cuesim::fortran)
