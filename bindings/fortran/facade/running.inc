  ! The ways to run an engine. They are recursive because a handler may run another engine.

  recursive subroutine engine_run(self, outcome, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    type(cuesim_outcome), intent(out), optional :: outcome
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(cuesim_outcome) :: ending
    call check(cuesim_engine_run(self%handle, ending), stat, errmsg)
    if (present(outcome)) outcome = ending
  end subroutine engine_run

  recursive subroutine engine_run_events(self, count, outcome, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int64), intent(in) :: count
    type(cuesim_outcome), intent(out), optional :: outcome
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(cuesim_outcome) :: ending
    call check(cuesim_engine_run_events(self%handle, count, ending), stat, errmsg)
    if (present(outcome)) outcome = ending
  end subroutine engine_run_events

  recursive subroutine engine_run_process(self, process, outcome, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int64), intent(in) :: process
    type(cuesim_outcome), intent(out), optional :: outcome
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(cuesim_outcome) :: ending
    call check(cuesim_engine_run_process(self%handle, process, ending), stat, errmsg)
    if (present(outcome)) outcome = ending
  end subroutine engine_run_process

  recursive subroutine engine_advance_to(self, time, outcome, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    real(real64), intent(in) :: time
    type(cuesim_outcome), intent(out), optional :: outcome
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(cuesim_outcome) :: ending
    call check(cuesim_engine_advance_to(self%handle, time, ending), stat, errmsg)
    if (present(outcome)) outcome = ending
  end subroutine engine_advance_to

  recursive subroutine engine_advance_by(self, duration, outcome, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    real(real64), intent(in) :: duration
    type(cuesim_outcome), intent(out), optional :: outcome
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(cuesim_outcome) :: ending
    call check(cuesim_engine_advance_by(self%handle, duration, ending), stat, errmsg)
    if (present(outcome)) outcome = ending
  end subroutine engine_advance_by

  !> Delivers one event and also returns it. False if there was none.
  recursive logical function engine_step(self, event, outcome, stat, errmsg) result(delivered)
    class(cuesim_engine), intent(in) :: self
    type(cuesim_event), intent(out) :: event
    type(cuesim_outcome), intent(out), optional :: outcome
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(cuesim_outcome) :: ending
    call check(cuesim_engine_step(self%handle, event, ending), stat, errmsg)
    if (present(outcome)) outcome = ending
    delivered = ending%executed > 0
  end function engine_step

  !> Gives the host's next step of `dt` on its way to `until`, cut short at the next event. The
  !> host integrates from `t` to `t_next`, then calls `advance_to`. False when the host is done.
  recursive logical function engine_next_step(self, dt, until, t, t_next, stat, errmsg) result(more)
    class(cuesim_engine), intent(in) :: self
    real(real64), intent(in) :: dt, until
    real(real64), intent(out) :: t, t_next
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    t = 0
    status = cuesim_engine_now(self%handle, t)
    t_next = t
    if (status == CUESIM_OK) status = cuesim_engine_limit_step(self%handle, dt, until, t_next)
    call check(status, stat, errmsg)
    more = t_next > t
  end function engine_next_step

  !> Asks the run to stop after the current event.
  subroutine engine_stop(self, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_engine_stop(self%handle), stat, errmsg)
  end subroutine engine_stop
