-- Why the leader cannot observe each cluster that it cannot. `blindness` is set only if that is all of them.
ALTER TABLE leadership ADD COLUMN away jsonb NOT NULL DEFAULT '{}';

-- The clusters that an admin has given up. The leader removes a row once the cluster is back and has been cleared.
CREATE TABLE lost_clusters (
    name text PRIMARY KEY,
    -- The version of the settings in which it was declared lost.
    declaration bigint NOT NULL
);

-- The clusters from which a follower can read logs. A replica of an earlier version knows only the master's own.
ALTER TABLE log_followers ADD COLUMN clusters text[] NOT NULL DEFAULT '{local}';

-- Set for a task with several pools, whose own `pool` is only that of its latest attempt.
ALTER TABLE holdings ADD COLUMN pool text;
