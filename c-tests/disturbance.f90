! Disturbances and alarms from Fortran.
program disturbance_tests
  use, intrinsic :: iso_fortran_env, only: int32, int64, dp => real64
  use checks
  use cuesim
  implicit none
  type(cuesim_scenario) :: scenario
  type(cuesim_plan) :: plan
  type(cuesim_engine) :: engine
  type(cuesim_event) :: event
  integer(int32) :: id, stat

  call scenario%parse(lines("resource r capacity 1;task a duration 6;require a r 1;&
                            &task b duration 5;require b r 1;store s capacity 9 initial 9"))
  call plan%create(scenario)
  call a_task_is_extended_ended_failed_or_dropped()
  call replanning_uses_the_room_that_a_failure_leaves()
  call the_engine_lists_what_a_disturbance_dropped()
  call the_schedules_digest_ignores_records()
  call an_amendment_and_a_measurement_are_repaired_for()
  call an_alarm_rings_until_it_is_removed()
  call engine%free()
  call plan%free()
  call scenario%free()

contains

  !> At time 1, a is running and b waits for the same resource.
  subroutine begin()
    call engine%free()
    call engine%create(plan)
    call engine%advance_to(1.0_dp)
  end subroutine begin

  real(dp) function start_of_b()
    type(cuesim_standing) :: standing
    standing = engine%task_standing(2_int32)
    start_of_b = standing%start
  end function start_of_b

  subroutine a_task_is_extended_ended_failed_or_dropped()
    call begin()
    call engine%extend_task(1_int32, 2.0_dp, "slow")
    call expect_equal(start_of_b(), 8.0_dp, "the repair")
    call engine%end_task_now(1_int32)
    call expect(engine%step(event), "the end")
    call expect_equal(event%key, CUESIM_PHASE_ENDED_EARLY, "how it ended")
    call engine%drop_task(2_int32, cause="needless")
    call engine%fail_task(2_int32, stat=stat)
    call expect_equal(stat, CUESIM_ERROR_STATE, "failing what does not run")
    call engine%export_trace("trace.csv")
    call expect_contains(file_text("trace.csv"), "slow")
    call expect_contains(file_text("trace.csv"), "needless")
  end subroutine a_task_is_extended_ended_failed_or_dropped

  subroutine replanning_uses_the_room_that_a_failure_leaves()
    call begin()
    call engine%fail_task(1_int32, "too hot")
    call engine%replan()
    call expect_equal(start_of_b(), 1.0_dp, "the new plan")
    call engine%add_outage(1_int32, 2.0_dp, 20.0_dp)
    call expect_equal(start_of_b(), 20.0_dp, "after the outage")
    call engine%add_tasks("task c duration 1", id)
    call expect_equal(engine%task_name(id), "c", "the new task")
  end subroutine replanning_uses_the_room_that_a_failure_leaves

  subroutine the_engine_lists_what_a_disturbance_dropped()
    integer(int32), allocatable :: dropped(:)
    call begin()
    call expect(size(engine%dropped()) == 0, "nothing at first")
    call engine%add_outage(1_int32, 8.0_dp, CUESIM_FOREVER)
    allocate (dropped, source=engine%dropped())
    call expect(size(dropped) == 1 .and. all(dropped == 2), "the task that has no room")
  end subroutine the_engine_lists_what_a_disturbance_dropped

  subroutine the_schedules_digest_ignores_records()
    integer(int64) :: before
    call begin()
    before = engine%schedule_digest()
    call engine%observe("volts", 1.0_dp)
    call expect_equal(engine%schedule_digest(), before, "the digest after a record")
    call engine%drop_task(2_int32)
    call expect(engine%schedule_digest() /= before, "the digest after a disturbance")
  end subroutine the_schedules_digest_ignores_records

  subroutine an_amendment_and_a_measurement_are_repaired_for()
    call begin()
    call engine%amend(lines("flow b s -1;store_flow s 1 20 22"), cause="forecast")
    call engine%set_store_level(1_int32, 3.0_dp)
    call expect_equal(start_of_b(), 17.0_dp, "the start that 3 affords")
    call engine%amend("task_priority a 2", stat=stat)
    call expect_equal(stat, CUESIM_ERROR_STATE, "amending what has started")
  end subroutine an_amendment_and_a_measurement_are_repaired_for

  subroutine an_alarm_rings_until_it_is_removed()
    integer(int32) :: output
    call engine%free()
    call engine%create()
    call engine%add_component("output", output)
    call engine%set_polled(output, .true.)
    call engine%add_alarm(output, anchor=1.0_dp, period=10.0_dp, key=7_int64, id=id)
    do while (engine%step(event))
      call expect(event%type == CUESIM_ALARM .and. event%key == 7, "a ring")
      if (event%time > 20) call engine%remove_alarm(id)
    end do
    call expect_equal(engine%now(), 21.0_dp, "the last ring")
  end subroutine an_alarm_rings_until_it_is_removed
end program disturbance_tests
