CREATE TABLE experiments (
    id bigint PRIMARY KEY DEFAULT nextval('work_ids'),
    created_at timestamptz NOT NULL DEFAULT now(),
    user_name text NOT NULL,
    pool text NOT NULL,
    -- json and not jsonb, which would turn a hyperparameter such as 1e10 into a whole number.
    spec json NOT NULL,
    checkpoint_of bigint,
    wish text NOT NULL DEFAULT 'run',
    -- Grows with each new wish, and with each report that comes over REST.
    generation bigint NOT NULL DEFAULT 1,
    observed_generation bigint NOT NULL DEFAULT 0,
    state text NOT NULL DEFAULT 'Queued',
    progress jsonb
);
CREATE INDEX experiments_unfinished ON experiments (id) WHERE state NOT IN ('Succeeded', 'Failed', 'Cancelled');

-- For a trial: its experiment, its hyperparameters and the names that its searcher reads.
ALTER TABLE tasks ADD COLUMN trial json;

CREATE TABLE trials (
    task_id bigint PRIMARY KEY,
    experiment_id bigint NOT NULL,
    number integer NOT NULL,
    -- Its end is in the experiment's counts.
    counted boolean NOT NULL DEFAULT false,
    -- The last step of the searcher's metric that the searcher has seen.
    seen_step double precision NOT NULL DEFAULT '-infinity',
    rung_scores double precision[] NOT NULL DEFAULT '{}',
    -- Lower is better. Infinite without a finite metric, and for a trial that has failed.
    score double precision NOT NULL DEFAULT 'infinity',
    UNIQUE (experiment_id, number)
);
CREATE INDEX trials_uncounted ON trials (experiment_id) WHERE NOT counted;
CREATE INDEX trials_by_score ON trials (experiment_id, score, number);

CREATE TABLE metrics (
    task_id bigint NOT NULL,
    name text NOT NULL,
    step double precision NOT NULL,
    value double precision NOT NULL,
    -- The same report's value of the searcher's time_metric.
    time double precision,
    attempt integer NOT NULL,
    PRIMARY KEY (task_id, name, step)
);
-- The latest value is that of the last attempt, which may end before an earlier one did.
CREATE INDEX metrics_by_attempt ON metrics (task_id, name, attempt, step);
