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

ALTER TABLE accounts ADD COLUMN login TEXT; -- the name that goes with the password, which never changes
ALTER TABLE accounts ADD COLUMN login_key TEXT;
UPDATE accounts SET login = name, login_key = name_key WHERE password_hash IS NOT NULL;
CREATE UNIQUE INDEX accounts_by_login ON accounts (login_key) WHERE login_key IS NOT NULL;
ALTER TABLE accounts ADD COLUMN is_outside INTEGER NOT NULL DEFAULT false; -- it has a row in `identities`
ALTER TABLE accounts ADD COLUMN is_bot INTEGER NOT NULL DEFAULT false;
ALTER TABLE accounts ADD COLUMN role TEXT NOT NULL DEFAULT 'player';
ALTER TABLE accounts ADD COLUMN invitation TEXT; -- the code that it signed up with
ALTER TABLE accounts ADD COLUMN ban_reason TEXT;
ALTER TABLE accounts ADD COLUMN banned_until_ms INTEGER; -- null if the ban has no end
ALTER TABLE accounts ADD COLUMN is_ban_by_host INTEGER NOT NULL DEFAULT true; -- as every older ban is
ALTER TABLE accounts ADD COLUMN is_silence_by_host INTEGER NOT NULL DEFAULT true;
ALTER TABLE accounts ADD COLUMN silence_reason TEXT;
ALTER TABLE accounts ADD COLUMN silenced_until_ms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE accounts ADD COLUMN name_locked_until_ms INTEGER NOT NULL DEFAULT 0; -- a moderator chose the name
CREATE INDEX accounts_by_end_of_ban ON accounts (banned_until_ms) WHERE banned_until_ms IS NOT NULL;

ALTER TABLE seats ADD COLUMN is_removed INTEGER NOT NULL DEFAULT false; -- by a moderator, after the start
ALTER TABLE matches ADD COLUMN league TEXT;
CREATE INDEX chat_by_line ON chat (id);

-- Ended matches are numbered when the host asks for them, so that a late commit cannot slip behind a cursor.
ALTER TABLE matches ADD COLUMN ending_number INTEGER;
ALTER TABLE heartbeat ADD COLUMN endings_numbered INTEGER NOT NULL DEFAULT 0;
CREATE INDEX matches_by_ending_number ON matches (ending_number) WHERE ending_number IS NOT NULL;
CREATE INDEX unnumbered_endings ON matches (ended_ms) WHERE ending_number IS NULL AND ended_ms IS NOT NULL AND started_ms IS NOT NULL;

-- Who an account is at an outside provider, or in the host's own system, whose issuer is 'host'.
CREATE TABLE identities (
    issuer TEXT NOT NULL,
    subject TEXT NOT NULL,
    account_id BLOB NOT NULL,
    PRIMARY KEY (issuer, subject)
) STRICT;
CREATE INDEX identities_by_account ON identities (account_id);

-- Outside logins that have begun.
CREATE TABLE login_attempts (
    state TEXT PRIMARY KEY,
    secret_hash BLOB NOT NULL UNIQUE,
    attempt TEXT NOT NULL,
    result TEXT, -- set when the browser comes back from the provider
    expires_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE invitations (
    id BLOB PRIMARY KEY, -- sorts by time, as do the ids below
    code TEXT NOT NULL UNIQUE,
    note TEXT,
    uses INTEGER NOT NULL,
    used INTEGER NOT NULL DEFAULT 0,
    expires_ms INTEGER NOT NULL
) STRICT;

-- Players' reports that no moderator has closed yet.
CREATE TABLE reports (
    id BLOB PRIMARY KEY,
    reporter_id BLOB NOT NULL,
    account_id BLOB NOT NULL,
    line_id BLOB NOT NULL, -- all zeros for a name
    match_id BLOB,
    text TEXT NOT NULL, -- the line or the name, as it was
    reason TEXT,
    created_ms INTEGER NOT NULL,
    UNIQUE (account_id, line_id, reporter_id)
) STRICT;
CREATE INDEX reports_by_reporter ON reports (reporter_id);

CREATE TABLE announcements (
    id BLOB PRIMARY KEY,
    text TEXT NOT NULL,
    until_ms INTEGER NOT NULL,
    is_of_a_drain INTEGER NOT NULL,
    is_by_host INTEGER NOT NULL
) STRICT;

CREATE TABLE audit_log (
    id BLOB PRIMARY KEY,
    at_ms INTEGER NOT NULL,
    source TEXT NOT NULL,
    actor_id BLOB,
    action TEXT NOT NULL,
    account_id BLOB, -- the one that was acted on
    detail TEXT NOT NULL
) STRICT;
CREATE INDEX audit_log_by_account ON audit_log (account_id) WHERE account_id IS NOT NULL;
CREATE INDEX audit_log_by_time ON audit_log (at_ms);

-- Each server's load over the last hour.
CREATE TABLE samples (
    server TEXT NOT NULL,
    at_ms INTEGER NOT NULL,
    sample TEXT NOT NULL,
    PRIMARY KEY (server, at_ms)
) STRICT;

-- The config's webhooks, without their addresses, so that the host's commands can queue for them too.
CREATE TABLE webhooks (
    event TEXT NOT NULL,
    webhook TEXT NOT NULL,
    PRIMARY KEY (event, webhook)
) STRICT;

-- The events that a webhook's receiver has yet to accept.
CREATE TABLE deliveries (
    match_id BLOB NOT NULL,
    webhook TEXT NOT NULL,
    event TEXT NOT NULL,
    turn INTEGER NOT NULL,
    waiting TEXT,
    queued_ms INTEGER NOT NULL,
    due_ms INTEGER, -- null once it has been given up
    tries INTEGER NOT NULL DEFAULT 0,
    error TEXT,
    PRIMARY KEY (match_id, webhook, event, turn)
) STRICT;
CREATE INDEX deliveries_by_due ON deliveries (webhook, due_ms);
