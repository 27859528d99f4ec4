! Processes, waits, pools and queues, from Fortran.
module process_tests
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  use checks
  use cuesim
  implicit none
  private

  public :: bodies_keep_their_own_data, endings_are_no_errors, waits_select_and_gather
  public :: preemption_is_told_once, failure_stops_one_run, freeing_ends_every_process
  public :: shifts_and_failures_are_told

  type(cuesim_engine) :: main
  integer(int32) :: site, pool, queue
  character(:), allocatable :: story

  !> Its array is large enough that only `recursive` keeps gfortran from sharing it.
  type, extends(cuesim_process_object) :: sleeper
    character(:), allocatable :: name
    real(real64) :: delay = 0
  contains
    procedure :: run => sleep_and_tell
  end type sleeper

contains

  subroutine begin()
    story = ""
    call main%create()
    call main%add_component("site", site)
    call main%add_pool("pool", 1_int64, pool)
    call main%add_queue("queue", queue, 1_int64)
  end subroutine begin

  subroutine finish(expected)
    character(*), intent(in) :: expected
    call main%run()
    call main%free()
    call expect_equal(story, expected, "the story")
  end subroutine finish

  subroutine tell(word)
    character(*), intent(in) :: word
    character(20) :: time
    write (time, "(i0)") nint(main%now())
    story = story//word//"@"//trim(time)//" "
  end subroutine tell

  recursive subroutine sleep_and_tell(self, engine)
    class(sleeper), intent(inout) :: self
    type(cuesim_engine), intent(inout) :: engine
    real(real64) :: own(10000)
    own = self%delay
    if (engine%sleep(self%delay)) then
      call tell(self%name)
    else
      call tell("no "//self%name)
    end if
    call expect(all(own == self%delay), "locals are the process's own")
  end subroutine sleep_and_tell

  subroutine nap(name, delay, id)
    character(*), intent(in) :: name
    integer(int32), intent(in) :: delay
    integer(int64), intent(out), optional :: id
    type(sleeper) :: body
    body%name = name
    body%delay = delay
    call main%spawn(site, body, id)
  end subroutine nap

  subroutine bodies_keep_their_own_data()
    integer(int64) :: id
    integer(int32) :: i, stat
    character(200) :: errmsg
    call begin()
    call nap("a", 2_int32)
    do i = 1, 40
      call nap("never", 0_int32, id)
      call main%cancel_process(id)
    end do
    call nap("b", 1_int32, id)
    call main%spawn(99_int32, starve, stat=stat, errmsg=errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_ARGUMENT, "no component has the id 99")
    call expect(main%is_alive(id), "b is alive")
    call main%run_process(id)
    call expect(.not. main%is_alive(id), "b has ended")
    call expect(.not. main%sleep(1.0_real64, stat, errmsg), "the host cannot wait")
    call expect_failure(stat, errmsg, CUESIM_ERROR_STATE, "only a process")
    call finish("b@1 a@2 ")
  end subroutine bodies_keep_their_own_data

  recursive subroutine be_disturbed(engine)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_event) :: item
    type(cuesim_wakeup) :: wakeup
    integer(int32) :: stat
    if (.not. engine%take(queue, item, timeout=10.0_real64, stat=stat)) call tell("late")
    call expect_equal(stat, CUESIM_TIMED_OUT, "the take's ending")
    if (.not. engine%sleep(100.0_real64)) call tell("roused")
    wakeup = engine%wait_result()
    call expect_equal(wakeup%status, CUESIM_INTERRUPTED, "the sleep's ending")
    call expect_equal(wakeup%code, 7_int32, "its code")
    if (engine%take(queue, item)) call tell("took")
    call expect_equal([item%time, cuesim_values(item)], [15.0_real64, 2.5_real64], "the item")
    if (engine%put(queue, key=1_int64)) call tell("put")
    if (.not. engine%put(queue, timeout=1.0_real64)) call tell("full")
  end subroutine be_disturbed

  subroutine endings_are_no_errors()
    integer(int64) :: id
    type(cuesim_event) :: item
    type(cuesim_usage) :: usage
    call begin()
    call main%spawn(site, be_disturbed, id)
    call main%advance_to(15.0_real64)
    call expect(.not. main%take(queue, item, timeout=0.0_real64), "the queue is empty")
    call expect(main%put(main%find_queue("queue  "), values=[2.5_real64]), "the host puts")
    call main%advance_to(20.0_real64)
    usage = main%queue_usage(queue)
    call expect_equal(usage%mean_level, 0.25_real64, "the mean length")
    call main%interrupt(id, 7_int64)
    call finish("late@10 roused@20 took@20 put@20 full@21 ")
  end subroutine endings_are_no_errors

  recursive subroutine listen(engine)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_event) :: event
    integer(int32) :: which
    integer(int64) :: child
    if (engine%receive(event, type=1_int32, key=5_int64)) call tell("keyed")
    if (engine%receive(event)) call expect_equal(event%type, 2_int32, "the next event")
    if (engine%wait_any([cuesim_condition(CUESIM_FOR_DELAY, delay=9.0_real64), &
                         cuesim_condition(CUESIM_FOR_EVENT, type=3_int32)], which)) call tell("any")
    call expect_equal(which, 2_int32, "the winner")
    call expect(.not. engine%received(1_int32, event), "a delay receives nothing")
    call expect(engine%received(2_int32, event), "the winner has its event")
    call nap("child", 2_int32, child)
    if (engine%yield()) call tell("yielded")
    if (.not. engine%join(child, timeout=1.0_real64)) call tell("impatient")
    if (engine%wait_all([cuesim_condition(CUESIM_FOR_PROCESS, id=child), &
                         cuesim_condition(CUESIM_FOR_UNITS, id=pool, units=1)])) call tell("all")
  end subroutine listen

  subroutine waits_select_and_gather()
    call begin()
    call main%set_polled(site, .true.)
    call main%spawn(site, listen)
    call main%emit(site, 1.0_real64, type=1_int32, key=4_int64)
    call main%emit(site, 2.0_real64, type=1_int32, key=5_int64)
    call main%emit(site, 3.0_real64, type=2_int32)
    call main%emit(site, 4.0_real64, type=3_int32)
    call finish("keyed@2 any@4 yielded@4 impatient@5 child@6 all@6 ")
  end subroutine waits_select_and_gather

  recursive subroutine hold_weakly(engine)
    type(cuesim_engine), intent(inout) :: engine
    logical :: was_held
    integer(int32) :: stat
    if (.not. engine%acquire(engine%find_pool("pool"))) return
    if (.not. engine%sleep(9.0_real64, stat)) call tell("lost")
    call expect_equal(stat, CUESIM_PREEMPTED, "the sleep's ending")
    if (engine%acquire(pool)) call tell("again")
    call engine%release(pool, was_held=was_held)
    call expect(was_held, "the second grant was kept")
  end subroutine hold_weakly

  recursive subroutine barge_in(engine)
    type(cuesim_engine), intent(inout) :: engine
    if (.not. engine%sleep(2.0_real64)) return
    call expect(.not. engine%acquire(pool, 1_int64, 1_int32, .false., 0.0_real64), "a polite try")
    if (.not. engine%acquire(pool, priority=1_int32, preempt=.true.)) return
    if (engine%sleep(3.0_real64)) call tell("done")
  end subroutine barge_in

  subroutine preemption_is_told_once()
    type(cuesim_usage) :: usage
    call begin()
    call main%spawn(site, hold_weakly)
    call main%spawn(site, barge_in)
    call main%run()
    usage = main%pool_usage(pool)
    call expect_equal(usage%served, 3_int32, "grants")
    call main%reset_usage()
    usage = main%pool_usage(pool)
    call expect_equal(usage%served, 0_int32, "grants since the reset")
    call finish("lost@2 done@5 again@5 ")
  end subroutine preemption_is_told_once

  recursive subroutine give_up(engine)
    type(cuesim_engine), intent(inout) :: engine
    call engine%fail_handler(int(engine%current_process(), int32))
  end subroutine give_up

  subroutine failure_stops_one_run()
    type(cuesim_outcome) :: outcome
    integer(int32) :: stat
    character(200) :: errmsg
    call begin()
    call nap("a", 1_int32)
    call main%spawn(site, give_up)
    call main%run(outcome, stat, errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_HANDLER, 'process 2 of component "site"')
    call expect_equal(outcome%code, 2_int32, "the code")
    call finish("a@1 ")
  end subroutine failure_stops_one_run

  recursive subroutine starve(engine)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_event) :: item
    if (.not. engine%take(queue, item)) call tell("starved")
  end subroutine starve

  subroutine freeing_ends_every_process()
    call begin()
    call nap("a", 9_int32)
    call main%spawn(site, starve)
    call main%advance_to(1.0_real64)
    call expect_contains(main%process_report(), 'since 0 for an item of queue "queue"')
    call nap("never", 1_int32)
    call main%free()
    call expect_equal(story, "no a@1 starved@1 ", "the story")
  end subroutine freeing_ends_every_process

  recursive subroutine work_a_shift(engine)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_preemption) :: loss
    if (.not. engine%acquire_all([pool, engine%find_pool("crane")], [1_int64, 2_int64])) return
    if (engine%sleep(9.0_real64)) return
    loss = engine%preemption(pool)
    call expect_equal(loss%time - loss%since, 4.0_real64, "the time held")
    call engine%fail_process("sent home")
  end subroutine work_a_shift

  recursive subroutine supervise(engine)
    type(cuesim_engine), intent(inout) :: engine
    integer(int32) :: stat
    if (engine%join(1_int64, stat=stat)) return
    call expect_equal(stat, CUESIM_PROCESS_FAILED, "the ending")
    call tell(engine%process_name(1_int64)//" "//engine%process_failure(1_int64))
    call engine%set_result(2.5_real64)
  end subroutine supervise

  subroutine shifts_and_failures_are_told()
    type(cuesim_claim), allocatable :: holders(:)
    type(cuesim_utilisation) :: use
    integer(int32) :: crane
    call begin()
    call main%add_pool("crane", 2_int64, crane)
    call main%set_fail_on_deadlock(.true.)
    call main%track_pool_waits(crane)
    call main%spawn(site, work_a_shift)
    call main%set_process_name(1_int64, "Ann")
    call main%spawn(site, supervise)
    call main%advance_to(4.0_real64)
    allocate (holders, source=main%pool_holders(crane))
    call expect_equal(holders(1)%units, 2_int64, "the units held")
    call main%set_pool_capacity(pool, 0_int64, preempt=.true.)
    call main%advance_to(8.0_real64)
    use = main%pool_utilisation(pool)
    call expect_equal(use%mean_capacity, 0.5_real64, "the mean capacity")
    call expect_equal(main%pool_wait_quantile(crane, 0.5_real64), 0.0_real64, "the median wait")
    call expect_equal(main%process_result(2_int64), 2.5_real64, "the result")
    call expect_equal(main%deadlock_report(), "", "the deadlocks")
    call finish("Ann sent home@4 ")
  end subroutine shifts_and_failures_are_told
end module process_tests

program process
  use process_tests
  implicit none
  call bodies_keep_their_own_data()
  call endings_are_no_errors()
  call waits_select_and_gather()
  call preemption_is_told_once()
  call failure_stops_one_run()
  call freeing_ends_every_process()
  call shifts_and_failures_are_told()
end program process
