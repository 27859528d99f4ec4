  ! How handles, errors and text cross between Fortran and the C API.

  !> Whether the library that was loaded is at least as new as this module.
  logical function cuesim_is_compatible()
    cuesim_is_compatible = cuesim_version() >= CUESIM_HEADER_VERSION
  end function cuesim_is_compatible

  !> The handle, for calls through `cuesim_c` or from C.
  type(c_ptr) function c_handle(self)
    class(object), intent(in) :: self
    c_handle = self%handle
  end function c_handle

  !> The handle of an object that may be absent.
  type(c_ptr) function handle_or_null(item)
    class(object), intent(in), optional :: item
    handle_or_null = c_null_ptr
    if (present(item)) handle_or_null = item%handle
  end function handle_or_null

  !> Whether an optional object is absent or has been made. An empty one must not pass for none.
  logical function usable(item, name, stat, errmsg)
    class(object), intent(in), optional :: item
    character(*), intent(in) :: name
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    usable = present(item) .eqv. c_associated(handle_or_null(item))
    if (usable) return
    call report(CUESIM_ERROR_HANDLE, "the "//name//" has not been made, or has been freed", &
                stat, errmsg)
  end function usable

  !> Whether a new object can go here. As with `allocate`, one that is in use is an error.
  logical function vacant(item, stat, errmsg)
    class(object), intent(in) :: item
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    vacant = .not. c_associated(item%handle)
    if (vacant) return
    call report(CUESIM_ERROR_STATE, "the variable already holds an object: free it first", &
                stat, errmsg)
  end function vacant

  !> Reports the status of freeing `item`, and empties it unless the object lives on.
  subroutine check_freed(item, status, stat, errmsg)
    class(object), intent(inout) :: item
    integer(int32), intent(in) :: status
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (status == CUESIM_OK .or. status == CUESIM_ERROR_HANDLE) item%handle = c_null_ptr
    call check(status, stat, errmsg)
  end subroutine check_freed

  !> Reports a C function's status.
  subroutine check(status, stat, errmsg)
    integer(int32), intent(in) :: status
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: message
    if (present(stat)) stat = status
    if (status == CUESIM_OK) return
    call read_c_text(cuesim_last_error(), message)
    call report(status, message, stat, errmsg)
  end subroutine check

  !> As `check`, for a search by name, where finding nothing is an answer.
  subroutine check_found(status, stat, errmsg)
    integer(int32), intent(in) :: status
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(merge(CUESIM_OK, status, status == CUESIM_ERROR_NOT_FOUND), stat, errmsg)
  end subroutine check_found

  subroutine report(status, message, stat, errmsg)
    integer(int32), intent(in) :: status
    character(*), intent(in) :: message
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. present(stat)) then
      write (error_unit, "(2a)") "cuesim: ", message
      flush (error_unit)
      error stop 1
    end if
    stat = status
    if (present(errmsg)) errmsg = message
  end subroutine report

  !> The length is not deferred, since gfortran keeps a deferred one where threads would share it.
  pure function c_text(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: c_text
    c_text = trim(text)//c_null_char
  end function c_text

  !> As `c_text`, where no text is an empty one.
  subroutine optional_text(text, terminated)
    character(*), intent(in), optional :: text
    character(:, c_char), allocatable, intent(out) :: terminated
    terminated = c_null_char
    if (present(text)) terminated = c_text(text)
  end subroutine optional_text

  subroutine read_c_text(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    interface
      integer(c_size_t) function strlen(address) bind(c)
        import :: c_ptr, c_size_t
        implicit none
        type(c_ptr), value :: address
      end function strlen
    end interface
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(address, letters, [strlen(address)])
    allocate (character(size(letters)) :: text)
    text(:) = transfer(letters, text)
  end subroutine read_c_text

  !> Whether the library is to be asked for the text, for the first time or with more room.
  logical function incomplete(reply)
    type(text_reply), intent(inout) :: reply
    incomplete = .not. allocated(reply%buffer) .or. reply%status == CUESIM_ERROR_BUFFER
    if (.not. incomplete) return
    if (allocated(reply%buffer)) deallocate (reply%buffer)
    reply%capacity = max(reply%capacity, reply%length + 1)
    allocate (character(reply%capacity, c_char) :: reply%buffer)
  end function incomplete

  subroutine take_text(reply, text, stat, errmsg)
    type(text_reply), intent(in) :: reply
    character(:), allocatable, intent(out) :: text
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    text = reply%buffer(:merge(reply%length, 0_int64, reply%status == CUESIM_OK))
    call check(reply%status, stat, errmsg)
  end subroutine take_text

  !> Whether the library is to be asked for the array: first with no room, then with just enough.
  logical function short(reply)
    type(list_reply), intent(inout) :: reply
    short = reply%capacity < reply%length
    reply%capacity = reply%length
  end function short

  !> Calls a function that ends in (bytes, capacity, length), and gives its status.
  integer(int32) function read_bytes(source, handle, bytes) result(status)
    procedure(cuesim_study_pack) :: source
    type(c_ptr), intent(in) :: handle
    integer(int8), allocatable, intent(out), target :: bytes(:)
    type(list_reply) :: r
    do while (short(r))
      if (allocated(bytes)) deallocate (bytes)
      allocate (bytes(r%capacity))
      r%status = source(handle, address_of(bytes), r%capacity, r%length)
    end do
    status = r%status
  end function read_bytes

  !> The whole reals that these bytes hold.
  pure function as_values(bytes) result(values)
    integer(int8), intent(in) :: bytes(:)
    real(real64), allocatable :: values(:)
    values = transfer(bytes, 0.0_real64, size(bytes, kind=int64)/value_bytes)
  end function as_values

  !> An empty array has no address.
  type(c_ptr) function address_of(bytes)
    integer(int8), intent(in), target :: bytes(:)
    address_of = c_null_ptr
    if (size(bytes, kind=int64) > 0) address_of = c_loc(bytes(1))
  end function address_of

  pure integer(int32) function c_flag(flag)
    logical, intent(in) :: flag
    c_flag = merge(1_int32, 0_int32, flag)
  end function c_flag

  pure integer(int32) function given_int32(argument, default) result(chosen)
    integer(int32), intent(in), optional :: argument
    integer(int32), intent(in) :: default
    chosen = default
    if (present(argument)) chosen = argument
  end function given_int32

  pure integer(int64) function given_int64(argument, default) result(chosen)
    integer(int64), intent(in), optional :: argument
    integer(int64), intent(in) :: default
    chosen = default
    if (present(argument)) chosen = argument
  end function given_int64

  pure real(real64) function given_real64(argument, default) result(chosen)
    real(real64), intent(in), optional :: argument
    real(real64), intent(in) :: default
    chosen = default
    if (present(argument)) chosen = argument
  end function given_real64

  pure logical function given_logical(argument, default) result(chosen)
    logical, intent(in), optional :: argument
    logical, intent(in) :: default
    chosen = default
    if (present(argument)) chosen = argument
  end function given_logical
