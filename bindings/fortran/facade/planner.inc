  ! The settings of planning.

  subroutine planner_create(self, stat, errmsg)
    class(cuesim_planner), intent(inout) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. vacant(self, stat, errmsg)) return
    call check(cuesim_planner_create(self%handle), stat, errmsg)
    if (c_associated(self%handle)) allocate (self%watcher)
  end subroutine planner_create

  subroutine planner_free(self, stat, errmsg)
    class(cuesim_planner), intent(inout) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    status = cuesim_planner_free(self%handle)
    if (status == CUESIM_OK .and. c_associated(self%handle)) deallocate (self%watcher)
    call check_freed(self, status, stat, errmsg)
  end subroutine planner_free

  !> Sets the function that says whether a search goes on, or else removes it. It may not free or
  !> change the planner.
  subroutine planner_on_progress_default(self, goes_on, stat, errmsg)
    class(cuesim_planner), intent(in) :: self
    procedure(cuesim_progress_test), optional :: goes_on
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(search_watcher) :: watcher
    if (present(goes_on)) watcher%goes_on => goes_on
    call check(set_watcher(self, watcher), stat, errmsg)
  end subroutine planner_on_progress_default

  subroutine planner_on_progress_other(self, goes_on, stat, errmsg)
    class(cuesim_planner), intent(in) :: self
    procedure(progress_test_other) :: goes_on
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(search_watcher) :: watcher
    watcher%goes_on_other => goes_on
    call check(set_watcher(self, watcher), stat, errmsg)
  end subroutine planner_on_progress_other

  integer(int32) function set_watcher(planner, watcher) result(status)
    class(cuesim_planner), intent(in) :: planner
    type(search_watcher), intent(in) :: watcher
    logical :: watching
    watching = associated(watcher%goes_on) .or. associated(watcher%goes_on_other)
    if (watching .and. c_associated(planner%handle)) then
      status = cuesim_planner_on_progress(planner%handle, c_funloc(watch), c_loc(planner%watcher))
      if (status == CUESIM_OK) planner%watcher = watcher
    else
      status = cuesim_planner_on_progress(planner%handle, c_null_funptr, c_null_ptr)
    end if
  end function set_watcher

  recursive integer(c_int32_t) function watch(progress, user) bind(c, name="")
    type(cuesim_progress), intent(in) :: progress
    type(c_ptr), value :: user
    type(search_watcher), pointer :: watcher
    call c_f_pointer(user, watcher)
    if (associated(watcher%goes_on)) then
      watch = c_flag(.not. watcher%goes_on(progress))
    else
      watch = c_flag(.not. logical(watcher%goes_on_other(progress)))
    end if
  end function watch
