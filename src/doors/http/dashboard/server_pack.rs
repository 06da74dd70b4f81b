//! The packs for a rented server, with a new key and our address inside.

use axum::{Json, extract::Query};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use reqwest::Url;
use serde::Deserialize;
use serde_json::json;

use super::views::{DashboardState, JsonResult, LanguageQuery};
use crate::{
    build,
    config::Secret,
    doors::{
        addon::pack::zipped,
        dedicated::for_rented_server,
        http::{auth::ApiError, dedicated::PACK_ROUTE},
    },
    model::{PlayerName, Text, WorldId, failure, text},
    policy::SERVER_KEY,
    store::Credential,
};

/// The server that a pack is for.
#[derive(Deserialize)]
pub struct Order {
    /// Its world keeps its data under this.
    name: String,
    /// Where that server can reach us.
    address: String,
}

/// Earlier keys of the same server stay good until they are revoked, so a download never breaks what runs.
pub async fn make(
    dashboard: DashboardState,
    page: Query<LanguageQuery>,
    Json(order): Json<Order>,
) -> JsonResult {
    let refused = |reason: Text| ApiError::bad_request(reason.render(page.lang));
    let name = PlayerName::new(order.name.trim()).ok_or_else(|| refused(text!("bds-bad-name")))?;
    let url = url_of(order.address.trim()).ok_or_else(|| refused(text!("bds-bad-address")))?;
    let (key, world) = (Secret::new_world_key(), WorldId::of_server(name.as_str()));
    let credential =
        Credential::new(Secret::fingerprint(key.expose()), SERVER_KEY, world.as_str(), None);
    let (zip, entries) = build::compute(move || {
        let packs = for_rented_server(&url, &key);
        (zipped(packs.files), packs.entries)
    })
    .await?;
    let zip = zip.map_err(|error| failure!(Internal, "verbatim", words = error))?;
    dashboard.apps.backend.agent.store.database.put_credential(&credential).await?;
    Ok(Json(
        json!({"zip": BASE64_STANDARD.encode(zip), "entries": entries, "id": credential.short_id()}),
    ))
}

/// People leave out `http://`, and paste the dashboard's own address.
fn url_of(address: &str) -> Option<String> {
    let whole =
        if address.contains("://") { address.to_owned() } else { format!("http://{address}") };
    let url = Url::parse(&whole).ok().filter(|it| ["http", "https"].contains(&it.scheme()))?;
    let base = url.path().split("/dashboard").next()?.trim_end_matches('/');
    Some(format!("{}{base}{PACK_ROUTE}", url.origin().ascii_serialization()))
}
