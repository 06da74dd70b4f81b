//! A file of JSON lines that keeps its newest. A thread of its own writes it.

use std::{
    collections::VecDeque,
    fs,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    sync::{
        Arc, Once, OnceLock,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    time::Duration,
};

use serde_json::Value;
use tokio::sync::oneshot;

use super::{archive, rotation::append_to};
use crate::{
    config::{unreadable, unwritable},
    model::{Result, text},
};

/// The unwritten lines of each log, the audit and the trace journal. New ones are dropped.
pub const LINES_BUFFERED: usize = 4096;
/// The wait at shutdown for the audit, and for the trace journal.
const FLUSH_WAIT: Duration = Duration::from_secs(5);
const RETRY_PAUSE: Duration = Duration::from_secs(1);

enum WriterMessage {
    Line(String),
    Flush(oneshot::Sender<()>),
}

/// A handle for appending to a file of JSON lines, which never waits for the disk.
pub struct JsonlWriter {
    /// What the thread starts from.
    file: JsonlFile,
    /// The thread starts with the first line.
    writer: OnceLock<mpsc::SyncSender<WriterMessage>>,
    first_drop: Once,
    is_full: Arc<AtomicBool>,
}

impl JsonlWriter {
    pub fn new(path: PathBuf, kept: usize) -> Self {
        let file = JsonlFile { path, kept: kept.max(1), is_archived: false, lines: None };
        Self { file, writer: OnceLock::new(), first_drop: Once::new(), is_full: Arc::default() }
    }

    /// Older lines then move to an archive, and are not dropped.
    pub fn archived(mut self) -> Self {
        self.file.is_archived = true;
        self
    }

    pub fn push(&self, line: String) {
        let writer = self.writer.get_or_init(|| {
            let (sender, messages) = mpsc::sync_channel(LINES_BUFFERED);
            let (writer, is_full) = (self.file.clone(), self.is_full.clone());
            std::thread::spawn(move || writer.run(&messages, &is_full));
            sender
        });
        if writer.try_send(WriterMessage::Line(line)).is_err() {
            self.first_drop.call_once(|| {
                tracing::warn!("{}", text!("journal-dropping", path = self.file.path.display()))
            });
        }
    }

    /// Whether lines wait for room on the disk.
    pub fn is_full(&self) -> bool {
        self.is_full.load(Ordering::Relaxed)
    }

    pub async fn flush(&self) {
        let (done, written) = oneshot::channel();
        if self.writer.get().is_some_and(|it| it.try_send(WriterMessage::Flush(done)).is_ok()) {
            let _ = tokio::time::timeout(FLUSH_WAIT, written).await;
        }
    }
}

#[derive(Clone)]
struct JsonlFile {
    path: PathBuf,
    kept: usize,
    is_archived: bool,
    /// How many the file has, unless it must be looked at first.
    lines: Option<usize>,
}

impl JsonlFile {
    fn run(mut self, messages: &mpsc::Receiver<WriterMessage>, is_full: &AtomicBool) {
        let (mut waiting, mut is_failing) = (VecDeque::new(), false);
        loop {
            let wait = if waiting.is_empty() { Duration::MAX } else { RETRY_PAUSE };
            let flush = match messages.recv_timeout(wait) {
                Ok(WriterMessage::Line(line)) => {
                    waiting.extend((waiting.len() < LINES_BUFFERED).then_some(line));
                    None
                }
                Ok(WriterMessage::Flush(done)) => Some(done),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return,
            };
            let failure = self.append_all(&mut waiting).err();
            let was_failing = std::mem::replace(&mut is_failing, failure.is_some());
            if let Some(error) = failure.filter(|_| !was_failing) {
                tracing::warn!("{}", unwritable(&self.path)(error));
            }
            is_full.store(!waiting.is_empty(), Ordering::Relaxed);
            let _ = flush.map(|done| done.send(()));
        }
    }

    /// Lines wait only for room. With any other fault, such as a read-only folder, they would wait for ever.
    fn append_all(&mut self, waiting: &mut VecDeque<String>) -> io::Result<()> {
        while let Some(line) = waiting.front() {
            if let Err(error) = self.append(line.clone()) {
                if !matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) {
                    waiting.clear();
                }
                return Err(error);
            }
            waiting.pop_front();
        }
        // It may grow by a tenth, so that it is seldom rewritten.
        if self.lines > Some(self.kept.saturating_add(self.kept.div_ceil(10))) {
            self.lines = Some(self.trim()?);
        }
        Ok(())
    }

    /// The file is opened for each line, so that it may be moved or deleted at any time.
    fn append(&mut self, mut line: String) -> io::Result<()> {
        let lines = match self.lines.take() {
            Some(lines) => lines,
            None => {
                self.path.parent().map(fs::create_dir_all).transpose()?;
                if self.is_archived {
                    archive::remove_old(&self.path);
                }
                let bytes = fs::read(&self.path).unwrap_or_default();
                // A line that a crash tore must not take the next one with it.
                if bytes.last().is_some_and(|&it| it != b'\n') {
                    line.insert(0, '\n');
                }
                bytes.split_inclusive(|&it| it == b'\n').count()
            }
        };
        let mut file = append_to(&self.path)?;
        // `forget` may be rewriting it. Not every file system has locks.
        let _ = fs4::FileExt::lock(&file);
        file.write_all((line + "\n").as_bytes())?;
        self.lines = Some(lines + 1);
        Ok(())
    }

    fn trim(&self) -> io::Result<usize> {
        let bytes = fs::read(&self.path)?;
        let lines: Vec<&[u8]> = bytes.split_inclusive(|&it| it == b'\n').collect();
        let (older, newest) = lines.split_at(lines.len().saturating_sub(self.kept));
        let mut file = tempfile::NamedTempFile::new_in(self.path.with_file_name("."))?;
        file.write_all(&newest.concat())?;
        if self.is_archived {
            archive::add(&self.path, &older.concat())?;
        }
        file.persist(&self.path)?;
        Ok(newest.len())
    }
}

/// The objects of a journal, in its order.
#[derive(Default)]
pub struct JsonLines {
    pub records: Vec<Value>,
    pub malformed: usize,
}

impl JsonLines {
    /// A missing file has none.
    pub fn read(path: &Path) -> Result<Self> {
        match fs::read(path) {
            Ok(bytes) => Ok(Self::parse(encoding_rs::UTF_8.decode(&bytes).0.split(['\r', '\n']))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(unreadable(path)(error)),
        }
    }

    pub(super) fn parse<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut parsed = Self::default();
        for line in lines.filter(|it| !it.trim().is_empty()) {
            match serde_json::from_str(line) {
                Ok(record @ Value::Object(_)) => parsed.records.push(record),
                _ => parsed.malformed += 1,
            }
        }
        parsed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn it_keeps_the_newest_lines_and_a_torn_one_spoils_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("it.jsonl");
        fs::write(&path, "{\"n\": 0}\n{\"n\"").unwrap();
        let journal = JsonlWriter::new(path.clone(), 20);
        for (numbers, first, count, malformed) in [(1..3, 0, 3, 1), (3..24, 2, 22, 0)] {
            numbers.for_each(|n| journal.push(format!("{{\"n\": {n}}}")));
            journal.flush().await;
            let lines = JsonLines::read(&path).unwrap();
            assert_eq!(
                (&lines.records[0]["n"], lines.records.len(), lines.malformed),
                (&first.into(), count, malformed)
            );
        }
    }
}
