use std::fs;

use super::{EVERYTHING, errors, parse};
use crate::scenario::{ReadError, Scenario, limits};

fn load(name: &str, bytes: impl AsRef<[u8]>) -> Result<Scenario, ReadError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    Scenario::load(path)
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn a_byte_order_mark_tells_the_encoding() {
    let text = "\u{feff}task café duration 1\r\n";
    for bytes in [
        text.into(),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
    ] {
        assert_eq!(load("a.scn", bytes).unwrap(), parse("task café duration 1"));
    }
}

#[test]
fn another_encoding_is_refused_with_its_line() {
    assert_eq!(
        errors(load("a.scn", b"epoch 1\ntask caf\xe9 duration 1")),
        ["2:9: this is not UTF-8 text; save the file as UTF-8"]
    );
    assert_eq!(
        errors(load("a.scn", b"\xff\xfea\0\0\xd8b\0")),
        ["1:2: this is not UTF-16LE text; save the file as UTF-8"]
    );
    assert!(
        errors(load("a.scn", utf16("epoch 1", u16::to_le_bytes)))[0]
            .contains("UTF-16 with no byte-order mark")
    );
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file()
        .set_len(limits::FILE_BYTES as u64 + 1)
        .unwrap();
    let message = Scenario::load(file.path()).unwrap_err().to_string();
    assert!(
        message.ends_with("larger than the limit of 256 MiB"),
        "{message}"
    );
}

#[test]
fn saving_writes_only_what_loads_again() {
    let folder = tempfile::tempdir().unwrap();
    let scenario = parse(EVERYTHING);
    scenario.save(folder.path().join("a.scn")).unwrap();
    assert_eq!(
        Scenario::load(folder.path().join("a.scn")).unwrap(),
        scenario
    );
    for name in ["a.sm", "absent/a.scn"] {
        assert!(
            scenario
                .save(folder.path().join(name))
                .unwrap_err()
                .to_string()
                .contains(name)
        );
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

const PSPLIB: &str = "\
****************
jobs (incl. supersource/sink ):  3
RESOURCES
  - renewable                 :  2   R
  - nonrenewable              :  0   N
  - doubly constrained        :  0   D
****************
PROJECT INFORMATION:
pronr.  #jobs rel.date duedate tardcost  MPM-Time
    1      1      0        7        1        7
****************
PRECEDENCE RELATIONS:
jobnr.    #modes  #successors   successors
   1        1          2           2   3
   2        1          1           3
   3        1          0
****************
REQUESTS/DURATIONS:
jobnr. mode duration  R 1  R 2
----------------
  1      1     0       0    0
  2      1     7       0    4
  3      1     0       0    0
****************
RESOURCEAVAILABILITIES:
  R 1  R 2
    5    6
****************
";

const PATTERSON: &str = "3 2\n5 6\n\n0 0 0 2 2\n  3\n7 0 4 1 3\n0 0 0 0\n";

#[test]
fn jobs_become_mandatory_tasks() {
    let expected = parse(
        "resource R1 capacity 5\nresource R2 capacity 6\n\
         task 1 duration 0\ntask 2 duration 7\ntask 3 duration 0\nrequire 2 R2 4\n\
         task_mandatory 1 true\ntask_mandatory 2 true\ntask_mandatory 3 true\n\
         precedence 1 2\nprecedence 1 3\nprecedence 2 3",
    );
    assert_eq!(load("a.sm", PSPLIB).unwrap(), expected);
    assert_eq!(
        load("A.SM", PSPLIB.replace('\n', "\r\n\r\n").replace("  ", "\t")).unwrap(),
        expected
    );
    assert_eq!(load("a.rcp", PATTERSON).unwrap(), expected);
}

#[test]
fn a_file_of_another_kind_gives_one_error() {
    let found = errors(load("a.txt", PSPLIB));
    assert_eq!(found.len(), 1);
    assert!(found[0].starts_with("1:1: this is not scenario text"));
}

#[test]
fn what_an_import_would_lose_or_misread_is_refused() {
    for (name, text, from, to, expected) in [
        (
            "a.sm",
            PSPLIB,
            ":  0   N",
            ":  2   N",
            "5:34: the number of resources must be 0, not `2`: only renewable",
        ),
        (
            "a.sm",
            PSPLIB,
            "1      0        7",
            "1      4        7",
            "10:19: the release date must be 0",
        ),
        (
            "a.sm",
            PSPLIB,
            "2        1          1",
            "2        3          1",
            "15:13: the mode must be 1, not `3`",
        ),
        (
            "a.sm",
            PSPLIB,
            "2           2   3",
            "1           2   3",
            "14:40: expected the end of the line, found `3`",
        ),
        (
            "a.sm",
            PSPLIB,
            "   3        1          0\n",
            "",
            "12:1: this table has 2 rows of numbers, but should have 3",
        ),
        (
            "a.sm",
            PSPLIB,
            "0    4",
            "4",
            "22:25: the line ends early: the demand is missing",
        ),
        (
            "a.rcp",
            PATTERSON,
            "1 3",
            "1 4",
            "6:9: the successor must be a whole number from 1 to 3, not `4`",
        ),
        (
            "a.rcp",
            PATTERSON,
            "1 3",
            "1 1",
            "6:9: the precedences form a cycle: 1 -> 2 -> 1",
        ),
        (
            "a.rcp",
            PATTERSON,
            "7 0",
            "-7 0",
            "6:1: duration must be zero or more",
        ),
        (
            "a.rcp",
            PATTERSON,
            "3 2",
            "9999999999 2",
            "1:1: the number of jobs must be a whole number from 0 to",
        ),
        (
            "a.rcp",
            PATTERSON,
            "0 0 0 0\n",
            "0 0 0 0\n1",
            "8:1: expected the end of the file, found `1`",
        ),
    ] {
        let found = errors(load(name, text.replace(from, to)));
        assert!(found[0].starts_with(expected), "{found:?}");
    }
}

#[test]
fn an_import_that_is_cut_short_is_refused() {
    for (name, text) in [("a.sm", PSPLIB), ("a.rcp", PATTERSON)] {
        for end in 0..text.trim_end_matches(['*', '\n']).len() {
            assert_eq!(errors(load(name, &text[..end])).len(), 1);
        }
    }
}
