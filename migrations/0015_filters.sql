-- Dropping an index needs this lock. Taken only then, it could deadlock with a replica of the earlier version.
LOCK TABLE tasks IN ACCESS EXCLUSIVE MODE;

-- A search may be for one or two letters.
CREATE OR REPLACE FUNCTION name_terms(name text) RETURNS SETOF text LANGUAGE sql IMMUTABLE AS $$
    SELECT 'name:' || substr(name, place, letters)
    FROM generate_series(1, 3) AS letters, generate_series(1, length(name) - letters + 1) AS place
$$;

INSERT INTO task_blocks SELECT md5('name:' || part)::uuid, block FROM (
    SELECT DISTINCT substr(name, place, letters) AS part, block
    FROM (SELECT DISTINCT lower(spec ->> 'name') AS name, id / 256 AS block FROM tasks) AS names,
        generate_series(1, 2) AS letters, generate_series(1, length(name) - letters + 1) AS place
) AS parts;

-- Each index gives the order by id. The keys after that let a list skip what fails its other filters, without reading
-- the rows. The last key is 0 for an element of an array, and 1 for any other task.
DROP INDEX tasks_by_user, tasks_by_team, tasks_by_pool, tasks_by_state;
CREATE INDEX tasks_by_user ON tasks (user_name, id, team, pool, state, num_nulls(trial -> 'index'));
CREATE INDEX tasks_by_team ON tasks (team, id, pool, state, num_nulls(trial -> 'index'));
CREATE INDEX tasks_by_pool ON tasks (pool, id, state, num_nulls(trial -> 'index'));
CREATE INDEX tasks_by_state ON tasks (state, id, team, pool, num_nulls(trial -> 'index'));
CREATE INDEX tasks_by_element ON tasks (num_nulls(trial -> 'index'), id);

-- The new key needs statistics. Those of a small table would mislead once it has grown.
DO $$ BEGIN
    IF EXISTS (SELECT FROM tasks OFFSET 20000) THEN
        ANALYZE tasks;
    END IF;
END $$;
