! With traps on, open windows, empty statistics and NaN raise nothing, and the traps stay on.
program traps_tests
  use, intrinsic :: ieee_arithmetic
  use, intrinsic :: iso_fortran_env, only: int32, dp => real64
  use checks
  use cuesim
  implicit none
  type(cuesim_scenario) :: scenario
  type(cuesim_plan) :: plan
  type(cuesim_engine) :: engine
  type(cuesim_summary) :: summary
  ! gfortran's IEEE modules take no other kind, whatever the default is.
  logical(int32), dimension(size(ieee_usual)) :: before, after, raised
  real(dp) :: nan, infinity, t, t_next
  integer(int32) :: node, stat
  character(200) :: errmsg

  nan = ieee_value(nan, ieee_quiet_nan)
  infinity = ieee_value(infinity, ieee_positive_inf)
  call ieee_set_flag(ieee_usual, .false._int32)
  call ieee_set_halting_mode(ieee_usual, .true._int32)
  call ieee_get_halting_mode(ieee_usual, before)

  call scenario%parse(lines("resource r capacity 1;window r 0 inf;task a duration 2;require a r 1"))
  call scenario%add_task_window(1_int32, 1.0_dp, infinity)
  call plan%create(scenario)
  call engine%create(plan)
  call engine%add_component("node", node)
  call engine%emit(node, nan, stat=stat, errmsg=errmsg)
  call expect_failure(stat, errmsg, CUESIM_ERROR_ARGUMENT, "NaN")
  call engine%observe("kelvin", nan, stat, errmsg)
  call expect_failure(stat, errmsg, CUESIM_ERROR_ARGUMENT, "kelvin")
  call engine%observe("kelvin", 280.0_dp)
  call engine%set_warm_up(100.0_dp)
  summary = engine%summary("kelvin")
  call expect_equal([summary%mean, summary%deviation], [0.0_dp, 0.0_dp], "empty statistics")
  call expect(engine%next_step(5.0_dp, infinity, t, t_next), "a step toward no end")
  call expect_equal(t_next, 1.0_dp, "the landing")
  call engine%run()
  call engine%export_trace("trace.json")
  call engine%free()
  call plan%free()
  call scenario%free()

  call ieee_get_flag(ieee_usual, raised)
  call ieee_get_halting_mode(ieee_usual, after)
  call expect(.not. any(raised), "no flag is raised")
  call expect(all(before .eqv. after), "the traps are as they were")
end program traps_tests
