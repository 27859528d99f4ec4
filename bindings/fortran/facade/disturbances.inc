  ! Changing what happens, and alarms. The trace records a change with its `cause`, if it has one.

  subroutine engine_end_task_now(self, task, cause, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: task
    character(*), intent(in), optional :: cause
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:, c_char), allocatable :: why
    call optional_text(cause, why)
    call check(cuesim_task_end_now(self%handle, task, why), stat, errmsg)
  end subroutine engine_end_task_now

  subroutine engine_fail_task(self, task, cause, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: task
    character(*), intent(in), optional :: cause
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:, c_char), allocatable :: why
    call optional_text(cause, why)
    call check(cuesim_task_fail(self%handle, task, why), stat, errmsg)
  end subroutine engine_fail_task

  subroutine engine_extend_task(self, task, seconds, cause, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: task
    real(real64), intent(in) :: seconds
    character(*), intent(in), optional :: cause
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:, c_char), allocatable :: why
    call optional_text(cause, why)
    call check(cuesim_task_extend(self%handle, task, seconds, why), stat, errmsg)
  end subroutine engine_extend_task

  subroutine engine_drop_task(self, task, cause, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: task
    character(*), intent(in), optional :: cause
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:, c_char), allocatable :: why
    call optional_text(cause, why)
    call check(cuesim_task_drop(self%handle, task, why), stat, errmsg)
  end subroutine engine_drop_task

  subroutine engine_add_outage(self, resource, start, end, cause, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: resource
    real(real64), intent(in) :: start, end
    character(*), intent(in), optional :: cause
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:, c_char), allocatable :: why
    call optional_text(cause, why)
    call check(cuesim_resource_outage(self%handle, resource, start, end, why), stat, errmsg)
  end subroutine engine_add_outage

  !> Adds the tasks that a scenario text defines. `first` gets the id of the first.
  subroutine engine_add_tasks(self, text, first, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in) :: text
    integer(int32), intent(out), optional :: first
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: id
    id = 0
    call check(cuesim_task_add(self%handle, c_text(text), id), stat, errmsg)
    if (present(first)) first = id
  end subroutine engine_add_tasks

  subroutine engine_replan(self, planner, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    type(cuesim_planner), intent(in), optional :: planner
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. usable(planner, "planner", stat, errmsg)) return
    call check(cuesim_engine_replan(self%handle, handle_or_null(planner)), stat, errmsg)
  end subroutine engine_replan

  !> Sends a component `CUESIM_ALARM` at each `anchor + k*period` that is now or later.
  subroutine engine_add_alarm(self, component, anchor, period, key, id, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: component
    real(real64), intent(in) :: anchor, period
    integer(int64), intent(in), optional :: key
    integer(int32), intent(out), optional :: id
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: new_id
    new_id = 0
    call check(cuesim_alarm_add(self%handle, component, given(key, 0_int64), anchor, period, &
                                new_id), stat, errmsg)
    if (present(id)) id = new_id
  end subroutine engine_add_alarm

  subroutine engine_remove_alarm(self, id, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: id
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_alarm_remove(self%handle, id), stat, errmsg)
  end subroutine engine_remove_alarm
