//! On Linux, lays the binary out so that less of it is read into memory.

use std::{fs, path::Path, process::Command};

use crate::variable;

/// The first to load `DT_RELR`.
const GLIBC: (u32, u32) = (2, 36);

fn glibc_version() -> Option<(u32, u32)> {
    let printed = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout;
    let mut numbers = str::from_utf8(&printed).ok()?.trim().strip_prefix("glibc ")?.split('.');
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
}

/// The kernel maps code 64 KiB at a time, so code that lies between used functions is resident too.
/// A list that has gone stale costs only memory.
fn group_hot_code() {
    // `startup` has the constructors by which tools and commands declare themselves.
    let names = include_str!("hot-code.txt").lines().skip(1).chain(["startup"]);
    let sections: String = names.map(|it| format!(".text.{it}* .text.unlikely.{it}* ")).collect();
    let path = Path::new(&variable("OUT_DIR")).join("hot.ld");
    let script = format!("SECTIONS {{ .text.hot : {{ *({sections}) }} }} INSERT AFTER .text;");
    fs::write(&path, script).expect("cargo has made OUT_DIR");
    println!("cargo::rustc-link-arg-bins=-T{}", path.display());
}

/// A file that is written in one piece stays cached in pieces of megabytes, and the kernel maps those
/// whole, which would undo the grouping until the cache is dropped. Only lld has this option.
fn write_by_pages() {
    let (option, probe) =
        ("-Wl,--mmap-output-file", Path::new(&variable("OUT_DIR")).join("probe.rs"));
    fs::write(&probe, "fn main() {}").expect("cargo has made OUT_DIR");
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(&probe).arg("-o").arg(probe.with_extension("")).arg(format!("-Clink-arg={option}"));
    if rustc.output().is_ok_and(|it| it.status.success()) {
        println!("cargo::rustc-link-arg-bins={option}");
    }
}

pub fn arrange() {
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
        group_hot_code();
        write_by_pages();
    }
}
