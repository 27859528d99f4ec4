  ! Replications of a model, and their results.

  subroutine study_free(self, stat, errmsg)
    class(cuesim_study), intent(inout) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check_freed(self, cuesim_study_free(self%handle), stat, errmsg)
  end subroutine study_free

  !> Runs all replications, or those from `first` to `last`, on one thread unless given more.
  recursive subroutine study_run_plain_default(self, model, threads, progress, first, last, &
                                               stat, errmsg)
    class(cuesim_study), intent(in) :: self
    procedure(cuesim_model_procedure) :: model
    integer(int32), intent(in), optional :: threads
    procedure(cuesim_study_test), optional :: progress
    integer(int64), intent(in), optional :: first, last
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(study_run), target :: run
    run%plain => model
    if (present(progress)) run%goes_on => progress
    call check(replicate(self, run, threads, first, last), stat, errmsg)
  end subroutine study_run_plain_default

  recursive subroutine study_run_plain_other(self, model, threads, progress, first, last, &
                                             stat, errmsg)
    class(cuesim_study), intent(in) :: self
    procedure(cuesim_model_procedure) :: model
    integer(int32), intent(in), optional :: threads
    procedure(study_test_other) :: progress
    integer(int64), intent(in), optional :: first, last
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(study_run), target :: run
    run%plain => model
    run%goes_on_other => progress
    call check(replicate(self, run, threads, first, last), stat, errmsg)
  end subroutine study_run_plain_other

  recursive subroutine study_run_object_default(self, model, threads, progress, first, last, &
                                                stat, errmsg)
    class(cuesim_study), intent(in) :: self
    class(cuesim_model_object), intent(in), target :: model
    integer(int32), intent(in), optional :: threads
    procedure(cuesim_study_test), optional :: progress
    integer(int64), intent(in), optional :: first, last
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(study_run), target :: run
    run%instance => model
    if (present(progress)) run%goes_on => progress
    call check(replicate(self, run, threads, first, last), stat, errmsg)
  end subroutine study_run_object_default

  recursive subroutine study_run_object_other(self, model, threads, progress, first, last, &
                                              stat, errmsg)
    class(cuesim_study), intent(in) :: self
    class(cuesim_model_object), intent(in), target :: model
    integer(int32), intent(in), optional :: threads
    procedure(study_test_other) :: progress
    integer(int64), intent(in), optional :: first, last
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(study_run), target :: run
    run%instance => model
    run%goes_on_other => progress
    call check(replicate(self, run, threads, first, last), stat, errmsg)
  end subroutine study_run_object_other

  recursive integer(int32) function replicate(study, run, threads, first, last) result(status)
    class(cuesim_study), intent(in) :: study
    type(study_run), intent(inout), target :: run
    integer(int32), intent(in), optional :: threads
    integer(int64), intent(in), optional :: first, last
    type(cuesim_study_totals) :: totals
    type(c_funptr) :: c_progress
    c_progress = c_null_funptr
    if (associated(run%goes_on) .or. associated(run%goes_on_other)) then
      c_progress = c_funloc(pass_progress)
    end if
    if (present(first) .or. present(last)) then
      status = cuesim_study_counts(study%handle, totals)
      if (status /= CUESIM_OK) return
      status = cuesim_study_run_range(study%handle, given(first, 1_int64), &
                                      given(last, totals%replications), given(threads, 1_int32), &
                                      c_funloc(run_model), c_progress, c_loc(run))
    else
      status = cuesim_study_run(study%handle, given(threads, 1_int32), c_funloc(run_model), &
                                c_progress, c_loc(run))
    end if
  end function replicate

  recursive integer(c_int32_t) function run_model(study, number, engine, user) bind(c, name="")
    type(c_ptr), value :: study, engine, user
    integer(c_int64_t), value :: number
    type(study_run), pointer :: run
    type(cuesim_replication) :: replication
    integer(int32) :: ignored
    call c_f_pointer(user, run)
    replication%study = study
    replication%number = number
    replication%engine%handle = engine
    call add_callbacks(replication%engine)
    if (associated(run%instance)) then
      call run%instance%run(replication)
    else
      call run%plain(replication)
    end if
    ! The model may have freed the engine through a copy.
    call replication%engine%free(ignored)
    run_model = replication%code
  end function run_model

  recursive integer(c_int32_t) function pass_progress(finished, total, user) bind(c, name="")
    integer(c_int64_t), value :: finished, total
    type(c_ptr), value :: user
    type(study_run), pointer :: run
    call c_f_pointer(user, run)
    if (associated(run%goes_on)) then
      pass_progress = c_flag(.not. run%goes_on(finished, total))
    else
      pass_progress = c_flag(.not. logical(run%goes_on_other(finished, total)))
    end if
  end function pass_progress

  !> Its design point, from 1.
  integer(int32) function replication_point(self, stat, errmsg) result(point)
    class(cuesim_replication), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    point = 0
    call check(cuesim_study_point_of(self%study, self%number, point), stat, errmsg)
  end function replication_point

  !> Its block, from 1. The replications of one block have the same random streams.
  integer(int64) function replication_block(self, stat, errmsg) result(number)
    class(cuesim_replication), intent(in) :: self
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    number = 0
    call check(cuesim_study_block_of(self%study, self%number, number), stat, errmsg)
  end function replication_block

  !> Sets one of this replication's results.
  subroutine replication_record(self, name, value, stat, errmsg)
    class(cuesim_replication), intent(in) :: self
    character(*), intent(in) :: name
    real(real64), intent(in) :: value
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(cuesim_study_record(self%study, self%number, c_text(name), value), stat, errmsg)
  end subroutine replication_record

  !> Once the model returns, this replication fails with this code, unless it is 0.
  subroutine replication_fail(self, code)
    class(cuesim_replication), intent(inout) :: self
    integer(int32), intent(in) :: code
    self%code = code
  end subroutine replication_fail
