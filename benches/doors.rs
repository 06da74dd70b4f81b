//! The time from a player's question to the first sentence, and for whole builds, through each door.
//!
//! The game ticks every 50 ms, and the model answers at once. It needs Node.

#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../tests/product/support/mod.rs"]
mod support;

#[cfg(unix)]
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/product/dedicated/rig.rs"]
mod rig;

#[cfg(unix)]
#[tokio::main]
async fn main() {
    use std::time::Instant;

    use mcbe_agent::sim::Options;
    use rig::{Rented, StandIn, Wrapped};
    use support::{LAST_WORDS, Reply, Stage, World, json};

    const TICK_MILLISECONDS: u32 = 50;
    const PROGRAMS: [&str; 3] = [
        "house({seed: 1})",
        "box(1, 1, 1, 50, 20, 50, 'stone')",
        "box(1, 1, 1, 50, 20, 50, mix(['stone', 'glass']))",
    ];
    const QUESTIONS: usize = 21;

    async fn measure(name: &str, stage: &Stage, world: &World, ask: impl AsyncFn()) {
        let answer_time = async || {
            let skip = world.line_count();
            ask().await;
            let began = Instant::now();
            world.until(|| world.lines(skip).iter().any(|it| it.text().contains(LAST_WORDS))).await;
            began.elapsed()
        };
        let mut times = Vec::new();
        for _ in 0..QUESTIONS {
            times.push(answer_time().await);
        }
        times.sort();
        let ticks =
            |place: usize| times[place].as_secs_f64() * 1000.0 / f64::from(TICK_MILLISECONDS);
        println!(
            "{name}: first sentence after {:.1} ticks (median), {:.1} at most",
            ticks(QUESTIONS / 2),
            ticks(QUESTIONS - 1)
        );
        for (number, program) in PROGRAMS.into_iter().enumerate() {
            stage.model.script([Reply::call(
                "build",
                json!({"name": format!("b{number}"), "program": program}),
            )]);
            let (before, time) = (world.changed_blocks().len(), answer_time().await);
            println!("  {program}: {} blocks in {time:.1?}", world.changed_blocks().len() - before);
        }
    }

    let options = || Options::with_players(&["Alex"]);
    let slash = async |game: &StandIn| {
        _ = game.call(json!(["command", "Alex", "mcbeagent:ai", ["hi"]])).await
    };

    let stage = Stage::new(json!({})).await;
    let world = World(mcbe_agent::sim::Game::connect(&stage.address, options()).await.unwrap());
    measure("/wsserver", &stage, &world, async || {
        // A game that has been idle for a tick takes the answer at once, which is the best that one can do.
        tokio::time::sleep(options().tick * 2).await;
        world.chat("Alex", "@ai hi");
    })
    .await;

    let (game, folder) = StandIn::new(options(), TICK_MILLISECONDS);
    let Wrapped { stage, game } = &Wrapped::start(game, folder, json!({})).await;
    measure("console", stage, &game.world, async || slash(game).await).await;
    println!(
        "  its longest tick, on the stand-in's clock: {} ms",
        game.call(json!(["longestTick"])).await
    );

    let Rented { stage, game, .. } = &Rented::new(options(), TICK_MILLISECONDS).await;
    measure("rented", stage, &game.world, async || slash(game).await).await;
}

#[cfg(not(unix))]
fn main() {
    eprintln!("The stand-in server needs named pipes.");
}
