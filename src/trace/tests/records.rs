use proptest::prelude::*;

use super::*;

fn labels<'a>(records: impl Iterator<Item = Record<'a>>) -> Vec<&'a str> {
    records.map(|record| record.label()).collect()
}

fn read(text: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    let bytes = std::io::Cursor::new(text.as_ref().to_vec());
    let rows = Reader::new(Path::new("t.csv"), bytes);
    rows.and_then(|rows| rows.map(|row| Ok(row?.record().to_string())).collect())
        .map_err(|error| error.to_string())
}

#[test]
fn time_order_is_a_stable_sort_of_insertion_order() {
    let mut trace = Trace::default();
    let mut twin: Vec<_> = (0..3000)
        .map(|n| (f64::from(n * 7 % 13), f64::from(n)))
        .collect();
    for &(time, value) in &twin {
        trace.add(time, Kind::State, "x", value);
    }
    let pair = |record: Record| (record.time(), record.value());
    assert_eq!(trace.records().map(pair).collect::<Vec<_>>(), twin);
    twin.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert_eq!(trace.records_by_time().map(pair).collect::<Vec<_>>(), twin);
}

#[test]
fn clone_has_a_future_of_its_own() {
    let mut trace = Trace::default();
    trace.count_through(0..2000);
    let mut clone = trace.clone();
    clone.count_through(2000..5000);
    assert_eq!((trace.len(), clone.len()), (2000, 5000));
    assert!(clone.csv().starts_with(&trace.csv()));
}

#[test]
fn latest_matching_filter_decides_for_old_and_new_labels() {
    let mut trace = Trace::default();
    trace.label("panel.a");
    trace.filter(Some(Kind::Observation), "*", false);
    trace.filter(None, "panel.*", true);
    trace.filter(None, "panel.c", false);
    for label in ["panel.a", "panel.b", "panel.c", "panel.cd", "battery"] {
        trace.add(0.0, Kind::Observation, label, 1.0);
    }
    trace.add(0.0, Kind::Warning, "battery", 1.0);
    let kept = ["panel.a", "panel.b", "panel.cd", "battery"];
    assert_eq!(labels(trace.records()), kept);
}

#[test]
fn switch_stops_recording_and_leaves_the_filters() {
    let mut trace = Trace::default();
    trace.filter(None, "noise", false);
    trace.set_recording(false);
    trace.add(0.0, Kind::Start, "early", 1.0);
    trace.set_recording(true);
    trace.add(1.0, Kind::State, "noise", 1.0);
    trace.add(1.0, Kind::Start, "late", 2.0);
    assert_eq!(labels(trace.records()), ["late"]);
}

#[test]
fn trace_saved_by_a_spreadsheet_reads_like_a_clean_one() {
    let saved = "\u{feff}Time, Kind,Label,Value,note\r\n,,,,\r\n1.50E+00,START,\"a\",1.0,x";
    assert_eq!(read(saved).unwrap(), ["1.5 start \"a\" 1"]);
}

#[test]
fn columns_are_known_by_their_names() {
    let moved = "note,value,label,kind,time\nx,2,a,state,1";
    assert_eq!(read(moved).unwrap(), ["1 state \"a\" 2"]);
    let error = read("time,kind,label,value,time").unwrap_err();
    assert_eq!(error, "t.csv:1: two columns are named time");
}

#[test]
fn bad_row_is_refused_with_its_line_and_cause() {
    for (row, cause) in [
        ("1,begin,a,1", "the kind `begin` is not one of start, end"),
        ("1,start,a", "the row has 3 cells, but the header has 4"),
        ("1,state,a,1,5", "the row has 5 cells, but the header has 4"),
        ("1,state,a,NaN", "the value `NaN` is not a finite number"),
        ("\"1,5\",state,a,1", "the time `1,5` is not a finite number"),
    ] {
        let error = read(format!("time,kind,label,value\r\n\r\n{row}\r\n")).unwrap_err();
        assert!(error.starts_with(&format!("t.csv:3: {cause}")), "{error}");
    }
    assert!(read("").unwrap_err().contains("begins with"));
    assert!(
        read("time|kind|label|value")
            .unwrap_err()
            .contains("begins with")
    );
    assert!(read(b"\xff\xfet\0").unwrap_err().contains("not UTF-8"));
}

