//! Standing orders. Alex is the host.

mod games;
mod rights;

use crate::{addon::pack::Pack, support::*};

/// Has the model set an order, and returns the tool's result.
pub async fn set(stage: &Stage, world: &World, player: &str, order: Value) -> String {
    stage.ask(world, player, "whenever", [Reply::call("set_order", order)]).await.results()[0]
        .to_owned()
}

fn on_word(word: &str) -> Value {
    json!({"on": "chat", "words": word})
}

/// Waits until all that was typed so far has set off what it would. It needs [`set_echo`].
async fn settle(world: &World) {
    world.types("Alex", "echo", "Echoed").await;
}

async fn set_echo(stage: &Stage, world: &World) {
    set(stage, world, "Alex", json!({"name": "echo", "when": on_word("echo"), "say": "Echoed"}))
        .await;
    // Orders are read a moment after they are stored.
    let heard = || world.screen("Alex").contains("Echoed");
    while !heard() {
        world.chat("Alex", "echo");
        let _ = tokio::time::timeout(std::time::Duration::from_secs(3), world.until(heard)).await;
    }
}

pub async fn has_run(world: &World, command: &str, times: usize) {
    eventually(
        || format!("{command} in {:?}", world.commands()),
        || world.ran_by(command).len() >= times,
    )
    .await;
}

/// Waits for one more look of this kind, which shows that an order is being watched.
pub async fn next_look(world: &World, query: &str) {
    let looks = || world.commands().iter().filter(|it| *it == query).count();
    let before = looks();
    eventually(|| query.into(), || looks() > before).await;
}

#[tokio::test]
async fn a_greeting_outlasts_a_restart_asks_no_model_and_keeps_to_its_save() {
    let mut stage = Stage::new(json!({})).await;
    let mut world = stage.join(&["Alex"]).await;
    let said = set(&stage, &world, "Alex", json!({"name": "hello", "when": {"on": "join"}, "say": "Welcome, {player}!", "commands": ["give {player} bread"]})).await;
    assert!(said.contains("when a player joins"), "{said}");
    stage.restart().await;
    world.0.reopen(&stage.address).await.unwrap();
    let other_save = stage.join(&["Alex"]).await;
    let asked = stage.model.requests().len();
    for world in [&other_save, &world] {
        next_look(world, "list").await;
        next_look(world, "list").await;
        world.join("Big Sam");
    }
    world.sees("Big Sam", "Welcome, Big Sam!").await;
    has_run(&world, "give \"Big Sam\" bread", 1).await;
    next_look(&world, "list").await;
    next_look(&other_save, "list").await;
    assert_eq!(world.screen("Alex").matches("Welcome,").count(), 1);
    assert!(
        !other_save.screen("Alex").contains("Welcome,") && stage.model.requests().len() == asked
    );
    other_save.types("Alex", "AGENT orders", "another save").await;
    stage.has_stored("Welcome, {player}!").await;
}

#[tokio::test]
async fn an_interval_fires_once_for_two_connections_until_it_is_cancelled() {
    let stage = Stage::new(json!({})).await;
    let (world, twin) = (stage.join(&["Alex"]).await, stage.join(&["Alex"]).await);
    fires_once_for_both(&stage, [&world, &twin]).await;
    let cookie = stage.cookie().await;
    let listed = stage.in_dashboard(&cookie, "GET /dashboard/api/orders", json!({})).await.1;
    assert_eq!(listed[0]["line"], "\"sky\": every 2 s: runs /weather clear.");
    assert_eq!(
        stage.in_dashboard(&cookie, "POST /dashboard/api/cancel-order", listed[0].clone()).await.0,
        200
    );
    world.sees("Alex", "An admin has cancelled").await;
    world.types("Alex", "AGENT orders", "no standing order").await;
}

/// The two are connections of one save.
pub async fn fires_once_for_both(stage: &Stage, worlds: [&World; 2]) {
    worlds
        .iter()
        .for_each(|it| _ = it.run("Alex", "scoreboard objectives add mcbeagentaaaaaaa dummy"));
    let began = std::time::Instant::now();
    set(
        stage,
        worlds[0],
        "Alex",
        json!({"name": "sky", "when": {"every": 2}, "commands": ["weather clear"]}),
    )
    .await;
    let counts = || worlds.map(|it| it.ran_by("weather clear").len());
    eventually(|| format!("{:?}", counts()), || counts().iter().sum::<usize>() >= 4).await;
    // However slow the machine, the fourth beat cannot come sooner.
    assert!(began.elapsed().as_secs() >= 8, "{:?}", counts());
}

