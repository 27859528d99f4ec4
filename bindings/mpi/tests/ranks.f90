! A study on however many ranks this is started with, from Fortran.

module rank_models
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  use cuesim, only: cuesim_model_object, cuesim_replication, cuesim_stream
  implicit none
  private

  public :: waiting, seventh_fails, stop_at_ten, watch, stop_narrow, stop_wide, runs_here, reported

  type, extends(cuesim_model_object) :: waiting
    real(real64) :: mean = 1
  contains
    procedure :: run => draw_a_wait
  end type waiting

  integer(int32) :: runs_here = 0
  integer(int64) :: reported = 0

contains

  subroutine draw_a_wait(self, replication)
    class(waiting), intent(in) :: self
    type(cuesim_replication), intent(inout) :: replication
    type(cuesim_stream) :: stream
    runs_here = runs_here + 1
    stream = replication%engine%random("waits")
    call replication%record("wait", stream%exponential(self%mean))
  end subroutine draw_a_wait

  subroutine seventh_fails(replication)
    type(cuesim_replication), intent(inout) :: replication
    if (replication%number == 7) call replication%fail(3_int32)
  end subroutine seventh_fails

  logical function watch(finished, total)
    integer(int64), intent(in) :: finished, total
    watch = finished > reported .and. finished <= total
    reported = finished
  end function watch

  logical function stop_at_ten(finished, total)
    integer(int64), intent(in) :: finished, total
    stop_at_ten = finished < 10
  end function stop_at_ten

  logical(int32) function stop_narrow(finished, total)
    integer(int64), intent(in) :: finished, total
    stop_narrow = .false._int32
  end function stop_narrow

  logical(int64) function stop_wide(finished, total)
    integer(int64), intent(in) :: finished, total
    stop_wide = .false._int64
  end function stop_wide
end module rank_models

program ranks
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  use mpi_f08, only: MPI_Allreduce, MPI_COMM_WORLD, MPI_Finalize, MPI_Init, MPI_INTEGER4, MPI_SUM
  use cuesim, only: CUESIM_ERROR_HANDLER, cuesim_study, cuesim_study_totals
  use cuesim_mpi, only: cuesim_mpi_run
  use rank_models, only: reported, runs_here, seventh_fails, stop_at_ten, stop_narrow, stop_wide, &
                         waiting, watch
  implicit none
  integer(int64), parameter :: replications = 50
  type(cuesim_study) :: alone, shared
  type(cuesim_study_totals) :: totals
  integer(int32) :: runs_in_all, stat
  character(200) :: message

  call MPI_Init()

  call shared%create(replications, seed=5_int64)
  call cuesim_mpi_run(shared, MPI_COMM_WORLD%mpi_val, waiting(mean=2.5_real64), watch)
  call MPI_Allreduce(runs_here, runs_in_all, 1_int32, MPI_INTEGER4, MPI_SUM, MPI_COMM_WORLD)
  if (runs_here == 0 .or. runs_in_all /= replications) error stop "the work was not shared"
  if (reported /= replications) error stop "progress did not reach the total"
  call alone%create(replications, seed=5_int64)
  call alone%run(waiting(mean=2.5_real64))
  if (any(shared%pack() /= alone%pack())) error stop "the table is not a single thread's"
  call alone%free()
  call shared%free()

  call shared%create(replications)
  call cuesim_mpi_run(shared, MPI_COMM_WORLD%mpi_val, seventh_fails, stat=stat, errmsg=message)
  totals = shared%counts()
  if (stat /= CUESIM_ERROR_HANDLER .or. index(message, "number 7") == 0) error stop "no failure"
  if (totals%succeeded /= replications - 1) error stop "the rest were not kept"
  call shared%free()

  call shared%create(replications)
  call cuesim_mpi_run(shared, MPI_COMM_WORLD%mpi_val, waiting(), stop_at_ten)
  totals = shared%counts()
  if (totals%cancelled == 0 .or. totals%succeeded > 20) error stop "progress did not cancel"
  call shared%free()

  call shared%create(replications)
  call cuesim_mpi_run(shared, MPI_COMM_WORLD%mpi_val, waiting(), stop_narrow)
  totals = shared%counts()
  if (totals%cancelled == 0 .or. totals%succeeded > 20) error stop "4 bytes did not cancel"
  call shared%free()

  call shared%create(replications)
  call cuesim_mpi_run(shared, MPI_COMM_WORLD%mpi_val, waiting(), stop_wide)
  totals = shared%counts()
  if (totals%cancelled == 0 .or. totals%succeeded > 20) error stop "8 bytes did not cancel"
  call shared%free()

  call MPI_Finalize()
end program ranks
