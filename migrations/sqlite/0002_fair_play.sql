ALTER TABLE records ADD COLUMN rules_version INTEGER NOT NULL DEFAULT 0; -- of the rules that named its board
UPDATE records SET rules_version = COALESCE((SELECT rules_version FROM matches WHERE id = match_id), 0);

ALTER TABLE accounts ADD COLUMN skeleton TEXT; -- the same for names that look alike. The server fills it in for older accounts
ALTER TABLE accounts ADD COLUMN signup_address TEXT; -- it is forgotten after a week
CREATE UNIQUE INDEX accounts_by_skeleton ON accounts (skeleton);
CREATE INDEX accounts_by_signup_address ON accounts (signup_address) WHERE signup_address IS NOT NULL;

ALTER TABLE matches ADD COLUMN rated INTEGER NOT NULL DEFAULT false;
ALTER TABLE matches ADD COLUMN revision INTEGER NOT NULL DEFAULT 0; -- it counts the changes to its waiting room
ALTER TABLE matches ADD COLUMN seating TEXT; -- a rematch's reserved seats, or who moved to another heat
ALTER TABLE matches ADD COLUMN brief_options TEXT; -- what lists show in place of large options
UPDATE matches SET rated = true WHERE creator_id IS NULL;
UPDATE matches SET brief_options = '{}' WHERE octet_length(options) > 1024;

ALTER TABLE seats ADD COLUMN address TEXT; -- where it was taken from. It is forgotten at the end
ALTER TABLE seats ADD COLUMN entry TEXT; -- what the player asked to bring
ALTER TABLE seats ADD COLUMN rematch_ms INTEGER; -- when another player called a rematch
CREATE INDEX seats_by_address ON seats (address) WHERE address IS NOT NULL;
CREATE INDEX seats_by_rematch ON seats (account_id, rematch_ms) WHERE rematch_ms IS NOT NULL;

-- Those whom a creator has removed from a waiting room, until the match ends.
CREATE TABLE removals (
    match_id BLOB NOT NULL,
    account_id BLOB NOT NULL,
    address TEXT,
    removed_ms INTEGER NOT NULL,
    PRIMARY KEY (match_id, account_id)
) STRICT;
CREATE INDEX removals_by_account ON removals (account_id);

-- One row, which a running server keeps writing.
CREATE TABLE heartbeat (
    alive_ms INTEGER NOT NULL,
    queues_endings INTEGER NOT NULL DEFAULT false, -- the server has a hook for them
    padding BLOB -- written to test whether a full disk has room again
) STRICT;
INSERT INTO heartbeat (alive_ms) VALUES (0);

-- The gaps in the heartbeat, which open turns get back.
CREATE TABLE outages (
    from_ms INTEGER NOT NULL,
    until_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX outages_by_end ON outages (until_ms);

-- What each address's matches have stored today.
CREATE TABLE storage_use (
    day INTEGER NOT NULL,
    address TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    PRIMARY KEY (day, address)
) STRICT;

-- What all the players of a game share between matches.
CREATE TABLE worlds (
    game TEXT PRIMARY KEY,
    changes INTEGER NOT NULL DEFAULT 0,
    format INTEGER NOT NULL,
    rules_version INTEGER NOT NULL,
    world TEXT -- null until its first change
) STRICT;

-- The ended matches that a game's own hook has yet to be told of.
CREATE TABLE endings (
    match_id BLOB PRIMARY KEY,
    ended_ms INTEGER NOT NULL,
    due_ms INTEGER NOT NULL,
    tries INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX endings_by_due ON endings (due_ms);

-- Every version of every script that has been served, by its SHA-256.
CREATE TABLE scripts (
    hash TEXT PRIMARY KEY,
    file TEXT NOT NULL,
    source BLOB NOT NULL
) STRICT;
ALTER TABLE matches ADD COLUMN script TEXT; -- the hash of the one that it began with

ALTER TABLE matches ADD COLUMN alias TEXT; -- a name that its players agreed on. It is forgotten at the end
CREATE UNIQUE INDEX matches_by_alias ON matches (game, alias) WHERE alias IS NOT NULL;
