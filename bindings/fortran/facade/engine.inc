  ! Making and freeing an engine.

  !> Completes an engine that has just been given its handle, if it has.
  subroutine add_callbacks(self)
    class(cuesim_engine), intent(inout) :: self
    if (.not. c_associated(self%handle)) return
    allocate (self%handlers)
    allocate (self%handlers%slots(first_slot:0))
  end subroutine add_callbacks

  recursive subroutine engine_free(self, stat, errmsg)
    class(cuesim_engine), intent(inout) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    status = cuesim_engine_free(self%handle)
    if (status == CUESIM_OK .and. c_associated(self%handle)) deallocate (self%handlers)
    call check_freed(self, status, stat, errmsg)
  end subroutine engine_free
