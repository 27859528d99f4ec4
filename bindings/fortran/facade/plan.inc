  ! Making, saving and reading plans. Their times are in seconds from the epoch.

  subroutine plan_free(self, stat, errmsg)
    class(cuesim_plan), intent(inout) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check_freed(self, cuesim_plan_free(self%handle), stat, errmsg)
  end subroutine plan_free
