use std::{os::unix::fs::PermissionsExt, path::PathBuf};

use super::*;
use crate::trace::stream::BATCH;

/// A trace that has counted to `count`, and began to stream part of the way there.
fn streamed(count: usize) -> (tempfile::TempDir, PathBuf, Trace) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.csv");
    let mut trace = Trace::default();
    trace.count_through(0..10);
    trace.stream_to(&path).unwrap();
    trace.count_through(10..count);
    (folder, path, trace)
}

fn counted_to(count: usize) -> String {
    let mut trace = Trace::default();
    trace.count_through(0..count);
    trace.csv()
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn stream_holds_whole_rows_at_every_moment_and_all_of_them_in_the_end() {
    let (_folder, path, trace) = streamed(1000);
    assert_eq!(trace.len(), 1000);
    assert!(trace.records().count() < BATCH);
    assert_eq!(text(&path), counted_to(1000 - trace.records().count()));
    drop(trace);
    assert_eq!(text(&path), counted_to(1000));
}

#[test]
fn streamed_trace_reads_back_and_exports_whole() {
    let (_folder, path, trace) = streamed(1000);
    assert_eq!(trace.csv(), counted_to(1000));
    assert_eq!(trace.read_back().unwrap().records().count(), 1000);
    let json = trace.exported("run.json", &Layout::default());
    assert_eq!(json.matches("observation").count(), 1000);
    let onto_itself = trace.export(path, &Layout::default());
    assert!(matches!(onto_itself, Err(Error::InUse(_))));
}

#[test]
fn restart_neither_loses_nor_repeats_a_record() {
    for (saved_at, resumed_to) in [(10, 11), (300, 310), (10 + BATCH, 2000)] {
        let (_folder, path, mut trace) = streamed(saved_at);
        let mut restart = restored(&trace);
        trace.count_through(5000..6000);
        drop(trace);
        restart.count_through(saved_at..resumed_to);
        drop(restart);
        assert_eq!(text(&path), counted_to(resumed_to));
    }
}

#[test]
fn checkpoint_that_is_only_looked_at_leaves_the_file_alone() {
    let (_folder, path, mut trace) = streamed(300);
    let old = restored(&trace);
    trace.count_through(300..900);
    drop(trace);
    assert_eq!(old.csv(), counted_to(300));
    drop(old);
    assert_eq!(text(&path), counted_to(900));
}

#[test]
fn clone_writes_only_once_it_is_given_the_file() {
    let (_folder, path, mut trace) = streamed(300);
    let (mut what_if, mut redo) = (trace.clone(), trace.clone());
    trace.count_through(300..900);
    assert!(matches!(redo.stream_to(&path), Err(Error::InUse(_))));
    drop(trace);
    what_if.count_through(300..2000);
    assert_eq!(what_if.csv(), counted_to(2000));
    drop(what_if);
    assert_eq!(text(&path), counted_to(900));
    redo.stream_to(&path).unwrap();
    assert_eq!(text(&path), counted_to(300));
}

#[test]
fn failed_write_is_reported_and_loses_nothing() {
    let (folder, path, trace) = streamed(300);
    let mut restart = restored(&trace);
    drop(trace);
    let aside = folder.path().join("aside");
    fs::rename(&path, &aside).unwrap();
    restart.count_through(300..2000);
    let export = restart.export(folder.path().join("all.csv"), &Layout::default());
    assert!(matches!(export, Err(Error::Write { .. })));
    assert!(matches!(restart.flush(), Err(Error::Write { .. })));
    fs::rename(&aside, &path).unwrap();
    restart.flush().unwrap();
    assert_eq!(text(&path), counted_to(2000));
}

#[test]
fn restart_refuses_a_file_that_is_not_its_own() {
    let (_folder, path, trace) = streamed(300);
    let mut restart = restored(&trace);
    drop(trace);
    let other = counted_to(400).replace(",7\n", ",8\n");
    fs::write(&path, &other).unwrap();
    assert!(matches!(restart.flush(), Err(Error::Changed(_))));
    assert_eq!(text(&path), other);
}

#[test]
fn stream_moves_to_another_file_whole_but_not_to_one_in_use() {
    let (folder, path, mut trace) = streamed(300);
    let taken = Trace::default().stream_to(&path);
    assert!(matches!(taken, Err(Error::InUse(_))));
    assert!(trace.stream_to(folder.path().join("run.json")).is_err());
    let moved = folder.path().join("moved.csv");
    trace.stream_to(&moved).unwrap();
    trace.count_through(300..600);
    trace.flush().unwrap();
    assert_eq!(text(&moved), counted_to(600));
}

#[test]
fn export_does_not_take_the_file_of_another_stream() {
    let (_folder, path, mut trace) = streamed(300);
    let export = Trace::default().export(&path, &Layout::default());
    assert!(matches!(export, Err(Error::InUse(_))));
    trace.flush().unwrap();
    assert_eq!(text(&path), counted_to(300));
}

#[test]
#[cfg(unix)]
fn stream_refuses_a_pipe_without_waiting_for_its_reader() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe.csv");
    let mut mkfifo = std::process::Command::new("mkfifo");
    mkfifo.arg(&pipe).status().unwrap();
    let refusal = Trace::default().stream_to(&pipe).unwrap_err();
    assert!(refusal.to_string().ends_with("not a regular file"));
}

