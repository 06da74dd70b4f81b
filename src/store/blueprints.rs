//! A player's saved build programs, and the last one that they built.

use super::{Session, sql};
use crate::model::{Text, clip, text};

const MAX_BLUEPRINTS: usize = 100;
const MAX_NAME_CHARACTERS: usize = 40;

impl Session {
    pub fn keep_last_program(&self, program: &str) {
        self.write_through(vec![sql::put_blueprint(&self.seat, "", program)]);
    }

    /// An empty name means the last program.
    pub async fn blueprint(&self, name: &str) -> Result<String, Text> {
        self.writer.flush().await?;
        let found: Option<(String,)> =
            self.database.rows(sql::blueprint(&self.seat, &name.to_lowercase())).await?.pop();
        let missing = || {
            if name.is_empty() {
                text!("blueprint-no-last")
            } else {
                text!("blueprint-unknown", name = clip(name, MAX_NAME_CHARACTERS))
            }
        };
        found.map(|(program,)| program).ok_or_else(missing)
    }

    pub async fn blueprint_names(&self) -> Result<Vec<String>, Text> {
        self.writer.flush().await?;
        Ok(self
            .database
            .rows(sql::blueprint_names(&self.seat))
            .await?
            .into_iter()
            .map(|(name,)| name)
            .collect())
    }

    /// Saves the last program. It never replaces another.
    pub async fn save_blueprint(&self, name: &str) -> Result<(), Text> {
        let (name, program, names) =
            (name.to_lowercase(), self.blueprint("").await?, self.blueprint_names().await?);
        if names.contains(&name) {
            return Err(text!("blueprint-exists", name = name));
        }
        if names.len() >= MAX_BLUEPRINTS
            || !(1..=MAX_NAME_CHARACTERS).contains(&name.chars().count())
        {
            return Err(text!(
                "blueprint-limit",
                most = MAX_BLUEPRINTS,
                length = MAX_NAME_CHARACTERS
            ));
        }
        self.write_through(vec![sql::put_blueprint(&self.seat, &name, &program)]);
        self.confirm().await
    }

    pub async fn delete_blueprint(&self, name: &str) -> Result<(), Text> {
        self.blueprint(name).await?;
        self.write_through(vec![sql::delete_blueprint(&self.seat, &name.to_lowercase())]);
        self.confirm().await
    }
}
