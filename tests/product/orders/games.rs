//! The three games, each played to its end.

use super::*;

async fn start(game: &str, settings: Value) -> (Stage, World) {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex", "Big Sam", "constructor"]).await;
    let guide = stage
        .ask(&world, "Alex", "a game", [Reply::call("order_guide", json!({"game": game}))])
        .await;
    assert!(
        guide.tools().contains(&"set_order")
            && guide.results()[0].contains("announceWinners(state.")
    );
    let said = set(
        &stage,
        &world,
        "Alex",
        json!({"game": game, "settings": settings.to_string(), "commands": ["give @s diamond"]}),
    )
    .await;
    assert!(said.starts_with("Set:"), "{said}");
    (stage, world)
}

async fn ends_with(stage: &Stage, world: &World, result: &str, winners: &[&str]) {
    world.sees("Alex", result).await;
    has_run(world, "give @s diamond", winners.len()).await;
    world.types("Alex", "AGENT orders", "no standing order").await;
    assert!(world.ran_by("give") == winners && stage.model.requests().len() == 4);
}

async fn goes_to(world: &World, player: &str, x: i32, awaited: &str) {
    let skip = world.line_count();
    world.run(player, &format!("tp @s {x} 64 9"));
    world.sees_since(skip, player, awaited).await;
}

#[tokio::test]
async fn a_quiz_keeps_its_score_across_a_restart() {
    let question = |question, answers: &[&str]| json!({"question": question, "answers": answers});
    let questions = [
        question("2+2?", &["4", "four"]),
        question("首都? A 上海 B 北京", &["B", "北京"]),
        question("It hisses?", &["creeper"]),
    ];
    let (mut stage, mut world) =
        start("quiz", json!({"questions": questions, "seconds": 600})).await;
    world.sees("Big Sam", "Question 1/3: 2+2?").await;
    world.chat("Alex", "44");
    world.chat("Big Sam", "４");
    // It is too late for the first question, and must not count for the next.
    world.types("constructor", "B", "Question 2/3").await;
    ["a", "b"].iter().for_each(|it| world.chat("Alex", it));
    world.types("constructor", "北京。", "Question 3/3").await;
    stage.restart().await;
    world.0.reopen(&stage.address).await.unwrap();
    // The connection that is gone has the quiz for a moment more.
    let is_over = || {
        world.chat("constructor", "A Creeper!");
        world.screen("Alex").contains("is right")
    };
    while !is_over() {
        tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    }
    ends_with(
        &stage,
        &world,
        "1. constructor: 2 point(s)\n2. Big Sam: 1 point(s)\nWinner: constructor",
        &["constructor"],
    )
    .await;
}

#[tokio::test]
async fn a_quiz_that_nobody_answers_ends_by_itself() {
    let (stage, world) =
        start("quiz", json!({"questions": [{"question": "2+2?", "answer": 4}], "seconds": 2}))
            .await;
    ends_with(&stage, &world, "The answer: 4\nNobody has won.", &[]).await;
}

#[tokio::test]
async fn a_treasure_hunt_goes_from_clue_to_clue() {
    let clues = [
        json!({"clue": "By the oak", "at": [10, 9]}),
        json!({"clue": "In the well", "at": [25, 64, 9]}),
    ];
    let (stage, world) = start("hunt", json!({"clues": clues})).await;
    world.sees("Big Sam", "Clue 1/2: By the oak").await;
    goes_to(&world, "Big Sam", 11, "Big Sam has found it!\nClue 2/2").await;
    world.run("Alex", "tp @s 10 64 9");
    goes_to(&world, "constructor", 25, "constructor has found it!").await;
    ends_with(&stage, &world, "Winner: Big Sam, constructor", &["Big Sam", "constructor"]).await;
}

#[tokio::test]
async fn a_race_times_each_player_from_the_start_to_the_finish() {
    let (stage, world) =
        start("race", json!({"start": [10, 9], "finish": [25, 9], "racers": 2})).await;
    world.sees("Big Sam", "A race from 10 9 to 25 9").await;
    world.run("Alex", "tp @s 25 64 9");
    goes_to(&world, "constructor", 10, "Go!").await;
    goes_to(&world, "Big Sam", 10, "Go!").await;
    goes_to(&world, "Big Sam", 25, "Big Sam has finished").await;
    goes_to(&world, "constructor", 25, "constructor has finished").await;
    ends_with(&stage, &world, "Winner: Big Sam\n", &["Big Sam"]).await;
    assert!(!world.screen("Alex").contains("Alex has finished"));
}
