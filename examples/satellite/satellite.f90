! A satellite's thermal network and battery, in a fixed-step loop of their own. Tasks switch loads
! through their attributes. When the camera overheats, the observation fails and the rest is planned
! again. The mission is then flown once more, stopped half way and restarted, to the same trace.

! The physics, which knows nothing of cuesim.
module spacecraft
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none
  public
  integer, parameter :: bus = 1, camera = 2
  character(*), parameter :: nodes(3) = [character(6) :: "bus", "camera", "radio"]
  real(dp), parameter :: orbit = 5400, t_final = 4*orbit
  real(dp) :: kelvin(3), watts(3), watt_hours
contains
  subroutine launch()
    kelvin = 285
    watts = 0
    watt_hours = 60
  end subroutine launch

  subroutine integrate(t, t_next)
    real(dp), intent(in) :: t, t_next
    real(dp), parameter :: joules_per_kelvin(3) = [9000, 1200, 1500]
    real(dp), parameter :: watts_per_kelvin_to_bus(3) = [0.0_dp, 0.7_dp, 1.2_dp]
    real(dp), parameter :: radiance(3) = [7e-9_dp, 5e-10_dp, 5e-10_dp], idle_watts = 15
    real(dp) :: sun, to_bus(3), net(3), surplus
    sun = merge(1, 0, modulo(t, orbit) < 3500)
    to_bus = watts_per_kelvin_to_bus*(kelvin - kelvin(bus))
    net = watts - to_bus - radiance*kelvin**4
    net(bus) = net(bus) + sum(to_bus) + idle_watts + 40*sun
    kelvin = kelvin + net/joules_per_kelvin*(t_next - t)
    surplus = 45*sun - idle_watts - sum(watts)
    watt_hours = min(80.0_dp, watt_hours + surplus*(t_next - t)/3600)
  end subroutine integrate
end module spacecraft

module mission
  use cuesim
  use spacecraft
  implicit none
  public
  real(dp), parameter :: dt = 5, too_hot = 325, cooling_time = 2400
  logical :: narrating = .true.
  type(cuesim_planner) :: planner
