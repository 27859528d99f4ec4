# Builds the MPI binding for the tests and the example. Users compile it with their own MPI.

find_package(MPI 3 REQUIRED COMPONENTS C Fortran)

add_library(cuesim_mpi STATIC cuesim_mpi.c cuesim_mpi.f90)
cuesim_compile_strictly(cuesim_mpi)
target_include_directories(cuesim_mpi PUBLIC . ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cuesim_mpi PUBLIC cuesim_fortran_checked MPI::MPI_C MPI::MPI_Fortran)

set(CUESIM_MPI_ENVIRONMENT
  OMPI_MCA_mca_base_param_files=${CMAKE_CURRENT_SOURCE_DIR}/one-machine.conf
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 CACHE INTERNAL "")

function(add_mpi_test name)
  add_test(NAME mpi.${name} COMMAND sh ${PROJECT_SOURCE_DIR}/c-tests/support/in-empty-folder
    ${ARGN})
  # Two launchers that start together race to make Open MPI's folder.
  set_tests_properties(mpi.${name} PROPERTIES
    ENVIRONMENT "${CUESIM_MPI_ENVIRONMENT}" RESOURCE_LOCK mpi TIMEOUT 120)
endfunction()

foreach(source ranks.c ranks.f90)
  cuesim_add_program(mpi.${source} tests/${source})
  target_include_directories(mpi.${source} PRIVATE ${PROJECT_SOURCE_DIR}/c-tests)
  target_link_libraries(mpi.${source} PRIVATE cuesim_mpi)
  foreach(ranks 1 2 4)
    add_mpi_test(${source}.on_${ranks} mpirun -n ${ranks} $<TARGET_FILE:mpi.${source}>)
  endforeach()
endforeach()

cuesim_add_program(mpi.ranks.cpp tests/ranks.cpp)
target_compile_definitions(mpi.ranks.cpp PRIVATE OMPI_SKIP_MPICXX)
target_link_libraries(mpi.ranks.cpp PRIVATE cuesim_mpi)
add_mpi_test(ranks.cpp.on_2 mpirun -n 2 $<TARGET_FILE:mpi.ranks.cpp>)

add_mpi_test(without_a_window
  mpirun -n 4 --mca osc ^sm,rdma,pt2pt,ucx $<TARGET_FILE:mpi.ranks.c> in-turn)

add_mpi_test(installed ${CMAKE_CURRENT_SOURCE_DIR}/tests/installed
  ${PROJECT_BINARY_DIR}/tests/prefix ${PROJECT_SOURCE_DIR}/examples/overruns)
set_tests_properties(mpi.installed PROPERTIES FIXTURES_REQUIRED installed)
