//! The tools of `dev_agent`.

use crate::support::*;

async fn stage_with(workspace: Value) -> Stage {
    let (folder, mut config) = (Folder::new(), json!({"workspace": {"dir": "work"}}));
    folder.write("work/src/a.txt", "\u{feff}one\r\ntwo\r\nthree\r\n");
    merge(&mut config["workspace"], workspace);
    Stage::in_folder(folder, config).await
}

/// Makes the calls in one reply, and checks each result for its words.
pub async fn expect(stage: &Stage, cases: &[(&str, Value, &str)]) -> Vec<String> {
    stage.model.script([Reply::calls(
        &cases.iter().map(|(name, arguments, _)| (*name, arguments.clone())).collect::<Vec<_>>(),
    )]);
    assert_eq!(stage.call("POST /run", question("dev_agent", "s", "go")).await.0, 200);
    // A summary may follow at once.
    let request = stage.model.requests().into_iter().rfind(|it| !it.tools().is_empty()).unwrap();
    let results: Vec<String> = request.results().into_iter().map(String::from).collect();
    assert_eq!(results.len(), cases.len());
    for (result, (name, _, words)) in results.iter().zip(cases) {
        assert!(result.contains(words), "{name}: {result}");
    }
    results
}

#[tokio::test]
async fn the_file_tools_do_what_their_names_say() {
    let stage = stage_with(json!({})).await;
    let edit = |old: &str, dry: bool| json!({"path": "src/a.txt", "edits": [{"oldText": old, "newText": "1\n2"}], "dryRun": dry});
    let cases = [
        (
            "read_text_file",
            json!({"path": stage.folder.path("work/src/a.txt"), "tail": 1}),
            "three",
        ),
        ("read_file", json!({"path": "src/a.txt", "head": 1, "tail": 1}), "not both"),
        ("edit_file", edit("three", true), "-three"),
        ("edit_file", edit("one\ntwo", false), "+2"),
        ("edit_file", edit("absent", false), "absent"),
        ("create_directory", json!({"path": "x/y"}), "Done"),
        ("write_file", json!({"path": "new/b.png", "content": "hi"}), "Wrote"),
        ("read_media_file", json!({"path": "new/b.png"}), r#""image/png","data":"aGk=""#),
        ("move_file", json!({"source": "new/b.png", "destination": "src/a.txt"}), "exists"),
        ("move_file", json!({"source": "new/b.png", "destination": "src/b.md"}), "Done"),
        ("read_multiple_files", json!({"paths": ["nope", "src/b.md"]}), "src/b.md:\nhi"),
        ("list_directory", json!({"path": "."}), "[DIR] new\n[DIR] src"),
        ("list_directory_with_sizes", json!({"path": "src", "sortBy": "size"}), "[FILE] b.md 2"),
        (
            "directory_tree",
            json!({"path": ".", "excludePatterns": ["src", "new"]}),
            r#"[{"name":"x","type":"directory","children":[{"name":"y""#,
        ),
        ("search_files", json!({"path": ".", "pattern": "*.md"}), "b.md"),
        ("get_file_info", json!({"path": "src/b.md"}), r#""size":2"#),
        ("list_allowed_directories", json!({}), "work"),
        ("web_fetch", json!({"url": stage.model.url}), "no tool"),
    ];
    expect(&stage, &cases).await;
    assert_eq!(stage.folder.read("work/src/a.txt"), "\u{feff}1\r\n2\r\nthree\r\n");
    assert!(stage.model.requests()[0].transcript().contains("five items"));
}

#[cfg(unix)]
#[tokio::test]
async fn no_path_and_no_link_leads_out() {
    let stage = stage_with(json!({})).await;
    std::os::unix::fs::symlink("..", stage.folder.path("work/up")).unwrap();
    let cases = [
        ("read_text_file", json!({"path": "../config.json"})),
        ("read_text_file", json!({"path": stage.folder.path("config.json")})),
        ("read_text_file", json!({"path": "up/config.json"})),
        ("write_file", json!({"path": "up/out.txt", "content": "x"})),
        ("move_file", json!({"source": "src/a.txt", "destination": "up/out.txt"})),
        ("directory_tree", json!({"path": "up"})),
        ("run_command", json!({"command": "ls", "cwd": "up"})),
    ];
    expect(&stage, &cases.map(|(name, arguments)| (name, arguments, "outside"))).await;
    assert!(!stage.folder.path("out.txt").exists());
}

#[cfg(unix)]
#[tokio::test]
async fn the_shell_is_bounded_keeps_no_child_and_shows_no_secret() {
    let stage = stage_with(json!({})).await;
    let cases = [
        (
            "run_command",
            json!({"command": "ls; echo oh >&2; exit 3", "cwd": "src"}),
            "exit code: 3\nstdout:\na.txt\n\nstderr:\noh",
        ),
        ("run_command", json!({"command": "seq 500000"}), "bytes …]"),
        ("run_command", json!({"command": "cat ../.env"}), "API_TOKEN=[REDACTED]"),
        (
            "run_command",
            json!({"command": "sleep 600 & echo $! > pid; echo begun; wait", "timeout": 1}),
            "begun",
        ),
    ];
    let results = expect(&stage, &cases).await;
    assert!(
        results[1].len() < 17_000 && results[1].contains("500000") && results[3].contains("1 s")
    );
    let state = || {
        std::process::Command::new("ps")
            .args(["-o", "stat=", "-p", stage.folder.read("work/pid").trim()])
            .output()
            .unwrap()
            .stdout
    };
    eventually(
        || "the child's end".into(),
        || state().trim_ascii().first().is_none_or(|&it| it == b'Z'),
    )
    .await;
}

#[tokio::test]
async fn search_uses_its_key_and_fetch_stays_out_of_private_networks() {
    let search = async |headers: axum::http::HeaderMap| {
        axum::Json(
            json!({"results": [{"title": "Bees", "content": (headers["authorization"] == "Bearer tavily-key").to_string()}]}),
        )
    };
    let url = serve(axum::Router::new().route("/", axum::routing::post(search))).await;
    let stage = stage_with(json!({"web_search": true, "web_fetch": true, "tavily_url": url, "tavily_api_key": "tavily-key"})).await;
    let cases = [
        ("web_search", json!({"query": "bees"}), "Bees\n\ntrue"),
        ("web_fetch", json!({"url": url}), "public"),
        ("web_fetch", json!({"url": url.replace("127.0.0.1", "localhost")}), "public"),
    ];
    expect(&stage, &cases).await;
}
