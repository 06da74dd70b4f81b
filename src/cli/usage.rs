//! `usage`: tokens and cost, by day, player and model.

use chrono::{Days, Local};
use serde_json::json;

use super::{help, say, say_json};
use crate::{
    agent::price_older_spending,
    config::Config,
    model::{Result, text},
    policy::Tally,
    store::Database,
};

/// The flags of `usage`.
#[derive(clap::Args)]
pub struct Flags {
    #[arg(long, default_value = "7", value_parser = clap::value_parser!(u16).range(1..=3660), help = help("cli-days"))]
    days: u16,
    #[arg(long, help = help("cli-json"))]
    json: bool,
}

pub async fn usage(config: &Config, flags: Flags) -> Result<()> {
    let (database, today) = (Database::open_existing(config).await?, Local::now().date_naive());
    price_older_spending(config, &database).await?;
    let (mut lines, mut rows, mut total) = (Vec::new(), Vec::new(), Tally::default());
    let days_ago = |back: u16| today.checked_sub_days(Days::new(back.into()));
    for day in (0..flags.days).rev().filter_map(days_ago) {
        let sums = database.spending_on(day).await?;
        lines.extend((!sums.is_empty()).then(|| day.to_string()));
        for sum in sums {
            let tally = Tally::of_sum(&sum);
            total += tally;
            let subject = format!("  {} / {} / {}", sum.world, sum.player, sum.model);
            lines.push(tally.line(text!("verbatim", words = subject)).to_string());
            rows.push(json!({"day": day, "world": sum.world, "player": sum.player, "provider": sum.provider, "model": sum.model, "spent": tally}));
        }
    }
    database.close().await;
    if flags.json {
        say_json(&json!({"rows": rows, "total": total}));
    } else {
        lines.iter().for_each(say);
        say(total.line(text!("usage-total", days = flags.days)));
    }
    Ok(())
}
