  ! Components, and the handlers of events. A generic's form with a procedure may omit it, which
  ! means no handler.

  subroutine engine_on_task_start_plain(self, handler, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    procedure(cuesim_handler_procedure), optional :: handler
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(attach(self, CUESIM_TASK_START, of_procedure(handler)), stat, errmsg)
  end subroutine engine_on_task_start_plain

  subroutine engine_on_task_start_object(self, handler, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    class(cuesim_handler_object), pointer, intent(in) :: handler
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(attach(self, CUESIM_TASK_START, of_object(handler)), stat, errmsg)
  end subroutine engine_on_task_start_object

  subroutine engine_on_task_end_plain(self, handler, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    procedure(cuesim_handler_procedure), optional :: handler
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(attach(self, CUESIM_TASK_END, of_procedure(handler)), stat, errmsg)
  end subroutine engine_on_task_end_plain

  subroutine engine_on_task_end_object(self, handler, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    class(cuesim_handler_object), pointer, intent(in) :: handler
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(attach(self, CUESIM_TASK_END, of_object(handler)), stat, errmsg)
  end subroutine engine_on_task_end_object

  subroutine engine_on_task_setup_plain(self, handler, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    procedure(cuesim_handler_procedure), optional :: handler
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(attach(self, CUESIM_SETUP_START, of_procedure(handler)), stat, errmsg)
  end subroutine engine_on_task_setup_plain

  subroutine engine_on_task_setup_object(self, handler, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    class(cuesim_handler_object), pointer, intent(in) :: handler
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(attach(self, CUESIM_SETUP_START, of_object(handler)), stat, errmsg)
  end subroutine engine_on_task_setup_object

  !> The handler receives `CUESIM_TEARDOWN_END` and `CUESIM_SETUP_CANCELLED`.
  subroutine engine_on_task_teardown_plain(self, handler, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    procedure(cuesim_handler_procedure), optional :: handler
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(attach(self, CUESIM_TEARDOWN_END, of_procedure(handler)), stat, errmsg)
  end subroutine engine_on_task_teardown_plain

  subroutine engine_on_task_teardown_object(self, handler, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    class(cuesim_handler_object), pointer, intent(in) :: handler
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(attach(self, CUESIM_TEARDOWN_END, of_object(handler)), stat, errmsg)
  end subroutine engine_on_task_teardown_object

  subroutine engine_add_component_plain(self, name, id, handler, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in) :: name
    integer(int32), intent(out) :: id
    procedure(cuesim_handler_procedure), optional :: handler
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(add(self, name, id, of_procedure(handler)), stat, errmsg)
  end subroutine engine_add_component_plain

  subroutine engine_add_component_object(self, name, id, handler, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in) :: name
    integer(int32), intent(out) :: id
    class(cuesim_handler_object), pointer, intent(in) :: handler
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(add(self, name, id, of_object(handler)), stat, errmsg)
  end subroutine engine_add_component_object

  !> `cancel` is one of `CUESIM_CANCEL_*`, by default none.
  subroutine engine_set_handler_plain(self, component, handler, cancel, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: component
    procedure(cuesim_handler_procedure), optional :: handler
    integer(int32), intent(in), optional :: cancel
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(replace(self, component, of_procedure(handler), cancel), stat, errmsg)
  end subroutine engine_set_handler_plain

  subroutine engine_set_handler_object(self, component, handler, cancel, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: component
    class(cuesim_handler_object), pointer, intent(in) :: handler
    integer(int32), intent(in), optional :: cancel
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(replace(self, component, of_object(handler), cancel), stat, errmsg)
  end subroutine engine_set_handler_object

  !> From a handler, or a process that waits no more: once it returns, the run ends with
  !> `CUESIM_ERROR_HANDLER` and this code.
  subroutine engine_fail_handler(self, code, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: code
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(real64) :: time
    integer(int32) :: status
    ! Only the library knows whether the engine, and so its callbacks, still exist.
    time = 0
    status = cuesim_engine_now(self%handle, time)
    if (status == CUESIM_OK) self%handlers%code = code
    call check(status, stat, errmsg)
  end subroutine engine_fail_handler

  type(callback) function of_procedure(handler) result(held)
    procedure(cuesim_handler_procedure), optional :: handler
    held = callback()
    if (present(handler)) held%plain => handler
  end function of_procedure

  type(callback) function of_object(handler) result(held)
    class(cuesim_handler_object), pointer, intent(in) :: handler
    held = callback()
    held%instance => handler
  end function of_object

  integer(int32) function attach(engine, type, held) result(status)
    class(cuesim_engine), intent(in) :: engine
    integer(int32), intent(in) :: type
    type(callback), intent(in) :: held
    select case (type)
    case (CUESIM_TASK_START)
      status = cuesim_engine_on_task_start(engine%handle, c_handler(held), c_user(engine))
    case (CUESIM_TASK_END)
      status = cuesim_engine_on_task_end(engine%handle, c_handler(held), c_user(engine))
    case (CUESIM_SETUP_START)
      status = cuesim_engine_on_task_setup(engine%handle, c_handler(held), c_user(engine))
    case default
      status = cuesim_engine_on_task_teardown(engine%handle, c_handler(held), c_user(engine))
    end select
    if (status == CUESIM_OK) call keep(engine%handlers, type, held)
  end function attach

  integer(int32) function add(engine, name, id, held) result(status)
    class(cuesim_engine), intent(in) :: engine
    character(*), intent(in) :: name
    integer(int32), intent(out) :: id
    type(callback), intent(in) :: held
    id = 0
    status = cuesim_component_add(engine%handle, c_text(name), c_handler(held), c_user(engine), id)
    if (status == CUESIM_OK) call keep(engine%handlers, id, held)
  end function add

  integer(int32) function replace(engine, component, held, cancel) result(status)
    class(cuesim_engine), intent(in) :: engine
    integer(int32), intent(in) :: component
    type(callback), intent(in) :: held
    integer(int32), intent(in), optional :: cancel
    status = cuesim_component_set_handler(engine%handle, component, c_handler(held), &
                                          c_user(engine), given(cancel, CUESIM_CANCEL_NONE))
    if (status == CUESIM_OK) call keep(engine%handlers, component, held)
  end function replace

  subroutine keep(handlers, slot, held)
    type(callbacks), pointer, intent(in) :: handlers
    integer(int32), intent(in) :: slot
    type(callback), intent(in) :: held
    type(callback), allocatable :: larger(:)
    if (slot > ubound(handlers%slots, 1)) then
      allocate (larger(first_slot:2_int64*slot))
      larger(:ubound(handlers%slots, 1)) = handlers%slots
      call move_alloc(larger, handlers%slots)
    end if
    handlers%slots(slot) = held
  end subroutine keep

  type(c_funptr) function c_handler(held)
    type(callback), intent(in) :: held
    c_handler = c_null_funptr
    if (associated(held%plain) .or. associated(held%instance)) c_handler = c_funloc(deliver)
  end function c_handler

  type(c_ptr) function c_user(engine)
    class(cuesim_engine), intent(in) :: engine
    c_user = c_null_ptr
    if (c_associated(engine%handle)) c_user = c_loc(engine%handlers)
  end function c_user

  pure integer(int32) function slot_of(event) result(slot)
    type(cuesim_event), intent(in) :: event
    if (event%target /= 0) then
      slot = event%target
    else if (event%type == CUESIM_SETUP_CANCELLED) then
      slot = CUESIM_TEARDOWN_END
    else
      slot = event%type
    end if
  end function slot_of

  !> What the library calls for every Fortran handler.
  recursive integer(c_int32_t) function deliver(handle, event, user) result(code) bind(c, name="")
    type(c_ptr), value :: handle, user
    type(cuesim_event), intent(in) :: event
    type(callbacks), pointer :: handlers
    type(cuesim_engine) :: engine
    type(callback) :: held
    call c_f_pointer(user, handlers)
    engine%handle = handle
    engine%handlers => handlers
    ! A copy, since the handler may replace itself or make the table grow.
    held = handlers%slots(slot_of(event))
    handlers%code = 0
    if (associated(held%instance)) then
      call held%instance%handle(engine, event)
    else
      call held%plain(engine, event)
    end if
    code = handlers%code
    handlers%code = 0
  end function deliver
