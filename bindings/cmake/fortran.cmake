# Compiles the Fortran modules in `source_dir` into the static library `target`. This file is also
# installed, for projects whose compiler cannot read the installed .mod files.
function(cuesim_add_fortran target source_dir)
  set(module_dir ${CMAKE_CURRENT_BINARY_DIR}/${target}_modules)
  add_library(${target} STATIC ${source_dir}/cuesim_c.f90 ${source_dir}/cuesim.f90)
  set_target_properties(${target} PROPERTIES
    Fortran_MODULE_DIRECTORY ${module_dir}
    POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${module_dir}>)
  # Without this, gfortran makes large locals static, and handlers or processes would share them.
  target_compile_options(${target} PUBLIC $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-frecursive>)
  target_link_libraries(${target} PUBLIC cuesim::cuesim)
endfunction()
