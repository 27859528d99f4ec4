//! The `cuesim` command as a user meets it: what it prints and writes, and its exit status.

mod check;
mod convert;
mod diff;
mod export;
mod input;
mod mend;
mod plan;
mod run;
#[cfg(target_os = "linux")]
mod signals;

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
