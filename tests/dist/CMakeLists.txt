# Tests of the archives of `make dist`, which `make test-dist` builds and hands to this project.
#
#   ARCHIVES     the folder that holds one for each processor, and the wheel
#   PROFILE      the profile that Cargo built them with
#   OLD_SYSTEMS  where old-systems.txt is installed

cmake_minimum_required(VERSION 3.21)
project(dist LANGUAGES NONE)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
enable_testing()

function(add_archive_test check)
  string(JOIN . name dist ${ARGN} ${check})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/../archives.py
    ${check} ${ARCHIVES} ${OLD_SYSTEMS} ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT PROFILE=${PROFILE} TIMEOUT 900)
endfunction()

foreach(arch aarch64 x86_64)
  foreach(check
      passes_the_c_tests
      passes_the_tests_of_stacks_with_either_library
      runs_the_main_job
      asks_only_for_what_old_systems_have)
    add_archive_test(${check} ${arch})
  endforeach()
endforeach()
add_archive_test(works_here_without_rust ${CMAKE_HOST_SYSTEM_PROCESSOR})
add_archive_test(wheel_works_without_rust ${CMAKE_HOST_SYSTEM_PROCESSOR})
add_archive_test(processors_give_the_same_results x86_64 aarch64)
add_archive_test(each_processor_goes_on_from_the_others_checkpoint x86_64 aarch64)
