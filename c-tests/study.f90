! Studies from Fortran: models of both forms, results, failures, and sharing the work.
module study_models
  use, intrinsic :: iso_fortran_env, only: int32, int64, dp => real64
  use cuesim
  implicit none
  public

  !> Fails every so many replications.
  type, extends(cuesim_model_object) :: flaky
    integer(int64) :: period
  contains
    procedure :: run => run_flaky
  end type flaky

contains

  recursive subroutine draw(replication)
    type(cuesim_replication), intent(inout) :: replication
    type(cuesim_stream) :: random
    random = replication%engine%random()
    call replication%engine%run()
    call replication%record("end", replication%engine%now() + random%uniform(0.0_dp, 1.0_dp))
  end subroutine draw

  recursive subroutine run_flaky(self, replication)
    class(flaky), intent(in) :: self
    type(cuesim_replication), intent(inout) :: replication
    if (mod(replication%number, self%period) == 0) call replication%fail(77_int32)
    call replication%engine%free()
  end subroutine run_flaky

  recursive subroutine shifted(replication)
    type(cuesim_replication), intent(inout) :: replication
    call replication%record("y", replication%engine%now()*replication%point() + replication%block())
  end subroutine shifted

  logical function before_half(finished, total)
    integer(int64), intent(in) :: finished, total
    before_half = finished < total/2
  end function before_half
end module study_models

program study_tests
  use checks
  use study_models
  implicit none
  type(cuesim_scenario) :: scenario
  type(cuesim_plan) :: plan
  type(cuesim_study) :: study
  type(cuesim_study_totals) :: totals

  call scenario%parse("task a duration 5")
  call plan%create(scenario)
  call results_are_the_same_however_the_work_is_shared()
  call a_failure_leaves_the_other_results()
  call progress_or_the_host_cancels()
  call design_points_branch_and_are_compared()
  call study%free()
  call plan%free()
  call scenario%free()

contains

  subroutine begin()
    call study%free()
    call study%create(20_int64, plan, seed=2_int64)
  end subroutine begin

  subroutine results_are_the_same_however_the_work_is_shared()
    type(cuesim_estimate) :: wide, narrow
    integer(int64), allocatable :: numbers(:)
    real(dp), allocatable :: values(:)
    call begin()
    call study%run(draw, threads=3_int32)
    call study%export_table("whole.csv")
    call begin()
    call study%run(draw, first=11_int64)
    associate (rest => study%pack())
      call begin()
      call study%run(draw, last=10_int64)
      call study%merge(rest)
    end associate
    call study%export_table("shared.csv")
    call expect_equal(file_text("shared.csv"), file_text("whole.csv"), "the table")
    wide = study%estimate(study%result_name(1_int32))
    narrow = study%estimate("end", confidence=0.5_dp)
    call expect(5 < wide%low .and. wide%low < narrow%low .and. wide%high < 6, "the intervals")
    call study%column("end", numbers, values)
    call expect(numbers(20) == 20 .and. maxval(values) == wide%maximum, "the column")
  end subroutine results_are_the_same_however_the_work_is_shared

  subroutine a_failure_leaves_the_other_results()
    integer(int32) :: stat
    character(200) :: errmsg
    call begin()
    call study%run(flaky(period=8), threads=2_int32, stat=stat, errmsg=errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_HANDLER, "8")
    call expect_equal(sum(study%failures()), 8 + 16, "the failures")
    call expect_contains(study%failure(16_int64), "77")
    totals = study%counts()
    call expect_equal(totals%succeeded, 18, "the others")
  end subroutine a_failure_leaves_the_other_results

  subroutine progress_or_the_host_cancels()
    call begin()
    call study%run(draw, progress=before_half)
    totals = study%counts()
    call expect_equal(totals%succeeded, 10, "half of them")
    call begin()
    call study%run(flaky(period=99), progress=before_half, last=19_int64)
    totals = study%counts()
    call expect(totals%cancelled == 1 .and. totals%succeeded < 19, "a model with parameters")
    call begin()
    call study%cancel()
    call study%run(draw)
    totals = study%counts()
    call expect_equal(totals%succeeded, 0, "none of them")
  end subroutine progress_or_the_host_cancels

  subroutine design_points_branch_and_are_compared()
    type(cuesim_engine) :: warm
    type(cuesim_estimate) :: y
    integer(int32) :: high
    call begin()
    call study%add_point("low")
    call study%add_point("high", id=high)
    call warm%create()
    call warm%advance_to(100.0_dp)
    call study%branch_from(warm)
    call warm%free()
    call study%run(shifted, threads=2_int32)
    call expect_equal(study%last_run_count(), 40, "both points ran")
    call expect_equal(study%point_name(study%point_count()), "high", "the last point")
    y = study%estimate_at("y", high)
    call expect(y%minimum == 201 .and. y%maximum == 220, "the blocks of one point")
    y = study%difference("y", high, baseline=1_int32)
    call expect(y%low == 100 .and. y%high == 100, "the paired interval")
    call study%write_report("study.html")
    call expect_contains(file_text("study.html"), "Paired differences from low")
  end subroutine design_points_branch_and_are_compared
end program study_tests
