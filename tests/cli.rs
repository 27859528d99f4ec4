//! The `cuesim` command as a user meets it: what it prints and writes, and its exit status.

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

/// Greedy placement takes `long` first and leaves no room for `early`; search places both.
const PASS: &str = "\
scenario pass
epoch 1000
resource dish capacity 1
task long duration 5
task_priority long 2
task_window long 0 10
require long dish 1
task early duration 5
task_window early 0 5
require early dish 1
";
const PLAN: &str = "\
task,status,option,start,end,reason
long,placed,,5,10,
early,placed,,0,5,
";
const TRACE: &str = "\
time,kind,label,value
1000,start,early,2
1005,end,early,2
1005,start,long,1
1010,end,long,1
";

/// A working folder, which starts with `pass.scn`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("pass.scn", PASS);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cuesim"));
        command.args(arguments.split_whitespace());
        command.current_dir(&self.0);
        command
    }

    /// The standard output and standard error of a command that must exit with `status`.
    #[track_caller]
    fn cuesim(&self, arguments: &str, status: i32) -> (String, String) {
        printed(self.command(arguments).output().unwrap(), status)
    }
}

#[track_caller]
fn printed(output: Output, status: i32) -> (String, String) {
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{out}{err}");
    (out, err)
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

/// Too crowded for any bound to end the search.
fn crowded() -> String {
    let task = |i| {
        let (duration, start) = (7 + i % 5 * 2, i * 13 % 50);
        format!(
            "task t{i} duration {duration}\nrequire t{i} bus {}\ntask_window t{i} {start} {}\n",
            2 + i % 3 * 2,
            start + 25
        )
    };
    (0..30).map(task).collect::<String>() + "resource bus capacity 7\n"
}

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
fn plan_searches_unless_the_effort_is_zero() {
    let folder = Folder::new();
    let (out, err) = folder.cuesim("plan pass.scn -o plan.csv", 0);
    assert_has(&out, "2 of 2 placed");
    assert_eq!((folder.read("plan.csv").as_str(), err.as_str()), (PLAN, ""));
    let (out, _) = folder.cuesim("plan pass.scn --effort 0", 0);
    assert_has(&out, "unplaced   early (deferred): ");
    let (out, _) = folder.cuesim("plan pass.scn --effort 0 --start plan.csv -o plan.csv", 0);
    assert_has(&out, "2 of 2 placed");
}

#[test]
fn the_effort_that_a_timed_search_reports_gives_its_plan_on_any_threads() {
    let folder = Folder::new();
    folder.write("a.scn", &crowded());
    let (out, _) = folder.cuesim("plan a.scn --seconds 0.2 --threads 2 --seed 7 -o a.csv", 0);
    let effort = out.lines().find_map(|line| line.strip_prefix("effort"));
    let again = format!("--effort {} --threads 1 --seed 7", effort.unwrap());
    folder.cuesim(&format!("plan a.scn {again} -o b.csv"), 0);
    assert_eq!(folder.read("a.csv"), folder.read("b.csv"));
}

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
fn an_unplaced_mandatory_task_gives_status_1_and_all_the_files() {
    let folder = Folder::new();
    let extra = "task big duration 1\nrequire big dish 2\ntask_mandatory big true";
    folder.write("a.scn", &format!("{PASS}{extra}"));
    for command in [
        "plan a.scn -o p.csv",
        "check a.scn p.csv",
        "run a.scn --plan p.csv --trace t.csv",
    ] {
        let (out, err) = folder.cuesim(command, 1);
        assert_has(&out, "big (mandatory, infeasible): ");
        assert_eq!(err, "error: the plan leaves out 1 mandatory task\n");
    }
    assert_eq!(folder.read("t.csv"), TRACE);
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
fn convert_writes_scenario_text() {
    let folder = Folder::new();
    folder.write("a.rcp", "1 1\n4\n7 3 0\n");
    folder.cuesim("convert a.rcp -o a.scn", 0);
    assert_eq!(
        folder.read("a.scn"),
        "resource R1 capacity 4\n\ntask 1 duration 7\ntask_mandatory 1 true\nrequire 1 R1 3\n"
    );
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

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command("plan pass.scn").stdout(writer).output();
    assert_eq!(printed(output.unwrap(), 0).1, "");
}

/// `script` gives the command a terminal, and passes on what is typed.
#[test]
#[cfg(target_os = "linux")]
fn a_terminal_shows_progress_and_ctrl_c_writes_the_best_plan() {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::process::Stdio;

    let folder = Folder::new();
    folder.write("a.scn", &crowded());
    let command = r#"exec env --default-signal "$CUESIM" plan a.scn --seconds 60 -o p.csv"#;
    let mut terminal = Command::new("script")
        .args(["--quiet", "--return", "--command", command, "/dev/null"])
        .envs([("CUESIM", env!("CARGO_BIN_EXE_cuesim")), ("TERM", "xterm")])
        .env("SHELL", "/bin/sh")
        .current_dir(&folder.0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("util-linux's `script` is installed");
    let mut screen = BufReader::new(terminal.stdout.take().unwrap());
    screen.skip_until(b'%').unwrap();
    let keyboard = terminal.stdin.as_mut().unwrap();
    keyboard.write_all(b"\x03").unwrap();
    let mut shown = String::new();
    screen.read_to_string(&mut shown).unwrap();
    assert!(terminal.wait().unwrap().success(), "{shown}");
    assert_has(&shown, "interrupted: keeping the best plan so far");
    folder.cuesim("check a.scn p.csv", 0);
}

/// Each test waits for a state that it can see, in `/proc` or on a pipe, and never for a time.
#[cfg(target_os = "linux")]
mod signals {
    use std::io::{self, Write};
    use std::os::fd::OwnedFd;
    use std::os::unix::{net::UnixStream, process::ExitStatusExt};
    use std::process::{Child, Stdio};

    use super::*;

    /// Only a signal ends this search in good time.
    const SEARCH: &str = "a.scn --seconds 60 --threads 1 -o p.csv";
    const KEPT: &str = "warning: interrupted: keeping the best plan so far";

    /// The command, with only the `ignored` signals ignored, however the tests were started.
    fn command(folder: &Folder, ignored: &[&str], arguments: &str) -> Command {
        folder.write("a.scn", &crowded());
        let mut command = Command::new("env");
        command.arg("--default-signal");
        command.args(ignored.iter().map(|it| format!("--ignore-signal={it}")));
        command.arg(env!("CARGO_BIN_EXE_cuesim"));
        command.args(arguments.split_whitespace());
        command.current_dir(&folder.0);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Starts a command, and waits for the thread that it starts once its handlers are set.
    fn listening(command: &mut Command) -> Child {
        let mut child = command.spawn().unwrap();
        let threads = format!("/proc/{}/task", child.id());
        let is_listener = |thread: fs::DirEntry| {
            fs::read(thread.path().join("comm")).is_ok_and(|name| name == b"signals\n")
        };
        while !fs::read_dir(&threads).unwrap().flatten().any(is_listener) {
            assert_eq!(child.try_wait().unwrap(), None, "it never listened");
            std::thread::yield_now();
        }
        child
    }

    fn send(child: &Child, signal: &str) {
        let kill = format!("kill -s {signal} {}", child.id());
        let status = Command::new("sh").args(["-c", &kill]).status();
        assert!(status.unwrap().success());
    }

    /// A search that is held up at its warning, just before it writes its files, until the stream
    /// that is returned has been read.
    fn held_before_writing(folder: &Folder) -> (Child, UnixStream) {
        let (reader, mut writer) = UnixStream::pair().unwrap();
        writer.set_nonblocking(true).unwrap();
        while writer.write(b" ").is_ok() {}
        writer.set_nonblocking(false).unwrap();
        let mut command = command(folder, &[], &format!("plan {SEARCH}"));
        (listening(command.stderr(OwnedFd::from(writer))), reader)
    }

    #[test]
    fn a_request_to_stop_writes_the_best_plan() {
        for signal in ["INT", "TERM", "HUP", "XCPU", "USR1", "USR2"] {
            let folder = Folder::new();
            let child = listening(&mut command(&folder, &[], &format!("plan {SEARCH}")));
            send(&child, signal);
            let (_, err) = printed(child.wait_with_output().unwrap(), 0);
            assert_eq!(err, format!("{KEPT} (SIG{signal})\n"));
            folder.cuesim("check a.scn p.csv", 0);
        }
    }

    #[test]
    fn a_run_that_is_asked_to_stop_writes_all_its_files() {
        let folder = Folder::new();
        let run = format!("run {SEARCH} --trace t.csv --report r.html");
        let child = listening(&mut command(&folder, &[], &run));
        send(&child, "TERM");
        assert_has(&printed(child.wait_with_output().unwrap(), 0).1, KEPT);
        folder.cuesim("run a.scn --plan p.csv --trace u.csv", 0);
        assert_eq!(folder.read("t.csv"), folder.read("u.csv"));
        assert_has(&folder.read("r.html"), "</html>");
    }

    #[test]
    fn an_ignored_signal_stays_ignored() {
        for (ignored, heeded) in [("HUP", "TERM"), ("INT", "TERM"), ("TERM", "XCPU")] {
            let folder = Folder::new();
            let child = listening(&mut command(&folder, &[ignored], &format!("plan {SEARCH}")));
            send(&child, ignored);
            send(&child, heeded);
            let (_, err) = printed(child.wait_with_output().unwrap(), 0);
            assert_eq!(err, format!("{KEPT} (SIG{heeded})\n"));
        }
    }

    #[test]
    fn further_requests_to_stop_do_not_cost_the_plan() {
        let folder = Folder::new();
        let (child, stderr) = held_before_writing(&folder);
        for signal in ["TERM", "TERM", "HUP", "INT", "TERM"] {
            send(&child, signal);
        }
        assert_has(&io::read_to_string(stderr).unwrap(), KEPT);
        printed(child.wait_with_output().unwrap(), 0);
        folder.cuesim("check a.scn p.csv", 0);
    }

    #[test]
    fn a_second_ctrl_c_quits_and_leaves_the_old_plan() {
        let folder = Folder::new();
        folder.write("p.csv", "old");
        let (mut child, _stderr) = held_before_writing(&folder);
        while child.try_wait().unwrap().is_none() {
            send(&child, "INT");
        }
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(folder.read("p.csv"), "old");
    }

    #[test]
    fn a_signal_ends_a_command_that_is_still_reading() {
        let folder = Folder::new();
        folder.write("p.csv", "old");
        let mut command = command(&folder, &[], "plan a.scn --start /dev/stdin -o p.csv");
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        // This is more than a pipe holds, so it returns only once the command is reading.
        let mut input = child.stdin.take().unwrap();
        input.write_all(&vec![b'\n'; 2 << 20]).unwrap();
        send(&child, "TERM");
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
        assert_eq!(folder.read("p.csv"), "old");
    }
}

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
