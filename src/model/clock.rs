//! The time of day on the host's clock.

use std::sync::Mutex;

use chrono::{DateTime, FixedOffset, Local, Utc};

use super::lock;

/// Clocks change only on a full minute, and asking for the zone takes a look at the disk.
pub fn local_now() -> DateTime<FixedOffset> {
    static OFFSET: Mutex<Option<(i64, FixedOffset)>> = Mutex::new(None);
    let (now, mut known) = (Utc::now(), lock(&OFFSET));
    let minute = now.timestamp() / 60;
    known.take_if(|(at, _)| *at != minute);
    let (_, offset) = known.get_or_insert_with(|| (minute, *now.with_timezone(&Local).offset()));
    now.with_timezone(offset)
}
