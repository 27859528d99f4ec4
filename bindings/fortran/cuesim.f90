! cuesim for Fortran 2008: `use cuesim`. Compile cuesim_c.f90 first.
!
! This layer only forwards, and cuesim.h documents what each call does. Text goes in without its
! trailing blanks. Every procedure that can fail ends in an optional `stat` and `errmsg`, which work
! as they do for `allocate`: without `stat`, an error is written to `error_unit` and stops the
! program. A function that fails returns zero, false or nothing.
!
! The types list their methods by subject. The bodies follow, one subject at a time.

module cuesim_facade
  use, intrinsic :: iso_c_binding, only: c_associated, c_f_pointer, c_funloc, c_int8_t, c_loc
  use, intrinsic :: iso_c_binding, only: c_null_char, c_size_t
  use, intrinsic :: iso_fortran_env, only: error_unit, int8, int32, int64, real64
  use cuesim_c
  implicit none
  private

  public :: cuesim_scenario, cuesim_planner, cuesim_plan, cuesim_engine, cuesim_stream
  public :: cuesim_handler_procedure, cuesim_handler_object, cuesim_event_test, cuesim_progress_test
  public :: cuesim_study, cuesim_replication, cuesim_model_procedure, cuesim_model_object
  public :: cuesim_study_test, cuesim_log_procedure
  public :: cuesim_process_procedure, cuesim_process_object, cuesim_predicate_object
  public :: cuesim_filter_object
  public :: cuesim_is_compatible, cuesim_check, cuesim_values, cuesim_payload, cuesim_bytes

  !> A mold for `transfer`, which makes a payload of any value: `bytes=transfer(x, cuesim_bytes)`.
  integer(int8), parameter :: cuesim_bytes(1) = 0_int8

  !> A host's default `logical` may be of this kind in place of this module's, since
  !> `-fdefault-integer-8` widens it. So a method that takes a logical, or a function that returns
  !> one, is generic: `*_default` takes the default kind, and `*_other` this one. There the argument
  !> is never optional, which tells the two apart. (One `class(*)` argument would serve both, but
  !> gfortran 12 crashes when it is given the result of a type-bound function.)
  integer(int32), parameter :: other_logical = merge(int64, int32, kind(.true.) == int32)

  integer(int64), parameter :: value_bytes = storage_size(0.0_real64)/8

  !> Assignment copies the handle, not the object. Free one of the copies, once.
  type, abstract :: object
    private
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure :: c_handle
  end type object

  !> Tasks, the resources and stores that they use, and the precedences between them.
  type, extends(object) :: cuesim_scenario
  contains
    include "generated/scenario_type.inc"
  end type cuesim_scenario

  !> Settings for making plans.
  type, extends(object) :: cuesim_planner
    private
    type(search_watcher), pointer :: watcher => null()
  contains
    include "generated/planner_type.inc"
  end type cuesim_planner

  !> Which tasks of a scenario run, when and how. It never changes.
  type, extends(object) :: cuesim_plan
  contains
    include "generated/plan_type.inc"
  end type cuesim_plan

  !> A clock, its pending events and its trace.
  type, extends(object) :: cuesim_engine
    private
    type(callbacks), pointer :: handlers => null()
  contains
    include "generated/engine_type.inc"
  end type cuesim_engine

  !> One of an engine's streams of random numbers, from `engine%random`.
  type :: cuesim_stream
    private
    type(c_ptr) :: engine = c_null_ptr
    integer(int32) :: id = CUESIM_DEFAULT_STREAM
  contains
    include "generated/stream_type.inc"
  end type cuesim_stream

  !> Replications of one model, numbered from 1, and their results.
  type, extends(object) :: cuesim_study
  contains
    include "generated/study_type.inc"
  end type cuesim_study

  include "facade/planner_types.inc"
  include "facade/process_types.inc"
  include "facade/test_types.inc"
  include "facade/handler_types.inc"
  include "facade/study_types.inc"

  !> Receives text from the library. See `incomplete`.
  type :: text_reply
    character(:, c_char), allocatable :: buffer
    integer(int64) :: capacity = 128
    integer(int64) :: length = 0
    integer(int32) :: status = CUESIM_OK
  end type text_reply

  !> Receives an array from the library. See `short`.
  type :: list_reply
    integer(int64) :: capacity = -1
    integer(int64) :: length = 0
    integer(int32) :: status = CUESIM_OK
  end type list_reply

  !> Reports the status of a call through `cuesim_c` as this module does its own.
  interface cuesim_check
    module procedure check
  end interface cuesim_check

  !> An optional argument, or else its default.
  interface given
    module procedure given_int32, given_int64, given_real64, given_logical
  end interface given

contains

  include "facade/boundary.inc"
  include "facade/scenario.inc"
  include "generated/scenario.inc"
  include "generated/scenario_build.inc"
  include "generated/scenario_query.inc"
  include "facade/planner.inc"
  include "generated/planner.inc"
  include "facade/plan.inc"
  include "generated/plan.inc"
  include "facade/engine.inc"
  include "generated/engine.inc"
  include "facade/running.inc"
  include "generated/running.inc"
  include "facade/components.inc"
  include "generated/components.inc"
  include "facade/events.inc"
  include "generated/events.inc"
  include "facade/processes.inc"
  include "generated/processes.inc"
  include "facade/waits.inc"
  include "generated/waits.inc"
  include "facade/pools.inc"
  include "generated/pools.inc"
  include "facade/selection.inc"
  include "generated/selection.inc"
  include "generated/containers.inc"
  include "facade/signals.inc"
  include "generated/signals.inc"
  include "generated/tasks.inc"
  include "generated/disturbances.inc"
  include "facade/checkpoints.inc"
  include "generated/checkpoints.inc"
  include "facade/trace.inc"
  include "generated/trace.inc"
  include "facade/log.inc"
  include "generated/log.inc"
  include "generated/random.inc"
  include "facade/random.inc"
  include "generated/stream.inc"
  include "facade/study.inc"
  include "generated/study.inc"
end module cuesim_facade

module cuesim
  use cuesim_types
  use cuesim_facade
  implicit none
  public
end module cuesim
