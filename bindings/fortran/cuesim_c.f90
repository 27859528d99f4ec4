! Generated from cuesim.h by `make generate`. Do not edit: the header documents every name.
!
! `cuesim_c` mirrors the C API. Its constants and structs stand in `cuesim_types`, which it shares
! with the module `cuesim`, the one that most programs want.

module cuesim_types
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_funptr, c_int32_t, c_int64_t, &
      c_null_funptr, c_null_ptr, c_ptr
  implicit none
  public

  private :: c_char, c_double, c_funptr, c_int32_t, c_int64_t, c_null_funptr, c_null_ptr, c_ptr

  integer(c_int32_t), parameter :: CUESIM_HEADER_VERSION = 200_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_OBJECTIVE_TIME = 0_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_OBJECTIVE_TASKS = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_AT_START = 0_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_AT_END = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_PER_SECOND = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_PER_MINUTE = 60_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_PER_HOUR = 3600_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_PER_DAY = 86400_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_SAME_DURATION = -1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_CLAMP_NONE = 0_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_CLAMP_TOP = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_CLAMP_BOTTOM = 2_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_BY_DISTANCE = 0_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_BY_ANGLE = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_PLACED = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_DEFERRED = 2_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_INFEASIBLE = 3_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_TASK_START = -1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_TASK_END = -2_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_PROCESS_WAKE = -3_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_SETUP_START = -5_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_TEARDOWN_END = -6_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_SETUP_CANCELLED = -7_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_STOP_EMPTY = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_STOP_REACHED = 2_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_STOP_TIME_LIMIT = 3_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_STOP_EVENT_LIMIT = 4_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_STOP_REQUESTED = 5_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_STOP_FAILED = 6_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_STOP_STALLED = 7_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_PHASE_UNPLACED = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_PHASE_WAITING = 2_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_PHASE_RUNNING = 3_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_PHASE_FINISHED = 4_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_PHASE_ENDED_EARLY = 5_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_PHASE_FAILED = 6_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_PHASE_DROPPED = 7_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_CANCEL_NONE = 0_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_CANCEL_INCOMING = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_CANCEL_OUTGOING = 2_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_CANCEL_BOTH = 3_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_LOG_ERROR = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_LOG_WARNING = 2_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_LOG_INFO = 3_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_LOG_DEBUG = 4_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_LOG_DELIVERY = 5_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_ALARM = -4_c_int32_t
  real(c_double), parameter :: CUESIM_FOREVER = 1e300_c_double
  integer(c_int32_t), parameter :: CUESIM_ANY_TYPE = -100_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_FOR_DELAY = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_FOR_INSTANT_END = 2_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_FOR_EVENT = 3_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_FOR_KEYED_EVENT = 4_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_FOR_PROCESS = 5_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_FOR_TASK_START = 6_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_FOR_TASK_END = 7_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_FOR_UNITS = 8_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_FOR_ITEM = 9_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_FOR_KEYED_ITEM = 10_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_FOR_FILTERED_ITEM = 11_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_FOR_SIGNAL = 12_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_FOR_PREDICATE = 13_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_FOR_AMOUNT = 14_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_FOR_PUT_AMOUNT = 15_c_int32_t
  integer(c_int64_t), parameter :: CUESIM_UNBOUNDED = 9223372036854775807_c_int64_t
  integer(c_int32_t), parameter :: CUESIM_DEFAULT_STREAM = 0_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_RECORD_ANY = 0_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_RECORD_START = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_RECORD_END = 2_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_RECORD_OBSERVATION = 3_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_RECORD_STATE = 4_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_RECORD_WARNING = 5_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_ORDER_INSERTION = 0_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_ORDER_TIME = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_WEIGHT_COUNT = 0_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_WEIGHT_TIME = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_TABLE_TASKS = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_TABLE_CHANGES = 2_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_TABLE_LOADS = 3_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_TABLE_LEVELS = 4_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_OK = 0_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_ERROR_ARGUMENT = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_ERROR_HANDLE = 2_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_ERROR_BUSY = 3_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_ERROR_HANDLER = 4_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_ERROR_NOT_PENDING = 5_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_ERROR_NOT_FOUND = 6_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_ERROR_BUFFER = 7_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_ERROR_IO = 8_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_ERROR_FORMAT = 9_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_ERROR_INVALID_PLAN = 10_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_ERROR_STATE = 11_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_ERROR_EXHAUSTED = 12_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_ERROR_INTERNAL = 13_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_ERROR_DEADLOCK = 14_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_TIMED_OUT = 100_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_INTERRUPTED = 101_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_PREEMPTED = 102_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_CANCELLED = 103_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_SUSPENDED = 104_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_PROCESS_FAILED = 105_c_int32_t

  type, bind(c) :: cuesim_progress
    integer(c_int64_t) :: effort = 0
    real(c_double) :: fraction = 0
    real(c_double) :: value = 0
    real(c_double) :: makespan = 0
    integer(c_int32_t) :: mandatory_placed = 0
    integer(c_int32_t) :: tasks_placed = 0
    integer(c_int64_t) :: reserved(2) = 0
  end type cuesim_progress

  type, bind(c) :: cuesim_figures
    real(c_double) :: value = 0
    real(c_double) :: value_bound = 0
    real(c_double) :: makespan = 0
    real(c_double) :: makespan_bound = 0
    real(c_double) :: gap = 0
    real(c_double) :: grid_step = 0
    integer(c_int64_t) :: effort = 0
    integer(c_int32_t) :: mandatory_placed = 0
    integer(c_int32_t) :: mandatory_total = 0
    integer(c_int32_t) :: tasks_placed = 0
    integer(c_int32_t) :: tasks_total = 0
    integer(c_int32_t) :: tasks_infeasible = 0
    integer(c_int32_t) :: optimal = 0
    integer(c_int32_t) :: rounded = 0
    integer(c_int64_t) :: mandatory_bound = 0
    integer(c_int64_t) :: tasks_changed = 0
    integer(c_int64_t) :: reserved(2) = 0
  end type cuesim_figures

  type, bind(c) :: cuesim_excursion
    real(c_double) :: start = 0
    real(c_double) :: end = 0
    real(c_double) :: worst = 0
    integer(c_int32_t) :: store = 0
    integer(c_int32_t) :: reserved(3) = 0
  end type cuesim_excursion

  type, bind(c) :: cuesim_placement
    real(c_double) :: start = 0
    real(c_double) :: end = 0
    integer(c_int32_t) :: status = 0
    integer(c_int32_t) :: option = 0
    integer(c_int64_t) :: pinned = 0
    integer(c_int64_t) :: reserved(1) = 0
  end type cuesim_placement

  type, bind(c) :: cuesim_event
    real(c_double) :: time = 0
    integer(c_int64_t) :: id = 0
    integer(c_int64_t) :: key = 0
    type(c_ptr) :: data = c_null_ptr
    integer(c_int64_t) :: size = 0
    integer(c_int32_t) :: type = 0
    integer(c_int32_t) :: source = 0
    integer(c_int32_t) :: target = 0
    integer(c_int32_t) :: task = 0
    integer(c_int64_t) :: reserved(2) = 0
  end type cuesim_event

  type, bind(c) :: cuesim_counts
    integer(c_int64_t) :: executed = 0
    integer(c_int64_t) :: pending = 0
    integer(c_int64_t) :: unhandled = 0
    integer(c_int32_t) :: components = 0
    integer(c_int32_t) :: tasks = 0
    integer(c_int64_t) :: reserved(4) = 0
  end type cuesim_counts

  type, bind(c) :: cuesim_message
    integer(c_int32_t) :: target = 0
    integer(c_int32_t) :: source = 0
    integer(c_int32_t) :: type = 0
    integer(c_int64_t) :: key = 0
    type(c_ptr) :: data = c_null_ptr
    integer(c_int64_t) :: size = 0
    type(c_funptr) :: release = c_null_funptr
    integer(c_int64_t) :: reserved = 0
  end type cuesim_message

  type, bind(c) :: cuesim_outcome
    real(c_double) :: time = 0
    integer(c_int64_t) :: executed = 0
    integer(c_int64_t) :: pending = 0
    integer(c_int32_t) :: reason = 0
    integer(c_int32_t) :: code = 0
    integer(c_int64_t) :: reserved(2) = 0
  end type cuesim_outcome

  type, bind(c) :: cuesim_standing
    real(c_double) :: start = 0
    real(c_double) :: end = 0
    integer(c_int32_t) :: phase = 0
    integer(c_int32_t) :: option = 0
    integer(c_int64_t) :: reserved(2) = 0
  end type cuesim_standing

  type, bind(c) :: cuesim_condition
    integer(c_int32_t) :: kind = 0
    integer(c_int32_t) :: type = 0
    integer(c_int32_t) :: source = 0
    integer(c_int32_t) :: priority = 0
    integer(c_int64_t) :: id = 0
    integer(c_int64_t) :: key = 0
    integer(c_int64_t) :: units = 0
    real(c_double) :: delay = 0
    integer(c_int32_t) :: preempt = 0
    integer(c_int32_t) :: reserved = 0
  end type cuesim_condition

  type, bind(c) :: cuesim_wakeup
    integer(c_int32_t) :: status = 0
    integer(c_int32_t) :: which = 0
    integer(c_int64_t) :: code = 0
    integer(c_int64_t) :: reserved(2) = 0
  end type cuesim_wakeup

  type, bind(c) :: cuesim_claim
    integer(c_int64_t) :: process = 0
    integer(c_int64_t) :: units = 0
    real(c_double) :: since = 0
    integer(c_int32_t) :: priority = 0
    integer(c_int32_t) :: reserved = 0
  end type cuesim_claim

  type, bind(c) :: cuesim_preemption
    integer(c_int64_t) :: by = 0
    integer(c_int64_t) :: units = 0
    real(c_double) :: since = 0
    real(c_double) :: time = 0
    integer(c_int64_t) :: reserved(2) = 0
  end type cuesim_preemption

  type, bind(c) :: cuesim_usage
    integer(c_int64_t) :: level = 0
    integer(c_int64_t) :: max_level = 0
    integer(c_int64_t) :: waiting = 0
    integer(c_int64_t) :: served = 0
    real(c_double) :: mean_level = 0
    real(c_double) :: mean_waiting = 0
    real(c_double) :: mean_wait = 0
    real(c_double) :: max_wait = 0
    integer(c_int64_t) :: reserved(4) = 0
  end type cuesim_usage

  type, bind(c) :: cuesim_utilisation
    integer(c_int64_t) :: capacity = 0
    real(c_double) :: mean_capacity = 0
    real(c_double) :: mean_overtime = 0
    real(c_double) :: share = 0
    integer(c_int64_t) :: reserved(2) = 0
  end type cuesim_utilisation

  type, bind(c) :: cuesim_backlog
    integer(c_int64_t) :: count = 0
    real(c_double) :: mean_age = 0
    real(c_double) :: max_age = 0
    integer(c_int64_t) :: reserved(2) = 0
  end type cuesim_backlog

  type, bind(c) :: cuesim_level_usage
    real(c_double) :: level = 0
    real(c_double) :: min_level = 0
    real(c_double) :: max_level = 0
    integer(c_int64_t) :: waiting = 0
    integer(c_int64_t) :: served = 0
    real(c_double) :: mean_level = 0
    real(c_double) :: mean_waiting = 0
    real(c_double) :: mean_wait = 0
    real(c_double) :: max_wait = 0
    integer(c_int64_t) :: reserved(4) = 0
  end type cuesim_level_usage

  type, bind(c) :: cuesim_summary
    integer(c_int64_t) :: count = 0
    real(c_double) :: minimum = 0
    real(c_double) :: maximum = 0
    real(c_double) :: mean = 0
    real(c_double) :: time_weighted_mean = 0
    real(c_double) :: deviation = 0
    real(c_double) :: last = 0
    integer(c_int64_t) :: reserved(4) = 0
  end type cuesim_summary

  type, bind(c) :: cuesim_batch_estimate
    real(c_double) :: mean = 0
    real(c_double) :: low = 0
    real(c_double) :: high = 0
    real(c_double) :: correlation = 0
    integer(c_int64_t) :: correlated = 0
    integer(c_int64_t) :: reserved(4) = 0
  end type cuesim_batch_estimate

  type, bind(c) :: cuesim_study_totals
    integer(c_int64_t) :: replications = 0
    integer(c_int64_t) :: succeeded = 0
    integer(c_int64_t) :: failed = 0
    integer(c_int32_t) :: results = 0
    integer(c_int32_t) :: cancelled = 0
    integer(c_int64_t) :: reserved(4) = 0
  end type cuesim_study_totals

  type, bind(c) :: cuesim_estimate
    integer(c_int64_t) :: count = 0
    real(c_double) :: mean = 0
    real(c_double) :: low = 0
    real(c_double) :: high = 0
    real(c_double) :: deviation = 0
    real(c_double) :: minimum = 0
    real(c_double) :: maximum = 0
    integer(c_int64_t) :: reserved(4) = 0
  end type cuesim_estimate
