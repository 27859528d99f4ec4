# What `cmake --install` lays out. No installed file names the prefix, so the tree may be moved.

include(CMakePackageConfigHelpers)

set(here ${CMAKE_CURRENT_LIST_DIR})
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/cuesim)
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
set(CUESIM_FORTRAN_MODULE_DIR ${CMAKE_INSTALL_LIBDIR}/cuesim/fortran)
set(CUESIM_FORTRAN_SOURCE_DIR ${CMAKE_INSTALL_DATADIR}/cuesim/fortran)
set(CUESIM_MPI_DIR ${CMAKE_INSTALL_DATADIR}/cuesim/mpi)

set(joined ${PROJECT_BINARY_DIR}/joined)
file(GLOB_RECURSE parts CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/bindings/cpp/* ${PROJECT_SOURCE_DIR}/bindings/fortran/*)
add_custom_command(OUTPUT ${joined}/cuesim.f90
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${joined} -P ${here}/join.cmake
  DEPENDS ${here}/join.cmake ${parts}
  COMMENT "Joining the sources of the bindings"
  VERBATIM)
add_custom_target(cuesim_joined ALL DEPENDS ${joined}/cuesim.f90)

foreach(name headers static cpp)
  set_target_properties(cuesim_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()
install(TARGETS cuesim cuesim_headers cuesim_static cuesim_cpp EXPORT cuesim-targets)
install(EXPORT cuesim-targets NAMESPACE cuesim:: DESTINATION ${package_dir})
install(FILES ${CUESIM_STATIC_LIBRARY} TYPE LIB)
install(DIRECTORY include/ ${joined}/include/ TYPE INCLUDE)
install(FILES README.md LICENSE-APACHE LICENSE-MIT TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN CMakeLists.txt EXCLUDE PATTERN *.cmake EXCLUDE)
install(FILES bindings/valgrind.supp DESTINATION ${CMAKE_INSTALL_DATADIR}/cuesim)
if(CUESIM_CLI)
  install(PROGRAMS ${CUESIM_COMMAND} TYPE BIN)
  # The command looks for these from where it lies, whatever the folder of libraries is called.
  cmake_path(SET fmi_dir NORMALIZE ${CMAKE_INSTALL_BINDIR}/../lib/cuesim/fmi)
  install(TARGETS cuesim_fmi2 cuesim_fmi3 DESTINATION ${fmi_dir})
endif()

install(FILES bindings/fortran/cuesim_c.f90 ${joined}/cuesim.f90
  DESTINATION ${CUESIM_FORTRAN_SOURCE_DIR})
install(FILES bindings/mpi/cuesim_mpi.h bindings/mpi/cuesim_mpi.c bindings/mpi/cuesim_mpi.f90
  DESTINATION ${CUESIM_MPI_DIR})

set(packages cuesim)
if(TARGET cuesim_fortran)
  list(APPEND packages cuesim-fortran)
  string(REGEX MATCH "^[0-9]+" major "${CMAKE_Fortran_COMPILER_VERSION}")
  set(CUESIM_FORTRAN_COMPILER "${CMAKE_Fortran_COMPILER_ID} ${major}")
  if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
    set(CUESIM_FORTRAN_FLAGS "-frecursive -fstack-clash-protection")
  endif()
  set_target_properties(cuesim_fortran PROPERTIES EXPORT_NAME fortran)
  install(TARGETS cuesim_fortran EXPORT cuesim-fortran-targets
    INCLUDES DESTINATION ${CUESIM_FORTRAN_MODULE_DIR})
  install(EXPORT cuesim-fortran-targets NAMESPACE cuesim:: DESTINATION ${package_dir})
  install(DIRECTORY $<TARGET_PROPERTY:cuesim_fortran,Fortran_MODULE_DIRECTORY>/
    DESTINATION ${CUESIM_FORTRAN_MODULE_DIR})
endif()

configure_package_config_file(${here}/cuesim-config.cmake.in cuesim-config.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS CUESIM_FORTRAN_SOURCE_DIR CUESIM_MPI_DIR)
write_basic_package_version_file(cuesim-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/cuesim-config.cmake
  ${PROJECT_BINARY_DIR}/cuesim-config-version.cmake
  ${here}/fortran.cmake
  DESTINATION ${package_dir})

# A .pc file finds each folder from where the file itself lies.
foreach(dir CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR
    CUESIM_FORTRAN_MODULE_DIR CUESIM_FORTRAN_SOURCE_DIR CUESIM_MPI_DIR)
  cmake_path(ABSOLUTE_PATH ${dir} BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE path)
  file(RELATIVE_PATH path ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${path})
  string(REGEX REPLACE "/$" "" PC_${dir} "\${pcfiledir}/${path}")
endforeach()
list(JOIN CUESIM_SYSTEM_LIBRARIES " " PC_SYSTEM_LIBRARIES)
# Once a static program has threads, libgfortran calls these. It names them only weakly, which
# draws nothing from an archive, so the program would crash as it ends.
foreach(name cond_broadcast cond_destroy cond_init cond_wait create getspecific join key_create
    key_delete mutex_destroy mutex_init mutex_lock mutex_trylock mutex_unlock self setspecific)
  string(APPEND PC_SYSTEM_LIBRARIES " -Wl,-u,pthread_${name}")
endforeach()
foreach(package IN LISTS packages)
  configure_file(${here}/${package}.pc.in ${package}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION ${pkgconfig_dir})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  string(TOLOWER ${CMAKE_SYSTEM_PROCESSOR}-${CMAKE_SYSTEM_NAME} CPACK_SYSTEM_NAME)
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  include(CPack)
endif()
