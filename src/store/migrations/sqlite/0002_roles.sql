-- `player` is in lower case, since admins type it.
CREATE TABLE roles (
    world TEXT NOT NULL,
    player TEXT NOT NULL,
    role TEXT NOT NULL,
    PRIMARY KEY (world, player)
);

CREATE TABLE paused_worlds (
    world TEXT PRIMARY KEY
);
