//! The first page: from no model to a connected game.

use axum::{Extension, Json, extract::Query, response::IntoResponse};
use serde_json::{Value, json};

use super::{
    actions::refused,
    views::{DashboardState, JsonResult, LanguageQuery, MAX_WORLDS},
};
use crate::{
    agent::{Account, Agent},
    config::{ModelChoice, PRESETS, SettingsEdit},
    doors::{
        http::{
            game_trial::{self, TrialRequest},
            masking::ShowsSecret,
        },
        wsserver::address::{addresses, password},
    },
    llm::{Provider, Providers, question_cost},
    loopback,
    model::{PlayerId, Result, Role},
};

/// It asks nobody, so that no provider can hold up the line to type. No key is in it.
pub async fn start(dashboard: DashboardState, page: Query<LanguageQuery>) -> impl IntoResponse {
    let (backend, agent) = (&dashboard.apps.backend, &dashboard.apps.backend.agent);
    let (config, providers) = (agent.config.now(), agent.providers());
    let describe = |provider: &Provider| {
        let endpoint = &provider.endpoint;
        let preset = PRESETS.iter().find(|it| it.name == endpoint.name && endpoint.official);
        json!({
            "name": endpoint.name, "model": endpoint.model, "address": endpoint.base_url, "hasKey": endpoint.key.is_some(),
            "isLocal": endpoint.vendor.is_local(), "keyPage": preset.and_then(|it| it.key_page()),
            "cost": provider.price(&config.settings).map(question_cost),
        })
    };
    let all = config.endpoints.iter().filter_map(|it| providers.named(&it.name));
    let worlds =
        backend.chat.worlds.all().into_iter().filter(|it| !it.is_simulated()).take(MAX_WORLDS);
    let mcp = agent.services.mcp.statuses();
    let shown = json!({
        "providers": all.map(|it| describe(it)).collect::<Value>(),
        "default": config.default_provider,
        "addresses": dashboard.port.map(|port| addresses(&config, port, password(&config))).unwrap_or_default(),
        "worlds": worlds.map(|it| json!({"id": it.id, "builds": it.world.runs_commands()})).collect::<Value>(),
        "mcp": mcp.iter().map(|it| config.redactor.redact(&it.line(true).render(page.lang)).into_owned()).collect::<Value>(),
    });
    (Extension(ShowsSecret), Json(shown))
}

async fn account(agent: &Agent) -> Result<Account> {
    let session = agent.store.session(&PlayerId::of_dashboard()).await?;
    Ok(Account { accounting: agent.accounting.clone(), session, role: Role::Admin, turn: 0 })
}

/// Whether the default model answers, and which local programs could stand in.
pub async fn check(dashboard: DashboardState, page: Query<LanguageQuery>) -> JsonResult {
    let agent = &dashboard.apps.backend.agent;
    let (providers, account) = (agent.providers(), account(agent).await?);
    let provider = providers.chosen(None);
    let (outcome, local) = tokio::join!(provider.check(&account), providers.find_local());
    // With no model named and none found, nothing has gone wrong yet.
    let is_unset = outcome.is_err() && agent.config.now().has_no_model();
    let problem = outcome.err().map(|error| provider.explain_in_setup(&error).render(page.lang));
    Ok(Json(json!({
        "provider": provider.endpoint.name, "model": provider.model(), "problem": problem, "isUnset": is_unset,
        "local": local.into_iter().map(|(name, models)| json!({"name": name, "models": models})).collect::<Value>(),
    })))
}

/// It saves only what has answered a real request.
pub async fn choose_model(
    dashboard: DashboardState,
    page: Query<LanguageQuery>,
    Json(choice): Json<ModelChoice>,
) -> JsonResult {
    let agent = &dashboard.apps.backend.agent;
    let choose = async {
        let config = agent.config.now();
        let edit = SettingsEdit::of_model(&config, choice)?;
        let providers = Providers::new(&edit.preview(&config)?);
        let provider = providers.chosen(None);
        let outcome = provider.test(&account(agent).await?).await;
        let report = outcome.map_err(|error| provider.explain_in_setup(&error))?;
        agent.edit_settings(edit).await?;
        agent.providers().chosen(None).note_working();
        let (name, model) = (&provider.endpoint.name, provider.model());
        let parameters = json!({"provider": name, "model": model});
        dashboard.note("set_model", parameters);
        Ok(Json(json!({"provider": name, "model": model, "report": report.render(page.lang)})))
    };
    choose.await.map_err(refused(page.lang))
}

pub async fn loopback() -> Json<Value> {
    Json(json!({"isBlocked": loopback::is_blocked().await}))
}

pub async fn lift_loopback_block(page: Query<LanguageQuery>) -> JsonResult {
    loopback::lift_block().await.map(|()| Json(Value::Null)).map_err(refused(page.lang))
}

pub async fn try_game(
    dashboard: DashboardState,
    page: Query<LanguageQuery>,
    Json(request): Json<TrialRequest>,
) -> JsonResult {
    game_trial::run(&dashboard.apps, request, page.lang).await.map(Json).map_err(refused(page.lang))
}
