! How often does a plan survive random overruns? A Monte Carlo study, on any number of MPI ranks:
!
!   mpirun -n 4 ./overruns
!
! Three tasks in ten run over, by a fifth of their length on average. Later tasks move to make way,
! and those that no longer fit are lost. For threads in place of ranks, call study%run.

module flight
  use, intrinsic :: iso_fortran_env, only: int32, real64
  use cuesim, only: CUESIM_PHASE_FINISHED, cuesim_counts, cuesim_engine, cuesim_event, &
                    cuesim_replication, cuesim_standing, cuesim_stream
  implicit none
  private
  public :: fly

contains

  subroutine maybe_overrun(engine, event)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_event), intent(in) :: event
    type(cuesim_standing) :: task
    type(cuesim_stream) :: chance
    real(real64) :: share
    task = engine%task_standing(event%task)
    chance = engine%random()
    if (.not. chance%bernoulli(0.3_real64)) return
    share = chance%exponential(0.2_real64)
    call engine%extend_task(event%task, share*(task%end - task%start), "overrun")
  end subroutine maybe_overrun

  subroutine fly(replication)
    type(cuesim_replication), intent(inout) :: replication
    type(cuesim_counts) :: counts
    type(cuesim_standing) :: standing
    integer(int32) :: task, lost
    call replication%engine%on_task_start(maybe_overrun)
    call replication%engine%run()
    counts = replication%engine%counts()
    lost = 0
    do task = 1, counts%tasks
      standing = replication%engine%task_standing(task)
      if (standing%phase /= CUESIM_PHASE_FINISHED) lost = lost + 1
    end do
    call replication%record("tasks lost", real(lost, real64))
    call replication%record("survived", merge(1.0_real64, 0.0_real64, lost == 0))
  end subroutine fly
end module flight

program overruns
  use, intrinsic :: iso_fortran_env, only: int32, int64
  use mpi_f08, only: MPI_Comm_rank, MPI_COMM_WORLD, MPI_Finalize, MPI_Init
  use cuesim, only: cuesim_estimate, cuesim_plan, cuesim_scenario, cuesim_study
  use cuesim_mpi, only: cuesim_mpi_run
  use flight, only: fly
  implicit none
  character(*), parameter :: names(2) = ["survived  ", "tasks lost"]
  type(cuesim_scenario) :: scenario
  type(cuesim_plan) :: plan
  type(cuesim_study) :: study
  type(cuesim_estimate) :: estimate
  integer(int32) :: rank, i

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)

  call scenario%load("passes.scn")
  call plan%create(scenario)
  call study%create(2000_int64, plan, seed=2025_int64)
  call cuesim_mpi_run(study, MPI_COMM_WORLD%mpi_val, fly)
  if (rank == 0) then
    do i = 1, size(names)
      estimate = study%estimate(names(i))
      print "(a, f7.3, 2(a, f5.3), a)", names(i), estimate%mean, ", from ", estimate%low, " to ", &
        estimate%high, " at 95% confidence"
    end do
    call study%export_table("overruns.csv")
  end if

  call study%free()
  call plan%free()
  call scenario%free()
  call MPI_Finalize()
end program overruns