/// The files that restarts have left beside a trace, in their order.
fn cuts(folder: &Path) -> Vec<String> {
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let mut cuts: Vec<_> = paths
        .filter(|it| it.to_str().unwrap().contains(".cut-"))
        .collect();
    cuts.sort();
    cuts.iter().map(|cut| text(cut)).collect()
}

fn counted(numbers: std::ops::Range<usize>) -> String {
    let mut trace = Trace::default();
    trace.count_through(numbers);
    trace.csv()
}

#[test]
fn what_a_restart_cuts_off_is_kept_and_serves_a_later_checkpoint() {
    // A cut that would be larger than what stays is the whole of the old file.
    let mut whole = Trace::default();
    whole.count_through(0..300);
    whole.count_through(5000..5010);
    for (kept, kept_next) in [(300..560, counted(5000..5010)), (0..900, whole.csv())] {
        let end = kept.end;
        let (folder, path, mut trace) = streamed(300);
        trace.flush().unwrap();
        let mut early = restored(&trace);
        trace.count_through(300..end);
        let mut late = restored(&trace);
        drop(trace);
        early.count_through(5000..5010);
        drop(early);
        assert_eq!(cuts(folder.path()), [counted(kept.clone())]);
        assert_eq!(late.csv(), counted_to(end));
        late.count_through(end..1000);
        drop(late);
        assert_eq!(text(&path), counted_to(1000));
        assert_eq!(cuts(folder.path()), [counted(kept), kept_next]);
    }
}

#[test]
fn restart_from_before_the_stream_keeps_the_file_that_it_replaces() {
    let mut restart = restored(&Trace::default());
    let (folder, path, trace) = streamed(300);
    drop(trace);
    restart.stream_to(&path).unwrap();
    assert_eq!(text(&path), counted_to(0));
    assert_eq!(cuts(folder.path()), [counted_to(300)]);
}

#[test]
fn rewinding_cuts_for_good_and_only_to_its_own_past() {
    let (folder, path, mut trace) = streamed(300);
    let early = trace.clone();
    trace.count_through(300..900);
    let abandoned = trace.clone();
    trace.rewind(early).unwrap();
    assert_eq!(text(&path), counted_to(300));
    trace.count_through(5000..6000);
    assert!(cuts(folder.path()).is_empty());
    assert!(matches!(trace.rewind(abandoned), Err(Error::Changed(_))));
}

#[test]
fn deleted_file_is_reported_and_its_records_can_be_rescued() {
    let rescues: [fn(&mut Trace, &Path); 2] =
        [|it, path| it.stream_to(path).unwrap(), |it, _| it.detach()];
    for rescue in rescues {
        let (_folder, path, mut trace) = streamed(300);
        fs::remove_file(&path).unwrap();
        trace.count_through(300..900);
        assert!(matches!(trace.flush(), Err(Error::Deleted(_))));
        rescue(&mut trace, &path);
        trace.flush().unwrap();
        assert_eq!(trace.csv(), counted_to(900));
    }
}

#[test]
fn file_that_was_cut_or_added_to_is_reported_and_left_alone() {
    for (other, verb) in [
        (String::new(), "truncated"),
        (counted_to(266) + "x\n", "added to"),
    ] {
        let (_folder, path, mut trace) = streamed(300);
        fs::write(&path, &other).unwrap();
        trace.count_through(300..900);
        assert!(trace.flush().unwrap_err().to_string().contains(verb));
        assert_eq!(text(&path), other);
    }
}

