! Replications that each run on a pair of ranks, from Fortran.

module pair_models
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  use mpi_f08, only: MPI_Allreduce, MPI_Comm, MPI_Comm_rank, MPI_DOUBLE_PRECISION, MPI_SUM
  use cuesim, only: cuesim_model_object, cuesim_replication, cuesim_stream
  implicit none
  private

  public :: goes_on, pair, summing, sum_over_the_pair, twice_alone

  type(MPI_Comm) :: pair

  type, extends(cuesim_model_object) :: summing
  contains
    procedure :: run => run_summing
  end type summing

contains

  real(real64) function draw(replication)
    type(cuesim_replication), intent(inout) :: replication
    type(cuesim_stream) :: stream
    stream = replication%engine%random()
    draw = stream%exponential(1.0_real64)
  end function draw

  subroutine sum_over_the_pair(replication)
    type(cuesim_replication), intent(inout) :: replication
    real(real64) :: own, total
    own = draw(replication)
    call MPI_Allreduce(own, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, pair)
    call replication%record("total", total)
  end subroutine sum_over_the_pair

  subroutine run_summing(self, replication)
    class(summing), intent(in) :: self
    type(cuesim_replication), intent(inout) :: replication
    call sum_over_the_pair(replication)
  end subroutine run_summing

  subroutine twice_alone(replication)
    type(cuesim_replication), intent(inout) :: replication
    call replication%record("total", 2*draw(replication))
  end subroutine twice_alone

  !> Cancels on one rank alone, when the other has already been given its next replication.
  logical function goes_on(finished, total)
    integer(int64), intent(in) :: finished, total
    integer(int32) :: member
    call MPI_Comm_rank(pair, member)
    goes_on = member == 0
  end function goes_on
end module pair_models

program groups
  use, intrinsic :: iso_fortran_env, only: int32, int64
  use mpi_f08, only: MPI_COMM_NULL, MPI_Comm_rank, MPI_Comm_split, MPI_COMM_WORLD, MPI_Finalize, &
                     MPI_Init
  use cuesim, only: CUESIM_ERROR_ARGUMENT, cuesim_study, cuesim_study_totals
  use cuesim_mpi, only: cuesim_mpi_run
  use pair_models, only: goes_on, pair, sum_over_the_pair, summing, twice_alone
  implicit none
  type(cuesim_study) :: alone, study
  type(cuesim_study_totals) :: totals
  integer(int32) :: rank, stat

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call alone%create(30_int64)
  call alone%run(twice_alone)

  call study%create(30_int64)
  call MPI_Comm_split(MPI_COMM_WORLD, rank/2, rank, pair)
  call cuesim_mpi_run(study, MPI_COMM_WORLD%mpi_val, sum_over_the_pair, group=pair%mpi_val)
  if (any(study%pack() /= alone%pack())) error stop "a procedure's table is not a single thread's"
  call study%free()

  call study%create(30_int64)
  call cuesim_mpi_run(study, MPI_COMM_WORLD%mpi_val, summing(), stat=stat, &
                      group=MPI_COMM_NULL%mpi_val)
  if (stat /= CUESIM_ERROR_ARGUMENT) error stop "a null group was not refused"
  call cuesim_mpi_run(study, MPI_COMM_WORLD%mpi_val, summing(), group=pair%mpi_val)
  if (any(study%pack() /= alone%pack())) error stop "an object's table is not a single thread's"
  call study%free()

  call study%create(30_int64)
  call cuesim_mpi_run(study, MPI_COMM_WORLD%mpi_val, summing(), goes_on, group=pair%mpi_val)
  totals = study%counts()
  if (totals%cancelled == 0 .or. totals%succeeded > 2) error stop "one rank did not cancel its pair"
  call study%free()

  call alone%free()
  call MPI_Finalize()
end program groups
