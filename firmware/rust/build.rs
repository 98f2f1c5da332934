//! Compiles the C library beside this folder, and sizes the storage for its structs.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

/// Room for each struct on any CPU, in 64-bit words. layout.c checks it.
const ROOM: [(&str, usize); 4] = [("device", 40), ("job", 100), ("key", 13), ("hedge", 4)];

fn main() {
    let mut build = cc::Build::new();
    build.include("../include").file("layout.c");
    let mut folders = vec!["../src"];
    if env::var_os("CARGO_FEATURE_SOFTWARE").is_some() {
        folders.push("../src/software");
    }
    for folder in folders {
        let entries = fs::read_dir(folder).expect("the crate must stay in the driver's folder");
        let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        files.retain(|file| file.extension().is_some_and(|suffix| suffix == "c"));
        files.sort();
        build.files(files);
    }

    let mut constants = String::new();
    for (name, words) in ROOM {
        build.define(&format!("WORDS_{name}"), words.to_string().as_str());
        writeln!(
            constants,
            "pub const {}: usize = {words};",
            name.to_uppercase()
        )
        .unwrap();
    }
    let output = env::var_os("OUT_DIR").unwrap();
    fs::write(Path::new(&output).join("room.rs"), constants).unwrap();
    build.compile("octacurve");
    for path in ["../src", "../include", "layout.c"] {
        println!("cargo::rerun-if-changed={path}");
    }
}
