# The target cuesim_cargo, which runs Cargo. It makes CUESIM_ARCHIVE and, if asked, CUESIM_COMMAND.

find_program(CUESIM_CARGO cargo HINTS ENV CARGO_HOME $ENV{HOME}/.cargo PATH_SUFFIXES bin)
if(NOT CUESIM_CARGO)
  message(FATAL_ERROR "Building cuesim needs Rust's cargo: see https://rustup.rs")
endif()

if(DEFINED ENV{CARGO_TARGET_DIR})
  file(REAL_PATH "$ENV{CARGO_TARGET_DIR}" target_dir BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
elseif(PROJECT_IS_TOP_LEVEL)
  set(target_dir ${PROJECT_SOURCE_DIR}/target)
else()
  set(target_dir ${PROJECT_BINARY_DIR}/cargo)
endif()
set(CUESIM_CARGO_TARGET_DIR ${target_dir} CACHE PATH "Where Cargo builds")
set(CUESIM_CARGO_PROFILE release CACHE STRING "Cargo's profile: release or dev")
option(CUESIM_CLI "Build the cuesim command" ${PROJECT_IS_TOP_LEVEL})

string(REGEX REPLACE "^dev$" debug profile_dir ${CUESIM_CARGO_PROFILE})
set(cargo_options --locked --profile ${CUESIM_CARGO_PROFILE} --target-dir ${CUESIM_CARGO_TARGET_DIR})
# Make does not pass its job server on to Cargo, which would warn about that.
set(cargo_environment --unset=MAKEFLAGS --unset=MFLAGS)

# A toolchain file may name Rust's target. Cargo then links with CMake's C compiler. It finds that
# on PATH, since it would build everything again for each build folder that gave another full path.
if(CUESIM_CARGO_TARGET)
  cmake_path(GET CMAKE_C_COMPILER FILENAME linker)
  cmake_path(GET CMAKE_C_COMPILER PARENT_PATH linker_dir)
  # These flags spare the build scripts, and replace the user's, which are for this machine.
  list(APPEND cargo_environment
    "PATH=$ENV{PATH}:${linker_dir}" CARGO_ENCODED_RUSTFLAGS=-Clinker=${linker})
  list(APPEND cargo_options --target ${CUESIM_CARGO_TARGET})
  string(PREPEND profile_dir ${CUESIM_CARGO_TARGET}/)
endif()

set(CUESIM_ARCHIVE ${CUESIM_CARGO_TARGET_DIR}/${profile_dir}/libcuesim.a)
set(CUESIM_COMMAND ${CUESIM_CARGO_TARGET_DIR}/${profile_dir}/cuesim)

add_custom_target(cuesim_cargo
  COMMAND ${CMAKE_COMMAND} -E env ${cargo_environment} ${CUESIM_CARGO} build ${cargo_options}
    $<$<NOT:$<BOOL:${CUESIM_CLI}>>:--no-default-features>
  BYPRODUCTS ${CUESIM_ARCHIVE}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
