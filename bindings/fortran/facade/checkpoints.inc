  ! Checkpoints and clones. An engine that is made from one has no handlers.

  !> Sets the host's own block, which checkpoints and clones carry.
  subroutine engine_set_checkpoint_data_bytes(self, bytes, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int8), intent(in), contiguous, target :: bytes(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_checkpoint_set_data(self%handle, address_of(bytes), &
                                          size(bytes, kind=int64)), stat, errmsg)
  end subroutine engine_set_checkpoint_data_bytes

  subroutine engine_set_checkpoint_data_values(self, values, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    real(real64), intent(in) :: values(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call engine_set_checkpoint_data_bytes(self, transfer(values, cuesim_bytes), stat, errmsg)
  end subroutine engine_set_checkpoint_data_values

  subroutine engine_get_checkpoint_data_bytes(self, bytes, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int8), allocatable, intent(out) :: bytes(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(read_bytes(cuesim_checkpoint_data, self%handle, bytes), stat, errmsg)
  end subroutine engine_get_checkpoint_data_bytes

  subroutine engine_get_checkpoint_data_values(self, values, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    real(real64), allocatable, intent(out) :: values(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int8), allocatable :: bytes(:)
    call engine_get_checkpoint_data_bytes(self, bytes, stat, errmsg)
    values = as_values(bytes)
    if (size(values, kind=int64)*value_bytes == size(bytes, kind=int64)) return
    values = values(:0)
    call report(CUESIM_ERROR_ARGUMENT, "the checkpoint's data is not an array of reals", &
                stat, errmsg)
  end subroutine engine_get_checkpoint_data_values
