  ! Making, saving and freeing a scenario.

  subroutine scenario_free(self, stat, errmsg)
    class(cuesim_scenario), intent(inout) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check_freed(self, cuesim_scenario_free(self%handle), stat, errmsg)
  end subroutine scenario_free