end module cuesim_types

module cuesim_c
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_funptr, c_int32_t, c_int64_t, &
      c_null_funptr, c_null_ptr, c_ptr
  use cuesim_types
  implicit none
  public

  abstract interface
    function cuesim_progress_fn(progress, user) bind(c)
      import
      implicit none
      type(cuesim_progress), intent(in) :: progress
      type(c_ptr), value :: user
      integer(c_int32_t) :: cuesim_progress_fn
    end function cuesim_progress_fn

    function cuesim_handler(engine, event, user) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(cuesim_event), intent(in) :: event
      type(c_ptr), value :: user
      integer(c_int32_t) :: cuesim_handler
    end function cuesim_handler

    function cuesim_predicate(event, user) bind(c)
      import
      implicit none
      type(cuesim_event), intent(in) :: event
      type(c_ptr), value :: user
      integer(c_int32_t) :: cuesim_predicate
    end function cuesim_predicate

    subroutine cuesim_logger(level, line, user) bind(c)
      import
      implicit none
      integer(c_int32_t), value :: level
      character(kind=c_char), intent(in) :: line(*)
      type(c_ptr), value :: user
    end subroutine cuesim_logger

    function cuesim_process_fn(engine, user) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(c_ptr), value :: user
      integer(c_int32_t) :: cuesim_process_fn
    end function cuesim_process_fn

    function cuesim_test(engine, place, item, user) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: place
      type(cuesim_event), intent(in) :: item
      type(c_ptr), value :: user
      integer(c_int32_t) :: cuesim_test
    end function cuesim_test

    function cuesim_model(study, replication, engine, user) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      integer(c_int64_t), value :: replication
      type(c_ptr), value :: engine
      type(c_ptr), value :: user
      integer(c_int32_t) :: cuesim_model
    end function cuesim_model

    function cuesim_study_progress_fn(finished, total, user) bind(c)
      import
      implicit none
      integer(c_int64_t), value :: finished
      integer(c_int64_t), value :: total
      type(c_ptr), value :: user
      integer(c_int32_t) :: cuesim_study_progress_fn
    end function cuesim_study_progress_fn
  end interface

  interface
    function cuesim_version() bind(c)
      import
      implicit none
      integer(c_int32_t) :: cuesim_version
    end function cuesim_version

    function cuesim_last_error() bind(c)
      import
      implicit none
      type(c_ptr) :: cuesim_last_error
    end function cuesim_last_error

    function cuesim_set_last_error(text) bind(c)
      import
      implicit none
      character(kind=c_char), intent(in) :: text(*)
      integer(c_int32_t) :: cuesim_set_last_error
    end function cuesim_set_last_error

    function cuesim_scenario_create(out) bind(c)
      import
      implicit none
      type(c_ptr), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_create
    end function cuesim_scenario_create

    function cuesim_scenario_load(path, out) bind(c)
      import
      implicit none
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_load
    end function cuesim_scenario_load

    function cuesim_scenario_warnings(scenario, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_scenario_warnings
    end function cuesim_scenario_warnings

    function cuesim_scenario_parse(text, out) bind(c)
      import
      implicit none
      character(kind=c_char), intent(in) :: text(*)
      type(c_ptr), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_parse
    end function cuesim_scenario_parse

    function cuesim_scenario_save(scenario, path) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int32_t) :: cuesim_scenario_save
    end function cuesim_scenario_save

    function cuesim_scenario_text(scenario, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_scenario_text
    end function cuesim_scenario_text

    function cuesim_scenario_free(scenario) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t) :: cuesim_scenario_free
    end function cuesim_scenario_free

    function cuesim_scenario_set_name(scenario, name) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t) :: cuesim_scenario_set_name
    end function cuesim_scenario_set_name

    function cuesim_scenario_set_epoch(scenario, epoch) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      real(c_double), value :: epoch
      integer(c_int32_t) :: cuesim_scenario_set_epoch
    end function cuesim_scenario_set_epoch

    function cuesim_scenario_set_time_limit(scenario, time) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      real(c_double), value :: time
      integer(c_int32_t) :: cuesim_scenario_set_time_limit
    end function cuesim_scenario_set_time_limit

    function cuesim_scenario_set_event_limit(scenario, events) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int64_t), value :: events
      integer(c_int32_t) :: cuesim_scenario_set_event_limit
    end function cuesim_scenario_set_event_limit

    function cuesim_scenario_set_objective(scenario, objective) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: objective
      integer(c_int32_t) :: cuesim_scenario_set_objective
    end function cuesim_scenario_set_objective

    function cuesim_scenario_add_resource(scenario, name, capacity, id) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: capacity
      integer(c_int32_t), intent(inout) :: id
      integer(c_int32_t) :: cuesim_scenario_add_resource
    end function cuesim_scenario_add_resource

    function cuesim_scenario_add_resource_window(scenario, resource, start, end) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: resource
      real(c_double), value :: start
      real(c_double), value :: end
      integer(c_int32_t) :: cuesim_scenario_add_resource_window
    end function cuesim_scenario_add_resource_window

    function cuesim_scenario_add_outage(scenario, resource, start, end) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: resource
      real(c_double), value :: start
      real(c_double), value :: end
      integer(c_int32_t) :: cuesim_scenario_add_outage
    end function cuesim_scenario_add_outage

    function cuesim_scenario_add_store(scenario, name, capacity, initial, id) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: capacity
      real(c_double), value :: initial
      integer(c_int32_t), intent(inout) :: id
      integer(c_int32_t) :: cuesim_scenario_add_store
    end function cuesim_scenario_add_store

    function cuesim_scenario_add_task(scenario, name, duration, min_duration, id) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: duration
      real(c_double), value :: min_duration
      integer(c_int32_t), intent(inout) :: id
      integer(c_int32_t) :: cuesim_scenario_add_task
    end function cuesim_scenario_add_task

    function cuesim_scenario_set_priority(scenario, task, priority) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      real(c_double), value :: priority
      integer(c_int32_t) :: cuesim_scenario_set_priority
    end function cuesim_scenario_set_priority

    function cuesim_scenario_set_mandatory(scenario, task, mandatory) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t), value :: mandatory
      integer(c_int32_t) :: cuesim_scenario_set_mandatory
    end function cuesim_scenario_set_mandatory

    function cuesim_scenario_set_attribute_number(scenario, task, name, number) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: number
      integer(c_int32_t) :: cuesim_scenario_set_attribute_number
    end function cuesim_scenario_set_attribute_number

    function cuesim_scenario_set_attribute_text(scenario, task, name, text) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      character(kind=c_char), intent(in) :: name(*)
      character(kind=c_char), intent(in) :: text(*)
      integer(c_int32_t) :: cuesim_scenario_set_attribute_text
    end function cuesim_scenario_set_attribute_text

    function cuesim_scenario_add_option(scenario, task, name, duration, id) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: duration
      integer(c_int32_t), intent(inout) :: id
      integer(c_int32_t) :: cuesim_scenario_add_option
    end function cuesim_scenario_add_option

    function cuesim_scenario_add_task_window(scenario, task, option, start, end) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t), value :: option
      real(c_double), value :: start
      real(c_double), value :: end
      integer(c_int32_t) :: cuesim_scenario_add_task_window
    end function cuesim_scenario_add_task_window

    function cuesim_scenario_add_requirement(scenario, task, option, resource, demand, setup, &
        teardown) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t), value :: option
      integer(c_int32_t), value :: resource
      real(c_double), value :: demand
      real(c_double), value :: setup
      real(c_double), value :: teardown
      integer(c_int32_t) :: cuesim_scenario_add_requirement
    end function cuesim_scenario_add_requirement

    function cuesim_scenario_add_change(scenario, task, store, amount, at) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t), value :: store
      real(c_double), value :: amount
      integer(c_int32_t), value :: at
      integer(c_int32_t) :: cuesim_scenario_add_change
    end function cuesim_scenario_add_change

    function cuesim_scenario_add_store_with_floor(scenario, name, capacity, initial, floor, id) &
        bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: capacity
      real(c_double), value :: initial
      real(c_double), value :: floor
      integer(c_int32_t), intent(inout) :: id
      integer(c_int32_t) :: cuesim_scenario_add_store_with_floor
    end function cuesim_scenario_add_store_with_floor

    function cuesim_scenario_set_clamp(scenario, store, clamp) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: store
      integer(c_int32_t), value :: clamp
      integer(c_int32_t) :: cuesim_scenario_set_clamp
    end function cuesim_scenario_set_clamp

    function cuesim_scenario_add_flow(scenario, task, option, store, rate, per) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t), value :: option
      integer(c_int32_t), value :: store
      real(c_double), value :: rate
      integer(c_int32_t), value :: per
      integer(c_int32_t) :: cuesim_scenario_add_flow
    end function cuesim_scenario_add_flow

    function cuesim_scenario_add_store_flow(scenario, store, rate, per, start, end) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: store
      real(c_double), value :: rate
      integer(c_int32_t), value :: per
      real(c_double), value :: start
      real(c_double), value :: end
      integer(c_int32_t) :: cuesim_scenario_add_store_flow
    end function cuesim_scenario_add_store_flow

    function cuesim_scenario_add_option_change(scenario, task, option, store, amount, at) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t), value :: option
      integer(c_int32_t), value :: store
      real(c_double), value :: amount
      integer(c_int32_t), value :: at
      integer(c_int32_t) :: cuesim_scenario_add_option_change
    end function cuesim_scenario_add_option_change

    function cuesim_scenario_store_floor(scenario, store, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: store
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_store_floor
    end function cuesim_scenario_store_floor

    function cuesim_scenario_task_flow(scenario, task, option, store, per, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t), value :: option
      integer(c_int32_t), value :: store
      integer(c_int32_t), value :: per
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_task_flow
    end function cuesim_scenario_task_flow

    function cuesim_scenario_name(scenario, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_scenario_name
    end function cuesim_scenario_name

    function cuesim_scenario_epoch(scenario, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_epoch
    end function cuesim_scenario_epoch

    function cuesim_scenario_task_count(scenario, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_task_count
    end function cuesim_scenario_task_count

    function cuesim_scenario_find_task(scenario, name, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_find_task
    end function cuesim_scenario_find_task

    function cuesim_scenario_task_name(scenario, task, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_scenario_task_name
    end function cuesim_scenario_task_name

    function cuesim_scenario_resource_count(scenario, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_resource_count
    end function cuesim_scenario_resource_count

    function cuesim_scenario_find_resource(scenario, name, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_find_resource
    end function cuesim_scenario_find_resource

    function cuesim_scenario_resource_name(scenario, resource, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: resource
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_scenario_resource_name
    end function cuesim_scenario_resource_name

    function cuesim_scenario_store_count(scenario, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_store_count
    end function cuesim_scenario_store_count

    function cuesim_scenario_find_store(scenario, name, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_find_store
    end function cuesim_scenario_find_store

    function cuesim_scenario_store_name(scenario, store, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: store
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_scenario_store_name
    end function cuesim_scenario_store_name

    function cuesim_scenario_option_count(scenario, task, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_option_count
    end function cuesim_scenario_option_count

    function cuesim_scenario_find_option(scenario, task, name, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_find_option
    end function cuesim_scenario_find_option

    function cuesim_scenario_option_name(scenario, task, option, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t), value :: option
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_scenario_option_name
    end function cuesim_scenario_option_name

    function cuesim_scenario_resource_capacity(scenario, resource, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: resource
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_resource_capacity
    end function cuesim_scenario_resource_capacity

    function cuesim_scenario_store_capacity(scenario, store, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: store
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_store_capacity
    end function cuesim_scenario_store_capacity

    function cuesim_scenario_task_duration(scenario, task, option, shortest, longest) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t), value :: option
      real(c_double), intent(inout) :: shortest
      real(c_double), intent(inout) :: longest
      integer(c_int32_t) :: cuesim_scenario_task_duration
    end function cuesim_scenario_task_duration

    function cuesim_scenario_task_priority(scenario, task, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_task_priority
    end function cuesim_scenario_task_priority

    function cuesim_scenario_task_mandatory(scenario, task, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_task_mandatory
    end function cuesim_scenario_task_mandatory

    function cuesim_scenario_requirements(scenario, task, option, resources, demands, capacity, &
        length) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t), value :: option
      integer(c_int32_t), intent(inout) :: resources(*)
      real(c_double), intent(inout) :: demands(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_scenario_requirements
    end function cuesim_scenario_requirements

    function cuesim_scenario_attribute_number(scenario, task, name, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_attribute_number
    end function cuesim_scenario_attribute_number

    function cuesim_scenario_attribute_text(scenario, task, name, buffer, capacity, length) &
        bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      character(kind=c_char), intent(in) :: name(*)
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_scenario_attribute_text
    end function cuesim_scenario_attribute_text

    function cuesim_scenario_add_resource_capacity(scenario, resource, capacity, start, end) &
        bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: resource
      real(c_double), value :: capacity
      real(c_double), value :: start
      real(c_double), value :: end
      integer(c_int32_t) :: cuesim_scenario_add_resource_capacity
    end function cuesim_scenario_add_resource_capacity

    function cuesim_scenario_add_requirement_in(scenario, task, option, resource, demand, setup, &
        teardown, state) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t), value :: option
      integer(c_int32_t), value :: resource
      real(c_double), value :: demand
      real(c_double), value :: setup
      real(c_double), value :: teardown
      character(kind=c_char), intent(in) :: state(*)
      integer(c_int32_t) :: cuesim_scenario_add_requirement_in
    end function cuesim_scenario_add_requirement_in

    function cuesim_scenario_set_initial_state(scenario, resource, state) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: resource
      character(kind=c_char), intent(in) :: state(*)
      integer(c_int32_t) :: cuesim_scenario_set_initial_state
    end function cuesim_scenario_set_initial_state

    function cuesim_scenario_set_transition(scenario, resource, from_state, to_state, duration) &
        bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: resource
      character(kind=c_char), intent(in) :: from_state(*)
      character(kind=c_char), intent(in) :: to_state(*)
      real(c_double), value :: duration
      integer(c_int32_t) :: cuesim_scenario_set_transition
    end function cuesim_scenario_set_transition

    function cuesim_scenario_set_motion(scenario, resource, speed, per, acceleration, settle, &
        metric) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: resource
      real(c_double), value :: speed
      integer(c_int32_t), value :: per
      real(c_double), value :: acceleration
      real(c_double), value :: settle
      integer(c_int32_t), value :: metric
      integer(c_int32_t) :: cuesim_scenario_set_motion
    end function cuesim_scenario_set_motion

    function cuesim_scenario_add_position(scenario, task, option, resource, coordinates, &
        dimensions, time) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t), value :: option
      integer(c_int32_t), value :: resource
      real(c_double), intent(in) :: coordinates(*)
      integer(c_int64_t), value :: dimensions
      real(c_double), value :: time
      integer(c_int32_t) :: cuesim_scenario_add_position
    end function cuesim_scenario_add_position

    function cuesim_scenario_task_state(scenario, task, option, resource, buffer, capacity, &
        length) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t), value :: option
      integer(c_int32_t), value :: resource
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_scenario_task_state
    end function cuesim_scenario_task_state

    function cuesim_scenario_task_position(scenario, task, option, resource, time, coordinates, &
        capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t), value :: option
      integer(c_int32_t), value :: resource
      real(c_double), value :: time
      real(c_double), intent(inout) :: coordinates(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_scenario_task_position
    end function cuesim_scenario_task_position

    function cuesim_scenario_set_epoch_date(scenario, date) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      character(kind=c_char), intent(in) :: date(*)
      integer(c_int32_t) :: cuesim_scenario_set_epoch_date
    end function cuesim_scenario_set_epoch_date

    function cuesim_scenario_set_time_step(scenario, step) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      real(c_double), value :: step
      integer(c_int32_t) :: cuesim_scenario_set_time_step
    end function cuesim_scenario_set_time_step

    function cuesim_scenario_set_horizon(scenario, time) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      real(c_double), value :: time
      integer(c_int32_t) :: cuesim_scenario_set_horizon
    end function cuesim_scenario_set_horizon

    function cuesim_scenario_set_pin(scenario, task, start, end, option) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      real(c_double), value :: start
      real(c_double), value :: end
      integer(c_int32_t), value :: option
      integer(c_int32_t) :: cuesim_scenario_set_pin
    end function cuesim_scenario_set_pin

    function cuesim_scenario_set_task_needs_option(scenario, task) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t) :: cuesim_scenario_set_task_needs_option
    end function cuesim_scenario_set_task_needs_option

    function cuesim_scenario_set_task_needs_window(scenario, task) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t) :: cuesim_scenario_set_task_needs_window
    end function cuesim_scenario_set_task_needs_window

    function cuesim_scenario_set_resource_needs_window(scenario, resource) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: resource
      integer(c_int32_t) :: cuesim_scenario_set_resource_needs_window
    end function cuesim_scenario_set_resource_needs_window

    function cuesim_scenario_time_step(scenario, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_time_step
    end function cuesim_scenario_time_step

    function cuesim_scenario_horizon(scenario, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_horizon
    end function cuesim_scenario_horizon

    function cuesim_scenario_to_date(scenario, time, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      real(c_double), value :: time
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_scenario_to_date
    end function cuesim_scenario_to_date

    function cuesim_scenario_to_clock(scenario, date, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      character(kind=c_char), intent(in) :: date(*)
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_scenario_to_clock
    end function cuesim_scenario_to_clock

    function cuesim_engine_to_date(engine, time, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      real(c_double), value :: time
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_engine_to_date
    end function cuesim_engine_to_date

    function cuesim_engine_to_clock(engine, date, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: date(*)
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_engine_to_clock
    end function cuesim_engine_to_clock

    function cuesim_scenario_add_precedence(scenario, before, after, lag, max_lag) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: before
      integer(c_int32_t), value :: after
      real(c_double), value :: lag
      real(c_double), value :: max_lag
      integer(c_int32_t) :: cuesim_scenario_add_precedence
    end function cuesim_scenario_add_precedence

    function cuesim_scenario_add_precedence_between(scenario, before, from_edge, after, to_edge, &
        lag, max_lag) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: before
      integer(c_int32_t), value :: from_edge
      integer(c_int32_t), value :: after
      integer(c_int32_t), value :: to_edge
      real(c_double), value :: lag
      real(c_double), value :: max_lag
      integer(c_int32_t) :: cuesim_scenario_add_precedence_between
    end function cuesim_scenario_add_precedence_between

    function cuesim_scenario_add_spacing(scenario, before, from_edge, after, to_edge, lag, &
        max_lag) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: before
      integer(c_int32_t), value :: from_edge
      integer(c_int32_t), value :: after
      integer(c_int32_t), value :: to_edge
      real(c_double), value :: lag
      real(c_double), value :: max_lag
      integer(c_int32_t) :: cuesim_scenario_add_spacing
    end function cuesim_scenario_add_spacing

    function cuesim_scenario_set_due(scenario, task, time, late, early, per) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      real(c_double), value :: time
      real(c_double), value :: late
      real(c_double), value :: early
      integer(c_int32_t), value :: per
      integer(c_int32_t) :: cuesim_scenario_set_due
    end function cuesim_scenario_set_due

    function cuesim_scenario_set_option_priority(scenario, task, option, priority) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      integer(c_int32_t), value :: task
      integer(c_int32_t), value :: option
      real(c_double), value :: priority
      integer(c_int32_t) :: cuesim_scenario_set_option_priority
    end function cuesim_scenario_set_option_priority

    function cuesim_planner_create(out) bind(c)
      import
      implicit none
      type(c_ptr), intent(inout) :: out
      integer(c_int32_t) :: cuesim_planner_create
    end function cuesim_planner_create

    function cuesim_planner_free(planner) bind(c)
      import
      implicit none
      type(c_ptr), value :: planner
      integer(c_int32_t) :: cuesim_planner_free
    end function cuesim_planner_free

    function cuesim_planner_set_effort(planner, rounds) bind(c)
      import
      implicit none
      type(c_ptr), value :: planner
      integer(c_int64_t), value :: rounds
      integer(c_int32_t) :: cuesim_planner_set_effort
    end function cuesim_planner_set_effort

    function cuesim_planner_set_seed(planner, seed) bind(c)
      import
      implicit none
      type(c_ptr), value :: planner
      integer(c_int64_t), value :: seed
      integer(c_int32_t) :: cuesim_planner_set_seed
    end function cuesim_planner_set_seed

    function cuesim_planner_set_threads(planner, threads) bind(c)
      import
      implicit none
      type(c_ptr), value :: planner
      integer(c_int32_t), value :: threads
      integer(c_int32_t) :: cuesim_planner_set_threads
    end function cuesim_planner_set_threads

    function cuesim_planner_set_seconds(planner, seconds) bind(c)
      import
      implicit none
      type(c_ptr), value :: planner
      real(c_double), value :: seconds
      integer(c_int32_t) :: cuesim_planner_set_seconds
    end function cuesim_planner_set_seconds

    function cuesim_planner_set_start(planner, plan) bind(c)
      import
      implicit none
      type(c_ptr), value :: planner
      type(c_ptr), value :: plan
      integer(c_int32_t) :: cuesim_planner_set_start
    end function cuesim_planner_set_start

    function cuesim_planner_set_change_cost(planner, cost) bind(c)
      import
      implicit none
      type(c_ptr), value :: planner
      real(c_double), value :: cost
      integer(c_int32_t) :: cuesim_planner_set_change_cost
    end function cuesim_planner_set_change_cost

    function cuesim_planner_set_freeze(planner, seconds) bind(c)
      import
      implicit none
      type(c_ptr), value :: planner
      real(c_double), value :: seconds
      integer(c_int32_t) :: cuesim_planner_set_freeze
    end function cuesim_planner_set_freeze

    function cuesim_planner_on_progress(planner, callback, user) bind(c)
      import
      implicit none
      type(c_ptr), value :: planner
      type(c_funptr), value :: callback
      type(c_ptr), value :: user
      integer(c_int32_t) :: cuesim_planner_on_progress
    end function cuesim_planner_on_progress

    function cuesim_plan_create(scenario, planner, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      type(c_ptr), value :: planner
      type(c_ptr), intent(inout) :: out
      integer(c_int32_t) :: cuesim_plan_create
    end function cuesim_plan_create

    function cuesim_plan_load(scenario, path, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(inout) :: out
      integer(c_int32_t) :: cuesim_plan_load
    end function cuesim_plan_load

    function cuesim_plan_mend(scenario, path, planner, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: scenario
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), value :: planner
      type(c_ptr), intent(inout) :: out
      integer(c_int32_t) :: cuesim_plan_mend
    end function cuesim_plan_mend

    function cuesim_plan_warnings(plan, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: plan
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_plan_warnings
    end function cuesim_plan_warnings

    function cuesim_plan_save(plan, path) bind(c)
      import
      implicit none
      type(c_ptr), value :: plan
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int32_t) :: cuesim_plan_save
    end function cuesim_plan_save

    function cuesim_plan_save_with_dates(plan, path) bind(c)
      import
      implicit none
      type(c_ptr), value :: plan
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int32_t) :: cuesim_plan_save_with_dates
    end function cuesim_plan_save_with_dates

    function cuesim_plan_free(plan) bind(c)
      import
      implicit none
      type(c_ptr), value :: plan
      integer(c_int32_t) :: cuesim_plan_free
    end function cuesim_plan_free

    function cuesim_plan_scenario(plan, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: plan
      type(c_ptr), intent(inout) :: out
      integer(c_int32_t) :: cuesim_plan_scenario
    end function cuesim_plan_scenario

    function cuesim_plan_summary(plan, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: plan
      type(cuesim_figures), intent(inout) :: out
      integer(c_int32_t) :: cuesim_plan_summary
    end function cuesim_plan_summary

    function cuesim_plan_summary_text(plan, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: plan
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_plan_summary_text
    end function cuesim_plan_summary_text

    function cuesim_plan_out_of_range(plan, excursions, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: plan
      type(cuesim_excursion), intent(inout) :: excursions(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_plan_out_of_range
    end function cuesim_plan_out_of_range

    function cuesim_plan_resource_use(plan, resource, held, share) bind(c)
      import
      implicit none
      type(c_ptr), value :: plan
      integer(c_int32_t), value :: resource
      real(c_double), intent(inout) :: held
      real(c_double), intent(inout) :: share
      integer(c_int32_t) :: cuesim_plan_resource_use
    end function cuesim_plan_resource_use

    function cuesim_plan_placement(plan, task, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: plan
      integer(c_int32_t), value :: task
      type(cuesim_placement), intent(inout) :: out
      integer(c_int32_t) :: cuesim_plan_placement
    end function cuesim_plan_placement

    function cuesim_plan_reason(plan, task, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: plan
      integer(c_int32_t), value :: task
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_plan_reason
    end function cuesim_plan_reason

    function cuesim_plan_placements(plan, statuses, options, starts, ends, capacity, length) &
        bind(c)
      import
      implicit none
      type(c_ptr), value :: plan
      integer(c_int32_t), intent(inout) :: statuses(*)
      integer(c_int32_t), intent(inout) :: options(*)
      real(c_double), intent(inout) :: starts(*)
      real(c_double), intent(inout) :: ends(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_plan_placements
    end function cuesim_plan_placements

    function cuesim_engine_create(plan, seed, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: plan
      integer(c_int64_t), value :: seed
      type(c_ptr), intent(inout) :: out
      integer(c_int32_t) :: cuesim_engine_create
    end function cuesim_engine_create

    function cuesim_engine_free(engine) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t) :: cuesim_engine_free
    end function cuesim_engine_free

    function cuesim_engine_on_task_start(engine, handler, user) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(c_funptr), value :: handler
      type(c_ptr), value :: user
      integer(c_int32_t) :: cuesim_engine_on_task_start
    end function cuesim_engine_on_task_start

    function cuesim_engine_on_task_end(engine, handler, user) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(c_funptr), value :: handler
      type(c_ptr), value :: user
      integer(c_int32_t) :: cuesim_engine_on_task_end
    end function cuesim_engine_on_task_end

    function cuesim_engine_on_task_setup(engine, handler, user) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(c_funptr), value :: handler
      type(c_ptr), value :: user
      integer(c_int32_t) :: cuesim_engine_on_task_setup
    end function cuesim_engine_on_task_setup

    function cuesim_engine_on_task_teardown(engine, handler, user) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(c_funptr), value :: handler
      type(c_ptr), value :: user
      integer(c_int32_t) :: cuesim_engine_on_task_teardown
    end function cuesim_engine_on_task_teardown

    function cuesim_engine_set_time_limit(engine, time) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      real(c_double), value :: time
      integer(c_int32_t) :: cuesim_engine_set_time_limit
    end function cuesim_engine_set_time_limit

    function cuesim_engine_set_event_limit(engine, count) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), value :: count
      integer(c_int32_t) :: cuesim_engine_set_event_limit
    end function cuesim_engine_set_event_limit

    function cuesim_engine_now(engine, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_engine_now
    end function cuesim_engine_now

    function cuesim_engine_counts(engine, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(cuesim_counts), intent(inout) :: out
      integer(c_int32_t) :: cuesim_engine_counts
    end function cuesim_engine_counts

    function cuesim_emit(engine, message, delay, id) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(cuesim_message), intent(in) :: message
      real(c_double), value :: delay
      integer(c_int64_t), intent(inout) :: id
      integer(c_int32_t) :: cuesim_emit
    end function cuesim_emit

    function cuesim_emit_at(engine, message, time, id) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(cuesim_message), intent(in) :: message
      real(c_double), value :: time
      integer(c_int64_t), intent(inout) :: id
      integer(c_int32_t) :: cuesim_emit_at
    end function cuesim_emit_at

    function cuesim_cancel(engine, id) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), value :: id
      integer(c_int32_t) :: cuesim_cancel
    end function cuesim_cancel

    function cuesim_reschedule(engine, id, delay, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), value :: id
      real(c_double), value :: delay
      integer(c_int64_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_reschedule
    end function cuesim_reschedule

    function cuesim_reschedule_at(engine, id, time, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), value :: id
      real(c_double), value :: time
      integer(c_int64_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_reschedule_at
    end function cuesim_reschedule_at

    function cuesim_cancel_if(engine, predicate, user, cancelled) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(c_funptr), value :: predicate
      type(c_ptr), value :: user
      integer(c_int64_t), intent(inout) :: cancelled
      integer(c_int32_t) :: cuesim_cancel_if
    end function cuesim_cancel_if

    function cuesim_engine_peek(engine, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(cuesim_event), intent(inout) :: out
      integer(c_int32_t) :: cuesim_engine_peek
    end function cuesim_engine_peek

    function cuesim_engine_pending(engine, events, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(cuesim_event), intent(inout) :: events(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_engine_pending
    end function cuesim_engine_pending

    function cuesim_engine_run(engine, outcome) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(cuesim_outcome), intent(inout) :: outcome
      integer(c_int32_t) :: cuesim_engine_run
    end function cuesim_engine_run

    function cuesim_engine_step(engine, event, outcome) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(cuesim_event), intent(inout) :: event
      type(cuesim_outcome), intent(inout) :: outcome
      integer(c_int32_t) :: cuesim_engine_step
    end function cuesim_engine_step

    function cuesim_engine_run_events(engine, count, outcome) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), value :: count
      type(cuesim_outcome), intent(inout) :: outcome
      integer(c_int32_t) :: cuesim_engine_run_events
    end function cuesim_engine_run_events

    function cuesim_engine_run_process(engine, process, outcome) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), value :: process
      type(cuesim_outcome), intent(inout) :: outcome
      integer(c_int32_t) :: cuesim_engine_run_process
    end function cuesim_engine_run_process

    function cuesim_engine_advance_to(engine, time, outcome) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      real(c_double), value :: time
      type(cuesim_outcome), intent(inout) :: outcome
      integer(c_int32_t) :: cuesim_engine_advance_to
    end function cuesim_engine_advance_to

    function cuesim_engine_advance_by(engine, duration, outcome) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      real(c_double), value :: duration
      type(cuesim_outcome), intent(inout) :: outcome
      integer(c_int32_t) :: cuesim_engine_advance_by
    end function cuesim_engine_advance_by

    function cuesim_engine_limit_step(engine, dt, until, end) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      real(c_double), value :: dt
      real(c_double), value :: until
      real(c_double), intent(inout) :: end
      integer(c_int32_t) :: cuesim_engine_limit_step
    end function cuesim_engine_limit_step

    function cuesim_engine_stop(engine) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t) :: cuesim_engine_stop
    end function cuesim_engine_stop

    function cuesim_task_standing(engine, task, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: task
      type(cuesim_standing), intent(inout) :: out
      integer(c_int32_t) :: cuesim_task_standing
    end function cuesim_task_standing

    function cuesim_task_find(engine, name, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_task_find
    end function cuesim_task_find

    function cuesim_task_name(engine, task, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: task
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_task_name
    end function cuesim_task_name

    function cuesim_task_option_name(engine, task, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: task
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_task_option_name
    end function cuesim_task_option_name

    function cuesim_task_attribute_number(engine, task, name, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: task
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_task_attribute_number
    end function cuesim_task_attribute_number

    function cuesim_task_attribute_text(engine, task, name, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: task
      character(kind=c_char), intent(in) :: name(*)
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_task_attribute_text
    end function cuesim_task_attribute_text

    function cuesim_task_requirements(engine, task, resources, demands, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: task
      integer(c_int32_t), intent(inout) :: resources(*)
      real(c_double), intent(inout) :: demands(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_task_requirements
    end function cuesim_task_requirements

    function cuesim_engine_running(engine, tasks, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), intent(inout) :: tasks(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_engine_running
    end function cuesim_engine_running

    function cuesim_engine_dropped(engine, tasks, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), intent(inout) :: tasks(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_engine_dropped
    end function cuesim_engine_dropped

    function cuesim_resource_find(engine, name, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_resource_find
    end function cuesim_resource_find

    function cuesim_resource_name(engine, resource, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: resource
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_resource_name
    end function cuesim_resource_name

    function cuesim_resource_load(engine, resource, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: resource
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_resource_load
    end function cuesim_resource_load

    function cuesim_store_find(engine, name, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_store_find
    end function cuesim_store_find

    function cuesim_store_level(engine, store, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: store
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_store_level
    end function cuesim_store_level

    function cuesim_engine_scenario(engine, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(c_ptr), intent(inout) :: out
      integer(c_int32_t) :: cuesim_engine_scenario
    end function cuesim_engine_scenario

    function cuesim_engine_plan(engine, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(c_ptr), intent(inout) :: out
      integer(c_int32_t) :: cuesim_engine_plan
    end function cuesim_engine_plan

    function cuesim_task_end_now(engine, task, cause) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: task
      character(kind=c_char), intent(in) :: cause(*)
      integer(c_int32_t) :: cuesim_task_end_now
    end function cuesim_task_end_now

    function cuesim_task_fail(engine, task, cause) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: task
      character(kind=c_char), intent(in) :: cause(*)
      integer(c_int32_t) :: cuesim_task_fail
    end function cuesim_task_fail

    function cuesim_task_extend(engine, task, seconds, cause) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: task
      real(c_double), value :: seconds
      character(kind=c_char), intent(in) :: cause(*)
      integer(c_int32_t) :: cuesim_task_extend
    end function cuesim_task_extend

    function cuesim_task_drop(engine, task, cause) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: task
      character(kind=c_char), intent(in) :: cause(*)
      integer(c_int32_t) :: cuesim_task_drop
    end function cuesim_task_drop

    function cuesim_task_add(engine, text, first) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: text(*)
      integer(c_int32_t), intent(inout) :: first
      integer(c_int32_t) :: cuesim_task_add
    end function cuesim_task_add

    function cuesim_resource_outage(engine, resource, start, end, cause) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: resource
      real(c_double), value :: start
      real(c_double), value :: end
      character(kind=c_char), intent(in) :: cause(*)
      integer(c_int32_t) :: cuesim_resource_outage
    end function cuesim_resource_outage

    function cuesim_resource_end_outage(engine, resource, cause) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: resource
      character(kind=c_char), intent(in) :: cause(*)
      integer(c_int32_t) :: cuesim_resource_end_outage
    end function cuesim_resource_end_outage

    function cuesim_engine_amend(engine, text, cause) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: text(*)
      character(kind=c_char), intent(in) :: cause(*)
      integer(c_int32_t) :: cuesim_engine_amend
    end function cuesim_engine_amend

    function cuesim_store_set_level(engine, store, level, cause) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: store
      real(c_double), value :: level
      character(kind=c_char), intent(in) :: cause(*)
      integer(c_int32_t) :: cuesim_store_set_level
    end function cuesim_store_set_level

    function cuesim_engine_replan(engine, planner) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(c_ptr), value :: planner
      integer(c_int32_t) :: cuesim_engine_replan
    end function cuesim_engine_replan

    function cuesim_component_add(engine, name, handler, user, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: name(*)
      type(c_funptr), value :: handler
      type(c_ptr), value :: user
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_component_add
    end function cuesim_component_add

    function cuesim_component_set_handler(engine, component, handler, user, cancel) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: component
      type(c_funptr), value :: handler
      type(c_ptr), value :: user
      integer(c_int32_t), value :: cancel
      integer(c_int32_t) :: cuesim_component_set_handler
    end function cuesim_component_set_handler

    function cuesim_component_set_polled(engine, component, polled) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: component
      integer(c_int32_t), value :: polled
      integer(c_int32_t) :: cuesim_component_set_polled
    end function cuesim_component_set_polled

    function cuesim_component_find(engine, name, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_component_find
    end function cuesim_component_find

    function cuesim_component_name(engine, component, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: component
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_component_name
    end function cuesim_component_name

    function cuesim_engine_set_logger(engine, level, logger, user) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: level
      type(c_funptr), value :: logger
      type(c_ptr), value :: user
      integer(c_int32_t) :: cuesim_engine_set_logger
    end function cuesim_engine_set_logger

    function cuesim_log(engine, level, text) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: level
      character(kind=c_char), intent(in) :: text(*)
      integer(c_int32_t) :: cuesim_log
    end function cuesim_log

    function cuesim_type_set_name(engine, type, name) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: type
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t) :: cuesim_type_set_name
    end function cuesim_type_set_name

    function cuesim_type_find(engine, name, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_type_find
    end function cuesim_type_find

    function cuesim_type_name(engine, type, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: type
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_type_name
    end function cuesim_type_name

    function cuesim_alarm_add(engine, component, key, anchor, period, id) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: component
      integer(c_int64_t), value :: key
      real(c_double), value :: anchor
      real(c_double), value :: period
      integer(c_int32_t), intent(inout) :: id
      integer(c_int32_t) :: cuesim_alarm_add
    end function cuesim_alarm_add

    function cuesim_alarm_remove(engine, id) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: id
      integer(c_int32_t) :: cuesim_alarm_remove
    end function cuesim_alarm_remove

    function cuesim_process_spawn(engine, component, body, user, id) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: component
      type(c_funptr), value :: body
      type(c_ptr), value :: user
      integer(c_int64_t), intent(inout) :: id
      integer(c_int32_t) :: cuesim_process_spawn
    end function cuesim_process_spawn

    function cuesim_process_spawn_stackless(engine, component, body, user, release, id) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: component
      type(c_funptr), value :: body
      type(c_ptr), value :: user
      type(c_funptr), value :: release
      integer(c_int64_t), intent(inout) :: id
      integer(c_int32_t) :: cuesim_process_spawn_stackless
    end function cuesim_process_spawn_stackless

    function cuesim_engine_set_stack_size(engine, bytes) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), value :: bytes
      integer(c_int32_t) :: cuesim_engine_set_stack_size
    end function cuesim_engine_set_stack_size

    function cuesim_process_current(engine, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_process_current
    end function cuesim_process_current

    function cuesim_process_alive(engine, process, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), value :: process
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_process_alive
    end function cuesim_process_alive

    function cuesim_process_interrupt(engine, process, code) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), value :: process
      integer(c_int64_t), value :: code
      integer(c_int32_t) :: cuesim_process_interrupt
    end function cuesim_process_interrupt

    function cuesim_process_cancel(engine, process) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), value :: process
      integer(c_int32_t) :: cuesim_process_cancel
    end function cuesim_process_cancel

    function cuesim_process_report(engine, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_process_report
    end function cuesim_process_report

    function cuesim_process_set_name(engine, process, name) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), value :: process
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t) :: cuesim_process_set_name
    end function cuesim_process_set_name

    function cuesim_process_name(engine, process, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), value :: process
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_process_name
    end function cuesim_process_name

    function cuesim_process_set_result(engine, result) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      real(c_double), value :: result
      integer(c_int32_t) :: cuesim_process_set_result
    end function cuesim_process_set_result

    function cuesim_process_fail(engine, text) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: text(*)
      integer(c_int32_t) :: cuesim_process_fail
    end function cuesim_process_fail

    function cuesim_process_result(engine, process, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), value :: process
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_process_result
    end function cuesim_process_result

    function cuesim_process_failure(engine, process, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), value :: process
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_process_failure
    end function cuesim_process_failure

    function cuesim_engine_set_results_kept(engine, count) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), value :: count
      integer(c_int32_t) :: cuesim_engine_set_results_kept
    end function cuesim_engine_set_results_kept

    function cuesim_engine_deadlock_report(engine, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_engine_deadlock_report
    end function cuesim_engine_deadlock_report

    function cuesim_engine_set_fail_on_deadlock(engine, on) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: on
      integer(c_int32_t) :: cuesim_engine_set_fail_on_deadlock
    end function cuesim_engine_set_fail_on_deadlock

    function cuesim_sleep(engine, delay) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      real(c_double), value :: delay
      integer(c_int32_t) :: cuesim_sleep
    end function cuesim_sleep

    function cuesim_yield(engine) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t) :: cuesim_yield
    end function cuesim_yield

    function cuesim_receive(engine, type, source, timeout, event) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: source
      real(c_double), value :: timeout
      type(cuesim_event), intent(inout) :: event
      integer(c_int32_t) :: cuesim_receive
    end function cuesim_receive

    function cuesim_receive_keyed(engine, type, source, key, timeout, event) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: source
      integer(c_int64_t), value :: key
      real(c_double), value :: timeout
      type(cuesim_event), intent(inout) :: event
      integer(c_int32_t) :: cuesim_receive_keyed
    end function cuesim_receive_keyed

    function cuesim_process_join(engine, process, timeout) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), value :: process
      real(c_double), value :: timeout
      integer(c_int32_t) :: cuesim_process_join
    end function cuesim_process_join

    function cuesim_wait_any(engine, conditions, count, timeout, which) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(cuesim_condition), intent(in) :: conditions(*)
      integer(c_int64_t), value :: count
      real(c_double), value :: timeout
      integer(c_int32_t), intent(inout) :: which
      integer(c_int32_t) :: cuesim_wait_any
    end function cuesim_wait_any

    function cuesim_wait_all(engine, conditions, count, timeout) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(cuesim_condition), intent(in) :: conditions(*)
      integer(c_int64_t), value :: count
      real(c_double), value :: timeout
      integer(c_int32_t) :: cuesim_wait_all
    end function cuesim_wait_all

    function cuesim_wait_any_with(engine, conditions, count, test, user, timeout, which) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(cuesim_condition), intent(in) :: conditions(*)
      integer(c_int64_t), value :: count
      type(c_funptr), value :: test
      type(c_ptr), value :: user
      real(c_double), value :: timeout
      integer(c_int32_t), intent(inout) :: which
      integer(c_int32_t) :: cuesim_wait_any_with
    end function cuesim_wait_any_with

    function cuesim_wait_all_with(engine, conditions, count, test, user, timeout) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(cuesim_condition), intent(in) :: conditions(*)
      integer(c_int64_t), value :: count
      type(c_funptr), value :: test
      type(c_ptr), value :: user
      real(c_double), value :: timeout
      integer(c_int32_t) :: cuesim_wait_all_with
    end function cuesim_wait_all_with

    function cuesim_wait_received(engine, place, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: place
      type(cuesim_event), intent(inout) :: out
      integer(c_int32_t) :: cuesim_wait_received
    end function cuesim_wait_received

    function cuesim_wait_result(engine, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(cuesim_wakeup), intent(inout) :: out
      integer(c_int32_t) :: cuesim_wait_result
    end function cuesim_wait_result

    function cuesim_pool_add(engine, name, capacity, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: capacity
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_pool_add
    end function cuesim_pool_add

    function cuesim_pool_find(engine, name, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_pool_find
    end function cuesim_pool_find

    function cuesim_pool_acquire(engine, pool, units, priority, preempt, timeout) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: pool
      integer(c_int64_t), value :: units
      integer(c_int32_t), value :: priority
      integer(c_int32_t), value :: preempt
      real(c_double), value :: timeout
      integer(c_int32_t) :: cuesim_pool_acquire
    end function cuesim_pool_acquire

    function cuesim_pool_release(engine, pool, units) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: pool
      integer(c_int64_t), value :: units
      integer(c_int32_t) :: cuesim_pool_release
    end function cuesim_pool_release

    function cuesim_pool_acquire_all(engine, pools, count, units, unit_count, priority, preempt, &
        timeout) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), intent(in) :: pools(*)
      integer(c_int64_t), value :: count
      integer(c_int64_t), intent(in) :: units(*)
      integer(c_int64_t), value :: unit_count
      integer(c_int32_t), value :: priority
      integer(c_int32_t), value :: preempt
      real(c_double), value :: timeout
      integer(c_int32_t) :: cuesim_pool_acquire_all
    end function cuesim_pool_acquire_all

    function cuesim_pool_set_capacity(engine, pool, capacity, preempt) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: pool
      integer(c_int64_t), value :: capacity
      integer(c_int32_t), value :: preempt
      integer(c_int32_t) :: cuesim_pool_set_capacity
    end function cuesim_pool_set_capacity

    function cuesim_pool_holders(engine, pool, holders, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: pool
      type(cuesim_claim), intent(inout) :: holders(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_pool_holders
    end function cuesim_pool_holders

    function cuesim_pool_waiters(engine, pool, waiters, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: pool
      type(cuesim_claim), intent(inout) :: waiters(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_pool_waiters
    end function cuesim_pool_waiters

    function cuesim_pool_preemption(engine, pool, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: pool
      type(cuesim_preemption), intent(inout) :: out
      integer(c_int32_t) :: cuesim_pool_preemption
    end function cuesim_pool_preemption

    function cuesim_pool_usage(engine, pool, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: pool
      type(cuesim_usage), intent(inout) :: out
      integer(c_int32_t) :: cuesim_pool_usage
    end function cuesim_pool_usage

    function cuesim_engine_reset_usage(engine) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t) :: cuesim_engine_reset_usage
    end function cuesim_engine_reset_usage

    function cuesim_queue_add(engine, name, capacity, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: capacity
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_queue_add
    end function cuesim_queue_add

    function cuesim_queue_find(engine, name, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_queue_find
    end function cuesim_queue_find

    function cuesim_queue_put(engine, queue, item, priority, timeout) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: queue
      type(cuesim_message), intent(in) :: item
      integer(c_int32_t), value :: priority
      real(c_double), value :: timeout
      integer(c_int32_t) :: cuesim_queue_put
    end function cuesim_queue_put

    function cuesim_queue_take(engine, queue, priority, timeout, item) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: queue
      integer(c_int32_t), value :: priority
      real(c_double), value :: timeout
      type(cuesim_event), intent(inout) :: item
      integer(c_int32_t) :: cuesim_queue_take
    end function cuesim_queue_take

    function cuesim_queue_take_keyed(engine, queue, key, priority, timeout, item) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: queue
      integer(c_int64_t), value :: key
      integer(c_int32_t), value :: priority
      real(c_double), value :: timeout
      type(cuesim_event), intent(inout) :: item
      integer(c_int32_t) :: cuesim_queue_take_keyed
    end function cuesim_queue_take_keyed

    function cuesim_queue_take_if(engine, queue, test, user, priority, timeout, item) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: queue
      type(c_funptr), value :: test
      type(c_ptr), value :: user
      integer(c_int32_t), value :: priority
      real(c_double), value :: timeout
      type(cuesim_event), intent(inout) :: item
      integer(c_int32_t) :: cuesim_queue_take_if
    end function cuesim_queue_take_if

    function cuesim_queue_peek(engine, queue, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: queue
      type(cuesim_event), intent(inout) :: out
      integer(c_int32_t) :: cuesim_queue_peek
    end function cuesim_queue_peek

    function cuesim_queue_items(engine, queue, items, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: queue
      type(cuesim_event), intent(inout) :: items(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_queue_items
    end function cuesim_queue_items

    function cuesim_queue_usage(engine, queue, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: queue
      type(cuesim_usage), intent(inout) :: out
      integer(c_int32_t) :: cuesim_queue_usage
    end function cuesim_queue_usage

    function cuesim_engine_warm_up_until(engine, time) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      real(c_double), value :: time
      integer(c_int32_t) :: cuesim_engine_warm_up_until
    end function cuesim_engine_warm_up_until

    function cuesim_pool_utilisation(engine, pool, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: pool
      type(cuesim_utilisation), intent(inout) :: out
      integer(c_int32_t) :: cuesim_pool_utilisation
    end function cuesim_pool_utilisation

    function cuesim_pool_backlog(engine, pool, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: pool
      type(cuesim_backlog), intent(inout) :: out
      integer(c_int32_t) :: cuesim_pool_backlog
    end function cuesim_pool_backlog

    function cuesim_pool_track_waits(engine, pool) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: pool
      integer(c_int32_t) :: cuesim_pool_track_waits
    end function cuesim_pool_track_waits

    function cuesim_pool_wait_quantile(engine, pool, probability, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: pool
      real(c_double), value :: probability
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_pool_wait_quantile
    end function cuesim_pool_wait_quantile

    function cuesim_pool_wait_histogram(engine, pool, edges, count, counts, capacity, length) &
        bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: pool
      real(c_double), intent(in) :: edges(*)
      integer(c_int64_t), value :: count
      real(c_double), intent(inout) :: counts(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_pool_wait_histogram
    end function cuesim_pool_wait_histogram

    function cuesim_pool_trace(engine, pool) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: pool
      integer(c_int32_t) :: cuesim_pool_trace
    end function cuesim_pool_trace

    function cuesim_queue_backlog(engine, queue, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: queue
      type(cuesim_backlog), intent(inout) :: out
      integer(c_int32_t) :: cuesim_queue_backlog
    end function cuesim_queue_backlog

    function cuesim_queue_track_waits(engine, queue) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: queue
      integer(c_int32_t) :: cuesim_queue_track_waits
    end function cuesim_queue_track_waits

    function cuesim_queue_wait_quantile(engine, queue, probability, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: queue
      real(c_double), value :: probability
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_queue_wait_quantile
    end function cuesim_queue_wait_quantile

    function cuesim_queue_wait_histogram(engine, queue, edges, count, counts, capacity, length) &
        bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: queue
      real(c_double), intent(in) :: edges(*)
      integer(c_int64_t), value :: count
      real(c_double), intent(inout) :: counts(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_queue_wait_histogram
    end function cuesim_queue_wait_histogram

    function cuesim_queue_trace(engine, queue) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: queue
      integer(c_int32_t) :: cuesim_queue_trace
    end function cuesim_queue_trace

    function cuesim_container_add(engine, name, capacity, initial, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: capacity
      real(c_double), value :: initial
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_container_add
    end function cuesim_container_add

    function cuesim_container_find(engine, name, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_container_find
    end function cuesim_container_find

    function cuesim_container_put(engine, container, amount, priority, timeout) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: container
      real(c_double), value :: amount
      integer(c_int32_t), value :: priority
      real(c_double), value :: timeout
      integer(c_int32_t) :: cuesim_container_put
    end function cuesim_container_put

    function cuesim_container_get(engine, container, amount, priority, timeout) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: container
      real(c_double), value :: amount
      integer(c_int32_t), value :: priority
      real(c_double), value :: timeout
      integer(c_int32_t) :: cuesim_container_get
    end function cuesim_container_get

    function cuesim_container_level(engine, container, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: container
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_container_level
    end function cuesim_container_level

    function cuesim_container_usage(engine, container, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: container
      type(cuesim_level_usage), intent(inout) :: out
      integer(c_int32_t) :: cuesim_container_usage
    end function cuesim_container_usage

    function cuesim_container_backlog(engine, container, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: container
      type(cuesim_backlog), intent(inout) :: out
      integer(c_int32_t) :: cuesim_container_backlog
    end function cuesim_container_backlog

    function cuesim_container_track_waits(engine, container) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: container
      integer(c_int32_t) :: cuesim_container_track_waits
    end function cuesim_container_track_waits

    function cuesim_container_wait_quantile(engine, container, probability, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: container
      real(c_double), value :: probability
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_container_wait_quantile
    end function cuesim_container_wait_quantile

    function cuesim_container_wait_histogram(engine, container, edges, count, counts, capacity, &
        length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: container
      real(c_double), intent(in) :: edges(*)
      integer(c_int64_t), value :: count
      real(c_double), intent(inout) :: counts(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_container_wait_histogram
    end function cuesim_container_wait_histogram

    function cuesim_container_trace(engine, container) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: container
      integer(c_int32_t) :: cuesim_container_trace
    end function cuesim_container_trace

    function cuesim_signal_add(engine, name, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_signal_add
    end function cuesim_signal_add

    function cuesim_signal_find(engine, name, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_signal_find
    end function cuesim_signal_find

    function cuesim_signal_broadcast(engine, signal, value) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: signal
      integer(c_int64_t), value :: value
      integer(c_int32_t) :: cuesim_signal_broadcast
    end function cuesim_signal_broadcast

    function cuesim_signal_set(engine, signal, value) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: signal
      integer(c_int64_t), value :: value
      integer(c_int32_t) :: cuesim_signal_set
    end function cuesim_signal_set

    function cuesim_signal_reset(engine, signal) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: signal
      integer(c_int32_t) :: cuesim_signal_reset
    end function cuesim_signal_reset

    function cuesim_signal_is_set(engine, signal, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: signal
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_signal_is_set
    end function cuesim_signal_is_set

    function cuesim_signal_value(engine, signal, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: signal
      integer(c_int64_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_signal_value
    end function cuesim_signal_value

    function cuesim_signal_wait(engine, signal, timeout, value) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: signal
      real(c_double), value :: timeout
      integer(c_int64_t), intent(inout) :: value
      integer(c_int32_t) :: cuesim_signal_wait
    end function cuesim_signal_wait

    function cuesim_wait_until(engine, signal, test, user, timeout) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: signal
      type(c_funptr), value :: test
      type(c_ptr), value :: user
      real(c_double), value :: timeout
      integer(c_int32_t) :: cuesim_wait_until
    end function cuesim_wait_until

    function cuesim_random_stream(engine, name, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_random_stream
    end function cuesim_random_stream

    function cuesim_engine_reseed(engine, seed) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), value :: seed
      integer(c_int32_t) :: cuesim_engine_reseed
    end function cuesim_engine_reseed

    function cuesim_random_uniform(engine, stream, low, high, count, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: stream
      real(c_double), value :: low
      real(c_double), value :: high
      integer(c_int64_t), value :: count
      real(c_double), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_random_uniform
    end function cuesim_random_uniform

    function cuesim_random_integer(engine, stream, low, high, count, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: stream
      integer(c_int64_t), value :: low
      integer(c_int64_t), value :: high
      integer(c_int64_t), value :: count
      integer(c_int64_t), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_random_integer
    end function cuesim_random_integer

    function cuesim_random_bernoulli(engine, stream, probability, count, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: stream
      real(c_double), value :: probability
      integer(c_int64_t), value :: count
      integer(c_int32_t), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_random_bernoulli
    end function cuesim_random_bernoulli

    function cuesim_random_exponential(engine, stream, mean, count, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: stream
      real(c_double), value :: mean
      integer(c_int64_t), value :: count
      real(c_double), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_random_exponential
    end function cuesim_random_exponential

    function cuesim_random_normal(engine, stream, mean, deviation, count, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: stream
      real(c_double), value :: mean
      real(c_double), value :: deviation
      integer(c_int64_t), value :: count
      real(c_double), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_random_normal
    end function cuesim_random_normal

    function cuesim_random_log_normal(engine, stream, mu, sigma, count, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: stream
      real(c_double), value :: mu
      real(c_double), value :: sigma
      integer(c_int64_t), value :: count
      real(c_double), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_random_log_normal
    end function cuesim_random_log_normal

    function cuesim_random_gamma(engine, stream, shape, scale, count, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: stream
      real(c_double), value :: shape
      real(c_double), value :: scale
      integer(c_int64_t), value :: count
      real(c_double), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_random_gamma
    end function cuesim_random_gamma

    function cuesim_random_weibull(engine, stream, shape, scale, count, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: stream
      real(c_double), value :: shape
      real(c_double), value :: scale
      integer(c_int64_t), value :: count
      real(c_double), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_random_weibull
    end function cuesim_random_weibull

    function cuesim_random_triangular(engine, stream, low, mode, high, count, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: stream
      real(c_double), value :: low
      real(c_double), value :: mode
      real(c_double), value :: high
      integer(c_int64_t), value :: count
      real(c_double), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_random_triangular
    end function cuesim_random_triangular

    function cuesim_random_poisson(engine, stream, mean, count, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: stream
      real(c_double), value :: mean
      integer(c_int64_t), value :: count
      integer(c_int64_t), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_random_poisson
    end function cuesim_random_poisson

    function cuesim_random_choice(engine, stream, weights, options, count, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: stream
      real(c_double), intent(in) :: weights(*)
      integer(c_int64_t), value :: options
      integer(c_int64_t), value :: count
      integer(c_int64_t), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_random_choice
    end function cuesim_random_choice

    function cuesim_random_beta(engine, stream, a, b, count, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: stream
      real(c_double), value :: a
      real(c_double), value :: b
      integer(c_int64_t), value :: count
      real(c_double), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_random_beta
    end function cuesim_random_beta

    function cuesim_random_pert(engine, stream, low, mode, high, count, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: stream
      real(c_double), value :: low
      real(c_double), value :: mode
      real(c_double), value :: high
      integer(c_int64_t), value :: count
      real(c_double), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_random_pert
    end function cuesim_random_pert

    function cuesim_random_pareto(engine, stream, shape, scale, count, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: stream
      real(c_double), value :: shape
      real(c_double), value :: scale
      integer(c_int64_t), value :: count
      real(c_double), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_random_pareto
    end function cuesim_random_pareto

    function cuesim_random_binomial(engine, stream, trials, probability, count, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: stream
      integer(c_int64_t), value :: trials
      real(c_double), value :: probability
      integer(c_int64_t), value :: count
      integer(c_int64_t), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_random_binomial
    end function cuesim_random_binomial

    function cuesim_random_geometric(engine, stream, probability, count, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: stream
      real(c_double), value :: probability
      integer(c_int64_t), value :: count
      integer(c_int64_t), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_random_geometric
    end function cuesim_random_geometric

    function cuesim_random_empirical(engine, stream, observations, size, count, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: stream
      real(c_double), intent(in) :: observations(*)
      integer(c_int64_t), value :: size
      integer(c_int64_t), value :: count
      real(c_double), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_random_empirical
    end function cuesim_random_empirical

    function cuesim_trace_observe(engine, label, value) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: label(*)
      real(c_double), value :: value
      integer(c_int32_t) :: cuesim_trace_observe
    end function cuesim_trace_observe

    function cuesim_trace_observe_array(engine, label, values, count) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: label(*)
      real(c_double), intent(in) :: values(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t) :: cuesim_trace_observe_array
    end function cuesim_trace_observe_array

    function cuesim_trace_record(engine, kind, label, value) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: kind
      character(kind=c_char), intent(in) :: label(*)
      real(c_double), value :: value
      integer(c_int32_t) :: cuesim_trace_record
    end function cuesim_trace_record

    function cuesim_trace_record_at(engine, kind, label, value, time) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: kind
      character(kind=c_char), intent(in) :: label(*)
      real(c_double), value :: value
      real(c_double), value :: time
      integer(c_int32_t) :: cuesim_trace_record_at
    end function cuesim_trace_record_at

    function cuesim_trace_count(engine, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_trace_count
    end function cuesim_trace_count

    function cuesim_trace_read(engine, order, skip, count, times, kinds, labels, values) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: order
      integer(c_int64_t), value :: skip
      integer(c_int64_t), value :: count
      real(c_double), intent(inout) :: times(*)
      integer(c_int32_t), intent(inout) :: kinds(*)
      integer(c_int32_t), intent(inout) :: labels(*)
      real(c_double), intent(inout) :: values(*)
      integer(c_int32_t) :: cuesim_trace_read
    end function cuesim_trace_read

    function cuesim_trace_label(engine, label, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: label
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_trace_label
    end function cuesim_trace_label

    function cuesim_trace_export(engine, path) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int32_t) :: cuesim_trace_export
    end function cuesim_trace_export

    function cuesim_trace_set_recording(engine, on) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: on
      integer(c_int32_t) :: cuesim_trace_set_recording
    end function cuesim_trace_set_recording

    function cuesim_trace_filter(engine, kind, pattern, keep) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: kind
      character(kind=c_char), intent(in) :: pattern(*)
      integer(c_int32_t), value :: keep
      integer(c_int32_t) :: cuesim_trace_filter
    end function cuesim_trace_filter

    function cuesim_trace_stream(engine, path) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int32_t) :: cuesim_trace_stream
    end function cuesim_trace_stream

    function cuesim_trace_detach(engine) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t) :: cuesim_trace_detach
    end function cuesim_trace_detach

    function cuesim_trace_flush(engine) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t) :: cuesim_trace_flush
    end function cuesim_trace_flush

    function cuesim_trace_set_warm_up(engine, time) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      real(c_double), value :: time
      integer(c_int32_t) :: cuesim_trace_set_warm_up
    end function cuesim_trace_set_warm_up

    function cuesim_trace_summary(engine, label, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: label(*)
      type(cuesim_summary), intent(inout) :: out
      integer(c_int32_t) :: cuesim_trace_summary
    end function cuesim_trace_summary

    function cuesim_trace_track(engine, label) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: label(*)
      integer(c_int32_t) :: cuesim_trace_track
    end function cuesim_trace_track

    function cuesim_trace_quantile(engine, label, probability, weighting, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: label(*)
      real(c_double), value :: probability
      integer(c_int32_t), value :: weighting
      real(c_double), intent(inout) :: out
      integer(c_int32_t) :: cuesim_trace_quantile
    end function cuesim_trace_quantile

    function cuesim_trace_histogram(engine, label, edges, size, weighting, bins, capacity, length) &
        bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: label(*)
      real(c_double), intent(in) :: edges(*)
      integer(c_int64_t), value :: size
      integer(c_int32_t), value :: weighting
      real(c_double), intent(inout) :: bins(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_trace_histogram
    end function cuesim_trace_histogram

    function cuesim_trace_batch_means(engine, label, weighting, batches, confidence, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: label(*)
      integer(c_int32_t), value :: weighting
      integer(c_int32_t), value :: batches
      real(c_double), value :: confidence
      type(cuesim_batch_estimate), intent(inout) :: out
      integer(c_int32_t) :: cuesim_trace_batch_means
    end function cuesim_trace_batch_means

    function cuesim_checkpoint_save(engine, path) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int32_t) :: cuesim_checkpoint_save
    end function cuesim_checkpoint_save

    function cuesim_checkpoint_load(path, out) bind(c)
      import
      implicit none
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(inout) :: out
      integer(c_int32_t) :: cuesim_checkpoint_load
    end function cuesim_checkpoint_load

    function cuesim_checkpoint_pack(engine, bytes, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(c_ptr), value :: bytes
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_checkpoint_pack
    end function cuesim_checkpoint_pack

    function cuesim_checkpoint_unpack(bytes, size, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: bytes
      integer(c_int64_t), value :: size
      type(c_ptr), intent(inout) :: out
      integer(c_int32_t) :: cuesim_checkpoint_unpack
    end function cuesim_checkpoint_unpack

    function cuesim_checkpoint_set_data(engine, bytes, size) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(c_ptr), value :: bytes
      integer(c_int64_t), value :: size
      integer(c_int32_t) :: cuesim_checkpoint_set_data
    end function cuesim_checkpoint_set_data

    function cuesim_checkpoint_data(engine, bytes, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(c_ptr), value :: bytes
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_checkpoint_data
    end function cuesim_checkpoint_data

    function cuesim_engine_clone(engine, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(c_ptr), intent(inout) :: out
      integer(c_int32_t) :: cuesim_engine_clone
    end function cuesim_engine_clone

    function cuesim_engine_rewind(engine, snapshot) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      type(c_ptr), value :: snapshot
      integer(c_int32_t) :: cuesim_engine_rewind
    end function cuesim_engine_rewind

    function cuesim_engine_digest(engine, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_engine_digest
    end function cuesim_engine_digest

    function cuesim_engine_schedule_digest(engine, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int64_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_engine_schedule_digest
    end function cuesim_engine_schedule_digest

    function cuesim_table_export(engine, table, path) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      integer(c_int32_t), value :: table
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int32_t) :: cuesim_table_export
    end function cuesim_table_export

    function cuesim_report_write(engine, path) bind(c)
      import
      implicit none
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int32_t) :: cuesim_report_write
    end function cuesim_report_write

    function cuesim_study_create(plan, seed, size, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: plan
      integer(c_int64_t), value :: seed
      integer(c_int64_t), value :: size
      type(c_ptr), intent(inout) :: out
      integer(c_int32_t) :: cuesim_study_create
    end function cuesim_study_create

    function cuesim_study_free(study) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      integer(c_int32_t) :: cuesim_study_free
    end function cuesim_study_free

    function cuesim_study_run(study, threads, model, progress, user) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      integer(c_int32_t), value :: threads
      type(c_funptr), value :: model
      type(c_funptr), value :: progress
      type(c_ptr), value :: user
      integer(c_int32_t) :: cuesim_study_run
    end function cuesim_study_run

    function cuesim_study_run_range(study, first, last, threads, model, progress, user) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      integer(c_int64_t), value :: first
      integer(c_int64_t), value :: last
      integer(c_int32_t), value :: threads
      type(c_funptr), value :: model
      type(c_funptr), value :: progress
      type(c_ptr), value :: user
      integer(c_int32_t) :: cuesim_study_run_range
    end function cuesim_study_run_range

    function cuesim_study_cancel(study) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      integer(c_int32_t) :: cuesim_study_cancel
    end function cuesim_study_cancel

    function cuesim_study_discard(study, replication) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      integer(c_int64_t), value :: replication
      integer(c_int32_t) :: cuesim_study_discard
    end function cuesim_study_discard

    function cuesim_study_record(study, replication, name, value) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      integer(c_int64_t), value :: replication
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: value
      integer(c_int32_t) :: cuesim_study_record
    end function cuesim_study_record

    function cuesim_study_counts(study, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      type(cuesim_study_totals), intent(inout) :: out
      integer(c_int32_t) :: cuesim_study_counts
    end function cuesim_study_counts

    function cuesim_study_last_run_count(study, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      integer(c_int64_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_study_last_run_count
    end function cuesim_study_last_run_count

    function cuesim_study_result_name(study, id, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      integer(c_int32_t), value :: id
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_study_result_name
    end function cuesim_study_result_name

    function cuesim_study_estimate(study, name, confidence, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: confidence
      type(cuesim_estimate), intent(inout) :: out
      integer(c_int32_t) :: cuesim_study_estimate
    end function cuesim_study_estimate

    function cuesim_study_column(study, name, replications, values, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), intent(inout) :: replications(*)
      real(c_double), intent(inout) :: values(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_study_column
    end function cuesim_study_column

    function cuesim_study_failures(study, replications, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      integer(c_int64_t), intent(inout) :: replications(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_study_failures
    end function cuesim_study_failures

    function cuesim_study_failure(study, replication, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      integer(c_int64_t), value :: replication
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_study_failure
    end function cuesim_study_failure

    function cuesim_study_export(study, path) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int32_t) :: cuesim_study_export
    end function cuesim_study_export

    function cuesim_study_write_report(study, path, confidence) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      character(kind=c_char), intent(in) :: path(*)
      real(c_double), value :: confidence
      integer(c_int32_t) :: cuesim_study_write_report
    end function cuesim_study_write_report

    function cuesim_study_pack(study, bytes, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      type(c_ptr), value :: bytes
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_study_pack
    end function cuesim_study_pack

    function cuesim_study_merge(study, bytes, size) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      type(c_ptr), value :: bytes
      integer(c_int64_t), value :: size
      integer(c_int32_t) :: cuesim_study_merge
    end function cuesim_study_merge

    function cuesim_study_add_point(study, name, plan, id) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), value :: plan
      integer(c_int32_t), intent(inout) :: id
      integer(c_int32_t) :: cuesim_study_add_point
    end function cuesim_study_add_point

    function cuesim_study_point_count(study, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_study_point_count
    end function cuesim_study_point_count

    function cuesim_study_point_name(study, point, buffer, capacity, length) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      integer(c_int32_t), value :: point
      character(kind=c_char), intent(inout) :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: cuesim_study_point_name
    end function cuesim_study_point_name

    function cuesim_study_point_of(study, replication, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      integer(c_int64_t), value :: replication
      integer(c_int32_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_study_point_of
    end function cuesim_study_point_of

    function cuesim_study_block_of(study, replication, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      integer(c_int64_t), value :: replication
      integer(c_int64_t), intent(inout) :: out
      integer(c_int32_t) :: cuesim_study_block_of
    end function cuesim_study_block_of

    function cuesim_study_estimate_at(study, name, point, confidence, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), value :: point
      real(c_double), value :: confidence
      type(cuesim_estimate), intent(inout) :: out
      integer(c_int32_t) :: cuesim_study_estimate_at
    end function cuesim_study_estimate_at

    function cuesim_study_difference(study, name, point, baseline, confidence, out) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), value :: point
      integer(c_int32_t), value :: baseline
      real(c_double), value :: confidence
      type(cuesim_estimate), intent(inout) :: out
      integer(c_int32_t) :: cuesim_study_difference
    end function cuesim_study_difference

    function cuesim_study_branch_from(study, engine) bind(c)
      import
      implicit none
      type(c_ptr), value :: study
      type(c_ptr), value :: engine
      integer(c_int32_t) :: cuesim_study_branch_from
    end function cuesim_study_branch_from
  end interface
end module cuesim_c
