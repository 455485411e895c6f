-- Whether users without a team are kept from each other's work. Only a database without users is new.
ALTER TABLE installation ADD COLUMN private_without_team boolean NOT NULL DEFAULT false;
UPDATE installation SET private_without_team = NOT EXISTS (SELECT FROM users);

-- Set for a user who signs in through that issuer, which then decides the role and the teams.
ALTER TABLE users ADD COLUMN issuer text;
ALTER TABLE tokens ADD COLUMN label text, ADD COLUMN is_own boolean NOT NULL DEFAULT false;
-- A token that a user has made goes with the token that they made it with.
ALTER TABLE tokens ADD COLUMN parent_id bigint REFERENCES tokens ON DELETE CASCADE;
-- Streams that the user opened before then are ended.
ALTER TABLE names ADD COLUMN signed_out_at timestamptz;

-- The issuer's word for a user. Without one, none of that user's sessions and tokens counts.
CREATE TABLE vouchers (
    user_name text PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    subject text NOT NULL,
    -- Encrypted.
    refresh_token bytea,
    given_at timestamptz NOT NULL DEFAULT now(),
    until timestamptz NOT NULL,
    -- One replica renews it at a time, since a refresh token may work only once.
    renewing_until timestamptz NOT NULL DEFAULT '-infinity'
);

-- A `berth login` that a user has approved, and that has yet to fetch its session.
CREATE TABLE approvals (
    code text PRIMARY KEY,
    user_name text NOT NULL REFERENCES users ON DELETE CASCADE,
    token_id bigint REFERENCES tokens ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);

CREATE TABLE secrets (
    user_name text NOT NULL,
    name text NOT NULL,
    -- Encrypted.
    value bytea NOT NULL,
    updated_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (user_name, name)
);

-- A user's own address has no `events`. With the format 'mail', `url` is a mail address.
ALTER TABLE webhooks ADD COLUMN user_name text;
CREATE UNIQUE INDEX webhooks_of_users ON webhooks (user_name, format);
CREATE TABLE notice_defaults (user_name text PRIMARY KEY, occasions jsonb NOT NULL);
-- Notices of work whose user has an address, until it is known what the user is to hear of them.
CREATE TABLE news (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, notice jsonb NOT NULL);
-- The types of notice that an experiment or a pipeline has had, of those that it has only once.
CREATE TABLE told (work_id bigint, type text, PRIMARY KEY (work_id, type));
CREATE INDEX pipelines_by_step ON pipelines USING gin (steps jsonb_path_ops);

-- Work whose tasks are being removed.
CREATE TABLE removals (
    work_id bigint PRIMARY KEY,
    with_folders boolean NOT NULL,
    began_at timestamptz NOT NULL DEFAULT now()
);
-- What usage needs of a task that has been removed.
CREATE TABLE removed_tasks (
    id bigint PRIMARY KEY,
    submission bigint NOT NULL,
    user_name text NOT NULL,
    team text NOT NULL,
    pool text NOT NULL,
    labels jsonb
);
-- Checkpoint folders that have yet to be taken off their volumes.
CREATE TABLE doomed_folders (
    task_id bigint PRIMARY KEY,
    submission bigint NOT NULL,
    name text NOT NULL,
    pool text NOT NULL,
    team text NOT NULL,
    namespace text,
    node text,
    due_at timestamptz NOT NULL DEFAULT now(),
    last_error text
);
CREATE INDEX doomed_folders_due ON doomed_folders (due_at);
-- Work that is kept without its checkpoint folders. An experiment that has moved on since may have new ones.
CREATE TABLE cleared (work_id bigint PRIMARY KEY, generation bigint NOT NULL);

ALTER TABLE experiments ADD COLUMN pruned_generation bigint NOT NULL DEFAULT 0;
CREATE INDEX experiments_to_prune ON experiments (id)
    WHERE spec #>> '{searcher,keep_checkpoints}' IS NOT NULL AND pruned_generation < generation;
CREATE INDEX tasks_by_experiment ON tasks (((trial ->> 'experiment')::bigint)) WHERE trial IS NOT NULL;
CREATE INDEX tasks_naming_others ON tasks (id)
    WHERE spec ?| '{after,inputs}' AND state NOT IN ('Succeeded', 'Failed', 'Cancelled');
