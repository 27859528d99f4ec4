//! `cuesim diff`.

use super::*;

#[test]
fn diff_compares_plans_and_asks_for_an_epoch_only_if_it_needs_one() {
    let folder = Folder::new();
    folder.write("a.csv", PLAN);
    folder.write("b.csv", &PLAN.replace("5,10", "65,70"));
    folder.cuesim("diff a.csv a.csv", 0);
    assert_has(
        &folder.cuesim("diff a.csv b.csv", 1).0,
        "moved  long  65     70   1min later than 5\n",
    );
    let mut piped = Command::new("sh");
    piped.args([
        "-c",
        "cat b.csv | $0 diff a.csv /dev/stdin",
        env!("CARGO_BIN_EXE_cuesim"),
    ]);
    let output = piped.current_dir(&folder.0).output().unwrap();
    assert_has(&printed(output, 1).0, "1 moved, 1 stayed");

    folder.write("b.csv", &PLAN.replace("5,10", "2027-03-01T00:00:05Z,10"));
    folder.write("dated.scn", &PASS.replace("1000", "1000 2027-03-01T00:00"));
    assert_has(&folder.cuesim("diff a.csv b.csv", 2).1, "give --scenario");
    folder.cuesim("diff a.csv b.csv --scenario dated.scn", 0);
    folder.write("t.csv", TRACE);
    assert_has(
        &folder.cuesim("diff t.csv a.csv", 2).1,
        "give two of a kind",
    );
}

#[test]
fn diff_shows_where_records_part_however_they_are_spelled() {
    let folder = Folder::new();
    folder.write("a.csv", TRACE);
    folder.write("b.csv", &TRACE.replace("1000", "1e3").replace('\n', "\r\n"));
    folder.cuesim("diff a.csv b.csv", 0);
    folder.write("b.csv", "time,kind,label,value\n1000,start,early,2\n");
    let expected = r#"the traces part after 1 equal record

a.csv:3
  1000 start "early" 2
> 1005 end "early" 2
  1005 start "long" 1
  1010 end "long" 1

b.csv
  1000 start "early" 2
> (the trace ends here)
"#;
    assert_eq!(folder.cuesim("diff a.csv b.csv", 1).0, expected);
}

#[test]
fn a_trace_that_may_group_thousands_is_warned_of_once_and_read_as_decimals() {
    let folder = Folder::new();
    let trace = "time,kind,label,value\n1,state,a,1\n1.100,state,a,1\n1.200,state,a,2.500\n";
    folder.write("a.csv", &trace.replace("00", ""));
    for delimiter in [";", "\t"] {
        folder.write("b.csv", &trace.replace(',', delimiter));
        let expected = "warning: b.csv:3: the time `1.100` is read as 1.1, but may mean 1100; \
                        if so, save the file without thousands separators\n";
        for files in ["a.csv b.csv", "b.csv a.csv", "b.csv b.csv"] {
            assert_eq!(folder.cuesim(&format!("diff {files}"), 0).1, expected);
        }
    }
}

#[test]
fn a_decimal_point_after_the_traces_part_still_settles_the_doubt() {
    let folder = Folder::new();
    folder.write("a.csv", TRACE);
    let trace = format!(
        "time;kind;label;value\n{}",
        "1.000;start;early;2\n".repeat(9)
    );
    folder.write("b.csv", &trace);
    assert_has(&folder.cuesim("diff a.csv b.csv", 1).1, "may mean 1000");
    folder.write("b.csv", &format!("{trace}2;state;a;0.5\n"));
    assert_eq!(folder.cuesim("diff a.csv b.csv", 1).1, "");
}
