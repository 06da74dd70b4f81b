//! Every query, in SQL that SQLite and Postgres share.

use serde::Serialize;
use sqlx::SqlStr;

use super::{
    Build, Credential, Entry,
    records::{Conversation, History, Memory, Preferences, Save, Spending, Turn},
};
use crate::model::{PlayerId, Role, WorldId};

#[derive(Clone)]
pub enum Value {
    Text(String),
    Number(i64),
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        // Postgres takes no NUL in text.
        Self::Text(text.replace('\0', "\u{fffd}"))
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

pub struct Statement {
    pub sql: SqlStr,
    pub values: Vec<Value>,
}

impl Statement {
    pub fn text_bytes(&self) -> usize {
        let length = |value: &Value| if let Value::Text(text) = value { text.len() } else { 0 };
        self.values.iter().map(length).sum()
    }
}

macro_rules! statement {
    ($sql:expr $(, $value:expr)* $(,)?) => {
        Statement { sql: SqlStr::from_static($sql), values: vec![$(Value::from($value)),*] }
    };
}

/// A statement whose `$1` and `$2` are the world and the player.
macro_rules! for_player {
    ($player_id:expr, $sql:expr $(, $value:expr)* $(,)?) => {
        statement!($sql, $player_id.world.as_str(), $player_id.player.as_str() $(, $value)*)
    };
}

fn json(record: &impl Serialize) -> Value {
    Value::Text(serde_json::to_string(record).expect("records have only text for keys"))
}

/// As `lower` makes a column. Postgres would fold an argument by the rules of its own language.
fn folded(player: &str) -> Value {
    player.to_ascii_lowercase().as_str().into()
}

pub fn players() -> Statement {
    statement!("SELECT world, player FROM profiles ORDER BY world, player")
}

pub fn profile(player_id: &PlayerId) -> Statement {
    for_player!(
        player_id,
        "SELECT settings, revision FROM profiles WHERE world = $1 AND player = $2"
    )
}

pub fn ensure_profile(player_id: &PlayerId) -> Statement {
    for_player!(
        player_id,
        "INSERT INTO profiles (world, player, settings) VALUES ($1, $2, '{}') ON CONFLICT DO NOTHING"
    )
}

pub fn raise_revision(player_id: &PlayerId) -> Statement {
    for_player!(
        player_id,
        "INSERT INTO profiles (world, player, settings, revision) VALUES ($1, $2, '{}', 1)
         ON CONFLICT (world, player) DO UPDATE SET revision = profiles.revision + 1"
    )
}

pub fn put_profile(player_id: &PlayerId, profile: &Preferences) -> Statement {
    for_player!(
        player_id,
        "INSERT INTO profiles (world, player, settings) VALUES ($1, $2, $3)
         ON CONFLICT (world, player) DO UPDATE SET settings = $3",
        json(profile),
    )
}

pub fn conversations(player_id: &PlayerId) -> Statement {
    for_player!(
        player_id,
        "SELECT * FROM conversations WHERE world = $1 AND player = $2 ORDER BY number"
    )
}

pub fn conversation(player_id: &PlayerId, name: &str) -> Statement {
    for_player!(
        player_id,
        "SELECT * FROM conversations WHERE world = $1 AND player = $2 AND name = $3",
        name
    )
}

pub fn put_conversation(player_id: &PlayerId, it: &Conversation) -> Statement {
    for_player!(
        player_id,
        "INSERT INTO conversations (world, player, name, number, title, summary, live_from, message_count)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (world, player, name)
         DO UPDATE SET title = $5, summary = $6, live_from = $7, message_count = $8",
        &*it.name,
        it.number,
        &*it.title,
        &*it.summary,
        it.live_from,
        it.message_count,
    )
}

pub fn delete_conversation(player_id: &PlayerId, name: &str) -> Statement {
    for_player!(
        player_id,
        "DELETE FROM conversations WHERE world = $1 AND player = $2 AND name = $3",
        name
    )
}

pub fn turns(player_id: &PlayerId, conversation: &str, from: i64) -> Statement {
    for_player!(
        player_id,
        "SELECT at, messages FROM turns
         WHERE world = $1 AND player = $2 AND conversation = $3 AND at >= $4 ORDER BY at",
        conversation,
        from,
    )
}

pub fn put_turn(player_id: &PlayerId, conversation: &str, turn: &Turn) -> Statement {
    for_player!(
        player_id,
        "INSERT INTO turns (world, player, conversation, at, messages) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (world, player, conversation, at) DO UPDATE SET messages = $5",
        conversation,
        turn.at,
        json(&turn.messages),
    )
}

pub fn delete_turns(player_id: &PlayerId, conversation: &str) -> Statement {
    for_player!(
        player_id,
        "DELETE FROM turns WHERE world = $1 AND player = $2 AND conversation = $3",
        conversation,
    )
}

pub fn saves(player_id: &PlayerId) -> Statement {
    for_player!(
        player_id,
        "SELECT number, at, title, conversation, model, message_count, digest FROM saves
         WHERE world = $1 AND player = $2 ORDER BY number",
    )
}

pub fn saved_history(player_id: &PlayerId, number: i64) -> Statement {
    for_player!(
        player_id,
        "SELECT history FROM saves WHERE world = $1 AND player = $2 AND number = $3",
        number
    )
}

pub fn put_save(player_id: &PlayerId, it: &Save, history: &History) -> Statement {
    for_player!(
        player_id,
        "INSERT INTO saves (world, player, number, at, title, conversation, model, message_count, digest, history)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING",
        it.number,
        it.at,
        &*it.title,
        &*it.conversation,
        &*it.model,
        it.message_count,
        &*it.digest,
        json(history),
    )
}

pub fn delete_save(player_id: &PlayerId, number: i64) -> Statement {
    for_player!(
        player_id,
        "DELETE FROM saves WHERE world = $1 AND player = $2 AND number = $3",
        number
    )
}

pub fn memories(player_id: &PlayerId) -> Statement {
    for_player!(
        player_id,
        "SELECT number, at, fact FROM memories WHERE world = $1 AND player = $2 ORDER BY number",
    )
}

pub fn put_memory(player_id: &PlayerId, it: &Memory) -> Statement {
    for_player!(
        player_id,
        "INSERT INTO memories (world, player, number, at, fact) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT DO NOTHING",
        it.number,
        it.at,
        &*it.fact,
    )
}

pub fn delete_memories(player_id: &PlayerId, first: i64, last: i64) -> Statement {
    for_player!(
        player_id,
        "DELETE FROM memories WHERE world = $1 AND player = $2 AND number BETWEEN $3 AND $4",
        first,
        last,
    )
}

pub fn spending(player_id: &PlayerId) -> Statement {
    for_player!(player_id, "SELECT * FROM spending WHERE world = $1 AND player = $2 ORDER BY at")
}

pub fn put_spending(player_id: &PlayerId, it: &Spending) -> Statement {
    for_player!(
        player_id,
        "INSERT INTO spending (world, player, at, turn, provider, model, input, output, cache_read, cache_write, cost, is_guessed, role)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) ON CONFLICT DO NOTHING",
        it.at,
        it.turn,
        &*it.provider,
        &*it.model,
        it.input,
        it.output,
        it.cache_read,
        it.cache_write,
        it.cost,
        it.is_guessed,
        &*it.role,
    )
}

/// The rows of `SpendingSum`, for a condition.
macro_rules! sums_where {
    ($condition:literal) => {
        concat!(
            "SELECT world, player, provider, model, role, count(*) AS requests,
                CAST(sum(input) AS BIGINT) AS input, CAST(sum(output) AS BIGINT) AS output,
                CAST(sum(cache_read) AS BIGINT) AS cache_read, CAST(sum(cache_write) AS BIGINT) AS cache_write,
                CAST(sum(cost) AS BIGINT) AS cost, CAST(sum(is_guessed * (input + output)) AS BIGINT) AS guessed_tokens
             FROM spending WHERE ", $condition, "
             GROUP BY world, player, provider, model, role ORDER BY world, player, provider, model"
        )
    };
}

pub fn spending_between(from: i64, until: i64) -> Statement {
    statement!(sums_where!("at >= $1 AND at < $2"), from, until)
}

pub fn spending_since(player_id: &PlayerId, from: i64) -> Statement {
    for_player!(player_id, sums_where!("world = $1 AND player = $2 AND at >= $3"), from)
}

pub fn models_without_cost() -> Statement {
    statement!("SELECT DISTINCT provider, model FROM spending WHERE cost < 0")
}

/// `rates` are billionths of a dollar for a fresh, a read, a written and an output token.
pub fn put_cost(provider: &str, model: &str, rates: [i64; 4], is_guessed: bool) -> Statement {
    statement!(
        "UPDATE spending SET is_guessed = $7, cost = cache_read * $4 + cache_write * $5 + output * $6
             + CASE WHEN input > cache_read + cache_write THEN input - cache_read - cache_write ELSE 0 END * $3
         WHERE cost < 0 AND provider = $1 AND model = $2",
        provider, model, rates[0], rates[1], rates[2], rates[3], i64::from(is_guessed),
    )
}

pub fn credential(id: &str) -> Statement {
    statement!("SELECT * FROM credentials WHERE id = $1", id)
}

pub fn credentials_in_force(now: i64) -> Statement {
    statement!(
        "SELECT * FROM credentials WHERE revoked = 0 AND expires > $1 ORDER BY kind, subject, expires",
        now
    )
}

pub fn world_keys() -> Statement {
    statement!("SELECT * FROM credentials WHERE kind = 'world'")
}

/// It changes nothing if the id is known, but for making it revoked.
pub fn put_credential(it: &Credential) -> Statement {
    statement!(
        "INSERT INTO credentials (id, kind, subject, detail, expires, revoked) VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (id) DO UPDATE SET revoked = $6 WHERE credentials.revoked = 0",
        &*it.id, &*it.kind, &*it.subject, &*it.detail, it.expires, it.revoked,
    )
}

pub fn take_credential(id: &str) -> Statement {
    statement!("DELETE FROM credentials WHERE id = $1 RETURNING *", id)
}

pub fn delete_expired_credentials(now: i64) -> Statement {
    statement!("DELETE FROM credentials WHERE expires < $1", now)
}

pub fn revoked_since(from: i64) -> Statement {
    statement!("SELECT id FROM credentials WHERE revoked > $1", from)
}

pub fn roles() -> Statement {
    statement!("SELECT world, player, role FROM roles")
}

pub fn put_role(player_id: &PlayerId, role: Role) -> Statement {
    statement!(
        "INSERT INTO roles (world, player, role) VALUES ($1, $2, $3)
         ON CONFLICT (world, player) DO UPDATE SET role = $3",
        player_id.world.as_str(),
        folded(player_id.player.as_str()),
        json(&role),
    )
}

pub fn delete_role(player_id: &PlayerId) -> Statement {
    statement!(
        "DELETE FROM roles WHERE world = $1 AND player = $2",
        player_id.world.as_str(),
        folded(player_id.player.as_str())
    )
}

pub fn paused_worlds() -> Statement {
    statement!("SELECT world FROM paused_worlds")
}

pub fn set_paused(world: &WorldId, paused: bool) -> Statement {
    match paused {
        true => statement!(
            "INSERT INTO paused_worlds (world) VALUES ($1) ON CONFLICT DO NOTHING",
            world.as_str()
        ),
        false => statement!("DELETE FROM paused_worlds WHERE world = $1", world.as_str()),
    }
}

pub fn builds(world: &WorldId) -> Statement {
    statement!("SELECT record FROM builds WHERE world = $1 ORDER BY at", world.as_str())
}

pub fn put_build(world: &WorldId, build: &Build) -> Statement {
    statement!(
        "INSERT INTO builds (world, player, at, record) VALUES ($1, $2, $3, $4)
         ON CONFLICT (world, at) DO UPDATE SET record = $4",
        world.as_str(),
        build.player.as_str(),
        build.at,
        json(build),
    )
}

pub fn put_build_and_edit(world: &WorldId, build: &Build, edit: &str) -> Statement {
    statement!(
        "INSERT INTO builds (world, player, at, record, edit) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (world, at) DO UPDATE SET record = $4, edit = $5",
        world.as_str(),
        build.player.as_str(),
        build.at,
        json(build),
        edit,
    )
}

pub fn build_edit(world: &WorldId, at: i64) -> Statement {
    statement!("SELECT edit FROM builds WHERE world = $1 AND at = $2", world.as_str(), at)
}

pub fn newest_builds(most: i64) -> Statement {
    statement!("SELECT world, record FROM builds ORDER BY at DESC LIMIT $1", most)
}

pub fn build_program(world: &WorldId, at: i64) -> Statement {
    statement!("SELECT program FROM builds WHERE world = $1 AND at = $2", world.as_str(), at)
}

pub fn put_build_program(world: &WorldId, at: i64, program: &str) -> Statement {
    statement!(
        "UPDATE builds SET program = $3 WHERE world = $1 AND at = $2",
        world.as_str(),
        at,
        program
    )
}

pub fn delete_build(world: &WorldId, at: i64) -> Statement {
    statement!("DELETE FROM builds WHERE world = $1 AND at = $2", world.as_str(), at)
}

pub fn blueprints(player_id: &PlayerId) -> Statement {
    for_player!(player_id, "SELECT name, program FROM blueprints WHERE world = $1 AND player = $2")
}

pub fn blueprint_names(player_id: &PlayerId) -> Statement {
    for_player!(
        player_id,
        "SELECT name FROM blueprints WHERE world = $1 AND player = $2 AND name <> '' ORDER BY name"
    )
}

pub fn blueprint(player_id: &PlayerId, name: &str) -> Statement {
    for_player!(
        player_id,
        "SELECT program FROM blueprints WHERE world = $1 AND player = $2 AND name = $3",
        name
    )
}

pub fn put_blueprint(player_id: &PlayerId, name: &str, program: &str) -> Statement {
    for_player!(
        player_id,
        "INSERT INTO blueprints (world, player, name, program) VALUES ($1, $2, $3, $4)
         ON CONFLICT (world, player, name) DO UPDATE SET program = $4",
        name,
        program,
    )
}

pub fn delete_blueprint(player_id: &PlayerId, name: &str) -> Statement {
    for_player!(
        player_id,
        "DELETE FROM blueprints WHERE world = $1 AND player = $2 AND name = $3",
        name
    )
}

pub fn ticking_areas(world: &WorldId) -> Statement {
    statement!("SELECT name, dimension FROM ticking_areas WHERE world = $1", world.as_str())
}

pub fn put_ticking_area(world: &WorldId, name: &str, dimension: &str) -> Statement {
    statement!(
        "INSERT INTO ticking_areas (world, name, dimension) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        world.as_str(),
        name,
        dimension,
    )
}

pub fn delete_ticking_area(world: &WorldId, name: &str) -> Statement {
    statement!("DELETE FROM ticking_areas WHERE world = $1 AND name = $2", world.as_str(), name)
}

pub fn all_app_sessions() -> Statement {
    statement!("SELECT * FROM app_sessions ORDER BY updated")
}

pub fn app_sessions(player_id: &PlayerId) -> Statement {
    for_player!(
        player_id,
        "SELECT * FROM app_sessions WHERE world = $1 AND player = $2 ORDER BY updated"
    )
}

pub fn app_session(player_id: &PlayerId, id: &str) -> Statement {
    for_player!(
        player_id,
        "SELECT * FROM app_sessions WHERE world = $1 AND player = $2 AND id = $3",
        id
    )
}

pub fn put_app_session(player_id: &PlayerId, id: &str, at: i64) -> Statement {
    for_player!(
        player_id,
        "INSERT INTO app_sessions (world, player, id, updated) VALUES ($1, $2, $3, $4)
         ON CONFLICT (world, player, id) DO UPDATE SET updated = $4",
        id,
        at,
    )
}

pub fn delete_app_session(player_id: &PlayerId, id: &str) -> Vec<Statement> {
    let statements = [
        "DELETE FROM app_sessions WHERE world = $1 AND player = $2 AND id = $3",
        "DELETE FROM app_entries WHERE world = $1 AND player = $2 AND session = $3",
        "DELETE FROM app_state WHERE world = $1 AND player = $2 AND session = $3",
    ];
    statements.map(|sql| for_player!(player_id, sql, id)).into()
}

pub fn app_entries(player_id: &PlayerId, id: &str, after: i64, most: i64) -> Statement {
    for_player!(
        player_id,
        "SELECT entry FROM app_entries WHERE world = $1 AND player = $2 AND session = $3 AND at > $4
         ORDER BY at LIMIT $5",
        id, after, most
    )
}

pub fn put_app_entry(player_id: &PlayerId, id: &str, entry: &Entry) -> Vec<Statement> {
    let insert = "INSERT INTO app_entries (world, player, session, at, entry)
        SELECT world, player, id, $4, $5 FROM app_sessions WHERE world = $1 AND player = $2 AND id = $3
        ON CONFLICT DO NOTHING";
    let touch = "UPDATE app_sessions SET updated = $4 WHERE world = $1 AND player = $2 AND id = $3";
    vec![
        for_player!(player_id, insert, id, entry.at, json(entry)),
        for_player!(player_id, touch, id, entry.at),
    ]
}

pub fn app_state(player_id: &PlayerId, id: &str) -> Statement {
    for_player!(
        player_id,
        "SELECT name, value FROM app_state WHERE world = $1 AND player IN ($2, '') AND session IN ($3, '') ORDER BY name",
        id
    )
}

pub fn put_app_state(
    app: &WorldId,
    user: &str,
    session: &str,
    name: &str,
    value: &serde_json::Value,
) -> Statement {
    statement!(
        "INSERT INTO app_state (world, player, session, name, value) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (world, player, session, name) DO UPDATE SET value = $5",
        app.as_str(),
        user,
        session,
        name,
        json(value),
    )
}

/// Spending stays, under no name, so that the day's budget still holds.
pub fn erase(player: &str) -> Vec<Statement> {
    let statements = [
        "DELETE FROM profiles WHERE lower(player) = $1",
        "DELETE FROM conversations WHERE lower(player) = $1",
        "DELETE FROM turns WHERE lower(player) = $1",
        "DELETE FROM saves WHERE lower(player) = $1",
        "DELETE FROM memories WHERE lower(player) = $1",
        "DELETE FROM builds WHERE lower(player) = $1",
        "DELETE FROM blueprints WHERE lower(player) = $1",
        "DELETE FROM app_sessions WHERE lower(player) = $1",
        "DELETE FROM app_entries WHERE lower(player) = $1",
        "DELETE FROM app_state WHERE lower(player) = $1",
        "DELETE FROM roles WHERE player = $1",
        "UPDATE spending SET player = '' WHERE lower(player) = $1",
    ];
    statements.map(|sql| statement!(sql, folded(player))).into()
}

pub fn erase_tokens(player: &str, now: i64) -> Statement {
    statement!(
        "UPDATE credentials SET subject = '', revoked = $2 WHERE kind = 'api' AND lower(subject) = $1",
        folded(player),
        now
    )
}

pub fn token_details() -> Statement {
    statement!("SELECT id, detail FROM credentials WHERE kind = 'api'")
}

pub fn put_token_detail(id: &str, detail: &str) -> Statement {
    statement!("UPDATE credentials SET detail = $2 WHERE id = $1", id, detail)
}

pub fn any_row_of(world: &WorldId) -> Statement {
    statement!(
        "SELECT world FROM profiles WHERE world = $1 UNION ALL SELECT world FROM roles WHERE world = $1
         UNION ALL SELECT world FROM paused_worlds WHERE world = $1 LIMIT 1",
        world.as_str()
    )
}

pub fn erasures(now: i64) -> Statement {
    statement!("SELECT player FROM erasures WHERE lasts_until > $1", now)
}

pub fn put_erasure(player: &str, until: i64) -> Statement {
    statement!("INSERT INTO erasures (player, lasts_until) VALUES ($1, $2)", player, until)
}

pub fn delete_erasure(player: &str) -> Statement {
    statement!("DELETE FROM erasures WHERE lower(player) = $1", folded(player))
}
