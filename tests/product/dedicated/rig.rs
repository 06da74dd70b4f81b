//! A server's folder with the stand-in as its program, and the simulated world that the stand-in asks.

use std::{
    collections::VecDeque,
    fs,
    io::{BufRead, BufReader, Write},
    os::unix::fs::PermissionsExt,
    process::Stdio,
    sync::{Arc, Mutex},
};

use mcbe_agent::sim::{Game, Options};
use tokio::{io::AsyncWriteExt, process::Child, sync::oneshot};

use crate::support::*;

pub const PROPERTIES: &str = "bds/server.properties";
pub const LIST: &str = "bds/worlds/Hill Farm/world_behavior_packs.json";
const STAND_IN: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/tests/product/dedicated/stand-in/server.js");

/// A folder `bds` whose program is this shell script.
pub fn server_folder(script: &str, properties: impl AsRef<[u8]>) -> Folder {
    // Node needs more room than the cap leaves, and would inherit it.
    let folder = Folder::uncapped();
    folder.write(PROPERTIES, properties);
    folder.write("bds/bedrock_server", format!("#!/bin/sh\n{script}"));
    fs::set_permissions(folder.path("bds/bedrock_server"), fs::Permissions::from_mode(0o755))
        .unwrap();
    folder
}

pub fn switch_beta_on(folder: &Folder) {
    let tags = b"\x0a\0\0\x0a\x0b\0experiments\x01\x08\0gametest\x01\0\0";
    folder.write(
        "bds/worlds/Hill Farm/level.dat",
        [&[10, 0, 0, 0, tags.len() as u8, 0, 0, 0], &tags[..]].concat(),
    );
}

pub fn start_bds(folder: &Folder, flags: &[&str]) -> Child {
    bds_command(folder, flags).spawn().unwrap()
}

/// `bds`, with its output in `stdout.txt` and `stderr.txt`.
pub fn bds_command(folder: &Folder, flags: &[&str]) -> tokio::process::Command {
    let output = |name| fs::File::create(folder.path(name)).unwrap();
    let mut command = folder.command(&["bds", "--host", "127.0.0.1", "--port", "0"]);
    command.arg(folder.path("bds")).args(flags).stdin(Stdio::piped());
    command.stdout(output("stdout.txt")).stderr(output("stderr.txt"));
    command
}

pub async fn type_in(console: &mut Child, line: &str) {
    console.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).await.unwrap();
}

pub async fn has(folder: &Folder, file: &str, words: &str) {
    let what =
        || format!("{words} in {file}: {}\n{}", folder.read(file), folder.read("stderr.txt"));
    eventually(what, || folder.path(file).exists() && folder.read(file).contains(words)).await;
}

type Orders = Arc<Mutex<VecDeque<(Value, oneshot::Sender<Value>)>>>;

/// The world of a stand-in. Alex is its operator.
pub struct StandIn {
    pub world: Arc<World>,
    orders: Orders,
    questions: fs::File,
}

impl StandIn {
    pub fn new(options: Options, tick_milliseconds: u32) -> (Self, Folder) {
        let properties = format!(
            "level-name=Hill Farm\nallow-cheats=false\nstand-in-tick={tick_milliseconds}\n"
        );
        let folder = server_folder(&format!("exec node '{STAND_IN}'"), properties);
        let [questions, answers] = ["bds/questions", "bds/answers"].map(|name| {
            assert!(
                std::process::Command::new("mkfifo")
                    .arg(folder.path(name))
                    .status()
                    .unwrap()
                    .success()
            );
            fs::File::options().read(true).write(true).open(folder.path(name)).unwrap()
        });
        let (host, orders) = (options.players[0].clone(), Orders::default());
        let this = Self { world: Arc::new(World(Game::offline(options))), orders, questions };
        let (world, orders, questions) =
            (this.world.clone(), this.orders.clone(), this.questions.try_clone().unwrap());
        std::thread::spawn(move || keep_answering(&world, &host, &orders, questions, answers));
        (this, folder)
    }

    /// Calls a function of the fakes' `stage`, in the next tick.
    pub async fn call(&self, order: Value) -> Value {
        let (sender, result) = oneshot::channel();
        self.orders.lock().unwrap().push_back((order, sender));
        tokio::time::timeout(std::time::Duration::from_secs(30), result).await.unwrap().unwrap()
    }

    /// As `World::types`, for `/ai "<words>"`.
    pub async fn slash(&self, player: &str, words: &str, awaited: &str) -> String {
        self.after(json!(["command", player, "mcbeagent:ai", [words]]), player, awaited).await
    }

    /// As `World::types`.
    pub async fn chat(&self, player: &str, line: &str, awaited: &str) -> String {
        self.after(json!(["chat", player, line]), player, awaited).await
    }

    pub async fn after(&self, order: Value, player: &str, awaited: &str) -> String {
        let skip = self.world.line_count();
        self.call(order).await;
        self.world.sees_since(skip, player, awaited).await
    }

    /// Waits until the player's open form shows these words.
    pub async fn shows(&self, player: &str, words: &str) {
        for _ in 0..3000 {
            if self.call(json!(["screen", player])).await.as_str().unwrap().contains(words) {
                return;
            }
        }
        panic!("never shown: {words}");
    }
}

