//! What the build needs besides the source.

mod layout;
mod three;

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

fn main() {
    println!("cargo::rerun-if-changed=build");
    three::provide();
    layout::arrange();
}
