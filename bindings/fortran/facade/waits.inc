  ! The waits of a process. Each is a function that is true if the wait was met. If it timed out,
  ! or the process was interrupted, pre-empted or cancelled, it is false, which is no error:
  ! `wait_result` says which it was, and so does `stat`. None may be called within an I/O statement.

  !> Reports the status of a wait, and says whether it was met.
  logical function met(status, stat, errmsg)
    integer(int32), intent(in) :: status
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    met = status == CUESIM_OK
    select case (status)
    case (CUESIM_TIMED_OUT, CUESIM_INTERRUPTED, CUESIM_PREEMPTED, CUESIM_CANCELLED)
      if (present(stat)) stat = status
    case default
      call check(status, stat, errmsg)
    end select
  end function met

  recursive logical function engine_sleep(self, delay, stat, errmsg) result(done)
    class(cuesim_engine), intent(in) :: self
    real(real64), intent(in) :: delay
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    done = met(cuesim_sleep(self%handle, delay), stat, errmsg)
  end function engine_sleep

  !> Waits until nothing else is due at the present time.
  recursive logical function engine_yield(self, stat, errmsg) result(done)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    done = met(cuesim_yield(self%handle), stat, errmsg)
  end function engine_yield

  !> Waits for an event for the process's component: of any type, source and key, unless given.
  !> Its payload lasts until the process's next wait.
  recursive logical function engine_receive(self, event, type, source, key, timeout, &
                                            stat, errmsg) result(done)
    class(cuesim_engine), intent(in) :: self
    type(cuesim_event), intent(out) :: event
    integer(int32), intent(in), optional :: type, source
    integer(int64), intent(in), optional :: key
    real(real64), intent(in), optional :: timeout
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    associate (wanted => given(type, CUESIM_ANY_TYPE), sender => given(source, 0_int32), &
               patience => given(timeout, CUESIM_FOREVER))
      if (present(key)) then
        status = cuesim_receive_keyed(self%handle, wanted, sender, key, patience, event)
      else
        status = cuesim_receive(self%handle, wanted, sender, patience, event)
      end if
    end associate
    done = met(status, stat, errmsg)
  end function engine_receive

  !> Waits until another process has ended.
  recursive logical function engine_join(self, process, timeout, stat, errmsg) result(done)
    class(cuesim_engine), intent(in) :: self
    integer(int64), intent(in) :: process
    real(real64), intent(in), optional :: timeout
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    done = met(cuesim_process_join(self%handle, process, given(timeout, CUESIM_FOREVER)), &
               stat, errmsg)
  end function engine_join

  !> Waits for the first condition to be met, and withdraws the others. `which` is its place, or 0.
  recursive logical function engine_wait_any(self, conditions, which, timeout, stat, errmsg) &
    result(done)
    class(cuesim_engine), intent(in) :: self
    type(cuesim_condition), intent(in) :: conditions(:)
    integer(int32), intent(out), optional :: which
    real(real64), intent(in), optional :: timeout
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: place
    place = 0
    done = met(cuesim_wait_any(self%handle, conditions, size(conditions, kind=int64), &
                               given(timeout, CUESIM_FOREVER), place), stat, errmsg)
    if (present(which)) which = place
  end function engine_wait_any

  !> Waits until each condition has been met. Otherwise, units and items go back.
  recursive logical function engine_wait_all(self, conditions, timeout, stat, errmsg) result(done)
    class(cuesim_engine), intent(in) :: self
    type(cuesim_condition), intent(in) :: conditions(:)
    real(real64), intent(in), optional :: timeout
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    done = met(cuesim_wait_all(self%handle, conditions, size(conditions, kind=int64), &
                               given(timeout, CUESIM_FOREVER)), stat, errmsg)
  end function engine_wait_all

  !> Gives the event or item that the last wait's condition at `place` received. False if none.
  logical function engine_received(self, place, event, stat, errmsg) result(found)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: place
    type(cuesim_event), intent(out) :: event
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    status = cuesim_wait_received(self%handle, place, event)
    found = status == CUESIM_OK
    call check_found(status, stat, errmsg)
  end function engine_received

  !> How the running process's last wait ended.
  type(cuesim_wakeup) function engine_wait_result(self, stat, errmsg) result(wakeup)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    wakeup = cuesim_wakeup()
    call check(cuesim_wait_result(self%handle, wakeup), stat, errmsg)
  end function engine_wait_result
