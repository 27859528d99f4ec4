! Runs a cuesim study on the ranks of a communicator: `use cuesim_mpi`. Link it with cuesim_mpi.c,
! whose header says what a run guarantees.
!
!   call cuesim_mpi_run(study, communicator, model [, progress] [, stat, errmsg] [, group])
!
! A communicator is an integer, as in `use mpi`. With `use mpi_f08`, pass its `mpi_val`. With
! `group`, this is C's `cuesim_mpi_run_groups`. The other arguments are those of `study%run`.

module cuesim_mpi
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_funloc, c_funptr, c_int, c_int32_t, &
                                         c_int64_t, c_loc, c_null_ptr, c_ptr
  use, intrinsic :: iso_fortran_env, only: int32, int64
  use cuesim, only: cuesim_check, cuesim_model_object, cuesim_model_procedure, &
                    cuesim_replication, cuesim_study
  implicit none
  private

  public :: cuesim_mpi_run

  interface cuesim_mpi_run
    module procedure run_plain, run_plain_other, run_object, run_object_other
  end interface cuesim_mpi_run

  !> `progress` may give a logical of 4 or 8 bytes. One is the default kind, and this is the other.
  integer(int32), parameter :: other_logical = merge(int32, int64, storage_size(.true.) == 64)

  abstract interface
    logical function study_test(finished, total)
      import :: int64
      implicit none
      integer(int64), intent(in) :: finished, total
    end function study_test

    function study_test_other(finished, total)
      import :: int64, other_logical
      implicit none
      integer(int64), intent(in) :: finished, total
      logical(other_logical) :: study_test_other
    end function study_test_other
  end interface

  !> Lets a model of either form, and its progress, pass through C.
  type :: study_run
    type(cuesim_study) :: study
    procedure(cuesim_model_procedure), pointer, nopass :: plain => null()
    class(cuesim_model_object), pointer :: instance => null()
    procedure(study_test), pointer, nopass :: goes_on => null()
    procedure(study_test_other), pointer, nopass :: goes_on_other => null()
  end type study_run

  !> Runs the host's model only if the whole group does.
  type, extends(cuesim_model_object) :: entering_model
    type(c_ptr) :: share
    type(study_run), pointer :: host => null()
  contains
    procedure :: run => enter_model
  end type entering_model

  interface
    integer(c_int32_t) function cuesim_mpi_enter(share) bind(c)
      import :: c_int32_t, c_ptr
      implicit none
      type(c_ptr), value :: share
    end function cuesim_mpi_enter

    integer(c_int32_t) function cuesim_mpi_run_fortran(study, communicator, group, replicate, &
                                                       progress, context) bind(c)
      import :: c_funptr, c_int, c_int32_t, c_ptr
      implicit none
      type(c_ptr), value :: study, group, context
      integer(c_int), value :: communicator
      type(c_funptr), value :: replicate, progress
    end function cuesim_mpi_run_fortran
  end interface

contains

  subroutine run_plain(study, communicator, model, progress, stat, errmsg, group)
    type(cuesim_study), intent(in) :: study
    integer(c_int), intent(in) :: communicator
    procedure(cuesim_model_procedure) :: model
    procedure(study_test), optional :: progress
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int), intent(in), optional :: group
    type(study_run), target :: run
    run%plain => model
    if (present(progress)) run%goes_on => progress
    call cuesim_check(run_on_ranks(run, study, communicator, group), stat, errmsg)
  end subroutine run_plain

  subroutine run_plain_other(study, communicator, model, progress, stat, errmsg, group)
    type(cuesim_study), intent(in) :: study
    integer(c_int), intent(in) :: communicator
    procedure(cuesim_model_procedure) :: model
    procedure(study_test_other) :: progress
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int), intent(in), optional :: group
    type(study_run), target :: run
    run%plain => model
    run%goes_on_other => progress
    call cuesim_check(run_on_ranks(run, study, communicator, group), stat, errmsg)
  end subroutine run_plain_other

  subroutine run_object(study, communicator, model, progress, stat, errmsg, group)
    type(cuesim_study), intent(in) :: study
    integer(c_int), intent(in) :: communicator
    class(cuesim_model_object), intent(in), target :: model
    procedure(study_test), optional :: progress
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int), intent(in), optional :: group
    type(study_run), target :: run
    run%instance => model
    if (present(progress)) run%goes_on => progress
    call cuesim_check(run_on_ranks(run, study, communicator, group), stat, errmsg)
  end subroutine run_object

  subroutine run_object_other(study, communicator, model, progress, stat, errmsg, group)
    type(cuesim_study), intent(in) :: study
    integer(c_int), intent(in) :: communicator
    class(cuesim_model_object), intent(in), target :: model
    procedure(study_test_other) :: progress
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int), intent(in), optional :: group
    type(study_run), target :: run
    run%instance => model
    run%goes_on_other => progress
    call cuesim_check(run_on_ranks(run, study, communicator, group), stat, errmsg)
  end subroutine run_object_other

  integer(int32) function run_on_ranks(run, study, communicator, group) result(status)
    type(study_run), intent(inout), target :: run
    type(cuesim_study), intent(in) :: study
    integer(c_int), intent(in) :: communicator
    integer(c_int), intent(in), optional, target :: group
    type(c_ptr) :: group_or_null
    run%study = study
    group_or_null = c_null_ptr
    if (present(group)) group_or_null = c_loc(group)
    status = cuesim_mpi_run_fortran(study%c_handle(), communicator, group_or_null, &
                                    c_funloc(replicate), c_funloc(pass_progress), c_loc(run))
  end function run_on_ranks

  subroutine replicate(share, number, context) bind(c, name="")
    type(c_ptr), value :: share, context
    integer(c_int64_t), value :: number
    type(entering_model) :: model
    integer(int32) :: reported_at_the_end
    model%share = share
    call c_f_pointer(context, model%host)
    call model%host%study%run(model, first=number, last=number, stat=reported_at_the_end)
  end subroutine replicate

  subroutine enter_model(self, replication)
    class(entering_model), intent(in) :: self
    type(cuesim_replication), intent(inout) :: replication
    if (cuesim_mpi_enter(self%share) == 0) return
    if (associated(self%host%instance)) then
      call self%host%instance%run(replication)
    else
      call self%host%plain(replication)
    end if
  end subroutine enter_model

  integer(c_int32_t) function pass_progress(finished, total, context) bind(c, name="")
    integer(c_int64_t), value :: finished, total
    type(c_ptr), value :: context
    type(study_run), pointer :: run
    call c_f_pointer(context, run)
    pass_progress = 0
    if (associated(run%goes_on)) then
      if (.not. run%goes_on(finished, total)) call run%study%cancel()
    else if (associated(run%goes_on_other)) then
      if (.not. run%goes_on_other(finished, total)) call run%study%cancel()
    end if
  end function pass_progress
end module cuesim_mpi
