//! What model requests have cost.

use std::ops::Range;

use chrono::{Local, NaiveDate};

use super::{Database, SpendingSum, sql};
use crate::model::{PlayerId, Result};

/// A day is the server's own, from midnight to midnight.
fn start_of(day: NaiveDate) -> i64 {
    // Where summer time begins at midnight, the day begins at one.
    let hours = (0..24)
        .filter_map(|hour| day.and_hms_opt(hour, 0, 0)?.and_local_timezone(Local).earliest());
    hours.map(|it| it.timestamp_micros()).next().unwrap_or_default()
}

impl Database {
    pub async fn spending_on(&self, day: NaiveDate) -> Result<Vec<SpendingSum>> {
        self.spending_in(start_of(day)..day.succ_opt().map_or(i64::MAX, start_of)).await
    }

    pub async fn spending_in(&self, span: Range<i64>) -> Result<Vec<SpendingSum>> {
        self.rows(sql::spending_between(span.start, span.end)).await
    }

    pub async fn spending_since(
        &self,
        day: NaiveDate,
        player_id: &PlayerId,
    ) -> Result<Vec<SpendingSum>> {
        self.rows(sql::spending_since(player_id, start_of(day))).await
    }

    /// Gives the rows from before format 8 their cost, once. `rates_of` takes a provider and a model.
    pub async fn price_older_spending(
        &self,
        rates_of: impl Fn(&str, &str) -> ([i64; 4], bool),
    ) -> Result<()> {
        for (provider, model) in self.rows::<(String, String)>(sql::models_without_cost()).await? {
            let (rates, is_guessed) = rates_of(&provider, &model);
            self.write(&[sql::put_cost(&provider, &model, rates, is_guessed)]).await?;
        }
        Ok(())
    }
}
