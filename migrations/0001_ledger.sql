-- The record: what is written here is never changed.

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% on % is refused: a mistake is mended by a later entry', TG_OP, TG_TABLE_NAME
        USING ERRCODE = 'restrict_violation';
END $$;

-- A stream's row is its lock, and holds its last event's number, hash and time.
CREATE TABLE streams (
    id   uuid PRIMARY KEY,
    kind text NOT NULL CHECK (kind IN ('match', 'tournament')),
    head integer NOT NULL,
    hash bytea NOT NULL,
    at   timestamptz NOT NULL
);

CREATE INDEX tournament_streams ON streams (id) WHERE kind = 'tournament';

CREATE TABLE events (
    stream uuid NOT NULL REFERENCES streams,
    number integer NOT NULL CHECK (number > 0),
    -- The very bytes that were hashed; jsonb would reorder their keys.
    record bytea NOT NULL,
    hash   bytea NOT NULL CHECK (length(hash) = 32),
    PRIMARY KEY (stream, number)
);

CREATE TRIGGER events_never_change BEFORE UPDATE OR DELETE OR TRUNCATE ON events
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- No foreign key to events: TRUNCATE would then stop at the key and never reach the trigger that says why.
CREATE TABLE sealed_parts (
    stream   uuid NOT NULL REFERENCES streams,
    number   integer NOT NULL,
    salt     bytea NOT NULL CHECK (length(salt) = 32),
    content  bytea NOT NULL,
    erasable boolean NOT NULL,
    -- Of free text: its event's actor.
    author   uuid,
    PRIMARY KEY (stream, number, salt)
);

CREATE INDEX free_text ON sealed_parts (stream) WHERE erasable;
CREATE INDEX free_text_by_author ON sealed_parts (author) WHERE author IS NOT NULL;

CREATE TRIGGER sealed_parts_never_change BEFORE UPDATE OR TRUNCATE ON sealed_parts
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER only_free_text_is_erased BEFORE DELETE ON sealed_parts
    FOR EACH ROW WHEN (NOT OLD.erasable) EXECUTE FUNCTION refuse_change();

-- A key points at its event and holds no response, which could keep a token or a name.
CREATE TABLE idempotency_keys (
    caller      uuid NOT NULL,
    key         text NOT NULL,
    fingerprint bytea NOT NULL,
    stream      uuid,
    number      integer,
    PRIMARY KEY (caller, key)
);

CREATE TABLE card_sets (
    digest      text PRIMARY KEY,
    game        text NOT NULL,
    name        text NOT NULL,
    version     integer NOT NULL,
    cards       integer NOT NULL,
    source      text NOT NULL,
    -- The nil id for the sets that Landledger ships.
    uploaded_by uuid NOT NULL,
    uploaded_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (uploaded_by, game, name, version)
);

CREATE TRIGGER card_sets_never_change BEFORE UPDATE OR DELETE OR TRUNCATE ON card_sets
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- Ed25519 keys. The newest signs; the others stay published, so that what they signed can still be checked.
CREATE TABLE signing_keys (
    number     integer PRIMARY KEY,
    secret     bytea NOT NULL CHECK (length(secret) = 32),
    -- For a key that a restore began: when its backup was taken.
    restored   timestamptz,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- Every server moves this forward every few seconds. A gap in it is an outage, which no time bank is charged for.
CREATE TABLE heartbeat (
    alone boolean PRIMARY KEY DEFAULT true CHECK (alone),
    at    timestamptz NOT NULL
);

INSERT INTO heartbeat (at) VALUES (now());

CREATE TABLE outages (
    ended timestamptz PRIMARY KEY,
    began timestamptz NOT NULL
);
