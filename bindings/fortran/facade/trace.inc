  ! Making records, reading them back, and exporting them.

  subroutine engine_observe(self, label, value, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in) :: label
    real(real64), intent(in) :: value
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_trace_observe(self%handle, c_text(label), value), stat, errmsg)
  end subroutine engine_observe

  !> As CSV or for Perfetto, by the extension: `.csv` or `.json`.
  subroutine engine_export_trace(self, path, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in) :: path
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_trace_export(self%handle, c_text(path)), stat, errmsg)
  end subroutine engine_export_trace

  !> The run so far, as one `.html` page.
  subroutine engine_write_report(self, path, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in) :: path
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_report_write(self%handle, c_text(path)), stat, errmsg)
  end subroutine engine_write_report

  integer(int64) function engine_record_count(self, stat, errmsg) result(count)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    count = 0
    call check(cuesim_trace_count(self%handle, count), stat, errmsg)
  end function engine_record_count

  !> The text of one of the `labels` from `read_trace`.
  function engine_record_label(self, label, stat, errmsg) result(text)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: label
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: text
    type(text_reply) :: r
    do while (incomplete(r))
      r%status = cuesim_trace_label(self%handle, label, r%buffer, r%capacity, r%length)
    end do
    call take_text(r, text, stat, errmsg)
  end function engine_record_label

  subroutine set_recording_default(self, on, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    logical, intent(in) :: on
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_trace_set_recording(self%handle, c_flag(on)), stat, errmsg)
  end subroutine set_recording_default

  subroutine set_recording_other(self, on, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    logical(other_logical), intent(in) :: on
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call set_recording_default(self, logical(on), stat, errmsg)
  end subroutine set_recording_other

  subroutine filter_trace_default(self, kind, pattern, keep, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: kind
    character(*), intent(in) :: pattern
    logical, intent(in) :: keep
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_trace_filter(self%handle, kind, c_text(pattern), c_flag(keep)), stat, errmsg)
  end subroutine filter_trace_default

  subroutine filter_trace_other(self, kind, pattern, keep, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: kind
    character(*), intent(in) :: pattern
    logical(other_logical), intent(in) :: keep
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call filter_trace_default(self, kind, pattern, logical(keep), stat, errmsg)
  end subroutine filter_trace_other

  subroutine engine_stream_trace(self, path, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in) :: path
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_trace_stream(self%handle, c_text(path)), stat, errmsg)
  end subroutine engine_stream_trace

  subroutine engine_flush_trace(self, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_trace_flush(self%handle), stat, errmsg)
  end subroutine engine_flush_trace

  subroutine engine_detach_trace(self, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_trace_detach(self%handle), stat, errmsg)
  end subroutine engine_detach_trace

  subroutine engine_set_warm_up(self, time, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    real(real64), intent(in) :: time
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_trace_set_warm_up(self%handle, time), stat, errmsg)
  end subroutine engine_set_warm_up

  type(cuesim_summary) function engine_summary(self, label, stat, errmsg) result(summary)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in) :: label
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    summary = cuesim_summary()
    call check(cuesim_trace_summary(self%handle, c_text(label), summary), stat, errmsg)
  end function engine_summary

  !> Makes a record of a kind among `CUESIM_RECORD_*`, at the present time unless one is given.
  subroutine engine_record(self, kind, label, value, time, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: kind
    character(*), intent(in) :: label
    real(real64), intent(in) :: value
    real(real64), intent(in), optional :: time
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    if (present(time)) then
      status = cuesim_trace_record_at(self%handle, kind, c_text(label), value, time)
    else
      status = cuesim_trace_record(self%handle, kind, c_text(label), value)
    end if
    call check(status, stat, errmsg)
  end subroutine engine_record

  !> The records as columns: all of them, or `count` after the first `skip`. `order` is one of
  !> `CUESIM_ORDER_*`, by default that of insertion.
  subroutine engine_read_trace(self, times, kinds, labels, values, order, skip, count, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    real(real64), allocatable, intent(out) :: times(:), values(:)
    integer(int32), allocatable, intent(out) :: kinds(:), labels(:)
    integer(int32), intent(in), optional :: order
    integer(int64), intent(in), optional :: skip, count
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    integer(int64) :: total, skipped, rows, room
    total = 0
    status = cuesim_trace_count(self%handle, total)
    skipped = given(skip, 0_int64)
    rows = given(count, max(total - max(skipped, 0_int64), 0_int64))
    ! The library refuses a count beyond the trace before it writes anything.
    room = min(rows, total)
    allocate (times(room), kinds(room), labels(room), values(room))
    if (status == CUESIM_OK) then
      status = cuesim_trace_read(self%handle, given(order, CUESIM_ORDER_INSERTION), skipped, rows, &
                                 times, kinds, labels, values)
    end if
    if (status /= CUESIM_OK) then
      deallocate (times, kinds, labels, values)
      allocate (times(0), kinds(0), labels(0), values(0))
    end if
    call check(status, stat, errmsg)
  end subroutine engine_read_trace
