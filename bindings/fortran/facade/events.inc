  ! Emitting, cancelling and looking at events.

  !> Queues an event for `delay` seconds from now. Its payload, `values` or `bytes`, is copied.
  subroutine engine_emit(self, target, delay, type, key, source, values, bytes, id, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: target
    real(real64), intent(in) :: delay
    integer(int32), intent(in), optional :: type, source
    integer(int64), intent(in), optional :: key
    real(real64), intent(in), optional :: values(:)
    integer(int8), intent(in), optional :: bytes(:)
    integer(int64), intent(out), optional :: id
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call send(self, .false., envelope(target, type, key, source), delay, values, bytes, id, &
              stat, errmsg)
  end subroutine engine_emit

  subroutine engine_emit_at(self, target, time, type, key, source, values, bytes, id, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: target
    real(real64), intent(in) :: time
    integer(int32), intent(in), optional :: type, source
    integer(int64), intent(in), optional :: key
    real(real64), intent(in), optional :: values(:)
    integer(int8), intent(in), optional :: bytes(:)
    integer(int64), intent(out), optional :: id
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call send(self, .true., envelope(target, type, key, source), time, values, bytes, id, &
              stat, errmsg)
  end subroutine engine_emit_at

  type(cuesim_message) function envelope(target, type, key, source) result(message)
    integer(int32), intent(in) :: target
    integer(int32), intent(in), optional :: type, source
    integer(int64), intent(in), optional :: key
    message = cuesim_message(target=target)
    if (present(type)) message%type = type
    if (present(key)) message%key = key
    if (present(source)) message%source = source
  end function envelope

  subroutine send(engine, absolute, empty, when, values, bytes, id, stat, errmsg)
    class(cuesim_engine), intent(in) :: engine
    logical, intent(in) :: absolute
    type(cuesim_message), intent(in) :: empty
    real(real64), intent(in) :: when
    real(real64), intent(in), optional :: values(:)
    integer(int8), intent(in), optional :: bytes(:)
    integer(int64), intent(out), optional :: id
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int8_t), allocatable, target :: payload(:)
    type(cuesim_message) :: message
    integer(int64) :: new_id
    if (present(id)) id = 0
    message = empty
    if (.not. loaded(message, payload, values, bytes, stat, errmsg)) return
    new_id = 0
    if (absolute) then
      call check(cuesim_emit_at(engine%handle, message, when, new_id), stat, errmsg)
    else
      call check(cuesim_emit(engine%handle, message, when, new_id), stat, errmsg)
    end if
    if (present(id)) id = new_id
  end subroutine send

  !> Makes `payload` a copy of `values` or `bytes`, and points the message at it.
  logical function loaded(message, payload, values, bytes, stat, errmsg)
    type(cuesim_message), intent(inout) :: message
    integer(c_int8_t), allocatable, intent(out), target :: payload(:)
    real(real64), intent(in), optional :: values(:)
    integer(int8), intent(in), optional :: bytes(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    loaded = .not. (present(values) .and. present(bytes))
    if (.not. loaded) then
      call report(CUESIM_ERROR_ARGUMENT, "a payload is `values` or `bytes`, not both", stat, errmsg)
      return
    end if
    if (present(values)) payload = transfer(values, cuesim_bytes)
    if (present(bytes)) payload = bytes
    if (allocated(payload)) message%size = size(payload, kind=int64)
    if (message%size > 0) message%data = c_loc(payload)
  end function loaded

  !> A copy of an event's payload, for `transfer`.
  function cuesim_payload(event) result(bytes)
    type(cuesim_event), intent(in) :: event
    integer(int8), allocatable :: bytes(:)
    integer(c_int8_t), pointer :: payload(:)
    if (c_associated(event%data)) then
      call c_f_pointer(event%data, payload, [event%size])
      bytes = payload
    else
      allocate (bytes(0))
    end if
  end function cuesim_payload

  !> A copy of the `values` that an event was sent with.
  function cuesim_values(event) result(values)
    type(cuesim_event), intent(in) :: event
    real(real64), allocatable :: values(:)
    values = as_values(cuesim_payload(event))
  end function cuesim_values

  !> With `was_pending`, an event that is no longer pending is no error.
  subroutine engine_cancel_default(self, id, was_pending, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int64), intent(in) :: id
    logical, intent(out), optional :: was_pending
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    status = cuesim_cancel(self%handle, id)
    if (present(was_pending)) then
      was_pending = status == CUESIM_OK
      if (status == CUESIM_ERROR_NOT_PENDING) status = CUESIM_OK
    end if
    call check(status, stat, errmsg)
  end subroutine engine_cancel_default

  subroutine engine_cancel_other(self, id, was_pending, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int64), intent(in) :: id
    logical(other_logical), intent(out) :: was_pending
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical :: copy
    call engine_cancel_default(self, id, copy, stat, errmsg)
    was_pending = copy
  end subroutine engine_cancel_other

  !> Cancels the events for which `selects` is true. It may not call into the engine.
  recursive subroutine engine_cancel_if_default(self, selects, cancelled, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    procedure(cuesim_event_test) :: selects
    integer(int64), intent(out), optional :: cancelled
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(selection) :: chosen
    chosen%selects => selects
    call check(cancel_selected(self, chosen, cancelled), stat, errmsg)
  end subroutine engine_cancel_if_default

  recursive subroutine engine_cancel_if_other(self, selects, cancelled, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    ! In full, since gfortran 12 finds the generic ambiguous with `procedure(event_test_other)`.
    interface
      function selects(event)
        import :: cuesim_event, other_logical
        implicit none
        type(cuesim_event), intent(in) :: event
        logical(other_logical) :: selects
      end function selects
    end interface
    integer(int64), intent(out), optional :: cancelled
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(selection) :: chosen
    chosen%selects_other => selects
    call check(cancel_selected(self, chosen, cancelled), stat, errmsg)
  end subroutine engine_cancel_if_other

  recursive integer(int32) function cancel_selected(engine, chosen, cancelled) result(status)
    class(cuesim_engine), intent(in) :: engine
    type(selection), intent(in), target :: chosen
    integer(int64), intent(out), optional :: cancelled
    integer(int64) :: count
    count = 0
    status = cuesim_cancel_if(engine%handle, c_funloc(sift), c_loc(chosen), count)
    if (present(cancelled)) cancelled = count
  end function cancel_selected

  recursive integer(c_int32_t) function sift(event, user) bind(c, name="")
    type(cuesim_event), intent(in) :: event
    type(c_ptr), value :: user
    type(selection), pointer :: chosen
    call c_f_pointer(user, chosen)
    if (associated(chosen%selects)) then
      sift = c_flag(chosen%selects(event))
    else
      sift = c_flag(logical(chosen%selects_other(event)))
    end if
  end function sift

  !> Gives the next event, without its payload. False if nothing is queued.
  logical function engine_peek(self, event, stat, errmsg) result(found)
    class(cuesim_engine), intent(in) :: self
    type(cuesim_event), intent(out) :: event
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_engine_peek(self%handle, event), stat, errmsg)
    found = event%id /= 0
  end function engine_peek
