//! The settings that the dashboard can change. All others stay with whoever can edit the files.

use axum::{Json, extract::Query};
use serde_json::{Map, Value, json};

use super::{
    actions::refused,
    views::{DashboardState, JsonResult, LanguageQuery},
};
use crate::{
    config::{Settings, SettingsEdit},
    model::{PlayerName, Result, clip, failure},
};

fn editable(Settings { language, limits, permissions, .. }: &Settings) -> Value {
    json!({
        "language": language.fixed().map_or(json!("auto"), |it| json!(it)),
        "limits.cost_per_day": limits.cost_per_day,
        "limits.player_tokens_per_day": limits.player_tokens_per_day,
        "limits.world_tokens_per_day": limits.world_tokens_per_day,
        "limits.requests_per_minute": limits.requests_per_minute,
        "permissions.admins": permissions.admins,
        "permissions.default_role": permissions.default_role,
    })
}

pub async fn show(dashboard: DashboardState, page: Query<LanguageQuery>) -> Json<Value> {
    let config = dashboard.apps.config();
    let warnings: Value = config.warnings.iter().map(|it| it.render(page.lang)).collect();
    let folder = std::path::absolute(&config.dir).unwrap_or(config.dir.clone());
    Json(
        json!({"values": editable(&config.settings), "warnings": warnings, "folder": folder.to_string_lossy()}),
    )
}

/// The body has the paths to change, with their values.
pub async fn change(
    dashboard: DashboardState,
    page: Query<LanguageQuery>,
    Json(changes): Json<Map<String, Value>>,
) -> JsonResult {
    let (backend, refused) = (&dashboard.apps.backend, refused(page.lang));
    let edit = checked(&dashboard.apps.config().settings, &changes).map_err(&refused)?;
    backend.agent.edit_settings(edit).await.map_err(refused)?;
    dashboard.note("set_settings", changes.into());
    Ok(Json(Value::Null))
}

fn checked(settings: &Settings, changes: &Map<String, Value>) -> Result<SettingsEdit> {
    let (known, mut edit) = (editable(settings), SettingsEdit::default());
    for (path, value) in changes {
        // `${VAR}` would bring a secret into a setting that is shown.
        if known.get(path).is_none() || value.to_string().contains("${") {
            return Err(failure!(Invalid, "setting-not-editable", path = clip(path, 60)));
        }
        let mut names = value.as_array().into_iter().flatten().filter_map(Value::as_str);
        if let Some(name) = names.find(|it| PlayerName::new(it).is_none()) {
            return Err(failure!(Invalid, "bad-player-name", name = clip(name, 60)));
        }
        if value.as_f64().is_some_and(|it| it < 0.0) {
            return Err(failure!(Invalid, "setting-negative", path = path));
        }
        edit = edit.set(path, value.clone());
    }
    Ok(edit)
}
