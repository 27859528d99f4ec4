! Engines from Fortran: handlers of both forms, payloads, cancelling, and the ways to run.
module engine_handlers
  use, intrinsic :: iso_fortran_env, only: int32, int64, dp => real64
  use checks
  use cuesim
  implicit none
  public

  !> Remembers when it was called, and with what.
  type, extends(cuesim_handler_object) :: listener
    real(dp), allocatable :: times(:), values(:)
    type(cuesim_event) :: last
  contains
    procedure :: handle => listen
  end type listener

  type :: packet
    integer(int32) :: hops
    real(dp) :: weight
  end type packet

  type(packet) :: received
  character(200) :: logged = ""

contains

  subroutine listen(self, engine, event)
    class(listener), intent(inout) :: self
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_event), intent(in) :: event
    if (.not. allocated(self%times)) allocate (self%times(0))
    self%times = [self%times, engine%now()]
    self%values = cuesim_values(event)
    self%last = event
  end subroutine listen

  subroutine receive_packet(engine, event)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_event), intent(in) :: event
    received = transfer(cuesim_payload(event), received)
  end subroutine receive_packet

  subroutine stop_or_fail(engine, event)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_event), intent(in) :: event
    if (event%type == 1) call engine%stop()
    if (event%type == 2) call engine%fail_handler(42_int32)
  end subroutine stop_or_fail

  !> Makes the table of handlers grow under its own feet, and replaces itself.
  subroutine meddle(engine, event)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_event), intent(in) :: event
    integer(int32) :: i, id, stat
    do i = 1, 20
      call engine%add_component(repeat("x", i), id, meddle)
    end do
    call engine%set_handler(event%target, stop_or_fail)
    call engine%run(stat=stat)
    call expect_equal(stat, CUESIM_ERROR_BUSY, "running from a handler")
    call engine%free(stat)
    call expect_equal(stat, CUESIM_ERROR_BUSY, "freeing from a handler")
  end subroutine meddle

  subroutine keep_line(level, line)
    integer(int32), intent(in) :: level
    character(*), intent(in) :: line
    logged = trim(logged)//line
  end subroutine keep_line

  logical function has_odd_key(event)
    type(cuesim_event), intent(in) :: event
    has_odd_key = mod(event%key, 2_int64) == 1
  end function has_odd_key
end module engine_handlers

program engine_tests
  use engine_handlers
  implicit none
  type(cuesim_engine) :: engine
  type(cuesim_outcome) :: outcome
  type(cuesim_event) :: event
  type(listener), target :: ear
  integer(int32) :: node, stat
  character(200) :: errmsg

  call events_carry_their_fields_and_payloads()
  call cancelled_events_do_not_run()
  call limits_and_counts_hold()
  call steps_land_on_events()
  call a_handler_stops_or_fails_the_run()
  call a_handler_may_change_handlers()
  call polling_needs_no_handler()
  call the_log_reaches_a_procedure()
  call a_freed_engine_gives_a_status()

