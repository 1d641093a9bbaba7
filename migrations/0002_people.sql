-- Names live here and never in an event. Every token is stored as its SHA-256.

CREATE TABLE people (
    id            uuid PRIMARY KEY,
    name          text NOT NULL,
    is_guest      boolean NOT NULL,
    is_admin      boolean NOT NULL DEFAULT false,
    username      text UNIQUE,
    password_hash text,
    claimed_by    uuid REFERENCES people,
    created_at    timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX people_claimed ON people (claimed_by) WHERE claimed_by IS NOT NULL;

CREATE TABLE credentials (
    hash       bytea PRIMARY KEY,
    id         uuid NOT NULL UNIQUE,
    person     uuid NOT NULL REFERENCES people,
    kind       text NOT NULL CHECK (kind IN ('session', 'api-token', 'guest-link')),
    label      text NOT NULL,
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
