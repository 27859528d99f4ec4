  !> A clock, its pending events and its trace.
  type, extends(object) :: cuesim_engine
    private
    type(callbacks), pointer :: handlers => null()
  contains
    procedure :: create => engine_create
    procedure :: free => engine_free
    procedure :: now => engine_now
    procedure :: counts => engine_counts
    procedure :: set_time_limit => engine_set_time_limit
    procedure :: set_event_limit => engine_set_event_limit
    procedure :: set_stack_size => engine_set_stack_size

    procedure :: run => engine_run
    procedure :: run_events => engine_run_events
    procedure :: run_process => engine_run_process
    procedure :: advance_to => engine_advance_to
    procedure :: advance_by => engine_advance_by
    procedure :: step => engine_step
    procedure :: next_step => engine_next_step
    procedure :: stop => engine_stop

    generic :: on_task_start => on_task_start_plain, on_task_start_object
    procedure, private :: on_task_start_plain, on_task_start_object
    generic :: on_task_end => on_task_end_plain, on_task_end_object
    procedure, private :: on_task_end_plain, on_task_end_object
    generic :: on_task_setup => on_task_setup_plain, on_task_setup_object
    procedure, private :: on_task_setup_plain, on_task_setup_object
    generic :: on_task_teardown => on_task_teardown_plain, on_task_teardown_object
    procedure, private :: on_task_teardown_plain, on_task_teardown_object
    generic :: add_component => add_component_plain, add_component_object
    procedure, private :: add_component_plain, add_component_object
    generic :: set_handler => set_handler_plain, set_handler_object
    procedure, private :: set_handler_plain, set_handler_object
    procedure :: fail_handler => engine_fail_handler
    generic :: set_polled => set_polled_default, set_polled_other
    procedure, private :: set_polled_default, set_polled_other
    procedure :: find_component => engine_find_component
    procedure :: component_name => engine_component_name

    procedure :: emit => engine_emit
    procedure :: emit_at => engine_emit_at
    generic :: cancel => cancel_default, cancel_other
    procedure, private :: cancel_default, cancel_other
    generic :: cancel_if => cancel_if_default, cancel_if_other
    procedure, private :: cancel_if_default, cancel_if_other
    procedure :: peek => engine_peek
    procedure :: pending => engine_pending

    generic :: spawn => spawn_plain, spawn_object
    procedure, private :: spawn_plain, spawn_object
    procedure :: current_process => engine_current_process
    procedure :: is_alive => engine_is_alive
    procedure :: interrupt => engine_interrupt
    procedure :: cancel_process => engine_cancel_process
    procedure :: process_report => engine_process_report

    procedure :: sleep => engine_sleep
    procedure :: yield => engine_yield
    procedure :: receive => engine_receive
    procedure :: join => engine_join
    procedure :: wait_any => engine_wait_any
    procedure :: wait_all => engine_wait_all
    procedure :: received => engine_received
    procedure :: wait_result => engine_wait_result

    procedure :: add_pool => engine_add_pool
    procedure :: find_pool => engine_find_pool
    generic :: acquire => acquire_default, acquire_other
    procedure, private :: acquire_default, acquire_other
    generic :: release => release_default, release_other
    procedure, private :: release_default, release_other
    procedure :: pool_usage => engine_pool_usage
    procedure :: add_queue => engine_add_queue
    procedure :: find_queue => engine_find_queue
    procedure :: put => engine_put
    procedure :: take => engine_take
    procedure :: queue_usage => engine_queue_usage
    procedure :: reset_usage => engine_reset_usage

    procedure :: observe => engine_observe
    procedure :: export_trace => engine_export_trace
    procedure :: write_report => engine_write_report
    procedure :: record_count => engine_record_count
    procedure :: record_label => engine_record_label
    generic :: set_recording => set_recording_default, set_recording_other
    procedure, private :: set_recording_default, set_recording_other
    generic :: filter_trace => filter_trace_default, filter_trace_other
    procedure, private :: filter_trace_default, filter_trace_other
    procedure :: stream_trace => engine_stream_trace
    procedure :: detach_trace => engine_detach_trace
    procedure :: flush_trace => engine_flush_trace
    procedure :: set_warm_up => engine_set_warm_up
    procedure :: summary => engine_summary
    procedure :: record => engine_record
    procedure :: read_trace => engine_read_trace

    procedure :: random => engine_random

    procedure :: find_task => engine_find_task
    procedure :: task_name => engine_task_name
    procedure :: task_standing => engine_task_standing
    procedure :: task_option_name => engine_task_option_name
    procedure :: attribute => engine_attribute
    procedure :: attribute_text => engine_attribute_text
    procedure :: requirements => engine_requirements
    procedure :: running => engine_running
    procedure :: find_resource => engine_find_resource
    procedure :: resource_name => engine_resource_name
    procedure :: resource_load => engine_resource_load
    procedure :: find_store => engine_find_store
    procedure :: store_level => engine_store_level
    procedure :: get_scenario => engine_get_scenario
    procedure :: get_plan => engine_get_plan

    procedure :: set_logger => engine_set_logger
    procedure :: log => engine_log
    procedure :: set_type_name => engine_set_type_name
    procedure :: find_type => engine_find_type
    procedure :: type_name => engine_type_name

    procedure :: end_task_now => engine_end_task_now
    procedure :: fail_task => engine_fail_task
    procedure :: extend_task => engine_extend_task
    procedure :: drop_task => engine_drop_task
    procedure :: add_outage => engine_add_outage
    procedure :: add_tasks => engine_add_tasks
    procedure :: replan => engine_replan
    procedure :: add_alarm => engine_add_alarm
    procedure :: remove_alarm => engine_remove_alarm

    procedure :: save_checkpoint => engine_save_checkpoint
    procedure :: load_checkpoint => engine_load_checkpoint
    procedure :: pack => engine_pack
    procedure :: unpack => engine_unpack
    procedure :: clone => engine_clone
    procedure :: rewind => engine_rewind
    procedure :: digest => engine_digest
    procedure :: schedule_digest => engine_schedule_digest
    generic :: set_checkpoint_data => set_data_bytes, set_data_values
    generic :: get_checkpoint_data => get_data_bytes, get_data_values
    procedure, private :: set_data_bytes, set_data_values, get_data_bytes, get_data_values
  end type cuesim_engine
