//! Signals. Each test waits for a state that it can see, in `/proc` or on a pipe, and never for a time.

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
