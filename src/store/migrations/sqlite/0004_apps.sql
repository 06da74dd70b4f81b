-- The sessions of the HTTP apps. `world` names the app and `player` the user.
-- What the model sees of one is the conversation of the same name.
CREATE TABLE app_sessions (
    world TEXT NOT NULL,
    player TEXT NOT NULL,
    id TEXT NOT NULL,
    updated BIGINT NOT NULL,
    PRIMARY KEY (world, player, id)
);

CREATE TABLE app_entries (
    world TEXT NOT NULL,
    player TEXT NOT NULL,
    session TEXT NOT NULL,
    at BIGINT NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (world, player, session, at)
);

-- `session` is empty for a user's key, and `player` too for an app's.
CREATE TABLE app_state (
    world TEXT NOT NULL,
    player TEXT NOT NULL,
    session TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (world, player, session, name)
);