#[tokio::test]
async fn a_players_words_and_name_stay_text_and_set_off_no_other_order() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex", "Big Sam"]).await;
    let commands = [
        r#"tellraw @a {"rawtext":[{"text":"<{words}>"}]}"#,
        "say pizza for {player}: {words}",
        "give @s cake",
    ];
    set(
        &stage,
        &world,
        "Alex",
        json!({"name": "food", "when": on_word("Pizza"), "say": "pizza!", "commands": commands}),
    )
    .await;
    set(
        &stage,
        &world,
        "Alex",
        json!({"name": "lift", "when": on_word("lift"), "commands": ["tp @s 20 64 20"]}),
    )
    .await;
    set(&stage, &world, "Alex", json!({"name": "zone", "when": {"on": "near", "at": [20, 64, 20], "radius": 3}, "say": "{player} is near", "private": true})).await;
    set_echo(&stage, &world).await;

    world.chat("Big Sam", "pizzas");
    world
        .types("Big Sam", r#"PIZZA"}]} @e §k"#, r#"[Big Sam] pizza for Big Sam: PIZZA"}]} ＠e"#)
        .await;
    world.chat("Big Sam", "lift");
    has_run(&world, "tp @s 20", 1).await;
    settle(&world).await;
    assert!(world.screen("Alex").contains(r#"<PIZZA"}]} ＠e>"#));
    assert_eq!(world.ran_by("give @s cake"), ["Big Sam"]);

    // The first look counts nobody as coming, and is over only once the second begins.
    next_look(&world, "querytarget @a").await;
    next_look(&world, "querytarget @a").await;
    world.run("Alex", "tp @s 21 64 21");
    world.sees("Alex", "Alex is near").await;
    assert!(!world.screen("Big Sam").contains("is near"));
}

#[tokio::test]
async fn the_time_of_day_sets_an_order_off() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex"]).await;
    world.run("Alex", "time set 11995");
    set(
        &stage,
        &world,
        "Alex",
        json!({"name": "dusk", "when": {"on": "daytime", "time": "dusk"}, "say": "Night is near"}),
    )
    .await;
    next_look(&world, "time query daytime").await;
    world.run("Alex", "time add 30");
    world.sees("Alex", "Night is near\n").await;
}

#[tokio::test]
async fn the_addon_tells_of_deaths_broken_blocks_and_buttons() {
    let stage = Stage::new(json!({})).await;
    let bare = stage.join(&["Kim"]).await;
    assert!(
        set(&stage, &bare, "Kim", json!({"name": "rip", "when": {"on": "death"}, "say": "Oh"}))
            .await
            .contains("add-on")
    );
    let pack = Pack::join(&stage, &["Alex", "Sam"], &[]).await;
    let triggers = [
        json!({"on": "break", "block": "diamond ore"}),
        json!({"on": "button", "at": [3, 64, 3]}),
        json!({"on": "death"}),
    ];
    for (name, when) in ["break", "button", "death"].into_iter().zip(triggers) {
        set(
            &stage,
            &pack.world,
            "Alex",
            json!({"name": name, "when": when, "say": format!("<{name} {{player}} {{words}}>")}),
        )
        .await;
    }
    // The add-on keeps nothing until it has been asked.
    let has_died = || {
        pack.call("die", json!(["Sam"]));
        pack.world.screen("Sam").contains("<death Sam >")
    };
    eventually(|| "a death".into(), has_died).await;
    pack.call("breakBlock", json!(["Alex", [1, 60, 1], "minecraft:stone"]));
    pack.call("pressButton", json!(["Alex", [9, 64, 9]]));
    pack.call("pressButton", json!([null, [3, 64, 3]]));
    pack.call("breakBlock", json!(["Sam", [1, 60, 1], "minecraft:diamond_ore"]));
    pack.call("pressButton", json!(["Sam", [3, 65, 3]]));
    let seen = pack.world.sees_since(0, "Sam", "<button Sam >").await;
    assert!(seen.contains("<break Sam diamond_ore>") && seen.matches("<b").count() == 2, "{seen}");
}

#[tokio::test]
async fn an_order_that_keeps_failing_stops_and_one_that_finds_nothing_goes_on() {
    let stage = Stage::new(json!({})).await;
    let mut options = mcbe_agent::sim::Options::with_players(&["Alex"]);
    options.broken_commands = vec!["weather".into()];
    let world = World::connect(&stage.address, options).await;
    world.sees("Alex", "@ai").await;
    set(
        &stage,
        &world,
        "Alex",
        json!({"name": "glow", "when": {"every": 2}, "commands": ["effect @e[type=pig] speed"]}),
    )
    .await;
    set(
        &stage,
        &world,
        "Alex",
        json!({"name": "sky", "when": {"every": 2}, "commands": ["weather clear"]}),
    )
    .await;
    world.sees("Alex", "\"sky\" has stopped, since it failed 3 times").await;
    let listed = world.types("Alex", "AGENT orders", "glow").await;
    assert!(
        !listed.contains("\"sky\":")
            && world.commands().iter().filter(|it| *it == "weather clear").count() == 3,
        "{listed}"
    );
}

#[tokio::test]
async fn in_sqlite_a_delay_that_was_missed_is_not_made_up_for() {
    let mut stage = Stage::new(json!({})).await;
    let mut world = stage.join(&["Alex"]).await;
    set(
        &stage,
        &world,
        "Alex",
        json!({"name": "late", "when": {"after": 3600}, "commands": ["weather rain"]}),
    )
    .await;
    stage.server.kill().await.unwrap();
    let overdue = "UPDATE orders SET record = json_set(record, '$.triggers[0].due', at - 60000000)";
    sqlx::query(overdue).execute(&mut stage.folder.database().await).await.unwrap();
    (stage.server, stage.address) = stage.folder.serve().await;
    world.0.reopen(&stage.address).await.unwrap();
    world.sees("Alex", "\"late\" did not run").await;
    assert!(world.ran_by("weather").is_empty());
}

#[tokio::test]
async fn an_order_that_asks_the_model_says_so_and_shows_it_nothing_private() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    stage
        .ask(
            &world,
            "Alex",
            "my riddle secret",
            [Reply::call("remember", json!({"fact": "The riddle secret is 7"}))],
        )
        .await;
    assert!(
        set(&stage, &world, "Alex", json!({"name": "r", "when": {"every": 5}, "ask": "A riddle"}))
            .await
            .contains("60 s")
    );
    set(
        &stage,
        &world,
        "Alex",
        json!({"name": "r", "when": on_word("riddle"), "ask": "A riddle for {player}: {words}"}),
    )
    .await;
    world.sees("Alex", "paid from your budget").await;
    set_echo(&stage, &world).await;
    stage.model.script([Reply::text("What has keys?")]);
    world.types("Sam", "riddle please", "What has keys?").await;
    let request = stage.model.requests().pop().unwrap();
    assert!(
        request.tools().is_empty()
            && request.transcript().contains("for Sam: riddle please")
            && !request.transcript().contains("secret")
    );
    world.types("Sam", "AGENT usage", "You: 0 tokens").await;
}

