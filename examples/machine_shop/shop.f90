! Interrupts and pre-emption. Machines make parts until they break down. One repairer mends them,
! and drops a chore to do so. Times are minutes. Each language here writes the same trace.
module shop_model
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  use cuesim
  implicit none
  private

  public :: maker, wear, do_chores, names, parts, repairer, chores, dropped

  real(real64), parameter :: mean_life = 150, repair = 20, chore = 30
  character(*), parameter :: names(3) = ["lathe", "mill ", "press"]

  logical :: broken(3) = .false.
  integer(int32) :: parts(3) = 0, chores = 0, dropped = 0, repairer

  type, extends(cuesim_process_object) :: maker
    integer(int32) :: machine
  contains
    procedure :: run => make_parts
  end type maker

  type, extends(cuesim_process_object) :: wear
    integer(int32) :: machine
    integer(int64) :: process
  contains
    procedure :: run => wear_out
  end type wear

contains

  recursive logical function mended(engine, machine)
    type(cuesim_engine), intent(inout) :: engine
    integer(int32), intent(in) :: machine
    broken(machine) = .true.
    call engine%record(CUESIM_RECORD_STATE, names(machine), 0.0_real64)
    mended = engine%acquire(repairer, priority=1_int32, preempt=.true.)
    if (mended) mended = engine%sleep(repair)
    if (.not. mended) return
    call engine%release(repairer)
    broken(machine) = .false.
    call engine%record(CUESIM_RECORD_STATE, names(machine), 1.0_real64)
  end function mended

  !> Works for the minutes that are left, or until disturbed, and gives how the wait ended.
  recursive integer(int32) function work(engine, left) result(ending)
    type(cuesim_engine), intent(inout) :: engine
    real(real64), intent(inout) :: left
    real(real64) :: due
    due = engine%now() + left
    if (engine%sleep(left, stat=ending)) then
      left = 0
    else
      left = due - engine%now()
    end if
  end function work

  recursive subroutine make_parts(self, engine)
    class(maker), intent(inout) :: self
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_stream) :: random
    real(real64) :: left
    random = engine%random(names(self%machine))
    do
      left = random%uniform(15.0_real64, 25.0_real64)
      do while (left > 0)
        select case (work(engine, left))
        case (CUESIM_OK)
          exit
        case (CUESIM_INTERRUPTED)
          if (.not. mended(engine, self%machine)) return
        case default
          return
        end select
      end do
      parts(self%machine) = parts(self%machine) + 1
      call engine%observe("part", real(parts(self%machine), real64))
    end do
  end subroutine make_parts

  recursive subroutine wear_out(self, engine)
    class(wear), intent(inout) :: self
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_stream) :: random
    random = engine%random(names(self%machine))
    do while (engine%sleep(random%exponential(mean_life)))
      if (.not. broken(self%machine)) call engine%interrupt(self%process)
    end do
  end subroutine wear_out

  recursive subroutine do_chores(engine)
    type(cuesim_engine), intent(inout) :: engine
    real(real64) :: left
    left = chore
    do while (engine%acquire(repairer))
      select case (work(engine, left))
      case (CUESIM_OK)
        call engine%release(repairer)
        chores = chores + 1
        call engine%observe("chore", real(chores, real64))
        left = chore
      case (CUESIM_PREEMPTED)
        dropped = dropped + 1
      case default
        return
      end select
    end do
  end subroutine do_chores
end module shop_model

program shop
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  use cuesim
  use shop_model
  implicit none
  real(real64), parameter :: shift = 480
  type(cuesim_engine) :: engine
  integer(int32) :: component, machine
  integer(int64) :: process

  call engine%create(seed=1_int64)
  call engine%add_component("shop", component)
  call engine%add_pool("repairer", 1_int64, repairer)
  do machine = 1, size(names)
    call engine%spawn(component, maker(machine), process)
    call engine%spawn(component, wear(machine, process))
  end do
  call engine%spawn(component, do_chores)
  call engine%advance_to(shift)
  call engine%export_trace("shop.csv")
  call engine%free()

  do machine = 1, size(names)
    print "(3a, i0, a)", "the ", trim(names(machine)), " made ", parts(machine), " parts"
  end do
  print "(2(a, i0), a)", "the repairer did ", chores, " chores, and was called away ", dropped, &
    " times"
end program shop
