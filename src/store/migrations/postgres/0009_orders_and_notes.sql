-- `record` is the order as JSON. `holder` is the connection that last fired it, at the time `fired`,
-- so that two connections of one world do not both.
CREATE TABLE orders (
    world TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    at BIGINT NOT NULL,
    record TEXT NOT NULL,
    holder TEXT NOT NULL DEFAULT '',
    fired BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (world, at)
);

-- Facts for everyone, and named places, as JSON.
CREATE TABLE notes (
    world TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    at BIGINT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (world, at)
);

CREATE TABLE house_rules (
    world TEXT COLLATE "C" PRIMARY KEY,
    rules TEXT NOT NULL
);
