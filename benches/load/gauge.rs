//! What a process has used, as Linux tells it.

use std::{fs, time::Duration};

/// The clock of `/proc` ticks 100 times a second.
const TICK: Duration = Duration::from_millis(10);

/// With its children's, since Postgres has one for each connection.
pub fn cpu(process: u32) -> Duration {
    let stats = fs::read_dir("/proc")
        .unwrap()
        .filter_map(|it| fs::read_to_string(it.ok()?.path().join("stat")).ok());
    let ticks = stats.filter_map(|stat| {
        let (own, fields): (_, Vec<_>) =
            (stat.split(' ').next()?, stat.rsplit(") ").next()?.split(' ').collect());
        let is_counted = [own, fields[1]].contains(&&*process.to_string());
        is_counted.then(|| fields[11..15].iter().map(|it| it.parse::<u32>().unwrap()).sum::<u32>())
    });
    TICK * ticks.sum::<u32>()
}

/// What it has resident.
pub fn memory_kib(process: u32) -> usize {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    status.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
}

pub fn percentile(waits: &mut [Duration], percent: usize) -> Duration {
    waits.sort();
    waits[(waits.len() - 1) * percent / 100]
}
