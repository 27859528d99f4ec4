  !> Extend this for a process with data of its own. Spawning copies the object, and the copy lasts
  !> as long as the process. Its `run` must be `recursive`, as must a plain body.
  type, abstract :: cuesim_process_object
  contains
    procedure(run_process), deferred :: run
  end type cuesim_process_object

  abstract interface
    subroutine cuesim_process_procedure(engine)
      import :: cuesim_engine
      implicit none
      type(cuesim_engine), intent(inout) :: engine
    end subroutine cuesim_process_procedure

    subroutine run_process(self, engine)
      import :: cuesim_engine, cuesim_process_object
      implicit none
      class(cuesim_process_object), intent(inout) :: self
      type(cuesim_engine), intent(inout) :: engine
    end subroutine run_process
  end interface

  !> The body of a process, in either form.
  type :: start
    integer(int64) :: id = 0
    procedure(cuesim_process_procedure), pointer, nopass :: plain => null()
    class(cuesim_process_object), allocatable :: instance
  end type start

  !> Bodies wait here, from `first` to `last`, since processes start in the order of spawning.
  type :: starts
    type(start), allocatable :: line(:)
    integer(int64) :: first = 1, last = 0
  end type starts
