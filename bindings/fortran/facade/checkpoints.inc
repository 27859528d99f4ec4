  ! Checkpoints and clones. An engine that is made from one has no handlers.

  subroutine engine_save_checkpoint(self, path, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in) :: path
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_checkpoint_save(self%handle, c_text(path)), stat, errmsg)
  end subroutine engine_save_checkpoint

  subroutine engine_load_checkpoint(self, path, stat, errmsg)
    class(cuesim_engine), intent(inout) :: self
    character(*), intent(in) :: path
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. vacant(self, stat, errmsg)) return
    call check(cuesim_checkpoint_load(c_text(path), self%handle), stat, errmsg)
    call add_callbacks(self)
  end subroutine engine_load_checkpoint

  !> A checkpoint as bytes, for `unpack`.
  function engine_pack(self, stat, errmsg) result(bytes)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int8), allocatable :: bytes(:)
    call check(read_bytes(cuesim_checkpoint_pack, self%handle, bytes), stat, errmsg)
  end function engine_pack

  subroutine engine_unpack(self, bytes, stat, errmsg)
    class(cuesim_engine), intent(inout) :: self
    integer(int8), intent(in), contiguous, target :: bytes(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. vacant(self, stat, errmsg)) return
    call check(cuesim_checkpoint_unpack(address_of(bytes), size(bytes, kind=int64), self%handle), &
               stat, errmsg)
    call add_callbacks(self)
  end subroutine engine_unpack

  subroutine engine_clone(self, copy, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    type(cuesim_engine), intent(inout) :: copy
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. vacant(copy, stat, errmsg)) return
    call check(cuesim_engine_clone(self%handle, copy%handle), stat, errmsg)
    call add_callbacks(copy)
  end subroutine engine_clone

  !> Goes back to the state of a clone, and keeps its own handlers.
  subroutine engine_rewind(self, snapshot, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    type(cuesim_engine), intent(in) :: snapshot
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_engine_rewind(self%handle, snapshot%handle), stat, errmsg)
  end subroutine engine_rewind

  integer(int64) function engine_digest(self, stat, errmsg) result(digest)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    digest = 0
    call check(cuesim_engine_digest(self%handle, digest), stat, errmsg)
  end function engine_digest

  integer(int64) function engine_schedule_digest(self, stat, errmsg) result(digest)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    digest = 0
    call check(cuesim_engine_schedule_digest(self%handle, digest), stat, errmsg)
  end function engine_schedule_digest

  !> Sets the host's own block, which checkpoints and clones carry.
  subroutine set_data_bytes(self, bytes, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int8), intent(in), contiguous, target :: bytes(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_checkpoint_set_data(self%handle, address_of(bytes), &
                                          size(bytes, kind=int64)), stat, errmsg)
  end subroutine set_data_bytes

  subroutine set_data_values(self, values, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    real(real64), intent(in) :: values(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call set_data_bytes(self, transfer(values, cuesim_bytes), stat, errmsg)
  end subroutine set_data_values

  subroutine get_data_bytes(self, bytes, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int8), allocatable, intent(out) :: bytes(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(read_bytes(cuesim_checkpoint_data, self%handle, bytes), stat, errmsg)
  end subroutine get_data_bytes

  subroutine get_data_values(self, values, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    real(real64), allocatable, intent(out) :: values(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int8), allocatable :: bytes(:)
    call get_data_bytes(self, bytes, stat, errmsg)
    values = as_values(bytes)
    if (size(values, kind=int64)*value_bytes == size(bytes, kind=int64)) return
    values = values(:0)
    call report(CUESIM_ERROR_ARGUMENT, "the checkpoint's data is not an array of reals", &
                stat, errmsg)
  end subroutine get_data_values
