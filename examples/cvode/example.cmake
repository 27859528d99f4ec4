find_library(CUESIM_CVODE sundials_cvode REQUIRED)
target_link_libraries(example.battery.c PRIVATE ${CUESIM_CVODE})

# SUNDIALS 7 moved its common part to a library of its own.
find_library(CUESIM_SUNDIALS_CORE sundials_core)
if(CUESIM_SUNDIALS_CORE)
  target_link_libraries(example.battery.c PRIVATE ${CUESIM_SUNDIALS_CORE})
endif()
