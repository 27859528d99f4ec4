  !> Tasks, the resources and stores that they use, and the precedences between them.
  type, extends(object) :: cuesim_scenario
  contains
    procedure :: create => scenario_create
    procedure :: load => scenario_load
    procedure :: parse => scenario_parse
    procedure :: free => scenario_free
    procedure :: save => scenario_save
    procedure :: text => scenario_text

    procedure :: set_name => scenario_set_name
    procedure :: set_epoch => scenario_set_epoch
    procedure :: set_time_limit => scenario_set_time_limit
    procedure :: set_event_limit => scenario_set_event_limit
    procedure :: set_objective => scenario_set_objective
    procedure :: add_resource => scenario_add_resource
    procedure :: add_resource_window => scenario_add_resource_window
    procedure :: add_outage => scenario_add_outage
    procedure :: add_store => scenario_add_store
    procedure :: add_task => scenario_add_task
    procedure :: set_priority => scenario_set_priority
    generic :: set_mandatory => set_mandatory_default, set_mandatory_other
    procedure, private :: set_mandatory_default, set_mandatory_other
    procedure :: add_option => scenario_add_option
    procedure :: add_task_window => scenario_add_task_window
    procedure :: add_requirement => scenario_add_requirement
    procedure :: add_change => scenario_add_change
    procedure :: add_precedence => scenario_add_precedence
    generic :: set_attribute => scenario_set_attribute_number, scenario_set_attribute_text
    procedure, private :: scenario_set_attribute_number, scenario_set_attribute_text

    procedure :: name => scenario_name
    procedure :: epoch => scenario_epoch
    procedure :: task_count => scenario_task_count
    procedure :: find_task => scenario_find_task
    procedure :: task_name => scenario_task_name
    procedure :: resource_count => scenario_resource_count
    procedure :: find_resource => scenario_find_resource
    procedure :: resource_name => scenario_resource_name
    procedure :: resource_capacity => scenario_resource_capacity
    procedure :: store_count => scenario_store_count
    procedure :: find_store => scenario_find_store
    procedure :: store_name => scenario_store_name
    procedure :: store_capacity => scenario_store_capacity
    procedure :: option_count => scenario_option_count
    procedure :: find_option => scenario_find_option
    procedure :: option_name => scenario_option_name
    procedure :: task_duration => scenario_task_duration
    procedure :: task_priority => scenario_task_priority
    procedure :: task_mandatory => scenario_task_mandatory
    procedure :: attribute_text => scenario_attribute_text
    procedure :: attribute => scenario_attribute
    procedure :: requirements => scenario_requirements
  end type cuesim_scenario
