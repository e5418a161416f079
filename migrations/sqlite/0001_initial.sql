-- Times are milliseconds since 1970.

CREATE TABLE accounts (
    id BLOB PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE, -- normalised and case folded
    password_hash TEXT, -- null for a guest
    created_ms INTEGER NOT NULL,
    seen_ms INTEGER NOT NULL, -- to within a day
    -- A deleted account keeps an empty row for as long as a match refers to it.
    standing TEXT NOT NULL DEFAULT 'good' CHECK (standing IN ('good', 'banned', 'deleted'))
) STRICT;
CREATE INDEX guests_by_use ON accounts (seen_ms) WHERE password_hash IS NULL AND standing <> 'deleted';
CREATE INDEX deleted_accounts ON accounts (id) WHERE standing = 'deleted';

CREATE TABLE tokens (
    hash BLOB PRIMARY KEY,
    account_id BLOB NOT NULL REFERENCES accounts,
    expires_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX tokens_by_expiry ON tokens (expires_ms);
CREATE INDEX tokens_by_account ON tokens (account_id);

-- What changes only at the start and the end.
CREATE TABLE matches (
    id BLOB PRIMARY KEY,
    code TEXT NOT NULL UNIQUE,
    game TEXT NOT NULL,
    creator_id BLOB REFERENCES accounts, -- null for a match of the queue or the schedule
    creator_address TEXT, -- limits count by it. It is forgotten at the end
    created_ms INTEGER NOT NULL,
    started_ms INTEGER,
    ended_ms INTEGER,
    event TEXT, -- this and the next two are for a scheduled event
    event_ms INTEGER,
    heat INTEGER,
    private INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('open', 'running', 'over')),
    seats INTEGER NOT NULL,
    bots INTEGER NOT NULL,
    options TEXT NOT NULL,
    seed BLOB NOT NULL,
    seed_chosen INTEGER NOT NULL,
    turn_ms INTEGER,
    min_turn_ms INTEGER,
    rules_version INTEGER, -- this and the next two are set at the start
    entrants TEXT,
    scene TEXT,
    outcome TEXT,
    rematch_id BLOB REFERENCES matches
) STRICT;
CREATE INDEX matches_listed ON matches (private, id);
CREATE INDEX matches_by_status ON matches (private, status, id);
CREATE INDEX matches_by_game ON matches (private, game, id);
CREATE INDEX matches_by_game_and_status ON matches (private, game, status, id);
CREATE UNIQUE INDEX matches_by_event ON matches (event, event_ms, heat) WHERE event IS NOT NULL;
CREATE INDEX matches_by_creator ON matches (creator_id, status);
CREATE INDEX matches_by_address ON matches (creator_address) WHERE creator_address IS NOT NULL;
CREATE INDEX matches_by_end ON matches (ended_ms) WHERE ended_ms IS NOT NULL;
CREATE INDEX matches_by_rematch ON matches (rematch_id) WHERE rematch_id IS NOT NULL;

-- What changes with every order. Each write is conditional on epoch and turns_played.
CREATE TABLE progress (
    match_id BLOB PRIMARY KEY REFERENCES matches,
    epoch INTEGER NOT NULL DEFAULT 0,
    turns_played INTEGER NOT NULL DEFAULT 0,
    format INTEGER NOT NULL,
    rules_version INTEGER NOT NULL,
    state TEXT,
    open_turn TEXT, -- its orders so far, and its clock
    orders_version INTEGER NOT NULL DEFAULT 0, -- the rules that wrote those, which may be newer than the state's
    waiting TEXT, -- the seats that it waits for, so that a list of matches can tell
    wake_ms INTEGER -- when something is due without anyone asking
) STRICT;
CREATE INDEX progress_by_wake ON progress (wake_ms) WHERE wake_ms IS NOT NULL;

-- Humans only. In a match that has started, a seat with no row is a bot's.
CREATE TABLE seats (
    match_id BLOB NOT NULL REFERENCES matches,
    seat INTEGER NOT NULL,
    account_id BLOB NOT NULL REFERENCES accounts,
    party TEXT, -- what the player brought
    party_version INTEGER,
    announced TEXT, -- what everyone may know of it
    away_from TEXT, -- the game whose home it left, until the match ends
    until_ms INTEGER NOT NULL DEFAULT 9223372036854775807, -- the end of the match, once it has one
    seen_turn INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (match_id, seat),
    UNIQUE (account_id, match_id)
) STRICT;
CREATE INDEX seats_by_end ON seats (account_id, until_ms);
CREATE INDEX seats_away ON seats (account_id, away_from) WHERE away_from IS NOT NULL;

