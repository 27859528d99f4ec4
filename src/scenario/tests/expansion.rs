//! Blocks, tables and includes, against the statements that they stand for.

use super::{errors, parse};
use crate::scenario::{ReadError, Scenario};

const PASSES: &str = "Craft,Site,Start Time,Length\nA,Kiruna,0,1.5\nB,\"Troll #2\",10,2\nA,Kiruna,20,3\nA,Troll #2,30,4\n";

const EACH_PASS: &str = "each p in passes.csv
    task {p.Craft}_{p} duration {p.Length}
    task_window {p.Craft}_{p} \"{p.Start Time}\" inf
    attribute {p.Craft}_{p} site {p.Site}
end";

/// Loads `text` from a folder that has these files too. Errors lose the folder's name.
pub(super) fn load(text: &str, files: &[(&str, &str)]) -> Result<Scenario, Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files.iter().chain([&("main.scn", text)]) {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let lines = |error: ReadError| {
        let text = error
            .to_string()
            .replace(&format!("{}/", folder.path().display()), "");
        text.lines().map(String::from).collect()
    };
    Scenario::load(folder.path().join("main.scn")).map_err(lines)
}

fn with_table(text: &str, table: &str) -> Result<Scenario, Vec<String>> {
    load(text, &[("passes.csv", table)])
}

fn names(scenario: &Scenario) -> String {
    Vec::from_iter(scenario.task_ids().map(|it| scenario.task_name(it))).join(" ")
}

#[test]
fn a_block_is_read_once_for_each_row() {
    let rows = [
        ("A_1", "1.5", 0, "Kiruna"),
        ("B_2", "2", 10, "Troll #2"),
        ("A_3", "3", 20, "Kiruna"),
        ("A_4", "4", 30, "Troll #2"),
    ];
    let plain = rows.map(|(task, length, start, site)| {
        format!("task {task} duration {length}\ntask_window {task} {start} inf\nattribute {task} site \"{site}\"\n")
    });
    assert_eq!(
        with_table(EACH_PASS, PASSES).unwrap(),
        parse(&plain.concat())
    );
}

#[test]
fn a_table_reads_alike_however_it_was_saved() {
    let clean = with_table(EACH_PASS, PASSES).unwrap();
    for table in [
        PASSES.replace(',', ";").replace("1.5", "1,5"),
        PASSES.replace(',', "\t").replace('\n', "\r\n"),
        format!("\u{feff}Passes of week 9,,,\nmade,today\n\n{PASSES},,,\n"),
        PASSES
            .replace("Craft,Site,Start Time", " craft ,SITE,start time ")
            .replace(",20,", ", 20 ,"),
        format!("sep=;\n{}", PASSES.replace(',', ";").replace('\n', ";;\n")),
    ] {
        assert_eq!(with_table(EACH_PASS, &table).unwrap(), clean, "{table}");
    }
}

#[test]
fn a_table_that_may_not_be_what_was_meant_is_warned_of() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("main.scn");
    let block = EACH_PASS.replace("passes.csv", "passes.csv where Site Troll");
    std::fs::write(&path, format!("epoch 2027-03-01T00:00\n{block}")).unwrap();
    for (starts, site, expected) in [
        (
            "46447.25 2027-03-02T00:00 46448",
            "Troll",
            "main.scn:4:31: `46447.25` is read as a time from the epoch, but may be a spreadsheet's count of days",
        ),
        ("46447.25 90000", "Troll", ""),
        (
            "07:10:12 23:00:00",
            "Troll",
            "may be a date that has lost its day",
        ),
        ("07:10:12 25:00:00", "Troll", ""),
        ("0", "Trol", "main.scn:2:1: this block keeps no row of"),
        ("", "Troll", "has no rows below its header"),
    ] {
        let rows = String::from_iter(
            starts
                .split_whitespace()
                .map(|it| format!("A,{site},{it},1\n")),
        );
        let table = format!("Craft,Site,Start Time,Length\n{rows}");
        std::fs::write(folder.path().join("passes.csv"), table).unwrap();
        let mut warnings = Vec::new();
        Scenario::load_with(&path, |it| warnings.push(it.to_owned())).unwrap();
        assert_eq!(
            warnings.len(),
            usize::from(!expected.is_empty()),
            "{warnings:?}"
        );
        assert!(warnings.concat().contains(expected), "{warnings:?}");
    }
}

