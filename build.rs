//! On Linux, lays the binary out so that less of it is read into memory.

use std::{env, fs, path::Path, process::Command};

/// Libraries that a server may never call, as their names stand in a symbol.
const OPTIONAL: &str = "rmcp jsonschema referencing regex sqlx_postgres redis html5ever htmd \
    rustyline rustls webpki ZN2h2 rquickjs reqwest";

/// The first to load `DT_RELR`.
const GLIBC: (u32, u32) = (2, 36);

fn glibc_version() -> Option<(u32, u32)> {
    let printed = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout;
    let mut numbers = str::from_utf8(&printed).ok()?.trim().strip_prefix("glibc ")?.split('.');
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// The kernel maps code 64 KiB at a time, so code that lies between used functions is resident too.
fn group_optional_code() {
    let sections: String =
        OPTIONAL.split_whitespace().map(|it| format!("*(.text.*{it}*) ")).collect();
    let path = Path::new(&variable("OUT_DIR")).join("optional.ld");
    let script = format!("SECTIONS {{ .text.optional : {{ {sections}}} }} INSERT AFTER .text;");
    fs::write(&path, script).expect("cargo has made OUT_DIR");
    println!("cargo::rustc-link-arg-bins=-T{}", path.display());
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if variable("HOST") != variable("TARGET") || !variable("TARGET").ends_with("-linux-gnu") {
        return;
    }
    if glibc_version() >= Some(GLIBC) {
        // Unpacked, the relocations are nearly 1 MiB, all of which each start reads.
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
    // mold and gold do not take such a script.
    let has_usual_linker = variable("RUSTC_LINKER").is_empty()
        && !variable("CARGO_ENCODED_RUSTFLAGS").contains("link");
    if variable("PROFILE") == "release" && has_usual_linker {
        group_optional_code();
    }
}
