  ! The clock, its limits, and the ways to run. Those are recursive because a handler may run
  ! another engine.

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
