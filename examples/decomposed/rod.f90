! A domain-decomposed host. Each MPI rank integrates one slice of a heated rod, and all hold the
! same engine, so that they share one schedule. A firing ends early if any cell grows too hot.
!
!   mpirun -n 4 ./rod            runs to the end
!   mpirun -n 4 ./rod save       also saves a checkpoint half way
!   mpirun -n 2 ./rod restart    goes on from it, on any number of ranks that divides 48

! The physics, which knows nothing of cuesim.
module slice
  use, intrinsic :: iso_fortran_env, only: dp => real64, error_unit, int32
  use mpi_f08
  implicit none
  public
  integer(int32), parameter :: all_cells = 48, heated_cell = 30
  real(dp), parameter :: room = 290
  integer(int32) :: rank, ranks, cells
  ! This rank's cells are 1 to `cells`. Beyond each end is a copy of its neighbour.
  real(dp) :: kelvin(0:all_cells + 1) = room
contains
  subroutine give_up(cause)
    character(*), intent(in) :: cause
    write (error_unit, "(a, i0, 2a)") "rank ", rank, ": ", cause
    call MPI_Abort(MPI_COMM_WORLD, 1)
  end subroutine give_up

  ! The rod's ends stay at the room's temperature.
  subroutine integrate(watts, seconds)
    real(dp), intent(in) :: watts, seconds
    real(dp), parameter :: watts_per_kelvin = 4, joules_per_kelvin = 50
    real(dp) :: net(cells)
    integer(int32) :: left, right, i
    left = merge(rank - 1, MPI_PROC_NULL, rank > 0)
    right = merge(rank + 1, MPI_PROC_NULL, rank < ranks - 1)
    call MPI_Sendrecv(kelvin(1), 1, MPI_REAL8, left, 0, kelvin(cells + 1), 1, MPI_REAL8, right, 0, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    call MPI_Sendrecv(kelvin(cells), 1, MPI_REAL8, right, 0, kelvin(0), 1, MPI_REAL8, left, 0, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    do i = 1, cells
      net(i) = watts_per_kelvin*((kelvin(i - 1) + kelvin(i + 1)) - 2*kelvin(i))
      if (rank*cells + i == heated_cell) net(i) = net(i) + watts
    end do
    kelvin(1:cells) = kelvin(1:cells) + (net/joules_per_kelvin)*seconds
  end subroutine integrate

  real(dp) function hottest_anywhere() result(hottest)
    call MPI_Allreduce(maxval(kelvin(1:cells)), hottest, 1, MPI_REAL8, MPI_MAX, MPI_COMM_WORLD)
  end function hottest_anywhere
end module slice

module shared_schedule
  use, intrinsic :: iso_fortran_env, only: int8, int64
  use cuesim
  use slice
  implicit none
  public
contains
  ! Rank 0 plans, and sends the others its new engine. Only then does it begin to stream.
  subroutine start(engine)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_scenario) :: scenario
    type(cuesim_plan) :: plan
    integer(int8), allocatable :: bytes(:)
    integer(int32) :: length
    if (rank == 0) then
      call scenario%load("rod.scn")
      call plan%create(scenario)
      call engine%create(plan)
      call plan%free()
      call scenario%free()
      bytes = engine%pack()
      length = size(bytes)
    end if
    call MPI_Bcast(length, 1, MPI_INTEGER4, 0, MPI_COMM_WORLD)
    if (rank > 0) allocate (bytes(length))
    call MPI_Bcast(bytes, length, MPI_BYTE, 0, MPI_COMM_WORLD)
    if (rank > 0) call engine%unpack(bytes)
    if (rank == 0) call engine%stream_trace("rod.csv")
  end subroutine start

  subroutine compare_schedules(engine)
    type(cuesim_engine), intent(in) :: engine
    integer(int64) :: own, first
    own = engine%schedule_digest()
    first = own
    call MPI_Bcast(first, 1, MPI_INTEGER8, 0, MPI_COMM_WORLD)
    if (own /= first) call give_up("the schedule is not that of rank 0")
  end subroutine compare_schedules

  subroutine save_all(engine)
    type(cuesim_engine), intent(inout) :: engine
    real(dp) :: whole(all_cells)
    call compare_schedules(engine)
    call MPI_Gather(kelvin(1:cells), cells, MPI_REAL8, whole, cells, MPI_REAL8, 0, MPI_COMM_WORLD)
    if (rank > 0) return
    call engine%set_checkpoint_data(whole)
    call engine%save_checkpoint("rod.cue")
  end subroutine save_all

  subroutine restart(engine)
    type(cuesim_engine), intent(inout) :: engine
    real(dp), allocatable :: whole(:)
    call engine%load_checkpoint("rod.cue")
    if (rank > 0) call engine%detach_trace()
    call engine%get_checkpoint_data(whole)
    kelvin(1:cells) = whole(rank*cells + 1:(rank + 1)*cells)
  end subroutine restart

  ! Every rank makes this call, at the same step.
  subroutine end_the_firing(engine)
    type(cuesim_engine), intent(inout) :: engine
    associate (running => engine%running())
      if (size(running) == 0) return
      call engine%end_task_now(running(1), "too hot")
      if (rank == 0) print "(f6.1, 3a)", engine%now(), " s  ", engine%task_name(running(1)), &
        " ends early"
    end associate
  end subroutine end_the_firing
end module shared_schedule

program rod
  use shared_schedule
  implicit none
  real(dp), parameter :: dt = 5, half_way = 2400, t_final = 4800, too_hot = 400
  type(cuesim_engine) :: engine
  real(dp) :: t, t_next, hottest
  integer(int32) :: heater
  character(16) :: mode
  logical :: must_save

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  if (mod(all_cells, ranks) /= 0) call give_up("the number of ranks must divide 48")
  cells = all_cells/ranks

  call get_command_argument(1, mode)
  must_save = mode == "save"
  if (mode == "restart") then
    call restart(engine)
  else
    call start(engine)
  end if
  if (rank > 0) call engine%set_recording(.false.)

  hottest = room
  heater = engine%find_resource("heater")
  do while (engine%next_step(dt, t_final, t, t_next))
    call integrate(engine%resource_load(heater), t_next - t)
    call engine%advance_to(t_next)
    hottest = hottest_anywhere()
    if (rank == 0) call engine%observe("hottest_kelvin", hottest)
    if (hottest > too_hot) call end_the_firing(engine)
    if (must_save .and. t_next >= half_way) then
      call save_all(engine)
      must_save = .false.
    end if
  end do

  call compare_schedules(engine)
  if (rank == 0) then
    call engine%flush_trace()
    print "(f6.1, a, f0.3, a)", engine%now(), " s  the hottest cell is at ", hottest, " K"
  end if
  call engine%free()
  call MPI_Finalize()
end program rod
