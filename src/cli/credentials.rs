//! `token` and `invite`: the verbs that give and take back a way in, also while a server runs.

use std::{path::Path, time::Duration};

use serde_json::json;

use super::{banner::AddressFlags, help, load_quietly, reveal, say, setup, show_warnings, warn};
use crate::{
    config::{Config, PLAY_WORLD, Secret},
    doors::wsserver::address::addresses,
    model::{PlayerName, Result, WorldId, failure, text},
    net,
    policy::{
        INSTANCE, SERVER_KEY, WORLD_KEY,
        token::{self, Audience, Grant},
    },
    store::{Credential, Database, anonymized, local_time},
};

/// The flags of `token`.
#[derive(clap::Args)]
pub struct TokenFlags {
    #[arg(long, value_name = "SECONDS", help = help("cli-expires"))]
    expires: Option<u32>,
    #[arg(long, value_name = "NAME", help = help("cli-token-user"))]
    user: Option<String>,
    #[arg(long = "world", value_name = "NAME", requires = "user", help = help("cli-token-world"))]
    worlds: Vec<String>,
    #[arg(long, requires = "user", help = help("cli-token-workspace"))]
    workspace: bool,
    #[arg(long, conflicts_with_all = ["expires", "user", "revoke"], help = help("cli-token-list"))]
    list: bool,
    #[arg(long, value_name = "ID", conflicts_with_all = ["expires", "user"], help = help("cli-token-revoke"))]
    revoke: Option<String>,
}

/// The flags of `invite`.
#[derive(clap::Args)]
pub struct InviteFlags {
    #[arg(help = help("cli-invite-name"))]
    name: String,
    #[arg(long, help = help("cli-invite-revoke"))]
    revoke: bool,
    #[command(flatten)]
    address: AddressFlags,
}

pub async fn token(dir: &Path, flags: TokenFlags) -> Result<()> {
    let config = setup::with_secrets(load_quietly(dir, &json!({}))?, &json!({}))?;
    show_warnings(&config);
    let database = Database::open(&config).await?;
    let outcome = match &flags.revoke {
        Some(which) => revoke(&config, &database, which.trim()).await,
        None if flags.list => list(&database).await,
        None => issue(&config, &database, flags).await,
    };
    database.close().await;
    outcome
}

/// With a user it is for the HTTP routes, and otherwise for a game.
async fn issue(config: &Config, database: &Database, flags: TokenFlags) -> Result<()> {
    let (auth, TokenFlags { expires, user, worlds, workspace, .. }) =
        (&config.settings.auth, flags);
    let lifetime =
        expires.map_or(auth.jwt_expiration.0, |seconds| Duration::from_secs(seconds.into()));
    let (audience, note) = match &user {
        Some(name) if PlayerName::new(name).is_none() => {
            return Err(failure!(Invalid, "api-bad-user"));
        }
        Some(_) => (Audience::Api, "token-made-for-api"),
        None => (Audience::Game, "token-made"),
    };
    let known = listed(database).await?;
    let worlds = worlds.iter().map(|name| world_meant(config, &known, name)).collect();
    let token = token::issue(auth, audience, Grant { user, worlds, workspace }, lifetime)?;
    let credential = token::verify(auth, audience, &token).map(|it| it.credential(audience));
    if let Some(credential) = &credential {
        database.put_credential(credential).await?;
    }
    reveal(token);
    warn(text!(note, seconds = lifetime.as_secs()));
    credential.iter().for_each(|it| warn(text!("token-how-to-revoke", id = it.short_id())));
    Ok(())
}

/// A name with no prefix means one world, not every kind of world that may come to have it.
fn world_meant(config: &Config, known: &[Credential], name: &str) -> String {
    if name.contains(':') {
        return name.to_owned();
    }
    let lent = config.settings.worlds.keys().map(|it| WorldId::named(it));
    let adapters = config.settings.adapters.named.keys().map(|it| WorldId::of_adapter(it));
    let stored = known.iter().filter(|it| [WORLD_KEY, SERVER_KEY, INSTANCE].contains(&&*it.kind));
    let mut all = lent.chain(adapters).chain(stored.map(|it| WorldId::stored(it.subject.clone())));
    all.find(|it| it.is_called(name)).map_or(format!("host:{name}"), |it| it.to_string())
}

