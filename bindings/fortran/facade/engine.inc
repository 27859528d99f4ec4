  ! Making and freeing an engine, and its clock and limits.

  !> Without a plan, the engine has no timeline. The seed is 0 unless given.
  subroutine engine_create(self, plan, seed, stat, errmsg)
    class(cuesim_engine), intent(inout) :: self
    type(cuesim_plan), intent(in), optional :: plan
    integer(int64), intent(in), optional :: seed
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. vacant(self, stat, errmsg)) return
    if (.not. usable(plan, "plan", stat, errmsg)) return
    call check(cuesim_engine_create(handle_or_null(plan), given(seed, 0_int64), self%handle), &
               stat, errmsg)
    call add_callbacks(self)
  end subroutine engine_create

  !> Completes an engine that has just been given its handle, if it has.
  subroutine add_callbacks(self)
    class(cuesim_engine), intent(inout) :: self
    if (.not. c_associated(self%handle)) return
    allocate (self%handlers)
    allocate (self%handlers%slots(first_slot:0))
  end subroutine add_callbacks

  recursive subroutine engine_free(self, stat, errmsg)
    class(cuesim_engine), intent(inout) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    status = cuesim_engine_free(self%handle)
    if (status == CUESIM_OK .and. c_associated(self%handle)) deallocate (self%handlers)
    call check_freed(self, status, stat, errmsg)
  end subroutine engine_free

  real(real64) function engine_now(self, stat, errmsg) result(time)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    time = 0
    call check(cuesim_engine_now(self%handle, time), stat, errmsg)
  end function engine_now

  type(cuesim_counts) function engine_counts(self, stat, errmsg) result(counts)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    counts = cuesim_counts()
    call check(cuesim_engine_counts(self%handle, counts), stat, errmsg)
  end function engine_counts

  subroutine engine_set_time_limit(self, time, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    real(real64), intent(in) :: time
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_engine_set_time_limit(self%handle, time), stat, errmsg)
  end subroutine engine_set_time_limit

  subroutine engine_set_event_limit(self, count, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int64), intent(in) :: count
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_engine_set_event_limit(self%handle, count), stat, errmsg)
  end subroutine engine_set_event_limit

  subroutine engine_set_stack_size(self, bytes, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int64), intent(in) :: bytes
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_engine_set_stack_size(self%handle, bytes), stat, errmsg)
  end subroutine engine_set_stack_size
