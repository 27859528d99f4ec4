  ! Taking chosen items from queues, and looking at items.

  !> As `take`, for the first item that `filter` accepts. The others keep their order.
  recursive logical function engine_take_if(self, queue, filter, item, priority, timeout, &
                                            stat, errmsg) result(done)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: queue
    class(cuesim_filter_object), intent(in), target :: filter
    type(cuesim_event), intent(out) :: item
    integer(int32), intent(in), optional :: priority
    real(real64), intent(in), optional :: timeout
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(wait_tests), target :: tests
    tests%filter => filter
    done = met(cuesim_queue_take_if(self%handle, queue, c_funloc(decide), c_loc(tests), &
                                    given(priority, 0_int32), given(timeout, CUESIM_FOREVER), &
                                    item), stat, errmsg)
  end function engine_take_if

  !> Gives the first item of a queue, which stays there. False if there is none.
  logical function engine_peek_item(self, queue, item, stat, errmsg) result(found)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: queue
    type(cuesim_event), intent(out) :: item
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    status = cuesim_queue_peek(self%handle, queue, item)
    found = status == CUESIM_OK
    call check_found(status, stat, errmsg)
  end function engine_peek_item