contains
  subroutine begin(engine, plan)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_plan), intent(in) :: plan
    integer :: telemetry
    call launch()
    call engine%create(plan)
    call engine%add_component("telemetry", telemetry)
    call engine%add_alarm(telemetry, anchor=0.0_dp, period=30.0_dp)
    call connect(engine)
  end subroutine begin

  ! A checkpoint holds no handlers, so a restart does this too.
  subroutine connect(engine)
    type(cuesim_engine), intent(inout) :: engine
    call engine%on_task_start(switch_load)
    call engine%on_task_end(switch_load)
    call engine%set_handler(engine%find_component("telemetry"), sample)
  end subroutine connect

  ! A flight that is to be restarted stops after a whole step. Given to `next_step`, `t_stop` would
  ! cut a step in two, and the rest of the flight would differ from an unbroken one.
  subroutine fly(engine, t_stop)
    type(cuesim_engine), intent(inout) :: engine
    real(dp), intent(in) :: t_stop
    real(dp) :: t, t_next
    do while (engine%next_step(dt, t_final, t, t_next))
      call integrate(t, t_next)
      call engine%advance_to(t_next)
      if (kelvin(camera) > too_hot .and. watts(camera) > 0) call protect_camera(engine)
      if (t_next >= t_stop) exit
    end do
  end subroutine fly

  subroutine protect_camera(engine)
    type(cuesim_engine), intent(inout) :: engine
    integer :: i
    associate (running => engine%running(), now => engine%now())
      do i = 1, size(running)
        if (engine%attribute_text(running(i), "node") == "camera") then
          call engine%fail_task(running(i), "the camera is too hot")
        end if
      end do
      call engine%add_outage(engine%find_resource("camera"), now, now + cooling_time, "cooling")
    end associate
    call engine%replan(planner)
  end subroutine protect_camera

  subroutine switch_load(engine, event)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_event), intent(in) :: event
    real(dp) :: load
    character(:), allocatable :: verb
    load = engine%attribute(event%task, "watts")
    verb = "starts"
    if (event%type == CUESIM_TASK_END) then
      load = -load
      verb = trim(merge("FAILS", "ends ", event%key == CUESIM_PHASE_FAILED))
    end if
    where (nodes == engine%attribute_text(event%task, "node")) watts = watts + load
    if (narrating) print "(i7, i9, i9, 3x, a)", nint(event%time), nint(kelvin(camera)), &
      nint(watt_hours), engine%task_name(event%task)//" "//verb
  end subroutine switch_load

  subroutine sample(engine, event)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_event), intent(in) :: event
    integer :: node
    do node = 1, size(nodes)
      call engine%observe(trim(nodes(node))//"_kelvin", kelvin(node))
    end do
    call engine%observe("battery_watt_hours", watt_hours)
  end subroutine sample

  subroutine shut_down(engine)
    type(cuesim_engine), intent(inout) :: engine
    call engine%set_checkpoint_data([kelvin, watts, watt_hours])
    call engine%save_checkpoint("satellite.cue")
    call engine%free()
  end subroutine shut_down

  subroutine restart(engine)
    type(cuesim_engine), intent(inout) :: engine
    real(dp), allocatable :: saved(:)
    call engine%load_checkpoint("satellite.cue")
    call engine%get_checkpoint_data(saved)
    kelvin = saved(1:3)
    watts = saved(4:6)
    watt_hours = saved(7)
    call connect(engine)
  end subroutine restart

  ! What the engine changed, and why: all records but starts, ends and observations.
  subroutine print_changes(engine)
    type(cuesim_engine), intent(in) :: engine
    real(dp), allocatable :: times(:), values(:)
    integer, allocatable :: kinds(:), labels(:)
    integer :: i
    call engine%read_trace(times, kinds, labels, values)
    do i = 1, size(times)
      if (kinds(i) == CUESIM_RECORD_STATE .or. kinds(i) == CUESIM_RECORD_WARNING) then
        print "(i7, 3x, a)", nint(times(i)), engine%record_label(labels(i))
      end if
    end do
  end subroutine print_changes

  function contents(path) result(bytes)
    character(*), intent(in) :: path
    character(:), allocatable :: bytes
    integer :: unit, length
    open (newunit=unit, file=path, access="stream", action="read")
    inquire (unit, size=length)
    allocate (character(length) :: bytes)
    read (unit) bytes
    close (unit)
  end function contents
end module mission

program satellite
  use, intrinsic :: iso_fortran_env, only: int64
  use mission
  implicit none
  type(cuesim_scenario) :: scenario
  type(cuesim_plan) :: plan
  type(cuesim_engine) :: engine

  ! The greedy plan is the same in every version of cuesim. More effort searches for a better one.
  call planner%create()
  call planner%set_effort(0_int64)
  call scenario%load("satellite.scn")
  call plan%create(scenario, planner)

  print "(a)", "seconds camera K  batt Wh"
  call begin(engine, plan)
  call fly(engine, t_final)
  print "(/, a)", "Changes to the plan:"
  call print_changes(engine)
  call engine%export_trace("satellite.csv")
  call engine%export_trace("satellite.json")
  call engine%write_report("satellite.html")
  call engine%free()

  narrating = .false.
  call begin(engine, plan)
  call fly(engine, 12203.7_dp)
  call shut_down(engine)
  ! Nothing is now left of that flight but its file.
  call launch()
  call restart(engine)
  call fly(engine, t_final)
  call engine%export_trace("restarted.csv")
  if (contents("restarted.csv") /= contents("satellite.csv")) error stop "the traces differ"
  print "(/, a)", "Stopped in mid-task and restarted from its checkpoint, it gives the same trace."

  call engine%free()
  call plan%free()
  call scenario%free()
  call planner%free()
end program satellite
