# Each folder here is one example, in one or more languages. All its programs must print what its
# expected.txt holds, and write the same files. A folder that needs more, such as another library,
# says so in an example.cmake, which is read once the targets example.<file> exist.
# A program in Python is held to the same by a test of its own, which needs PyPI's packages.

file(GLOB outputs CONFIGURE_DEPENDS */expected.txt)
foreach(expected IN LISTS outputs)
  cmake_path(GET expected PARENT_PATH folder)
  cmake_path(GET folder FILENAME example)
  list(TRANSFORM CUESIM_PROGRAM_PATTERNS PREPEND ${folder}/ OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${folder} ${patterns})
  set(programs)
  foreach(source IN LISTS sources)
    cuesim_add_program(example.${source} ${folder}/${source})
    list(APPEND programs $<TARGET_FILE:example.${source}>)
  endforeach()
  include(${folder}/example.cmake OPTIONAL)
  if(programs)
    cuesim_add_script_test(example.${example} examples.py ${folder} ${programs})
  endif()
  file(GLOB scripts CONFIGURE_DEPENDS ${folder}/*.py)
  if(scripts AND CUESIM_PYTHON)
    cuesim_add_python_test(example.${example}.py
      ${PROJECT_SOURCE_DIR}/tests/examples.py ${folder} ${scripts} ${programs})
  endif()
endforeach()
