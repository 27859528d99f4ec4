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
