-- Tables for lists and look-ups. `landledger rebuild` makes every row here again from the events.

CREATE TABLE tournaments (
    id       uuid PRIMARY KEY,
    name     text NOT NULL,
    status   text NOT NULL,
    listed   boolean NOT NULL,
    -- Whether its matches may appear in public lists and on players' pages.
    shows_matches boolean NOT NULL,
    summary  jsonb NOT NULL
);

CREATE INDEX tournaments_listed ON tournaments (status, id) WHERE listed;

CREATE TABLE tournament_people (
    person     uuid NOT NULL,
    tournament uuid NOT NULL,
    PRIMARY KEY (person, tournament)
);

CREATE TABLE matches (
    id               uuid PRIMARY KEY,
    tournament       uuid,
    voided           boolean NOT NULL,
    -- Still being played, or waiting for a judge.
    needs_attention  boolean NOT NULL,
    unanswered_since timestamptz,
    summary          jsonb NOT NULL
);

CREATE INDEX matches_needing_attention ON matches (tournament) WHERE needs_attention;
CREATE INDEX matches_unanswered ON matches (unanswered_since) WHERE unanswered_since IS NOT NULL;

CREATE TABLE match_seats (
    person   uuid NOT NULL,
    match_id uuid NOT NULL,
    PRIMARY KEY (person, match_id)
);
