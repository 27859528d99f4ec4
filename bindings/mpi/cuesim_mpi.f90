! Runs a cuesim study on the ranks of a communicator: `use cuesim_mpi`. Link it with cuesim_mpi.c,
! whose header says what a run guarantees.
!
!   call cuesim_mpi_run(study, communicator, model [, progress] [, stat, errmsg])
!
! The communicator is an integer, as in `use mpi`. With `use mpi_f08`, pass its `mpi_val`.
! The other arguments are those of `study%run`.

module cuesim_mpi
  use, intrinsic :: iso_c_binding, only: c_int, c_int32_t, c_int64_t, c_ptr
  use, intrinsic :: iso_fortran_env, only: int32, int64
  use cuesim, only: CUESIM_OK, cuesim_check, cuesim_model_object, cuesim_model_procedure, &
                    cuesim_replication, cuesim_study, cuesim_study_test, cuesim_study_totals
  implicit none
  private

  public :: cuesim_mpi_run

  interface cuesim_mpi_run
    module procedure run_plain, run_object
  end interface cuesim_mpi_run

  type, extends(cuesim_model_object) :: plain_model
    procedure(cuesim_model_procedure), pointer, nopass :: plain => null()
  contains
    procedure :: run => run_procedure
  end type plain_model

  interface
    integer(c_int32_t) function cuesim_mpi_begin_fortran(study, communicator, share) bind(c)
      import :: c_int, c_int32_t, c_ptr
      implicit none
      type(c_ptr), value :: study
      integer(c_int), value :: communicator
      type(c_ptr), intent(out) :: share
    end function cuesim_mpi_begin_fortran

    integer(c_int64_t) function cuesim_mpi_next(share, finished) bind(c)
      import :: c_int64_t, c_ptr
      implicit none
      type(c_ptr), value :: share
      integer(c_int64_t), intent(out) :: finished
    end function cuesim_mpi_next

    integer(c_int32_t) function cuesim_mpi_end(share) bind(c)
      import :: c_int32_t, c_ptr
      implicit none
      type(c_ptr), value :: share
    end function cuesim_mpi_end
  end interface

contains

  subroutine run_plain(study, communicator, model, progress, stat, errmsg)
    type(cuesim_study), intent(in) :: study
    integer(c_int), intent(in) :: communicator
    procedure(cuesim_model_procedure) :: model
    procedure(cuesim_study_test), optional :: progress
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(plain_model) :: wrapped
    wrapped%plain => model
    call run_object(study, communicator, wrapped, progress, stat, errmsg)
  end subroutine run_plain

  subroutine run_procedure(self, replication)
    class(plain_model), intent(in) :: self
    type(cuesim_replication), intent(inout) :: replication
    call self%plain(replication)
  end subroutine run_procedure

  subroutine run_object(study, communicator, model, progress, stat, errmsg)
    type(cuesim_study), intent(in) :: study
    integer(c_int), intent(in) :: communicator
    class(cuesim_model_object), intent(in) :: model
    procedure(cuesim_study_test), optional :: progress
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: share
    integer(int64) :: number, finished
    integer(int32) :: status, reported_at_the_end
    type(cuesim_study_totals) :: totals

    status = cuesim_mpi_begin_fortran(study%c_handle(), communicator, share)
    call cuesim_check(status, stat, errmsg)
    if (status /= CUESIM_OK) return
    totals = study%counts()
    do
      number = cuesim_mpi_next(share, finished)
      if (number == 0) exit
      if (present(progress) .and. finished > 0) then
        if (.not. progress(finished, totals%replications)) call study%cancel()
      end if
      call study%run(model, first=number, last=number, stat=reported_at_the_end)
    end do
    call cuesim_check(cuesim_mpi_end(share), stat, errmsg)
    totals = study%counts()
    if (present(progress) .and. totals%cancelled == 0) then
      if (.not. progress(totals%succeeded + totals%failed, totals%replications)) call study%cancel()
    end if
  end subroutine run_object
end module cuesim_mpi
