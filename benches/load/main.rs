//! A load generator: simulated games on one side of the binary, a scripted model on the other.
//!
//! `cargo bench --bench load -- idle orders crowd keys cluster chaos` runs the parts that it names. It needs Linux
//! and `ulimit -n 20000`, and for `cluster` the programs of Redis and Postgres on `PATH`.

#[path = "../../tests/product/chaos/run.rs"]
mod chaos;
mod gauge;
mod model;
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../../tests/product/support/mod.rs"]
mod support;

use std::time::{Duration, Instant};

use futures_util::{StreamExt, future::join_all, stream};
use gauge::{cpu, memory_kib, percentile};
use mcbe_agent::sim::{Game, Options};
use model::{FIRST, LAST, Pace, PacedModel};
use support::{Reply, Stage, Value, json, merge, servers::Server};
use tokio::time::sleep;

const PLAYERS_IN_A_WORLD: usize = 5;
/// An answer of twelve seconds.
const SLOW: Pace = Pace { pieces: 48, gap: Duration::from_millis(250) };
const INSTANT: Pace = Pace { pieces: 6, gap: Duration::ZERO };

struct Scene {
    stage: Stage,
    model: PacedModel,
}

impl Scene {
    /// All is as by default, but for the caps that would refuse the load.
    async fn new(pace: Pace, config: Value) -> Self {
        let model = PacedModel::start(pace).await;
        let mut whole = json!({
            "providers": {"deepseek": {"base_url": model.url}},
            "queue": {"llm_worker_count": 4000, "max_size": 4000},
            "limits": {"cost_per_day": null, "player_tokens_per_day": null},
            "flow_control": {"chunk_delays": {"tellraw": 0.05}},
        });
        merge(&mut whole, config);
        Self { stage: Stage::new(whole).await, model }
    }

    fn server(&self) -> u32 {
        self.stage.server.id().unwrap()
    }

    async fn join(
        &self,
        worlds: std::ops::Range<usize>,
        players: usize,
    ) -> Vec<(Game, Vec<String>)> {
        let join = async |world: usize| {
            let names: Vec<_> = (0..players).map(|player| format!("W{world}P{player}")).collect();
            let mut options = Options::with_players(&names);
            options.tick = Duration::ZERO;
            let game = Game::connect(&self.stage.address, options).await.unwrap();
            game.until(|| game.line_count() > 0).await;
            (game, names)
        };
        stream::iter(worlds).map(join).buffered(50).collect().await
    }
}

/// Waits for the whole answer, and returns how long its first sentence took.
async fn ask(game: &Game, player: &str) -> Duration {
    let mut read = game.line_count();
    let mut sees = async |words: &str| {
        let shown = || {
            let lines = game.lines(read);
            let place =
                lines.iter().position(|it| it.player == player && it.styled.contains(words));
            read += place.unwrap_or(lines.len());
            place.is_some()
        };
        tokio::time::timeout(Duration::from_secs(60), game.until(shown)).await.expect("an answer");
    };
    let typed = Instant::now();
    game.chat(player, "@ai 红石怎么用？");
    sees(FIRST).await;
    let first = typed.elapsed();
    sees(LAST).await;
    first
}

async fn idle(name: &str, config: Value) {
    const WATCHED: Duration = Duration::from_secs(30);
    let scene = Scene::new(INSTANT, config).await;
    // The first world also brings in the code that all of them run.
    let mut games = scene.join(0..1, 1).await;
    let base = memory_kib(scene.server());
    for count in [1_000, 10_000] {
        games.extend(scene.join(games.len()..count, 1).await);
        sleep(Duration::from_secs(2)).await;
        let before = cpu(scene.server());
        sleep(WATCHED).await;
        let (share, memory) =
            ((cpu(scene.server()) - before).div_duration_f64(WATCHED), memory_kib(scene.server()));
        assert!(games.iter().all(|(game, _)| !game.is_closed()));
        println!(
            "{name}, {count} idle worlds: {} MiB, {} KiB each, {:.1}% of a core",
            memory >> 10,
            (memory - base) / count,
            share * 100.0
        );
    }
}

