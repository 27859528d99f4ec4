# Builds the MPI binding for the tests and the examples, with both Open MPI and MPICH, under the
# names that Debian gives them. Users compile it with their own MPI.

set(MPI_EXECUTABLE_SUFFIX .openmpi)
find_package(MPI 3 REQUIRED COMPONENTS C Fortran)
add_library(with_openmpi INTERFACE)
target_link_libraries(with_openmpi INTERFACE MPI::MPI_C MPI::MPI_Fortran)
target_compile_definitions(with_openmpi INTERFACE OMPI_SKIP_MPICXX)

# FindMPI finds only one MPI in a project.
find_path(MPICH_INCLUDE_PARENT mpich/mpi.h REQUIRED)
find_library(MPICH_C_LIBRARY mpich REQUIRED)
find_library(MPICH_FORTRAN_LIBRARY mpichfort REQUIRED)
add_library(with_mpich INTERFACE)
target_include_directories(with_mpich SYSTEM INTERFACE ${MPICH_INCLUDE_PARENT}/mpich)
target_link_libraries(with_mpich INTERFACE ${MPICH_FORTRAN_LIBRARY} ${MPICH_C_LIBRARY})
target_compile_definitions(with_mpich INTERFACE MPICH_SKIP_MPICXX)

foreach(mpi openmpi mpich)
  add_library(cuesim_${mpi} STATIC cuesim_mpi.c cuesim_mpi.f90)
  cuesim_compile_strictly(cuesim_${mpi})
  set(modules ${CMAKE_CURRENT_BINARY_DIR}/${mpi}.modules)
  set_target_properties(cuesim_${mpi} PROPERTIES Fortran_MODULE_DIRECTORY ${modules})
  target_include_directories(cuesim_${mpi} PUBLIC . ${modules})
  target_link_libraries(cuesim_${mpi} PUBLIC cuesim_fortran_checked with_${mpi})
endforeach()

add_library(mpi_loopback MODULE loopback.c)
cuesim_compile_strictly(mpi_loopback)
add_dependencies(cuesim_openmpi mpi_loopback)
add_dependencies(cuesim_mpich mpi_loopback)

# Every test that starts MPI has this environment.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS one-machine.env)
file(STRINGS one-machine.env settings REGEX "^[A-Z]")
set(CUESIM_MPI_ENVIRONMENT ${settings} LD_PRELOAD=$<TARGET_FILE:mpi_loopback>
  OMPI_MCA_mca_base_param_files=${CMAKE_CURRENT_SOURCE_DIR}/one-machine.conf CACHE INTERNAL "")

add_subdirectory(tests)
