  ! Pools of units and queues of items. `acquire`, `put` and `take` are waits. Unless given, units
  ! are 1 and priorities 0. Outside a process, `put` and `take` need a timeout of 0.

  subroutine engine_add_pool(self, name, capacity, id, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in) :: name
    integer(int64), intent(in) :: capacity
    integer(int32), intent(out) :: id
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    id = 0
    call check(cuesim_pool_add(self%handle, c_text(name), capacity, id), stat, errmsg)
  end subroutine engine_add_pool

  !> The id of the pool of that name, or 0.
  integer(int32) function engine_find_pool(self, name, stat, errmsg) result(id)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in) :: name
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    id = 0
    call check_found(cuesim_pool_find(self%handle, c_text(name), id), stat, errmsg)
  end function engine_find_pool

  !> With `preempt`, the request may take the units of lower priorities.
  recursive logical function acquire_default(self, pool, units, priority, preempt, timeout, &
                                             stat, errmsg) result(done)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: pool
    integer(int64), intent(in), optional :: units
    integer(int32), intent(in), optional :: priority
    logical, intent(in), optional :: preempt
    real(real64), intent(in), optional :: timeout
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: flag
    flag = 0
    if (present(preempt)) flag = c_flag(preempt)
    done = met(cuesim_pool_acquire(self%handle, pool, given(units, 1_int64), &
                                   given(priority, 0_int32), flag, &
                                   given(timeout, CUESIM_FOREVER)), stat, errmsg)
  end function acquire_default

  recursive logical function acquire_other(self, pool, units, priority, preempt, timeout, &
                                           stat, errmsg) result(done)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: pool
    integer(int64), intent(in), optional :: units
    integer(int32), intent(in), optional :: priority
    logical(other_logical), intent(in) :: preempt
    real(real64), intent(in), optional :: timeout
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    done = acquire_default(self, pool, units, priority, logical(preempt), timeout, stat, errmsg)
  end function acquire_other

  !> `was_held` is false if the units had been pre-empted, and no wait had said so yet.
  subroutine release_default(self, pool, units, was_held, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: pool
    integer(int64), intent(in), optional :: units
    logical, intent(out), optional :: was_held
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical :: held
    held = met(cuesim_pool_release(self%handle, pool, given(units, 1_int64)), stat, errmsg)
    if (present(was_held)) was_held = held
  end subroutine release_default

  subroutine release_other(self, pool, units, was_held, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: pool
    integer(int64), intent(in), optional :: units
    logical(other_logical), intent(out) :: was_held
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical :: copy
    call release_default(self, pool, units, copy, stat, errmsg)
    was_held = copy
  end subroutine release_other

  type(cuesim_usage) function engine_pool_usage(self, pool, stat, errmsg) result(usage)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: pool
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    usage = cuesim_usage()
    call check(cuesim_pool_usage(self%handle, pool, usage), stat, errmsg)
  end function engine_pool_usage

  !> Without a capacity, the queue is never full.
  subroutine engine_add_queue(self, name, id, capacity, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in) :: name
    integer(int32), intent(out) :: id
    integer(int64), intent(in), optional :: capacity
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    id = 0
    call check(cuesim_queue_add(self%handle, c_text(name), given(capacity, CUESIM_UNBOUNDED), id), &
               stat, errmsg)
  end subroutine engine_add_queue

  !> The id of the queue of that name, or 0.
  integer(int32) function engine_find_queue(self, name, stat, errmsg) result(id)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in) :: name
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    id = 0
    call check_found(cuesim_queue_find(self%handle, c_text(name), id), stat, errmsg)
  end function engine_find_queue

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

  !> The item's time is when it was put. Its payload lasts until the taker's next wait or take.
  recursive logical function engine_take(self, queue, item, priority, timeout, stat, errmsg) &
    result(done)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: queue
    type(cuesim_event), intent(out) :: item
    integer(int32), intent(in), optional :: priority
    real(real64), intent(in), optional :: timeout
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    done = met(cuesim_queue_take(self%handle, queue, given(priority, 0_int32), &
                                 given(timeout, CUESIM_FOREVER), item), stat, errmsg)
  end function engine_take

  type(cuesim_usage) function engine_queue_usage(self, queue, stat, errmsg) result(usage)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: queue
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    usage = cuesim_usage()
    call check(cuesim_queue_usage(self%handle, queue, usage), stat, errmsg)
  end function engine_queue_usage

  !> Starts the statistics of every pool and queue afresh, as after a warm-up.
  subroutine engine_reset_usage(self, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_engine_reset_usage(self%handle), stat, errmsg)
  end subroutine engine_reset_usage
