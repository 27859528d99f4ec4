//! `cuesim plan` from an earlier plan: mending, pins and the cost of changes.

use super::*;

const EDITED: &str = "task,status,start,end,pin\nlong,placed,0,5\nearly,placed,0,5,x\n";

#[test]
fn a_plan_is_mended_in_place_and_saved_with_dates() {
    let folder = Folder::new();
    folder.write("plan.csv", EDITED);
    let mend = "plan pass.scn --mend plan.csv -o plan.csv --dates";
    assert_has(
        &folder.cuesim(mend, 2).1,
        "--dates needs an epoch with a date",
    );
    folder.write("pass.scn", &PASS.replace("1000", "1000 2027-03-01T06:00"));
    assert_has(&folder.cuesim(mend, 0).0, "changed    1 of 2");
    let dated = "early,placed,,2027-03-01T06:00:00Z,2027-03-01T06:00:05Z,,yes\n";
    assert_has(&folder.read("plan.csv"), dated);
    folder.cuesim("run pass.scn --start plan.csv --trace trace.csv", 0);
    assert_eq!(folder.read("trace.csv"), TRACE);
    folder.cuesim("run pass.scn --mend plan.csv --trace plan.csv", 2);
}

#[test]
fn pins_that_cannot_be_kept_are_named_and_nothing_is_written() {
    let folder = Folder::new();
    folder.write("plan.csv", &EDITED.replace("5\n", "5,x\n"));
    let (_, err) = folder.cuesim("plan pass.scn --mend plan.csv -o new.csv", 1);
    assert_has(
        &err,
        "plan.csv: line 3: task early takes the load on dish to 2",
    );
    assert_has(&err, "(pinned with long)");
    assert_eq!(folder.file_count(), 2);
}

#[test]
fn a_change_cost_needs_one_plan_to_change() {
    let folder = Folder::new();
    folder.cuesim("plan pass.scn --effort 0 -o plan.csv", 0);
    for flag in ["--start", "--mend"] {
        let at = |cost| format!("plan pass.scn {flag} plan.csv --effort 2 --change-cost {cost}");
        assert_has(&folder.cuesim(&at("2"), 0).0, "changed    2 of 2");
        assert_has(&folder.cuesim(&at("2.5"), 0).0, "changed    0 of 2");
        assert_has(&folder.cuesim(&at("-1"), 2).1, "zero or more");
    }
    assert_has(
        &folder.cuesim("plan pass.scn --change-cost 1", 2).1,
        "--mend",
    );
    folder.cuesim("plan pass.scn --start plan.csv --mend plan.csv", 2);
}