CREATE TABLE homes (
    account_id BLOB NOT NULL REFERENCES accounts,
    game TEXT NOT NULL,
    seed TEXT NOT NULL,
    changes INTEGER NOT NULL DEFAULT 0,
    format INTEGER NOT NULL,
    rules_version INTEGER NOT NULL,
    home TEXT, -- null only within the transaction that founds it
    PRIMARY KEY (account_id, game)
) STRICT;

-- Turn 0 holds the first view. A turn is added only along with a change to its match's progress, which
-- spares it the cost of a foreign key.
CREATE TABLE turns (
    match_id BLOB NOT NULL,
    turn INTEGER NOT NULL,
    format INTEGER NOT NULL,
    rules_version INTEGER NOT NULL,
    record BLOB NOT NULL, -- JSON, packed as the server's store/packing.rs says
    PRIMARY KEY (match_id, turn)
) STRICT;

-- Requests that came with an Idempotency-Key, and what each one made.
CREATE TABLE requests (
    key_hash BLOB PRIMARY KEY,
    content_hash BLOB NOT NULL,
    subject BLOB NOT NULL,
    expires_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX requests_by_expiry ON requests (expires_ms);

-- Changes that every running server has to act on. The host's commands reach them this way.
CREATE TABLE notices (
    id BLOB PRIMARY KEY,
    notice TEXT NOT NULL,
    posted_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX notices_by_time ON notices (posted_ms);

-- What is below has no foreign keys: it outlives matches, and is cleared along with its account.

-- Those who are waiting for a match, or have just been given one.
CREATE TABLE queue (
    account_id BLOB NOT NULL,
    game TEXT NOT NULL,
    entry TEXT,
    address TEXT NOT NULL,
    rating INTEGER NOT NULL,
    joined_ms INTEGER NOT NULL,
    seen_ms INTEGER NOT NULL, -- when they last asked
    match_id BLOB,
    told INTEGER NOT NULL, -- of that match
    PRIMARY KEY (account_id, game)
) STRICT;
CREATE INDEX queue_waiting ON queue (game, seen_ms) WHERE match_id IS NULL;

CREATE TABLE ratings (
    account_id BLOB NOT NULL,
    game TEXT NOT NULL,
    skill INTEGER NOT NULL, -- this and the next are Weng-Lin's mean and deviation, in millionths
    doubt INTEGER NOT NULL,
    score INTEGER NOT NULL, -- the rating that is shown
    played INTEGER NOT NULL,
    won INTEGER NOT NULL,
    PRIMARY KEY (account_id, game)
) STRICT;
CREATE INDEX ratings_by_score ON ratings (game, score, account_id);

CREATE TABLE points (
    account_id BLOB NOT NULL,
    game TEXT NOT NULL,
    season TEXT NOT NULL,
    score INTEGER NOT NULL,
    played INTEGER NOT NULL,
    won INTEGER NOT NULL,
    PRIMARY KEY (account_id, game, season)
) STRICT;
CREATE INDEX points_by_score ON points (game, season, score, account_id);

CREATE TABLE results (
    account_id BLOB NOT NULL,
    id BLOB NOT NULL, -- sorts by time
    match_id BLOB NOT NULL,
    format INTEGER NOT NULL,
    result TEXT NOT NULL,
    PRIMARY KEY (account_id, id)
) STRICT;

-- The best few of each board.
CREATE TABLE records (
    game TEXT NOT NULL,
    board TEXT NOT NULL,
    account_id BLOB NOT NULL,
    demerit INTEGER NOT NULL, -- the score, negated where more is better
    unit TEXT NOT NULL,
    match_id BLOB NOT NULL,
    set_ms INTEGER NOT NULL,
    PRIMARY KEY (game, board, account_id)
) STRICT;

-- The latest lines of each match, and of the lobby, whose id is all zeros.
CREATE TABLE chat (
    match_id BLOB NOT NULL,
    id BLOB NOT NULL, -- sorts by time
    account_id BLOB NOT NULL,
    text TEXT NOT NULL,
    sent_ms INTEGER NOT NULL,
    PRIMARY KEY (match_id, id)
) STRICT;
CREATE INDEX chat_by_account ON chat (account_id);

CREATE TABLE mutes (
    account_id BLOB NOT NULL,
    muted_id BLOB NOT NULL,
    PRIMARY KEY (account_id, muted_id)
) STRICT;
CREATE INDEX mutes_by_muted ON mutes (muted_id);
