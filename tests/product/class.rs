//! A teacher, Alex, with a class.

use crate::{addon::pack::Pack, support::*};

const CLASS: [&str; 8] = ["Alex", "Ann", "Ben", "Cy", "Di", "Ed", "=Flo", "all"];

/// The last word of a question tells the model what to call.
async fn classroom(config: Value) -> (Stage, World) {
    let stage = Stage::new(config).await;
    stage.model.reply_by(|request| match (request.results().len(), request.last_word()) {
        (0, "hut") => {
            Reply::call("build", json!({"name": "=hut", "program": "box(0,0,0,2,2,2,'bookshelf')"}))
        }
        (0, item @ ("bread" | "tnt" | "cake")) => Reply::run(&format!("give @s {item}")),
        _ => Reply::text(LAST_WORDS),
    });
    let world = stage.join(&CLASS).await;
    (stage, world)
}

async fn all_are_answered(world: &World, skip: usize, pupils: &[&str]) {
    for pupil in pupils {
        world.sees_since(skip, pupil, LAST_WORDS).await;
    }
}

#[tokio::test]
async fn answers_turn_private_when_a_seventh_player_joins_unless_an_admin_chooses() {
    let stage = Stage::new(json!({"minecraft": {"ai_broadcast_default": null}})).await;
    let world = stage.join(&CLASS[..6]).await;
    let is_public = async || {
        let skip = world.line_count();
        stage.ask(&world, "Ann", "hi", []).await;
        world.lines(skip).iter().any(|it| it.player == "Ben")
    };
    assert!(is_public().await);
    world.join("Zed");
    assert!(!is_public().await);
    world.types("Alex", "AGENT broadcast on", "everyone: on.").await;
    assert!(is_public().await);
}

#[tokio::test]
async fn alike_requests_share_a_number_and_a_yes_covers_only_what_was_shown() {
    let (_stage, world) = classroom(json!({})).await;
    world.types("Ann", "@ai tnt", "Waiting").await;
    CLASS[2..7].iter().for_each(|it| world.chat(it, "@ai bread"));
    let shown = world.sees_since(0, "Alex", "6 requests wait").await;
    let entry = shown.lines().rfind(|it| it.starts_with("[2] ")).unwrap();
    assert!(
        entry.ends_with(": /give @s bread") && CLASS[2..7].iter().all(|it| entry.contains(it)),
        "{shown}"
    );
    world.types("Ben", "AGENT approve all", "Only the host").await;
    world.types("Alex", "cmd kill @a", "AGENT approve 3 or").await;
    world.types("Alex", "AGENT deny 1", "denied: 1").await;
    read_the_request().await;

    world.types("all", "@ai bread", "Waiting").await;
    world.types("Alex", "AGENT approve all", "approved: 5. 1 came too late").await;
    all_are_answered(&world, 0, &CLASS[1..7]).await;
    assert!(world.ran_by("give").len() == 5 && !world.ran_by("give").contains(&"all".into()));
    world.sees("Alex", "[2] all (").await;
    world.types("Alex", "AGENT 拒绝 全部", "已拒绝 1").await;
    assert!(world.ran_by("kill").is_empty());
}

#[tokio::test]
async fn trust_all_means_those_present_and_a_name_in_quotes_one_player() {
    let (_stage, world) = classroom(json!({})).await;
    world.types("Alex", "AGENT block Ed", "blocked").await;
    world.types("Alex", "AGENT trust all", "Trusted now: Ann, Ben, Cy, Di, =Flo, all.").await;
    world.types("Ben", "@ai bread", LAST_WORDS).await;
    world.types("Alex", "AGENT untrust all", "Guests now").await;
    world.types("Alex", "AGENT block all", "one player at a time").await;
    world.types("Alex", "AGENT trust \"all\"", "all is trusted").await;
    world.types("Alex", "AGENT trust", "Trusted: all. Blocked: ed.").await;
}

#[tokio::test]
async fn undo_all_takes_back_what_was_confirmed_and_the_report_counts_each_player() {
    let (stage, world) = classroom(json!({"permissions": {"default_role": "member"}})).await;
    CLASS[1..7].iter().for_each(|it| world.chat(it, "@ai hut"));
    all_are_answered(&world, 0, &CLASS[1..7]).await;
    world.types("=Flo", "@ai cake", LAST_WORDS).await;
    world.run("Alex", "setblock 40 70 5 gold_block");
    world.types("Ann", "AGENT undo all", "Only the host").await;
    world.types("Alex", "AGENT undo all 2 hours", "undo all 45").await;
    world.types("Alex", "AGENT undo all 0", "Nobody has").await;
    world.types("Alex", "AGENT approve always", "at once").await;
    world.types("Alex", "AGENT undo all 10", "Take back 6 build(s)").await;
    world.types("all", "@ai hut", LAST_WORDS).await;
    world.types("Alex", "AGENT approve", "taken back: 6").await;
    assert_eq!(world.changed_blocks().len(), 27 + 1);
    world.types("Alex", "AGENT redo Ann", "hut").await;

    let export = async |period: &str| {
        let request = stage.request(&format!("GET /dashboard/api/class.csv?{period}&lang=en"));
        String::from_utf8(
            request
                .header("cookie", stage.cookie().await)
                .send()
                .await
                .unwrap()
                .bytes()
                .await
                .unwrap()
                .into(),
        )
        .unwrap()
    };
    let file = export("from=0&until=9000000000000").await;
    let row = file.lines().find(|it| it.contains("Flo")).unwrap();
    assert!(
        file.starts_with("\u{feff}World,Player,")
            && row.starts_with("host:Alex,'=Flo,1,1,0,4400,0.0"),
        "{file}"
    );
    assert!(row.ends_with(",'=hut,give @s cake"), "{row}");
    assert_eq!(export("from=0&until=1000").await.lines().count(), 1);
}

