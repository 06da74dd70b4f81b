//! A player's saved build programs, and the last one that they built.

use super::{PlayerSession, sql};
use crate::model::{Result, clip, failure};

/// Limit: the blueprints of one player.
const MAX_BLUEPRINTS: usize = 100;
/// Limit: the characters of a blueprint's name.
const MAX_NAME_CHARACTERS: usize = 40;

impl PlayerSession {
    pub fn keep_last_program(&self, program: &str) {
        self.write_through(vec![sql::put_blueprint(&self.player_id, "", program)]);
    }

    /// An empty name means the last program.
    pub async fn blueprint(&self, name: &str) -> Result<String> {
        self.writer.flush().await?;
        let query = sql::blueprint(&self.player_id, &name.to_lowercase());
        self.database.texts(query).await?.pop().ok_or_else(|| match name {
            "" => failure!(NotFound, "blueprint-no-last"),
            _ => failure!(NotFound, "blueprint-unknown", name = clip(name, MAX_NAME_CHARACTERS)),
        })
    }

    pub async fn blueprint_names(&self) -> Result<Vec<String>> {
        self.writer.flush().await?;
        self.database.texts(sql::blueprint_names(&self.player_id)).await
    }

    /// Saves the last program. It never replaces another.
    pub async fn save_blueprint(&self, name: &str) -> Result<()> {
        let (name, program, names) =
            (name.to_lowercase(), self.blueprint("").await?, self.blueprint_names().await?);
        if names.contains(&name) {
            return Err(failure!(Conflict, "blueprint-exists", name = name));
        }
        let (most, length) = (MAX_BLUEPRINTS, MAX_NAME_CHARACTERS);
        if names.len() >= most || !(1..=length).contains(&name.chars().count()) {
            return Err(failure!(Invalid, "blueprint-limit", most = most, length = length));
        }
        self.write_through(vec![sql::put_blueprint(&self.player_id, &name, &program)]);
        self.confirm().await
    }

    pub async fn delete_blueprint(&self, name: &str) -> Result<()> {
        self.blueprint(name).await?;
        self.write_through(vec![sql::delete_blueprint(&self.player_id, &name.to_lowercase())]);
        self.confirm().await
    }
}
