! Plays long timelines into Fortran handlers, with the trace on. Times are CPU times.
module counting
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use cuesim
  implicit none
  public
  integer :: calls
contains
  subroutine count_call(engine, event)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_event), intent(in) :: event
    calls = calls + 1
  end subroutine count_call

  ! Tasks in no order of time, about ten of which run at once.
  subroutine write_scenario(path, tasks)
    character(*), intent(in) :: path
    integer, intent(in) :: tasks
    integer :: unit, task
    real(dp) :: draws(2)
    open (newunit=unit, file=path, action="write", status="replace")
    do task = 1, tasks
      call random_number(draws)
      write (unit, "(a, i0, a, f0.1)") "task t", task, " duration ", 1 + 18*draws(1)
      write (unit, "(a, i0, f12.1, a)") "task_window t", task, tasks*draws(2), " inf"
    end do
    close (unit)
  end subroutine write_scenario

  ! Prints a row, and gives the nanoseconds a task of making the engine and running it.
  subroutine play(tasks, cost)
    integer, intent(in) :: tasks
    real(dp), intent(out) :: cost
    type(cuesim_scenario) :: scenario
    type(cuesim_plan) :: plan
    type(cuesim_engine) :: engine
    real(dp) :: marks(3), best(2)
    integer :: try
    call write_scenario("playing.scn", tasks)
    call scenario%load("playing.scn")
    call plan%create(scenario)
    best = huge(best)
    do try = 1, 3
      calls = 0
      call cpu_time(marks(1))
      call engine%create(plan)
      call engine%on_task_start(count_call)
      call engine%on_task_end(count_call)
      call cpu_time(marks(2))
      call engine%run()
      call cpu_time(marks(3))
      if (calls /= 2*tasks) error stop "not every task started and ended"
      best = min(best, 1e9_dp*(marks(2:) - marks(:2))/tasks)
      call engine%free()
    end do
    cost = sum(best)
    print "(3(a, i0), a)", "| ", tasks, " | ", nint(best(1)), " | ", nint(best(2)), " |"
    call plan%free()
    call scenario%free()
  end subroutine play
end module counting

program playing
  use counting
  implicit none
  real(dp) :: costs(4:6), growth
  integer :: power
  print "(a)", "| Tasks | Making the engine, ns a task | Start and end into Fortran, ns a task |"
  print "(a)", "|---|---|---|"
  do power = 4, 6
    call play(10**power, costs(power))
  end do
  growth = costs(6)/costs(5)
  print "(/, a, f4.2, 2a)", "Ten times the tasks take ", growth, &
    " times as long for each; under 2.5: ", trim(merge("met   ", "MISSED", growth < 2.5))
  if (growth >= 2.5) stop 1
end program playing
