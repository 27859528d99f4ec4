# The target cuesim_static_library, which makes CUESIM_STATIC_LIBRARY from Cargo's archive.
#
# Cargo's archive defines the whole of Rust's runtime, with its own `cbrt`, `fmod`, `__divdc3` and
# more. A linker would take those in place of the host's, or find them twice beside another Rust
# library. So the archive is linked into one object, in which only the C API stays global.

# GNU's linker, whichever the project uses: in the object that lld makes, a panic cannot unwind.
find_program(CUESIM_GNU_LD NAMES ${CMAKE_LINKER}.bfd ld.bfd)
if(NOT CUESIM_GNU_LD OR NOT CMAKE_OBJCOPY)
  message(FATAL_ERROR "Building cuesim needs ld.bfd and objcopy, from GNU binutils")
endif()

set(CUESIM_STATIC_LIBRARY ${PROJECT_BINARY_DIR}/libcuesim.a)
set(object ${PROJECT_BINARY_DIR}/cuesim.o)

# The linker keeps what the header's functions reach, and the initialisers and finalisers.
set(header ${PROJECT_SOURCE_DIR}/include/cuesim.h)
set(roots ${PROJECT_BINARY_DIR}/cuesim.roots)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(STRINGS ${header} prototypes REGEX "^[a-z][a-z0-9_ ]*[ *]cuesim_[a-z0-9_]+\\(")
string(REGEX MATCHALL "cuesim_[a-z0-9_]+\\(" functions "${prototypes}")
list(TRANSFORM functions REPLACE "(.+)\\(" "--undefined=\\1\n")
string(CONCAT options ${functions})
file(CONFIGURE OUTPUT ${roots} CONTENT "${options}")

# Unoptimised code has a section for each of some 80,000 functions, and the linker for aarch64 takes
# minutes to write so many. Optimised code keeps its sections, for a host's --gc-sections.
set(layout "")
if(CUESIM_CARGO_PROFILE STREQUAL dev)
  set(layout --script=${CMAKE_CURRENT_LIST_DIR}/merge-sections.ld)
endif()

set(edits --wildcard --keep-global-symbol=cuesim_*
  # Every Rust library has a COMDAT group of the same name, of which a linker would keep only one.
  --remove-section=.group
  # Bitcode, which serves only Rust's own link-time optimisation.
  --remove-section=.llvmbc --remove-section=.llvmcmd
  # The discarded code leaves its undefined names behind, and they would draw in parts of libc that
  # a static link warns of. The names of functions stay, for debuggers and profilers.
  --strip-unneeded-symbol=* --strip-unneeded-symbol=!cuesim_*
  --strip-unneeded-symbol=!_ZN* --strip-unneeded-symbol=!_R*
  $<$<CONFIG:Release>:--strip-debug>)

add_custom_command(OUTPUT ${CUESIM_STATIC_LIBRARY}
  COMMAND ${CUESIM_GNU_LD} --relocatable --gc-sections -z noexecstack ${layout} @${roots}
    --whole-archive ${CUESIM_ARCHIVE} -o ${object}
  COMMAND ${CMAKE_OBJCOPY} ${edits} ${object}
  COMMAND ${CMAKE_COMMAND} -E rm -f ${CUESIM_STATIC_LIBRARY}
  COMMAND ${CMAKE_AR} rcs ${CUESIM_STATIC_LIBRARY} ${object}
  COMMAND ${CMAKE_COMMAND} -E rm ${object}
  DEPENDS ${CUESIM_ARCHIVE} ${roots}
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(cuesim_static_library ALL DEPENDS ${CUESIM_STATIC_LIBRARY})
add_dependencies(cuesim_static_library cuesim_cargo)
