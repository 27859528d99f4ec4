! A satellite whose battery is worse than its scenario believes. Flown blind, the plan drains it
! below the safe level. Flown again with the charge reported at each step, the plan sheds its least
! valuable images in time. A third flight is stopped half way, restarted, and ends as the second.

! The physics, which knows nothing of cuesim.
module spacecraft
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none
  public
  real(dp), parameter :: orbit = 5400, t_final = 3*orbit
  ! The scenario's floor is a little higher, to cover what is lost once nothing is left to shed.
  real(dp), parameter :: safe_watt_hours = 28
  real(dp) :: watt_hours, lowest_watt_hours
contains
  subroutine launch()
    watt_hours = 40
    lowest_watt_hours = watt_hours
  end subroutine launch

  subroutine integrate(t, t_next, payload_watts)
    real(dp), intent(in) :: t, t_next, payload_watts
    real(dp), parameter :: array_watts = 100, bus_watts = 20, sunlit = 3300, full = 60
    real(dp) :: watts
    watts = merge(array_watts, 0.0_dp, modulo(t, orbit) < sunlit) - bus_watts - payload_watts
    ! The cells have aged: each watt that they give costs them a fifth more.
    if (watts < 0) watts = 1.2_dp*watts
    watt_hours = min(full, watt_hours + watts*(t_next - t)/3600)
    lowest_watt_hours = min(lowest_watt_hours, watt_hours)
  end subroutine integrate

  ! The charge as it is read on board, to a hundredth of a watt-hour.
  real(dp) function gauge()
    gauge = anint(100*watt_hours)/100
  end function gauge
end module spacecraft

module mission
  use cuesim
  use spacecraft
  implicit none
  public
  real(dp), parameter :: dt = 20
  type(cuesim_scenario) :: scenario
contains
  ! A flight that is to be restarted stops after a whole step. Given to `next_step`, `t_stop` would
  ! cut a step in two, and the rest of the flight would differ from an unbroken one.
  subroutine fly(engine, t_stop, reporting)
    type(cuesim_engine), intent(inout) :: engine
    real(dp), intent(in) :: t_stop
    logical, intent(in) :: reporting
    real(dp) :: t, t_next
    integer :: battery
    battery = engine%find_store("battery")
    do while (engine%next_step(dt, t_final, t, t_next))
      call integrate(t, t_next, watts_of(engine%running(), battery))
      call engine%advance_to(t_next)
      if (reporting) call engine%set_store_level(battery, gauge(), "telemetry")
      if (t_next >= t_stop) exit
    end do
  end subroutine fly

  real(dp) function watts_of(tasks, battery)
    integer, intent(in) :: tasks(:), battery
    integer :: i
    watts_of = -sum([(scenario%task_flow(tasks(i), battery, CUESIM_PER_HOUR), i=1, size(tasks))])
  end function watts_of

  ! Says how a flight went, and fails if it gave up a task but kept an image that was worth less.
  subroutine debrief(engine, title)
    type(cuesim_engine), intent(in) :: engine
    character(*), intent(in) :: title
    real(dp), allocatable :: worth(:)
    logical, allocatable :: is_image(:), is_done(:)
    type(cuesim_standing) :: standing
    integer :: task, tasks
    tasks = scenario%task_count()
    allocate (worth(tasks), is_image(tasks), is_done(tasks))
    print "(/, a)", title
    do task = 1, tasks
      standing = engine%task_standing(task)
      worth(task) = scenario%task_priority(task)
      is_image(task) = .not. scenario%task_mandatory(task)
      is_done(task) = standing%phase == CUESIM_PHASE_FINISHED
      if (is_done(task)) cycle
      print "(3a, i0)", "  sheds ", scenario%task_name(task), ", worth ", nint(worth(task))
    end do
    print "(a, i0, a, i0)", "  earns ", nint(sum(worth, is_done)), " of ", nint(sum(worth))
    print "(a, f4.1, 2a)", "  the battery falls to ", lowest_watt_hours, " Wh, ", &
      trim(merge("which is safe  ", "which is UNSAFE", lowest_watt_hours >= safe_watt_hours))
    if (.not. all(is_done .or. is_image)) error stop "a downlink was shed"
    if (maxval(worth, .not. is_done) > minval(worth, is_done .and. is_image)) then
      error stop "a lesser image was kept"
    end if
  end subroutine debrief

  subroutine shut_down(engine)
    type(cuesim_engine), intent(inout) :: engine
    call engine%set_checkpoint_data([watt_hours, lowest_watt_hours])
    call engine%save_checkpoint("satellite.cue")
    call engine%free()
  end subroutine shut_down

  subroutine restart(engine)
    type(cuesim_engine), intent(inout) :: engine
    real(dp), allocatable :: saved(:)
    call engine%load_checkpoint("satellite.cue")
    call engine%get_checkpoint_data(saved)
    watt_hours = saved(1)
    lowest_watt_hours = saved(2)
  end subroutine restart
end module mission

program satellite
  use mission
  implicit none
  type(cuesim_plan) :: plan
  type(cuesim_engine) :: engine, restarted

  call scenario%load("satellite.scn")
  call plan%create(scenario)
  print "(a, i0, a, i0, a)", "The plan keeps the battery above ", &
    nint(scenario%store_floor(scenario%find_store("battery"))), " Wh. It is safe down to ", &
    nint(safe_watt_hours), " Wh."

  call launch()
  call engine%create(plan)
  call fly(engine, t_final, reporting=.false.)
  call debrief(engine, "Flown blind:")
  if (lowest_watt_hours >= safe_watt_hours) error stop "the worn battery did no harm"
  call engine%free()

  call launch()
  call engine%create(plan)
  call fly(engine, t_final, reporting=.true.)
  call debrief(engine, "Reporting the charge at each step:")
  if (lowest_watt_hours < safe_watt_hours) error stop "the battery was not kept safe"
  call engine%export_trace("satellite.csv")
  call engine%export_trace("satellite.json")
  call engine%write_report("satellite.html")

  call launch()
  call restarted%create(plan)
  call fly(restarted, 9200.0_dp, reporting=.true.)
  call shut_down(restarted)
  ! Nothing is now left of that flight but its file.
  call launch()
  call restart(restarted)
  call fly(restarted, t_final, reporting=.true.)
  if (restarted%digest() /= engine%digest()) error stop "the restarted flight differs"
  print "(/, a)", "Stopped in mid-image and restarted from its checkpoint, it flies the same."

  call restarted%free()
  call engine%free()
  call plan%free()
  call scenario%free()
end program satellite
