-- Statistics, counted shortly after the events. They hold only what a stranger may see, and `landledger rebuild` makes
-- them again. A `person` is an account where the entry has one, and otherwise a guest. Cards go by their folded names.

-- Streams whose statistics are out of date. It has no unique key, which could swallow a row while it is being counted.
CREATE TABLE uncounted (
    id     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    stream uuid NOT NULL
);

CREATE TABLE match_cards (
    match_id   uuid PRIMARY KEY,
    tournament uuid,
    lands      text[] NOT NULL,
    cards      text[] NOT NULL
);

CREATE INDEX match_cards_by_land ON match_cards USING gin (lands);
CREATE INDEX match_cards_by_card ON match_cards USING gin (cards);
CREATE INDEX match_cards_of_tournament ON match_cards (tournament);

-- A player in a finished match.
CREATE TABLE appearances (
    match_id   uuid NOT NULL,
    person     uuid NOT NULL,
    tournament uuid,
    game       text NOT NULL,
    finished   timestamptz NOT NULL,
    -- 0 won, 1 drawn or shared, 2 lost.
    fate       smallint NOT NULL,
    land       text,
    rated      boolean NOT NULL
);

CREATE INDEX appearances_of_match ON appearances (match_id);
CREATE INDEX appearances_of_person ON appearances (person, tournament);
CREATE INDEX appearances_rated ON appearances (game, finished, match_id, person) WHERE rated;

CREATE TABLE finishes (
    tournament uuid NOT NULL,
    entry      uuid NOT NULL,
    person     uuid NOT NULL,
    place      integer NOT NULL,
    points     integer NOT NULL,
    PRIMARY KEY (tournament, entry)
);

CREATE INDEX finishes_of_person ON finishes (person);

CREATE TABLE open_lists (
    tournament uuid NOT NULL,
    entry      uuid NOT NULL,
    person     uuid NOT NULL,
    -- The copies of each card in the deck and in the side deck.
    copies     jsonb NOT NULL,
    PRIMARY KEY (tournament, entry)
);

CREATE INDEX open_lists_by_card ON open_lists USING gin (copies);

-- A player's rating after each rated match.
CREATE TABLE ratings (
    person     uuid NOT NULL,
    game       text NOT NULL,
    finished   timestamptz NOT NULL,
    match_id   uuid NOT NULL,
    rating     float8 NOT NULL,
    deviation  float8 NOT NULL,
    volatility float8 NOT NULL,
    PRIMARY KEY (person, game, finished, match_id)
);

CREATE INDEX ratings_in_order ON ratings (game, finished);

CREATE TABLE latest_ratings (
    person    uuid NOT NULL,
    game      text NOT NULL,
    rating    float8 NOT NULL,
    deviation float8 NOT NULL,
    PRIMARY KEY (person, game)
);

CREATE INDEX latest_ratings_best_first ON latest_ratings (game, rating DESC, person DESC);
