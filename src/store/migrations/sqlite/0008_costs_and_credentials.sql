-- `cost` is in billionths of a dollar, and -1 until a row from before this format has been priced.
-- `is_guessed` marks the cautious price of an unknown model. `role` is that of the player then.
ALTER TABLE spending ADD COLUMN cost BIGINT NOT NULL DEFAULT -1;
ALTER TABLE spending ADD COLUMN is_guessed BIGINT NOT NULL DEFAULT 0;
ALTER TABLE spending ADD COLUMN role TEXT NOT NULL DEFAULT '"admin"';
CREATE INDEX spending_without_cost ON spending (provider, model) WHERE cost < 0;

-- Tokens, keys and logins, each known by a digest. `kind` says what `subject` and `detail` hold.
-- `revoked` is a time, or 0.
CREATE TABLE credentials (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail TEXT NOT NULL,
    expires BIGINT NOT NULL,
    revoked BIGINT NOT NULL
);

CREATE INDEX credentials_by_revocation ON credentials (revoked);
