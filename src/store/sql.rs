//! Every query, in SQL that SQLite and Postgres share.

use serde::Serialize;
use sqlx::{AssertSqlSafe, SqlSafeStr, SqlStr};

use super::{
    AppEvent, Build, Credential, Note,
    records::{Conversation, History, Memory, Preferences, Save, Spending, Turn},
};
use crate::model::{Order, PlayerId, Role, WorldId};

/// A value that is bound to a statement, or read from a row.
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

impl From<&String> for Value {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<&WorldId> for Value {
    fn from(world: &WorldId) -> Self {
        world.as_str().into()
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

/// SQL with its values.
pub struct Statement {
    pub sql: SqlStr,
    pub values: Vec<Value>,
}

impl Statement {
    /// `sql` is put together from the names of our tables and columns, never from input.
    pub fn built(sql: String, values: Vec<Value>) -> Self {
        Self { sql: AssertSqlSafe(sql).into_sql_str(), values }
    }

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

/// Defines a function for each row `name(parameters) = SQL, values;`. The values are `$1`, `$2`, …
macro_rules! statements {
    ($($(#[$doc:meta])* $name:ident($($it:ident: $type:ty),*) = $sql:expr $(, $value:expr)*;)*) => {$(
        $(#[$doc])*
        pub fn $name($($it: $type),*) -> Statement {
            statement!($sql $(, $value)*)
        }
    )*};
}

/// As `statements`, for functions that first take the player. The values are `$3`, `$4`, …
macro_rules! player_statements {
    ($($name:ident($($it:ident: $type:ty),*) = $sql:expr $(, $value:expr)*;)*) => {$(
        pub fn $name(player_id: &PlayerId $(, $it: $type)*) -> Statement {
            for_player!(player_id, $sql $(, $value)*)
        }
    )*};
}

fn json(record: &impl Serialize) -> Value {
    Value::Text(serde_json::to_string(record).expect("records have only text for keys"))
}

/// Lowers a name as SQL's `lower` does the column. Postgres would lower an argument by its locale.
fn folded(player: &str) -> Value {
    player.to_ascii_lowercase().as_str().into()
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

player_statements! {
    profile() = "SELECT settings, revision FROM profiles WHERE world = $1 AND player = $2";
    ensure_profile() =
        "INSERT INTO profiles (world, player, settings) VALUES ($1, $2, '{}') ON CONFLICT DO NOTHING";
    raise_revision() =
        "INSERT INTO profiles (world, player, settings, revision) VALUES ($1, $2, '{}', 1)
         ON CONFLICT (world, player) DO UPDATE SET revision = profiles.revision + 1";
    put_profile(preferences: &Preferences) =
        "INSERT INTO profiles (world, player, settings) VALUES ($1, $2, $3)
         ON CONFLICT (world, player) DO UPDATE SET settings = $3", json(preferences);

    conversations() =
        "SELECT * FROM conversations WHERE world = $1 AND player = $2 ORDER BY number";
    conversation(name: &str) =
        "SELECT * FROM conversations WHERE world = $1 AND player = $2 AND name = $3", name;
    put_conversation(it: &Conversation) =
        "INSERT INTO conversations (world, player, name, number, title, summary, live_from, message_count)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (world, player, name)
         DO UPDATE SET title = $5, summary = $6, live_from = $7, message_count = $8",
        &it.name, it.number, &it.title, &it.summary, it.live_from, it.message_count;
    delete_conversation(name: &str) =
        "DELETE FROM conversations WHERE world = $1 AND player = $2 AND name = $3", name;

    turns(conversation: &str, from: i64) =
        "SELECT at, messages FROM turns
         WHERE world = $1 AND player = $2 AND conversation = $3 AND at >= $4 ORDER BY at",
        conversation, from;
    put_turn(conversation: &str, turn: &Turn) =
        "INSERT INTO turns (world, player, conversation, at, messages) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (world, player, conversation, at) DO UPDATE SET messages = $5",
        conversation, turn.at, json(&turn.messages);
    delete_turns(conversation: &str) =
        "DELETE FROM turns WHERE world = $1 AND player = $2 AND conversation = $3", conversation;

    saves() =
        "SELECT number, at, title, conversation, model, message_count, digest FROM saves
         WHERE world = $1 AND player = $2 ORDER BY number";
    saved_history(number: i64) =
        "SELECT history FROM saves WHERE world = $1 AND player = $2 AND number = $3", number;
    put_save(it: &Save, history: &History) =
        "INSERT INTO saves (world, player, number, at, title, conversation, model, message_count, digest, history)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING",
        it.number, it.at, &it.title, &it.conversation, &it.model, it.message_count, &it.digest,
        json(history);
    delete_save(number: i64) =
        "DELETE FROM saves WHERE world = $1 AND player = $2 AND number = $3", number;

    memories() =
        "SELECT number, at, fact FROM memories WHERE world = $1 AND player = $2 ORDER BY number";
    put_memory(it: &Memory) =
        "INSERT INTO memories (world, player, number, at, fact) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT DO NOTHING", it.number, it.at, &it.fact;
    delete_memories(first: i64, last: i64) =
        "DELETE FROM memories WHERE world = $1 AND player = $2 AND number BETWEEN $3 AND $4",
        first, last;

    spending() = "SELECT * FROM spending WHERE world = $1 AND player = $2 ORDER BY at";
    put_spending(it: &Spending) =
        "INSERT INTO spending (world, player, at, turn, provider, model, input, output, cache_read, cache_write, cost, is_guessed, role)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) ON CONFLICT DO NOTHING",
        it.at, it.turn, &it.provider, &it.model, it.input, it.output, it.cache_read, it.cache_write,
        it.cost, it.is_guessed, &it.role;
    spending_since(from: i64) = sums_where!("world = $1 AND player = $2 AND at >= $3"), from;

    own_orders() = "SELECT record FROM orders WHERE world = $1 AND player = $2 ORDER BY at";
    own_notes() = "SELECT record FROM notes WHERE world = $1 AND player = $2 ORDER BY at";

    blueprints() = "SELECT name, program FROM blueprints WHERE world = $1 AND player = $2";
    blueprint_names() =
        "SELECT name FROM blueprints WHERE world = $1 AND player = $2 AND name <> '' ORDER BY name";
    blueprint(name: &str) =
        "SELECT program FROM blueprints WHERE world = $1 AND player = $2 AND name = $3", name;
    put_blueprint(name: &str, program: &str) =
        "INSERT INTO blueprints (world, player, name, program) VALUES ($1, $2, $3, $4)
         ON CONFLICT (world, player, name) DO UPDATE SET program = $4", name, program;
    delete_blueprint(name: &str) =
        "DELETE FROM blueprints WHERE world = $1 AND player = $2 AND name = $3", name;

    app_sessions() = "SELECT * FROM app_sessions WHERE world = $1 AND player = $2 ORDER BY updated";
    app_session(id: &str) =
        "SELECT * FROM app_sessions WHERE world = $1 AND player = $2 AND id = $3", id;
    put_app_session(id: &str, at: i64) =
        "INSERT INTO app_sessions (world, player, id, updated) VALUES ($1, $2, $3, $4)
         ON CONFLICT (world, player, id) DO UPDATE SET updated = $4", id, at;

    app_entries(id: &str, after: i64, most: i64) =
        "SELECT entry FROM app_entries WHERE world = $1 AND player = $2 AND session = $3 AND at > $4
         ORDER BY at LIMIT $5", id, after, most;

    app_state(id: &str) =
        "SELECT name, value FROM app_state WHERE world = $1 AND player IN ($2, '') AND session IN ($3, '') ORDER BY name",
        id;
}

statements! {
    players() = "SELECT world, player FROM profiles ORDER BY world, player";

    spending_between(from: i64, until: i64) = sums_where!("at >= $1 AND at < $2"), from, until;
    models_without_cost() = "SELECT DISTINCT provider, model FROM spending WHERE cost < 0";
    /// `rates` are billionths of a dollar for a fresh, a read, a written and an output token.
    put_cost(provider: &str, model: &str, rates: [i64; 4], is_guessed: bool) =
        "UPDATE spending SET is_guessed = $7, cost = cache_read * $4 + cache_write * $5 + output * $6
             + CASE WHEN input > cache_read + cache_write THEN input - cache_read - cache_write ELSE 0 END * $3
         WHERE cost < 0 AND provider = $1 AND model = $2",
        provider, model, rates[0], rates[1], rates[2], rates[3], i64::from(is_guessed);

    credential(id: &str) = "SELECT * FROM credentials WHERE id = $1", id;
    credentials_in_force(now: i64) =
        "SELECT * FROM credentials WHERE revoked = 0 AND expires > $1 ORDER BY kind, subject, expires",
        now;
    world_keys() = "SELECT * FROM credentials WHERE kind = 'world'";
    /// If the id is known, only `revoked` can change.
    put_credential(it: &Credential) =
        "INSERT INTO credentials (id, kind, subject, detail, expires, revoked) VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (id) DO UPDATE SET revoked = $6 WHERE credentials.revoked = 0",
        &it.id, &it.kind, &it.subject, &it.detail, it.expires, it.revoked;
    take_credential(id: &str) = "DELETE FROM credentials WHERE id = $1 RETURNING *", id;
    delete_expired_credentials(now: i64) = "DELETE FROM credentials WHERE expires < $1", now;
    revoked_since(from: i64) = "SELECT id FROM credentials WHERE revoked > $1", from;

    roles() = "SELECT world, player, role FROM roles";
    put_role(player_id: &PlayerId, role: Role) =
        "INSERT INTO roles (world, player, role) VALUES ($1, $2, $3)
         ON CONFLICT (world, player) DO UPDATE SET role = $3",
        &player_id.world, folded(player_id.player.as_str()), json(&role);
    delete_role(player_id: &PlayerId) =
        "DELETE FROM roles WHERE world = $1 AND player = $2",
        &player_id.world, folded(player_id.player.as_str());

    paused_worlds() = "SELECT world FROM paused_worlds";

    builds(world: &WorldId) = "SELECT record FROM builds WHERE world = $1 ORDER BY at", world;
    put_build(world: &WorldId, build: &Build) =
        "INSERT INTO builds (world, player, at, record) VALUES ($1, $2, $3, $4)
         ON CONFLICT (world, at) DO UPDATE SET record = $4",
        world, build.player.as_str(), build.at, json(build);
    put_build_and_edit(world: &WorldId, build: &Build, edit: &str) =
        "INSERT INTO builds (world, player, at, record, edit) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (world, at) DO UPDATE SET record = $4, edit = $5",
        world, build.player.as_str(), build.at, json(build), edit;
    build_edit(world: &WorldId, at: i64) =
        "SELECT edit FROM builds WHERE world = $1 AND at = $2", world, at;
    newest_builds(most: i64) = "SELECT world, record FROM builds ORDER BY at DESC LIMIT $1", most;
    build_program(world: &WorldId, at: i64) =
        "SELECT program FROM builds WHERE world = $1 AND at = $2", world, at;
    put_build_program(world: &WorldId, at: i64, program: &str) =
        "UPDATE builds SET program = $3 WHERE world = $1 AND at = $2", world, at, program;
    delete_build(world: &WorldId, at: i64) =
        "DELETE FROM builds WHERE world = $1 AND at = $2", world, at;

    ticking_areas(world: &WorldId) =
        "SELECT name, dimension FROM ticking_areas WHERE world = $1", world;
    put_ticking_area(world: &WorldId, name: &str, dimension: &str) =
        "INSERT INTO ticking_areas (world, name, dimension) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        world, name, dimension;
    delete_ticking_area(world: &WorldId, name: &str) =
        "DELETE FROM ticking_areas WHERE world = $1 AND name = $2", world, name;

    orders(world: &WorldId) = "SELECT record FROM orders WHERE world = $1 ORDER BY at", world;
    newest_orders(most: i64) = "SELECT world, record FROM orders ORDER BY at DESC LIMIT $1", most;
    put_order(world: &WorldId, order: &Order) =
        "INSERT INTO orders (world, player, at, record) VALUES ($1, $2, $3, $4)",
        world, order.player.as_str(), order.at, json(order);
    update_order(world: &WorldId, order: &Order) =
        "UPDATE orders SET record = $3 WHERE world = $1 AND at = $2", world, order.at, json(order);
    claim_order(world: &WorldId, at: i64, holder: &str, now: i64, idle_since: i64) =
        "UPDATE orders SET holder = $3, fired = $4
         WHERE world = $1 AND at = $2 AND (holder = $3 OR fired < $5) RETURNING record",
        world, at, holder, now, idle_since;
    delete_order(world: &WorldId, at: i64) = "DELETE FROM orders WHERE world = $1 AND at = $2", world, at;

    notes(world: &WorldId) = "SELECT record FROM notes WHERE world = $1 ORDER BY at", world;
    put_note(world: &WorldId, note: &Note) =
        "INSERT INTO notes (world, player, at, record) VALUES ($1, $2, $3, $4)",
        world, note.player.as_str(), note.at, json(note);
    delete_note(world: &WorldId, at: i64) = "DELETE FROM notes WHERE world = $1 AND at = $2", world, at;
    house_rules(world: &WorldId) = "SELECT rules FROM house_rules WHERE world = $1", world;
    put_house_rules(world: &WorldId, rules: &str) =
        "INSERT INTO house_rules (world, rules) VALUES ($1, $2) ON CONFLICT (world) DO UPDATE SET rules = $2",
        world, rules;

    format() = "SELECT max(version) FROM _sqlx_migrations";

    all_app_sessions() = "SELECT * FROM app_sessions ORDER BY updated";

    put_app_state(app: &WorldId, user: &str, session: &str, name: &str, value: &serde_json::Value) =
        "INSERT INTO app_state (world, player, session, name, value) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (world, player, session, name) DO UPDATE SET value = $5",
        app, user, session, name, json(value);

    erase_tokens(player: &str, now: i64) =
        "UPDATE credentials SET subject = '', revoked = $2 WHERE kind = 'api' AND lower(subject) = $1",
        folded(player), now;
    token_details() = "SELECT id, detail FROM credentials WHERE kind = 'api'";
    put_token_detail(id: &str, detail: &str) =
        "UPDATE credentials SET detail = $2 WHERE id = $1", id, detail;

    any_row_of(world: &WorldId) =
        "SELECT world FROM profiles WHERE world = $1 UNION ALL SELECT world FROM roles WHERE world = $1
         UNION ALL SELECT world FROM paused_worlds WHERE world = $1
         LIMIT 1", world;

    erasures(now: i64) = "SELECT player FROM erasures WHERE lasts_until > $1", now;
    put_erasure(player: &str, until: i64) =
        "INSERT INTO erasures (player, lasts_until) VALUES ($1, $2)", player, until;
    delete_erasure(player: &str) = "DELETE FROM erasures WHERE lower(player) = $1", folded(player);
}

pub fn set_paused(world: &WorldId, paused: bool) -> Statement {
    let sql = match paused {
        true => "INSERT INTO paused_worlds (world) VALUES ($1) ON CONFLICT DO NOTHING",
        false => "DELETE FROM paused_worlds WHERE world = $1",
    };
    statement!(sql, world)
}

pub fn delete_app_session(player_id: &PlayerId, id: &str) -> Vec<Statement> {
    let statements = [
        "DELETE FROM app_sessions WHERE world = $1 AND player = $2 AND id = $3",
        "DELETE FROM app_entries WHERE world = $1 AND player = $2 AND session = $3",
        "DELETE FROM app_state WHERE world = $1 AND player = $2 AND session = $3",
    ];
    statements.map(|sql| for_player!(player_id, sql, id)).into()
}

pub fn put_app_entry(player_id: &PlayerId, id: &str, entry: &AppEvent) -> Vec<Statement> {
    let insert = "INSERT INTO app_entries (world, player, session, at, entry)
        SELECT world, player, id, $4, $5 FROM app_sessions WHERE world = $1 AND player = $2 AND id = $3
        ON CONFLICT DO NOTHING";
    let touch = "UPDATE app_sessions SET updated = $4 WHERE world = $1 AND player = $2 AND id = $3";
    vec![
        for_player!(player_id, insert, id, entry.at, json(entry)),
        for_player!(player_id, touch, id, entry.at),
    ]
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

/// As `erase`, for the tables that came with format 9.
pub fn erase_orders_and_notes(player: &str) -> [Statement; 2] {
    ["DELETE FROM orders WHERE lower(player) = $1", "DELETE FROM notes WHERE lower(player) = $1"]
        .map(|sql| statement!(sql, folded(player)))
}