/// Worlds whose orders all wait, with one of each kind that needs no add-on.
async fn orders() {
    const WORLDS: usize = 1000;
    const WATCHED: Duration = Duration::from_secs(40);
    let near = |x| json!({"on": "near", "at": [x, 64, 300], "radius": 5});
    let triggers = [
        json!({"after": 86_400}),
        json!({"every": 3600}),
        json!({"every": 7200}),
        json!({"on": "clock", "time": "04:44"}),
        json!({"on": "daytime", "time": "dusk"}),
        json!({"on": "join"}),
        json!({"on": "chat", "words": "pizza"}),
        json!({"on": "chat", "words": "help"}),
        near(100),
        near(-100),
    ];
    let order = |(name, when)| {
        ("set_order", json!({"name": format!("n{name}"), "when": when, "say": "Hello"}))
    };
    let calls: Vec<_> = triggers.iter().enumerate().map(order).collect();
    let scene =
        Scene::new(INSTANT, json!({"providers": {"deepseek": {"base_url": "MODEL_URL"}}})).await;
    let model = &scene.stage.model;
    model.reply_by(move |it| {
        if it.results().is_empty() {
            Reply::calls(&calls).whole()
        } else {
            Reply::text(it.results()[9]).whole()
        }
    });
    let games = scene.join(0..WORLDS, 1).await;
    let watch = async |name: &str| {
        sleep(Duration::from_secs(5)).await;
        let commands = || games.iter().map(|(game, _)| game.command_count()).sum::<usize>();
        let (before, sent) = (cpu(scene.server()), commands());
        sleep(WATCHED).await;
        let share = (cpu(scene.server()) - before).div_duration_f64(WATCHED) * 100.0;
        let rate = (commands() - sent) as f64 / WORLDS as f64 / WATCHED.as_secs_f64() * 60.0;
        println!(
            "{WORLDS} worlds with {name}: {share:.1}% of a core, {rate:.1} commands a minute each, {} MiB",
            memory_kib(scene.server()) >> 10
        );
    };
    watch("no orders").await;
    for (game, names) in &games {
        game.chat(&names[0], "@ai remind me");
        game.until(|| game.lines(0).iter().any(|it| it.styled.contains("cancel n9"))).await;
        model.forget_requests();
    }
    watch("10 orders each").await;
    assert!(model.requests().is_empty());
}

/// Each player asks once, evenly over ten seconds, so that all answers are under way at once.
async fn crowd(scene: &Scene, players: usize, processes: &[(&str, u32)]) {
    let games = scene.join(0..players / PLAYERS_IN_A_WORLD, PLAYERS_IN_A_WORLD).await;
    sleep(Duration::from_secs(1)).await;
    let before: Vec<_> =
        processes.iter().map(|&(_, process)| (cpu(process), memory_kib(process))).collect();
    let count = games.len();
    let worlds = games.into_iter().enumerate().map(|(world, (game, names))| {
        tokio::spawn(async move {
            let asking = names.iter().enumerate().map(async |(player, name)| {
                sleep(
                    Duration::from_secs(10)
                        .mul_f64((player * count + world) as f64 / players as f64),
                )
                .await;
                ask(&game, name).await
            });
            (join_all(asking).await, game)
        })
    });
    let (waits, _games): (Vec<_>, Vec<_>) =
        join_all(worlds).await.into_iter().map(Result::unwrap).unzip();
    let mut waits = waits.concat();
    let [median, high] = [50, 99].map(|it| percentile(&mut waits, it));
    println!(
        "{players} players, {} streams at once: first sentence {median:.1?}, p99 {high:.1?}",
        scene.model.most_at_once()
    );
    for (&(name, process), (time, memory)) in processes.iter().zip(before) {
        let (time, now) = ((cpu(process) - time) / players as u32, memory_kib(process));
        println!(
            "  {name}: {time:.2?} of CPU a turn, {} MiB, {} KiB more a turn",
            now >> 10,
            now.saturating_sub(memory) / players
        );
    }
}

