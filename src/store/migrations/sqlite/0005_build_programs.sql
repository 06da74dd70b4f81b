-- For the dashboard's pictures. It is empty for a build that was made by commands.
ALTER TABLE builds ADD COLUMN program TEXT NOT NULL DEFAULT '';
