  ! What a handler can ask about tasks, resources and stores, given only its engine. A search by
  ! name gives 0 when it finds nothing.

  integer(int32) function engine_find_task(self, name, stat, errmsg) result(id)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in) :: name
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    id = 0
    call check_found(cuesim_task_find(self%handle, c_text(name), id), stat, errmsg)
  end function engine_find_task

  function engine_task_name(self, task, stat, errmsg) result(name)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: task
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: name
    type(text_reply) :: r
    do while (incomplete(r))
      r%status = cuesim_task_name(self%handle, task, r%buffer, r%capacity, r%length)
    end do
    call take_text(r, name, stat, errmsg)
  end function engine_task_name

  type(cuesim_standing) function engine_task_standing(self, task, stat, errmsg) result(standing)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: task
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    standing = cuesim_standing()
    call check(cuesim_task_standing(self%handle, task, standing), stat, errmsg)
  end function engine_task_standing

  function engine_task_option_name(self, task, stat, errmsg) result(name)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: task
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: name
    type(text_reply) :: r
    do while (incomplete(r))
      r%status = cuesim_task_option_name(self%handle, task, r%buffer, r%capacity, r%length)
    end do
    call take_text(r, name, stat, errmsg)
  end function engine_task_option_name

  !> With `default`, a task that lacks the attribute is no error.
  real(real64) function engine_attribute(self, task, name, default, stat, errmsg) result(number)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: task
    character(*), intent(in) :: name
    real(real64), intent(in), optional :: default
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    number = given(default, zero)
    status = cuesim_task_attribute_number(self%handle, task, c_text(name), number)
    if (present(default) .and. status == CUESIM_ERROR_NOT_FOUND) status = CUESIM_OK
    call check(status, stat, errmsg)
  end function engine_attribute

  function engine_attribute_text(self, task, name, stat, errmsg) result(text)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: task
    character(*), intent(in) :: name
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: text
    type(text_reply) :: r
    do while (incomplete(r))
      r%status = cuesim_task_attribute_text(self%handle, task, c_text(name), r%buffer, &
                                            r%capacity, r%length)
    end do
    call take_text(r, text, stat, errmsg)
  end function engine_attribute_text

  !> What a task holds while it runs, under its chosen option.
  subroutine engine_requirements(self, task, resources, demands, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: task
    integer(int32), allocatable, intent(out) :: resources(:)
    real(real64), allocatable, intent(out) :: demands(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(list_reply) :: r
    do while (short(r))
      if (allocated(demands)) deallocate (resources, demands)
      allocate (resources(r%capacity), demands(r%capacity))
      r%status = cuesim_task_requirements(self%handle, task, resources, demands, r%capacity, &
                                          r%length)
    end do
    call check(r%status, stat, errmsg)
  end subroutine engine_requirements

  !> The ids of the running tasks.
  function engine_running(self, stat, errmsg) result(tasks)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32), allocatable :: tasks(:)
    type(list_reply) :: r
    do while (short(r))
      if (allocated(tasks)) deallocate (tasks)
      allocate (tasks(r%capacity))
      r%status = cuesim_engine_running(self%handle, tasks, r%capacity, r%length)
    end do
    call check(r%status, stat, errmsg)
  end function engine_running

  integer(int32) function engine_find_resource(self, name, stat, errmsg) result(id)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in) :: name
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    id = 0
    call check_found(cuesim_resource_find(self%handle, c_text(name), id), stat, errmsg)
  end function engine_find_resource

  function engine_resource_name(self, resource, stat, errmsg) result(name)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: resource
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: name
    type(text_reply) :: r
    do while (incomplete(r))
      r%status = cuesim_resource_name(self%handle, resource, r%buffer, r%capacity, r%length)
    end do
    call take_text(r, name, stat, errmsg)
  end function engine_resource_name

  real(real64) function engine_resource_load(self, resource, stat, errmsg) result(load)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: resource
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    load = 0
    call check(cuesim_resource_load(self%handle, resource, load), stat, errmsg)
  end function engine_resource_load

  integer(int32) function engine_find_store(self, name, stat, errmsg) result(id)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in) :: name
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    id = 0
    call check_found(cuesim_store_find(self%handle, c_text(name), id), stat, errmsg)
  end function engine_find_store

  real(real64) function engine_store_level(self, store, stat, errmsg) result(level)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: store
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    level = 0
    call check(cuesim_store_level(self%handle, store, level), stat, errmsg)
  end function engine_store_level

  !> The scenario with any tasks and outages added, which the caller frees.
  subroutine engine_get_scenario(self, scenario, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    type(cuesim_scenario), intent(inout) :: scenario
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. vacant(scenario, stat, errmsg)) return
    call check(cuesim_engine_scenario(self%handle, scenario%handle), stat, errmsg)
  end subroutine engine_get_scenario

  !> What has been executed and what is still planned, which the caller frees.
  subroutine engine_get_plan(self, plan, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    type(cuesim_plan), intent(inout) :: plan
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. vacant(plan, stat, errmsg)) return
    call check(cuesim_engine_plan(self%handle, plan%handle), stat, errmsg)
  end subroutine engine_get_plan
