//! A player's saved build programs, and the last one that they built.

use super::{Session, sql};
use crate::model::{Result, clip, failure};

const MAX_BLUEPRINTS: usize = 100;
const MAX_NAME_CHARACTERS: usize = 40;

impl Session {
    pub fn keep_last_program(&self, program: &str) {
        self.write_through(vec![sql::put_blueprint(&self.player_id, "", program)]);
    }

    /// An empty name means the last program.
    pub async fn blueprint(&self, name: &str) -> Result<String> {
        self.writer.flush().await?;
        let found: Option<(String,)> =
            self.database.rows(sql::blueprint(&self.player_id, &name.to_lowercase())).await?.pop();
        let missing = || {
            if name.is_empty() {
                failure!(NotFound, "blueprint-no-last")
            } else {
                failure!(NotFound, "blueprint-unknown", name = clip(name, MAX_NAME_CHARACTERS))
            }
        };
        found.map(|(program,)| program).ok_or_else(missing)
    }

    pub async fn blueprint_names(&self) -> Result<Vec<String>> {
        self.writer.flush().await?;
        Ok(self
            .database
            .rows(sql::blueprint_names(&self.player_id))
            .await?
            .into_iter()
            .map(|(name,)| name)
            .collect())
    }

    /// Saves the last program. It never replaces another.
    pub async fn save_blueprint(&self, name: &str) -> Result<()> {
        let (name, program, names) =
            (name.to_lowercase(), self.blueprint("").await?, self.blueprint_names().await?);
        if names.contains(&name) {
            return Err(failure!(Conflict, "blueprint-exists", name = name));
        }
        if names.len() >= MAX_BLUEPRINTS
            || !(1..=MAX_NAME_CHARACTERS).contains(&name.chars().count())
        {
            return Err(failure!(
                Invalid,
                "blueprint-limit",
                most = MAX_BLUEPRINTS,
                length = MAX_NAME_CHARACTERS
            ));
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
