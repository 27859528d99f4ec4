//! What every command makes of bad or doubtful input.

use super::*;

#[test]
fn every_error_of_a_scenario_is_shown_in_place() {
    let folder = Folder::new();
    folder.write("a.scn", "tsak a duration 1\ntask b duration 1,5\n");
    let expected = "\
error: unknown statement `tsak`; did you mean `task`?
 --> a.scn:1:1
  |
1 | tsak a duration 1
  | ^^^^

error: duration `1,5` has a decimal comma: write a point, and do not group thousands
 --> a.scn:2:17
  |
2 | task b duration 1,5
  |                 ^^^

error: cannot load a.scn
";
    for command in ["check", "plan", "run", "convert -o b.scn"] {
        let (out, err) = folder.cuesim(&format!("{command} a.scn"), 2);
        assert_eq!((out.as_str(), err.as_str()), ("", expected));
    }
}

#[test]
fn bad_input_or_usage_gives_status_2_and_writes_nothing() {
    let folder = Folder::new();
    folder.write("t.csv", TRACE);
    for (command, cause) in [
        ("", "Usage"),
        ("plan absent.scn", "cannot read absent.scn"),
        ("plan pass.scn --effort -1", "a whole number, 0 or more"),
        ("plan pass.scn --threads 0", "a whole number above 0"),
        ("plan pass.scn --seconds nan", "seconds"),
        ("plan pass.scn --seconds -1", "seconds"),
        ("plan pass.scn -o absent/p.csv", "folder does not exist"),
        ("plan pass.scn -o .", "not a regular file"),
        ("plan pass.scn -o ./pass.scn", "also uses that file"),
        ("run pass.scn -o p.csv --trace p.csv", "also uses that file"),
        ("run pass.scn --plan t.csv --trace t.csv", "also uses"),
        ("run pass.scn -o p.csv --trace t.txt", ".csv or .json"),
        ("run pass.scn --trace u.csv --report r.pdf", ".html"),
        ("check pass.scn t.csv", "t.csv:1: "),
        ("convert pass.scn -o pass.scn", "also uses that file"),
        ("convert pass.scn -o a.sm", "only read"),
        ("diff t.csv absent.csv", "cannot read absent.csv"),
        ("diff t.csv pass.scn", "pass.scn:1: "),
    ] {
        assert_has(&folder.cuesim(command, 2).1, cause);
    }
    assert_eq!(folder.file_count(), 2);
    assert_eq!(
        [folder.read("pass.scn"), folder.read("t.csv")],
        [PASS, TRACE]
    );
}

#[test]
fn every_command_warns_of_a_scenario_with_no_task() {
    let folder = Folder::new();
    let blank = "it holds only blanks, comments or default settings";
    for (text, cause) in [
        ("", "the file is empty"),
        (" \r\n\t\n", blank),
        ("\u{feff}", blank),
        ("# task a duration 1\n", blank),
        ("resource dish capacity 1\n", "it defines none"),
    ] {
        folder.write("a.scn", text);
        for command in ["check", "plan", "run", "convert -o b.scn"] {
            let (_, err) = folder.cuesim(&format!("{command} a.scn"), 0);
            assert_eq!(err, format!("warning: a.scn has no tasks: {cause}\n"));
        }
    }
}

#[test]
fn a_plan_or_a_trace_with_only_a_header_is_warned_of() {
    let folder = Folder::new();
    folder.write("p.csv", "task,status,start,end\n");
    let (_, err) = folder.cuesim("check pass.scn p.csv", 0);
    assert_eq!(
        err,
        "warning: p.csv has no rows below its header, so no task is placed\n"
    );
    folder.write("t.csv", "time,kind,label,value\n");
    let (_, err) = folder.cuesim("diff t.csv t.csv", 0);
    assert_eq!(err, "warning: t.csv has no records below its header\n");
}

#[test]
fn a_plan_that_may_group_thousands_is_warned_of_whether_or_not_it_is_valid() {
    let folder = Folder::new();
    for (row, status) in [("1.100;6.100", 0), ("1.100;1.105", 1)] {
        folder.write(
            "p.csv",
            &format!("task;status;start;end\nlong;placed;{row}\n"),
        );
        for command in [
            "check pass.scn",
            "run pass.scn --plan",
            "plan pass.scn --start",
        ] {
            let (_, err) = folder.cuesim(&format!("{command} p.csv"), status);
            assert_has(
                &err,
                "warning: p.csv:2: the start `1.100` is read as 1.1, but may mean 1100",
            );
            assert_eq!(err.matches("warning").count(), 1);
        }
    }
    folder.write("p.csv", "task;status;start;end\nlong;placed;1.100;6.1\n");
    assert_eq!(folder.cuesim("check pass.scn p.csv", 0).1, "");
}

#[test]
fn a_number_that_is_refused_for_its_thousands_is_said_to_be() {
    let folder = Folder::new();
    for number in ["1.500,25", "1,500.25", "1\u{a0}500", "1.500.000"] {
        folder.write(
            "p.csv",
            &format!("task;status;start;end\nlong;placed;{number};2\n"),
        );
        folder.write(
            "t.csv",
            &format!("time;kind;label;value\n{number};state;a;2\n"),
        );
        for command in ["check pass.scn p.csv", "diff t.csv t.csv"] {
            assert_has(
                &folder.cuesim(command, 2).1,
                "save the file without thousands separators",
            );
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn endless_input_is_refused_under_a_cap_on_memory() {
    let folder = Folder::new();
    folder.write("wide.csv", &format!("{PLAN}{}", ",".repeat(20 << 20)));
    for (command, cause) in [
        ("$0 check /dev/zero", "not text"),
        ("$0 check pass.scn /dev/zero", "not text"),
        (
            "$0 check pass.scn wide.csv",
            "wide.csv:4: the row is longer",
        ),
        ("$0 diff /dev/zero /dev/zero", "limit of 1 MiB"),
        ("yes '' | $0 diff /dev/stdin wide.csv", "limit of 1 MiB"),
        ("yes | $0 diff /dev/stdin wide.csv", "no such row"),
        ("yes ,, | $0 diff /dev/stdin wide.csv", "no such row"),
        ("yes | $0 check /dev/stdin", "limit of 256 MiB"),
    ] {
        let capped = format!("ulimit -v 800000; {command}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &capped, env!("CARGO_BIN_EXE_cuesim")]);
        let output = shell.current_dir(&folder.0).output().unwrap();
        assert_has(&printed(output, 2).1, cause);
    }
}
