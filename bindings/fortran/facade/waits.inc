  ! The waits of a process. Each is a function that is true if the wait was met. If it timed out,
  ! the process was interrupted, pre-empted or cancelled, or the one that it joins has failed, it is
  ! false, which is no error: `wait_result` says which it was, and so does `stat`. None may be
  ! called within an I/O statement.

  !> Reports the status of a wait, and says whether it was met.
  logical function met(status, stat, errmsg)
    integer(int32), intent(in) :: status
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    met = status == CUESIM_OK
    select case (status)
    case (CUESIM_TIMED_OUT, CUESIM_INTERRUPTED, CUESIM_PREEMPTED, CUESIM_CANCELLED, &
          CUESIM_PROCESS_FAILED)
      if (present(stat)) stat = status
    case default
      call check(status, stat, errmsg)
    end select
  end function met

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
