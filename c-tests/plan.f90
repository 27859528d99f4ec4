! Plans from Fortran: the planner's settings, what a plan says, and what its handlers can ask.
module plan_callbacks
  use, intrinsic :: iso_fortran_env, only: int32, int64, dp => real64
  use checks
  use cuesim
  implicit none
  public

  !> Writes down each start and end.
  type, extends(cuesim_handler_object) :: diary
    character(40) :: text = ""
  contains
    procedure :: handle => note
  end type diary

  !> Writes down setups and teardowns, with their times.
  type, extends(cuesim_handler_object) :: margin_diary
  contains
    procedure :: handle => note_margin_as_object
  end type margin_diary

  character(80) :: margins = ""
  integer(int32) :: reports = 0

contains

  subroutine note(self, engine, event)
    class(diary), intent(inout) :: self
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_event), intent(in) :: event
    self%text = trim(self%text)//merge("+", "-", event%type == CUESIM_TASK_START) &
                //engine%task_name(event%task)
  end subroutine note

  subroutine note_margin(engine, event)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_event), intent(in) :: event
    character(10) :: time
    character(1) :: sign
    sign = merge("+", "-", event%type == CUESIM_SETUP_START)
    if (event%type == CUESIM_SETUP_CANCELLED) sign = "x"
    write (time, "(i0)") nint(event%time)
    margins = trim(margins)//" "//sign//engine%task_name(event%task)//time
  end subroutine note_margin

  subroutine note_margin_as_object(self, engine, event)
    class(margin_diary), intent(inout) :: self
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_event), intent(in) :: event
    call note_margin(engine, event)
    margins = trim(margins)//"'"
  end subroutine note_margin_as_object

  logical function goes_on(progress)
    type(cuesim_progress), intent(in) :: progress
    call expect_equal(progress%tasks_placed, 1, "the greedy plan")
    reports = reports + 1
    goes_on = .false.
  end function goes_on
end module plan_callbacks

program plan_tests
  use plan_callbacks
  implicit none
  ! Greedy placement puts a first, and then b has no room.
  character(*), parameter :: rivals = "epoch 100;resource dish capacity 2;store disk capacity 9;&
    &task a duration 5;task_priority a 2;task_window a 0 10;option a wide;&
    &option_require a wide dish 2;attribute a watts 3.5;change a disk 4 at start;&
    &task b duration 5;task_window b 0 5;require b dish 1"
  type(cuesim_scenario) :: scenario
  type(cuesim_plan) :: plan
  integer(int32) :: stat
  character(200) :: errmsg

  call scenario%parse(lines(rivals))
  call plan%create(scenario)
  call a_plan_says_what_it_achieves()
  call settings_steer_the_search()
  call an_empty_variable_does_not_pass_for_none()
  call a_saved_plan_is_checked_on_loading()
  call an_engine_knows_its_tasks()
  call setups_and_teardowns_reach_their_handlers()
  call plan%free()
  call scenario%free()

