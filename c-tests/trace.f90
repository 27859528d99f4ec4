! Traces from Fortran: records, columns, filters, summaries and files.
program trace_tests
  use, intrinsic :: iso_fortran_env, only: int32, int64, dp => real64
  use checks
  use cuesim
  implicit none
  type(cuesim_engine) :: engine
  real(dp), allocatable :: times(:), values(:)
  integer(int32), allocatable :: kinds(:), labels(:)
  integer(int32) :: stat
  character(200) :: errmsg

  call each_element_of_an_array_has_a_label()
  call records_come_back_as_columns()
  call filters_drop_records()
  call summaries_skip_the_warm_up()
  call a_tracked_label_needs_no_records()
  call a_stream_holds_what_an_export_does()
  call a_detached_stream_gets_no_more()
  call engine%free()
  deallocate (times, values, kinds, labels)

contains

  subroutine each_element_of_an_array_has_a_label()
    real(dp) :: grid(2, 2)
    grid = reshape([1.0_dp, 2.0_dp, 3.0_dp, 4.0_dp], [2, 2])
    call begin()
    call engine%observe_array("row  ", grid(2, :))
    associate (second => engine%summary("row[2]"))
      call expect_equal(second%last, 4.0_dp, "the second element")
    end associate
  end subroutine each_element_of_an_array_has_a_label

  subroutine begin()
    call engine%free()
    call engine%create()
    call engine%observe("kelvin  ", 280.0_dp)
    call engine%advance_to(10.0_dp)
    call engine%record(CUESIM_RECORD_STATE, "mode", 2.0_dp)
    call engine%record(CUESIM_RECORD_WARNING, "late", 3.0_dp, time=5.0_dp)
  end subroutine begin

  subroutine records_come_back_as_columns()
    call begin()
    call engine%read_trace(times, kinds, labels, values)
    call expect_equal(times, [0.0_dp, 10.0_dp, 5.0_dp], "the times")
    call expect_equal(engine%record_label(labels(1)), "kelvin", "a label")
    call engine%read_trace(times, kinds, labels, values, order=CUESIM_ORDER_TIME, skip=1_int64)
    call expect_equal(values, [3.0_dp, 2.0_dp], "the values by time")
    call expect_equal(kinds(1), CUESIM_RECORD_WARNING, "a kind")
    call engine%read_trace(times, kinds, labels, values, count=9_int64, stat=stat)
    call expect(stat == CUESIM_ERROR_ARGUMENT .and. size(times) == 0, "reading past the end")
  end subroutine records_come_back_as_columns

  subroutine filters_drop_records()
    call begin()
    call engine%filter_trace(CUESIM_RECORD_ANY, "kel*", keep=.false.)
    call engine%observe("kelvin", 1.0_dp)
    call engine%observe("volts", 1.0_dp)
    call engine%set_recording(.false.)
    call engine%observe("volts", 2.0_dp)
    call expect_equal(engine%record_count(), 4, "the records")
  end subroutine filters_drop_records

  subroutine summaries_skip_the_warm_up()
    type(cuesim_summary) :: summary
    call begin()
    call engine%set_warm_up(10.0_dp)
    summary = engine%summary("kelvin")
    call expect(summary%count == 0 .and. summary%mean == 0, "an empty summary, under traps")
    call engine%observe("kelvin", 300.0_dp)
    summary = engine%summary("kelvin")
    call expect(summary%count == 1 .and. summary%mean == 300, "one value")
  end subroutine summaries_skip_the_warm_up

  subroutine a_stream_holds_what_an_export_does()
    call begin()
    call engine%stream_trace("stream.csv")
    call engine%observe("volts", 1.5_dp)
    call engine%flush_trace()
    call engine%export_trace("export.csv")
    call expect_equal(file_text("stream.csv"), file_text("export.csv"), "the stream")
    call expect_contains(file_text("export.csv"), "10,observation,volts,1.5")
    call engine%write_report("report.html")
    call expect_contains(file_text("report.html"), "volts")
    call engine%export_trace("nowhere/trace.csv", stat, errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_IO, "nowhere")
  end subroutine a_stream_holds_what_an_export_does

  subroutine a_detached_stream_gets_no_more()
    call begin()
    call engine%stream_trace("detached.csv")
    call engine%flush_trace()
    call engine%export_trace("before.csv")
    call engine%detach_trace()
    call engine%observe("volts", 1.5_dp)
    call engine%flush_trace()
    call expect_equal(file_text("detached.csv"), file_text("before.csv"), "the file")
    call expect_equal(engine%record_count(), 4, "the records")
  end subroutine a_detached_stream_gets_no_more

  subroutine a_tracked_label_needs_no_records()
    type(cuesim_batch_estimate) :: means
    call begin()
    call engine%track("kelvin")
    call engine%set_recording(.false.)
    call engine%observe("kelvin", 300.0_dp)
    call engine%advance_to(40.0_dp)
    call expect(engine%quantile("kelvin", 0.5_dp) == 280, "the median by count")
    call expect_equal(engine%histogram("kelvin", [290.0_dp], CUESIM_WEIGHT_TIME), &
                      [10.0_dp, 30.0_dp], "the time on each side")
    means = engine%batch_means("kelvin", CUESIM_WEIGHT_TIME, confidence=0.9_dp)
    call expect(abs(means%mean - 295) < 1e-9_dp .and. means%correlated == 1, "the batch means")
  end subroutine a_tracked_label_needs_no_records
end program trace_tests
