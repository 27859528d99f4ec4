! Mistakes in calling the binding from Fortran, on two ranks. Each gives a status and a cause.

module refusals
  use, intrinsic :: iso_fortran_env, only: error_unit, int32
  use cuesim, only: cuesim_replication, cuesim_study
  use cuesim_mpi, only: cuesim_mpi_run
  implicit none
  private

  public :: check_refused

contains

  subroutine never_run(replication)
    type(cuesim_replication), intent(inout) :: replication
    error stop "a refused study ran"
  end subroutine never_run

  subroutine check_refused(study, communicator, status, cause)
    type(cuesim_study), intent(in) :: study
    integer(int32), intent(in) :: communicator, status
    character(*), intent(in) :: cause
    integer(int32) :: stat
    character(300) :: message
    message = ""
    call cuesim_mpi_run(study, communicator, never_run, stat=stat, errmsg=message)
    if (stat == status .and. index(message, cause) > 0) return
    write (error_unit, *) "expected ", status, cause, ", but got ", stat, trim(message)
    error stop 1
  end subroutine check_refused
end module refusals

program misuse
  use, intrinsic :: iso_fortran_env, only: int32, int64
  use mpi_f08, only: MPI_Comm, MPI_Comm_free, MPI_COMM_NULL, MPI_Comm_rank, MPI_COMM_SELF, &
                     MPI_Comm_set_errhandler, MPI_COMM_WORLD, MPI_ERRORS_RETURN, MPI_Finalize, &
                     MPI_Init, MPI_Intercomm_create
  use cuesim, only: CUESIM_ERROR_ARGUMENT, CUESIM_ERROR_HANDLE, CUESIM_ERROR_STATE, cuesim_study
  use refusals, only: check_refused
  implicit none
  integer(int32), parameter :: world = MPI_COMM_WORLD%mpi_val, no_handle = 123456
  type(cuesim_study) :: study
  type(MPI_Comm) :: between
  integer(int32) :: rank

  call study%create(10_int64)
  call check_refused(study, world, CUESIM_ERROR_STATE, "MPI_Init has not been called")

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN)
  call MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN)
  call check_refused(study, MPI_COMM_NULL%mpi_val, CUESIM_ERROR_ARGUMENT, &
                     "cuesim_mpi_run: the communicator is MPI_COMM_NULL")
  call check_refused(study, no_handle, CUESIM_ERROR_ARGUMENT, "the communicator is not valid")

  call MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 0, between)
  call check_refused(study, between%mpi_val, CUESIM_ERROR_ARGUMENT, "is an intercommunicator")
  call MPI_Comm_free(between)

  if (rank == 1) call study%free()
  call check_refused(study, world, CUESIM_ERROR_HANDLE, "study")

  call MPI_Finalize()
  call check_refused(study, world, CUESIM_ERROR_STATE, "MPI_Finalize has been called")
  call study%free()
end program misuse
