-- The cells that a build changed, each with its block before and after. Earlier builds have none.
ALTER TABLE builds ADD COLUMN edit TEXT NOT NULL DEFAULT '';