#[test]
fn diff_finds_the_first_record_that_differs_with_its_context() {
    let folder = tempfile::tempdir().unwrap();
    let [a, b, c] = ["a.csv", "b.csv", "c.csv"].map(|name| folder.path().join(name));
    let mut trace = Trace::default();
    trace.count_through(0..9);
    fs::write(&a, trace.csv()).unwrap();
    fs::write(&b, trace.csv().replace(",5\n", ",5.000000000000001\n")).unwrap();
    fs::write(&c, trace.csv().replace(",5\n", ",5e0\r\n")).unwrap();
    let values = |rows: &[Row]| {
        rows.iter()
            .map(|row| row.record().value())
            .collect::<Vec<_>>()
    };

    let difference = diff(&a, &b, 2).unwrap().unwrap();
    assert_eq!(difference.agreed(), 5);
    assert_eq!(values(difference.before()), [3.0, 4.0]);
    assert_eq!(values(difference.after()[1]), [5.000000000000001, 6.0, 7.0]);
    assert_eq!(difference.after()[0][0].line(), 7);
    assert!(diff(&a, &c, 2).unwrap().is_none());

    trace.count_through(9..10);
    fs::write(&c, trace.csv()).unwrap();
    let after = diff(&a, &c, 2).unwrap().unwrap().after().map(values);
    assert_eq!(after, [vec![], vec![9.0]]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn csv_reads_back_as_the_same_records(
        records in prop::collection::vec(
            (0.0..1e300, 0..5usize, "[ab=+'\",\r\n\té -]{0,3}", any::<f64>()),
            0..40,
        )
    ) {
        let mut trace = Trace::default();
        for (time, kind, label, value) in &records {
            trace.add(*time, Kind::ALL[*kind], label, *value);
        }
        let rows = Reader::new(Path::new("t.csv"), std::io::Cursor::new(trace.csv())).unwrap();
        let found: Vec<_> = rows.map(Result::unwrap).collect();
        prop_assert_eq!(found.len(), records.len());
        for (row, (time, kind, label, value)) in found.iter().zip(&records) {
            let record = row.record();
            prop_assert_eq!((record.kind(), record.label()), (Kind::ALL[*kind], &**label));
            prop_assert_eq!((record.time(), record.value().to_bits()), (*time, value.to_bits()));
        }
    }
}

#[test]
fn trace_saved_with_semicolons_or_tabs_reads_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.csv");
    for text in [
        "sep=;\r\ntime;kind;label;value\r\n0,5;state;a,b;-1,25E+03\r\n",
        "\u{feff}time\tkind\tlabel\tvalue\n0.5\tstate\ta,b\t-1250\n",
    ] {
        fs::write(&path, text).unwrap();
        let row = Reader::open(&path).unwrap().next().unwrap().unwrap();
        assert_eq!(row.record().to_string(), "0.5 state \"a,b\" -1250");
    }
}

#[test]
fn array_is_recorded_as_its_elements_would_be() {
    let (mut whole, mut singly) = (Trace::default(), Trace::default());
    for (time, values) in [(0.0, &[1.0, 2.0][..]), (1.0, &[3.0, 4.0, 5.0]), (2.0, &[])] {
        whole.observe_array(time, "t", values).unwrap();
        for (place, &value) in (1..).zip(values) {
            singly.add(time, Kind::Observation, &format!("t[{place}]"), value);
        }
    }
    assert!(whole.observe_array(3.0, "t", &[1.0, f64::NAN]).is_err());
    assert!(whole.records().eq(singly.records()));
    assert_eq!(
        whole.summary("t[2]", 3.0).unwrap(),
        singly.summary("t[2]", 3.0).unwrap()
    );
}