#[test]
fn only_quotes_that_no_heading_needs_make_a_cell_text() {
    let block = "each x in passes.csv\n task a duration 1
        attribute a roll \"{x.Roll (deg)}\"\n attribute a code \"{x.Code}\"\n end";
    let expected = "task a duration 1\n attribute a roll -36.1\n attribute a code \"007\"";
    assert_eq!(
        with_table(block, "Roll (deg),Code\n-36.1,007").unwrap(),
        parse(expected)
    );
}

#[test]
fn blocks_nest_and_choose_their_rows() {
    let text = "each c in passes.csv distinct Craft
          each s in passes.csv distinct Site where Craft {c.Craft}
            each p in passes.csv where Site {s.Site} where craft {c.Craft}
              task {c}.{s}.{p}:{p.Length} duration 1
            end
          end
        END # of the craft
        task {plain} duration 1";
    assert_eq!(
        names(&with_table(text, PASSES).unwrap()),
        "1.1.1:1.5 1.1.2:3 1.2.1:4 2.1.1:2 {plain}"
    );
}

#[test]
fn periods_are_exact_and_cut_at_both_ends() {
    let windows = |each: &str| {
        let text = format!(
            "resource r capacity 1\neach p every {each}\n task {{p.start}}..{{p.end}} duration 0\n window r {{p.start}} {{p.end}}\nend\nepoch 2027-03-01T00:00"
        );
        let scenario = parse(&text);
        (
            names(&scenario),
            (*scenario.resources)[0]
                .windows
                .first()
                .map(|it| it.start.to_string()),
        )
    };
    assert_eq!(
        windows("0.1 from 0.1 to 0.35").0,
        "0.1..0.2 0.2..0.3 0.3..0.35"
    );
    assert_eq!(
        windows("1d from 6h to 2027-03-02T10:00 for 8h").0,
        "21600..50400 108000..122400"
    );
    assert_eq!(
        windows("1h from 2027-02-28T22:30 to 1800"),
        ("-5400..-1800 -1800..1800".into(), Some("0".into()))
    );
    assert_eq!(windows("1 from 5 to 5"), (String::new(), None));
}

#[test]
fn a_cell_may_be_any_value_and_nothing_else() {
    let table = "a,b,c,d,e\nTRUE,inf,# {x.a},duration,2027-03-01 00:00\n";
    let values = "each x in passes.csv
        task {x.c} duration 1\n task_mandatory {x.c} {x.a}\n task_window {x.c} {x.e} {x.b}\n epoch {x.e}\n scenario week of {x.e}
        end";
    let expected = "scenario week of 2027-03-01 00:00\n epoch 2027-03-01T00:00
        task \"# {x.a}\" duration 1\n task_mandatory \"# {x.a}\" true\n task_window \"# {x.a}\" 0 inf";
    assert_eq!(with_table(values, table).unwrap(), parse(expected));
    for (line, cause) in [
        ("{x.d} a", "not a statement"),
        ("task a {x.d} 1", "not a field's name"),
        (
            "each y in passes.csv distinct {x.d}\nend",
            "not a column's name",
        ),
    ] {
        let errors = with_table(&format!("each x in passes.csv\n{line}\nend"), table).unwrap_err();
        assert!(errors.len() == 1 && errors[0].contains(cause), "{errors:?}");
    }
}

#[test]
fn an_error_names_the_line_and_the_cell() {
    for (from, to, expected) in [
        (
            ",20,",
            ",soon,",
            "main.scn:3:31: start `soon` is not a number (passes.csv, row 4, column `Start Time`)",
        ),
        (
            ",20,3",
            ",20",
            "main.scn:2:33: the cell is empty (passes.csv, row 4, column `Length`)",
        ),
        (
            ",3\n",
            ",-3\n",
            "main.scn:2:33: duration must be zero or more, not -3 (passes.csv, row 4, column `Length`)",
        ),
        (
            "Length",
            "Lenght",
            "main.scn:2:33: passes.csv has no column `Length`; did you mean `Lenght`?",
        ),
        (
            "Length",
            "Length (s)",
            "main.scn:2:33: passes.csv has no column `Length`; did you mean `Length (s)`?",
        ),
        (
            "Length",
            "Length,length",
            "main.scn:1:11: passes.csv, row 1: two columns are named Length",
        ),
        (
            "1.5",
            "1,5",
            "main.scn:1:11: passes.csv, row 2: it has more cells than the header; a cell with a comma in it needs quotes",
        ),
        (
            "Craft",
            "C,Kiruna,5,1\nCraft",
            "main.scn:1:11: passes.csv, row 1: this row belongs below the header, which is on line 2",
        ),
    ] {
        assert_eq!(
            with_table(EACH_PASS, &PASSES.replacen(from, to, 1)).unwrap_err(),
            [expected]
        );
    }
}

