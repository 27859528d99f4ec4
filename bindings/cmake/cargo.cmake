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
set(CUESIM_ARCHIVE ${CUESIM_CARGO_TARGET_DIR}/${profile_dir}/libcuesim.a)
set(CUESIM_COMMAND ${CUESIM_CARGO_TARGET_DIR}/${profile_dir}/cuesim)

# Make does not pass its job server on to this command, and Cargo would warn about that.
add_custom_target(cuesim_cargo
  COMMAND ${CMAKE_COMMAND} -E env --unset=MAKEFLAGS --unset=MFLAGS
    ${CUESIM_CARGO} build --locked --profile ${CUESIM_CARGO_PROFILE}
    --target-dir ${CUESIM_CARGO_TARGET_DIR} $<$<NOT:$<BOOL:${CUESIM_CLI}>>:--no-default-features>
  BYPRODUCTS ${CUESIM_ARCHIVE}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
