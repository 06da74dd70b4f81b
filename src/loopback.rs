//! Windows keeps Store apps from reaching `localhost`, until an administrator exempts them.

use std::{env, path::PathBuf};

use tokio::process::Command;

use crate::model::{Result, failure};

/// The editions that are such apps, by their package family.
const FAMILIES: [&str; 3] = [
    "Microsoft.MinecraftUWP_8wekyb3d8bbwe",
    "Microsoft.MinecraftWindowsBeta_8wekyb3d8bbwe",
    "Microsoft.MinecraftEducationEdition_8wekyb3d8bbwe",
];
/// From 1.21.120 the first two are ordinary programs, which keep their data in these folders.
const SUCCESSORS: [&str; 2] = ["Minecraft Bedrock", "Minecraft Bedrock Preview"];

fn under(variable: &str, path: &str) -> Option<PathBuf> {
    Some(PathBuf::from(env::var_os(variable)?).join(path))
}

fn tool() -> Option<PathBuf> {
    under("SystemRoot", "System32/CheckNetIsolation.exe")
}

fn installed() -> Vec<&'static str> {
    let exists = |variable, path: &str| under(variable, path).is_some_and(|it| it.is_dir());
    let is_store_app = |&(place, family): &(usize, &str)| {
        exists("LOCALAPPDATA", &format!("Packages/{family}"))
            && !SUCCESSORS.get(place).is_some_and(|it| exists("APPDATA", it))
    };
    FAMILIES.into_iter().enumerate().filter(is_store_app).map(|it| it.1).collect()
}

/// The installed editions that are not exempt. There are none where that cannot be told.
async fn blocked() -> Vec<&'static str> {
    let mut families = installed();
    let Some(tool) = tool().filter(|_| !families.is_empty()) else { return Vec::new() };
    let listing = Command::new(tool).args(["LoopbackExempt", "-s"]).output().await;
    let Some(listing) = listing.ok().filter(|it| it.status.success()) else { return Vec::new() };
    // The list is in the system's language and code page, but the names in it are ASCII.
    let exempt = String::from_utf8_lossy(&listing.stdout).to_lowercase();
    families.retain(|it| !exempt.contains(&it.to_lowercase()));
    families
}

pub async fn is_blocked() -> bool {
    !blocked().await.is_empty()
}

/// Has Windows ask for an administrator's consent, and then looks whether that helped.
pub async fn lift_block() -> Result<()> {
    for family in blocked().await {
        let _ = tokio::task::spawn_blocking(move || exempt(family)).await;
    }
    match blocked().await.first() {
        Some(family) => Err(failure!(Setup, "loopback-still-blocked", family = family)),
        None => Ok(()),
    }
}

#[cfg(windows)]
fn exempt(family: &str) -> Option<std::process::ExitStatus> {
    let arguments = ["LoopbackExempt", "-a", &format!("-n={family}")];
    runas::Command::new(tool()?).args(&arguments).show(false).status().ok()
}

#[cfg(not(windows))]
fn exempt(_family: &str) {}
