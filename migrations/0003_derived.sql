-- Tables for lists and look-ups. `landledger rebuild` makes every row here again from the events.

CREATE TABLE tournaments (
    id       uuid PRIMARY KEY,
    name     text NOT NULL,
    status   text NOT NULL,
    listed   boolean NOT NULL,
    -- Whether its matches may appear in public lists and on players' pages.
    shows_matches boolean NOT NULL,
    game     text NOT NULL,
    -- The day on which it starts, in its own zone, or else the day on which it was created.
    day      date NOT NULL,
    starts   timestamptz,
    -- Its name and venue, folded for searching.
    words    text NOT NULL,
    summary  jsonb NOT NULL
);

CREATE INDEX tournaments_listed ON tournaments (status, id) WHERE listed;
CREATE INDEX tournaments_by_trigram ON tournaments USING gin (trigrams(words)) WITH (fastupdate = off);

CREATE TABLE tournament_people (
    person     uuid NOT NULL,
    tournament uuid NOT NULL,
    -- False once they have withdrawn, or left the staff.
    present    boolean NOT NULL,
    PRIMARY KEY (person, tournament)
);

CREATE TABLE matches (
    id               uuid PRIMARY KEY,
    tournament       uuid,
    game             text NOT NULL,
    players          uuid[] NOT NULL,
    ruled            boolean NOT NULL,
    voided           boolean NOT NULL,
    practice         boolean NOT NULL,
    -- Still being played, or waiting for a judge.
    needs_attention  boolean NOT NULL,
    unanswered_since timestamptz,
    summary          jsonb NOT NULL
);

CREATE INDEX matches_needing_attention ON matches (tournament) WHERE needs_attention;
CREATE INDEX matches_unanswered ON matches (unanswered_since) WHERE unanswered_since IS NOT NULL;

CREATE INDEX matches_of_tournament ON matches (tournament, id);
CREATE INDEX matches_of_game ON matches (game, id);
CREATE INDEX matches_of_player ON matches USING gin (players);
CREATE INDEX matches_ruled ON matches (id) WHERE ruled;

-- What the last check of each stream found. `landledger admin verify` makes these rows again.
CREATE TABLE checks (
    stream  uuid PRIMARY KEY,
    through integer NOT NULL,
    at      timestamptz NOT NULL,
    -- The first event that is wrong, and why.
    damaged integer,
    cause   text,
    CHECK ((damaged IS NULL) = (cause IS NULL))
);

CREATE INDEX checks_damaged ON checks (stream) WHERE damaged IS NOT NULL;

CREATE VIEW checked_streams AS SELECT streams.*, damaged, cause FROM streams LEFT JOIN checks ON stream = id;

-- When each online match's first time bank would run out.
CREATE TABLE deadlines (
    match_id uuid PRIMARY KEY,
    at       timestamptz NOT NULL
);

CREATE INDEX deadlines_due ON deadlines (at);
