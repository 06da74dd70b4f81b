//! For a teacher: each player's builds, commands and cost in a period, and the house rules.

use std::{borrow::Cow, collections::BTreeMap};

use axum::{
    Json,
    extract::Query,
    http::header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    response::IntoResponse,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    actions::refused,
    views::{DashboardState, JsonResult, LanguageQuery, MAX_WORLDS},
};
use crate::{
    doors::{Backend, http::auth::ApiError},
    model::{Language, PlayerId, PlayerName, Result, WorldId, failure, text},
    observe::activity::{Activity, activities},
    policy::Tally,
};

/// A span of time in milliseconds, so that the browser's time zone counts.
#[derive(Deserialize)]
pub struct Period {
    from: i64,
    until: i64,
    lang: Language,
}

#[derive(Default, Serialize)]
struct Row {
    world: String,
    player: String,
    #[serde(flatten)]
    activity: Activity,
    tokens: u64,
    cost: f64,
    unpriced: u64,
}

async fn rows(backend: &Backend, period: &Period) -> Result<Vec<Row>> {
    let (agent, span) =
        (&backend.agent, period.from.saturating_mul(1000)..period.until.saturating_mul(1000));
    let _ = tokio::join!(agent.store.flush(), backend.broker.observer.flush());
    let (config, spent) =
        (agent.config.now(), agent.store.database.spending_in(span.clone()).await?);
    let done = tokio::task::spawn_blocking(move || activities(&config, span)).await;
    let done = done.map_err(|_| failure!(Internal, "turn-crashed"))??.into_iter();
    let mut rows: BTreeMap<_, _> =
        done.map(|(key, activity)| (key, Row { activity, ..Row::default() })).collect();
    for sum in spent {
        let (tally, row) = (Tally::of_sum(&sum), rows.entry((sum.world, sum.player)).or_default());
        (row.tokens, row.cost, row.unpriced) = (
            row.tokens + tally.usage.total(),
            row.cost + tally.cost,
            row.unpriced + tally.unpriced_tokens,
        );
    }
    Ok(rows.into_iter().map(|((world, player), row)| Row { world, player, ..row }).collect())
}

pub async fn report(dashboard: DashboardState, period: Query<Period>) -> JsonResult {
    let (backend, mut rules) = (&dashboard.apps.backend, Vec::new());
    for connected in backend.chat.worlds.all().iter().take(MAX_WORLDS) {
        rules.push(json!({"world": connected.id, "rules": backend.agent.store.notes(&connected.id).await?.rules}));
    }
    let harness = &backend.agent.config.now().settings.agent.runtime_harness;
    Ok(Json(
        json!({"rows": rows(backend, &period).await?, "rules": rules, "audited": harness.enabled && harness.audit_enabled}),
    ))
}

pub async fn spreadsheet(
    dashboard: DashboardState,
    period: Query<Period>,
) -> Result<impl IntoResponse, ApiError> {
    let (backend, broken) = (&dashboard.apps.backend, |_| failure!(Internal, "turn-crashed"));
    // Without the mark at its start, Excel reads Chinese as another encoding.
    let mut file = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from("\u{feff}"));
    file.write_record(text!("class-columns").render(period.lang).split(',')).map_err(broken)?;
    for Row {
        world, player, activity: Activity { builds, commands, refused }, tokens, cost, ..
    } in rows(backend, &period).await?
    {
        let [world, player, names, lines] =
            [world, player, builds.listed.join("; "), commands.listed.join("; ")]
                .map(|it| as_text(&backend.agent.config.now().redactor.redact(&it)).into_owned());
        let row = (
            world,
            player,
            builds.count,
            commands.count,
            refused,
            tokens,
            format!("{cost:.4}"),
            names,
            lines,
        );
        file.serialize(row).map_err(broken)?;
    }
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-8"),
        (CONTENT_DISPOSITION, "attachment; filename=\"class.csv\""),
    ];
    Ok((headers, file.into_inner().map_err(|_| failure!(Internal, "turn-crashed"))?))
}

/// A spreadsheet may read what does not begin with a letter as a formula, a number or a date. Where `;`
/// parts columns, what follows one begins a cell too.
fn as_text(words: &str) -> Cow<'_, str> {
    let is_text = |it: &str| it.trim_start().chars().next().is_none_or(char::is_alphabetic);
    if words.split(';').all(is_text) {
        return words.into();
    }
    let guarded =
        |it: &str| if is_text(it) { it.to_owned() } else { format!("'{}", it.trim_start()) };
    words.split(';').map(guarded).collect::<Vec<_>>().join(";").into()
}

/// New house rules for a world.
#[derive(Deserialize)]
pub struct Rules {
    world: WorldId,
    rules: String,
}

pub async fn set_rules(
    dashboard: DashboardState,
    page: Query<LanguageQuery>,
    Json(Rules { world, rules }): Json<Rules>,
) -> JsonResult {
    let (chat, refused) = (&dashboard.apps.backend.chat, refused(page.lang));
    let world = chat.worlds.find(Some(world.as_str())).map_err(&refused)?.id;
    chat.set_house_rules(&PlayerId { world, player: PlayerName::operator() }, &rules)
        .await
        .map_err(refused)?;
    Ok(Json(Value::Null))
}

#[test]
fn no_cell_begins_as_a_formula_or_a_number() {
    let cells = ["Sam", "小明", "=1+1", " @x", "007", "＝A1", "hut; -2", ""];
    assert_eq!(cells.map(as_text), ["Sam", "小明", "'=1+1", "'@x", "'007", "'＝A1", "hut;'-2", ""]);
}
