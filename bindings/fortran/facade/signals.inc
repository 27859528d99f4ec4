  ! Waits that the model's own predicates and filters decide.

  !> Waits until `predicate` holds. That is asked now, and after each broadcast of `signal`.
  recursive logical function engine_wait_until(self, signal, predicate, timeout, stat, errmsg) &
    result(done)
    class(cuesim_engine), intent(in) :: self
    integer(int32), intent(in) :: signal
    class(cuesim_predicate_object), intent(in), target :: predicate
    real(real64), intent(in), optional :: timeout
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(wait_tests), target :: tests
    tests%engine = self
    tests%predicate => predicate
    done = met(cuesim_wait_until(self%handle, signal, c_funloc(decide), c_loc(tests), &
                                 given(timeout, CUESIM_FOREVER)), stat, errmsg)
  end function engine_wait_until

  !> As `wait_any`, with a `predicate` for each `CUESIM_FOR_PREDICATE`, and a `filter` for each
  !> `CUESIM_FOR_FILTERED_ITEM`.
  recursive logical function engine_wait_any_with(self, conditions, predicate, filter, which, &
                                                  timeout, stat, errmsg) result(done)
    class(cuesim_engine), intent(in) :: self
    type(cuesim_condition), intent(in) :: conditions(:)
    class(cuesim_predicate_object), intent(in), optional, target :: predicate
    class(cuesim_filter_object), intent(in), optional, target :: filter
    integer(int32), intent(out), optional :: which
    real(real64), intent(in), optional :: timeout
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(wait_tests), target :: tests
    integer(int32) :: place
    place = 0
    done = gathered(tests, self, conditions, predicate, filter, stat, errmsg)
    if (done) done = met(cuesim_wait_any_with(self%handle, conditions, &
                                              size(conditions, kind=int64), c_funloc(decide), &
                                              c_loc(tests), given(timeout, CUESIM_FOREVER), &
                                              place), stat, errmsg)
    if (present(which)) which = place
  end function engine_wait_any_with

  !> As `wait_all`, with tests as in `wait_any_with`.
  recursive logical function engine_wait_all_with(self, conditions, predicate, filter, timeout, &
                                                  stat, errmsg) result(done)
    class(cuesim_engine), intent(in) :: self
    type(cuesim_condition), intent(in) :: conditions(:)
    class(cuesim_predicate_object), intent(in), optional, target :: predicate
    class(cuesim_filter_object), intent(in), optional, target :: filter
    real(real64), intent(in), optional :: timeout
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(wait_tests), target :: tests
    done = gathered(tests, self, conditions, predicate, filter, stat, errmsg)
    if (done) done = met(cuesim_wait_all_with(self%handle, conditions, &
                                              size(conditions, kind=int64), c_funloc(decide), &
                                              c_loc(tests), given(timeout, CUESIM_FOREVER)), &
                         stat, errmsg)
  end function engine_wait_all_with

  !> Fills in `tests`, and fails if a condition needs one that is not given.
  logical function gathered(tests, engine, conditions, predicate, filter, stat, errmsg)
    type(wait_tests), intent(out) :: tests
    class(cuesim_engine), intent(in) :: engine
    type(cuesim_condition), intent(in) :: conditions(:)
    class(cuesim_predicate_object), intent(in), optional, target :: predicate
    class(cuesim_filter_object), intent(in), optional, target :: filter
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    tests%engine%handlers => engine%handlers
    if (present(predicate)) tests%predicate => predicate
    if (present(filter)) tests%filter => filter
    gathered = .false.
    if (any(conditions%kind == CUESIM_FOR_PREDICATE) .and. .not. present(predicate)) then
      call report(CUESIM_ERROR_ARGUMENT, "a condition needs a `predicate`", stat, errmsg)
    else if (any(conditions%kind == CUESIM_FOR_FILTERED_ITEM) .and. .not. present(filter)) then
      call report(CUESIM_ERROR_ARGUMENT, "a condition needs a `filter`", stat, errmsg)
    else
      gathered = .true.
    end if
  end function gathered

  !> What the library calls to decide a condition: with an item for a filter, and else with none.
  recursive integer(c_int32_t) function decide(engine, place, item, user) bind(c, name="")
    type(c_ptr), value :: engine, item, user
    integer(c_int32_t), value :: place
    type(wait_tests), pointer :: tests
    type(cuesim_event), pointer :: shown
    call c_f_pointer(user, tests)
    tests%engine%handle = engine
    if (c_associated(item)) then
      call c_f_pointer(item, shown)
      decide = c_flag(logical(tests%filter%accepts(shown, place)))
    else
      decide = c_flag(logical(tests%predicate%holds(tests%engine, place)))
    end if
  end function decide
