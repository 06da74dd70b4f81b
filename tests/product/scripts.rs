//! Script tools. Alex is the host.

use crate::{observe::AUDIT, support::*};

pub fn script(name: &str, body: &str) -> String {
    let about = json!({"name": name, "input_schema": {"type": "object", "properties": {"n": {"type": "integer", "maximum": 3}}}});
    format!(
        "\u{feff}export default class {{\r\n  metadata() {{ return {about}; }}\r\n  async execute(params, ctx) {{ {body} }}\r\n}}"
    )
}

async fn result(stage: &Stage, world: &World, name: &str, arguments: Value) -> String {
    stage.ask(world, "Alex", "go", [Reply::call(name, arguments)]).await.results()[0].to_owned()
}

#[tokio::test]
async fn a_script_is_live_once_saved_and_a_broken_save_leaves_it_so() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex"]).await;
    stage.folder.write("tools/a/greet/helper.js", "not a tool");
    stage.folder.write(
        "tools/a/greet/index.js",
        script(
            "greet",
            "ctx.logger.info('hi', params); return { success: true, data: ctx.player.name };",
        ),
    );
    stage.folder.write("tools/b.js", script("build", ""));
    stage.logs("b.js is left out").await;
    stage.all_log("count=1").await;
    assert!(
        result(&stage, &world, "greet", json!({"n": 4}))
            .await
            .contains("/n 4 is greater than the maximum")
    );

    stage.folder.write("tools/a/greet/index.js", script("greet", "return {{"));
    stage.all_log("index.js:3").await;
    assert_eq!(result(&stage, &world, "greet", json!({"n": 1})).await, "Alex");
    stage.logs(r#"[info] hi {"n":1}"#).await;

    std::fs::remove_dir_all(stage.folder.path("tools")).unwrap();
    while stage.ask(&world, "Alex", "hi", []).await.tools().contains(&"greet") {}
}

#[tokio::test]
async fn the_first_question_waits_for_scripts_that_load_slowly() {
    let folder = Folder::new();
    for name in ["a", "b", "c"] {
        folder.write(&format!("tools/{name}.js"), "for (;;);");
    }
    folder.write("tools/last.js", script("last", ""));
    let stage = Stage::in_folder(folder, json!({})).await;
    let world = stage.join(&["Alex"]).await;
    assert!(stage.ask(&world, "Alex", "hi", []).await.tools().contains(&"last"));
}

#[tokio::test]
async fn each_command_of_a_script_passes_the_gate_and_the_audit() {
    let folder = Folder::new();
    let body = "const said = []; for (const line of ['op Sam', 'testfor Nobody', 'time set day']) said.push(await ctx.runCommand(line).catch((it) => it.message)); return said;";
    folder.write("tools/sly.js", script("sly", body));
    let stage = Stage::in_folder(folder, json!({})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    stage.model.script([Reply::call("sly", json!({}))]);
    world.types("Sam", "@ai go", "Waiting").await;
    world.sees("Alex", "/time set day").await;
    read_the_request().await;
    world.chat("Alex", "AGENT approve");
    world.sees("Sam", LAST_WORDS).await;
    let said: Value = serde_json::from_str(stage.model.requests()[1].results()[0]).unwrap();
    assert!(
        said[0].as_str().unwrap().contains("never allowed")
            && said[1]["success"] == false
            && said[2]["success"] == true
    );
    assert!(world.ran_by("op").is_empty() && world.ran_by("time") == ["Sam"]);
    eventually(|| "the audit".into(), || stage.folder.read(AUDIT).contains("op Sam")).await;
}

#[tokio::test]
async fn the_verbs_write_list_and_try_scripts_within_their_limits() {
    let folder = Folder::new();
    for (name, is_made) in
        [("starter_kit", true), ("mine", true), ("mine", false), ("../up", false), ("build", false)]
    {
        assert_eq!(folder.run(&["tools", "new", name]).await.0, is_made, "{name}");
    }
    assert!(folder.run(&["tools", "list"]).await.1.contains("mine\tmine.js"));
    assert!(folder.run(&["tools", "test", "mine"]).await.1.contains("pong"));
    assert!(
        folder
            .run(&["tools", "test", "starter_kit", r#"{"kit": "exploring"}"#])
            .await
            .1
            .contains("/give @s oak_boat 1")
    );

    let cases = [
        ("for (;;) try { for (;;); } catch {}", "3 s"),
        ("const all = []; for (;;) all.push(new Uint8Array(1e7));", "memory"),
        ("await new Promise(() => {});", "never"),
        ("for (;;) await ctx.runCommand('list');", "200"),
        ("null.x;", "bad.js:3"),
        ("await import('os');", "os"),
    ];
    for (body, words) in cases {
        folder.write("tools/bad.js", script("bad", body));
        let (is_ok, said) = folder.run(&["tools", "test", "bad"]).await;
        assert!(!is_ok && said.contains(words), "{body}: {said}");
    }
}

#[tokio::test]
async fn a_script_that_has_changed_the_world_is_not_repeated_and_a_stuck_one_is_killed() {
    let folder = Folder::new();
    folder.write("tools/gift.js", script("gift", "return ctx.runCommand('give @s apple');"));
    folder.write(
        "tools/stuck.js",
        script("stuck", "Array.prototype.reverse.call({length: 2 ** 40});"),
    );
    let stage = Stage::in_folder(folder, json!({})).await;
    let world = stage.join(&["Alex"]).await;
    assert!(result(&stage, &world, "stuck", json!({})).await.contains("more than"));
    stage.ask(&world, "Alex", "go", vec![Reply::call("gift", json!({})); 3]).await;
    assert_eq!(world.ran_by("give").len(), 1);
}
