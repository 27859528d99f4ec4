! Scenarios from Fortran: text, files, the builder and the queries.
program scenario_tests
  use, intrinsic :: iso_fortran_env, only: int32, int64, dp => real64
  use checks
  use cuesim
  implicit none
  character(*), parameter :: pass = "scenario pass;epoch 100;time_limit 9000;event_limit 50;&
    &objective tasks;resource antenna capacity 2;window antenna 10 inf;outage antenna 20 30;&
    &store disk capacity 64 initial 4;task image duration 60;task_window image 0 500;&
    &task_priority image 5;task_mandatory image true;attribute image watts 35.5;&
    &attribute image band x-ray;change image disk 12 at end;task link duration 300 min 120;&
    &require link antenna 0.5;option link main;option_window link main 5 700;&
    &option_require link main antenna 1 setup 3 teardown 2;precedence image link lag 10"
  integer(int32) :: stat
  character(200) :: errmsg

  call expect(cuesim_is_compatible(), "the library is as new as the module")
  call builder_gives_what_the_text_gives()
  call queries_give_what_was_said()
  call physics_is_built_as_it_is_read()
  call doubts_about_files_reach_the_host()
  call a_store_that_no_plan_can_keep_in_range_is_flagged()
  call padded_names_are_found()
  call long_text_comes_back_whole()
  call errors_come_through_stat()
  call a_variable_holds_one_object()

