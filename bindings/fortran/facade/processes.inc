  ! Spawning, interrupting and ending processes.

  !> Queues the start of a process for now. It has a stack of its own, and may wait at any depth.
  subroutine engine_spawn_plain(self, component, body, id, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: component
    procedure(cuesim_process_procedure) :: body
    integer(int64), intent(out), optional :: id
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. spawned(self, component, id, stat, errmsg)) return
    self%handlers%unstarted%line(self%handlers%unstarted%last)%plain => body
  end subroutine engine_spawn_plain

  subroutine engine_spawn_object(self, component, body, id, stat, errmsg)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: component
    class(cuesim_process_object), intent(in) :: body
    integer(int64), intent(out), optional :: id
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. spawned(self, component, id, stat, errmsg)) return
    allocate (self%handlers%unstarted%line(self%handlers%unstarted%last)%instance, source=body)
  end subroutine engine_spawn_object

  !> Spawns a process, and gives it the last place in the line of bodies.
  logical function spawned(engine, component, id, stat, errmsg)
    class(cuesim_engine), intent(in) :: engine
    integer(int32), intent(in) :: component
    integer(int64), intent(out), optional :: id
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int64) :: new_id
    integer(int32) :: status
    new_id = 0
    status = cuesim_process_spawn(engine%handle, component, c_funloc(begin_process), &
                                  c_user(engine), new_id)
    spawned = status == CUESIM_OK
    if (spawned) call line_up(engine%handlers%unstarted, new_id)
    if (present(id)) id = new_id
    call check(status, stat, errmsg)
  end function spawned

  subroutine line_up(bodies, id)
    type(starts), intent(inout) :: bodies
    integer(int64), intent(in) :: id
    type(start), allocatable :: roomier(:)
    integer(int64) :: count, place
    if (.not. allocated(bodies%line)) allocate (bodies%line(0))
    if (bodies%last == size(bodies%line, kind=int64)) then
      count = bodies%last - bodies%first + 1
      allocate (roomier(2*count + 16))
      do place = 1, count
        call move_start(bodies%line(bodies%first + place - 1), roomier(place))
      end do
      call move_alloc(roomier, bodies%line)
      bodies%first = 1
      bodies%last = count
    end if
    bodies%last = bodies%last + 1
    bodies%line(bodies%last)%id = id
  end subroutine line_up

  subroutine move_start(from, to)
    type(start), intent(inout) :: from, to
    to%id = from%id
    to%plain => from%plain
    call move_alloc(from%instance, to%instance)
  end subroutine move_start

  !> What the library calls to start every Fortran process.
  recursive integer(c_int32_t) function begin_process(handle, user) result(code) bind(c, name="")
    type(c_ptr), value :: handle, user
    type(cuesim_engine) :: engine
    type(start) :: body
    integer(int64) :: id
    engine%handle = handle
    call c_f_pointer(user, engine%handlers)
    id = engine%current_process()
    associate (handlers => engine%handlers, bodies => engine%handlers%unstarted)
      ! Any that stand before it were cancelled, and never start.
      do while (body%id /= id)
        call move_start(bodies%line(bodies%first), body)
        bodies%first = bodies%first + 1
      end do
      if (allocated(body%instance)) then
        call body%instance%run(engine)
      else
        call body%plain(engine)
      end if
      code = handlers%code
      handlers%code = 0
    end associate
  end function begin_process
