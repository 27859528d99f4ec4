//! Generates `cuesim.h` from `src/ffi` into `OUT_DIR`. A test compares it with the committed copy.

use std::{env, error::Error, fs, path::Path};

const WIDTH: usize = 100;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/ffi");
    println!("cargo::rerun-if-changed=cbindgen.toml");
    // The C test harness asks `cc` for a compiler, and Cargo tells only build scripts the target.
    println!("cargo::rustc-env=CUESIM_TARGET={}", env::var("TARGET")?);

    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("cbindgen.toml")?)
        .with_src("src/ffi/mod.rs")
        .generate()?
        .write(&mut header);
    let path = Path::new(&env::var("OUT_DIR")?).join("cuesim.h");
    Ok(fs::write(path, tidy(&String::from_utf8(header)?))?)
}

/// The header is the reference manual, so it is laid out as a person would write it.
fn tidy(header: &str) -> String {
    let header = spell_out_pointers(header)
        .replace("char* ", "char *")
        .replace(" * # Safety\n", "");
    let mut lines: Vec<String> = Vec::new();
    for line in header.lines() {
        let line = match line {
            _ if line.starts_with("typedef struct") => line.to_owned(),
            _ => line.replace("struct cuesim_", "cuesim_"),
        };
        if let [.., opening, text] = &mut lines[..]
            && (opening.trim(), line.trim()) == ("/**", "*/")
            && text.len() + " */".len() < WIDTH
        {
            *opening = format!("{opening}{} */", &text.trim()[1..]);
            lines.pop();
        } else if line.ends_with(");") && !line.starts_with(' ') {
            lines.push(wrap_parameters(&line));
        } else {
            lines.push(line);
        }
    }
    lines.join("\n") + "\n"
}

/// cbindgen gives each `Out<T>` and `In<T>` a typedef. C programmers expect the pointer itself.
fn spell_out_pointers(header: &str) -> String {
    let mut pointers = Vec::new();
    let paragraphs = header.split_inclusive("\n\n").filter(|paragraph| {
        let last = paragraph.trim_end().lines().last().unwrap_or_default();
        let definition = last
            .strip_prefix("typedef ")
            .and_then(|it| it.strip_suffix(';'));
        let found = definition.and_then(|it| it.rsplit_once('*'));
        let found = found.filter(|(_, name)| name.starts_with("Out_") || name.starts_with("In_"));
        pointers.extend(found);
        found.is_none()
    });
    let rest: String = paragraphs.collect();
    pointers.iter().fold(rest, |header, (pointee, name)| {
        header.replace(&format!("{name} "), &format!("{pointee}*"))
    })
}

/// Fills each line of a prototype, and goes on under its first parameter.
fn wrap_parameters(prototype: &str) -> String {
    // `(*` opens the name of a function pointer, not a list.
    let opening = prototype.replace("(*", "  ").find('(');
    let indent = opening.map_or(0, |column| column + 1);
    let mut wrapped = String::new();
    let mut column = 0;
    for parameter in prototype.split_inclusive(", ") {
        if column > 0 && column + parameter.trim_end().len() > WIDTH {
            wrapped = format!("{}\n{:indent$}", wrapped.trim_end(), "");
            column = indent;
        }
        wrapped += parameter;
        column += parameter.len();
    }
    wrapped
}
