//! Each table of one disturbed run, to the letter. Random runs are judged in `sim/timeline/tests`.

use std::{fs, path::Path};

use super::{Table, write};
use crate::{
    plan::Planner,
    scenario::{ResourceId, Scenario, TaskId},
    sim::Simulation,
    trace::Error,
};

const ALL: [Table; 4] = [Table::Tasks, Table::Changes, Table::Loads, Table::Levels];

const PASS: &str =
    "resource dish capacity 1\n resource crew capacity 2\n store disk capacity 9 initial 1
    task =first duration 10\n require =first dish 1 teardown 2\n require =first crew 1
    change =first disk 4 at end\n attribute =first watts -2.5
    task second duration 5\n precedence =first second\n option second near
    option_require second near dish 1\n attribute second band \"@X, wide\"
    task third duration 3\n task_window third 17 20\n require third dish 1";

impl Simulation {
    pub(crate) fn table_text(&self, table: Table) -> String {
        let mut bytes = Vec::new();
        write(&self.state(), table, &mut bytes, Path::new("")).unwrap();
        String::from_utf8(bytes).unwrap()
    }
}

fn begin(text: &str) -> Simulation {
    let scenario = Scenario::parse(text).unwrap();
    let plan = Planner::default().effort(0).plan(scenario).unwrap();
    Simulation::with_plan(&plan, 0).unwrap()
}

/// The clock starts at 100.
fn disturb(simulation: &mut Simulation) {
    simulation.advance_to(104.0).unwrap();
    simulation.extend_task(TaskId(0), 1.0, "-3 dB").unwrap();
    simulation
        .declare_outage(ResourceId(0), 900.0..901.0, "idle")
        .unwrap();
    simulation.advance_to(114.0).unwrap();
    simulation
        .declare_outage(ResourceId(0), 115.0..116.0, "wind")
        .unwrap();
    simulation.add_tasks("task retry duration 2").unwrap();
    simulation.advance_to(115.5).unwrap();
}

fn disturbed(epoch: &str) -> Simulation {
    let mut simulation = begin(&format!("{epoch}\n{PASS}"));
    disturb(&mut simulation);
    simulation
}

#[test]
fn tasks_have_their_planned_and_their_actual_runs() {
    let expected = "\
task,outcome,planned_option,option,planned_start,planned_end,start,end,resources,reason,\
planned_start_utc,planned_end_utc,start_utc,end_utc,attribute_watts,attribute_band
'=first,finished,,,100,110,100,111,dish|crew,,,,,,-2.5,
second,failed,near,near,112,117,113,115,dish,,,,,,,\"'@X, wide\"
third,unplaced,,,117,120,,,dish,dish is held by second in 17 to 20,,,,,,
retry,running,,,,,114,116,,,,,,,,
";
    assert_eq!(disturbed("epoch 100").table_text(Table::Tasks), expected);
}

#[test]
fn changes_name_their_causes_and_leave_out_what_changed_nothing() {
    let expected = "\
disturbance,time,task,kind,cause,subject,note,old_option,new_option,old_start,old_end,new_start,\
new_end,reason,time_utc,old_start_utc,old_end_utc,new_start_utc,new_end_utc
1,104,'=first,extended,extend,'=first,'-3 dB,,,100,110,100,111,,,,,,
1,104,third,unplaced,extend,'=first,'-3 dB,,,117,120,,,dish is held by second in 17 to 20,,,,,
1,104,second,moved,extend,'=first,'-3 dB,near,near,112,117,113,118,,,,,,
2,114,second,failed,outage,dish,wind,near,near,113,118,113,115,,,,,,
3,114,retry,added,add,retry,,,,,,,,,,,,,
3,114,retry,placed,add,retry,,,,,,114,116,,,,,,
";
    assert_eq!(disturbed("epoch 100").table_text(Table::Changes), expected);
}

#[test]
fn loads_and_levels_have_one_row_at_the_epoch_and_one_at_each_change() {
    let simulation = disturbed("epoch 100 2027-03-01T23:59:50");
    let loads = "\
time,resource,load,capacity,time_utc
100,dish,1,1,2027-03-01 23:59:50
115,dish,0,1,2027-03-02 00:00:05
100,crew,1,2,2027-03-01 23:59:50
111,crew,0,2,2027-03-02 00:00:01
";
    let levels = "\
time,store,level,capacity,level_before,floor,measured,time_utc
100,disk,1,9,1,0,,2027-03-01 23:59:50
111,disk,5,9,1,0,,2027-03-02 00:00:01
";
    assert_eq!(simulation.table_text(Table::Loads), loads);
    assert_eq!(simulation.table_text(Table::Levels), levels);
}

#[test]
fn all_dates_of_a_table_have_milliseconds_if_any_has() {
    let row = |duration| {
        let text = format!("epoch 1969-12-31T23:59:59\ntask a duration {duration}");
        let table = begin(&text).table_text(Table::Tasks);
        table
            .trim_end()
            .rsplitn(3, ',')
            .take(2)
            .collect::<Vec<_>>()
            .join(" from ")
    };
    assert_eq!(
        row("0.2504"),
        "1969-12-31 23:59:59.250 from 1969-12-31 23:59:59.000"
    );
    assert_eq!(
        row("0.9996"),
        "1970-01-01 00:00:00 from 1969-12-31 23:59:59"
    );
    assert_eq!(row("1e12"), " from 1969-12-31 23:59:59");
}

#[test]
fn tables_do_not_depend_on_what_the_trace_keeps() {
    let folder = tempfile::tempdir().unwrap();
    let (stream, file) = (folder.path().join("trace.csv"), folder.path().join("a.cue"));
    let settings: [&dyn Fn(&mut Simulation); 3] = [
        &|it| it.trace_mut().set_recording(false),
        &|it| it.trace_mut().filter(None, "*", false),
        &|it| it.trace_mut().stream_to(&stream).unwrap(),
    ];
    let expected = ALL.map(|table| disturbed("epoch 100").table_text(table));
    for set in settings {
        let mut simulation = begin(&format!("epoch 100\n{PASS}"));
        set(&mut simulation);
        disturb(&mut simulation);
        simulation.save(&file).unwrap();
        for copy in [simulation, Simulation::load(&file).unwrap()] {
            assert_eq!(ALL.map(|table| copy.table_text(table)), expected);
        }
    }
    // The restored run has yet to open its stream, so no lock protects that.
    let (restored, before) = (Simulation::load(&file).unwrap(), fs::read(&stream).unwrap());
    let refused = restored.export_table(Table::Tasks, &stream);
    assert!(matches!(refused, Err(Error::InUse(_))));
    assert_eq!(fs::read(&stream).unwrap(), before);
}

#[test]
fn run_from_an_old_checkpoint_has_all_tables_but_that_of_changes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.csv");
    let mut simulation =
        Simulation::unpack(include_bytes!("../sim/checkpoint/version-1.cue")).unwrap();
    simulation.extend_task(TaskId(0), 1.0, "").unwrap();
    let again = Simulation::unpack(&simulation.pack().unwrap()).unwrap();
    for copy in [simulation, again] {
        copy.export_table(Table::Tasks, &path).unwrap();
        let refused = copy.export_table(Table::Changes, &path);
        assert!(matches!(refused, Err(Error::NoHistory)));
        let kept = fs::read_to_string(&path).unwrap();
        assert!(kept.contains("\na,running,,,10,14,10,15.5,r,"), "{kept}");
    }
}
