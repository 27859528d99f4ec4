//! `cuesim plan`.

use super::*;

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
