//! A log file that rotates as the Python server's did: `app.log` is always the current one.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::PathBuf,
};

use chrono::{DateTime, Local};

use crate::config::LogSettings;

/// A file also rotates at this size, so that a flood of raw traffic cannot fill the disk.
const MAX_BYTES: u64 = 32 << 20;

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

impl RotatingFile {
    pub fn open(path: PathBuf, settings: &LogSettings) -> io::Result<Self> {
        path.parent().map(fs::create_dir_all).transpose()?;
        let file = File::options().create(true).append(true).open(&path)?;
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

    fn rotate(&mut self) -> io::Result<()> {
        let prefix = format!("{}.", self.path.file_name().unwrap_or_default().display());
        fs::rename(
            &self.path,
            self.path
                .with_file_name(format!("{prefix}{}", self.last_write.format("%Y-%m-%d_%H-%M-%S"))),
        )?;
        (self.file, self.size) = (File::create(&self.path)?, 0);

        let is_backup = |name: &str| {
            name.strip_prefix(&prefix)
                .is_some_and(|date| date.starts_with(|c: char| c.is_ascii_digit()))
        };
        let folder = fs::read_dir(self.path.with_file_name("."))?.flatten();
        let mut backups: Vec<PathBuf> = folder
            .filter(|it| is_backup(&it.file_name().to_string_lossy()))
            .map(|it| it.path())
            .collect();
        backups.sort();
        backups
            .iter()
            .rev()
            .skip(if self.backups == 0 { usize::MAX } else { self.backups })
            .try_for_each(fs::remove_file)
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

    #[test]
    fn each_day_has_a_file_and_only_the_newest_stay() {
        let folder = tempfile::tempdir().unwrap();
        let settings = LogSettings { rotation_backup_count: 2, ..LogSettings::default() };
        let mut log = RotatingFile::open(folder.path().join("app.log"), &settings).unwrap();
        for day in 0..5 {
            log.write_at(Local::now() + chrono::Days::new(day), day.to_string().as_bytes())
                .unwrap();
        }
        let mut contents: Vec<String> = fs::read_dir(&folder)
            .unwrap()
            .map(|it| fs::read_to_string(it.unwrap().path()).unwrap())
            .collect();
        contents.sort();
        assert_eq!(contents, ["2", "3", "4"]);
        assert_eq!(fs::read_to_string(folder.path().join("app.log")).unwrap(), "4");
    }
}
