  ! The log, and the names of event types.

  !> Sends the lines of `level`, and of the levels below it, to `logger`, or else to nowhere.
  subroutine engine_set_logger(self, level, logger, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: level
    procedure(cuesim_log_procedure), optional :: logger
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    if (present(logger)) then
      status = cuesim_engine_set_logger(self%handle, level, c_funloc(pass_line), c_user(self))
      if (status == CUESIM_OK) self%handlers%logger => logger
    else
      status = cuesim_engine_set_logger(self%handle, level, c_null_funptr, c_null_ptr)
    end if
    call check(status, stat, errmsg)
  end subroutine engine_set_logger

  recursive subroutine pass_line(level, line, user) bind(c, name="")
    integer(c_int32_t), value :: level
    type(c_ptr), value :: line, user
    type(callbacks), pointer :: handlers
    character(:), allocatable :: text
    call c_f_pointer(user, handlers)
    call read_c_text(line, text)
    call handlers%logger(level, text)
  end subroutine pass_line

  !> The event type of that name. Since 0 is a type, an unknown name is an error.
  integer(int32) function engine_find_type(self, name, stat, errmsg) result(type)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in) :: name
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type = 0
    call check(cuesim_type_find(self%handle, c_text(name), type), stat, errmsg)
  end function engine_find_type
