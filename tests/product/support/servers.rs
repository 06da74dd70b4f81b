//! Real Redis and Postgres servers on loopback. Their programs must be on `PATH`.

use std::{
    net::TcpListener,
    process::{Child, Command, Stdio},
    time::Duration,
};

use sqlx::{Connection, Executor, PgConnection};

use super::signal;

fn free_port() -> String {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string()
}

pub struct Server {
    pub url: String,
    command: Command,
    /// The signal that ends it at once, as a crash would.
    crash: &'static str,
    pub child: Child,
    _folder: tempfile::TempDir,
}

impl Server {
    /// It keeps nothing across a restart.
    pub async fn redis() -> Self {
        let (folder, port, mut command) =
            (tempfile::tempdir().unwrap(), free_port(), Command::new("redis-server"));
        command.args(["--bind", "127.0.0.1", "--port", &port, "--save", "", "--databases", "1000"]);
        command.args(["--requirepass", "redis@secret"]).current_dir(&folder);
        Self::launch(format!("redis://:redis%40secret@127.0.0.1:{port}"), command, "KILL", folder)
            .await
    }

    pub async fn postgres() -> Self {
        let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
        let [mut setup, mut command] = ["initdb", "postgres"].map(|program| {
            let mut command = Command::new(program);
            command.current_dir(&folder).args(["-D", "data"]);
            // Postgres refuses to run as root.
            #[cfg(unix)]
            if std::os::unix::fs::chown(&folder, Some(65534), Some(65534)).is_ok() {
                std::os::unix::process::CommandExt::uid(&mut command, 65534);
            }
            command
        });
        let made = setup
            .args(["-N", "-U", "agent", "-A", "trust", "-E", "UTF8", "--locale", "C"])
            .output()
            .expect("initdb is on PATH");
        assert!(made.status.success(), "{made:?}");
        // With no fsync, a busy disk cannot stall it. Only its process ever crashes here.
        command.args(["-F", "-h", "127.0.0.1", "-p", &port, "-k", ""]);
        // Tests run side by side, and each of their processes has a pool.
        command.args(["-c", "max_connections=300"]);
        Self::launch(
            format!("postgres://agent:postgres-secret@127.0.0.1:{port}/postgres"),
            command,
            "QUIT",
            folder,
        )
        .await
    }

    async fn launch(
        url: String,
        mut command: Command,
        crash: &'static str,
        folder: tempfile::TempDir,
    ) -> Self {
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let child = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let server = Self { url, command, crash, child, _folder: folder };
        server.is_up().await;
        server
    }

    async fn is_up(&self) {
        for _ in 0..1500 {
            let answers = match self.url.strip_prefix("redis://") {
                Some(rest) => {
                    std::net::TcpStream::connect(rest.rsplit('@').next().unwrap()).is_ok()
                }
                None => PgConnection::connect(&self.url).await.is_ok(),
            };
            if answers {
                return;
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        panic!("{} never came up", self.url);
    }

    pub fn crash(&mut self) {
        if self.child.try_wait().unwrap().is_none() {
            signal(self.crash, self.child.id());
            self.child.wait().unwrap();
        }
    }

    pub async fn restart(&mut self) {
        self.child = self.command.spawn().unwrap();
        self.is_up().await;
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.crash();
    }
}

/// The URL of an empty store on the same Postgres server. It is a schema, since a database
/// would write 15 MB for each test.
pub async fn new_store(url: &str) -> String {
    let name = format!("s{}", uuid::Uuid::new_v4().simple());
    let mut connection = PgConnection::connect(url).await.unwrap();
    connection.execute(sqlx::AssertSqlSafe(format!("CREATE SCHEMA {name}"))).await.unwrap();
    format!("{url}?options[search_path]={name}")
}
