  ! Streams of random numbers. Each distribution has a function for one value, and a subroutine,
  ! `fill_*`, that fills an array with the same values as that many calls would give.

  !> The stream of that name, or else the engine's own. It needs no freeing.
  type(cuesim_stream) function engine_random(self, name, stat, errmsg) result(stream)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in), optional :: name
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    stream%id = CUESIM_DEFAULT_STREAM
    status = CUESIM_OK
    if (present(name)) status = cuesim_random_stream(self%handle, c_text(name), stream%id)
    stream%engine = merge(self%handle, c_null_ptr, status == CUESIM_OK)
    call check(status, stat, errmsg)
  end function engine_random