/// Login links are left out: they work once, and belong to nobody.
async fn listed(database: &Database) -> Result<Vec<Credential>> {
    let kinds = [Audience::Api.name(), Audience::Game.name(), WORLD_KEY, SERVER_KEY, INSTANCE];
    let all = database.credentials_in_force().await?;
    Ok(all.into_iter().filter(|it| kinds.contains(&&*it.kind)).collect())
}

async fn list(database: &Database) -> Result<()> {
    let all = listed(database).await?;
    for it in &all {
        let until = (it.expires < i64::MAX)
            .then(|| local_time(it.expires).format("%Y-%m-%d %H:%M").to_string());
        say([it.short_id(), &it.kind, &it.subject, until.as_deref().unwrap_or("-"), &it.detail]
            .join("\t"));
    }
    if all.is_empty() {
        warn(text!("token-none"));
    }
    Ok(())
}

/// `which` is an id from the list, or the token or key itself. A token of an earlier release is in no list.
async fn revoke(config: &Config, database: &Database, which: &str) -> Result<()> {
    let as_token = [Audience::Api, Audience::Game].into_iter().find_map(|audience| {
        token::verify(&config.settings.auth, audience, which).map(|it| it.credential(audience))
    });
    let is_meant = |it: &Credential| it.short_id() == which || it.id == Secret::fingerprint(which);
    let found = listed(database).await?.into_iter().find(is_meant).or(as_token);
    end(database, found.ok_or_else(|| failure!(NotFound, "token-unknown"))?).await
}

async fn end(database: &Database, credential: Credential) -> Result<()> {
    match credential.kind.as_str() {
        // The next adapter to claim it binds it anew.
        INSTANCE => _ = database.take_credential(&credential.id).await?,
        _ => database.put_credential(&credential.revoked_now()).await?,
    }
    let whose = format!("{} {}", credential.kind, credential.subject);
    warn(text!("token-revoked", id = credential.short_id(), whose = whose.trim()));
    Ok(())
}

pub async fn invite(dir: &Path, flags: InviteFlags) -> Result<()> {
    let (config, name) = (flags.address.load(dir)?, flags.name.trim());
    PlayerName::new(name).ok_or_else(|| failure!(Invalid, "bad-player-name", name = name))?;
    let is_taken = |it: &str| it.eq_ignore_ascii_case(name);
    if is_taken(PLAY_WORLD) || config.settings.worlds.keys().any(|it| is_taken(it)) {
        return Err(failure!(Conflict, "invite-name-taken", name = name));
    }
    let database = Database::open(&config).await?;
    let outcome = replace_key(&config, &database, name, flags.revoke).await;
    database.close().await;
    outcome
}

/// A world has one key at a time, and keeps its data under a new one.
async fn replace_key(
    config: &Config,
    database: &Database,
    name: &str,
    only_revokes: bool,
) -> Result<()> {
    let mut keys = database.world_keys().await?;
    let mut worlds = keys.iter().map(|it| WorldId::stored(it.subject.clone()));
    let known = worlds.find(|it| it.is_called(name) || *it == anonymized(&WorldId::named(name)));
    let world = match known {
        Some(world) => world,
        None => database.stored_id_of(WorldId::named(name)).await,
    };
    keys.retain(|it| it.subject == world.as_str() && it.is_in_force());
    if only_revokes && keys.is_empty() {
        return Err(failure!(NotFound, "token-unknown"));
    }
    for old in keys {
        end(database, old).await?;
    }
    if only_revokes {
        return Ok(());
    }
    let key = Secret::new_world_key();
    let id = Secret::fingerprint(key.expose());
    database.put_credential(&Credential::new(id, WORLD_KEY, world.as_str(), None)).await?;
    warn(text!("invite-made", name = name));
    let server = &config.settings.server;
    if let Some(address) = addresses(config, server.port, Some(&key)).last() {
        reveal(format!("/wsserver {address}"));
    }
    if net::is_loopback(&server.host) {
        warn(text!("invite-loopback", host = server.host));
    }
    server.tls.iter().for_each(|_| warn(text!("banner-tls", port = server.port)));
    warn(text!("invite-how", name = name));
    Ok(())
}