#[test]
fn file_that_is_gone_can_be_replaced_or_given_up_with_a_warning() {
    let remedies: [fn(&mut Trace, &Path); 2] =
        [|it, path| it.stream_to(path).unwrap(), |it, _| it.detach()];
    for remedy in remedies {
        let (_folder, path, trace) = streamed(300);
        let mut restart = restored(&trace);
        drop(trace);
        fs::remove_file(&path).unwrap();
        remedy(&mut restart, &path);
        restart.flush().unwrap();
        let warning = "299,warning,earlier records were lost with run.csv,266\n";
        assert_eq!(restart.csv(), counted(266..300) + warning);
    }
}

#[test]
fn second_rank_reads_the_past_and_writes_nothing() {
    let (folder, path, trace) = streamed(300);
    let [mut first, mut careless, mut second] = [(); 3].map(|()| restored(&trace));
    drop(trace);
    second.detach();
    for rank in [&mut first, &mut careless, &mut second] {
        rank.count_through(300..900);
        assert_eq!(rank.csv(), counted_to(900));
    }
    assert!(matches!(careless.flush(), Err(Error::InUse(_))));
    drop((careless, first));
    second.count_through(900..2000);
    drop(second);
    assert_eq!(text(&path), counted_to(900));
    assert_eq!(cuts(folder.path()), [counted(266..300)]);
}

#[test]
fn refusal_of_a_file_in_use_lasts_until_the_host_streams_again() {
    let (_folder, path, mut first) = streamed(300);
    let [mut freed, mut rewound, mut asked, mut told] = [(); 4].map(|()| restored(&first));
    for rank in [&mut freed, &mut rewound, &mut told] {
        rank.count_through(300..600);
    }
    assert!(matches!(asked.stream_to(&path), Err(Error::InUse(_))));
    first.count_through(300..900);
    drop(first);
    for rank in [&mut freed, &mut asked] {
        rank.count_through(600..3000);
        assert!(matches!(rank.flush(), Err(Error::InUse(_))));
    }
    for past in [rewound.clone(), Trace::default()] {
        assert!(matches!(rewound.rewind(past), Err(Error::InUse(_))));
    }
    drop((freed, rewound, asked));
    assert_eq!(text(&path), counted_to(900));
    told.stream_to(&path).unwrap();
    told.flush().unwrap();
    assert_eq!(text(&path), counted_to(600));
}

#[test]
fn export_works_when_the_cut_cannot_be_made() {
    let folder = tempfile::tempdir().unwrap();
    // The name of a cut would be too long.
    let path = folder.path().join("n".repeat(250) + ".csv");
    let mut trace = Trace::default();
    trace.stream_to(&path).unwrap();
    trace.count_through(0..300);
    let mut restart = restored(&trace);
    trace.count_through(300..900);
    drop(trace);
    restart.count_through(300..600);
    assert!(matches!(restart.flush(), Err(Error::Write { .. })));
    assert_eq!(restart.csv(), counted_to(600));
    assert_eq!(text(&path), counted_to(900));
}

#[test]
fn cuts_have_the_mode_of_their_trace() {
    for end in [310, 2000] {
        let (folder, path, mut trace) = streamed(300);
        let mut restart = restored(&trace);
        trace.count_through(300..end);
        drop(trace);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        restart.flush().unwrap();
        let files = fs::read_dir(folder.path()).unwrap();
        let modes = files.map(|it| it.unwrap().metadata().unwrap().permissions().mode() & 0o777);
        assert_eq!(Vec::from_iter(modes), [0o600; 2]);
    }
}

#[test]
fn failed_rewind_is_reported_until_the_host_streams_or_detaches() {
    let remedies: [fn(&mut Trace, &Path); 2] = [
        |it, path| it.stream_to(path.with_file_name("new.csv")).unwrap(),
        |it, _| it.detach(),
    ];
    for remedy in remedies {
        let (_folder, path, mut trace) = streamed(300);
        let early = trace.clone();
        trace.count_through(300..900);
        fs::write(&path, "").unwrap();
        assert!(matches!(
            trace.rewind(early.clone()),
            Err(Error::Changed(_))
        ));
        assert!(matches!(trace.flush(), Err(Error::Changed(_))));
        trace.clone().flush().unwrap();
        trace.rewind(early).unwrap();
        assert!(matches!(trace.flush(), Err(Error::Changed(_))));
        remedy(&mut trace, &path);
        trace.flush().unwrap();
    }
}