contains

  subroutine begin()
    call engine%free()
    ear = listener(last=event)
    call engine%create(seed=7_int64)
    call engine%add_component("node", node, ear)
  end subroutine begin

  subroutine events_carry_their_fields_and_payloads()
    integer(int32) :: sink
    integer(int64) :: id
    call begin()
    call engine%add_component("sink", sink, receive_packet)
    call expect_equal(engine%find_component("sink   "), sink, "a padded name")
    call expect_equal(engine%find_component("none"), 0, "an unknown name")
    call expect_equal(engine%component_name(sink), "sink", "the name")
    call engine%emit(node, 2.0_dp, type=3_int32, key=9_int64, source=sink, &
                     values=[1.5_dp, 2.5_dp], id=id)
    call engine%emit_at(sink, 1.0_dp, bytes=transfer(packet(4, 0.25_dp), cuesim_bytes))
    call engine%run(outcome)
    call expect_equal(outcome%reason, CUESIM_STOP_EMPTY, "the reason")
    call expect(ear%last%id == id .and. ear%last%type == 3 .and. ear%last%key == 9 &
                .and. ear%last%source == sink, "the fields")
    call expect_equal(ear%values, [1.5_dp, 2.5_dp], "the values")
    call expect(received%hops == 4 .and. received%weight == 0.25_dp, "the packet")
    call engine%emit(node, 0.0_dp, values=[1.0_dp], bytes=cuesim_bytes, stat=stat, errmsg=errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_ARGUMENT, "not both")
  end subroutine events_carry_their_fields_and_payloads

  subroutine cancelled_events_do_not_run()
    integer(int64) :: key, id, cancelled
    logical :: was_pending
    call begin()
    do key = 1, 6
      call engine%emit(node, real(key, dp), key=key, id=id)
    end do
    call engine%cancel(id)
    call engine%emit(node, 7.0_dp, id=id)
    call engine%cancel(id, was_pending)
    call expect(was_pending, "cancelling once")
    call engine%cancel(id, stat=stat)
    call expect_equal(stat, CUESIM_ERROR_NOT_PENDING, "cancelling twice, unasked")
    call engine%cancel(id, was_pending)
    call expect(.not. was_pending, "cancelling twice")
    call engine%cancel_if(has_odd_key, cancelled)
    call expect_equal(cancelled, 3, "the odd keys")
    call expect(engine%peek(event), "something is queued")
    call expect_equal(event%time, 2.0_dp, "the next event")
    associate (events => engine%pending())
      call expect_equal(events%time, [2.0_dp, 4.0_dp], "what is pending")
    end associate
    call engine%set_handler(node, cancel=CUESIM_CANCEL_INCOMING)
    call expect(.not. engine%peek(event), "nothing is queued")
  end subroutine cancelled_events_do_not_run

  subroutine limits_and_counts_hold()
    type(cuesim_counts) :: counts
    integer(int32) :: i
    call begin()
    do i = 1, 9
      call engine%emit(node, real(i, dp))
    end do
    call engine%run_events(2_int64)
    call engine%advance_by(1.5_dp)
    call expect_equal(engine%now(), 3.5_dp, "the clock")
    call engine%set_time_limit(5.0_dp)
    call engine%run(outcome)
    call expect_equal(outcome%reason, CUESIM_STOP_TIME_LIMIT, "the time limit")
    call engine%set_time_limit(huge(1.0_dp))
    call engine%set_event_limit(7_int64)
    call engine%advance_to(20.0_dp, outcome)
    call expect_equal(outcome%reason, CUESIM_STOP_EVENT_LIMIT, "the event limit")
    counts = engine%counts()
    call expect(counts%executed == 7 .and. counts%pending == 2, "the counts")
  end subroutine limits_and_counts_hold

  subroutine steps_land_on_events()
    real(dp) :: t, t_next
    integer(int32) :: steps
    call begin()
    call engine%emit(node, 5.0_dp)
    steps = 0
    do while (engine%next_step(0.01_dp, 5.0_dp, t, t_next))
      steps = steps + 1
      call engine%advance_to(t_next)
    end do
    call expect_equal(steps, 500, "the steps")
    call expect_equal(ear%times, [5.0_dp], "the landing")
  end subroutine steps_land_on_events

  subroutine a_handler_stops_or_fails_the_run()
    call begin()
    call engine%set_handler(node, stop_or_fail)
    call engine%emit(node, 3.0_dp, type=1_int32)
    call engine%emit(node, 4.0_dp, type=2_int32)
    call engine%emit(node, 5.0_dp)
    call engine%advance_to(10.0_dp, outcome)
    call expect(outcome%reason == CUESIM_STOP_REQUESTED .and. outcome%time == 3, "the stop")
    call engine%run(outcome, stat)
    call expect(stat == CUESIM_ERROR_HANDLER .and. outcome%code == 42, "the failure")
    call engine%run(outcome)
    call expect_equal(outcome%executed, 1, "what is left")
  end subroutine a_handler_stops_or_fails_the_run

  subroutine a_handler_may_change_handlers()
    call begin()
    call engine%set_handler(node, meddle)
    call engine%emit(node, 1.0_dp, type=1_int32)
    call engine%emit(node, 2.0_dp, type=1_int32)
    call engine%run(outcome)
    call expect(outcome%reason == CUESIM_STOP_REQUESTED .and. outcome%time == 2, "the new handler")
  end subroutine a_handler_may_change_handlers

  subroutine polling_needs_no_handler()
    type(cuesim_counts) :: counts
    integer(int32) :: polled
    call begin()
    call engine%add_component("polled", polled)
    call engine%set_polled(polled, .true.)
    call engine%emit(polled, 1.0_dp, values=[8.0_dp])
    call expect(engine%step(event), "one event")
    call expect_equal(cuesim_values(event), [8.0_dp], "its payload")
    call expect(.not. engine%step(event), "no more")
    counts = engine%counts()
    call expect_equal(counts%unhandled, 0, "unhandled events")
  end subroutine polling_needs_no_handler

  subroutine the_log_reaches_a_procedure()
    call begin()
    call engine%set_logger(CUESIM_LOG_DELIVERY, keep_line)
    call engine%set_type_name(4_int32, "ping")
    call expect_equal(engine%type_name(engine%find_type("ping")), "ping", "a type's name")
    call engine%emit(node, 1.0_dp, type=4_int32)
    call engine%run()
    call expect_contains(logged, "ping")
    logged = ""
    call engine%log(CUESIM_LOG_INFO, "ready")
    call engine%set_logger(CUESIM_LOG_INFO)
    call engine%log(CUESIM_LOG_INFO, "unheard")
    call expect_equal(trim(logged), "[1 info] ready", "the line")
  end subroutine the_log_reaches_a_procedure

  subroutine a_freed_engine_gives_a_status()
    type(cuesim_engine) :: copy
    call begin()
    copy = engine
    call engine%free()
    call copy%on_task_start(meddle, stat, errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_HANDLE, "freed")
    call copy%fail_handler(1_int32, stat, errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_HANDLE, "freed")
    call copy%free(stat, errmsg)
    call expect_failure(stat, errmsg, CUESIM_ERROR_HANDLE, "freed")
  end subroutine a_freed_engine_gives_a_status
end program engine_tests