contains

  subroutine builder_gives_what_the_text_gives()
    type(cuesim_scenario) :: built, parsed, loaded
    integer(int32) :: antenna, disk, image, link, main
    call built%create()
    call built%set_name("pass")
    call built%set_epoch(100.0_dp)
    call built%set_time_limit(9000.0_dp)
    call built%set_event_limit(50_int64)
    call built%set_objective(CUESIM_OBJECTIVE_TASKS)
    call built%add_resource("antenna", 2.0_dp, antenna)
    call built%add_resource_window(antenna, 10.0_dp, huge(1.0_dp))
    call built%add_outage(antenna, 20.0_dp, 30.0_dp)
    call built%add_store("disk", 64.0_dp, initial=4.0_dp, id=disk)
    call built%add_task("image", 60.0_dp, id=image)
    call built%add_task_window(image, 0.0_dp, 500.0_dp)
    call built%set_priority(image, 5.0_dp)
    call built%set_mandatory(image, .true.)
    call built%set_attribute(image, "watts", 35.5_dp)
    call built%set_attribute(image, "band", "x-ray")
    call built%add_change(image, disk, 12.0_dp, CUESIM_AT_END)
    call built%add_task("link", 300.0_dp, min_duration=120.0_dp, id=link)
    call built%add_requirement(link, antenna, 0.5_dp)
    call built%add_option(link, "main", id=main)
    call built%add_task_window(link, 5.0_dp, 700.0_dp, option=main)
    call built%add_requirement(link, antenna, 1.0_dp, setup=3.0_dp, teardown=2.0_dp, option=main)
    call built%add_precedence(image, link, lag=10.0_dp)

    call parsed%parse(lines(pass))
    call expect_equal(built%text(), parsed%text(), "the built scenario")
    call built%save("pass.scn")
    call loaded%load("pass.scn")
    call expect_equal(loaded%text(), file_text("pass.scn"), "the saved scenario")
    call built%free()
    call parsed%free()
    call loaded%free()
  end subroutine builder_gives_what_the_text_gives

  subroutine queries_give_what_was_said()
    type(cuesim_scenario) :: s
    integer(int32), allocatable :: resources(:)
    real(dp), allocatable :: demands(:)
    real(dp) :: shortest, longest
    call s%parse(lines(pass))
    call expect_equal(s%name(), "pass", "the name")
    call expect_equal(s%epoch(), 100.0_dp, "the epoch")
    call expect(all([s%task_count(), s%resource_count(), s%store_count(), s%option_count(2_int32)] &
                    == [2, 1, 1, 1]), "the counts")
    call expect(all([s%find_task("link"), s%find_resource("antenna"), s%find_store("disk"), &
                     s%find_option(2_int32, "main"), s%find_task("none")] == [2, 1, 1, 1, 0]), &
                "the ids")
    call expect_equal(s%task_name(2_int32)//s%resource_name(1_int32)//s%store_name(1_int32) &
                      //s%option_name(2_int32, 1_int32), "linkantennadiskmain", "the names")
    call expect_equal([s%resource_capacity(1_int32), s%store_capacity(1_int32), &
                       s%task_priority(1_int32)], [2.0_dp, 64.0_dp, 5.0_dp], "the numbers")
    call expect(s%task_mandatory(1_int32), "the image is mandatory")
    call expect(.not. s%task_mandatory(2_int32), "the link is optional")
    call s%task_duration(2_int32, shortest, longest)
    call expect_equal([shortest, longest], [120.0_dp, 300.0_dp], "the durations")
    call s%requirements(2_int32, resources, demands, option=1_int32)
    call expect_equal(demands, [0.5_dp, 1.0_dp], "the demands")
    call expect(all(resources == 1), "the resources")
    call expect_equal(s%attribute(1_int32, "watts"), 35.5_dp, "an attribute")
    call expect_equal(s%attribute(2_int32, "watts", default=7.0_dp), 7.0_dp, "a default")
    call expect_equal(s%attribute_text(1_int32, "band"), "x-ray", "a text attribute")
    call s%free()
  end subroutine queries_give_what_was_said

  subroutine physics_is_built_as_it_is_read()
    ! A row for each point, so that one point is not contiguous.
    real(dp), parameter :: path(2, 3) = reshape([1, 0, 0, 1, 0, 4], [2, 3])
    type(cuesim_scenario) :: s, parsed
    integer(int32) :: dish, cell, track, rest, fast, i
    call s%create()
    call s%add_resource("dish", 1.0_dp, dish)
    call s%add_resource_capacity(dish, 0.0_dp, 10.0_dp, 20.0_dp)
    call s%set_initial_state(dish, "stowed")
    call s%set_transition(dish, "stowed", "*", 8.0_dp)
    call s%set_motion(dish, 2.0_dp, CUESIM_PER_SECOND, settle=3.0_dp, metric=CUESIM_BY_ANGLE)
    call s%add_store_with_floor("cell", 50.0_dp, 40.0_dp, floor=5.0_dp, id=cell)
    call s%set_clamp(cell, CUESIM_CLAMP_TOP)
    call s%add_store_flow(cell, 0.1_dp, CUESIM_PER_DAY, 0.0_dp, 900.0_dp)
    call s%add_task("track", 60.0_dp, id=track)
    call s%add_task("rest", 5.0_dp, id=rest)
    call s%set_priority(rest, -1.0_dp)
    call s%add_requirement_in(track, dish, 1.0_dp, "x-band   ", setup=2.0_dp)
    call s%add_flow(track, cell, -420.0_dp, CUESIM_PER_HOUR)
    do i = 1, 2
      call s%add_position(track, dish, path(i, :), time=100.0_dp*i)
    end do
    call s%set_due(track, 300.0_dp, 2.0_dp, CUESIM_PER_MINUTE, early=1.0_dp)
    call s%add_option(track, "fast", id=fast)
    call s%set_option_priority(track, fast, 0.5_dp)
    call s%add_position(track, dish, [0.0_dp, 0.0_dp, 1.0_dp], option=fast)
    call s%add_option_change(track, fast, cell, -2.0_dp, CUESIM_AT_START)
    call s%add_precedence_between(track, CUESIM_AT_START, rest, CUESIM_AT_END, lag=-4.0_dp)
    call s%add_spacing(rest, CUESIM_AT_END, track, CUESIM_AT_END, -huge(1.0_dp), 9.0_dp)

    call parsed%parse(lines("resource dish capacity 1 initial stowed;&
      &resource_capacity dish 0 10 20;transition dish stowed * 8;&
      &motion dish speed 2 settle 3 by angle;store cell capacity 50 initial 40 floor 5 clamp top;&
      &store_flow cell 0.1/d 0 900;task track duration 60;task rest duration 5;&
      &task_priority rest -1;require track dish 1 setup 2 in x-band;flow track cell -420/h;&
      &position track dish 1 0 0 at 100;position track dish 0 1 4 at 200;&
      &task_due track 300 late 2/min early 1/min;option track fast priority 0.5;&
      &option_position track fast dish 0 0 1;option_change track fast cell -2 at start;&
      &precedence track rest from start to end lag -4;&
      &spacing rest track from end to end lag -inf max_lag 9"))
    call expect_equal(s%text(), parsed%text(), "the built physics")
    call expect_equal(s%store_floor(cell), 5.0_dp, "the floor")
    call expect_equal(s%task_flow(track, cell, CUESIM_PER_HOUR), -420.0_dp, "the watts")
    call expect_equal(s%task_state(track, dish), "x-band", "the state")
    call expect_equal(s%task_position(track, dish, 150.0_dp), sum(path, 1)/2, "half way")
    call expect_equal(size(s%task_position(rest, dish, 0.0_dp)), 0, "no position")
    call s%free()
    call parsed%free()
  end subroutine physics_is_built_as_it_is_read

  subroutine doubts_about_files_reach_the_host()
    type(cuesim_scenario) :: s
    type(cuesim_plan) :: plan
    call write_lines("jobs.csv", "name;seconds", "a;1.100")
    call write_lines("jobs.scn", "each j in jobs.csv", lines("task a duration {j.seconds};end"))
    call write_lines("plan.csv", "task;status;option;start;end", "a;placed;;0;1.100")
    call s%load("jobs.scn")
    call plan%load(s, "plan.csv")
    call expect_contains(s%warnings(), "jobs.csv:2: ")
    call expect_contains(plan%warnings(), "plan.csv:2: ")
    call plan%free()
    call s%free()
  end subroutine doubts_about_files_reach_the_host

  subroutine a_store_that_no_plan_can_keep_in_range_is_flagged()
    type(cuesim_scenario) :: s
    type(cuesim_plan) :: plan
    type(cuesim_excursion), allocatable :: spans(:)
    call s%parse(lines("store tank capacity 9 initial 3;store_flow tank -1 0 5"))
    call plan%create(s)
    allocate (spans, source=plan%out_of_range())
    call expect_equal([spans%start, spans%end, spans%worst], [3.0_dp, 5.0_dp, -2.0_dp], "the span")
    call expect_equal(spans(1)%store, 1, "its store")
    call plan%free()
    call s%free()
  end subroutine a_store_that_no_plan_can_keep_in_range_is_flagged

  subroutine write_lines(path, first, second)
    character(*), intent(in) :: path, first, second
    integer(int32) :: unit
    open (newunit=unit, file=path, action="write")
    write (unit, "(a)") first, second
    close (unit)
  end subroutine write_lines

  subroutine padded_names_are_found()
    type(cuesim_scenario) :: s
    character(32) :: name
    name = "link"
    call s%parse(lines(pass))
    call expect_equal(s%find_task(name), 2, "a padded name")
    call s%free()
  end subroutine padded_names_are_found

  subroutine long_text_comes_back_whole()
    type(cuesim_scenario) :: s
    integer(int32) :: length, id
    call s%create()
    do length = 126, 130
      call s%add_task(repeat("n", length), 1.0_dp, id=id)
      call expect_equal(s%task_name(id), repeat("n", length), "a long name")
    end do
    call s%free()
  end subroutine long_text_comes_back_whole

  subroutine errors_come_through_stat()
    type(cuesim_scenario) :: s
    call s%load("missing.scn", stat, errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_IO, "missing.scn")
    call expect_equal(s%task_name(1_int32, stat, errmsg), "", "the result of a failed call")
    call expect_failure(stat, errmsg, CUESIM_ERROR_HANDLE, "null")
    call s%parse("tsak a duration 1", stat, errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_FORMAT, "tsak")
    errmsg = "untouched"
    call s%parse(lines(pass), stat, errmsg)
    call expect_failure(stat, errmsg, CUESIM_OK, "untouched")
    call expect_equal(s%attribute(2_int32, "watts", stat=stat, errmsg=errmsg), 0.0_dp, &
                      "no attribute")
    call expect_failure(stat, errmsg, CUESIM_ERROR_NOT_FOUND, "watts")
    call s%free()
  end subroutine errors_come_through_stat

  subroutine a_variable_holds_one_object()
    type(cuesim_scenario) :: s, copy
    call s%create()
    call s%create(stat, errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_STATE, "free it first")
    copy = s
    call s%free()
    call s%free()
    call copy%free(stat, errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_HANDLE, "freed")
    call copy%create()
    call copy%free()
  end subroutine a_variable_holds_one_object
end program scenario_tests
