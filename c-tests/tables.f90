! A run's tables from Fortran.
program table_tests
  use, intrinsic :: iso_fortran_env, only: int32, dp => real64
  use checks
  use cuesim
  implicit none
  type(cuesim_scenario) :: scenario
  type(cuesim_plan) :: plan
  type(cuesim_engine) :: engine
  integer(int32) :: stat
  character(200) :: message

  call scenario%parse(lines("epoch 2027-03-01T06:00;store s capacity 9;task a duration 6;&
                            &change a s 2 at end"))
  call plan%create(scenario)
  call engine%create(plan)
  call engine%advance_to(1.0_dp)
  call engine%extend_task(1_int32, 0.5_dp, "slow")

  call engine%export_table(CUESIM_TABLE_CHANGES, "changes.csv")
  call expect_contains(file_text("changes.csv"), "1,1,a,extended,extend,a,slow,,,0,6,0,6.5,")
  call engine%export_table(CUESIM_TABLE_LEVELS, "levels.csv")
  call expect_contains(file_text("levels.csv"), "6.5,s,2,9,0,0,,2027-03-01 06:00:06.500")
  call engine%export_table(CUESIM_TABLE_TASKS, "tasks.txt", stat=stat, errmsg=message)
  call expect_failure(stat, message, CUESIM_ERROR_ARGUMENT, "must end in .csv")

  call engine%free()
  call plan%free()
  call scenario%free()
end program table_tests
