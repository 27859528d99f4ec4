  !> Extend this for a handler with state of its own. The engine keeps a pointer to the object, so
  !> it needs the `target` attribute and must last while it is a handler.
  type, abstract :: cuesim_handler_object
  contains
    procedure(handle_event), deferred :: handle
  end type cuesim_handler_object

  abstract interface
    subroutine cuesim_handler_procedure(engine, event)
      import :: cuesim_engine, cuesim_event
      implicit none
      type(cuesim_engine), intent(inout) :: engine
      type(cuesim_event), intent(in) :: event
    end subroutine cuesim_handler_procedure

    subroutine handle_event(self, engine, event)
      import :: cuesim_engine, cuesim_event, cuesim_handler_object
      implicit none
      class(cuesim_handler_object), intent(inout) :: self
      type(cuesim_engine), intent(inout) :: engine
      type(cuesim_event), intent(in) :: event
    end subroutine handle_event

    logical function cuesim_event_test(event)
      import :: cuesim_event
      implicit none
      type(cuesim_event), intent(in) :: event
    end function cuesim_event_test

    function event_test_other(event)
      import :: cuesim_event, other_logical
      implicit none
      type(cuesim_event), intent(in) :: event
      logical(other_logical) :: event_test_other
    end function event_test_other

    !> Takes one line of the log. It may not call into the engine.
    subroutine cuesim_log_procedure(level, line)
      import :: int32
      implicit none
      integer(int32), intent(in) :: level
      character(*), intent(in) :: line
    end subroutine cuesim_log_procedure
  end interface

  !> A handler of either form, or none.
  type :: callback
    procedure(cuesim_handler_procedure), pointer, nopass :: plain => null()
    class(cuesim_handler_object), pointer :: instance => null()
  end type callback

  integer(int32), parameter :: first_slot = min(CUESIM_TASK_START, CUESIM_TASK_END, &
                                                CUESIM_SETUP_START, CUESIM_TEARDOWN_END)

  !> What the library's `user` pointer leads to. All copies of an engine share one.
  type :: callbacks
    !> Indexed by a component's id, or by the negative type of a task's event. See `slot_of`.
    type(callback), allocatable :: slots(:)
    procedure(cuesim_log_procedure), pointer, nopass :: logger => null()
    type(starts) :: unstarted
    !> What the running handler has passed to `fail_handler`.
    integer(int32) :: code = 0
  end type callbacks

  !> Lets a procedure pass through a `user` pointer.
  type :: selection
    procedure(cuesim_event_test), pointer, nopass :: selects => null()
    procedure(event_test_other), pointer, nopass :: selects_other => null()
  end type selection
