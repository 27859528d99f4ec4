  ! Making, saving and freeing a scenario.

  !> Makes an empty scenario, to be filled by the `add_` and `set_` methods.
  subroutine scenario_create(self, stat, errmsg)
    class(cuesim_scenario), intent(inout) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. vacant(self, stat, errmsg)) return
    call check(cuesim_scenario_create(self%handle), stat, errmsg)
  end subroutine scenario_create

  subroutine scenario_load(self, path, stat, errmsg)
    class(cuesim_scenario), intent(inout) :: self
    character(*), intent(in) :: path
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. vacant(self, stat, errmsg)) return
    call check(cuesim_scenario_load(c_text(path), self%handle), stat, errmsg)
  end subroutine scenario_load

  !> Reads scenario text, whose lines end in `new_line("a")`.
  subroutine scenario_parse(self, text, stat, errmsg)
    class(cuesim_scenario), intent(inout) :: self
    character(*), intent(in) :: text
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. vacant(self, stat, errmsg)) return
    call check(cuesim_scenario_parse(c_text(text), self%handle), stat, errmsg)
  end subroutine scenario_parse

  subroutine scenario_free(self, stat, errmsg)
    class(cuesim_scenario), intent(inout) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check_freed(self, cuesim_scenario_free(self%handle), stat, errmsg)
  end subroutine scenario_free

  subroutine scenario_save(self, path, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    character(*), intent(in) :: path
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_scenario_save(self%handle, c_text(path)), stat, errmsg)
  end subroutine scenario_save

  function scenario_text(self, stat, errmsg) result(text)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: text
    type(text_reply) :: r
    do while (incomplete(r))
      r%status = cuesim_scenario_text(self%handle, r%buffer, r%capacity, r%length)
    end do
    call take_text(r, text, stat, errmsg)
  end function scenario_text
