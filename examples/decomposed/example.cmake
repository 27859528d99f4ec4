target_link_libraries(example.rod.c PRIVATE cuesim_openmpi)
target_link_libraries(example.rod.f90 PRIVATE cuesim_openmpi)
cmake_language(DEFER CALL set_tests_properties example.decomposed PROPERTIES
  ENVIRONMENT "${CUESIM_MPI_ENVIRONMENT}" RESOURCE_LOCK mpi)
