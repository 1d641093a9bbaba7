-- Names live here and never in an event. Every token is stored as its SHA-256.

CREATE TABLE people (
    id            uuid PRIMARY KEY,
    name          text NOT NULL,
    -- An account's name, folded for searching. A guest is in no search.
    words         text,
    is_guest      boolean NOT NULL,
    is_admin      boolean NOT NULL DEFAULT false,
    -- An administrator has hidden the name, and it cannot be changed until they allow it.
    name_hidden   boolean NOT NULL DEFAULT false,
    username      text UNIQUE,
    password_hash text,
    claimed_by    uuid REFERENCES people,
    created_at    timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX people_claimed ON people (claimed_by) WHERE claimed_by IS NOT NULL;
CREATE INDEX people_by_name ON people (words, id) WHERE words IS NOT NULL;

CREATE TABLE credentials (
    hash       bytea PRIMARY KEY,
    id         uuid NOT NULL UNIQUE,
    person     uuid NOT NULL REFERENCES people,
    kind       text NOT NULL CHECK (kind IN ('session', 'api-token', 'guest-link', 'reset-link')),
    label      text NOT NULL,
    scope      text NOT NULL DEFAULT 'full' CHECK (scope IN ('read', 'write', 'full')),
    -- The one tournament that an API token is good for.
    tournament uuid REFERENCES streams,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz
);

CREATE INDEX credentials_of_person ON credentials (person);

-- A link that works once. With no tournament it makes the site's administrator.
CREATE TABLE invitations (
    hash       bytea PRIMARY KEY,
    tournament uuid REFERENCES streams,
    role       text,
    expires_at timestamptz NOT NULL,
    CHECK ((tournament IS NULL) = (role IS NULL))
);

-- A person's own decks, legal or not yet. Nobody else sees them.
CREATE TABLE saved_decks (
    id       uuid PRIMARY KEY,
    owner    uuid NOT NULL REFERENCES people,
    name     text NOT NULL,
    cards    text NOT NULL,
    list     text NOT NULL,
    saved_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (owner, name)
);

-- A season of tournaments, whose standings are added up.
CREATE TABLE series (
    id    uuid PRIMARY KEY,
    owner uuid NOT NULL REFERENCES people,
    name  text NOT NULL,
    -- Only each player's best so many events count.
    best  integer CHECK (best > 0)
);

CREATE TABLE series_tournaments (
    series     uuid NOT NULL REFERENCES series ON DELETE CASCADE,
    tournament uuid NOT NULL REFERENCES streams,
    PRIMARY KEY (series, tournament)
);

CREATE INDEX series_of_tournament ON series_tournaments (tournament);

CREATE TABLE site (
    alone             boolean PRIMARY KEY DEFAULT true CHECK (alone),
    open_registration boolean NOT NULL DEFAULT true
);

INSERT INTO site DEFAULT VALUES;
