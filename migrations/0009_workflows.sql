-- `gate` is null once work may join the queue. `inputs` are the folders that it was then given.
-- `folder` is the checkpoint folder's name where that is not a task's id, as for an array's element.
ALTER TABLE tasks ADD COLUMN gate jsonb, ADD COLUMN inputs json, ADD COLUMN folder text;
ALTER TABLE experiments ADD COLUMN gate jsonb, ADD COLUMN inputs json;

-- A gate is judged when its time here has come, and when work that it waits for has ended.
CREATE TABLE gate_checks (work_id bigint PRIMARY KEY, due_at timestamptz NOT NULL);
CREATE INDEX gate_checks_due ON gate_checks (due_at, work_id);
CREATE TABLE waits (upstream bigint, work_id bigint, PRIMARY KEY (upstream, work_id));
CREATE INDEX waits_by_work ON waits (work_id);

-- For a trial that failed or was cancelled, a text that those which ended in the same way share.
ALTER TABLE trials ADD COLUMN failure text;
UPDATE trials SET failure = CASE state WHEN 'Failed' THEN coalesce(status #>> '{phase,Finished,cause,reason}', state) ELSE state END
FROM tasks WHERE id = task_id AND counted AND state IN ('Failed', 'Cancelled');
CREATE INDEX trials_failed ON trials (experiment_id, number) WHERE failure IS NOT NULL;

CREATE TABLE pipelines (
    id bigint PRIMARY KEY,
    created_at timestamptz NOT NULL DEFAULT now(),
    user_name text NOT NULL,
    name text NOT NULL,
    -- In order: each step's name, the id of its task or experiment, and the names of those that it waits for.
    steps jsonb NOT NULL
);
