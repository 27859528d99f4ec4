! Meets an error without asking for `stat`.
program missing_file
  use cuesim, only: cuesim_scenario
  implicit none
  type(cuesim_scenario) :: scenario

  call scenario%load("missing.scn")
  print "(a)", "went on"
end program missing_file
