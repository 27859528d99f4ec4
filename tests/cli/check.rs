//! `cuesim check`, and how every command judges a plan.

use super::*;

#[test]
fn a_dated_scenario_is_spoken_of_in_dates_and_its_inputs_are_never_replaced() {
    let (folder, table) = (Folder::new(), "Job;Opens\nbake;1.200\n");
    folder.write("jobs.csv", table);
    folder.write("epoch.scn", "epoch 2027-03-01T00:00");
    let each =
        "each j in jobs.csv\n task {j.Job} duration 1h\n task_window {j.Job} {j.Opens} inf\nend";
    folder.write("day.scn", &format!("include epoch.scn\n{each}"));
    let (out, err) = folder.cuesim("run day.scn", 0);
    assert_has(&out, "finish     2027-03-01T01:00:01.2Z");
    assert_has(&out, "until 2027-03-01T01:00:01.2Z");
    assert_has(
        &err,
        "jobs.csv:2: the Opens `1.200` is read as 1.2, but may mean 1200",
    );
    folder.write("plan.csv", "task,status,start,end\nbake,placed,0,3600");
    let (_, err) = folder.cuesim("check day.scn plan.csv", 1);
    assert_has(
        &err,
        "runs from 2027-03-01T00:00:00Z to 2027-03-01T01:00:00Z, outside",
    );
    for command in [
        "plan day.scn -o jobs.csv",
        "run day.scn --trace ./jobs.csv",
        "convert day.scn -o epoch.scn",
    ] {
        assert_has(&folder.cuesim(command, 2).1, "also uses that file");
    }
    assert_eq!(folder.read("jobs.csv"), table);
    folder.write("epoch.scn", "\nepoch noon");
    assert_has(&folder.cuesim("check day.scn", 2).1, "epoch.scn:2:7");
}

#[test]
fn an_invalid_plan_gives_status_1_and_is_not_played() {
    let folder = Folder::new();
    folder.write("p.csv", PLAN);
    assert_has(&folder.cuesim("check pass.scn p.csv", 0).0, "valid");
    folder.write("p.csv", &PLAN.replace("5,10", "4,9"));
    for command in [
        "check pass.scn p.csv",
        "run pass.scn --plan p.csv --trace t.csv",
    ] {
        let (_, err) = folder.cuesim(command, 1);
        assert_has(&err, "dish");
        assert_has(&err, "p.csv is not a valid plan");
    }
    assert_eq!(folder.file_count(), 2);
}

const TANK: &str = "horizon 100\nstore tank capacity 10 initial 6 floor 2\nstore_flow tank -1 0 10
task pump duration 6\nflow pump tank 1\ntask_window pump 2 50\ntask_priority pump -1\n";

#[test]
fn a_plan_whose_store_is_out_of_range_is_flagged_but_still_run() {
    let folder = Folder::new();
    folder.write("a.scn", TANK);
    folder.write("p.csv", "task,status,start,end\npump,placed,7,13\n");
    let line = "stores     tank is below its floor of 2 from 4 to 13, down to -1\n";
    for command in ["check a.scn p.csv", "run a.scn --plan p.csv --trace t.csv"] {
        let (out, err) = folder.cuesim(command, 1);
        assert_has(&out, line);
        assert!(!out.contains("valid"), "{out}");
        assert_eq!(err, "error: the plan lets tank go out of range\n");
    }
    assert_has(&folder.read("t.csv"), "13,end,pump");
    // With no `store_flow`, it is invalid like any other.
    folder.write("b.scn", &TANK.replace("store_flow tank -1 0 10", ""));
    assert_has(
        &folder.cuesim("check b.scn p.csv", 1).1,
        "p.csv is not a valid plan",
    );
}
