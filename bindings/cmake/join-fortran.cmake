# Writes cuesim.f90 to OUTPUT with the files that it includes in place, as one file for users.
#
#   cmake -DOUTPUT=cuesim.f90 -P join-fortran.cmake

set(source_dir ${CMAKE_CURRENT_LIST_DIR}/../fortran)
file(READ ${source_dir}/cuesim.f90 text)
while(text MATCHES "\n *include \"([^\"]+)\"\n")
  file(READ ${source_dir}/${CMAKE_MATCH_1} part)
  string(REPLACE "${CMAKE_MATCH_0}" "\n${part}\n" text "${text}")
endwhile()
file(WRITE ${OUTPUT} "${text}")
