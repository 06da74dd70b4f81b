//! A log file that rotates as the Python server's did: `app.log` is always the current one.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use chrono::{DateTime, Local};
use same_file::Handle;

use crate::config::LogSettings;

/// The bytes of a log file. It then rotates early, so that raw traffic cannot fill the disk.
const MAX_BYTES: u64 = 32 << 20;

/// An open log file, which moves aside by time and by size.
pub struct RotatingFile {
    path: PathBuf,
    file: File,
    size: u64,
    last_write: DateTime<Local>,
    period_seconds: i64,
    offset_seconds: i64,
    /// Zero keeps them all.
    backups: usize,
}

pub fn append_to(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).open(path)
}

/// The files beside it whose names add a date to its own, oldest first.
pub fn backups_of(path: &Path) -> io::Result<Vec<PathBuf>> {
    let prefix = format!("{}.", path.file_name().unwrap_or_default().display());
    let is_backup = |name: &str| {
        name.strip_prefix(&prefix)
            .is_some_and(|date| date.starts_with(|c: char| c.is_ascii_digit()))
    };
    let folder = fs::read_dir(path.with_file_name("."))?.flatten();
    let backups = folder.filter(|it| is_backup(&it.file_name().to_string_lossy()));
    let mut backups: Vec<PathBuf> = backups.map(|it| it.path()).collect();
    backups.sort();
    Ok(backups)
}

impl RotatingFile {
    pub fn open(path: PathBuf, settings: &LogSettings) -> io::Result<Self> {
        path.parent().map(fs::create_dir_all).transpose()?;
        let file = append_to(&path)?;
        let metadata = file.metadata()?;
        Ok(Self {
            path,
            file,
            size: metadata.len(),
            last_write: metadata.modified()?.into(),
            period_seconds: settings.rotation_when.seconds
                * i64::from(settings.rotation_interval.get()),
            offset_seconds: settings.rotation_when.offset_days * 86_400,
            backups: settings.rotation_backup_count,
        })
    }

    fn write_at(&mut self, now: DateTime<Local>, line: &[u8]) -> io::Result<()> {
        let period = |time: DateTime<Local>| {
            (time.naive_local().and_utc().timestamp() - self.offset_seconds) / self.period_seconds
        };
        let due =
            self.size > 0 && (period(now) != period(self.last_write) || self.size >= MAX_BYTES);
        // Windows refuses while a viewer holds the file, and the line should be written all the same.
        let rotated = if due { self.rotate() } else { Ok(()) };
        self.last_write = now;
        self.size += line.len() as u64;
        self.file.write_all(line).and(rotated)
    }

    /// Processes that share a folder take turns, and only the first moves the file.
    fn rotate(&mut self) -> io::Result<()> {
        let ours = Handle::from_file(self.file.try_clone()?)?;
        // Not every file system has locks, and a single process needs none.
        let _ = fs4::FileExt::lock(ours.as_file());
        let is_current = Handle::from_path(&self.path).is_ok_and(|it| it == ours);
        let moved = if is_current { self.move_to_backups() } else { Ok(()) };
        let _ = fs4::FileExt::unlock(ours.as_file());
        self.file = append_to(&self.path)?;
        self.size = self.file.metadata()?.len();
        moved
    }

    fn move_to_backups(&self) -> io::Result<()> {
        let date = self.last_write.format("%Y-%m-%d_%H-%M-%S").to_string();
        fs::rename(&self.path, self.path.with_added_extension(date))?;
        let kept = if self.backups == 0 { usize::MAX } else { self.backups };
        backups_of(&self.path)?.iter().rev().skip(kept).try_for_each(fs::remove_file)
    }
}

impl Write for RotatingFile {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.write_at(Local::now(), line).map(|()| line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(folder: &Path) -> Vec<String> {
        let files = fs::read_dir(folder).unwrap();
        let mut contents: Vec<_> =
            files.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect();
        contents.sort();
        contents
    }

    #[test]
    fn each_day_has_a_file_and_only_the_newest_stay() {
        let folder = tempfile::tempdir().unwrap();
        let settings = LogSettings { rotation_backup_count: 2, ..LogSettings::default() };
        let mut log = RotatingFile::open(folder.path().join("app.log"), &settings).unwrap();
        for day in 0..5 {
            log.write_at(Local::now() + chrono::Days::new(day), day.to_string().as_bytes())
                .unwrap();
        }
        assert_eq!(contents(folder.path()), ["2", "3", "4"]);
        assert_eq!(fs::read_to_string(folder.path().join("app.log")).unwrap(), "4");
    }

    #[test]
    fn two_processes_rotate_a_shared_file_once_and_lose_no_line() {
        let folder = tempfile::tempdir().unwrap();
        let open = || RotatingFile::open(folder.path().join("app.log"), &LogSettings::default());
        let (mut logs, today) = ([open().unwrap(), open().unwrap()], Local::now());
        for day in [0, 1, 1] {
            for log in &mut logs {
                log.write_at(today + chrono::Days::new(day), day.to_string().as_bytes()).unwrap();
            }
        }
        assert_eq!(contents(folder.path()), ["00", "1111"]);
    }
}
