//! The journals, and the dashboard's lists.

use super::*;
use crate::observe::AUDIT;

async fn view(scene: &Scene, name: &str) -> Value {
    let request = scene.stage.request(&format!("GET /dashboard/api/{name}"));
    json_of(request.header("cookie", scene.stage.cookie().await)).await
}

fn length(list: &Value) -> usize {
    list.as_array().unwrap().len()
}

#[tokio::test]
async fn the_dashboard_lists_the_first_worlds_and_running_questions() {
    let scene = Scene::new(json!({"queue": {"max_size": 200}})).await;
    scene.stage.model.reply_by(|_| Reply::hanging("Well. "));
    let mut worlds = Vec::new();
    for host in names("Host", 51) {
        let world = Scene::join(&scene.stage, &[&host]).await;
        (0..2).for_each(|_| world.chat(&host, "@ai talk"));
        world.types(&host, "help", "More:").await;
        worlds.push(world);
    }
    let live = view(&scene, "live?lang=en").await;
    assert_eq!([length(&live["worlds"]), length(&live["turns"])], [50, 100]);
}

#[tokio::test]
async fn the_dashboard_lists_the_newest_builds_records_and_traces() {
    let scene = Scene::new(json!({})).await;
    for _ in 0..25 {
        scene.call("build", json!({"program": "block(0,0,0,'stone')"})).await;
    }
    assert_eq!(length(&view(&scene, "builds").await), 24);
    for _ in 0..400 {
        scene.types("cmd list", "Online").await;
    }
    assert_eq!(length(&view(&scene, "audit?lang=en").await["records"]), 300);
    assert_eq!(view(&scene, "traces").await["count"], 50);
    let in_memory = length(&view(&scene, "traces?limit=999").await["traces"]);
    assert!((51..400).contains(&in_memory), "{in_memory}");
}

/// Opening a pipe that nobody writes to never ends, as on a disk that hangs.
#[cfg(unix)]
#[tokio::test]
async fn a_disk_that_hangs_costs_audit_records_and_no_answer() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("logs")).unwrap();
    let made = std::process::Command::new("mkfifo").arg(folder.path(AUDIT)).status();
    assert!(made.unwrap().success());
    let scene = Scene::in_folder(folder, json!({})).await;
    let calls = vec![("run_minecraft_command", json!({"command": "list"})); 250];
    for _ in 0..17 {
        scene.calls(&calls).await;
        scene.types("AGENT conv new", "").await;
    }
    scene.stage.logs("The disk is too slow").await;
    scene.still_answers().await;
}

#[tokio::test]
async fn a_full_log_file_rotates_early() {
    let folder = Folder::new();
    write_sparse(&folder, "logs/app.log", 32 << 20);
    let scene = Scene::in_folder(folder, json!({"logging": {"enable_file_logging": true}})).await;
    let size = |file: std::fs::DirEntry| file.metadata().map(|it| it.len()).ok();
    let has_rotated = || {
        let files = std::fs::read_dir(scene.stage.folder.path("logs")).unwrap().flatten();
        let mut backups =
            files.filter(|it| it.file_name().to_string_lossy().starts_with("app.log."));
        backups.any(|it| size(it) == Some(32 << 20))
    };
    eventually(|| "the rotation".into(), has_rotated).await;
}
