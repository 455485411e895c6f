-- Replicas of the earlier version may still be adding tasks, which neither the first fill nor the triggers would see.
LOCK TABLE tasks IN EXCLUSIVE MODE;

-- Which blocks of 256 task ids have each term, so that a list can go straight to the newest of them.
-- A term is kept as its hash. A row may be there twice, or outlast its tasks.
CREATE TABLE task_blocks (term uuid NOT NULL, block bigint NOT NULL);

CREATE FUNCTION label_terms(labels jsonb) RETURNS SETOF text LANGUAGE sql IMMUTABLE AS $$
    SELECT unnest(ARRAY['label:' || key, 'label:' || key || '=' || value])
    FROM jsonb_each_text(CASE jsonb_typeof(labels) WHEN 'object' THEN labels END)
$$;

-- Every three letters in a row.
CREATE FUNCTION name_terms(name text) RETURNS SETOF text LANGUAGE sql IMMUTABLE AS $$
    SELECT 'name:' || substr(name, place, 3) FROM generate_series(1, length(name) - 2) AS place
$$;

INSERT INTO task_blocks SELECT md5(term)::uuid, block FROM (
    SELECT term, block FROM (SELECT DISTINCT labels, id / 256 AS block FROM tasks) AS sets, label_terms(labels) AS term
    UNION
    SELECT term, block FROM (SELECT DISTINCT lower(spec ->> 'name') AS name, id / 256 AS block FROM tasks) AS names, name_terms(name) AS term
) AS terms;
CREATE INDEX task_blocks_by_term ON task_blocks (term, block);

-- Triggers keep it, since tasks are added and changed in many places.
CREATE FUNCTION note_terms_of_new_tasks() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO task_blocks SELECT md5(term)::uuid, block FROM (
        SELECT term, block FROM (SELECT DISTINCT labels, id / 256 AS block FROM new_tasks) AS sets, label_terms(labels) AS term
        UNION
        SELECT term, block FROM (SELECT DISTINCT lower(spec ->> 'name') AS name, id / 256 AS block FROM new_tasks) AS names, name_terms(name) AS term
    ) AS terms
    -- As a value and not a join, so that no plan reads the whole table.
    WHERE (SELECT true FROM task_blocks AS known WHERE (known.term, known.block) = (md5(terms.term)::uuid, terms.block) LIMIT 1) IS NULL;
    RETURN NULL;
END $$;
CREATE TRIGGER new_terms AFTER INSERT ON tasks REFERENCING NEW TABLE AS new_tasks
    FOR EACH STATEMENT EXECUTE FUNCTION note_terms_of_new_tasks();

CREATE FUNCTION note_terms_of_changed_task() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO task_blocks SELECT md5(term)::uuid, NEW.id / 256 FROM (
        SELECT label_terms(NEW.labels) UNION SELECT name_terms(lower(NEW.spec ->> 'name'))
    ) AS terms(term)
    WHERE (SELECT true FROM task_blocks AS known WHERE (known.term, known.block) = (md5(terms.term)::uuid, NEW.id / 256) LIMIT 1) IS NULL;
    RETURN NULL;
END $$;
CREATE TRIGGER changed_terms AFTER UPDATE OF labels, spec ON tasks FOR EACH ROW
    WHEN ((NEW.labels, NEW.spec ->> 'name') IS DISTINCT FROM (OLD.labels, OLD.spec ->> 'name'))
    EXECUTE FUNCTION note_terms_of_changed_task();

DROP INDEX tasks_by_label;

-- With the id, an experiment's newest tasks are found without reading the rest.
DROP INDEX tasks_by_experiment;
CREATE INDEX tasks_by_experiment ON tasks (((trial ->> 'experiment')::bigint), id) WHERE trial IS NOT NULL;

-- The sums of the holdings that are marked as summed, for each day in UTC.
CREATE TABLE usage_days (
    day date,
    cluster text,
    pool text,
    team text,
    user_name text,
    gpu_hours double precision NOT NULL,
    cpu_hours double precision NOT NULL,
    gpu_hours_measured double precision NOT NULL,
    -- Null if none of its pods was sampled.
    gpu_hours_used double precision,
    PRIMARY KEY (day, cluster, pool, team, user_name)
);
ALTER TABLE holdings ADD COLUMN is_summed boolean NOT NULL DEFAULT false;
CREATE INDEX holdings_unsummed ON holdings ((coalesce(until, 'infinity'))) WHERE NOT is_summed;
