//! The server as our child. A shell script has its console.

use super::rig::*;
use crate::support::*;

const CONSOLE: &str = r#"
echo "[T INFO] Server started. $LD_LIBRARY_PATH $SOME_KEY"; echo "[T INFO] Server started."
while IFS= read -r line; do
    case "$line" in
        stop) echo "[T INFO] Stopping server..."; sleep 1; echo "Quit correctly" && touch saved; exit 0 ;;
        crash) printf 'last words' >&2; exit 3 ;;
        scriptevent*|"") ;;
        *) echo "heard $line" ;;
    esac
done
"#;

async fn running(script: &str) -> (Folder, tokio::process::Child) {
    let folder = server_folder(script, "level-name=Hill Farm\n");
    Stage::configure(&folder, json!({})).await;
    let bds = bds_command(&folder, &["--yes"])
        .env("SOME_KEY", "a secret of ours")
        .process_group(0)
        .spawn()
        .unwrap();
    has(&folder, "stdout.txt", "[T INFO]").await;
    (folder, bds)
}

#[tokio::test]
async fn a_signal_or_a_typed_stop_waits_for_the_save() {
    for ending in ["TERM", "INT", "stop"] {
        let (folder, mut bds) = running(CONSOLE).await;
        type_in(&mut bds, "say 你好").await;
        has(&folder, "stdout.txt", "heard say 你好").await;
        // A terminal sends Ctrl-C to the whole group, and a service has no stdin.
        match ending {
            "stop" => type_in(&mut bds, "stop").await,
            _ => {
                bds.stdin.take();
                signal(ending, format!("-{}", bds.id().unwrap()));
            }
        }
        assert!(
            bds.wait().await.unwrap().success() && folder.path("bds/saved").exists(),
            "{ending}"
        );
        let printed = folder.read("stdout.txt");
        assert!(
            printed.contains("started. . \n") && printed.ends_with("Quit correctly\n"),
            "{printed}"
        );
    }
}

#[tokio::test]
async fn if_we_are_killed_the_server_still_saves_and_the_next_run_waits_for_that() {
    let (folder, mut bds) = running(CONSOLE).await;
    let path = folder.path("bds").display().to_string();
    let (worked, said) = folder.run(&["bds", &path, "--remove"]).await;
    assert!(!worked && said.contains("still running"), "{said}");
    bds.kill().await.unwrap();
    assert!(folder.run(&["bds", &path, "--remove"]).await.0 && folder.path("bds/saved").exists());
}

#[tokio::test]
async fn a_server_that_crashes_or_never_starts_fails_the_command() {
    let (folder, mut bds) = running(CONSOLE).await;
    type_in(&mut bds, "crash").await;
    assert_eq!(bds.wait().await.unwrap().code(), Some(1));
    assert!(folder.read("stdout.txt").ends_with("last words"));
    assert!(folder.read("stderr.txt").contains("The server has crashed (exit status: 3)"));

    let (folder, mut bds) = running("echo '[T INFO] Network port occupied'").await;
    assert_eq!(bds.wait().await.unwrap().code(), Some(1));
    assert!(folder.read("stderr.txt").contains("ended before it had started"));
}
