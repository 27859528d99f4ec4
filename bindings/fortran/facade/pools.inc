  ! Pools of units and queues of items. `acquire`, `put` and `take` are waits. Unless given, units
  ! are 1 and priorities 0. Outside a process, `put` and `take` need a timeout of 0.

  !> `was_held` is false if the units had been pre-empted, and no wait had said so yet.
  subroutine engine_release_default(self, pool, units, was_held, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: pool
    integer(int64), intent(in), optional :: units
    logical, intent(out), optional :: was_held
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical :: held
    held = met(cuesim_pool_release(self%handle, pool, given(units, 1_int64)), stat, errmsg)
    if (present(was_held)) was_held = held
  end subroutine engine_release_default

  subroutine engine_release_other(self, pool, units, was_held, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: pool
    integer(int64), intent(in), optional :: units
    logical(other_logical), intent(out) :: was_held
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical :: copy
    call engine_release_default(self, pool, units, copy, stat, errmsg)
    was_held = copy
  end subroutine engine_release_other

  !> Puts an item, which is made as an event is, waiting for room if need be.
  recursive logical function engine_put(self, queue, type, key, values, bytes, priority, timeout, &
                                        stat, errmsg) result(done)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: queue
    integer(int32), intent(in), optional :: type, priority
    integer(int64), intent(in), optional :: key
    real(real64), intent(in), optional :: values(:), timeout
    integer(int8), intent(in), optional :: bytes(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int8_t), allocatable, target :: payload(:)
    type(cuesim_message) :: item
    item = envelope(0_int32, type, key)
    done = loaded(item, payload, values, bytes, stat, errmsg)
    if (.not. done) return
    done = met(cuesim_queue_put(self%handle, queue, item, given(priority, 0_int32), &
                                given(timeout, CUESIM_FOREVER)), stat, errmsg)
  end function engine_put
