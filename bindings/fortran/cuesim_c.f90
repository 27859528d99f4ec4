! Generated from cuesim.h by `make generate`. Do not edit: the header documents every name.
!
! These modules mirror the C API. Most programs want the module `cuesim` instead.

module cuesim_constants
  use, intrinsic :: iso_c_binding, only: c_int32_t, c_int64_t
  implicit none
  public

  private :: c_int32_t, c_int64_t

  integer(c_int32_t), parameter :: CUESIM_HEADER_VERSION = 100_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_TASK_START = -1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_TASK_END = -2_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_STOP_EMPTY = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_STOP_REACHED = 2_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_STOP_TIME_LIMIT = 3_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_STOP_EVENT_LIMIT = 4_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_STOP_REQUESTED = 5_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_STOP_FAILED = 6_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_STOP_STALLED = 7_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_CANCEL_NONE = 0_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_CANCEL_INCOMING = 1_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_CANCEL_OUTGOING = 2_c_int32_t
  integer(c_int32_t), parameter :: CUESIM_CANCEL_BOTH = 3_c_int32_t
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
end module cuesim_constants

module cuesim_c
  use, intrinsic :: iso_c_binding, only: c_int32_t, c_int64_t, c_char, c_double, c_funptr, &
      c_null_funptr, c_null_ptr, c_ptr
  use cuesim_constants
  implicit none
  public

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

  abstract interface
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
  end interface
end module cuesim_c
