use proptest::prelude::*;
use serde_json::Value;

use super::*;

fn one_antenna(epoch: f64, tasks: usize) -> Layout {
    Layout {
        epoch,
        name: "pass".to_owned(),
        resources: vec!["antenna".to_owned()],
        task_resources: vec![vec![0]; tasks],
    }
}

fn run_tasks(epoch: f64, spans: &[(f64, f64)]) -> Trace {
    let mut trace = Trace::default();
    for (id, (start, end)) in (1..).zip(spans) {
        trace.add(epoch + start, Kind::Start, &format!("t{id}"), f64::from(id));
        trace.add(epoch + end, Kind::End, &format!("t{id}"), f64::from(id));
    }
    trace
}

/// The given fields of each event of the given phases, joined by spaces.
fn events(trace: &Trace, layout: &Layout, phases: &str, fields: &[&str]) -> Vec<String> {
    let json: Value = serde_json::from_str(&trace.exported("trace.json", layout)).unwrap();
    let events = json["traceEvents"].as_array().unwrap().iter();
    let show = |event: &Value, field| match event.pointer(field)? {
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    };
    events
        .filter(|event| phases.contains(event["ph"].as_str().unwrap()))
        .map(|event| {
            fields
                .iter()
                .filter_map(|field| show(event, field))
                .collect::<Vec<_>>()
        })
        .filter(|shown| !shown.is_empty())
        .map(|shown| shown.join(" "))
        .collect()
}

const SLICE: &[&str] = &["/name", "/tid", "/ts", "/dur"];

#[test]
fn overlapping_tasks_get_lanes_of_their_own_in_microseconds_from_the_epoch() {
    let trace = run_tasks(1.5e9, &[(0.0, 10.1), (5.0, 15.0), (10.1, 20.0)]);
    let layout = one_antenna(1.5e9, 3);
    assert_eq!(
        events(&trace, &layout, "X", SLICE),
        [
            "t1 1 0 10100000",
            "t3 1 10100000 9900000",
            "t2 2 5000000 10000000"
        ]
    );
    let names = events(&trace, &layout, "M", &["/args/name"]);
    assert_eq!(names, ["pass", "antenna", "antenna (2)"]);
}

#[test]
fn every_kind_of_task_shows() {
    let mut trace = run_tasks(0.0, &[(1.0, 1.0), (1e-9, 25e-7)]);
    trace.add(2.0, Kind::Start, "running", 3.0);
    trace.add(3.0, Kind::End, "unstarted", 4.0);
    let mut layout = one_antenna(0.0, 1);
    layout.task_resources[0].push(0);
    assert_eq!(
        events(&trace, &layout, "XB", SLICE),
        [
            "t1 1 1000000 0",
            "t2 2 0.001 2.499",
            "running 2 2000000",
            "unstarted 3 3000000 0"
        ]
    );
}

#[test]
fn observations_are_counters_and_the_rest_instants_never_at_negative_times() {
    let mut trace = Trace::default();
    trace.add(101.0, Kind::Observation, "kelvin", 290.5);
    trace.add(102.0, Kind::Warning, "hot", 1.0);
    trace.add(99.0, Kind::State, "mode", 2.0);
    let fields = ["/ph", "/name", "/ts", "/args/value"];
    assert_eq!(
        events(&trace, &one_antenna(100.0, 0), "Ci", &fields),
        ["i mode 0 2", "i hot 3000000 1", "C kelvin 2000000 290.5"]
    );
}

#[test]
fn names_stay_text() {
    let names = ["=1+1", "a,\"b\"", "</script>"];
    let mut trace = Trace::default();
    for (id, name) in (1..).zip(names) {
        trace.add(0.5, Kind::Start, name, f64::from(id));
    }
    assert_eq!(
        trace.csv(),
        "time,kind,label,value\n0.5,start,'=1+1,1\n0.5,start,\"a,\"\"b\"\"\",2\n0.5,start,</script>,3\n"
    );
    assert_eq!(events(&trace, &Layout::default(), "B", &["/name"]), names);
}

#[test]
fn failed_export_names_the_cause_and_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let trace = run_tasks(0.0, &[(0.0, 1e300)]);
    let refusal = |name| {
        let result = trace.export(folder.path().join(name), &Layout::default());
        result.unwrap_err().to_string()
    };
    let old = folder.path().join("old.json");
    fs::write(&old, "old").unwrap();
    assert!(refusal("old.json").contains("export it as CSV"));
    assert!(refusal("trace.txt").contains("must end in .csv or .json"));
    assert!(refusal("missing/trace.csv").contains("missing/trace.csv"));
    let interrupted = write_atomically(&old, |out| {
        out.write_all(&[0; 100_000]).unwrap();
        Err(Error::Time(-1.0))
    });
    assert!(interrupted.is_err());
    assert_eq!(fs::read_to_string(old).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

/// The line and the record of each row.
fn read(text: String) -> Result<Vec<String>, String> {
    let shown = |row: Row| format!("{}: {}", row.line(), row.record());
    Reader::new(Path::new("t.csv"), std::io::Cursor::new(text))
        .and_then(|rows| rows.map(|row| row.map(shown)).collect())
        .map_err(|error| error.to_string())
}

#[test]
fn a_title_above_the_header_is_passed_over_whatever_delimiters_it_has() {
    for title in ["Run 7", "Run 7,,,", "Run 7; hot, dry\tcase", "phase,start"] {
        for delimiter in [",", ";", "\t"] {
            let table = "time,kind,label,value\n0.5,state,a,1\n".replace(',', delimiter);
            let rows = read(format!("{title}\r\n\r\n# 1 May\r\n{table}"));
            assert_eq!(rows.unwrap(), ["5: 0.5 state \"a\" 1"]);
        }
    }
}

#[test]
fn a_record_sorted_above_the_header_is_not_taken_for_a_title() {
    let error = read("Run 7\n0,state,a,1\ntime,kind,label,value\n".into()).unwrap_err();
    assert_eq!(
        error,
        "t.csv:2: this row belongs below the header, which is on line 3"
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn slices_of_one_lane_never_overlap(spans in prop::collection::vec((0..30, 0..8), 1..30)) {
        let tenths = |n: i32| f64::from(n) / 10.0;
        let spans: Vec<_> = spans.iter().map(|&(at, long)| (tenths(at), tenths(at + long))).collect();
        let layout = one_antenna(1.5e9, spans.len());
        let slices = events(&run_tasks(1.5e9, &spans), &layout, "X", &SLICE[1..]);
        prop_assert_eq!(slices.len(), spans.len());
        let mut reached = (1, 0);
        for slice in slices {
            let numbers: Vec<u64> = slice.split(' ').map(|n| n.parse().unwrap()).collect();
            prop_assert!((numbers[0], numbers[1]) >= reached);
            reached = (numbers[0], numbers[1] + numbers[2]);
        }
    }
}
