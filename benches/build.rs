//! Blocks per command and planning time, for the examples and for programs of growing size.
//!
//! Planning is running the program and merging its cells. Each time is the median of five runs.

use std::{fs, process::Command};

fn ball(radius: u32) -> String {
    format!(
        "const r = {radius};
        for (let x = -r; x <= r; x++) for (let y = -r; y <= r; y++) for (let z = -r; z <= r; z++)
            if (x * x + y * y + z * z <= r * r) block(x, y, z, 'stone');"
    )
}

fn measure(name: &str, program: &str) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("it.js"), program).unwrap();
    fs::write(folder.path().join("config.json"), r#"{"language": "en"}"#).unwrap();
    let mut runs: Vec<Vec<u64>> = (0..5)
        .map(|_| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_mcbe-agent"));
            let output = command
                .current_dir(&folder)
                .args(["build", "it.js", "-o", "it.mcstructure"])
                .output()
                .unwrap();
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stdout)
                .unwrap()
                .split(' ')
                .filter_map(|it| it.parse().ok())
                .collect()
        })
        .collect();
    runs.sort_by_key(|it| it[2]);
    let [blocks, commands, milliseconds, ..] = runs[2][..] else { panic!("{runs:?}") };
    println!(
        "{name:14} {blocks:>8} blocks {commands:>7} commands {:>8.1} each {milliseconds:>5} ms",
        blocks as f64 / commands as f64
    );
}

fn main() {
    for name in ["cottage", "lighthouse", "castle"] {
        measure(name, &fs::read_to_string(format!("examples/builds/{name}.js")).unwrap());
    }
    for radius in [20, 29, 62, 79] {
        measure(&format!("ball {radius}"), &ball(radius));
    }
    for height in [10, 100] {
        measure(&format!("box {height}"), &format!("box(1, 1, 1, 100, {height}, 100, 'stone')"));
        measure(
            &format!("noise {height}"),
            &format!("box(1, 1, 1, 100, {height}, 100, mix(['stone', 'dirt', 'glass']))"),
        );
    }
}