contains

  integer(int32) function placed(planner)
    type(cuesim_planner), intent(in) :: planner
    type(cuesim_plan) :: made
    type(cuesim_figures) :: figures
    call made%create(scenario, planner)
    figures = made%summary()
    placed = figures%tasks_placed
    if (placed == 1) call expect_contains(made%reason(2_int32), "dish")
    call made%free()
  end function placed

  subroutine a_plan_says_what_it_achieves()
    type(cuesim_placement) :: placement
    type(cuesim_scenario) :: planned
    integer(int32), allocatable :: statuses(:), options(:)
    real(dp), allocatable :: starts(:), ends(:)
    real(dp) :: held, share
    placement = plan%placement(1_int32)
    call expect(placement%status == CUESIM_PLACED .and. placement%start == 5, "a goes second")
    call plan%placements(statuses, options, starts, ends)
    call expect_equal([starts, ends], [5.0_dp, 0.0_dp, 10.0_dp, 5.0_dp], "the times")
    call expect(all(statuses == CUESIM_PLACED) .and. all(options == [1, 0]), "the other columns")
    call plan%resource_use(1_int32, held, share)
    call expect_equal([held, share], [15.0_dp, 0.75_dp], "the use of the dish")
    call expect_contains(plan%summary_text(), "dish")
    call plan%get_scenario(planned)
    call expect_equal(planned%text(), scenario%text(), "the plan's scenario")
    call planned%free()
  end subroutine a_plan_says_what_it_achieves

  subroutine settings_steer_the_search()
    type(cuesim_planner) :: planner
    call planner%create()
    call planner%set_effort(0_int64)
    call expect_equal(placed(planner), 1, "the greedy plan")
    call planner%set_start(plan)
    call expect_equal(placed(planner), 2, "a better start")
    call planner%set_start()
    call planner%set_effort(50_int64)
    call planner%set_seed(3_int64)
    call planner%set_threads(1_int32)
    call planner%set_seconds(1000.0_dp)
    call planner%on_progress(goes_on)
    call expect_equal(placed(planner), 1, "a search that is cancelled")
    call planner%on_progress()
    call expect_equal(placed(planner), 2, "a whole search")
    call expect_equal(reports, 1, "the reports")
    call planner%free()
  end subroutine settings_steer_the_search

  subroutine an_empty_variable_does_not_pass_for_none()
    type(cuesim_planner) :: planner
    type(cuesim_plan) :: empty
    type(cuesim_engine) :: engine
    type(cuesim_study) :: study
    call engine%create(empty, stat=stat, errmsg=errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_HANDLE, "the plan has not been made")
    call study%create(2_int64, empty, stat=stat, errmsg=errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_HANDLE, "the plan has not been made")
    call planner%create()
    call planner%set_start(empty, stat, errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_HANDLE, "the plan has not been made")
    call planner%free()
    call empty%create(scenario, planner, stat, errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_HANDLE, "the planner has not been made")
    call engine%create(plan)
    call engine%replan(planner, stat, errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_HANDLE, "the planner has not been made")
    call engine%free()
  end subroutine an_empty_variable_does_not_pass_for_none

  subroutine a_saved_plan_is_checked_on_loading()
    type(cuesim_plan) :: loaded
    call plan%save("plan.csv")
    call loaded%load(scenario, "plan.csv")
    call loaded%save("again.csv")
    call expect_equal(file_text("again.csv"), file_text("plan.csv"), "the plan")
    call loaded%free()
    call scenario%add_outage(1_int32, 0.0_dp, 1.0_dp)
    call loaded%load(scenario, "plan.csv", stat, errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_INVALID_PLAN, "dish")
  end subroutine a_saved_plan_is_checked_on_loading

  subroutine an_engine_knows_its_tasks()
    type(cuesim_engine) :: engine
    type(cuesim_standing) :: standing
    type(cuesim_scenario) :: played
    type(cuesim_plan) :: executed
    type(diary), target :: book
    integer(int32), allocatable :: resources(:)
    real(dp), allocatable :: demands(:)
    call engine%create(plan)
    call engine%on_task_start(book)
    call engine%on_task_end(book)
    call expect_equal(size(engine%running()), 0, "nothing runs yet")
    call engine%advance_to(107.0_dp)
    call expect_equal(trim(book%text), "+b-b+a", "the starts and ends")
    call expect_equal(sum(engine%running()), engine%find_task("a"), "what runs")
    standing = engine%task_standing(1_int32)
    call expect(standing%phase == CUESIM_PHASE_RUNNING .and. standing%end == 110, "the standing")
    call expect_equal(engine%task_option_name(1_int32)//engine%resource_name(1_int32), &
                      "widedish", "the names")
    call expect_equal(engine%attribute_text(1_int32, "watts"), "3.5", "an attribute as text")
    call expect_equal([engine%attribute(1_int32, "watts"), &
                       engine%attribute(2_int32, "watts", 1.0_dp)], &
                      [3.5_dp, 1.0_dp], "the attributes")
    call engine%requirements(1_int32, resources, demands)
    call expect_equal(demands, [engine%resource_load(engine%find_resource("dish"))], "the load")
    call expect_equal(engine%store_level(engine%find_store("disk")), 4.0_dp, "the level")
    call engine%get_scenario(played)
    call engine%get_plan(executed)
    call expect_equal(played%epoch(), 100.0_dp, "the engine's scenario")
    call expect_equal(executed%reason(2_int32), "", "the engine's plan")
    call played%free()
    call executed%free()
    call engine%free()
  end subroutine an_engine_knows_its_tasks

  subroutine setups_and_teardowns_reach_their_handlers()
    type(cuesim_engine) :: engine
    type(margin_diary), target :: book
    integer(int32) :: id
    call plan%free()
    call scenario%free()
    call scenario%parse(lines("resource r capacity 1;&
      &task a duration 10;task_window a 30 40;require a r 1 setup 25 teardown 5;&
      &task b duration 10;task_window b 90 100;require b r 1 setup 25 teardown 5"))
    call plan%create(scenario)
    call engine%create(plan)
    call engine%on_task_setup(note_margin)
    call engine%on_task_teardown(book)
    call engine%add_component("makes the table of handlers grow", id)
    call engine%advance_to(50.0_dp)
    call engine%on_task_setup(book)
    call engine%on_task_teardown(note_margin)
    call engine%advance_to(70.0_dp)
    call engine%drop_task(2_int32)
    call engine%run()
    call expect_equal(trim(margins), " +a5 -a45' +b65' xb70", "the setups and teardowns")
    call engine%free()
  end subroutine setups_and_teardowns_reach_their_handlers
end program plan_tests
