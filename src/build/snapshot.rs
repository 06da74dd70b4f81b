//! Copies of the ground, kept by the game as structures in its memory.

use super::{Site, merge::REGION_SIDE};
use crate::model::{Answer, Bounds, Text, clip, spaced, text};

/// The game's limit for a structure. Its height may be the whole world's.
pub const TILE_SIDE: i32 = 64;
/// Tiles are large, and `stop` is heard only between batches.
const BATCH: usize = 4;

pub struct Snapshot {
    /// Random, so that no other save of the game can hold a structure of this name.
    pub name: String,
    pub tiles: Vec<Bounds>,
}

pub enum Fault {
    /// The game said no.
    Refused(Text),
    /// The game is silent, the ground is not loaded, or the job was stopped.
    Cut(Text),
}

impl From<Text> for Fault {
    fn from(reason: Text) -> Self {
        Self::Cut(reason)
    }
}

/// Cuts a box into tiles.
pub fn tiles_of(Bounds { low, high }: Bounds) -> impl Iterator<Item = Bounds> {
    let spans = move |i: usize| {
        (low[i]..=high[i])
            .step_by(TILE_SIDE as usize)
            .map(move |start| (start, high[i].min(start + TILE_SIDE - 1)))
    };
    spans(0).flat_map(move |xs| {
        spans(2).map(move |zs| Bounds { low: [xs.0, low[1], zs.0], high: [xs.1, high[1], zs.1] })
    })
}

impl Snapshot {
    pub async fn take(site: &mut Site, tiles: Vec<Bounds>) -> Result<Self, Fault> {
        let snapshot = Self { name: uuid::Uuid::new_v4().simple().to_string(), tiles };
        // Entities are left out, or an undo would double every mob.
        let saved = snapshot
            .each_tile(site, |name, tile| format!("structure save {name} {tile} false memory"))
            .await;
        if saved.is_err() {
            snapshot.delete(site).await;
        }
        saved.map(|()| snapshot)
    }

    pub async fn restore(&self, site: &mut Site) -> Result<(), Fault> {
        self.each_tile(site, |name, tile| format!("structure load {name} {}", spaced(tile.low)))
            .await
    }

    /// If this fails, the game frees them when the world closes.
    pub async fn delete(&self, site: &Site) {
        let commands: Vec<String> = (0..self.tiles.len())
            .map(|index| format!("structure delete {}", self.tile_name(index)))
            .collect();
        let _ = tokio::time::timeout(std::time::Duration::from_secs(2), site.send(commands)).await;
    }

    fn tile_name(&self, index: usize) -> String {
        format!("mcbeagent:undo_{}_{index}", self.name)
    }

    async fn each_tile(
        &self,
        site: &mut Site,
        command: fn(&str, Bounds) -> String,
    ) -> Result<(), Fault> {
        let mut first = 0;
        while let Some(&tile) = self.tiles.get(first) {
            let (mut area, mut end) = (tile, first + 1);
            while let Some(wider) =
                self.tiles.get(end).map(|it| it.joined(area)).filter(|it| {
                    end - first < BATCH && it.size()[0].max(it.size()[2]) <= REGION_SIDE
                })
            {
                (area, end) = (wider, end + 1);
            }
            if site.stop.is_cancelled() {
                return Err(text!("stopped").into());
            }
            site.load(area).await?;
            let answers = site
                .ask(
                    (first..end)
                        .map(|index| command(&self.tile_name(index), self.tiles[index]))
                        .collect(),
                )
                .await?;
            if let Some(Answer { message, .. }) = answers.iter().find(|it| !it.succeeded()) {
                return Err(Fault::Refused(text!("command-failed", said = clip(message, 100))));
            }
            first = end;
        }
        Ok(())
    }
}
