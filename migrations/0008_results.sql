-- Under ASHA, how far a trial got. Of the trials that can win, those that got furthest rank first.
ALTER TABLE trials ADD COLUMN reach double precision NOT NULL DEFAULT 0;
UPDATE trials SET reach = CASE
        WHEN tasks.status #>> '{phase,Finished,cause,reason}' = 'Completed' THEN search.max_time
        ELSE least(search.max_time, coalesce(
            (SELECT max(time) FROM metrics WHERE task_id = tasks.id AND name = search.metric), 0))
    END
FROM tasks, (
    SELECT id, spec #>> '{searcher,metric}' AS metric, (spec #>> '{searcher,max_time}')::double precision AS max_time
    FROM experiments
) AS search
WHERE tasks.id = trials.task_id AND search.id = trials.experiment_id AND search.max_time IS NOT NULL;
DROP INDEX trials_by_score;
CREATE INDEX trials_by_rank ON trials (experiment_id, (score = 'infinity'), reach DESC, score, number);

-- The tasks whose checkpoint folders are read-only.
CREATE TABLE seals (task_id bigint PRIMARY KEY);
CREATE INDEX tasks_by_shared_folder ON tasks (checkpoint_of) WHERE checkpoint_of IS NOT NULL;

-- The exit code of a failed command whose pod is being kept.
ALTER TABLE log_cursors ADD COLUMN kept_code integer;
CREATE INDEX log_cursors_kept ON log_cursors (task_id) WHERE source IS NOT NULL AND kept_code IS NOT NULL;
