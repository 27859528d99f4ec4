! Signals, predicates, containers and chosen items, from Fortran.
module signal_tests
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  use checks
  use cuesim
  implicit none
  private

  public :: each_wait_is_met_in_its_turn

  integer(int32) :: bell, tank, queue
  logical :: finished = .false.

  type, extends(cuesim_predicate_object) :: filled_to
    real(real64) :: level
  contains
    procedure :: holds => is_filled
  end type filled_to

  type, extends(cuesim_filter_object) :: key_above
    integer(int64) :: key
  contains
    procedure :: accepts => has_higher_key
  end type key_above

contains

  logical(int32) function is_filled(self, engine, place)
    class(filled_to), intent(in) :: self
    type(cuesim_engine), intent(in) :: engine
    integer(int32), intent(in) :: place
    is_filled = engine%container_level(tank) >= self%level
  end function is_filled

  logical(int32) function has_higher_key(self, item, place)
    class(key_above), intent(in) :: self
    type(cuesim_event), intent(in) :: item
    integer(int32), intent(in) :: place
    has_higher_key = item%key > self%key
  end function has_higher_key

  !> Each second: a tenth of the tank, an item, and a broadcast.
  recursive subroutine supply(engine)
    type(cuesim_engine), intent(inout) :: engine
    integer(int64) :: round
    do round = 1, 7
      if (.not. engine%sleep(1.0_real64)) return
      if (.not. engine%put_amount(tank, 0.1_real64)) return
      if (.not. engine%put(queue, key=round)) return
      call engine%broadcast(bell, round)
    end do
  end subroutine supply

  subroutine expect_met_at(met, engine, time)
    logical, intent(in) :: met
    type(cuesim_engine), intent(in) :: engine
    integer(int32), intent(in) :: time
    call expect(met, "the wait was met")
    call expect_equal(nint(engine%now(), int32), time, "the time")
  end subroutine expect_met_at

  recursive subroutine demand(engine)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_condition) :: both(2)
    type(cuesim_event) :: item
    integer(int64) :: value
    integer(int32) :: which, stat
    character(200) :: errmsg
    both(1) = cuesim_condition(CUESIM_FOR_PREDICATE, id=bell)
    both(2) = cuesim_condition(CUESIM_FOR_FILTERED_ITEM, id=queue)
    call expect_met_at(logical(engine%wait_signal(bell, value)), engine, 1_int32)
    call expect_equal(value, 1_int32, "the value")
    call expect_met_at(logical(engine%take_keyed(queue, 2_int64, item)), engine, 2_int32)
    call expect_met_at(logical(engine%wait_until(bell, filled_to(0.3_real64))), engine, 3_int32)
    call expect_met_at(logical(engine%take_if(queue, key_above(3), item)), engine, 4_int32)
    call expect_met_at(logical(engine%wait_any_with(both, filled_to(1), key_above(4), which)), &
                       engine, 5_int32)
    call expect_equal(which, 2_int32, "the condition")
    call expect_met_at(logical(engine%wait_all_with(both, filled_to(0), key_above(5))), &
                       engine, 6_int32)
    call expect_met_at(logical(engine%get_amount(tank, 0.7_real64)), engine, 7_int32)
    call expect(.not. engine%wait_all_with(both, filled_to(0), stat=stat, errmsg=errmsg), "refusal")
    call expect_failure(stat, errmsg, CUESIM_ERROR_ARGUMENT, "needs a `filter`")
    finished = .true.
  end subroutine demand

  subroutine each_wait_is_met_in_its_turn()
    type(cuesim_engine) :: engine
    type(cuesim_event) :: item
    type(cuesim_level_usage) :: usage
    integer(int32) :: site
    integer(int64) :: id
    call engine%create()
    call engine%add_component("site", site)
    call engine%add_signal("bell", bell)
    call engine%add_container("tank", tank, capacity=1.0_real64)
    call engine%add_queue("queue", queue)
    call engine%spawn(site, supply)
    call engine%spawn(site, demand)
    call engine%run()
    call expect(finished, "the last wait ended")
    usage = engine%container_usage(engine%find_container("tank"))
    call expect(usage%level == 0 .and. usage%max_level == 0.7_real64, "the levels")
    call expect(engine%peek_item(queue, item), "an item is left")
    call expect(size(engine%queue_items(queue)) == 3 .and. item%key == 1, "the items left")
    call engine%set_signal(engine%find_signal("bell"), 8_int64)
    call expect_equal(engine%signal_value(bell), 8_int32, "the latched value")
    call engine%reset_signal(bell)
    call expect(.not. engine%is_set(bell), "the signal is reset")
    call engine%emit(site, 1.0_real64, id=id)
    id = engine%reschedule(id, 2.0_real64)
    id = engine%reschedule_at(id, 20.0_real64)
    call expect(engine%peek(item), "the event is pending")
    call expect(item%id == id .and. item%time == 20, "it has moved")
    call engine%free()
  end subroutine each_wait_is_met_in_its_turn
end module signal_tests

program signals
  use signal_tests
  implicit none
  call each_wait_is_met_in_its_turn()
end program signals
