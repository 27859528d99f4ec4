  ! Making, saving and reading plans. Their times are in seconds from the epoch.

  !> Plans a scenario, with the default settings unless a planner is given.
  recursive subroutine plan_create(self, scenario, planner, stat, errmsg)
    class(cuesim_plan), intent(inout) :: self
    type(cuesim_scenario), intent(in) :: scenario
    type(cuesim_planner), intent(in), optional :: planner
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. vacant(self, stat, errmsg)) return
    if (.not. usable(planner, "planner", stat, errmsg)) return
    call check(cuesim_plan_create(scenario%handle, handle_or_null(planner), self%handle), &
               stat, errmsg)
  end subroutine plan_create

  subroutine plan_load(self, scenario, path, stat, errmsg)
    class(cuesim_plan), intent(inout) :: self
    type(cuesim_scenario), intent(in) :: scenario
    character(*), intent(in) :: path
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. vacant(self, stat, errmsg)) return
    call check(cuesim_plan_load(scenario%handle, c_text(path), self%handle), stat, errmsg)
  end subroutine plan_load

  subroutine plan_free(self, stat, errmsg)
    class(cuesim_plan), intent(inout) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check_freed(self, cuesim_plan_free(self%handle), stat, errmsg)
  end subroutine plan_free

  subroutine plan_save(self, path, stat, errmsg)
    class(cuesim_plan), intent(in) :: self
    character(*), intent(in) :: path
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_plan_save(self%handle, c_text(path)), stat, errmsg)
  end subroutine plan_save

  !> The scenario that was planned, which the caller frees.
  subroutine plan_get_scenario(self, scenario, stat, errmsg)
    class(cuesim_plan), intent(in) :: self
    type(cuesim_scenario), intent(inout) :: scenario
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. vacant(scenario, stat, errmsg)) return
    call check(cuesim_plan_scenario(self%handle, scenario%handle), stat, errmsg)
  end subroutine plan_get_scenario

  type(cuesim_figures) function plan_summary(self, stat, errmsg) result(figures)
    class(cuesim_plan), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    figures = cuesim_figures()
    call check(cuesim_plan_summary(self%handle, figures), stat, errmsg)
  end function plan_summary

  function plan_summary_text(self, stat, errmsg) result(text)
    class(cuesim_plan), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: text
    type(text_reply) :: r
    do while (incomplete(r))
      r%status = cuesim_plan_summary_text(self%handle, r%buffer, r%capacity, r%length)
    end do
    call take_text(r, text, stat, errmsg)
  end function plan_summary_text

  subroutine plan_resource_use(self, resource, held, share, stat, errmsg)
    class(cuesim_plan), intent(in) :: self
    integer(int32), intent(in) :: resource
    real(real64), intent(out) :: held, share
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    held = 0
    share = 0
    call check(cuesim_plan_resource_use(self%handle, resource, held, share), stat, errmsg)
  end subroutine plan_resource_use

  type(cuesim_placement) function plan_placement(self, task, stat, errmsg) result(placement)
    class(cuesim_plan), intent(in) :: self
    integer(int32), intent(in) :: task
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    placement = cuesim_placement()
    call check(cuesim_plan_placement(self%handle, task, placement), stat, errmsg)
  end function plan_placement

  function plan_reason(self, task, stat, errmsg) result(reason)
    class(cuesim_plan), intent(in) :: self
    integer(int32), intent(in) :: task
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: reason
    type(text_reply) :: r
    do while (incomplete(r))
      r%status = cuesim_plan_reason(self%handle, task, r%buffer, r%capacity, r%length)
    end do
    call take_text(r, reason, stat, errmsg)
  end function plan_reason

  !> Every task's placement, as columns that a task's id indexes.
  subroutine plan_placements(self, statuses, options, starts, ends, stat, errmsg)
    class(cuesim_plan), intent(in) :: self
    integer(int32), allocatable, intent(out) :: statuses(:), options(:)
    real(real64), allocatable, intent(out) :: starts(:), ends(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(list_reply) :: r
    do while (short(r))
      if (allocated(ends)) deallocate (statuses, options, starts, ends)
      allocate (statuses(r%capacity), options(r%capacity), starts(r%capacity), ends(r%capacity))
      r%status = cuesim_plan_placements(self%handle, statuses, options, starts, ends, r%capacity, &
                                        r%length)
    end do
    call check(r%status, stat, errmsg)
  end subroutine plan_placements
