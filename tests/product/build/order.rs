//! The calls of one reply, and of one turn.

use super::*;

fn command(line: &str) -> (&'static str, Value) {
    ("run_minecraft_command", json!({"command": line}))
}

fn cube(id: &str) -> (&'static str, Value) {
    ("build", json!({"name": id, "program": format!("box(0,0,0,2,2,2,'{id}')")}))
}

#[tokio::test]
async fn builds_follow_a_teleport_and_stand_apart() {
    let (stage, world) = two_players().await;
    let calls = [
        command("tp @s 500 64 500"),
        cube("glass"),
        cube("clay"),
        ("remember", json!({"fact": "Home", "here": true})),
    ];
    let request = stage.ask(&world, "Alex", "go", [Reply::calls(&calls)]).await;
    assert!(world.changed_blocks().len() == 54 && span(&world, 0)[0] > 480);
    assert!(request.results()[3].contains("500 64 500"));

    let request = stage
        .ask(&world, "Alex", "go", [Reply::calls(&[command("tp Nobody 0 64 0"), cube("stone")])])
        .await;
    assert!(request.results()[1].contains("earlier action failed") && count(&world, "stone") == 0);
    let calls = [cube("stone"), ("undo_build", json!({}))];
    stage.ask(&world, "Alex", "go", [Reply::calls(&calls)]).await;
    assert_eq!(world.changed_blocks().len(), 54);
}

#[tokio::test]
async fn a_class_of_25_gets_25_plots_unasked() {
    let stage =
        Stage::new(json!({"language": "en", "permissions": {"default_role": "member"}})).await;
    let names: Vec<String> = (0..25).map(|it| format!("Pupil{it}")).collect();
    let world = World::connect(&stage.address, Options::with_players(&names)).await;
    world.sees("Pupil0", "The agent is here").await;
    world.run("Pupil0", "tp @a 0.5 64 0.5");
    stage.model.reply_by(|request| match request.results().is_empty() {
        true => build("hollow(0,0,0,8,4,6,'oak_planks')", None),
        false => Reply::ending(""),
    });
    names.iter().for_each(|it| world.chat(it, "@ai a cottage"));
    for name in &names {
        world.sees(name, LAST_WORDS).await;
    }
    assert_eq!(
        (count(&world, "oak_planks"), span(&world, 1)),
        (25 * (9 * 5 * 7 - 7 * 3 * 5), [64, 68])
    );
}

#[tokio::test]
async fn a_change_is_repeated_only_after_something_else_was_done() {
    let give = || command("give @s apple");
    let [sword, look] = [command("give @s iron_sword"), command("list")];
    let cases = [
        (vec![vec![give()]; 4], 1),
        (vec![vec![give()], vec![look], vec![give()]], 1),
        (vec![vec![give(), sword.clone()]; 3], 1),
        (
            vec![
                vec![give(), command("say Here")],
                vec![command("say Again"), command("/give @s apple")],
            ],
            1,
        ),
        (
            vec![
                vec![give()],
                vec![("run_minecraft_commands", json!({"commands": ["give @s apple"]}))],
            ],
            1,
        ),
        (vec![vec![give()], vec![sword.clone()], vec![give()]], 2),
        (vec![vec![give()], vec![sword, give()]], 2),
        (vec![vec![give(), give()]], 2),
    ];
    let (stage, world) = two_players().await;
    for (rounds, expected) in cases {
        let before = world.ran_by("give @s apple").len();
        let request = stage
            .ask(&world, "Alex", "go", rounds.iter().map(|it| Reply::calls(it)).collect::<Vec<_>>())
            .await;
        assert_eq!(world.ran_by("give @s apple").len() - before, expected, "{rounds:?}");
        assert_eq!(request.results().last().unwrap().contains("done already"), expected == 1);
    }
    stage.model.script(vec![Reply::calls(&[give()]); 50]);
    world.types("Alex", "@ai go", "keeps asking for what has been done").await;
}
