CREATE TABLE webhooks (
    id         uuid PRIMARY KEY,
    tournament uuid NOT NULL REFERENCES streams,
    url        text NOT NULL,
    secret     bytea NOT NULL,
    topics     text[] NOT NULL,
    discord    boolean NOT NULL,
    -- The start of the links in its messages.
    site       text NOT NULL
);

CREATE INDEX webhooks_of_tournament ON webhooks (tournament);

-- The outbox, written in the transaction of the event, and then the log. `news` holds ids and figures, and no name.
CREATE TABLE deliveries (
    id       uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    number   bigint GENERATED ALWAYS AS IDENTITY,
    webhook  uuid NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    news     jsonb NOT NULL,
    at       timestamptz NOT NULL DEFAULT now(),
    attempts integer NOT NULL DEFAULT 0,
    -- Null once it is delivered or given up.
    due      timestamptz DEFAULT now(),
    delivered boolean NOT NULL DEFAULT false,
    answer   text
);

CREATE INDEX deliveries_due ON deliveries (due) WHERE due IS NOT NULL;
CREATE INDEX deliveries_of_webhook ON deliveries (webhook, number);
