  !> What a model is given. The engine is new, and is freed when the model returns.
  type :: cuesim_replication
    integer(int64) :: number = 0
    type(cuesim_engine) :: engine
    type(c_ptr), private :: study = c_null_ptr
    integer(int32), private :: code = 0
  contains
    procedure :: point => replication_point
    procedure :: block => replication_block
    procedure :: record => replication_record
    procedure :: fail => replication_fail
  end type cuesim_replication

  !> Extend this for a model with parameters of its own. All threads share the one object.
  type, abstract :: cuesim_model_object
  contains
    procedure(run_replication), deferred :: run
  end type cuesim_model_object

  abstract interface
    subroutine cuesim_model_procedure(replication)
      import :: cuesim_replication
      implicit none
      type(cuesim_replication), intent(inout) :: replication
    end subroutine cuesim_model_procedure

    subroutine run_replication(self, replication)
      import :: cuesim_model_object, cuesim_replication
      implicit none
      class(cuesim_model_object), intent(in) :: self
      type(cuesim_replication), intent(inout) :: replication
    end subroutine run_replication

    !> True to go on, or false to cancel the study.
    logical function cuesim_study_test(finished, total)
      import :: int64
      implicit none
      integer(int64), intent(in) :: finished, total
    end function cuesim_study_test

    function study_test_other(finished, total)
      import :: int64, other_logical
      implicit none
      integer(int64), intent(in) :: finished, total
      logical(other_logical) :: study_test_other
    end function study_test_other
  end interface

  !> Lets a model of either form, and its progress, pass through a `user` pointer.
  type :: study_run
    procedure(cuesim_model_procedure), pointer, nopass :: plain => null()
    class(cuesim_model_object), pointer :: instance => null()
    procedure(cuesim_study_test), pointer, nopass :: goes_on => null()
    procedure(study_test_other), pointer, nopass :: goes_on_other => null()
  end type study_run