#[tokio::test]
async fn mistakes_and_limits_are_told_when_an_order_is_made() {
    let stage = Stage::new(json!({"agent": {"tool_calls_limit": 99}})).await;
    let world = stage.join(&["Alex"]).await;
    let cases = [
        (json!({"when": {"every": 0.5}, "say": "x"}), "2 s"),
        (json!({"when": {"on": "join"}}), "does nothing"),
        (json!({"when": {"on": "join"}, "commands": ["op {player}"]}), "never allowed"),
        (
            json!({"when": {"on": "join"}, "commands": ["setblock ~ ~ ~ stone"]}),
            "fixed coordinates",
        ),
        (json!({"script": "say('hi')"}), "waits for nothing"),
        (json!({"script": "run('op Alex'); listen({on: 'join'})"}), "index of one"),
        (json!({"script": "for (;;);"}), "0.5 s"),
        (json!({"script": "state.a = 'x'.repeat(20000); listen({on: 'join'})"}), "16 KiB"),
        (json!({"game": "quiz", "settings": "{}"}), "needs questions"),
        (json!({"cancel": true}), "no standing order"),
    ];
    for (mut order, complaint) in cases {
        order["name"] = "sample".into();
        let said = set(&stage, &world, "Alex", order).await;
        assert!(said.contains(complaint), "{said}");
    }
    let calls: Vec<_> = (0..21)
        .map(|it| {
            ("set_order", json!({"name": format!("n{it}"), "when": {"after": 9999}, "say": "x"}))
        })
        .collect();
    let request = stage.ask(&world, "Alex", "many", [Reply::calls(&calls)]).await;
    assert!(
        request.results()[19].starts_with("Set:") && request.results()[20].contains("at most 20")
    );
    assert!(
        set(&stage, &world, "Alex", json!({"name": "N3", "cancel": true}))
            .await
            .contains("Cancelled: n3")
    );
    world.types("Alex", "AGENT orders cancel all", "n19").await;
    assert!(
        !stage
            .ask(&stage.join(&["Kim"]).await, "Kim", "hi", [])
            .await
            .tools()
            .contains(&"set_order")
    );
}
