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
    named_at      timestamptz NOT NULL DEFAULT now(),
    -- Nobody can act for them, whatever link is made.
    erased        boolean NOT NULL DEFAULT false,
    username      text UNIQUE,
    password_hash text,
    claimed_by    uuid REFERENCES people,
    created_at    timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX people_claimed ON people (claimed_by) WHERE claimed_by IS NOT NULL;
CREATE INDEX people_by_name ON people (words, id) WHERE words IS NOT NULL;

-- For finding part of a name. pg_trgm would do, but not every Postgres comes with it.
CREATE FUNCTION trigrams(words text) RETURNS text[] LANGUAGE sql IMMUTABLE STRICT AS $$
    SELECT array(SELECT substr(words, start, 3) FROM generate_series(1, length(words) - 2) start)
$$;

CREATE INDEX people_by_trigram ON people USING gin (trigrams(words)) WITH (fastupdate = off) WHERE words IS NOT NULL;

-- Shown to nobody. Erasure looks for these in what others wrote, and then deletes them.
CREATE TABLE former_names (
    person   uuid NOT NULL REFERENCES people,
    name     text NOT NULL,
    named_at timestamptz NOT NULL,
    PRIMARY KEY (person, name)
);

CREATE FUNCTION keep_former_name() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO former_names SELECT OLD.id, OLD.name, OLD.named_at WHERE NOT OLD.name_hidden ON CONFLICT DO NOTHING;
    NEW.named_at = now();
    RETURN NEW;
END $$;

CREATE TRIGGER name_is_replaced BEFORE UPDATE OF name ON people
    FOR EACH ROW WHEN (NEW.name <> OLD.name AND NOT NEW.erased) EXECUTE FUNCTION keep_former_name();

CREATE TABLE credentials (
    hash       bytea PRIMARY KEY,
    id         uuid NOT NULL UNIQUE,
    person     uuid NOT NULL REFERENCES people,
    kind       text NOT NULL CHECK (kind IN ('session', 'api-token', 'guest-link', 'reset-link')),
    label      text NOT NULL,
    scope      text NOT NULL DEFAULT 'full' CHECK (scope IN ('metrics', 'read', 'write', 'full')),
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
    -- It is good only while they are an organizer there.
    issuer     uuid REFERENCES people,
    -- It has let one person past closed registration.
    signed_up  boolean NOT NULL DEFAULT false,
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
    open_registration boolean NOT NULL DEFAULT true,
    -- While it stands still, a server may keep the names that it has read.
    names_version     bigint NOT NULL DEFAULT 0
);

INSERT INTO site DEFAULT VALUES;

CREATE FUNCTION outdate_names() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE site SET names_version = names_version + 1;
    RETURN NULL;
END $$;

CREATE TRIGGER names_change BEFORE UPDATE OF name, is_guest, claimed_by ON people
    FOR EACH STATEMENT EXECUTE FUNCTION outdate_names();
-- The pages that are kept with the names also hold a signature.
CREATE TRIGGER key_changes AFTER INSERT ON signing_keys FOR EACH ROW EXECUTE FUNCTION outdate_names();
