  abstract interface
    !> True to go on searching, or false to end with the best plan so far.
    logical function cuesim_progress_test(progress)
      import :: cuesim_progress
      implicit none
      type(cuesim_progress), intent(in) :: progress
    end function cuesim_progress_test

    function progress_test_other(progress)
      import :: cuesim_progress, other_logical
      implicit none
      type(cuesim_progress), intent(in) :: progress
      logical(other_logical) :: progress_test_other
    end function progress_test_other
  end interface

  !> Lets a procedure pass through a `user` pointer. All copies of a planner share one.
  type :: search_watcher
    procedure(cuesim_progress_test), pointer, nopass :: goes_on => null()
    procedure(progress_test_other), pointer, nopass :: goes_on_other => null()
  end type search_watcher
