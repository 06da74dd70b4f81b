-- Times are microseconds since 1970, UTC. Every key is natural, so a repeated write changes nothing.

CREATE TABLE profiles (
    world TEXT NOT NULL,
    player TEXT NOT NULL,
    settings TEXT NOT NULL,
    PRIMARY KEY (world, player)
);

CREATE TABLE conversations (
    world TEXT NOT NULL,
    player TEXT NOT NULL,
    name TEXT NOT NULL,
    number BIGINT NOT NULL,
    title TEXT NOT NULL,
    summary TEXT NOT NULL,
    live_from BIGINT NOT NULL,
    message_count BIGINT NOT NULL,
    PRIMARY KEY (world, player, name)
);

CREATE TABLE turns (
    world TEXT NOT NULL,
    player TEXT NOT NULL,
    conversation TEXT NOT NULL,
    at BIGINT NOT NULL,
    messages TEXT NOT NULL,
    PRIMARY KEY (world, player, conversation, at)
);

CREATE TABLE saves (
    world TEXT NOT NULL,
    player TEXT NOT NULL,
    number BIGINT NOT NULL,
    at BIGINT NOT NULL,
    title TEXT NOT NULL,
    conversation TEXT NOT NULL,
    model TEXT NOT NULL,
    message_count BIGINT NOT NULL,
    digest TEXT NOT NULL,
    history TEXT NOT NULL,
    PRIMARY KEY (world, player, number)
);

CREATE TABLE memories (
    world TEXT NOT NULL,
    player TEXT NOT NULL,
    number BIGINT NOT NULL,
    at BIGINT NOT NULL,
    fact TEXT NOT NULL,
    PRIMARY KEY (world, player, number)
);

-- One row for each model request. `turn` is the `at` of its turn, or 0 for a summary.
CREATE TABLE spending (
    at BIGINT NOT NULL,
    world TEXT NOT NULL,
    player TEXT NOT NULL,
    turn BIGINT NOT NULL,
    provider TEXT NOT NULL,
    model TEXT NOT NULL,
    input BIGINT NOT NULL,
    output BIGINT NOT NULL,
    cache_read BIGINT NOT NULL,
    cache_write BIGINT NOT NULL,
    PRIMARY KEY (at, world, player)
);

CREATE INDEX spending_by_seat ON spending (world, player, at);

-- While `forget` runs, it tells running servers here whom to drop from memory.
CREATE TABLE erasures (
    player TEXT NOT NULL,
    lasts_until BIGINT NOT NULL
);
