//! Script tools. `scripts.rs` of the product tests has a call's time and its 200 requests.

use super::*;
use crate::scripts::script;

fn described(about: &str) -> String {
    format!("export default class {{ metadata() {{ return {about}; }} execute() {{}} }}")
}

#[tokio::test]
async fn a_call_is_bounded_in_what_it_takes_says_and_returns() {
    let refused = [
        ("hoard", "const all = []; for (;;) all.push(new Uint8Array(1e7));", "memory"),
        ("dive", "(function f() { f(); })();", "stack"),
        ("chatter", "for (;;) console.log();", "200 commands, log lines and events"),
        ("order", "await ctx.runCommands(Array(2e5).fill(''));", "1 to 20"),
        ("heap", "return Array(7).fill(Array(1e5).fill(0));", "1 MiB"),
    ];
    let clipped = [
        ("result", "return 'é'.repeat(1e5);"),
        ("reason", "return { success: false, error: 'é'.repeat(1e5) };"),
        ("speak", "console.log('é'.repeat(1e6)); ctx.sendEvent({ type: 'é'.repeat(1e6) });"),
    ];
    let folder = Folder::new();
    for (name, body) in refused.iter().map(|it| (it.0, it.1)).chain(clipped) {
        folder.write(&format!("tools/{name}.js"), script(name, body));
    }
    let scene = Scene::in_folder(folder, json!({})).await;
    for (name, _, words) in refused {
        assert_has(&scene.call(name, json!({})).await, words);
    }

    scene.call("speak", json!({})).await;
    let shown = || kept(&scene.world.commands().concat());
    eventually(|| format!("100, not {}", shown()), || shown() == 100).await;
    assert_eq!(kept(&scene.stage.logs("speak.js [info]").await), 1000);
    for name in ["result", "reason"] {
        assert_eq!(scene.call(name, json!({})).await.chars().count(), 4000 + 1, "{name}");
    }
}

#[tokio::test]
async fn a_file_past_a_limit_is_left_out_or_clipped() {
    let folder = Folder::new();
    let schema = "{ description: 'x'.repeat(16384) }";
    folder.write("tools/a/b/c/d/e/f/deep.js", script("deep", ""));
    folder.write("tools/a/b/c/d/e/f/g/deeper.js", script("deeper", ""));
    folder.write("tools/endless.js", "for (;;);");
    write_sparse(&folder, "tools/huge.js", 1 << 30);
    folder.write(
        "tools/large.js",
        described(&format!("{{ name: 'large', input_schema: {schema} }}")),
    );
    folder.write("tools/long.js", described("{ name: 'long', description: 'é'.repeat(1e4) }"));
    for name in names("more", 100) {
        folder.write(&format!("tools/{name}.js"), script(&name, ""));
    }
    let scene = Scene::in_folder(folder, json!({})).await;
    for words in ["0.5 s", "huge.js is larger than 16 MiB", "16 KiB", "first 64", "count=61"] {
        scene.stage.all_log(words).await;
    }
    let request = scene.stage.ask(&scene.world, "Alex", "hi", []).await;
    assert!(request.tools().contains(&"deep") && !request.tools().contains(&"deeper"));
    assert_eq!(kept(&request.body.to_string()), 1000);
}
