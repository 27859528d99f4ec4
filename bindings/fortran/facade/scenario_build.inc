  ! Building a scenario from the host's own arrays. `CUESIM_FOREVER` stands for no end or limit.

  subroutine scenario_set_name(self, name, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    character(*), intent(in) :: name
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_scenario_set_name(self%handle, c_text(name)), stat, errmsg)
  end subroutine scenario_set_name

  subroutine scenario_set_epoch(self, epoch, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    real(real64), intent(in) :: epoch
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_scenario_set_epoch(self%handle, epoch), stat, errmsg)
  end subroutine scenario_set_epoch

  subroutine scenario_set_time_limit(self, time, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    real(real64), intent(in) :: time
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_scenario_set_time_limit(self%handle, time), stat, errmsg)
  end subroutine scenario_set_time_limit

  subroutine scenario_set_event_limit(self, count, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    integer(int64), intent(in) :: count
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_scenario_set_event_limit(self%handle, count), stat, errmsg)
  end subroutine scenario_set_event_limit

  subroutine scenario_set_objective(self, objective, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: objective
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_scenario_set_objective(self%handle, objective), stat, errmsg)
  end subroutine scenario_set_objective

  subroutine scenario_add_resource(self, name, capacity, id, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    character(*), intent(in) :: name
    real(real64), intent(in) :: capacity
    integer(int32), intent(out), optional :: id
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: new_id
    new_id = 0
    call check(cuesim_scenario_add_resource(self%handle, c_text(name), capacity, new_id), &
               stat, errmsg)
    if (present(id)) id = new_id
  end subroutine scenario_add_resource

  subroutine scenario_add_resource_window(self, resource, start, end, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: resource
    real(real64), intent(in) :: start, end
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_scenario_add_resource_window(self%handle, resource, start, end), stat, errmsg)
  end subroutine scenario_add_resource_window

  subroutine scenario_add_outage(self, resource, start, end, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: resource
    real(real64), intent(in) :: start, end
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_scenario_add_outage(self%handle, resource, start, end), stat, errmsg)
  end subroutine scenario_add_outage

  subroutine scenario_add_store(self, name, capacity, initial, id, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    character(*), intent(in) :: name
    real(real64), intent(in) :: capacity
    real(real64), intent(in), optional :: initial
    integer(int32), intent(out), optional :: id
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: new_id
    new_id = 0
    call check(cuesim_scenario_add_store(self%handle, c_text(name), capacity, &
                                         given(initial, zero), new_id), stat, errmsg)
    if (present(id)) id = new_id
  end subroutine scenario_add_store

  !> With `min_duration`, the task is elastic.
  subroutine scenario_add_task(self, name, duration, min_duration, id, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    character(*), intent(in) :: name
    real(real64), intent(in) :: duration
    real(real64), intent(in), optional :: min_duration
    integer(int32), intent(out), optional :: id
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: new_id
    new_id = 0
    call check(cuesim_scenario_add_task(self%handle, c_text(name), duration, &
                                        given(min_duration, zero), new_id), stat, errmsg)
    if (present(id)) id = new_id
  end subroutine scenario_add_task

  subroutine scenario_set_priority(self, task, priority, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task
    real(real64), intent(in) :: priority
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_scenario_set_priority(self%handle, task, priority), stat, errmsg)
  end subroutine scenario_set_priority

  subroutine set_mandatory_default(self, task, mandatory, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task
    logical, intent(in) :: mandatory
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_scenario_set_mandatory(self%handle, task, c_flag(mandatory)), stat, errmsg)
  end subroutine set_mandatory_default

  subroutine set_mandatory_other(self, task, mandatory, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task
    logical(other_logical), intent(in) :: mandatory
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call set_mandatory_default(self, task, logical(mandatory), stat, errmsg)
  end subroutine set_mandatory_other

  subroutine scenario_set_attribute_number(self, task, name, number, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task
    character(*), intent(in) :: name
    real(real64), intent(in) :: number
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_scenario_set_attribute_number(self%handle, task, c_text(name), number), &
               stat, errmsg)
  end subroutine scenario_set_attribute_number

  subroutine scenario_set_attribute_text(self, task, name, text, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task
    character(*), intent(in) :: name, text
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_scenario_set_attribute_text(self%handle, task, c_text(name), c_text(text)), &
               stat, errmsg)
  end subroutine scenario_set_attribute_text

  !> Without `duration`, the option keeps the task's.
  subroutine scenario_add_option(self, task, name, duration, id, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task
    character(*), intent(in) :: name
    real(real64), intent(in), optional :: duration
    integer(int32), intent(out), optional :: id
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(real64), parameter :: same = CUESIM_SAME_DURATION
    integer(int32) :: new_id
    new_id = 0
    call check(cuesim_scenario_add_option(self%handle, task, c_text(name), given(duration, same), &
                                          new_id), stat, errmsg)
    if (present(id)) id = new_id
  end subroutine scenario_add_option

  subroutine scenario_add_task_window(self, task, start, end, option, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task
    integer(int32), intent(in), optional :: option
    real(real64), intent(in) :: start, end
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_scenario_add_task_window(self%handle, task, given(option, no_option), start, &
                                               end), stat, errmsg)
  end subroutine scenario_add_task_window

  subroutine scenario_add_requirement(self, task, resource, demand, setup, teardown, option, stat, &
                                      errmsg)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task, resource
    integer(int32), intent(in), optional :: option
    real(real64), intent(in) :: demand
    real(real64), intent(in), optional :: setup, teardown
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_scenario_add_requirement(self%handle, task, given(option, no_option), &
                                               resource, demand, given(setup, zero), &
                                               given(teardown, zero)), stat, errmsg)
  end subroutine scenario_add_requirement

  subroutine scenario_add_change(self, task, store, amount, at, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task, store, at
    real(real64), intent(in) :: amount
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_scenario_add_change(self%handle, task, store, amount, at), stat, errmsg)
  end subroutine scenario_add_change

  subroutine scenario_add_precedence(self, before, after, lag, max_lag, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: before, after
    real(real64), intent(in), optional :: lag, max_lag
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_scenario_add_precedence(self%handle, before, after, given(lag, zero), &
                                              given(max_lag, CUESIM_FOREVER)), stat, errmsg)
  end subroutine scenario_add_precedence
