-- One row. The id labels every Kubernetes object of this installation.
CREATE TABLE installation (
    id text PRIMARY KEY,
    -- Grows with each change to a pool or a node's control.
    settings_version bigint NOT NULL
);
INSERT INTO installation VALUES (substr(md5(gen_random_uuid()::text), 1, 10), 0);

-- One row. The epoch is a key, so that a writer's FOR KEY SHARE blocks a takeover but no renewal.
CREATE TABLE leadership (
    epoch bigint PRIMARY KEY,
    holder text NOT NULL,
    expires_at timestamptz NOT NULL,
    -- Why the leader cannot observe the cluster.
    blindness text
);
INSERT INTO leadership VALUES (0, '', '-infinity', NULL);

CREATE TABLE users (
    name text PRIMARY KEY,
    role text NOT NULL,
    teams text[] NOT NULL
);

CREATE TABLE tokens (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    user_name text NOT NULL REFERENCES users ON DELETE CASCADE,
    sha256 bytea NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz
);

CREATE TABLE pools (
    name text PRIMARY KEY,
    spec jsonb NOT NULL,
    version bigint NOT NULL
);

CREATE TABLE node_controls (
    name text PRIMARY KEY,
    control jsonb NOT NULL
);

CREATE SEQUENCE work_ids;

CREATE TABLE tasks (
    id bigint PRIMARY KEY DEFAULT nextval('work_ids'),
    created_at timestamptz NOT NULL DEFAULT now(),
    user_name text NOT NULL,
    team text NOT NULL,
    pool text NOT NULL,
    labels jsonb,
    -- The task whose checkpoint folder it uses, if not its own.
    checkpoint_of bigint,
    -- Intent: any replica writes these.
    spec jsonb NOT NULL,
    wish text NOT NULL DEFAULT 'run',
    generation bigint NOT NULL DEFAULT 1,
    -- Only the leader writes these. A task that has only ever waited has no status.
    observed_generation bigint NOT NULL DEFAULT 0,
    state text NOT NULL DEFAULT 'Queued',
    status jsonb,
    attention boolean NOT NULL DEFAULT false
);
CREATE INDEX tasks_unobserved ON tasks (id) WHERE generation > observed_generation;
CREATE INDEX tasks_attended ON tasks (id) WHERE attention;
CREATE INDEX tasks_by_state ON tasks (state, id);
CREATE INDEX tasks_by_user ON tasks (user_name, id);
CREATE INDEX tasks_by_team ON tasks (team, id);
CREATE INDEX tasks_by_pool ON tasks (pool, id);
CREATE INDEX tasks_by_label ON tasks USING gin (labels jsonb_path_ops) WHERE labels IS NOT NULL;

CREATE TABLE idempotency_keys (
    user_name text NOT NULL,
    key text NOT NULL,
    request_sha256 bytea NOT NULL,
    ids bigint[] NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (user_name, key)
);

CREATE TABLE allocations (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    task_id bigint NOT NULL,
    attempt integer NOT NULL,
    pool text NOT NULL,
    state text NOT NULL,
    nodes text[] NOT NULL,
    view jsonb NOT NULL,
    UNIQUE (task_id, attempt)
);
CREATE UNIQUE INDEX allocations_live ON allocations (id) WHERE state <> 'Terminated';

CREATE TABLE events (
    id bigint GENERATED ALWAYS AS IDENTITY,
    task_id bigint NOT NULL,
    time timestamptz NOT NULL,
    attempt integer,
    state text NOT NULL,
    reason text NOT NULL,
    message text NOT NULL,
    PRIMARY KEY (task_id, id)
);

-- The interval in which a pod held its resources.
CREATE TABLE holdings (
    pod_uid text PRIMARY KEY,
    task_id bigint NOT NULL,
    node text NOT NULL,
    gpus bigint NOT NULL,
    cpu_millis bigint NOT NULL,
    since timestamptz NOT NULL,
    until timestamptz
);
CREATE INDEX holdings_by_task ON holdings (task_id);

-- Each line in `data` is its time in nanoseconds (8 bytes), its length (4 bytes), both
-- big-endian, and its bytes. One writer adds chunks, so their ids commit in order.
CREATE TABLE log_chunks (
    id bigint GENERATED ALWAYS AS IDENTITY,
    task_id bigint NOT NULL,
    attempt integer NOT NULL,
    rank integer NOT NULL,
    lines integer NOT NULL,
    data bytea NOT NULL,
    PRIMARY KEY (task_id, id)
);
CREATE INDEX log_chunks_by_rank ON log_chunks (task_id, rank, id);

CREATE TABLE log_cursors (
    task_id bigint NOT NULL,
    pod_name text NOT NULL,
    cursor jsonb NOT NULL,
    last_log_at timestamptz,
    PRIMARY KEY (task_id, pod_name)
);

CREATE TABLE workdirs (
    id text PRIMARY KEY,
    size bigint NOT NULL,
    uploaded_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE workdir_parts (
    workdir_id text NOT NULL REFERENCES workdirs ON DELETE CASCADE,
    part integer NOT NULL,
    data bytea NOT NULL,
    PRIMARY KEY (workdir_id, part)
);
ALTER TABLE workdir_parts ALTER data SET STORAGE EXTERNAL;

-- What the leader publishes for every replica to read. It can be rebuilt at any time.
CREATE TABLE reports (
    -- 'pool', 'queue', 'node', 'group' or 'head'.
    kind text NOT NULL,
    key text NOT NULL,
    report jsonb NOT NULL,
    PRIMARY KEY (kind, key)
);

-- A dry run's question to the leader, and its answer.
CREATE TABLE previews (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    asked_at timestamptz NOT NULL DEFAULT now(),
    question jsonb NOT NULL,
    answer jsonb
);
