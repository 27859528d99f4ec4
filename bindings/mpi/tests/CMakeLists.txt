# Each program is built with both MPIs, and is started in the ways that matter to it.

function(add_mpi_test name)
  add_test(NAME mpi.${name} COMMAND sh ${PROJECT_SOURCE_DIR}/c-tests/support/in-empty-folder
    ${ARGN})
  # Two launchers that start together race to make Open MPI's folder, and waiting ranks spin.
  set_tests_properties(mpi.${name} PROPERTIES
    ENVIRONMENT "${CUESIM_MPI_ENVIRONMENT}" RESOURCE_LOCK mpi TIMEOUT 120)
endfunction()

# The launcher's options for each layout of the ranks.
set(one_node)
# Over TCP, where one-sided calls wait for their target, and no ranks share memory.
set(tcp --mca btl self,tcp --mca osc pt2pt)
set(no_windows --mca osc ^sm,rdma,pt2pt,ucx)
# MPICH takes the even ranks to be one node, and the odd ranks another.
set(two_nodes -genv MPIR_CVAR_NUM_CLIQUES 2)

# The program is told the name of its layout.
function(launch mpi source layout)
  set(program mpi.${mpi}.${source})
  if(NOT TARGET ${program})
    cuesim_add_program(${program} ${source})
    target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/c-tests)
    target_link_libraries(${program} PRIVATE cuesim_${mpi})
  endif()
  foreach(ranks IN LISTS ARGN)
    add_mpi_test(${mpi}.${source}.${layout}.on_${ranks}
      mpirun.${mpi} -n ${ranks} ${${layout}} $<TARGET_FILE:${program}> ${layout})
  endforeach()
endfunction()

launch(openmpi ranks.c one_node 1 2 4)
launch(openmpi ranks.c tcp 2 7)
launch(openmpi ranks.c no_windows 4)
launch(mpich ranks.c one_node 2)
launch(mpich ranks.c two_nodes 3)

launch(openmpi stealing.c tcp 2)

launch(openmpi ranks.f90 one_node 1 2 4)
launch(mpich ranks.f90 one_node 2)

launch(openmpi ranks.cpp one_node 2)
launch(mpich ranks.cpp two_nodes 2)

launch(openmpi groups.c one_node 2 5)
launch(openmpi groups.c tcp 5)
launch(mpich groups.c two_nodes 3)
launch(openmpi groups.f90 one_node 4)
launch(mpich groups.f90 one_node 2)
launch(openmpi groups.cpp tcp 4)

foreach(mpi openmpi mpich)
  launch(${mpi} misuse.c one_node 2)
  launch(${mpi} misuse.f90 one_node 2)
  add_mpi_test(${mpi}.installed ${CMAKE_CURRENT_SOURCE_DIR}/installed ${mpi}
    ${PROJECT_BINARY_DIR}/tests/prefix ${PROJECT_SOURCE_DIR}/examples/overruns)
  set_tests_properties(mpi.${mpi}.installed PROPERTIES FIXTURES_REQUIRED installed)
endforeach()

# The example of a decomposed host is built with Open MPI among the examples.
set(decomposed ${PROJECT_SOURCE_DIR}/examples/decomposed)
cuesim_add_program(mpi.mpich.rod.c ${decomposed}/rod.c)
cuesim_add_program(mpi.mpich.rod.f90 ${decomposed}/rod.f90)
target_link_libraries(mpi.mpich.rod.c PRIVATE cuesim_mpich)
target_link_libraries(mpi.mpich.rod.f90 PRIVATE cuesim_mpich)
add_mpi_test(openmpi.decomposed ${CMAKE_CURRENT_SOURCE_DIR}/decomposed openmpi 3 ${decomposed}
  $<TARGET_FILE:example.rod.c> $<TARGET_FILE:example.rod.f90>)
add_mpi_test(mpich.decomposed ${CMAKE_CURRENT_SOURCE_DIR}/decomposed mpich 1 ${decomposed}
  $<TARGET_FILE:mpi.mpich.rod.c> $<TARGET_FILE:mpi.mpich.rod.f90>)