/// The median wait of one player who asks again and again.
async fn alone(scene: &Scene) -> Duration {
    let ((game, names), mut waits) = (scene.join(0..1, 1).await.remove(0), Vec::new());
    for _ in 0..100 {
        waits.push(ask(&game, &names[0]).await);
        sleep(Duration::from_millis(150)).await;
    }
    percentile(&mut waits, 50)
}

/// Turns in a second, when there are always more questions than the workers have room for.
async fn throughput(scene: &Scene) -> f64 {
    let (games, began) = (scene.join(0..64, 1).await, Instant::now());
    let asking = games.iter().map(async |(game, names)| {
        for _ in 0..6 {
            ask(game, &names[0]).await;
        }
    });
    join_all(asking).await;
    (games.len() * 6) as f64 / began.elapsed().as_secs_f64()
}

/// What it costs that each of many worlds has a key of its own.
async fn keys() {
    let world =
        |number| (format!("w{number}"), json!({"key": format!("{:016x}", rand::random::<u64>())}));
    let config = json!({"worlds": Value::Object((0..100_000).map(world).collect())});
    let began = Instant::now();
    let scene = Scene::new(INSTANT, config).await;
    let (start, memory) = (began.elapsed(), memory_kib(scene.server()) >> 10);
    println!(
        "100000 keys: start {start:.1?}, {memory} MiB, first sentence {:.2?}",
        alone(&scene).await
    );
}

async fn cluster() {
    let (redis, postgres) = tokio::join!(Server::redis(), Server::postgres());
    let store = async || json!({"url": support::servers::new_store(&postgres.url).await});
    let both = async |database: u8| json!({"storage": store().await, "broker": {"url": format!("{}/{database}", redis.url)}});
    let setups = [
        ("SQLite", json!({})),
        ("Postgres", json!({"storage": store().await})),
        ("Postgres and Redis", both(0).await),
    ];
    for (name, config) in setups {
        let mut scene = Scene::new(INSTANT, config).await;
        if !scene.stage.workers.is_empty() {
            scene.stage.workers.push(scene.stage.folder.serve_as("worker").await.0);
        }
        println!("{name}: first sentence {:.2?}", alone(&scene).await);
    }

    let mut config = both(1).await;
    config["queue"]["llm_worker_count"] = 8.into();
    let mut scene = Scene::new(Pace { pieces: 6, gap: Duration::from_millis(50) }, config).await;
    let one = throughput(&scene).await;
    scene.stage.workers.push(scene.stage.folder.serve_as("worker").await.0);
    let two = throughput(&scene).await;
    println!("turns a second: {one:.1} with one worker, {two:.1} with two, {:.2}x", two / one);

    scene = Scene::new(SLOW, both(2).await).await;
    let worker = scene.stage.workers[0].id().unwrap();
    let processes = [
        ("gateway", scene.server()),
        ("worker", worker),
        ("Redis", redis.child.id()),
        ("Postgres", postgres.child.id()),
    ];
    crowd(&scene, 500, &processes).await;
    drop(scene);
    idle("gateway", both(3).await).await;
}

#[tokio::main]
async fn main() {
    let named: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let is_wanted = |part: &str| named.is_empty() || named.iter().any(|it| it == part);
    if is_wanted("idle") {
        idle("one process", json!({})).await;
    }
    if is_wanted("orders") {
        orders().await;
    }
    for players in [200, 2000].into_iter().filter(|_| is_wanted("crowd")) {
        let scene = Scene::new(SLOW, json!({})).await;
        crowd(&scene, players, &[("server", scene.server())]).await;
    }
    if is_wanted("keys") {
        keys().await;
    }
    if is_wanted("cluster") {
        cluster().await;
    }
    if is_wanted("chaos") {
        let seed = std::env::var("SEED").map_or(1, |it| it.parse().unwrap());
        let watch =
            |stage: &Stage| println!("  {} MiB", memory_kib(stage.server.id().unwrap()) >> 10);
        chaos::chaos(100_000, 60, seed, watch).await;
    }
}
