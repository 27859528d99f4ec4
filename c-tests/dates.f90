! Dates, a time step, a horizon and pins, from Fortran.
program dates_tests
  use, intrinsic :: iso_fortran_env, only: int32, dp => real64
  use checks
  use cuesim
  implicit none
  type(cuesim_scenario) :: scenario
  type(cuesim_plan) :: plan
  type(cuesim_engine) :: engine
  character(40) :: padded = "1 Mar 2027 06:00:00"

  call scenario%parse(lines("resource r capacity 1;task a duration 2min;task b duration 1d;&
                            &task c duration 1d;task d duration 1d;require d r 1"))
  call scenario%set_epoch_date("2027-03-01T00:00Z")
  call scenario%set_time_step(60.0_dp)
  call scenario%set_horizon(86400.0_dp)
  call scenario%set_pin(1_int32, scenario%to_clock(padded))
  call scenario%set_task_needs_option(2_int32)
  call scenario%set_task_needs_window(3_int32)
  call scenario%set_resource_needs_window(1_int32)
  call expect_equal(scenario%time_step(), 60.0_dp, "the time step")
  call expect_equal(scenario%horizon(), 86400.0_dp, "the horizon")
  call expect_equal(scenario%to_date(90.0_dp), "2027-03-01T00:01:30Z", "a date")
  call plan%create(scenario)
  call engine%create(plan)
  call engine%run()
  call expect_equal(engine%to_date(engine%now()), "2027-03-01T06:02:00Z", "the only task's end")
  call expect_equal(engine%to_clock(padded), 21600.0_dp, "the clock at a date")
  call engine%free()
  call plan%free()
  call scenario%free()
end program dates_tests
