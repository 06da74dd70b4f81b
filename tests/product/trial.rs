//! `doctor --game`, in games that are as expected and in ones that are not.

use mcbe_agent::sim::{Oddity, Options};

use crate::support::*;

const HOST: &str = "Alexandra";

async fn stage() -> Stage {
    Stage::new(json!({"language": "en", "agent": {"run_command_timeout": 1}})).await
}

async fn join(stage: &Stage, oddities: &[Oddity]) -> World {
    let mut options = Options::with_players(&[HOST, "Samantha"]);
    options.oddities = oddities.to_vec();
    let world = World::connect(&stage.address, options).await;
    world.sees(HOST, "help").await;
    world
}

/// The facts that differ, less the speed, which is this machine's.
fn differences(report: &str) -> Vec<&str> {
    report.lines().filter(|it| it.starts_with("- ✗") && !it.contains("a second")).collect()
}

async fn trial(stage: &Stage) -> String {
    let (status, answer) = stage.call("POST /game-trial", json!({})).await;
    assert_eq!(status, 200, "{answer}");
    answer["report"].as_str().unwrap().to_owned()
}

async fn build(stage: &Stage, world: &World, program: &str) -> String {
    let call = Reply::call("build", json!({"program": program}));
    stage.ask(world, HOST, "build it", [call, Reply::ending("Done.")]).await.results().concat()
}

#[tokio::test]
async fn it_works_above_what_stands_there_leaves_nothing_and_names_nobody() {
    let stage = stage().await;
    let mut config: Value = serde_json::from_str(&stage.folder.read("config.json")).unwrap();
    config["apps"]["url"] = format!("http://{}", stage.bare_address()).into();
    stage.folder.write("config.json", config.to_string());
    let (is_fine, said) = stage.folder.run(&["doctor", "--game"]).await;
    assert!(!is_fine && said.contains("/wsserver"), "{said}");

    let world = join(&stage, &[]).await;
    world.run(HOST, "setblock 1 77 1 stone");
    let before = world.changed_blocks();
    // The host is in the terminal at first, and so their game is paused.
    world.set_paused(true);
    let resume = async {
        let sent = world.command_count();
        world.until(|| world.commands()[sent..].contains(&"list".into())).await;
        tokio::time::sleep(std::time::Duration::from_millis(1200)).await;
        world.set_paused(false);
    };
    let ((_, said), ()) = tokio::join!(stage.folder.run(&["doctor", "--game"]), resume);
    let report = stage.folder.read("logs/game-report.md");
    assert!(said.contains(report.trim()) && report.matches("- ✓").count() >= 13, "{said}");
    assert_eq!((differences(&report), world.changed_blocks()), (vec![], before));
    assert!(world.commands().iter().any(|it| it.contains("fill -4 88 -4 4 88 4 smooth_stone")));
    assert!(report.contains("? The add-on places"), "{report}");
    for private in [HOST, "Samantha", PASSWORD, API_KEY] {
        assert!(
            !report.contains(private)
                && !stage.folder.read("data/game-deviations.json").contains(private)
        );
    }
}

#[tokio::test]
async fn with_no_free_air_it_places_nothing() {
    let stage = stage().await;
    let world = join(&stage, &[]).await;
    world.run(HOST, "fill 3 70 3 3 130 3 oak_planks");
    let before = world.changed_blocks();
    let (status, answer) = stage.call("POST /game-trial", json!({})).await;
    assert!(
        status == 409 && answer["detail"].as_str().unwrap().contains("no free air"),
        "{answer}"
    );
    assert_eq!(world.changed_blocks(), before);
}

#[tokio::test]
async fn after_a_crash_the_next_connection_removes_its_blocks_and_no_others() {
    let mut stage = stage().await;
    let mut world = join(&stage, &[]).await;
    world.pause_before("ladder [");
    tokio::select! {
        _ = trial(&stage) => panic!("it has not waited"),
        () = world.until(|| world.is_paused()) => {}
    }
    stage.restart().await;
    assert!(world.changed_blocks().values().any(|it| it.starts_with("torch")));
    world.run(HOST, "setblock 4 77 -4 stone");
    world.0.reopen(&stage.address).await.unwrap();
    eventually(|| format!("{:?}", world.changed_blocks()), || world.changed_blocks().len() == 1)
        .await;
    assert_eq!(world.block([4, 77, -4]), "stone");
}

#[tokio::test]
async fn it_stops_when_another_save_is_open() {
    let stage = stage().await;
    let world = join(&stage, &[]).await;
    world.pause_before("ladder [");
    let change_of_save = async {
        world.until(|| world.is_paused()).await;
        let mark = world.run(HOST, "scoreboard objectives list");
        world.run(
            HOST,
            &format!("scoreboard objectives remove {}", mark.rsplit(' ').next().unwrap()),
        );
        world.run(HOST, "fill -4 76 -4 4 79 4 stone");
        world.set_paused(false);
    };
    let (report, ()) = tokio::join!(trial(&stage), change_of_save);
    assert!(
        report.contains("ended with 10 facts to go") && report.contains("-4 76 -4 4 79 4"),
        "{report}"
    );
    assert_eq!(world.changed_blocks().values().filter(|it| *it == "stone").count(), 324);
}

#[tokio::test]
async fn builds_adapt_to_a_game_that_differs_also_after_a_restart() {
    let mut stage = stage().await;
    let bedroom = "box(0,0,0,6,0,6,'oak_planks'); bed(3,1,3,'east'); box(0,1,0,40,6,0,mix({stone_bricks:1,bricks:1,andesite:1}))";
    let usual = join(&stage, &[]).await;
    build(&stage, &usual, bedroom).await;
    let expected = usual.changed_blocks();
    assert!(expected.values().any(|it| it.starts_with("bed")));
    drop(usual);

    let oddities = [Oddity::ReportsFeet, Oddity::BedAtFoot, Oddity::IgnoresCloneFilter];
    let odd = join(&stage, &oddities).await;
    let report = trial(&stage).await;
    assert_eq!(differences(&report).len(), 3, "{report}");
    assert!(odd.changed_blocks().is_empty() && report.contains("clone no repeats"), "{report}");

    stage.restart().await;
    let odd = join(&stage, &oddities).await;
    build(&stage, &odd, bedroom).await;
    assert_eq!(odd.changed_blocks(), expected);
    build(&stage, &odd, "box(0,0,0,47,15,47,mix({stone_bricks:1,bricks:1,andesite:1}))").await;
    assert!(odd.commands().iter().all(|it| !it.contains("clone")));
    let request = stage
        .ask(
            &odd,
            HOST,
            "where?",
            [Reply::call("get_player_snapshot", json!({})), Reply::ending("Here.")],
        )
        .await;
    assert!(request.results().last().unwrap().contains("64"), "{:?}", request.results());
}

#[tokio::test]
async fn a_game_that_overwrites_gets_no_build_until_a_trial_passes() {
    let stage = stage().await;
    let unsafe_game = join(&stage, &[Oddity::IgnoresKeep]).await;
    assert!(trial(&stage).await.contains("are off"));
    assert!(build(&stage, &unsafe_game, "box(0,0,0,2,2,2,'bricks')").await.contains("are off"));
    assert!(unsafe_game.changed_blocks().is_empty());
    drop(unsafe_game);

    let updated = join(&stage, &[]).await;
    assert!(!trial(&stage).await.contains("are off"));
    build(&stage, &updated, "box(0,0,0,2,2,2,'bricks')").await;
    assert!(updated.changed_blocks().values().any(|it| it == "brick_block"));
}
