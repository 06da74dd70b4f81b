//! Who an adapter is. Its errors are the protocol's own.

use serde_json::Value;

use crate::{
    config::{Config, Secret, read_json},
    model::WorldId,
};

const MAX_ID_BYTES: usize = 64;

pub fn check(config: &Config, params: &Value) -> Result<WorldId, (i32, &'static str)> {
    let (settings, version) = (&config.settings.adapters, &params["version"]);
    let is_usable =
        |id: &&str| (1..=MAX_ID_BYTES).contains(&id.len()) && !id.contains(char::is_control);
    let instance = params["instance_id"]
        .as_str()
        .filter(is_usable)
        .filter(|_| version.is_object())
        .ok_or((-32602, "instance_id and version are required"))?;

    let matches = |secret: &Secret| {
        !secret.is_blank() && params["auth_token"].as_str().is_some_and(|it| secret.matches(it))
    };
    // A file is read each time, since its adapter may start later than we do.
    let in_file = |path: &std::path::PathBuf| {
        read_json::<Value>(&config.path(path))
            .ok()
            .flatten()
            .and_then(|it| it["auth"]["token"].as_str().map(Secret::new))
    };
    let is_shared = || {
        settings.token.iter().any(matches)
            || settings.instance_files.iter().filter_map(in_file).any(|it| matches(&it))
    };
    let name = match settings.named.iter().find(|(_, it)| matches(&it.token)) {
        Some((name, _)) => name,
        // A shared token cannot pose as an adapter that has its own.
        None if is_shared() && !settings.named.contains_key(instance) => instance,
        None => return Err((-32001, "The token is missing or wrong")),
    };
    if version["protocol"].as_str().and_then(|it| it.split('.').next()) != Some("1") {
        return Err((-32003, "version.protocol must be 1.x"));
    }
    if version["edition"] != "bedrock" && version["edition"] != "java" {
        return Err((-32602, "version.edition must be bedrock or java"));
    }
    Ok(WorldId::of_adapter(name))
}
