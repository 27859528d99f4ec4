target_link_libraries(example.overruns.c PRIVATE cuesim_openmpi)
target_link_libraries(example.overruns.f90 PRIVATE cuesim_openmpi)
cmake_language(DEFER CALL set_tests_properties example.overruns PROPERTIES
  ENVIRONMENT "${CUESIM_MPI_ENVIRONMENT}" RESOURCE_LOCK mpi)
