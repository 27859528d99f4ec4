//! `cuesim convert`.

use super::*;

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
