//! Who an adapter is. Its errors are the protocol's own.

use std::{net::IpAddr, path::Path};

use serde_json::Value;

use crate::{
    config::{Config, Secret, read_json},
    model::{WorldId, text},
    policy::{Authenticator, LoginError},
};

/// The bytes of an adapter's `instance_id`.
const MAX_ID_BYTES: usize = 64;
pub const NOT_ADMITTED: i32 = -32001;

/// Where a token stands in the settings.
enum TokenSource<'a> {
    Named(&'a str),
    File(&'a Path),
    Shared,
}

fn source_of<'a>(config: &'a Config, token: &str) -> Option<TokenSource<'a>> {
    let settings = &config.settings.adapters;
    let matches = |secret: &Secret| !secret.is_blank() && secret.matches(token);
    // A file is read each time, since its adapter may start later than we do.
    let is_in = |path: &Path| {
        let file = read_json::<Value>(&config.path(path)).ok().flatten().unwrap_or_default();
        file["auth"]["token"].as_str().is_some_and(|it| matches(&Secret::new(it)))
    };
    let named = settings.named.iter().find(|(_, it)| matches(&it.token));
    (named.map(|(name, _)| TokenSource::Named(name)))
        .or_else(|| settings.token.iter().any(matches).then_some(TokenSource::Shared))
        .or_else(|| {
            settings.instance_files.iter().find(|it| is_in(it)).map(|it| TokenSource::File(it))
        })
}

pub async fn check(
    authenticator: &Authenticator,
    address: IpAddr,
    params: &Value,
) -> Result<WorldId, (i32, &'static str)> {
    let (config, version) = (&*authenticator.config.now(), &params["version"]);
    let is_usable =
        |id: &&str| (1..=MAX_ID_BYTES).contains(&id.len()) && !id.contains(char::is_control);
    let instance = params["instance_id"].as_str().filter(|it| is_usable(it) && version.is_object());
    let instance = instance.ok_or((-32602, "instance_id and version are required"))?;

    let token = params["auth_token"].as_str().unwrap_or_default();
    // No other token can pose as an adapter that has its own.
    let may_claim = |it: &TokenSource<'_>| {
        matches!(it, TokenSource::Named(_))
            || !config.settings.adapters.named.contains_key(instance)
    };
    let source =
        authenticator.try_secret(address, token, || source_of(config, token).filter(may_claim));
    let source = source.await.map_err(|refusal| match refusal {
        LoginError::Wait(_) => (NOT_ADMITTED, "Too many wrong tokens"),
        _ => (NOT_ADMITTED, "The token is missing or wrong"),
    })?;
    if version["protocol"].as_str().and_then(|it| it.split('.').next()) != Some("1") {
        return Err((-32003, "version.protocol must be 1.x"));
    }
    if version["edition"] != "bedrock" && version["edition"] != "java" {
        return Err((-32602, "version.edition must be bedrock or java"));
    }
    let (world, file) = match source {
        TokenSource::Named(name) => return Ok(WorldId::of_adapter(name)),
        TokenSource::File(path) => (WorldId::of_adapter(instance), Some(path)),
        TokenSource::Shared => (WorldId::of_adapter(instance), None),
    };
    match authenticator.bind_instance(&world, file, address).await {
        Ok(None) => Ok(world),
        Ok(Some(first)) => {
            let (id, first) = (first.short_id(), &first.detail);
            let notice = text!("instance-taken", world = world, first = first, id = id);
            tracing::warn!("{notice}");
            Err((NOT_ADMITTED, "This instance_id belongs to another adapter"))
        }
        Err(reason) => {
            tracing::warn!("{reason}");
            Err((-32603, "The server cannot use its database"))
        }
    }
}
