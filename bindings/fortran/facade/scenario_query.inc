  ! What a scenario holds. A search by name gives 0 when it finds nothing.

  function scenario_name(self, stat, errmsg) result(name)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: name
    type(text_reply) :: r
    do while (incomplete(r))
      r%status = cuesim_scenario_name(self%handle, r%buffer, r%capacity, r%length)
    end do
    call take_text(r, name, stat, errmsg)
  end function scenario_name

  real(real64) function scenario_epoch(self, stat, errmsg) result(epoch)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    epoch = 0
    call check(cuesim_scenario_epoch(self%handle, epoch), stat, errmsg)
  end function scenario_epoch

  integer(int32) function scenario_task_count(self, stat, errmsg) result(count)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    count = 0
    call check(cuesim_scenario_task_count(self%handle, count), stat, errmsg)
  end function scenario_task_count

  integer(int32) function scenario_find_task(self, name, stat, errmsg) result(id)
    class(cuesim_scenario), intent(in) :: self
    character(*), intent(in) :: name
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    id = 0
    call check_found(cuesim_scenario_find_task(self%handle, c_text(name), id), stat, errmsg)
  end function scenario_find_task

  function scenario_task_name(self, task, stat, errmsg) result(name)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: name
    type(text_reply) :: r
    do while (incomplete(r))
      r%status = cuesim_scenario_task_name(self%handle, task, r%buffer, r%capacity, r%length)
    end do
    call take_text(r, name, stat, errmsg)
  end function scenario_task_name

  integer(int32) function scenario_resource_count(self, stat, errmsg) result(count)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    count = 0
    call check(cuesim_scenario_resource_count(self%handle, count), stat, errmsg)
  end function scenario_resource_count

  integer(int32) function scenario_find_resource(self, name, stat, errmsg) result(id)
    class(cuesim_scenario), intent(in) :: self
    character(*), intent(in) :: name
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    id = 0
    call check_found(cuesim_scenario_find_resource(self%handle, c_text(name), id), stat, errmsg)
  end function scenario_find_resource

  function scenario_resource_name(self, resource, stat, errmsg) result(name)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: resource
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: name
    type(text_reply) :: r
    do while (incomplete(r))
      r%status = cuesim_scenario_resource_name(self%handle, resource, r%buffer, r%capacity, &
                                               r%length)
    end do
    call take_text(r, name, stat, errmsg)
  end function scenario_resource_name

  real(real64) function scenario_resource_capacity(self, resource, stat, errmsg) result(capacity)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: resource
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    capacity = 0
    call check(cuesim_scenario_resource_capacity(self%handle, resource, capacity), stat, errmsg)
  end function scenario_resource_capacity

  integer(int32) function scenario_store_count(self, stat, errmsg) result(count)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    count = 0
    call check(cuesim_scenario_store_count(self%handle, count), stat, errmsg)
  end function scenario_store_count

  integer(int32) function scenario_find_store(self, name, stat, errmsg) result(id)
    class(cuesim_scenario), intent(in) :: self
    character(*), intent(in) :: name
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    id = 0
    call check_found(cuesim_scenario_find_store(self%handle, c_text(name), id), stat, errmsg)
  end function scenario_find_store

  function scenario_store_name(self, store, stat, errmsg) result(name)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: store
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: name
    type(text_reply) :: r
    do while (incomplete(r))
      r%status = cuesim_scenario_store_name(self%handle, store, r%buffer, r%capacity, r%length)
    end do
    call take_text(r, name, stat, errmsg)
  end function scenario_store_name

  real(real64) function scenario_store_capacity(self, store, stat, errmsg) result(capacity)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: store
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    capacity = 0
    call check(cuesim_scenario_store_capacity(self%handle, store, capacity), stat, errmsg)
  end function scenario_store_capacity

  integer(int32) function scenario_option_count(self, task, stat, errmsg) result(count)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    count = 0
    call check(cuesim_scenario_option_count(self%handle, task, count), stat, errmsg)
  end function scenario_option_count

  integer(int32) function scenario_find_option(self, task, name, stat, errmsg) result(id)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task
    character(*), intent(in) :: name
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    id = 0
    call check_found(cuesim_scenario_find_option(self%handle, task, c_text(name), id), stat, errmsg)
  end function scenario_find_option

  function scenario_option_name(self, task, option, stat, errmsg) result(name)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task, option
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: name
    type(text_reply) :: r
    do while (incomplete(r))
      r%status = cuesim_scenario_option_name(self%handle, task, option, r%buffer, r%capacity, &
                                             r%length)
    end do
    call take_text(r, name, stat, errmsg)
  end function scenario_option_name

  subroutine scenario_task_duration(self, task, shortest, longest, option, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task
    integer(int32), intent(in), optional :: option
    real(real64), intent(out) :: shortest, longest
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    shortest = 0
    longest = 0
    call check(cuesim_scenario_task_duration(self%handle, task, given(option, no_option), &
                                             shortest, longest), stat, errmsg)
  end subroutine scenario_task_duration

  real(real64) function scenario_task_priority(self, task, stat, errmsg) result(priority)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    priority = 0
    call check(cuesim_scenario_task_priority(self%handle, task, priority), stat, errmsg)
  end function scenario_task_priority

  logical function scenario_task_mandatory(self, task, stat, errmsg) result(mandatory)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: flag
    flag = 0
    call check(cuesim_scenario_task_mandatory(self%handle, task, flag), stat, errmsg)
    mandatory = flag /= 0
  end function scenario_task_mandatory

  function scenario_attribute_text(self, task, name, stat, errmsg) result(text)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task
    character(*), intent(in) :: name
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: text
    type(text_reply) :: r
    do while (incomplete(r))
      r%status = cuesim_scenario_attribute_text(self%handle, task, c_text(name), r%buffer, &
                                                r%capacity, r%length)
    end do
    call take_text(r, text, stat, errmsg)
  end function scenario_attribute_text

  !> With `default`, a task that lacks the attribute is no error.
  real(real64) function scenario_attribute(self, task, name, default, stat, errmsg) result(number)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task
    character(*), intent(in) :: name
    real(real64), intent(in), optional :: default
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    number = given(default, zero)
    status = cuesim_scenario_attribute_number(self%handle, task, c_text(name), number)
    if (present(default) .and. status == CUESIM_ERROR_NOT_FOUND) status = CUESIM_OK
    call check(status, stat, errmsg)
  end function scenario_attribute

  !> What a task holds while it runs: its own requirements, and then those of `option`.
  subroutine scenario_requirements(self, task, resources, demands, option, stat, errmsg)
    class(cuesim_scenario), intent(in) :: self
    integer(int32), intent(in) :: task
    integer(int32), allocatable, intent(out) :: resources(:)
    real(real64), allocatable, intent(out) :: demands(:)
    integer(int32), intent(in), optional :: option
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(list_reply) :: r
    do while (short(r))
      if (allocated(demands)) deallocate (resources, demands)
      allocate (resources(r%capacity), demands(r%capacity))
      r%status = cuesim_scenario_requirements(self%handle, task, given(option, no_option), &
                                              resources, demands, r%capacity, r%length)
    end do
    call check(r%status, stat, errmsg)
  end subroutine scenario_requirements