impl Drop for StandIn {
    /// The pipes close with the thread, which ends a stand-in that still runs.
    fn drop(&mut self) {
        writeln!(self.questions).unwrap();
    }
}

fn keep_answering(
    world: &World,
    host: &str,
    orders: &Orders,
    questions: fs::File,
    mut answers: fs::File,
) {
    let mut waiting = VecDeque::new();
    for line in
        BufReader::new(questions).lines().map(Result::unwrap).take_while(|it| !it.is_empty())
    {
        let question: Value = serde_json::from_str(&line).unwrap();
        let about = &question[2];
        let answer = match question[1].as_str().unwrap() {
            "execute" => world.execute(host, about.as_str().unwrap()),
            "block" => world.block(serde_json::from_value(about.clone()).unwrap()).into(),
            "changed" => json!(Vec::from_iter(world.changed_blocks())),
            "orders" => orders
                .lock()
                .unwrap()
                .drain(..)
                .map(|(order, caller)| (waiting.push_back(caller), order).1)
                .collect(),
            _ => waiting.pop_front().unwrap().send(about.clone()).is_ok().into(),
        };
        answers.write_all(format!("{}\n", json!([question[0], answer])).as_bytes()).unwrap();
    }
}

/// `bds` around a stand-in, with a scripted model.
pub struct Wrapped {
    pub stage: Stage,
    pub game: StandIn,
}

impl Wrapped {
    /// With Alex and Sam.
    pub async fn new(has_beta: bool) -> Self {
        let (game, folder) = StandIn::new(Options::with_players(&["Alex", "Sam"]), 5);
        if has_beta {
            switch_beta_on(&folder);
        }
        Self::start(game, folder, json!({})).await
    }

    pub async fn start(game: StandIn, folder: Folder, config: Value) -> Self {
        let model = Stage::configure(&folder, config).await;
        let server = start_bds(&folder, &["--yes"]);
        let mut this = Self {
            stage: Stage { workers: Vec::new(), folder, model, server, address: String::new() },
            game,
        };
        this.wait_for_link(0).await;
        this
    }

    /// Kills the agent as a crash would, and starts both again.
    pub async fn restart(&mut self) {
        let skip = self.game.world.line_count();
        self.stage.server.kill().await.unwrap();
        self.stage.server = start_bds(&self.stage.folder, &[]);
        self.wait_for_link(skip).await;
    }

    async fn wait_for_link(&mut self, skip: usize) {
        self.stage.address = self.stage.logs("listening address=").await;
        self.stage.logs("A world has connected").await;
        self.game.world.sees_since(skip, "Alex", "查看全部命令").await;
    }

    pub async fn console(&mut self, line: &str, awaited: &str) {
        type_in(&mut self.stage.server, line).await;
        has(&self.stage.folder, "stdout.txt", awaited).await;
    }
}

/// A stand-in that runs by itself, with the packs from the dashboard of `serve`.
pub struct Rented {
    pub stage: Stage,
    pub game: StandIn,
    pub folder: Folder,
    /// The id of its key.
    pub key: String,
    _server: Child,
}

impl Rented {
    pub async fn new(options: Options, tick_milliseconds: u32) -> Self {
        let (stage, (game, folder)) =
            (Stage::new(json!({})).await, StandIn::new(options, tick_milliseconds));
        let order = json!({"name": "Hill Farm", "address": format!("{}/dashboard/#start", stage.bare_address())});
        let (_, made) = stage
            .in_dashboard(&stage.cookie().await, "POST /dashboard/api/server-pack", order)
            .await;
        let zip = base64::Engine::decode(
            &base64::prelude::BASE64_STANDARD,
            made["zip"].as_str().unwrap(),
        );
        zip::ZipArchive::new(std::io::Cursor::new(zip.unwrap()))
            .unwrap()
            .extract(folder.path("bds"))
            .unwrap();
        folder.write(LIST, made["entries"].to_string());
        folder.write(
            PROPERTIES,
            folder.read(PROPERTIES).replace("false", "true")
                + "content-log-console-output-enabled=true",
        );
        switch_beta_on(&folder);
        let mut command = tokio::process::Command::new("node");
        command
            .arg(STAND_IN)
            .current_dir(folder.path("bds"))
            .stdin(Stdio::null())
            .kill_on_drop(true);
        let _server =
            command.stdout(fs::File::create(folder.path("stdout.txt")).unwrap()).spawn().unwrap();
        game.world.sees("Alex", "查看全部命令").await;
        Self { stage, game, folder, key: made["id"].as_str().unwrap().to_owned(), _server }
    }

    /// Kills the agent and starts it on the same port, which the pack finds again by itself.
    pub async fn restart(&mut self) {
        let skip = self.game.world.line_count();
        self.stage.server.kill().await.unwrap();
        let mut command = self.stage.folder.command(&[
            "serve",
            "--host",
            "127.0.0.1",
            "--port",
            self.stage.port(),
        ]);
        self.stage.server = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        self.game.world.sees_since(skip, "Alex", "查看全部命令").await;
    }
}