#[test]
fn a_mistake_in_a_block_is_not_reported_for_every_row() {
    let block = |line: &str| {
        errors(Scenario::parse(&format!(
            "each i every 1 from 0 to 2000\ntask t{{i}} duration 1\n{line}\nend"
        )))
    };
    assert_eq!(
        block("require t{i} dish 1"),
        ["3:14: unknown resource `dish` (period 1 of `i`)"]
    );
    assert_eq!(block("task_priority x{i} 1").len(), 10);
}

#[test]
fn a_malformed_block_is_refused_with_its_cause() {
    for (text, expected) in [
        ("each i every 1 from 0 to 2", "1:1: this block has no `end`"),
        ("end", "1:1: this `end` has no `each`"),
        (
            "each i every 0 from 0 to 2\nend",
            "1:14: period must be above zero, not 0",
        ),
        (
            "each i every 1 from 0 to inf\nend",
            "1:26: end `inf` is not a finite number",
        ),
        ("each i every 1 from 0\nend", "1:22: `to` is missing"),
        (
            "each day every 1 from 0 to 2\ntask {dya} duration 1\nend",
            "2:6: no block here is named `dya`; did you mean `day`?",
        ),
        (
            "each i every 1 from 0 to 2\ntask {i.a b} duration 1\nend",
            "2:6: this `{` is never closed; a placeholder with a space in it needs quotes",
        ),
        (
            "each i every 1 from 0 to 2\neach i every 1 from 0 to 2\nend\nend",
            "2:6: an outer block is named `i` too",
        ),
        (
            "each i in t.csv\nend",
            "1:11: only a scenario that is loaded from a file may read other files",
        ),
        (
            "include t.scn",
            "1:9: only a scenario that is loaded from a file may read other files",
        ),
    ] {
        assert_eq!(errors(Scenario::parse(text)), [expected]);
    }
}

#[test]
fn includes_are_relative_and_their_braces_ordinary() {
    let files = [
        (
            "parts/a.scn",
            "epoch 2027-03-01T00:00\ninclude b.scn\neach r in t.csv\ntask {r.name} duration 1\nend",
        ),
        ("parts/b.scn", "task {i} duration 1\nrequire {i} late 1"),
        ("parts/t.csv", "name\nfrom_table"),
    ];
    let text = "horizon 2027-03-02T00:00\neach i every 1 from 0 to 1\ninclude parts/a.scn\nend\nresource late capacity 1";
    let scenario = load(text, &files).unwrap();
    assert_eq!(
        (&*names(&scenario), scenario.horizon()),
        ("{i} from_table", Some(86_400.into()))
    );
    let inputs = Vec::from_iter(scenario.inputs().iter().map(|it| it.file_name().unwrap()));
    assert_eq!(inputs, ["a.scn", "b.scn", "t.csv"]);
}

#[test]
fn an_error_in_an_included_file_names_that_file() {
    let errors = load("include a.scn\ntask b", &[("a.scn", "\ntask a duration x")]).unwrap_err();
    assert_eq!(
        errors,
        [
            "main.scn:2:7: `duration` is missing",
            "a.scn:2:17: duration `x` is not a number"
        ]
    );
    let errors = load("include a.scn", &[("a.scn", "include ./main.scn")]).unwrap_err();
    assert_eq!(
        errors,
        ["a.scn:1:9: the includes form a cycle: `./main.scn` is being read already"]
    );
    let errors = load("include none.scn\nrequire a r 1", &[]).unwrap_err();
    assert!(errors.len() == 1 && errors[0].starts_with("main.scn:1:9: cannot read none.scn"));
}

#[test]
fn the_limits_are_met_before_anything_is_built() {
    let endless = "each i every 1 from 0 to 1e4\neach j every 1e-9 from 0 to 1\nend\nend";
    assert!(
        errors(Scenario::parse(endless))
            .concat()
            .contains("expands to more than the limit")
    );
    let deep = String::from_iter((0..40).map(|it| format!("each n{it} every 1 from 0 to 1\n")));
    assert!(
        errors(Scenario::parse(&deep))
            .concat()
            .ends_with("deeper than the limit of 32")
    );
}

#[test]
fn an_added_block_cannot_redefine_a_task() {
    let scenario = parse("task t2 duration 1");
    let block = |end| format!("each i every 1 from 0 to {end}\n task t{{i}} duration 1\n end");
    assert!(scenario.try_adding(&block(1)).unwrap().is_some());
    assert!(scenario.try_adding(&block(2)).is_err());
}
