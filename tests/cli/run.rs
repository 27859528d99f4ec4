//! `cuesim run`.

use super::*;

#[test]
fn run_writes_the_plan_the_trace_and_the_report() {
    let folder = Folder::new();
    let (out, _) = folder.cuesim("run pass.scn -o p.csv --trace t.csv --report r.html", 0);
    assert_has(&out, "4 events, until the clock read 1010\n");
    assert_eq!(folder.read("p.csv"), PLAN);
    assert_eq!(folder.read("t.csv"), TRACE);
    assert_has(&folder.read("r.html"), "<title>pass");
    folder.cuesim("run pass.scn --trace t.JSON", 0);
    let json: serde_json::Value = serde_json::from_str(&folder.read("t.JSON")).unwrap();
    assert!(json["traceEvents"].is_array());
}

#[test]
fn run_plays_a_given_plan_as_it_is() {
    let folder = Folder::new();
    folder.write("p.csv", "task,status,start,end\nlong,placed,2.5,7.5\n");
    let (_, err) = folder.cuesim("run pass.scn --plan p.csv --trace t.csv", 0);
    assert_eq!(err, "");
    assert!((folder.read("t.csv")).ends_with("value\n1002.5,start,long,1\n1007.5,end,long,1\n"));
    let (_, err) = folder.cuesim("run pass.scn --plan p.csv --effort 9", 0);
    assert_has(&err, "warning: --plan is played as it is");
}

#[test]
fn run_says_which_limit_held_events_back() {
    let folder = Folder::new();
    for (limit, ending) in [
        ("time_limit 1007", "1005; time_limit held back 1 more\n"),
        ("event_limit 1", "1000; event_limit held back 3 more\n"),
        ("event_limit 4", "read 1010\n"),
    ] {
        folder.write("a.scn", &format!("{PASS}{limit}"));
        assert_has(&folder.cuesim("run a.scn", 0).0, ending);
    }
}

#[test]
fn run_writes_its_tables_into_a_folder_but_over_no_input() {
    let folder = Folder::new();
    folder.cuesim("run pass.scn --tables out", 0);
    assert_has(
        &folder.read("out/tasks.csv"),
        "\nlong,finished,,,1005,1010,1005,1010,dish,",
    );
    assert_has(
        &folder.read("out/loads.csv"),
        "\n1000,dish,1,1,\n1010,dish,0,1,\n",
    );
    for (name, header) in [("changes", "disturbance,time,"), ("levels", "time,store,")] {
        assert!(folder.read(&format!("out/{name}.csv")).starts_with(header));
    }

    folder.write("loads.csv", "name\nbake\n");
    folder.write(
        "a.scn",
        "each j in loads.csv\ntask {j.name} duration 1\nend",
    );
    let files = folder.file_count();
    for (arguments, cause) in [
        ("a.scn --tables .", "also uses that file"),
        (
            "pass.scn --tables out -o out/tasks.csv",
            "also uses that file",
        ),
        (
            "pass.scn --tables out --trace out/levels.csv",
            "also uses that file",
        ),
        ("pass.scn --tables new -o new", "also uses that file"),
        ("pass.scn --tables a.scn", "it is not a folder"),
        ("pass.scn --tables no/such", "its folder does not exist"),
        ("absent.scn --tables new", "cannot read absent.scn"),
    ] {
        assert_has(&folder.cuesim(&format!("run {arguments}"), 2).1, cause);
    }
    assert_eq!(
        (folder.read("loads.csv").as_str(), folder.file_count()),
        ("name\nbake\n", files)
    );
}
