-- The tables of SQLite's format 6, whose migrations explain them.
-- `COLLATE "C"` sorts names and folds their case as SQLite does.

CREATE TABLE profiles (
    world TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    settings TEXT NOT NULL,
    revision BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (world, player)
);

CREATE TABLE conversations (
    world TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    name TEXT COLLATE "C" NOT NULL,
    number BIGINT NOT NULL,
    title TEXT NOT NULL,
    summary TEXT NOT NULL,
    live_from BIGINT NOT NULL,
    message_count BIGINT NOT NULL,
    PRIMARY KEY (world, player, name)
);

CREATE TABLE turns (
    world TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    conversation TEXT COLLATE "C" NOT NULL,
    at BIGINT NOT NULL,
    messages TEXT NOT NULL,
    PRIMARY KEY (world, player, conversation, at)
);

CREATE TABLE saves (
    world TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    number BIGINT NOT NULL,
    at BIGINT NOT NULL,
    title TEXT NOT NULL,
    conversation TEXT COLLATE "C" NOT NULL,
    model TEXT COLLATE "C" NOT NULL,
    message_count BIGINT NOT NULL,
    digest TEXT NOT NULL,
    history TEXT NOT NULL,
    PRIMARY KEY (world, player, number)
);

CREATE TABLE memories (
    world TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    number BIGINT NOT NULL,
    at BIGINT NOT NULL,
    fact TEXT NOT NULL,
    PRIMARY KEY (world, player, number)
);

CREATE TABLE spending (
    at BIGINT NOT NULL,
    world TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    turn BIGINT NOT NULL,
    provider TEXT COLLATE "C" NOT NULL,
    model TEXT COLLATE "C" NOT NULL,
    input BIGINT NOT NULL,
    output BIGINT NOT NULL,
    cache_read BIGINT NOT NULL,
    cache_write BIGINT NOT NULL,
    PRIMARY KEY (at, world, player)
);

CREATE INDEX spending_by_seat ON spending (world, player, at);

CREATE TABLE erasures (
    player TEXT COLLATE "C" NOT NULL,
    lasts_until BIGINT NOT NULL
);

CREATE TABLE roles (
    world TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    role TEXT NOT NULL,
    PRIMARY KEY (world, player)
);

CREATE TABLE paused_worlds (
    world TEXT COLLATE "C" PRIMARY KEY
);

CREATE TABLE builds (
    world TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    at BIGINT NOT NULL,
    record TEXT NOT NULL,
    program TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (world, at)
);

CREATE TABLE blueprints (
    world TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    name TEXT COLLATE "C" NOT NULL,
    program TEXT NOT NULL,
    PRIMARY KEY (world, player, name)
);

CREATE TABLE ticking_areas (
    world TEXT COLLATE "C" NOT NULL,
    name TEXT COLLATE "C" NOT NULL,
    dimension TEXT NOT NULL,
    PRIMARY KEY (world, name)
);

CREATE TABLE app_sessions (
    world TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    id TEXT COLLATE "C" NOT NULL,
    updated BIGINT NOT NULL,
    PRIMARY KEY (world, player, id)
);

CREATE TABLE app_entries (
    world TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    session TEXT COLLATE "C" NOT NULL,
    at BIGINT NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (world, player, session, at)
);

CREATE TABLE app_state (
    world TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    session TEXT COLLATE "C" NOT NULL,
    name TEXT COLLATE "C" NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (world, player, session, name)
);
