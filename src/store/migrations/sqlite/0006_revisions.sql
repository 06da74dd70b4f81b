-- It counts changes to a player's data, so that each process of a cluster can tell that its copy is old.
ALTER TABLE profiles ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;
