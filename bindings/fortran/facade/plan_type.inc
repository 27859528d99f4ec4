  !> Which tasks of a scenario run, when and how. It never changes.
  type, extends(object) :: cuesim_plan
  end type cuesim_plan
