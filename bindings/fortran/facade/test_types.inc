  !> Extend this for a condition on the model's own state. Its `holds` may call into the engine, but
  !> not wait. `place` is that of the condition in a wait for several, and otherwise 1.
  type, abstract :: cuesim_predicate_object
  contains
    procedure(test_state), deferred :: holds
  end type cuesim_predicate_object

  !> Extend this to choose among the items of a queue. Its `accepts` may not call into the engine.
  type, abstract :: cuesim_filter_object
  contains
    procedure(test_item), deferred :: accepts
  end type cuesim_filter_object

  abstract interface
    logical(int32) function test_state(self, engine, place)
      import :: cuesim_engine, cuesim_predicate_object, int32
      implicit none
      class(cuesim_predicate_object), intent(in) :: self
      type(cuesim_engine), intent(in) :: engine
      integer(int32), intent(in) :: place
    end function test_state

    logical(int32) function test_item(self, item, place)
      import :: cuesim_event, cuesim_filter_object, int32
      implicit none
      class(cuesim_filter_object), intent(in) :: self
      type(cuesim_event), intent(in) :: item
      integer(int32), intent(in) :: place
    end function test_item
  end interface

  !> Lets the tests of one wait pass through a `user` pointer.
  type :: wait_tests
    type(cuesim_engine) :: engine
    class(cuesim_predicate_object), pointer :: predicate => null()
    class(cuesim_filter_object), pointer :: filter => null()
  end type wait_tests