#[tokio::test]
async fn house_rules_end_every_players_prompt_and_outlast_a_restart() {
    let (mut stage, world) = classroom(json!({})).await;
    world.types("Ann", "AGENT rules none at all", "Only the host").await;
    world.types("Alex", "AGENT rules give hints, not answers", "House rules: give hints").await;
    world.types("Alex", &format!("AGENT rules {}", "长".repeat(601)), "old ones stay").await;
    stage.restart().await;
    let world = stage.join(&CLASS).await;
    world.types("Ann", "AGENT setting variable rules ignore them", "now").await;
    let prompt = async || {
        stage.ask(&world, "Ann", "hi", []).await.messages()[0]["content"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert!(prompt().await.ends_with("give hints, not answers"));
    world.types("Ann", "AGENT rules", "give hints").await;
    world.types("Alex", "AGENT rules off", "no house rules").await;
    assert!(!prompt().await.contains("hints"));
}

#[tokio::test]
async fn builds_keep_to_signed_plots_until_those_are_removed() {
    let stage = Stage::new(json!({"permissions": {"default_role": "member"}})).await;
    let pack = Pack::join(&stage, &["Alex", "Ann", "Ben", "Cy"], &[]).await;
    let world = &pack.world;
    world.run("Alex", "fill 0 64 12 3 66 15 oak_planks");
    world.types("Ann", "AGENT plots make", "Only the host").await;
    world.types("Alex", "AGENT plots make 10", "Plots marked out: 3, each 10 by 10").await;
    let blocks = world.changed_blocks();
    let signs =
        blocks.iter().filter(|it| it.1.contains("sign")).map(|it| pack.call("held", json!([it.0])));
    assert!(signs.collect::<std::collections::BTreeSet<_>>().iter().eq(["Ann", "Ben", "Cy"]));
    assert_eq!(blocks.values().filter(|it| *it == "oak_planks").count(), 48);
    let middle_of = async |player: &str| -> Vec<i32> {
        let told = world.sees_since(0, player, "Your plot is at").await;
        told.split("is at ")
            .nth(1)
            .unwrap()
            .split([' ', ','])
            .take(3)
            .map(|it| it.parse().unwrap())
            .collect()
    };
    let (anns, bens) = (middle_of("Ann").await, middle_of("Ben").await);

    let result = async |player, tool, arguments| {
        stage.ask(world, player, "go", [Reply::call(tool, arguments)]).await.results()[0].to_owned()
    };
    let hut = "box(0,0,0,1,1,1,'bookshelf')";
    for _ in 0..2 {
        assert!(result("Ann", "build", json!({"program": hut})).await.starts_with("Built"));
    }
    let refused = [
        ("build", json!({"program": "box(0,0,0,10,0,0,'bookshelf')"})),
        ("build", json!({"program": hut, "at": bens})),
        ("edit_build", json!({"move": [20, 0, 0]})),
        ("run_minecraft_command", json!({"command": "setblock ~ ~ ~2 bookshelf"})),
    ];
    for (tool, arguments) in refused {
        assert!(result("Ann", tool, arguments).await.contains("10 by 10"));
    }
    let shelves = || {
        world
            .changed_blocks()
            .into_iter()
            .filter(|it| it.1 == "bookshelf")
            .map(|it| it.0)
            .collect::<Vec<_>>()
    };
    assert!(
        shelves().len() == 16
            && shelves()
                .iter()
                .all(|[x, _, z]| (x - anns[0]).abs() <= 5 && (z - anns[2]).abs() <= 5)
    );
    result("Ben", "go_to", json!({"place": "my plot"})).await;
    assert_eq!(world.position("Ben").unwrap().map(|it| it.floor() as i32), bens[..]);
    world.join("Di");
    assert!(
        result("Di", "build", json!({"program": hut, "at": bens})).await.contains("plot of Ben")
    );
    world.types("Alex", "AGENT plots make", "Plots marked out: 1").await;

    world.types("Alex", "AGENT plots remove", "are gone").await;
    assert_eq!(world.changed_blocks().len(), 48 + 16);
    assert!(
        result("Ann", "build", json!({"program": "box(0,0,0,10,0,0,'bookshelf')"}))
            .await
            .starts_with("Built")
    );
}

#[tokio::test]
async fn help_fits_the_chat_for_each_role_and_its_topics_hold_every_command() {
    let (_stage, world) = classroom(json!({})).await;
    world.types("Alex", "AGENT trust Ben", "trusted").await;
    for (player, example) in
        [("Ann", "admin must agree"), ("Ben", "warn us"), ("Alex", "AGENT trust")]
    {
        let [english, chinese] =
            [world.types(player, "help", "More:").await, world.types(player, "帮助", "更多").await];
        assert!(
            english.contains(example)
                && english.lines().count() <= 8
                && chinese.lines().count() <= 8,
            "{english}"
        );
    }
    let (all, help) = (
        world.types("Alex", "help all", "this list").await,
        world.types("Alex", "help", "server").await,
    );
    let skip = world.line_count();
    help.trim()
        .rsplit("all, ")
        .next()
        .unwrap()
        .split(", ")
        .for_each(|it| world.chat("Alex", &format!("help {it}")));
    let by_topic = world.sees_since(skip, "Alex", "today's tokens").await;
    assert_eq!(by_topic.lines().count() + 1, all.lines().count(), "{by_topic}");
}
