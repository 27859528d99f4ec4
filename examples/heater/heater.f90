! Couples a time loop to a plan. Each task that runs warms a panel, which radiates to space.
!
!   heater [SCENARIO [TRACE]]

! The physics, which knows nothing of cuesim.
module panel
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none
  public
  real(dp) :: kelvin = 265, watts = 0
contains
  subroutine integrate(t, t_next)
    real(dp), intent(in) :: t, t_next
    real(dp), parameter :: sunlight = 30, radiance = 6e-9_dp, joules_per_kelvin = 2000
    real(dp) :: squared, net
    squared = kelvin*kelvin
    net = (sunlight + watts) - radiance*(squared*squared)
    kelvin = kelvin + (net/joules_per_kelvin)*(t_next - t)
  end subroutine integrate
end module panel

module switches
  use cuesim
  use panel
  implicit none
  public
  real(dp) :: task_seconds = 0
  integer :: tasks = 0
contains
  subroutine switch_on(engine, event)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_event), intent(in) :: event
    print "(f8.1, 3a)", event%time, " s  ", engine%task_name(event%task), " starts"
    watts = watts + engine%attribute(event%task, "watts", default=0.0_dp)
  end subroutine switch_on

  subroutine switch_off(engine, event)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_event), intent(in) :: event
    type(cuesim_standing) :: standing
    print "(f8.1, 3a)", event%time, " s  ", engine%task_name(event%task), " ends"
    watts = watts - engine%attribute(event%task, "watts", default=0.0_dp)
    standing = engine%task_standing(event%task)
    task_seconds = task_seconds + (standing%end - standing%start)
    tasks = tasks + 1
  end subroutine switch_off
end module switches

program heater
  use switches
  implicit none
  type(cuesim_scenario) :: scenario
  type(cuesim_plan) :: plan
  type(cuesim_engine) :: engine
  type(cuesim_figures) :: figures
  real(dp), parameter :: dt = 10
  real(dp) :: t, t_next, t_final
  character(4096) :: scenario_file = "orbit.scn", trace_file = "orbit.json"
  character(16) :: hours

  if (command_argument_count() > 0) call get_command_argument(1, scenario_file)
  if (command_argument_count() > 1) call get_command_argument(2, trace_file)
  call scenario%load(scenario_file)
  call plan%create(scenario)
  call engine%create(plan)
  call engine%on_task_start(switch_on)
  call engine%on_task_end(switch_off)

  figures = plan%summary()
  t_final = engine%now() + (figures%makespan + 600)
  do while (engine%next_step(dt, t_final, t, t_next))
    call integrate(t, t_next)
    call engine%advance_to(t_next)
    call engine%observe("panel_kelvin", kelvin)
  end do

  call engine%export_trace(trace_file)
  write (hours, "(f16.1)") task_seconds/3600
  print "(2(i0, a), 2a, f0.2, a)", tasks, " of ", figures%tasks_total, " tasks ran for ", &
    trim(adjustl(hours)), " hours, and left the panel at ", kelvin, " K"
  call engine%free()
  call plan%free()
  call scenario%free()
end program heater
