//! The plan file, as written here and as saved by others.

use super::{csv, load, with_effort};
use crate::plan::{LoadError, Plan};
use crate::testing::Toy;

const SCENARIO: &str = r#"resource r capacity 1
    task "=1+1" duration 1.5
    require "=1+1" r 1
    task "a,\"b\"" duration 1
    option "a,\"b\"" -x
    option_require "a,\"b\"" -x r 1
    task late duration 2
    task_window late 0 1"#;

const PLAN: &str = r#"task,status,option,start,end,reason
'=1+1,placed,,0,1.5,
"a,""b""",placed,'-x,1.5,2.5,
late,infeasible,,,,"its longest window, 0 to 1, is shorter than the 2 that it needs"
"#;

#[test]
fn names_stay_text_in_a_spreadsheet() {
    assert_eq!(csv(&with_effort(0, SCENARIO)), PLAN);
}

#[test]
fn a_saved_plan_reads_back_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plan.csv");
    for seed in 0..30 {
        let plan = with_effort(1, &Toy::mixed(seed, 10).to_string());
        plan.save(&path).unwrap();
        let again = Plan::load(plan.scenario().clone(), &path).unwrap();
        assert_eq!(again.outcomes(), plan.outcomes());
        assert_eq!(again.summary().value, plan.summary().value);
    }
}

#[test]
fn a_plan_does_not_replace_a_trace_that_is_being_streamed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.csv");
    let mut trace = crate::trace::Trace::default();
    trace.stream_to(&path).unwrap();
    let refusal = with_effort(0, SCENARIO).save(&path).unwrap_err();
    assert!(refusal.to_string().ends_with("being streamed to it"));
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let marked = format!("\u{feff}{PLAN}");
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        marked.clone(),
        PLAN.replace('\n', "\r\n"),
        PLAN.replace('\n', "\r"),
        PLAN.replace('\n', "\n\n,,,,,\n"),
        PLAN.trim_end().into(),
        PLAN.replace("placed", " Placed ").replace("task", "TASK"),
        PLAN.replace("1.5", "1.5E+00").replace("'=", "="),
        "sep=;\nend;start;option;status;task;notes\n2,5;1,5;-x;placed;\"a,\"\"b\"\"\";mine\n\
         1,5;0;;placed;=1+1"
            .into(),
        "task\tstatus\toption\tstart\tend\n=1+1\tplaced\t\t0\t1.5\n\
         a,\"b\"\tplaced\t-x\t1.5\t2.5"
            .into(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let shown = String::from_utf8_lossy(&bytes);
        let plan = load(SCENARIO, &bytes).unwrap_or_else(|error| panic!("{error}\n{shown}"));
        assert_eq!(csv(&plan), PLAN);
    }
}

#[test]
fn a_title_above_the_header_is_passed_over() {
    let titles = [
        "Night shift\n",
        "Night shift,,,,,\n\n# saved: 1 May; by me\tfor you\n",
        "\u{feff}sep=,\n\"Two\nlines\",\n",
        "The 5\" dish\n",
        "task,task,,start,start\n",
        "Filter,placed\n",
    ];
    for title in titles {
        let plan = load(SCENARIO, format!("{title}{PLAN}")).unwrap();
        assert_eq!(csv(&plan), PLAN, "{title}");
        let line = title.lines().count() + 4;
        let error = load(SCENARIO, format!("{title}{}", PLAN.replace("late", "x"))).unwrap_err();
        assert!(
            error
                .to_string()
                .contains(&format!("line {line}: the scenario has no task"))
        );
    }
    let semicolons = "Plan, final\ntask;status;start;end\n=1+1;placed;0;1,5";
    let plan = load(SCENARIO, semicolons).unwrap();
    assert_eq!(super::rows(&plan)[0], "'=1+1,placed,,0,1.5,");
}

#[test]
fn a_task_sorted_above_the_header_is_not_taken_for_a_title() {
    let mut lines: Vec<_> = PLAN.lines().collect();
    lines.swap(0, 1);
    let error = load(SCENARIO, lines.join("\n")).unwrap_err().to_string();
    assert!(error.ends_with(":1: this row belongs below the header, which is on line 2"));
}

#[test]
fn a_bad_plan_file_is_refused_with_its_line_and_cause() {
    let cases = [
        (
            "status,",
            "state,",
            ":1: the header must name the columns task, status, start and end, but this row lacks status",
        ),
        ("reason", "End", ":1: two columns are named end"),
        ("1,placed", "1,done", ":2: the status is \"done\""),
        (
            ",0,1.5",
            ",,1.5",
            ":2: the task is placed, but its start is empty",
        ),
        (",0,1.5,", ",0,1,5,", ":2: the row has more cells"),
        (",0,1.5,", ",0,1.5,\"note", ":2: a quote is never closed"),
        ("needs\"", "needs", ":4: a quote is never closed"),
        (",0,1.5", ",0,soon", ":2: the end \"soon\""),
        (
            "late,",
            "lat,",
            "line 4: the scenario has no task \"lat\"; did you mean \"late\"?",
        ),
        (
            "late,",
            "=1+1,",
            "line 4: task =1+1 has a row already, on line 2",
        ),
        (
            "'-x",
            "",
            "line 3: task a,\"b\" is placed, but none of its options",
        ),
        ("'-x", "y", "line 3: task a,\"b\" has no option \"y\""),
        (
            ",0,1.5",
            ",0,1",
            "line 2: task =1+1 lasts 1, but must last 1.5",
        ),
        (
            "1.5,2.5",
            "1,2",
            "line 3: task a,\"b\" takes the load on r to 2 at 1",
        ),
    ];
    for (good, bad, expected) in cases {
        let error = load(SCENARIO, PLAN.replacen(good, bad, 1)).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn a_file_of_endless_faults_is_given_up_on() {
    let rows = "nobody,deferred,,,,\n".repeat(5000);
    let Err(LoadError::Invalid { faults, .. }) = load(SCENARIO, format!("{PLAN}{rows}")) else {
        panic!("unknown tasks were accepted");
    };
    assert_eq!(faults.len(), 1000);
}

#[test]
fn a_false_claim_of_infeasibility_is_not_kept() {
    let file = "task,status,start,end,reason\na,infeasible,,,no way";
    let plan = load("task a duration 1", file).unwrap();
    assert_eq!(
        super::rows(&plan),
        ["a,deferred,,,,\"it was left out, but would fit at 0\""]
    );
}
