-- Times are milliseconds since 1970.

CREATE TABLE accounts (
    id UUID PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE, -- normalised and case folded
    password_hash TEXT, -- null for a guest
    created_ms BIGINT NOT NULL,
    seen_ms BIGINT NOT NULL, -- to within a day
    -- A deleted account keeps an empty row for as long as a match refers to it.
    standing TEXT NOT NULL DEFAULT 'good' CHECK (standing IN ('good', 'banned', 'deleted'))
);
CREATE INDEX guests_by_use ON accounts (seen_ms) WHERE password_hash IS NULL AND standing <> 'deleted';
CREATE INDEX deleted_accounts ON accounts (id) WHERE standing = 'deleted';

CREATE TABLE tokens (
    hash BYTEA PRIMARY KEY,
    account_id UUID NOT NULL REFERENCES accounts,
    expires_ms BIGINT NOT NULL
);
CREATE INDEX tokens_by_expiry ON tokens (expires_ms);
CREATE INDEX tokens_by_account ON tokens (account_id);

-- What changes only at the start and the end.
CREATE TABLE matches (
    id UUID PRIMARY KEY,
    code TEXT NOT NULL UNIQUE,
    game TEXT NOT NULL,
    creator_id UUID NOT NULL REFERENCES accounts,
    creator_address TEXT, -- limits count by it. It is forgotten at the end
    created_ms BIGINT NOT NULL,
    ended_ms BIGINT,
    private BOOLEAN NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('open', 'running', 'over')),
    seats BIGINT NOT NULL,
    bots BIGINT NOT NULL,
    options TEXT NOT NULL,
    seed BYTEA NOT NULL,
    seed_chosen BOOLEAN NOT NULL,
    turn_ms BIGINT,
    min_turn_ms BIGINT,
    rules_version BIGINT, -- this and the next two are set at the start
    entrants TEXT,
    scene TEXT,
    outcome TEXT,
    rematch_id UUID REFERENCES matches
);
CREATE INDEX matches_by_status ON matches (status, id);
CREATE INDEX matches_by_creator ON matches (creator_id, status);
CREATE INDEX matches_by_address ON matches (creator_address) WHERE creator_address IS NOT NULL;
CREATE INDEX matches_by_end ON matches (ended_ms) WHERE ended_ms IS NOT NULL;
CREATE INDEX matches_by_rematch ON matches (rematch_id) WHERE rematch_id IS NOT NULL;

-- What changes with every order. Each write is conditional on epoch and turns_played.
CREATE TABLE progress (
    match_id UUID PRIMARY KEY REFERENCES matches,
    epoch BIGINT NOT NULL DEFAULT 0,
    turns_played BIGINT NOT NULL DEFAULT 0,
    format BIGINT NOT NULL,
    rules_version BIGINT NOT NULL,
    state TEXT,
    open_turn TEXT, -- its orders so far, and its clock
    waiting TEXT, -- the seats that it waits for, so that a list of matches can tell
    wake_ms BIGINT -- when something is due without anyone asking
);
CREATE INDEX progress_by_wake ON progress (wake_ms) WHERE wake_ms IS NOT NULL;

-- Humans only. In a match that has started, a seat with no row is a bot's.
CREATE TABLE seats (
    match_id UUID NOT NULL REFERENCES matches,
    seat BIGINT NOT NULL,
    account_id UUID NOT NULL REFERENCES accounts,
    party TEXT, -- what the player brought
    party_version BIGINT,
    announced TEXT, -- what everyone may know of it
    away_from TEXT, -- the game whose home it left, until the match ends
    PRIMARY KEY (match_id, seat),
    UNIQUE (account_id, match_id)
);
CREATE INDEX seats_away ON seats (account_id, away_from) WHERE away_from IS NOT NULL;

CREATE TABLE homes (
    account_id UUID NOT NULL REFERENCES accounts,
    game TEXT NOT NULL,
    seed TEXT NOT NULL,
    changes BIGINT NOT NULL DEFAULT 0,
    format BIGINT NOT NULL,
    rules_version BIGINT NOT NULL,
    home TEXT, -- null only within the transaction that founds it
    PRIMARY KEY (account_id, game)
);

-- Turn 0 holds the first view. A turn is added only along with a change to its match's progress, which
-- spares it the cost of a foreign key.
CREATE TABLE turns (
    match_id UUID NOT NULL,
    turn BIGINT NOT NULL,
    format BIGINT NOT NULL,
    rules_version BIGINT NOT NULL,
    record BYTEA NOT NULL, -- JSON, packed as the server's store/packing.rs says
    PRIMARY KEY (match_id, turn)
) WITH (toast_tuple_target = 8160); -- a record is compressed already, and stays in its row

-- Requests that came with an Idempotency-Key, and what each one made.
CREATE TABLE requests (
    key_hash BYTEA PRIMARY KEY,
    content_hash BYTEA NOT NULL,
    subject UUID NOT NULL,
    expires_ms BIGINT NOT NULL
);
CREATE INDEX requests_by_expiry ON requests (expires_ms);

-- Changes that a running server has yet to act on. The host's commands reach it this way.
CREATE TABLE notices (
    id UUID PRIMARY KEY,
    notice TEXT NOT NULL
);
