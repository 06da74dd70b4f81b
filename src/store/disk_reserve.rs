//! A file beside the database that holds room for the last writes, should the disk fill up.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::PathBuf,
};

use super::Database;

const BLOCK_BYTES: usize = 8 << 10;
const BLOCKS: usize = 512;

fn beside(database: &str) -> PathBuf {
    format!("{database}.reserve").into()
}

/// Returns whether there was one.
pub(super) fn release_beside(database: &str) -> bool {
    fs::remove_file(beside(database)).is_ok()
}

impl Database {
    /// Writes the reserve file, unless the disk has no room for it. It blocks.
    pub fn keep_reserve(&self) {
        let path = beside(&self.location);
        let is_whole = |file: fs::Metadata| file.len() == (BLOCK_BYTES * BLOCKS) as u64;
        if !self.is_file() || fs::metadata(&path).is_ok_and(is_whole) {
            return;
        }
        // Zeros would take no room on a file system that compresses.
        let block: Vec<u8> = (0..BLOCK_BYTES).map(|_| rand::random()).collect();
        let write = || -> io::Result<()> {
            let mut file = File::create(&path)?;
            (0..BLOCKS).try_for_each(|_| file.write_all(&block))
        };
        if write().is_err() {
            self.release_reserve();
        }
    }

    pub fn release_reserve(&self) {
        if self.is_file() {
            release_beside(&self.location);
        }
    }
}
