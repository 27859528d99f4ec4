  !> Settings for making plans.
  type, extends(object) :: cuesim_planner
    private
    type(search_watcher), pointer :: watcher => null()
  contains
    procedure :: create => planner_create
    procedure :: free => planner_free
    procedure :: set_effort => planner_set_effort
    procedure :: set_seed => planner_set_seed
    procedure :: set_threads => planner_set_threads
    procedure :: set_seconds => planner_set_seconds
    procedure :: set_start => planner_set_start
    generic :: on_progress => on_progress_default, on_progress_other
    procedure, private :: on_progress_default, on_progress_other
  end type cuesim_planner

  !> Which tasks of a scenario run, when and how. It never changes.
  type, extends(object) :: cuesim_plan
  contains
    procedure :: create => plan_create
    procedure :: load => plan_load
    procedure :: free => plan_free
    procedure :: save => plan_save
    procedure :: get_scenario => plan_get_scenario
    procedure :: summary => plan_summary
    procedure :: summary_text => plan_summary_text
    procedure :: resource_use => plan_resource_use
    procedure :: placement => plan_placement
    procedure :: reason => plan_reason
    procedure :: placements => plan_placements
  end type cuesim_plan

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
