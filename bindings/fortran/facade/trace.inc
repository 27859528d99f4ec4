  ! Making records, reading them back, and exporting them.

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
