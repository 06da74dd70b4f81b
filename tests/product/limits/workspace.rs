//! The tools of `dev_agent`.

use axum::Router;

use super::*;
use crate::workspace::expect;

async fn scene_in(folder: Folder) -> Scene {
    let providers = json!({"deepseek": {"context_window": 1_000_000}});
    Scene::in_folder(folder, json!({"workspace": {"dir": "work"}, "providers": providers})).await
}

#[tokio::test]
async fn files_are_read_up_to_their_limits() {
    let folder = Folder::new();
    write_sparse(&folder, "work/huge", 1 << 30);
    write_sparse(&folder, "work/largest.png", 96 << 10);
    write_sparse(&folder, "work/larger.png", (96 << 10) + 1);
    folder.write("work/largest", filler(4 << 20));
    let edits = json!([{"oldText": "a", "newText": "b"}]);
    let cases = [
        ("read_text_file", json!({"path": "largest"}), "é…"),
        ("read_text_file", json!({"path": "huge", "head": 1}), "larger than 8388608 bytes"),
        ("edit_file", json!({"path": "huge", "edits": edits}), "larger than 8388608 bytes"),
        ("read_media_file", json!({"path": "largest.png"}), "AAAA\"}"),
        ("read_media_file", json!({"path": "larger.png"}), "larger than 98304 bytes"),
        ("read_multiple_files", json!({"paths": vec!["huge"; 50]}), "larger than"),
        ("read_multiple_files", json!({"paths": vec!["huge"; 51]}), "1 to 50 files"),
    ];
    assert_eq!(kept(&expect(&scene_in(folder).await.stage, &cases).await[0]), 40_000);
}

#[tokio::test]
async fn a_file_of_the_most_lines_is_read_and_edited() {
    let folder = Folder::new();
    folder.write("work/lines", format!("first{}last", "\n".repeat((8 << 20) - 9)));
    let edits = json!([{"oldText": "first", "newText": "1"}, {"oldText": "last", "newText": "2"}]);
    let cases = [
        ("read_text_file", json!({"path": "lines", "head": 1}), "first"),
        ("read_text_file", json!({"path": "lines", "tail": 1}), "last"),
        ("edit_file", json!({"path": "lines", "edits": edits}), "diff"),
    ];
    let scene = scene_in(folder).await;
    expect(&scene.stage, &cases).await;
    assert_eq!(scene.stage.folder.read("work/lines").replace('\n', ""), "12");
}

#[tokio::test]
async fn a_walk_is_bounded_in_depth_and_entries() {
    let folder = Folder::new();
    folder.write(&format!("work/deep/{}near", "d/".repeat(32)), "");
    folder.write(&format!("work/deep/{}far", "d/".repeat(33)), "");
    // Links are much quicker to make than files.
    for group in names("work/wide/", 100) {
        let first = format!("{group}/first");
        folder.write(&first, "");
        for name in names(&format!("{group}/"), 999) {
            std::fs::hard_link(folder.path(&first), folder.path(&name)).unwrap();
        }
    }
    let cases = [
        ("search_files", json!({"path": "deep", "pattern": "*ar"}), "near"),
        ("directory_tree", json!({"path": "wide"}), "more than 100000 entries"),
    ];
    assert!(!expect(&scene_in(folder).await.stage, &cases).await[0].contains("far"));
}

#[cfg(unix)]
#[tokio::test]
async fn a_command_that_writes_more_than_the_cap_keeps_both_ends() {
    let folder = Folder::new();
    folder.write("work/empty", "");
    let command = "echo first; head -c 300000000 /dev/zero | tr '\\0' x; echo last";
    let cases = [("run_command", json!({"command": command, "timeout": 1e300}), "first")];
    let result = expect(&scene_in(folder).await.stage, &cases).await.remove(0);
    assert_has(&result, "xlast");
    assert!((16_000..16_100).contains(&result.len()));
}

#[tokio::test]
async fn an_endless_search_result_is_given_up() {
    let (folder, search) = (Folder::new(), Router::new().fallback(async || endless_body("[", " ")));
    folder.write("work/empty", "");
    let workspace = json!({"dir": "work", "web_search": true, "tavily_url": serve(search).await, "tavily_api_key": "tavily-key"});
    let scene = Scene::in_folder(folder, json!({"workspace": workspace})).await;
    expect(&scene.stage, &[("web_search", json!({"query": "bees"}), "larger than 2 MiB")]).await;
}
