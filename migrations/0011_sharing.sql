CREATE TABLE reservations (
    name text PRIMARY KEY,
    pool text NOT NULL REFERENCES pools ON DELETE CASCADE,
    ends_at timestamptz NOT NULL,
    reservation jsonb NOT NULL
);

-- For fair share. Pods from before this column count for their GPUs and CPU alone.
ALTER TABLE holdings ADD COLUMN memory_bytes bigint NOT NULL DEFAULT 0;

-- The mean use of each sampled pod's GPUs. It is no column of `holdings`, which only the leader writes.
CREATE TABLE gpu_uses (
    pod_uid text PRIMARY KEY,
    percent double precision NOT NULL
);

-- When a line was last stored that says that the pod's work is saved.
ALTER TABLE log_cursors ADD COLUMN save_stored_at timestamptz;
CREATE INDEX log_cursors_saved ON log_cursors (save_stored_at) WHERE source IS NOT NULL AND save_stored_at IS NOT NULL;
