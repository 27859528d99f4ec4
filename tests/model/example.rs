use std::{fs, path::Path, process::Command};

use super::Tested;

/// The programs in C, C++ and Fortran are held to the same two files.
#[test]
fn machine_shop_prints_and_traces_what_the_other_languages_do() -> Tested {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir()?);
    let run = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--example", "machine_shop"])
        .arg("--manifest-path")
        .arg(root.join("Cargo.toml"))
        .current_dir(&folder)
        .output()?;
    assert!(run.status.success(), "{run:?}");
    let expected = |name| fs::read_to_string(root.join("examples/machine_shop").join(name));
    assert_eq!(String::from_utf8(run.stdout)?, expected("expected.txt")?);
    let trace = fs::read_to_string(folder.path().join("shop.csv"))?;
    assert_eq!(trace, expected("expected.shop.csv")?);
    Ok(())
}
