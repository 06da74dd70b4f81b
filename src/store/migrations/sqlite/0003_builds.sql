-- What can be undone or redone. The snapshots themselves are in the game's memory.
CREATE TABLE builds (
    world TEXT NOT NULL,
    player TEXT NOT NULL,
    at BIGINT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (world, at)
);

-- The one with an empty name is the player's last program.
CREATE TABLE blueprints (
    world TEXT NOT NULL,
    player TEXT NOT NULL,
    name TEXT NOT NULL,
    program TEXT NOT NULL,
    PRIMARY KEY (world, player, name)
);

-- Those that a build has added to a game and not yet removed.
CREATE TABLE ticking_areas (
    world TEXT NOT NULL,
    name TEXT NOT NULL,
    dimension TEXT NOT NULL,
    PRIMARY KEY (world, name)
);
