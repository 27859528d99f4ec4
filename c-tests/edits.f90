! Operators' edits from Fortran: dates, mending, the change cost and the freeze time.
program edits_tests
  use, intrinsic :: iso_fortran_env, only: int32, int64, dp => real64
  use checks
  use cuesim
  implicit none
  ! To place b, which is worth 5, the greedy plan's a has to move.
  character(*), parameter :: rivals = "epoch 100 2027-03-01T06:00;resource dish capacity 1;&
    &task a duration 6;require a dish 1;task b duration 5;task_window b 0 5;require b dish 1"
  type(cuesim_scenario) :: scenario

  call scenario%parse(lines(rivals))
  call a_mended_plan_keeps_its_pin_in_a_file_with_dates()
  call expect_equal(placed_after_a_replan(2.0_dp, 0.0_dp), 2, "cheap changes")
  call expect_equal(placed_after_a_replan(3.0_dp, 0.0_dp), 1, "dear changes")
  call expect_equal(placed_after_a_replan(2.0_dp, 1.0_dp), 1, "a frozen start")
  call scenario%free()

contains

  subroutine a_mended_plan_keeps_its_pin_in_a_file_with_dates()
    type(cuesim_plan) :: plan
    type(cuesim_placement) :: placement
    integer :: unit
    open (newunit=unit, file="edited.csv", action="write")
    write (unit, "(a)") "task,status,start,end,pin", "a,placed,0,6", "b,placed,0,5,yes"
    close (unit)
    call plan%mend(scenario, "edited.csv")
    placement = plan%placement(1_int32)
    call expect(placement%start == 5 .and. placement%pinned == 0, "a has made way")
    call plan%save_with_dates("dated.csv")
    call expect_contains(file_text("dated.csv"), "2027-03-01T06:00:05Z,,yes")
    call plan%free()
  end subroutine a_mended_plan_keeps_its_pin_in_a_file_with_dates

  integer(int32) function placed_after_a_replan(cost, freeze) result(placed)
    real(dp), intent(in) :: cost, freeze
    type(cuesim_planner) :: planner
    type(cuesim_plan) :: greedy, replanned
    type(cuesim_engine) :: engine
    type(cuesim_figures) :: figures
    call planner%create()
    call planner%set_effort(0_int64)
    call greedy%create(scenario, planner)
    call engine%create(greedy)
    call planner%set_effort(5_int64)
    call planner%set_change_cost(cost)
    call planner%set_freeze(freeze)
    call engine%replan(planner)
    call engine%get_plan(replanned)
    figures = replanned%summary()
    placed = figures%tasks_placed
    call replanned%free()
    call engine%free()
    call greedy%free()
    call planner%free()
  end function placed_after_a_replan
end program edits_tests
