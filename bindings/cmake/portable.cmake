# A toolchain file, with which all that CMake and Cargo link runs on glibc 2.17 and later.
#
#   cmake -B build --toolchain bindings/cmake/portable.cmake [-DCUESIM_ARCH=aarch64]
#
# It needs `python-zig`, from PyPI's ziglang, and GCC and Rust's standard library for the processor.

set(CUESIM_ARCH ${CMAKE_HOST_SYSTEM_PROCESSOR} CACHE STRING "The processor: x86_64 or aarch64")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CUESIM_ARCH CUESIM_ZIG CUESIM_GCC)
if(NOT CUESIM_ARCH MATCHES "^(x86_64|aarch64)$")
  message(FATAL_ERROR "A portable build is for x86_64 or aarch64, not for '${CUESIM_ARCH}'")
endif()

# The oldest glibc that Rust's standard library supports.
set(CUESIM_ZIG_TARGET ${CUESIM_ARCH}-linux-gnu.2.17)
set(CUESIM_CARGO_TARGET ${CUESIM_ARCH}-unknown-linux-gnu)

# A fused multiply-add rounds only once, so aarch64 would get other results than x86-64.
set(CMAKE_C_FLAGS_INIT -ffp-contract=off)
set(CMAKE_Fortran_FLAGS_INIT -ffp-contract=off)

if(CUESIM_ARCH STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
  set(gnu_prefix "")
  # Debian's Python.h includes a header from there. glibc's own are found first, among zig's.
  string(APPEND CMAKE_C_FLAGS_INIT " -idirafter /usr/include")
else()
  set(gnu_prefix ${CUESIM_ARCH}-linux-gnu-)
  set(CMAKE_SYSTEM_NAME Linux)
  set(CMAKE_SYSTEM_PROCESSOR ${CUESIM_ARCH})
  # Where there is none, this keeps CMake from taking the build machine's own.
  find_program(CMAKE_Fortran_COMPILER ${gnu_prefix}gfortran NO_CACHE)
endif()

find_program(CUESIM_ZIG python-zig HINTS ${CMAKE_CURRENT_LIST_DIR}/../../build/tools/bin)
if(NOT CUESIM_ZIG)
  message(FATAL_ERROR "A portable build needs python-zig, from `pip install ziglang`")
endif()
find_program(CUESIM_GCC ${gnu_prefix}gcc REQUIRED)
find_program(CUESIM_GNU_LD ${gnu_prefix}ld.bfd REQUIRED)
foreach(tool ar objcopy ranlib strip)
  string(TOUPPER CMAKE_${tool} variable)
  find_program(${variable} ${gnu_prefix}${tool} REQUIRED)
endforeach()

execute_process(COMMAND ${CUESIM_GCC} -print-file-name=libgcc_s.so.1
  OUTPUT_VARIABLE CUESIM_LIBGCC OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(CMAKE_C_COMPILER ${CMAKE_BINARY_DIR}/zig/${CUESIM_ZIG_TARGET}-cc)
configure_file(${CMAKE_CURRENT_LIST_DIR}/zig-cc.in ${CMAKE_C_COMPILER} @ONLY)
set(CMAKE_C_STANDARD_LIBRARIES_INIT -lgcc_s)
# zig's linker writes no list of its inputs.
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
