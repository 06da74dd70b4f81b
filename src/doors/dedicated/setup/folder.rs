//! A server's folder: where its files are, and how one is changed with a copy kept.

use std::{
    fs::{self, File},
    io::{self, Write},
    net::{Ipv4Addr, UdpSocket},
    path::{Component, Path, PathBuf},
    time::Duration,
};

use fs4::{FileExt, TryLockError};

use super::properties::Properties;
use crate::{
    build::import::Tag,
    config::{unreadable, unwritable},
    model::{Result, Text, WorldId, failure, text},
};

pub const PROPERTIES: &str = "server.properties";
/// Holds the copies, the list of our changes, and the locks.
const OWN_FOLDER: &str = "mcbe-agent-setup";
const PROGRAM: &str = if cfg!(windows) { "bedrock_server.exe" } else { "bedrock_server" };
const DEFAULT_LEVEL: &str = "Bedrock level";
const DEFAULT_PORT: u16 = 19132;
/// `level.dat` has a version and a length before its tags.
const LEVEL_HEADER: usize = 8;
/// The wait for a server that is still saving after our last run has crashed.
const SAVING_TRIES: u32 = 150;
const PAUSE: Duration = Duration::from_millis(200);

/// The folder of a Bedrock Dedicated Server.
pub struct ServerFolder {
    pub root: PathBuf,
    /// The name of the world that it opens.
    pub level: String,
    pub(super) properties: Properties,
    /// Where this run's copies go.
    copies: PathBuf,
}

impl ServerFolder {
    /// `path` may also be a file in it, such as the program.
    pub fn open(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path).map_err(unreadable(path))?;
        let root = path.parent().filter(|_| path.is_file()).unwrap_or(&path).to_owned();
        let file = root.join(PROPERTIES);
        let bytes = fs::read(&file).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                failure!(NotFound, "bds-no-server", file = PROPERTIES, path = root.display())
            }
            _ => unreadable(&file)(error),
        })?;
        let properties = Properties::parse(&bytes);
        let level = properties
            .get("level-name")
            .filter(|it| !it.is_empty())
            .unwrap_or(DEFAULT_LEVEL.as_bytes());
        // A file in UTF-16 would seem to set nothing.
        let level = str::from_utf8(level).ok().filter(|_| !bytes.contains(&0));
        let level = level
            .ok_or_else(|| failure!(Invalid, "file-not-utf8", path = file.display()))?
            .to_owned();
        if level.contains(char::is_control)
            || !Path::new(&level).components().all(|it| matches!(it, Component::Normal(_)))
        {
            return Err(failure!(
                Invalid,
                "bds-bad-level",
                name = level.escape_debug(),
                path = file.display()
            ));
        }
        let now = chrono::Local::now().format("%Y-%m-%d_%H-%M-%S%.3f");
        let copies = root.join(OWN_FOLDER).join(format!("copies-{now}"));
        Ok(Self { root, level, properties, copies })
    }

    pub fn world(&self) -> WorldId {
        WorldId::of_server(&self.level)
    }

    pub fn program(&self) -> Result<PathBuf> {
        let missing =
            || failure!(NotFound, "bds-no-server", file = PROGRAM, path = self.root.display());
        Some(self.root.join(PROGRAM)).filter(|it| it.is_file()).ok_or_else(missing)
    }

    /// Whether the world has Beta APIs on. A world that is not made yet has not.
    pub fn has_beta(&self) -> bool {
        let bytes = fs::read(self.root.join("worlds").join(&self.level).join("level.dat"))
            .unwrap_or_default();
        let tags = Tag::unpack(bytes.get(LEVEL_HEADER..).unwrap_or_default().to_vec());
        tags.is_ok_and(|it| it.get("experiments").get("gametest").int() == Some(1))
    }

    pub(super) fn own_file(&self, name: &str) -> PathBuf {
        self.root.join(OWN_FOLDER).join(name)
    }

    /// The file that is locked for as long as the server runs, even if we have died.
    pub fn running_lock(&self) -> PathBuf {
        self.own_file("server.lock")
    }

    /// The file with the server's process id, for an operator who must end it.
    pub fn process_file(&self) -> PathBuf {
        self.own_file("server.pid")
    }

    /// Keeps other runs out until the file is dropped. A file system with no locks keeps nobody out.
    pub async fn lock(&self) -> Result<File> {
        let take = |path: PathBuf| -> Result<Option<File>> {
            let file = create(&path).map_err(unwritable(&path))?;
            Ok((!matches!(FileExt::try_lock(&file), Err(TryLockError::WouldBlock))).then_some(file))
        };
        let in_use = || failure!(Conflict, "bds-in-use", path = self.root.display());
        let own = take(self.own_file("agent.lock"))?.ok_or_else(in_use)?;
        let mut tries = 0;
        while take(self.running_lock())?.is_none() {
            if tries == SAVING_TRIES {
                let process = fs::read_to_string(self.process_file()).unwrap_or_default();
                return Err(failure!(Conflict, "bds-left-running", process = process));
            }
            tries += 1;
            tokio::time::sleep(PAUSE).await;
        }
        self.require_free_port().await.map(|()| own)
    }

    /// A server that was started without us holds no lock, but it holds its port.
    async fn require_free_port(&self) -> Result<()> {
        let written = self.properties.get("server-port").and_then(|it| str::from_utf8(it).ok());
        let port = written.and_then(|it| it.parse().ok()).unwrap_or(DEFAULT_PORT);
        // Another run of ours may be trying the same port.
        for _ in 0..3 {
            if !UdpSocket::bind((Ipv4Addr::UNSPECIFIED, port))
                .is_err_and(|it| it.kind() == io::ErrorKind::AddrInUse)
            {
                return Ok(());
            }
            tokio::time::sleep(PAUSE).await;
        }
        Err(failure!(Conflict, "bds-port-taken", port = port))
    }

    /// Writes in place, so that the file keeps its owner and its links. The copy is on the disk first.
    pub(super) fn change(&self, name: &Path, bytes: &[u8]) -> Result<Option<Text>> {
        let (path, copy) = (self.root.join(name), self.copies.join(name));
        let old = path.exists().then(|| fs::read(&path)).transpose().map_err(unreadable(&path))?;
        if let Some(old) = &old {
            write(&copy, old)?;
        }
        write(&path, bytes)?;
        Ok(old.map(|_| text!("bds-copied", path = copy.display())))
    }
}

pub(super) fn create(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create(path)
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    create(path)
        .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()))
        .map_err(unwritable(path))
}
