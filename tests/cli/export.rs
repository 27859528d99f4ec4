//! `cuesim export`, as far as it can be judged without an importer. `bindings/fmi/tests` has the rest.

use std::fs::{self, File};
use std::io::read_to_string;
use std::process::Command;

use super::{Folder, assert_has, printed};

fn member(folder: &Folder, archive: &str, name: &str) -> String {
    let file = File::open(folder.0.path().join(archive)).unwrap();
    let mut archive = zip::ZipArchive::new(file).unwrap();
    read_to_string(archive.by_name(name).unwrap()).unwrap()
}

#[test]
fn command_that_cargo_built_exports_the_given_plan_and_the_chosen_outputs() {
    let folder = Folder::new();
    folder.write("mine.csv", "task,status,start,end\nlong,placed,2,7\n");
    let arguments = "export pass.scn -o 1-pass.fmu --fmi 3 --plan mine.csv --outputs *.load,l?ng.*";
    let (out, _) = folder.cuesim(arguments, 0);
    assert_has(&out, "FMI 3.0, with 2 outputs and 1 input\n");
    let plan = member(&folder, "1-pass.fmu", "resources/plan.csv");
    assert_has(&plan, "long,placed,,2,7,\nearly,deferred");
    let description = member(&folder, "1-pass.fmu", "modelDescription.xml");
    assert_has(&description, r#"modelIdentifier="fmu_1_pass""#);
    assert_has(&description, r#"startTime="1000.0" stopTime="1007.0""#);
    assert_has(&description, r#""long.running""#);
    assert!(!description.contains("early.running"));
}

#[test]
fn list_of_outputs_may_have_spaces_after_its_commas() {
    let folder = Folder::new();
    let mut command = folder.command("export pass.scn -o pass.fmu --outputs");
    let output = command.arg("dish.load, long.running").output().unwrap();
    assert_has(&super::printed(output, 0).0, "with 2 outputs");
}

#[test]
fn export_that_is_refused_writes_nothing() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("-o pass.zip", "the name must end in .fmu"),
        ("-o missing/pass.fmu", "its folder does not exist"),
        ("-o pass.fmu --fmi 1", "possible values: 2, 3"),
        ("-o pass.fmu --outputs dish.lode", "matches `dish.lode`"),
        ("-o pass.fmu --outputs dish.out", "matches `dish.out`"),
    ] {
        let (_, err) = folder.cuesim(&format!("export pass.scn {arguments}"), 2);
        assert_has(&err, cause);
        assert_eq!(folder.file_count(), 1);
    }
}

#[test]
fn command_without_its_binaries_says_where_to_get_one_that_has_them() {
    let folder = Folder::new();
    // A link, since a file that a test has just written may be too busy to run.
    let alone = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = alone.path().join("cuesim");
    fs::hard_link(env!("CARGO_BIN_EXE_cuesim"), &program).unwrap();
    let mut command = Command::new(program);
    command.args(["export", "pass.scn", "-o", "pass.fmu"]);
    let (_, err) = printed(command.current_dir(&folder.0).output().unwrap(), 2);
    assert_has(&err, "lib/cuesim/fmi/fmi2.so");
    assert_has(&err, "`make install`");
    assert_eq!(folder.file_count(), 1);
}
