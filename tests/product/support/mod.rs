mod model;
#[cfg(all(feature = "postgres", feature = "redis"))]
pub mod servers;

use std::{
    fs,
    path::PathBuf,
    process::{Output, Stdio},
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use mcbe_agent::sim::{Game, Options};
pub use model::{LAST_WORDS, Model, Reply, Request, endless};
pub use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

pub const PASSWORD: &str = "open sesame";
pub const DATABASE: &str = "data/mcbe-agent.db";
pub const API_TOKEN: &str = "the-api-token";
pub const API_KEY: &str = "the-provider-key";
pub const MEMORY_CAP_KIB: usize = 256 << 10;

/// Waits for something that must happen. The limit only turns a hang into a failure.
pub async fn eventually(what: impl Fn() -> String, mut holds: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
    panic!("never happened: {}", what());
}

/// A yes that comes sooner is refused.
pub async fn read_the_request() {
    tokio::time::sleep(Duration::from_millis(520)).await;
}

/// A process id with a minus stands for its group.
pub fn signal(name: &str, process: impl std::fmt::Display) {
    let kill = format!("kill -{name} {process}");
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

pub fn merge(base: &mut Value, over: Value) {
    match over {
        Value::Object(entries) if base.is_object() => {
            entries.into_iter().for_each(|(key, value)| merge(&mut base[key], value))
        }
        other => *base = other,
    }
}

/// A scratch folder in which the binary runs, with none of this machine's variables.
pub struct Folder {
    dir: tempfile::TempDir,
    is_capped: bool,
}

impl Folder {
    /// On Linux, the binary runs under `MEMORY_CAP_KIB`. Benchmarks measure it as it is.
    pub fn new() -> Self {
        let is_capped = cfg!(target_os = "linux") && env!("CARGO_CRATE_NAME") == "product";
        Self { is_capped, ..Self::uncapped() }
    }

    pub fn uncapped() -> Self {
        Self { dir: tempfile::tempdir().unwrap(), is_capped: false }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub async fn make_database(&self) {
        assert!(self.run(&["forget", "--player", "Nobody"]).await.0);
    }

    pub async fn database(&self) -> sqlx::SqliteConnection {
        use sqlx::ConnectOptions;
        sqlx::sqlite::SqliteConnectOptions::new()
            .filename(self.path(DATABASE))
            .connect()
            .await
            .unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let other = std::env::var("MCBE_AGENT_BINARY");
        let binary = other.as_deref().unwrap_or(env!("CARGO_BIN_EXE_mcbe-agent"));
        let mut command = Command::new(if self.is_capped { "sh" } else { binary });
        if self.is_capped {
            // Each thread's stack counts, so their number must not follow the machine's cores.
            let capped = r#"export TOKIO_WORKER_THREADS=4; exec "$0" "$@""#;
            command.args(["-c", &format!("ulimit -d {MEMORY_CAP_KIB}; {capped}"), binary]);
        }
        let needed = std::env::vars()
            .filter(|(name, _)| ["PATH", "SYSTEMROOT"].contains(&name.to_uppercase().as_str()));
        command
            .env_clear()
            .envs(needed)
            .arg("--dir")
            .arg(self.dir.path())
            .args(arguments)
            .stdin(Stdio::null())
            .kill_on_drop(true);
        command
    }

    /// Whether it succeeded, and all that it printed.
    pub async fn run(&self, arguments: &[&str]) -> (bool, String) {
        let Output { status, stdout, stderr } =
            tokio::time::timeout(Duration::from_secs(60), self.command(arguments).output())
                .await
                .unwrap()
                .unwrap();
        (status.success(), String::from_utf8([stdout, stderr].concat()).unwrap())
    }

    /// Starts the server, and returns its address with the password.
    pub async fn serve(&self) -> (Child, String) {
        self.write("stderr.txt", "");
        self.serve_as("all").await
    }

    /// For a worker, it returns its banner.
    pub async fn serve_as(&self, role: &str) -> (Child, String) {
        let errors =
            fs::File::options().create(true).append(true).open(self.path("stderr.txt")).unwrap();
        let mut child = self
            .command(&["serve", "--host", "127.0.0.1", "--port", "0", "--role", role])
            .stdout(Stdio::piped())
            .stderr(errors)
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        while let Some(line) = lines.next_line().await.unwrap() {
            if let Some(address) = line.trim().strip_prefix("/wsserver ") {
                let port = address.split([':', '/', ' ']).nth(1).unwrap();
                return (child, self.login(port).await.0);
            } else if role == "worker" {
                return (child, line);
            }
        }
        panic!("the server did not start: {}", self.read("stderr.txt"));
    }

    /// Starts `trace serve`, and returns the address of its page.
    pub async fn serve_traces(&self) -> (Child, String) {
        let mut command = self.command(&["trace", "serve", "--port", "0"]);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next_line().await;
        (child, url.unwrap().unwrap())
    }

    /// The address with its password, and a link to the dashboard.
    pub async fn login(&self, port: &str) -> (String, String) {
        let printed = self.run(&["show-login", "--host", "127.0.0.1", "--port", port]).await.1;
        let word = |start| {
            let rest = &printed[printed.find(start).expect(&printed)..];
            rest.split_whitespace().next().unwrap().to_owned()
        };
        (word("127.0.0.1:"), word("http://"))
    }

    /// With a broker, the server is a gateway and has a worker beside it.
    async fn serve_all(&self) -> (Child, String, Vec<Child>) {
        if !self.read("config.json").contains("redis://") {
            let (server, address) = self.serve().await;
            return (server, address, Vec::new());
        }
        self.write("stderr.txt", "");
        let ((server, address), (worker, _)) =
            tokio::join!(self.serve_as("gateway"), self.serve_as("worker"));
        (server, address, vec![worker])
    }
}

/// With these variables set, every test runs on Postgres, or also through Redis.
pub const POSTGRES_VARIABLE: &str = "MCBE_TEST_POSTGRES";
pub const REDIS_VARIABLE: &str = "MCBE_TEST_REDIS";

async fn servers_in_use() -> Value {
    static REDIS_DATABASES: AtomicUsize = AtomicUsize::new(0);
    let mut config = json!({});
    #[cfg(all(feature = "postgres", feature = "redis"))]
    if let Ok(url) = std::env::var(POSTGRES_VARIABLE) {
        config["storage"]["url"] = servers::new_store(&url).await.into();
    }
    if let Ok(url) = std::env::var(REDIS_VARIABLE) {
        config["broker"]["url"] =
            format!("{url}/{}", REDIS_DATABASES.fetch_add(1, Ordering::Relaxed)).into();
    }
    config
}

pub struct Stage {
    pub workers: Vec<Child>,
    pub folder: Folder,
    pub model: Model,
    pub server: Child,
    /// With the password.
    pub address: String,
}

impl Stage {
    pub async fn new(config: Value) -> Self {
        Self::in_folder(Folder::new(), config).await
    }

    pub async fn in_folder(folder: Folder, config: Value) -> Self {
        let model = Self::configure(&folder, config).await;
        let (server, address, workers) = folder.serve_all().await;
        Self { workers, folder, model, server, address }
    }

    /// Starts a model, and writes the settings that name it.
    pub async fn configure(folder: &Folder, config: Value) -> Model {
        let model = Model::start().await;
        let mut whole = json!({
            "providers": {"deepseek": {"base_url": model.url, "model": "deepseek-flash", "api_key": "${DEEPSEEK_API_KEY}"}},
            "minecraft": {"ai_broadcast_default": false},
            "model_metadata": {"enabled": false},
            "limits": {"requests_per_minute": null},
            "flow_control": {"chunk_delays": {"tellraw": 0.001}},
        });
        merge(&mut whole, servers_in_use().await);
        merge(&mut whole, config);
        folder.write("config.json", whole.to_string().replace("MODEL_URL", &model.url));
        folder.write(
            ".env",
            format!(
                "WEBSOCKET_PASSWORD={PASSWORD}\nDEEPSEEK_API_KEY={API_KEY}\nAPI_TOKEN={API_TOKEN}\n"
            ),
        );
        model
    }

    /// Kills the server as a crash would, and starts it again.
    pub async fn restart(&mut self) {
        self.server.kill().await.unwrap();
        for worker in &mut self.workers {
            worker.kill().await.unwrap();
        }
        (self.server, self.address, self.workers) = self.folder.serve_all().await;
    }

    /// The rest of the first line that the server logs with these words.
    pub async fn logs(&self, words: &str) -> String {
        let rest = || {
            Some(self.folder.read("stderr.txt").split_once(words)?.1.split_once('\n')?.0.to_owned())
        };
        eventually(
            || format!("{words} in {}", self.folder.read("stderr.txt")),
            || rest().is_some(),
        )
        .await;
        rest().unwrap()
    }

    /// Waits until the server and each of its workers have logged these words.
    pub async fn all_log(&self, words: &str) {
        let log = || self.folder.read("stderr.txt");
        eventually(
            || format!("{words} from every process, in {}", log()),
            || log().matches(words).count() > self.workers.len(),
        )
        .await;
    }

    /// Waits until the store holds these words.
    pub async fn has_stored(&self, words: &str) {
        for _ in 0..600 {
            if self.folder.run(&["export"]).await.1.contains(words) {
                return;
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        panic!("never stored: {words}");
    }

    /// A request such as `GET /health`, with no token.
    pub fn request(&self, line: &str) -> reqwest::RequestBuilder {
        let (method, path) = line.split_once(' ').unwrap();
        http().request(method.parse().unwrap(), format!("http://{}{path}", self.bare_address()))
    }

    /// The status and the JSON of a request with the API's token.
    pub async fn call(&self, line: &str, body: Value) -> (u16, Value) {
        let response = self.request(line).bearer_auth(API_TOKEN).json(&body).send().await.unwrap();
        (response.status().as_u16(), response.json().await.unwrap_or_default())
    }

    pub fn port(&self) -> &str {
        self.bare_address().rsplit(':').next().unwrap()
    }

    /// The first line that `token` prints with these flags.
    pub async fn token(&self, flags: &[&str]) -> String {
        self.folder.run(&[&["token"], flags].concat()).await.1.lines().next().unwrap().to_owned()
    }

    /// The cookie of a new login to the dashboard.
    pub async fn cookie(&self) -> String {
        let response =
            self.request("POST /dashboard/login").json(&json!({"code": API_TOKEN})).send().await;
        response.unwrap().headers()["set-cookie"]
            .to_str()
            .unwrap()
            .split(';')
            .next()
            .unwrap()
            .to_owned()
    }

    /// A request of the dashboard's own page.
    pub async fn in_dashboard(&self, cookie: &str, line: &str, body: Value) -> (u16, Value) {
        let request = self
            .request(&format!("{line}{}lang=en", if line.contains('?') { '&' } else { '?' }))
            .header("cookie", cookie)
            .json(&body);
        let response = request
            .header("origin", format!("http://{}", self.bare_address()))
            .send()
            .await
            .unwrap();
        (response.status().as_u16(), response.json().await.unwrap_or_default())
    }

    /// Ends the server as a service manager would, and returns whether its exit status was 0.
    #[cfg(unix)]
    pub async fn terminate(&mut self) -> bool {
        signal("TERM", self.server.id().unwrap());
        self.server.wait().await.unwrap().success()
    }

    pub fn bare_address(&self) -> &str {
        self.address.split('/').next().unwrap()
    }

    /// The first player is the host.
    pub async fn join(&self, players: &[&str]) -> World {
        self.join_at(&self.address, players).await
    }

    pub async fn join_at(&self, address: &str, players: &[&str]) -> World {
        let world = World::connect(address, Options::with_players(players)).await;
        world.sees(players[0], "查看全部命令").await;
        world
    }

    /// Asks a question, waits for the last of these replies, and returns the last request.
    pub async fn ask(
        &self,
        world: &World,
        player: &str,
        question: &str,
        replies: impl Into<Vec<Reply>>,
    ) -> Request {
        self.model.script(replies);
        let before = self.model.requests().len();
        world.types(player, &format!("@ai {question}"), LAST_WORDS).await;
        let mut requests = self.model.requests().split_off(before);
        // A summary may follow at once.
        requests.sort_by_key(|it| !it.tools().is_empty());
        requests.pop().unwrap()
    }
}

/// A game that must end with nothing done to it that would harm a real one.
pub struct World(pub Game);

impl World {
    pub async fn connect(address: &str, mut options: Options) -> Self {
        options.tick = Duration::from_millis(2);
        Self(Game::connect(address, options).await.unwrap())
    }

    fn screen_since(&self, skip: usize, player: &str) -> String {
        self.lines(skip)
            .iter()
            .filter(|line| line.player == player)
            .map(|line| line.text() + "\n")
            .collect()
    }

    pub fn screen(&self, player: &str) -> String {
        self.screen_since(0, player)
    }

    pub async fn sees(&self, player: &str, words: &str) {
        self.sees_since(0, player, words).await;
    }

    /// Waits for these words after the first `skip` lines, and returns all that the player saw since.
    pub async fn sees_since(&self, skip: usize, player: &str, words: &str) -> String {
        let screen = || self.screen_since(skip, player);
        eventually(|| format!("{words} in {}", screen()), || screen().contains(words)).await;
        screen()
    }

    /// Types a line, waits until the player sees `words`, and returns all that they saw since.
    pub async fn types(&self, player: &str, line: &str, words: &str) -> String {
        if ["AGENT approve", "AGENT approve conv", "AGENT approve always"].contains(&line) {
            read_the_request().await;
        }
        let skip = self.line_count();
        self.chat(player, line);
        self.sees_since(skip, player, words).await
    }

    /// Answers one of `take_addon_commands`.
    pub fn answer(&self, id: &str, body: Value) {
        let header = json!({"messagePurpose": "commandResponse", "requestId": id});
        self.send_raw(&json!({"header": header, "body": body}).to_string());
    }

    /// Who ran each command that starts so.
    pub fn ran_by(&self, start: &str) -> Vec<String> {
        self.ran()
            .into_iter()
            .filter(|(_, line)| line.starts_with(start))
            .map(|(who, _)| who)
            .collect()
    }
}

impl std::ops::Deref for World {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.0
    }
}

impl Drop for World {
    fn drop(&mut self) {
        assert!(std::thread::panicking() || self.faults().is_empty(), "{:?}", self.faults());
    }
}

/// Serves routes on loopback, and returns their address.
pub async fn serve(routes: axum::Router) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, routes).into_future());
    address
}

pub async fn serve_json(path: &str, body: Value) -> String {
    serve(axum::Router::new().route(path, axum::routing::get(async || axum::Json(body)))).await
}

/// A connection from another loopback address, which only Linux has ready.
#[cfg(target_os = "linux")]
pub async fn connect_from(last_byte: u8, address: &str) -> tokio::net::TcpStream {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, last_byte], 0).into()).unwrap();
    socket.connect(address.parse().unwrap()).await.unwrap()
}

pub async fn json_of(request: reqwest::RequestBuilder) -> Value {
    request.send().await.unwrap().json().await.unwrap()
}

pub fn http() -> reqwest::Client {
    http_builder().build().unwrap()
}

pub fn http_builder() -> reqwest::ClientBuilder {
    #[expect(deprecated, reason = "it is the provider that the product links")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder().no_proxy().tls_certs_only([])
}

/// The body of `/run`, for the user `u`.
pub fn question(app: &str, session: &str, words: &str) -> Value {
    json!({"appName": app, "userId": "u", "session_id": session, "newMessage": {"parts": [{"text": words}]}})
}
