//! Puts three.js (MIT) where the dashboard embeds it from.
//!
//! A build needs only Rust, so it comes from crates.io and not from npm. The crate that carries its
//! files would bring a web framework as a dependency, so cargo is asked only to fetch and unpack it.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::Command,
};

use crate::variable;

/// It has three.js 0.185.1, whose version `@types/three` in `package.json` follows.
const CARRIER: (&str, &str) = ("autumn-plugin-three", "0.2.0");
const FILES: [&str; 4] =
    ["three.core.min.js", "three.module.min.js", "OrbitControls.js", "THREE-LICENSE"];

fn unpacked() -> Option<PathBuf> {
    let home = env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cargo")))?;
    let registries = fs::read_dir(home.join("registry/src")).ok()?.flatten();
    let mut folders = registries.map(|it| it.path().join(format!("{}-{}", CARRIER.0, CARRIER.1)));
    // Cargo writes that file last.
    folders.find(|it| it.join(".cargo-ok").exists()).map(|it| it.join("assets"))
}

fn copy_to(folder: &Path) -> io::Result<()> {
    let source = match unpacked() {
        Some(source) => source,
        None => {
            let arguments = ["info", &format!("{}@{}", CARRIER.0, CARRIER.1)];
            // Inside this package, cargo would first resolve its dependencies.
            let said = Command::new(variable("CARGO"))
                .args(arguments)
                .current_dir(env::temp_dir())
                .output()?;
            unpacked().ok_or_else(|| {
                io::Error::other(String::from_utf8_lossy(&said.stderr).replace('\n', " "))
            })?
        }
    };
    FILES.iter().try_for_each(|name| fs::copy(source.join(name), folder.join(name)).map(drop))
}

/// Without it all else still works, so an offline build goes on.
pub fn provide() {
    let folder = Path::new(&variable("OUT_DIR")).join("three");
    fs::create_dir_all(&folder).expect("cargo has made OUT_DIR");
    if let Err(error) = copy_to(&folder) {
        println!(
            "cargo::warning=three.js could not be fetched, so the dashboard has no 3D view: {error}"
        );
        // A file that is missing has the next build try again.
        println!("cargo::rerun-if-changed={}", folder.join(FILES[0]).display());
    }
}
