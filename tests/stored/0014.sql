SELECT pg_catalog.set_config('search_path', '', false);
CREATE FUNCTION public.label_terms(labels jsonb) RETURNS SETOF text
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT unnest(ARRAY['label:' || key, 'label:' || key || '=' || value])
    FROM jsonb_each_text(CASE jsonb_typeof(labels) WHEN 'object' THEN labels END)
$$;
CREATE FUNCTION public.name_terms(name text) RETURNS SETOF text
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT 'name:' || substr(name, place, 3) FROM generate_series(1, length(name) - 2) AS place
$$;
CREATE FUNCTION public.note_terms_of_changed_task() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO task_blocks SELECT md5(term)::uuid, NEW.id / 256 FROM (
        SELECT label_terms(NEW.labels) UNION SELECT name_terms(lower(NEW.spec ->> 'name'))
    ) AS terms(term)
    WHERE (SELECT true FROM task_blocks AS known WHERE (known.term, known.block) = (md5(terms.term)::uuid, NEW.id / 256) LIMIT 1) IS NULL;
    RETURN NULL;
END $$;
CREATE FUNCTION public.note_terms_of_new_tasks() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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
CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);
CREATE TABLE public.allocations (
    id bigint NOT NULL,
    task_id bigint NOT NULL,
    attempt integer NOT NULL,
    pool text NOT NULL,
    state text NOT NULL,
    nodes text[] NOT NULL,
    view jsonb NOT NULL
);
ALTER TABLE public.allocations ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.allocations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.approvals (
    code text NOT NULL,
    user_name text NOT NULL,
    token_id bigint,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.arrivals (
    task_id bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='10000');
CREATE TABLE public.audit (
    id bigint NOT NULL,
    "time" timestamp with time zone DEFAULT now() NOT NULL,
    user_name text NOT NULL,
    action text NOT NULL,
    target text NOT NULL,
    detail text NOT NULL,
    outcome text
);
ALTER TABLE public.audit ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.cleared (
    work_id bigint NOT NULL,
    generation bigint NOT NULL
);
CREATE TABLE public.deliveries (
    id bigint NOT NULL,
    webhook_id bigint NOT NULL,
    notice jsonb NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.deliveries ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.deliveries_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.doomed_folders (
    task_id bigint NOT NULL,
    submission bigint NOT NULL,
    name text NOT NULL,
    pool text NOT NULL,
    team text NOT NULL,
    namespace text,
    node text,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    last_error text
);
CREATE TABLE public.events (
    id bigint NOT NULL,
    task_id bigint NOT NULL,
    "time" timestamp with time zone NOT NULL,
    attempt integer,
    state text NOT NULL,
    reason text NOT NULL,
    message text NOT NULL
);
ALTER TABLE public.events ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE SEQUENCE public.work_ids
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.experiments (
    id bigint DEFAULT nextval('public.work_ids'::regclass) NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    user_name text NOT NULL,
    pool text NOT NULL,
    spec json NOT NULL,
    checkpoint_of bigint,
    wish text DEFAULT 'run'::text NOT NULL,
    generation bigint DEFAULT 1 NOT NULL,
    observed_generation bigint DEFAULT 0 NOT NULL,
    state text DEFAULT 'Queued'::text NOT NULL,
    progress jsonb,
    gate jsonb,
    inputs json,
    pruned_generation bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.gate_checks (
    work_id bigint NOT NULL,
    due_at timestamp with time zone NOT NULL
);
CREATE TABLE public.gpu_uses (
    pod_uid text NOT NULL,
    percent double precision NOT NULL
);
CREATE TABLE public.holdings (
    pod_uid text NOT NULL,
    task_id bigint NOT NULL,
    node text NOT NULL,
    gpus bigint NOT NULL,
    cpu_millis bigint NOT NULL,
    since timestamp with time zone NOT NULL,
    until timestamp with time zone,
    memory_bytes bigint DEFAULT 0 NOT NULL,
    pool text,
    is_summed boolean DEFAULT false NOT NULL
);
CREATE TABLE public.idempotency_keys (
    user_name text NOT NULL,
    key text NOT NULL,
    request_sha256 bytea NOT NULL,
    ids bigint[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.installation (
    id text NOT NULL,
    settings_version bigint NOT NULL,
    secret text DEFAULT ((gen_random_uuid())::text || (gen_random_uuid())::text) NOT NULL,
    private_without_team boolean DEFAULT false NOT NULL
);
CREATE TABLE public.leadership (
    epoch bigint NOT NULL,
    holder text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    blindness text,
    is_offered boolean DEFAULT false NOT NULL,
    away jsonb DEFAULT '{}'::jsonb NOT NULL
);
CREATE TABLE public.log_chunks (
    id bigint NOT NULL,
    task_id bigint NOT NULL,
    attempt integer NOT NULL,
    rank integer NOT NULL,
    lines integer NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE public.log_chunks ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.log_chunks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.log_cursors (
    task_id bigint NOT NULL,
    pod_name text NOT NULL,
    cursor jsonb NOT NULL,
    last_log_at timestamp with time zone,
    source jsonb,
    life jsonb,
    holder text,
    version bigint DEFAULT 0 NOT NULL,
    is_whole boolean DEFAULT false NOT NULL,
    kept_code integer,
    save_stored_at timestamp with time zone
);
CREATE TABLE public.log_followers (
    name text NOT NULL,
    seen_at timestamp with time zone NOT NULL,
    is_blind boolean NOT NULL,
    silences jsonb NOT NULL,
    clusters text[] DEFAULT '{local}'::text[] NOT NULL
);
CREATE TABLE public.log_readers (
    task_id bigint NOT NULL,
    until timestamp with time zone NOT NULL
);
CREATE TABLE public.lost_clusters (
    name text NOT NULL,
    declaration bigint NOT NULL
);
CREATE TABLE public.metrics (
    task_id bigint NOT NULL,
    name text NOT NULL,
    step double precision NOT NULL,
    value double precision NOT NULL,
    "time" double precision,
    attempt integer NOT NULL
);
CREATE TABLE public.names (
    name text NOT NULL,
    retired_up_to bigint DEFAULT 0 NOT NULL,
    issuer text,
    subject text,
    signed_out_at timestamp with time zone
);
CREATE TABLE public.news (
    id bigint NOT NULL,
    notice jsonb NOT NULL
);
ALTER TABLE public.news ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.news_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.node_controls (
    name text NOT NULL,
    control jsonb NOT NULL
);
CREATE TABLE public.notice_defaults (
    user_name text NOT NULL,
    occasions jsonb NOT NULL
);
CREATE TABLE public.outputs (
    task_id bigint NOT NULL,
    log_bytes bigint NOT NULL,
    metric_points bigint NOT NULL
);
CREATE TABLE public.pipelines (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    user_name text NOT NULL,
    name text NOT NULL,
    steps jsonb NOT NULL
);
CREATE TABLE public.pools (
    name text NOT NULL,
    spec jsonb NOT NULL,
    version bigint NOT NULL
);
CREATE TABLE public.previews (
    id bigint NOT NULL,
    asked_at timestamp with time zone DEFAULT now() NOT NULL,
    question jsonb NOT NULL,
    answer jsonb
);
ALTER TABLE public.previews ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.previews_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.removals (
    work_id bigint NOT NULL,
    with_folders boolean NOT NULL,
    began_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.removed_tasks (
    id bigint NOT NULL,
    submission bigint NOT NULL,
    user_name text NOT NULL,
    team text NOT NULL,
    pool text NOT NULL,
    labels jsonb
);
CREATE TABLE public.reports (
    kind text NOT NULL,
    key text NOT NULL,
    report jsonb NOT NULL
);
CREATE TABLE public.reservations (
    name text NOT NULL,
    pool text NOT NULL,
    ends_at timestamp with time zone NOT NULL,
    reservation jsonb NOT NULL
);
CREATE TABLE public.samples (
    task_id bigint NOT NULL,
    rank integer NOT NULL,
    "time" timestamp with time zone NOT NULL,
    cpu double precision,
    memory bigint,
    gpu double precision,
    gpu_memory bigint
);
CREATE TABLE public.seals (
    task_id bigint NOT NULL
);
CREATE TABLE public.secrets (
    user_name text NOT NULL,
    name text NOT NULL,
    value bytea NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.sessions (
    sha256 bytea NOT NULL,
    token_id bigint,
    user_name text NOT NULL,
    identity jsonb,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.task_blocks (
    term uuid NOT NULL,
    block bigint NOT NULL
);
CREATE TABLE public.tasks (
    id bigint DEFAULT nextval('public.work_ids'::regclass) NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    user_name text NOT NULL,
    team text NOT NULL,
    pool text NOT NULL,
    labels jsonb,
    checkpoint_of bigint,
    spec jsonb NOT NULL,
    wish text DEFAULT 'run'::text NOT NULL,
    generation bigint DEFAULT 1 NOT NULL,
    observed_generation bigint DEFAULT 0 NOT NULL,
    state text DEFAULT 'Queued'::text NOT NULL,
    status jsonb,
    attention boolean DEFAULT false NOT NULL,
    trial json,
    gate jsonb,
    inputs json,
    folder text
);
CREATE TABLE public.tokens (
    id bigint NOT NULL,
    user_name text NOT NULL,
    sha256 bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone,
    configured boolean DEFAULT false NOT NULL,
    label text,
    is_own boolean DEFAULT false NOT NULL,
    parent_id bigint
);
ALTER TABLE public.tokens ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.tokens_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.told (
    work_id bigint NOT NULL,
    type text NOT NULL
);
CREATE TABLE public.trials (
    task_id bigint NOT NULL,
    experiment_id bigint NOT NULL,
    number integer NOT NULL,
    counted boolean DEFAULT false NOT NULL,
    seen_step double precision DEFAULT '-Infinity'::double precision NOT NULL,
    rung_scores double precision[] DEFAULT '{}'::double precision[] NOT NULL,
    score double precision DEFAULT 'Infinity'::double precision NOT NULL,
    reach double precision DEFAULT 0 NOT NULL,
    failure text
);
CREATE TABLE public.usage_days (
    day date NOT NULL,
    cluster text NOT NULL,
    pool text NOT NULL,
    team text NOT NULL,
    user_name text NOT NULL,
    gpu_hours double precision NOT NULL,
    cpu_hours double precision NOT NULL,
    gpu_hours_measured double precision NOT NULL,
    gpu_hours_used double precision
);
CREATE TABLE public.users (
    name text NOT NULL,
    role text NOT NULL,
    teams text[] NOT NULL,
    issuer text
);
CREATE TABLE public.vouchers (
    user_name text NOT NULL,
    subject text NOT NULL,
    refresh_token bytea,
    given_at timestamp with time zone DEFAULT now() NOT NULL,
    until timestamp with time zone NOT NULL,
    renewing_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL
);
CREATE TABLE public.waits (
    upstream bigint NOT NULL,
    work_id bigint NOT NULL
);
CREATE TABLE public.webhooks (
    id bigint NOT NULL,
    url text NOT NULL,
    secret bytea NOT NULL,
    format text NOT NULL,
    events text[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    last_success_at timestamp with time zone,
    last_error text,
    user_name text
);
ALTER TABLE public.webhooks ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.webhooks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.workdir_parts (
    workdir_id text NOT NULL,
    part integer NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY public.workdir_parts ALTER COLUMN data SET STORAGE EXTERNAL;
CREATE TABLE public.workdirs (
    id text NOT NULL,
    size bigint NOT NULL,
    uploaded_at timestamp with time zone DEFAULT now() NOT NULL,
    user_name text
);
COPY public._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1	initial	2026-12-31 21:53:23.806072+00	t	\\x87834f1e20c09dfa191314fcee2ac8627d2001c1bb0f9191f5a68b7fbb6fe46db2ed116ebdff3ce89b1193cf70087b40	107690781
2	experiments	2026-12-31 21:53:23.806072+00	t	\\xfb3fa134526315d0f96ca39fe63e0caf0420dbcb10df9b8c66eecc3c13134f7bac1ff745b08710906bfee16d12ea92ec	45279661
3	operations	2026-12-31 21:53:23.806072+00	t	\\xd6e26470a009d0c750560dc14f653c6fe59a9e5414b57d7231c69d5eeb25a093dc94d1cc8270ffce07f62b33817ccdbb	23224613
4	dashboard	2026-12-31 21:53:23.806072+00	t	\\x552d438213b0d0d3000541b48b8d5bbb2a905473e7f0c954f601a9025bd033791c01c829ccc776193a44a6e2edce76d0	28588796
5	arrivals	2026-12-31 21:53:23.806072+00	t	\\x40859f3c91f3f85b87cac92add9d25acb64055484efe2898b93103882e30a393c01587f5deaaf516e8e43c1c11b6b569	2422944
6	owners	2026-12-31 21:53:23.806072+00	t	\\xa424cf3b6cb7f066de6c0e61df4114adca815cf1193e74476822cf4d749767bffe0e8720b01d92a72ae7f3cc3c0fb29d	8371913
7	agent	2026-12-31 21:53:23.806072+00	t	\\x38841d10dfc6f0f0b84506d72c3e0e4eea6c4df789b6d286a3bfdc17b35390983f2b5ff663ff1cb0fd7971a316a3ead4	18116163
8	results	2026-12-31 21:53:23.806072+00	t	\\xa890abeca4558bca478ae425448e0559c01225f604e477ff9090e805a740bceb7b261a12bd5c14bd247d7a93d2190558	11354544
9	workflows	2026-12-31 21:53:23.806072+00	t	\\xeba9e89563bd86d5ae71191e13c4c7ed1fad8de7c35df91704e07b3637d17f41e82b5c49df9786526452b3c02cf173a6	17957649
10	launch	2026-12-31 21:53:23.806072+00	t	\\x50a15f193a45ba526d587e9bf4663b5044b9583b5c6bac986d01bc0444262f41fc4d238707f793994c947dbd5eb47d8d	9514911
11	sharing	2026-12-31 21:53:23.806072+00	t	\\xa90ebe152a6e9e32067bb83f0ede3018060c03cf9398f99334b25bcc68f6fcd3d10558d9b60c042cf75f9cf9a7b864d3	19511361
12	self service	2026-12-31 21:53:23.806072+00	t	\\x7ced1b4b7c0a95b6c738492b92ada54b1840c9ddb47bf388cfaeb26afe704af82c3fdb42573618c3dac099fb0d9c8277	42749542
13	clusters	2026-12-31 21:53:23.806072+00	t	\\x908ca44aa5a25a236bf75b9d3990178f99261c621b39c5111a0cad323f1c0b697f33ddb159b6a4551c5d8e7c70a4bdd3	11124550
14	summaries	2026-12-31 21:53:23.806072+00	t	\\xb101ee553c060824e47b736374cb5fd8a11b24a2dbf672dfefc3c542d0e483f0462e4a79f758fc60efb976af3728021e	27011380
\.
COPY public.allocations (id, task_id, attempt, pool, state, nodes, view) FROM stdin;
1	1	1	t10	Running	{node-1}	{"id": 0, "pods": [{"name": "berth-1-1-eea6e4-0-g25j2", "node": "node-1", "rank": 0, "role": "main", "state": "Running", "reason": null, "exit_code": null, "started_at": "2026-12-31T21:53:30Z", "finished_at": null, "last_log_at": null}], "state": "Running", "reason": "Running", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-1-1-eea6e4", "namespace": "t10"}
11	8	1	t10	Pulling	{node-1}	{"id": 0, "pods": [{"name": "berth-8-1-6a2fdb-0-5hxnz", "node": "node-1", "rank": 0, "role": "main", "state": "Pulling", "reason": null, "exit_code": null, "started_at": null, "finished_at": null, "last_log_at": null}], "state": "Pulling", "reason": "MissingInput", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-8-1-6a2fdb", "namespace": "t10"}
10	7	1	t10	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-7-1-423ca8-0-z7p76", "node": "node-1", "rank": 0, "role": "main", "state": "Failed", "reason": "NonZeroExit", "exit_code": 3, "started_at": "2026-12-31T21:53:30Z", "finished_at": "2026-12-31T21:53:32.697538225Z", "last_log_at": null}], "state": "Terminated", "reason": "NonZeroExit", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-7-1-423ca8", "namespace": "t10"}
2	2	1	t10	Terminating	{node-1}	{"id": 0, "pods": [{"name": "berth-2-1-6d30ec-0-4ljbh", "node": "node-1", "rank": 0, "role": "main", "state": "Terminating", "reason": null, "exit_code": null, "started_at": "2026-12-31T21:53:30Z", "finished_at": null, "last_log_at": null}], "state": "Terminating", "reason": "PodsTerminating", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-2-1-6d30ec", "namespace": "t10"}
3	3	1	t10	Terminating	{node-1}	{"id": 0, "pods": [{"name": "berth-3-1-665789-0-9dg5f", "node": "node-1", "rank": 0, "role": "main", "state": "Terminating", "reason": null, "exit_code": null, "started_at": "2026-12-31T21:53:30Z", "finished_at": null, "last_log_at": null}], "state": "Terminating", "reason": "Cancelled", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-3-1-665789", "namespace": "t10"}
9	6	1	t10	Terminated	{node-1,node-1}	{"id": 0, "pods": [{"name": "berth-6-1-5248f4-0-4hkdq", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-31T21:53:32Z", "finished_at": "2026-12-31T21:53:34.759785792Z", "last_log_at": null}, {"name": "berth-6-1-5248f4-1-j5b7g", "node": "node-1", "rank": 1, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-31T21:53:32Z", "finished_at": "2026-12-31T21:53:34.783376201Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-6-1-5248f4", "namespace": "t10"}
6	4	1	t10	Suspended	{node-1}	{"id": 0, "pods": [{"name": "berth-4-1-2ef2a4-0-k7nwx", "node": "node-1", "rank": 0, "role": "main", "state": "Stopped", "reason": "Stopped", "exit_code": 143, "started_at": "2026-12-31T21:53:30Z", "finished_at": "2026-12-31T21:53:34.156739628Z", "last_log_at": null}], "state": "Suspended", "reason": "Suspended", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-4-1-2ef2a4", "namespace": "t10"}
7	5	1	t10	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-5-1-a1ab4a-0-wsr4p", "node": "node-1", "rank": 0, "role": "main", "state": "Stopped", "reason": "Stopped", "exit_code": 143, "started_at": "2026-12-31T21:53:30Z", "finished_at": "2026-12-31T21:53:35.368794822Z", "last_log_at": null}], "state": "Terminated", "reason": "Cancelled", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-5-1-a1ab4a", "namespace": "t10"}
42	7	2	t10	Terminated	{node-2}	{"id": 0, "pods": [{"name": "berth-7-2-44026e-0-xt7rh", "node": "node-2", "rank": 0, "role": "main", "state": "Failed", "reason": "NonZeroExit", "exit_code": 3, "started_at": "2026-12-31T21:53:36Z", "finished_at": "2026-12-31T21:53:38.051948886Z", "last_log_at": null}], "state": "Terminated", "reason": "NonZeroExit", "attempt": 2, "cluster": "local", "task_id": 0, "job_name": "berth-7-2-44026e", "namespace": "t10"}
51	11	1	t10	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-11-1-f3fbdc-0-2cfxx", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-31T21:53:40Z", "finished_at": "2026-12-31T21:53:42.686617936Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-11-1-f3fbdc", "namespace": "t10"}
52	12	1	t10	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-12-1-020a3d-0-nn9rk", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-31T21:53:40Z", "finished_at": "2026-12-31T21:53:42.66717692Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-12-1-020a3d", "namespace": "t10"}
\.
COPY public.approvals (code, user_name, token_id, expires_at) FROM stdin;
\.
COPY public.arrivals (task_id) FROM stdin;
\.
COPY public.audit (id, "time", user_name, action, target, detail, outcome) FROM stdin;
1	2026-12-31 21:53:26.532672+00	admin	pool.put	t10	new	done
2	2026-12-31 21:53:26.901152+00	admin	user.put	researcher	{"role":null,"teams":["vision"]}	done
3	2026-12-31 21:53:27.019774+00	admin	token.create	researcher	never expires	done
4	2026-12-31 21:53:43.145017+00	admin	webhook.create	http://127.0.0.1:9		done
\.
COPY public.cleared (work_id, generation) FROM stdin;
\.
COPY public.deliveries (id, webhook_id, notice, created_at, failures, due_at) FROM stdin;
\.
COPY public.doomed_folders (task_id, submission, name, pool, team, namespace, node, due_at, last_error) FROM stdin;
\.
COPY public.events (id, task_id, "time", attempt, state, reason, message) FROM stdin;
1	1	2026-12-31 21:53:27.073042+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
2	2	2026-12-31 21:53:27.09712+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
3	3	2026-12-31 21:53:27.148514+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
4	1	2026-12-31 21:53:27.154111+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
5	2	2026-12-31 21:53:27.209466+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
6	4	2026-12-31 21:53:27.219406+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
7	5	2026-12-31 21:53:27.219406+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
8	3	2026-12-31 21:53:27.25166+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
9	6	2026-12-31 21:53:27.257485+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
10	7	2026-12-31 21:53:27.257485+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
11	8	2026-12-31 21:53:27.362397+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
12	1	2026-12-31 21:53:27.395958+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
13	2	2026-12-31 21:53:27.395958+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
14	4	2026-12-31 21:53:27.395958+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
15	5	2026-12-31 21:53:27.395958+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
16	3	2026-12-31 21:53:27.427728+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
17	6	2026-12-31 21:53:27.427728+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
18	7	2026-12-31 21:53:27.427728+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
19	8	2026-12-31 21:53:27.50837+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
20	4	2026-12-31 21:53:27.551562+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
21	5	2026-12-31 21:53:27.556306+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
22	7	2026-12-31 21:53:27.557358+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
23	8	2026-12-31 21:53:27.63737+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
24	6	2026-12-31 21:53:27.749698+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
25	2	2026-12-31 21:53:31.636189+00	1	Running	Running	Every rank has started.
26	1	2026-12-31 21:53:31.798036+00	1	Running	Running	Every rank has started.
27	3	2026-12-31 21:53:31.911033+00	1	Running	Running	Every rank has started.
28	4	2026-12-31 21:53:31.949112+00	1	Running	Running	Every rank has started.
29	7	2026-12-31 21:53:31.976485+00	1	Stopping	NonZeroExit	Rank 0 on node-1 exited with code 3.
30	8	2026-12-31 21:53:32.027468+00	1	Starting	MissingInput	Rank 0 on node-1 lacks something that it needs: secret "absent" not found.
31	5	2026-12-31 21:53:32.069814+00	1	Running	Running	Every rank has started.
32	2	2026-12-31 21:53:32.478661+00	1	Pausing	PodsTerminating	The task's pods have up to 1h to end.
33	7	2026-12-31 21:53:32.697538+00	1	Queued	NonZeroExit	Rank 0 on node-1 exited with code 3. It is tried again at 2026-12-31T21:53:34Z.\nIts last lines:\nbad �
34	3	2026-12-31 21:53:32.978138+00	1	Stopping	Cancelled	The task is cancelled, and its pods are ending.
35	4	2026-12-31 21:53:33.523657+00	1	Pausing	PodsTerminating	The task's pods have up to 30s to end.
36	6	2026-12-31 21:53:33.560065+00	1	Stopping	Completed	Every rank exited with code 0.
37	4	2026-12-31 21:53:34.15674+00	1	Paused	Suspended	The task is paused and holds nothing.
38	7	2026-12-31 21:53:34.702102+00	2	Starting	CreatingPods	Kubernetes is making the task's pods.
39	6	2026-12-31 21:53:34.783376+00	1	Succeeded	Completed	Every rank exited with code 0.
40	7	2026-12-31 21:53:34.858839+00	2	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
41	5	2026-12-31 21:53:34.899312+00	1	Stopping	Cancelled	The task is cancelled, and its pods are ending.
42	7	2026-12-31 21:53:34.926676+00	2	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
43	5	2026-12-31 21:53:35.368795+00	1	Cancelled	Cancelled	The task was cancelled.
44	7	2026-12-31 21:53:36.906826+00	2	Stopping	NonZeroExit	Rank 0 on node-2 exited with code 3.
45	7	2026-12-31 21:53:38.051949+00	2	Failed	NonZeroExit	Rank 0 on node-2 exited with code 3.\nIts last lines:\nbad �
46	11	2026-12-31 21:53:38.53095+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
47	12	2026-12-31 21:53:38.53095+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
48	11	2026-12-31 21:53:38.610078+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
49	12	2026-12-31 21:53:38.636913+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
50	11	2026-12-31 21:53:38.819447+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
51	12	2026-12-31 21:53:38.839096+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
52	12	2026-12-31 21:53:41.498285+00	1	Stopping	Completed	Every rank exited with code 0.
53	11	2026-12-31 21:53:41.528903+00	1	Stopping	Completed	Every rank exited with code 0.
54	12	2026-12-31 21:53:42.667177+00	1	Succeeded	Completed	Every rank exited with code 0.
55	11	2026-12-31 21:53:42.686618+00	1	Succeeded	Completed	Every rank exited with code 0.
\.
COPY public.experiments (id, created_at, user_name, pool, spec, checkpoint_of, wish, generation, observed_generation, state, progress, gate, inputs, pruned_generation) FROM stdin;
10	2026-12-31 21:53:38.484912+00	admin	t10	{"name":"train.sh","image":"berth.local/python:1","run":["sh","train.sh"],"workdir":"sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6","replicas":1,"resources":{"gpus":0},"pool":"t10","team":"default","priority":50,"preemptible":true,"grace_period":"30s","max_restarts":0,"hyperparameters":{"lr":{"type":"categorical","vals":[0.1,10000000000.0]}},"searcher":{"name":"grid","metric":"loss","smaller_is_better":true,"max_trials":2,"max_concurrent_trials":16,"seed":1864673248}}	\N	run	1	1	Succeeded	{"cause": {"reason": "Completed", "message": "2 of 2 trials ended, 0 failed."}, "retry": {"left": 0, "last_number": 0, "takes_cancelled": false}, "state": "Succeeded", "counts": {"total": 2, "failed": 0, "paused": 0, "queued": 0, "created": 2, "running": 0, "cancelled": 0, "succeeded": 2, "stopped_early": 0}, "given_up": null, "timed_out": 0, "has_metric": true, "was_paused": false, "finished_at": "2026-12-31T21:53:42.746616421Z", "first_failure": null, "first_failures": 0, "first_max_trials": null, "has_finite_metric": true, "first_failure_quote": null}	\N	\N	0
\.
COPY public.gate_checks (work_id, due_at) FROM stdin;
\.
COPY public.gpu_uses (pod_uid, percent) FROM stdin;
\.
COPY public.holdings (pod_uid, task_id, node, gpus, cpu_millis, since, until, memory_bytes, pool, is_summed) FROM stdin;
27385005-9e78-47bd-a14e-72de2c135761	1	node-1	0	0	2026-12-31 21:53:27.395958+00	\N	0	\N	f
cd073daf-acbe-4cd1-932d-f8485f4384eb	2	node-1	0	0	2026-12-31 21:53:27.395958+00	\N	0	\N	f
1e342e8e-f779-47f8-9d39-f295c7a52c8e	3	node-1	0	0	2026-12-31 21:53:27.427728+00	\N	0	\N	f
46971930-5f1a-4b70-a1f9-aa3a51c8e504	8	node-1	0	0	2026-12-31 21:53:27.63737+00	\N	0	\N	f
3f187d16-12a3-4122-900e-9f2e363c9e9d	7	node-1	0	0	2026-12-31 21:53:27.557358+00	2026-12-31 21:53:32.697538+00	0	\N	f
869bed8c-ef4c-4974-ba23-b04c3c112474	4	node-1	0	0	2026-12-31 21:53:27.551562+00	2026-12-31 21:53:34.15674+00	0	\N	f
0987e82a-5ecc-4a79-9911-e351ce6efe53	6	node-1	0	0	2026-12-31 21:53:27.71238+00	2026-12-31 21:53:34.759786+00	0	\N	f
c07c20b5-9c00-497b-ac1e-c27510a51541	6	node-1	0	0	2026-12-31 21:53:27.749698+00	2026-12-31 21:53:34.783376+00	0	\N	f
9a795f51-4f9f-4f16-a13a-a992e0cf7d48	5	node-1	0	0	2026-12-31 21:53:27.556306+00	2026-12-31 21:53:35.368795+00	0	\N	f
73a8e689-6fd9-498c-b7ba-8679047b8731	7	node-2	0	0	2026-12-31 21:53:34.926676+00	2026-12-31 21:53:38.051949+00	0	\N	f
043b839a-6854-40d2-9797-846cafba31a8	12	node-1	0	0	2026-12-31 21:53:38.839096+00	2026-12-31 21:53:42.667177+00	0	\N	f
cbbe9d74-d093-4e8f-8d18-4d418fe5c446	11	node-1	0	0	2026-12-31 21:53:38.819447+00	2026-12-31 21:53:42.686618+00	0	\N	f
\.
COPY public.idempotency_keys (user_name, key, request_sha256, ids, created_at) FROM stdin;
admin	f2889ce87216e7e1f375091d40c389c4	\\x13d9b400fa5438c53d3a839e2f11eba2bd076001d3be6ff2e609511b25c6d9e4	{10}	2026-12-31 21:53:38.484912+00
\.
COPY public.installation (id, settings_version, secret, private_without_team) FROM stdin;
a2544b2c8e	1	24732ef7-fb05-4d36-a2ff-e31f51d7a23cbd9abce2-d4a9-4599-b6b1-c941b1406d44	t
\.
COPY public.leadership (epoch, holder, expires_at, blindness, is_offered, away) FROM stdin;
1	14:7c27cad43a390529	2026-12-31 21:53:48.348395+00	\N	f	{}
\.
COPY public.log_chunks (id, task_id, attempt, rank, lines, data) FROM stdin;
1	2	1	0	2	\\x18f6753e0880d75f000000066265666f726518f6753e089934640000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
2	1	1	0	2	\\x18f6753e174106a8000000066265666f726518f6753e176a640b0000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
3	3	1	0	2	\\x18f6753e1123f700000000066265666f726518f6753e112428020000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
4	7	1	0	1	\\x18f6753e164336c50000000562616420ff
5	4	1	0	2	\\x18f6753e147fe29e000000066265666f726518f6753e148025720000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
6	5	1	0	2	\\x18f6753e1724e802000000066265666f726518f6753e17251fb40000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
7	6	1	1	1	\\x18f6753e8186fc9600000004646f6e65
8	6	1	0	1	\\x18f6753e83272c4600000004646f6e65
9	7	2	0	1	\\x18f6753f52947e370000000562616420ff
10	12	1	0	1	\\x18f675405f4fd8fe0000002562657274682d6d657472696373207b226c6f7373223a2031303030303030303030302e307d
11	11	1	0	1	\\x18f67540648f7a210000001b62657274682d6d657472696373207b226c6f7373223a20302e317d
\.
COPY public.log_cursors (task_id, pod_name, cursor, last_log_at, source, life, holder, version, is_whole, kept_code, save_stored_at) FROM stdin;
7	berth-7-1-423ca8-0-z7p76	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798754010703319420, "saves": {"last": null, "before": null}, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["bad �"], "is_live_stale": true}	2026-12-31 21:53:30.703018+00	\N	\N	\N	1	t	\N	\N
5	berth-5-1-a1ab4a-0-wsr4p	{"done": true, "live": [], "used": {"cpu": {"sum": 0.014022017012, "seconds": 3.005504253}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.004, "gpu": null, "memory": 585728, "gpu_memory": null}, "kept_at": 1798754013718416326, "first_at": 1798754011712912073, "sampled_at": 1798754013718416326, "peak_memory": 589824}, "count": 1, "nanos": 1798754015062206650, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 21:53:30.717823+00	\N	\N	\N	3	t	\N	\N
6	berth-6-1-5248f4-1-j5b7g	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798754012503132519, "saves": {"last": null, "before": null}, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["done"], "is_live_stale": true}	2026-12-31 21:53:32.502621+00	\N	\N	\N	1	t	\N	\N
3	berth-3-1-665789-0-9dg5f	{"done": false, "live": [], "used": {"cpu": {"sum": 0.040089893661, "seconds": 7.015743027999999}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.006, "gpu": null, "memory": 626688, "gpu_memory": null}, "kept_at": 1798754017603884919, "first_at": 1798754011588141891, "sampled_at": 1798754017603884919, "peak_memory": 630784}, "count": 1, "nanos": 1798754017603884919, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 21:53:30.617096+00	{"uid": "1e342e8e-f779-47f8-9d39-f295c7a52c8e", "name": "berth-3-1-665789-0-9dg5f", "rank": 0, "task": 3, "attempt": 1, "namespace": "t10", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	14:4cb1f598b3bb0019	3	f	\N	\N
7	berth-7-2-44026e-0-xt7rh	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798754016010715031, "saves": {"last": null, "before": null}, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["bad �"], "is_live_stale": true}	2026-12-31 21:53:36.009945+00	\N	\N	\N	1	t	\N	\N
1	berth-1-1-eea6e4-0-g25j2	{"done": false, "live": [], "used": {"cpu": {"sum": 0.036057475865, "seconds": 7.011495173}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.005, "gpu": null, "memory": 598016, "gpu_memory": null}, "kept_at": 1798754017728025132, "first_at": 1798754011716529959, "sampled_at": 1798754017728025132, "peak_memory": 602112}, "count": 1, "nanos": 1798754017728025132, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 21:53:30.722362+00	{"uid": "27385005-9e78-47bd-a14e-72de2c135761", "name": "berth-1-1-eea6e4-0-g25j2", "rank": 0, "task": 1, "attempt": 1, "namespace": "t10", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	14:4cb1f598b3bb0019	3	f	\N	\N
6	berth-6-1-5248f4-0-4hkdq	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798754012530248088, "saves": {"last": null, "before": null}, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["done"], "is_live_stale": true}	2026-12-31 21:53:32.529897+00	\N	\N	\N	1	t	\N	\N
12	berth-12-1-020a3d-0-nn9rk	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798754020518528514, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["berth-metrics {\\"loss\\": 10000000000.0}"], "is_live_stale": true}	2026-12-31 21:53:40.518517+00	\N	\N	\N	1	t	\N	\N
11	berth-11-1-f3fbdc-0-2cfxx	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798754020607236072, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["berth-metrics {\\"loss\\": 0.1}"], "is_live_stale": true}	2026-12-31 21:53:40.606573+00	\N	\N	\N	1	t	\N	\N
4	berth-4-1-2ef2a4-0-k7nwx	{"done": true, "live": [], "used": {"cpu": {"sum": 0.016025368185, "seconds": 3.005073637}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.005, "gpu": null, "memory": 593920, "gpu_memory": null}, "kept_at": 1798754013667254426, "first_at": 1798754011662180789, "sampled_at": 1798754013667254426, "peak_memory": 593920}, "count": 1, "nanos": 1798754013815980348, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 21:53:30.673456+00	\N	\N	\N	3	t	\N	\N
2	berth-2-1-6d30ec-0-4ljbh	{"done": false, "live": [], "used": {"cpu": {"sum": 0.040084643279, "seconds": 7.014886576}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.006, "gpu": null, "memory": 622592, "gpu_memory": null}, "kept_at": 1798754017477812406, "first_at": 1798754011462925830, "sampled_at": 1798754017477812406, "peak_memory": 638976}, "count": 1, "nanos": 1798754017477812406, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 21:53:30.473772+00	{"uid": "cd073daf-acbe-4cd1-932d-f8485f4384eb", "name": "berth-2-1-6d30ec-0-4ljbh", "rank": 0, "task": 2, "attempt": 1, "namespace": "t10", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	14:4cb1f598b3bb0019	3	f	\N	\N
\.
COPY public.log_followers (name, seen_at, is_blind, silences, clusters) FROM stdin;
14:4cb1f598b3bb0019	2026-12-31 21:53:42.843386+00	f	{}	{local}
\.
COPY public.log_readers (task_id, until) FROM stdin;
2	2026-12-31 21:53:47.080266+00
3	2026-12-31 21:53:47.638884+00
4	2026-12-31 21:53:48.068564+00
5	2026-12-31 21:53:49.480381+00
1	2026-12-31 21:53:57.826231+00
\.
COPY public.lost_clusters (name, declaration) FROM stdin;
\.
COPY public.metrics (task_id, name, step, value, "time", attempt) FROM stdin;
2	loss	1	0.5	\N	1
1	loss	1	0.5	\N	1
3	loss	1	0.5	\N	1
4	loss	1	0.5	\N	1
5	loss	1	0.5	\N	1
12	loss	1	10000000000	\N	1
11	loss	1	0.1	\N	1
\.
COPY public.names (name, retired_up_to, issuer, subject, signed_out_at) FROM stdin;
\.
COPY public.news (id, notice) FROM stdin;
\.
COPY public.node_controls (name, control) FROM stdin;
\.
COPY public.notice_defaults (user_name, occasions) FROM stdin;
\.
COPY public.outputs (task_id, log_bytes, metric_points) FROM stdin;
6	32	0
4	185	1
5	185	1
7	34	0
2	249	1
3	249	1
12	49	1
11	39	1
1	249	1
\.
COPY public.pipelines (id, created_at, user_name, name, steps) FROM stdin;
\.
COPY public.pools (name, spec, version) FROM stdin;
t10	{"name": "t10", "limit": {}, "teams": {"none": {"limit": {"gpus": 1}, "weight": 1.0, "secrets": [], "volumes": {}, "guaranteed": {}}}, "closed": false, "job_ttl": "10m", "secrets": ["absent"], "volumes": {}, "defaults": {"image": "berth.local/python:1"}, "topology": [{"name": "rack", "label": "berth.dev/rack"}], "deadlines": {"node_lost": "2m", "image_pull": "5m", "missing_input": "1h", "partial_start": "5m", "unschedulable": "20s"}, "namespace": "t10", "scheduler": "berth", "tolerations": [], "gpu_resource": "nvidia.com/gpu", "helper_image": "berth.local/busybox:1", "node_selector": {"test/nodes": "real"}, "checkpoint_volume": {"hostPath": {"path": "/checkpoints"}}, "resources_per_gpu": {}}	1
\.
COPY public.previews (id, asked_at, question, answer) FROM stdin;
\.
COPY public.removals (work_id, with_folders, began_at) FROM stdin;
\.
COPY public.removed_tasks (id, submission, user_name, team, pool, labels) FROM stdin;
\.
COPY public.reports (kind, key, report) FROM stdin;
cluster	local	{"used": {"gpus": 8, "cpu_millis": 0, "memory_bytes": 0}, "nodes": 4, "version": "v1.34.3", "capacity": {"gpus": 20, "cpu_millis": 102000, "memory_bytes": 1175332237312}, "ready_nodes": 4}
node	node-3	{"name": "node-3", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": [], "state": "Ready", "cluster": "local", "holders": [], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}, "topology": {}, "quarantined_until": null}
node	node-2	{"name": "node-2", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": ["t10"], "state": "Ready", "cluster": "local", "holders": [], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}, "topology": {"rack": "rack-2"}, "quarantined_until": null}
group	1353d2eda19fc594eea072ec	{"reason": "Resources", "message": "It needs 99 GPUs; 8 of 8 are free."}
queue	t10	[9]
head	9	{"pool": "t10", "task": 9, "cause": null, "place": {"position": 1, "no_estimate": "It does not fit the pool's ready nodes, even when they are idle.", "estimated_start": null}}
node	fake-t7-0	{"name": "fake-t7-0", "used": {"gpus": 8, "cpu_millis": 0, "memory_bytes": 0}, "pools": [], "state": "Ready", "cluster": "local", "holders": [], "message": null, "capacity": {"gpus": 8, "cpu_millis": 96000, "memory_bytes": 1099511627776}, "topology": {}, "quarantined_until": null}
node	node-1	{"name": "node-1", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": ["t10"], "state": "Ready", "cluster": "local", "holders": [{"gpus": 0, "pods": 1, "pool": "t10", "team": "vision", "user": "researcher", "task_id": 1}, {"gpus": 0, "pods": 1, "pool": "t10", "team": "vision", "user": "researcher", "task_id": 2}, {"gpus": 0, "pods": 1, "pool": "t10", "team": "vision", "user": "researcher", "task_id": 3}, {"gpus": 0, "pods": 1, "pool": "t10", "team": "vision", "user": "researcher", "task_id": 8}], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}, "topology": {"rack": "rack-1"}, "quarantined_until": null}
pool	t10	{"shapes": [{"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}], "status": {"free": {"gpus": 8, "cpu_millis": 4000, "memory_bytes": 50547073024}, "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "as_of": "2026-12-31T21:53:42Z", "nodes": 2, "stale": false, "teams": {"vision": {"used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "users": {"researcher": {"used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "waiting": 1, "fair_share": {"share": 1.0, "usage": 0.0, "standing": 1}}}, "waiting": 1, "fair_share": {"share": 1.0, "usage": 0.0, "standing": 1}}}, "healthy": true, "running": 4, "waiting": 1, "capacity": {"gpus": 8, "cpu_millis": 4000, "memory_bytes": 50547073024}, "problems": [], "unplaced": 0, "ready_nodes": 2, "largest_node_gpus": 4}, "version": 1}
\.
COPY public.reservations (name, pool, ends_at, reservation) FROM stdin;
\.
COPY public.samples (task_id, rank, "time", cpu, memory, gpu, gpu_memory) FROM stdin;
2	0	2026-12-31 21:53:31.462926+00	0.006	593920	\N	\N
1	0	2026-12-31 21:53:31.71653+00	0.006	585728	\N	\N
3	0	2026-12-31 21:53:31.588142+00	0.006	589824	\N	\N
4	0	2026-12-31 21:53:31.662181+00	0.006	593920	\N	\N
5	0	2026-12-31 21:53:31.712912+00	0.006	581632	\N	\N
2	0	2026-12-31 21:53:33.467602+00	0.005	626688	\N	\N
3	0	2026-12-31 21:53:33.592706+00	0.005	622592	\N	\N
4	0	2026-12-31 21:53:33.667254+00	0.005	593920	\N	\N
5	0	2026-12-31 21:53:33.718416+00	0.004	585728	\N	\N
1	0	2026-12-31 21:53:33.725629+00	0.005	589824	\N	\N
2	0	2026-12-31 21:53:37.477812+00	0.006	622592	\N	\N
3	0	2026-12-31 21:53:37.603885+00	0.006	626688	\N	\N
1	0	2026-12-31 21:53:37.728025+00	0.005	598016	\N	\N
\.
COPY public.seals (task_id) FROM stdin;
\.
COPY public.secrets (user_name, name, value, updated_at) FROM stdin;
\.
COPY public.sessions (sha256, token_id, user_name, identity, created_at, expires_at) FROM stdin;
\.
COPY public.task_blocks (term, block) FROM stdin;
d635622b-2c8f-151c-6b4b-478162259696	0
79d45390-be07-23cd-cc64-049fd66e1476	0
36de6cd9-1038-8d67-762e-eae3f30a6715	0
0fb10bd9-b3a8-da27-b5f3-45e41d0f17b8	0
146c0da9-be31-3a7a-01d7-c9624bfe1b2c	0
375c432a-3ed8-1c67-ba46-8a3fd9dfc241	0
5f07655e-b496-1ab3-d855-58012f482c79	0
66ecf4c8-f635-0627-5a20-1628bb805e50	0
112e6d6d-636b-7ea3-62e6-861183d4c96d	0
ba6860c0-1f7b-e3d4-4352-812d59446a57	0
e65b3ff7-bdf4-66ab-af4e-458255e87177	0
4153f9b8-8e8f-50a0-73b7-550413183287	0
c2349872-df9b-14bd-9490-225f9d9af8ba	0
4ee11473-e68a-cbd2-788f-99ff3ec40355	0
0e668c27-9e4a-82d5-15da-ba8c23854dd8	0
c527835b-70fe-5bed-e3bf-13eca884ee77	0
4d3a30cf-a957-b3c2-1283-2d0d84082920	0
1e441ce0-8a1d-6bee-f6b5-b1dd0f6ef8ec	0
\.
COPY public.tasks (id, created_at, user_name, team, pool, labels, checkpoint_of, spec, wish, generation, observed_generation, state, status, attention, trial, gate, inputs, folder) FROM stdin;
1	2026-12-31 21:53:27.047806+00	researcher	vision	t10	{"project": "demo"}	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t10", "team": "vision", "image": "berth.local/python:1", "labels": {"project": "demo"}, "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Running	{"avoid": [], "phase": {"Running": {"since": "2026-12-31T21:53:31Z", "worry": null}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-1-1-eea6e4", "namespace": "t10"}, "ranks": [{"uid": "27385005-9e78-47bd-a14e-72de2c135761", "exit": null, "lost": false, "name": "berth-1-1-eea6e4-0-g25j2", "node": "node-1", "deleted": false, "over_at": null, "bound_at": "2026-12-31T21:53:27.395958007Z", "disruption": null, "started_at": "2026-12-31T21:53:30Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 171143915405004233, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T21:53:30Z", "transitions": ["2026-12-31T21:53:27.13282635Z", "2026-12-31T21:53:27.073042094Z", "2026-12-31T21:53:31.798035733Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
3	2026-12-31 21:53:27.102352+00	researcher	vision	t10	\N	\N	{"run": "trap '' TERM; echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "trap", "pool": "t10", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "1h", "max_restarts": 0}	cancel	2	2	Stopping	{"avoid": [], "phase": {"Stopping": {"stop": "Cancelled", "since": "2026-12-31T21:53:32.978138301Z"}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-3-1-665789", "namespace": "t10"}, "ranks": [{"uid": "1e342e8e-f779-47f8-9d39-f295c7a52c8e", "exit": null, "lost": false, "name": "berth-3-1-665789-0-9dg5f", "node": "node-1", "deleted": true, "over_at": null, "bound_at": "2026-12-31T21:53:27.427727643Z", "disruption": null, "started_at": "2026-12-31T21:53:30Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 171143915405004233, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "1h"}, "ran_millis": 1978, "started_at": "2026-12-31T21:53:30Z", "transitions": ["2026-12-31T21:53:27.209465843Z", "2026-12-31T21:53:27.148513881Z", "2026-12-31T21:53:32.978138301Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
2	2026-12-31 21:53:27.079964+00	researcher	vision	t10	\N	\N	{"run": "trap '' TERM; echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "trap", "pool": "t10", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "1h", "max_restarts": 0}	pause	2	2	Pausing	{"avoid": [], "phase": {"Stopping": {"stop": {"Paused": {"reason": "Suspended", "message": "The task is paused and holds nothing."}}, "since": "2026-12-31T21:53:32.478660833Z"}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-2-1-6d30ec", "namespace": "t10"}, "ranks": [{"uid": "cd073daf-acbe-4cd1-932d-f8485f4384eb", "exit": null, "lost": false, "name": "berth-2-1-6d30ec-0-4ljbh", "node": "node-1", "deleted": true, "over_at": null, "bound_at": "2026-12-31T21:53:27.395958007Z", "disruption": null, "started_at": "2026-12-31T21:53:30Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 171143915405004233, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "1h"}, "ran_millis": 1478, "started_at": "2026-12-31T21:53:30Z", "transitions": ["2026-12-31T21:53:27.13282635Z", "2026-12-31T21:53:27.097120138Z", "2026-12-31T21:53:32.478660833Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
5	2026-12-31 21:53:27.175898+00	researcher	vision	t10	\N	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t10", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	cancel	2	2	Cancelled	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-31T21:53:35.368794822Z", "cause": {"reason": "Cancelled", "message": "The task was cancelled."}, "state": "Cancelled", "exit_code": null}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-5-1-a1ab4a", "namespace": "t10"}, "ranks": [{"uid": "9a795f51-4f9f-4f16-a13a-a992e0cf7d48", "exit": {"at": "2026-12-31T21:53:35.009420755Z", "code": 143, "ending": "Signalled"}, "lost": false, "name": "berth-5-1-a1ab4a-0-wsr4p", "node": "node-1", "deleted": true, "over_at": "2026-12-31T21:53:35.368794822Z", "bound_at": "2026-12-31T21:53:27.556305597Z", "disruption": null, "started_at": "2026-12-31T21:53:30Z", "finished_at": "2026-12-31T21:53:35Z", "sidecar_failure": null}], "closed": {"reason": "Cancelled", "cleanup": null}, "attempt": 1, "job_ttl": "10m", "template": 171143915405004233, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 3899, "started_at": "2026-12-31T21:53:30Z", "transitions": ["2026-12-31T21:53:27.35388881Z", "2026-12-31T21:53:35.368794822Z", "2026-12-31T21:53:34.899311544Z", null, "2026-12-31T21:53:35.368794822Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
9	2026-12-31 21:53:27.40379+00	researcher	vision	t10	\N	\N	{"run": "x", "name": "x", "pool": "t10", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 99, "resources": {"gpus": 1}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Queued	\N	f	\N	\N	\N	\N
4	2026-12-31 21:53:27.142447+00	researcher	vision	t10	\N	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t10", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	pause	2	2	Paused	{"runs": 1, "avoid": [], "phase": {"Paused": {"cause": {"reason": "Suspended", "message": "The task is paused and holds nothing."}}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-4-1-2ef2a4", "namespace": "t10"}, "ranks": [{"uid": "869bed8c-ef4c-4974-ba23-b04c3c112474", "exit": {"at": "2026-12-31T21:53:33.76155378Z", "code": 143, "ending": "Signalled"}, "lost": false, "name": "berth-4-1-2ef2a4-0-k7nwx", "node": "node-1", "deleted": true, "over_at": "2026-12-31T21:53:34.156739628Z", "bound_at": "2026-12-31T21:53:27.551561842Z", "disruption": null, "started_at": "2026-12-31T21:53:30Z", "finished_at": "2026-12-31T21:53:33Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 171143915405004233, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 2523, "started_at": "2026-12-31T21:53:30Z", "transitions": ["2026-12-31T21:53:27.35388881Z", "2026-12-31T21:53:34.156739628Z", "2026-12-31T21:53:33.523656506Z", "2026-12-31T21:53:34.156739628Z", null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
8	2026-12-31 21:53:27.310597+00	researcher	vision	t10	\N	\N	{"run": "x", "name": "x", "pool": "t10", "team": "vision", "image": "berth.local/python:1", "secrets": {"KEY": "absent/key"}, "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Starting	{"avoid": [], "phase": {"Launching": {"since": "2026-12-31T21:53:27.50836997Z", "progress": {"reason": "MissingInput", "message": "Rank 0 on node-1 lacks something that it needs: secret \\"absent\\" not found."}, "obstacles": [["MissingInput", "2026-12-31T21:53:32.027468394Z"]]}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-8-1-6a2fdb", "namespace": "t10"}, "ranks": [{"uid": "46971930-5f1a-4b70-a1f9-aa3a51c8e504", "exit": null, "lost": false, "name": "berth-8-1-6a2fdb-0-5hxnz", "node": "node-1", "deleted": false, "over_at": null, "bound_at": "2026-12-31T21:53:27.637370118Z", "disruption": null, "started_at": null, "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 171143915405004233, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": null, "transitions": ["2026-12-31T21:53:27.461461601Z", "2026-12-31T21:53:27.362396889Z", null, null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
6	2026-12-31 21:53:27.206192+00	researcher	vision	t10	\N	\N	{"run": ["echo", "done"], "name": "echo", "pool": "t10", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 2, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-31T21:53:34.783376201Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-6-1-5248f4", "namespace": "t10"}, "ranks": [{"uid": "0987e82a-5ecc-4a79-9911-e351ce6efe53", "exit": {"at": "2026-12-31T21:53:32.529886013Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-6-1-5248f4-0-4hkdq", "node": "node-1", "deleted": false, "over_at": "2026-12-31T21:53:34.759785792Z", "bound_at": "2026-12-31T21:53:27.712380251Z", "disruption": null, "started_at": "2026-12-31T21:53:32Z", "finished_at": "2026-12-31T21:53:32Z", "sidecar_failure": null}, {"uid": "c07c20b5-9c00-497b-ac1e-c27510a51541", "exit": {"at": "2026-12-31T21:53:32.502459704Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-6-1-5248f4-1-j5b7g", "node": "node-1", "deleted": false, "over_at": "2026-12-31T21:53:34.783376201Z", "bound_at": "2026-12-31T21:53:27.749698008Z", "disruption": null, "started_at": "2026-12-31T21:53:32Z", "finished_at": "2026-12-31T21:53:32Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": null}, "attempt": 1, "job_ttl": "10m", "template": 171143915405004233, "placement": {"nodes": ["node-1", "node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T21:53:32Z", "transitions": ["2026-12-31T21:53:27.395958007Z", "2026-12-31T21:53:34.783376201Z", null, null, "2026-12-31T21:53:34.783376201Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
7	2026-12-31 21:53:27.226526+00	researcher	vision	t10	\N	\N	{"run": "printf 'bad \\\\377'; exit 3", "name": "printf", "pool": "t10", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 1}	run	1	1	Failed	{"runs": 2, "avoid": ["node-1", "node-2"], "phase": {"Finished": {"at": "2026-12-31T21:53:38.051948886Z", "cause": {"reason": "NonZeroExit", "message": "Rank 0 on node-2 exited with code 3.\\nIts last lines:\\nbad �"}, "state": "Failed", "exit_code": 3}}, "had_job": true, "restarts": 1, "setbacks": 1, "allocation": {"job": {"name": "berth-7-2-44026e", "namespace": "t10"}, "ranks": [{"uid": "73a8e689-6fd9-498c-b7ba-8679047b8731", "exit": {"at": "2026-12-31T21:53:36.010098655Z", "code": 3, "ending": "Exited"}, "lost": false, "name": "berth-7-2-44026e-0-xt7rh", "node": "node-2", "deleted": false, "over_at": "2026-12-31T21:53:38.051948886Z", "bound_at": "2026-12-31T21:53:34.926675557Z", "disruption": null, "started_at": "2026-12-31T21:53:36Z", "finished_at": "2026-12-31T21:53:36Z", "sidecar_failure": null}], "closed": {"reason": "NonZeroExit", "cleanup": null}, "attempt": 2, "job_ttl": "10m", "template": 171143915405004233, "placement": {"nodes": ["node-2"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T21:53:30Z", "transitions": ["2026-12-31T21:53:27.395958007Z", "2026-12-31T21:53:38.051948886Z", null, null, "2026-12-31T21:53:38.051948886Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
12	2026-12-31 21:53:38.489323+00	admin	default	t10	\N	\N	{"run": ["sh", "train.sh"], "name": "train.sh-2", "pool": "t10", "team": "default", "image": "berth.local/python:1", "workdir": "sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-31T21:53:42.66717692Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-12-1-020a3d", "namespace": "t10"}, "ranks": [{"uid": "043b839a-6854-40d2-9797-846cafba31a8", "exit": {"at": "2026-12-31T21:53:40.516474494Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-12-1-020a3d-0-nn9rk", "node": "node-1", "deleted": false, "over_at": "2026-12-31T21:53:42.66717692Z", "bound_at": "2026-12-31T21:53:38.839096147Z", "disruption": null, "started_at": "2026-12-31T21:53:40Z", "finished_at": "2026-12-31T21:53:40Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": "Expire"}, "attempt": 1, "job_ttl": "10m", "template": 171143915405004233, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T21:53:40Z", "transitions": ["2026-12-31T21:53:38.59708551Z", "2026-12-31T21:53:42.66717692Z", null, null, "2026-12-31T21:53:42.66717692Z"], "blocked_tries": 0, "was_preempted": false}	t	{"experiment":10,"hparams":{"lr":10000000000.0},"metric":"loss","pick":"last","time_metric":null}	\N	\N	\N
11	2026-12-31 21:53:38.489323+00	admin	default	t10	\N	\N	{"run": ["sh", "train.sh"], "name": "train.sh-1", "pool": "t10", "team": "default", "image": "berth.local/python:1", "workdir": "sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-31T21:53:42.686617936Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-11-1-f3fbdc", "namespace": "t10"}, "ranks": [{"uid": "cbbe9d74-d093-4e8f-8d18-4d418fe5c446", "exit": {"at": "2026-12-31T21:53:40.606763927Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-11-1-f3fbdc-0-2cfxx", "node": "node-1", "deleted": false, "over_at": "2026-12-31T21:53:42.686617936Z", "bound_at": "2026-12-31T21:53:38.819446708Z", "disruption": null, "started_at": "2026-12-31T21:53:40Z", "finished_at": "2026-12-31T21:53:40Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": "Expire"}, "attempt": 1, "job_ttl": "10m", "template": 171143915405004233, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T21:53:40Z", "transitions": ["2026-12-31T21:53:38.566336229Z", "2026-12-31T21:53:42.686617936Z", null, null, "2026-12-31T21:53:42.686617936Z"], "blocked_tries": 0, "was_preempted": false}	t	{"experiment":10,"hparams":{"lr":0.1},"metric":"loss","pick":"last","time_metric":null}	\N	\N	\N
\.
COPY public.tokens (id, user_name, sha256, created_at, expires_at, configured, label, is_own, parent_id) FROM stdin;
1	admin	\\x901d2530ff01176e7fc4a669cc3f8e59f3f8488c24fc2a202b68dec87a299ed1	2026-12-31 21:53:24.316961+00	\N	t	\N	f	\N
2	researcher	\\x6a2ea538c73be649c9593fad051497bcf7ac629d14137f0ef234ed02cb1fe7c3	2026-12-31 21:53:27.022674+00	\N	f	\N	f	\N
\.
COPY public.told (work_id, type) FROM stdin;
\.
COPY public.trials (task_id, experiment_id, number, counted, seen_step, rung_scores, score, reach, failure) FROM stdin;
11	10	1	t	1	{}	0.1	0	\N
12	10	2	t	1	{}	10000000000	0	\N
\.
COPY public.usage_days (day, cluster, pool, team, user_name, gpu_hours, cpu_hours, gpu_hours_measured, gpu_hours_used) FROM stdin;
\.
COPY public.users (name, role, teams, issuer) FROM stdin;
admin	admin	{}	\N
researcher	user	{vision}	\N
\.
COPY public.vouchers (user_name, subject, refresh_token, given_at, until, renewing_until) FROM stdin;
\.
COPY public.waits (upstream, work_id) FROM stdin;
\.
COPY public.webhooks (id, url, secret, format, events, created_at, last_success_at, last_error, user_name) FROM stdin;
1	http://127.0.0.1:9/hook	\\x1ee33718f88680c1cc484159043b4fa10c725615f6276381488ac44809e2b4b7	json	{node.quarantined}	2026-12-31 21:53:43.150038+00	\N	\N	\N
\.
COPY public.workdir_parts (workdir_id, part, data) FROM stdin;
sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6	0	\\x1f8b08000000000004ffed923f0bc23010c5f3514270b55c6cfe80a320747090e25828b50452500b499cc4ef6e8274b07b44e91d811792907bfcde15247f412c2d258992d65cdf671aca7223b80248f70ab82432bf3542ee3e748ed26fb4fac51ec175c3adf036a73788a58448b9c61dcc1520cd86fec85f0b1edfe53435fdbdf0fc4d6f477a362ed8f5d50437f49eb247c32ea3f70ddbd2d56e5f9faab63ab687fac92666a8480009200124f0f7045eda25d5ef000a0000
\.
COPY public.workdirs (id, size, uploaded_at, user_name) FROM stdin;
sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6	184	2026-12-31 21:53:39.503098+00	admin
\.
SELECT pg_catalog.setval('public.allocations_id_seq', 60, true);
SELECT pg_catalog.setval('public.audit_id_seq', 4, true);
SELECT pg_catalog.setval('public.deliveries_id_seq', 1, false);
SELECT pg_catalog.setval('public.events_id_seq', 55, true);
SELECT pg_catalog.setval('public.log_chunks_id_seq', 11, true);
SELECT pg_catalog.setval('public.news_id_seq', 1, false);
SELECT pg_catalog.setval('public.previews_id_seq', 1, false);
SELECT pg_catalog.setval('public.tokens_id_seq', 2, true);
SELECT pg_catalog.setval('public.webhooks_id_seq', 1, true);
SELECT pg_catalog.setval('public.work_ids', 12, true);
ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.allocations
    ADD CONSTRAINT allocations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.allocations
    ADD CONSTRAINT allocations_task_id_attempt_key UNIQUE (task_id, attempt);
ALTER TABLE ONLY public.approvals
    ADD CONSTRAINT approvals_pkey PRIMARY KEY (code);
ALTER TABLE ONLY public.arrivals
    ADD CONSTRAINT arrivals_pkey PRIMARY KEY (task_id);
ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.cleared
    ADD CONSTRAINT cleared_pkey PRIMARY KEY (work_id);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.doomed_folders
    ADD CONSTRAINT doomed_folders_pkey PRIMARY KEY (task_id);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (task_id, id);
ALTER TABLE ONLY public.experiments
    ADD CONSTRAINT experiments_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.gate_checks
    ADD CONSTRAINT gate_checks_pkey PRIMARY KEY (work_id);
ALTER TABLE ONLY public.gpu_uses
    ADD CONSTRAINT gpu_uses_pkey PRIMARY KEY (pod_uid);
ALTER TABLE ONLY public.holdings
    ADD CONSTRAINT holdings_pkey PRIMARY KEY (pod_uid);
ALTER TABLE ONLY public.idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (user_name, key);
ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.leadership
    ADD CONSTRAINT leadership_pkey PRIMARY KEY (epoch);
ALTER TABLE ONLY public.log_chunks
    ADD CONSTRAINT log_chunks_pkey PRIMARY KEY (task_id, id);
ALTER TABLE ONLY public.log_cursors
    ADD CONSTRAINT log_cursors_pkey PRIMARY KEY (task_id, pod_name);
ALTER TABLE ONLY public.log_followers
    ADD CONSTRAINT log_followers_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.log_readers
    ADD CONSTRAINT log_readers_pkey PRIMARY KEY (task_id);
ALTER TABLE ONLY public.lost_clusters
    ADD CONSTRAINT lost_clusters_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.metrics
    ADD CONSTRAINT metrics_pkey PRIMARY KEY (task_id, name, step);
ALTER TABLE ONLY public.names
    ADD CONSTRAINT names_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.news
    ADD CONSTRAINT news_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.node_controls
    ADD CONSTRAINT node_controls_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.notice_defaults
    ADD CONSTRAINT notice_defaults_pkey PRIMARY KEY (user_name);
ALTER TABLE ONLY public.outputs
    ADD CONSTRAINT outputs_pkey PRIMARY KEY (task_id);
ALTER TABLE ONLY public.pipelines
    ADD CONSTRAINT pipelines_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pools
    ADD CONSTRAINT pools_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.previews
    ADD CONSTRAINT previews_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.removals
    ADD CONSTRAINT removals_pkey PRIMARY KEY (work_id);
ALTER TABLE ONLY public.removed_tasks
    ADD CONSTRAINT removed_tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.reports
    ADD CONSTRAINT reports_pkey PRIMARY KEY (kind, key);
ALTER TABLE ONLY public.reservations
    ADD CONSTRAINT reservations_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.samples
    ADD CONSTRAINT samples_pkey PRIMARY KEY (task_id, rank, "time");
ALTER TABLE ONLY public.seals
    ADD CONSTRAINT seals_pkey PRIMARY KEY (task_id);
ALTER TABLE ONLY public.secrets
    ADD CONSTRAINT secrets_pkey PRIMARY KEY (user_name, name);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (sha256);
ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_sha256_key UNIQUE (sha256);
ALTER TABLE ONLY public.told
    ADD CONSTRAINT told_pkey PRIMARY KEY (work_id, type);
ALTER TABLE ONLY public.trials
    ADD CONSTRAINT trials_experiment_id_number_key UNIQUE (experiment_id, number);
ALTER TABLE ONLY public.trials
    ADD CONSTRAINT trials_pkey PRIMARY KEY (task_id);
ALTER TABLE ONLY public.usage_days
    ADD CONSTRAINT usage_days_pkey PRIMARY KEY (day, cluster, pool, team, user_name);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.vouchers
    ADD CONSTRAINT vouchers_pkey PRIMARY KEY (user_name);
ALTER TABLE ONLY public.waits
    ADD CONSTRAINT waits_pkey PRIMARY KEY (upstream, work_id);
ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.workdir_parts
    ADD CONSTRAINT workdir_parts_pkey PRIMARY KEY (workdir_id, part);
ALTER TABLE ONLY public.workdirs
    ADD CONSTRAINT workdirs_pkey PRIMARY KEY (id);
CREATE UNIQUE INDEX allocations_live ON public.allocations USING btree (id) WHERE (state <> 'Terminated'::text);
CREATE INDEX deliveries_due ON public.deliveries USING btree (webhook_id, due_at, id);
CREATE INDEX deliveries_in_order ON public.deliveries USING btree (webhook_id, failures, due_at, id);
CREATE INDEX doomed_folders_due ON public.doomed_folders USING btree (due_at);
CREATE INDEX events_in_order ON public.events USING btree (id);
CREATE INDEX experiments_to_prune ON public.experiments USING btree (id) WHERE (((spec #>> '{searcher,keep_checkpoints}'::text[]) IS NOT NULL) AND (pruned_generation < generation));
CREATE INDEX experiments_unfinished ON public.experiments USING btree (id) WHERE (state <> ALL (ARRAY['Succeeded'::text, 'Failed'::text, 'Cancelled'::text]));
CREATE INDEX gate_checks_due ON public.gate_checks USING btree (due_at, work_id);
CREATE INDEX holdings_by_end ON public.holdings USING btree (COALESCE(until, 'infinity'::timestamp with time zone));
CREATE INDEX holdings_by_task ON public.holdings USING btree (task_id);
CREATE INDEX holdings_unsummed ON public.holdings USING btree (COALESCE(until, 'infinity'::timestamp with time zone)) WHERE (NOT is_summed);
CREATE INDEX log_chunks_by_rank ON public.log_chunks USING btree (task_id, rank, id);
CREATE INDEX log_cursors_followed ON public.log_cursors USING btree (is_whole, holder) WHERE (source IS NOT NULL);
CREATE INDEX log_cursors_kept ON public.log_cursors USING btree (task_id) WHERE ((source IS NOT NULL) AND (kept_code IS NOT NULL));
CREATE INDEX log_cursors_saved ON public.log_cursors USING btree (save_stored_at) WHERE ((source IS NOT NULL) AND (save_stored_at IS NOT NULL));
CREATE INDEX metrics_by_attempt ON public.metrics USING btree (task_id, name, attempt, step);
CREATE INDEX pipelines_by_step ON public.pipelines USING gin (steps jsonb_path_ops);
CREATE INDEX sessions_by_user ON public.sessions USING btree (user_name, created_at);
CREATE INDEX task_blocks_by_term ON public.task_blocks USING btree (term, block);
CREATE INDEX tasks_attended ON public.tasks USING btree (id) WHERE attention;
CREATE INDEX tasks_by_experiment ON public.tasks USING btree ((((trial ->> 'experiment'::text))::bigint), id) WHERE (trial IS NOT NULL);
CREATE INDEX tasks_by_pool ON public.tasks USING btree (pool, id);
CREATE INDEX tasks_by_shared_folder ON public.tasks USING btree (checkpoint_of) WHERE (checkpoint_of IS NOT NULL);
CREATE INDEX tasks_by_state ON public.tasks USING btree (state, id);
CREATE INDEX tasks_by_team ON public.tasks USING btree (team, id);
CREATE INDEX tasks_by_user ON public.tasks USING btree (user_name, id);
CREATE INDEX tasks_by_workdir ON public.tasks USING btree (((spec ->> 'workdir'::text))) WHERE (((spec ->> 'workdir'::text) IS NOT NULL) AND (state <> ALL (ARRAY['Succeeded'::text, 'Failed'::text, 'Cancelled'::text])));
CREATE INDEX tasks_naming_others ON public.tasks USING btree (id) WHERE ((spec ?| '{after,inputs}'::text[]) AND (state <> ALL (ARRAY['Succeeded'::text, 'Failed'::text, 'Cancelled'::text])));
CREATE INDEX tasks_unobserved ON public.tasks USING btree (id) WHERE (generation > observed_generation);
CREATE INDEX tasks_waiting_by_user ON public.tasks USING btree (user_name) WHERE (state = ANY (ARRAY['Queued'::text, 'Paused'::text]));
CREATE INDEX trials_by_rank ON public.trials USING btree (experiment_id, ((score = 'Infinity'::double precision)), reach DESC, score, number);
CREATE INDEX trials_failed ON public.trials USING btree (experiment_id, number) WHERE (failure IS NOT NULL);
CREATE INDEX trials_uncounted ON public.trials USING btree (experiment_id) WHERE (NOT counted);
CREATE INDEX waits_by_work ON public.waits USING btree (work_id);
CREATE UNIQUE INDEX webhooks_of_users ON public.webhooks USING btree (user_name, format);
CREATE INDEX workdirs_by_user ON public.workdirs USING btree (user_name);
CREATE TRIGGER changed_terms AFTER UPDATE OF labels, spec ON public.tasks FOR EACH ROW WHEN (((new.labels IS DISTINCT FROM old.labels) OR ((new.spec ->> 'name'::text) IS DISTINCT FROM (old.spec ->> 'name'::text)))) EXECUTE FUNCTION public.note_terms_of_changed_task();
CREATE TRIGGER new_terms AFTER INSERT ON public.tasks REFERENCING NEW TABLE AS new_tasks FOR EACH STATEMENT EXECUTE FUNCTION public.note_terms_of_new_tasks();
ALTER TABLE ONLY public.approvals
    ADD CONSTRAINT approvals_token_id_fkey FOREIGN KEY (token_id) REFERENCES public.tokens(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.approvals
    ADD CONSTRAINT approvals_user_name_fkey FOREIGN KEY (user_name) REFERENCES public.users(name) ON DELETE CASCADE;
ALTER TABLE ONLY public.reservations
    ADD CONSTRAINT reservations_pool_fkey FOREIGN KEY (pool) REFERENCES public.pools(name) ON DELETE CASCADE;
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_token_id_fkey FOREIGN KEY (token_id) REFERENCES public.tokens(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_parent_id_fkey FOREIGN KEY (parent_id) REFERENCES public.tokens(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_user_name_fkey FOREIGN KEY (user_name) REFERENCES public.users(name) ON DELETE CASCADE;
ALTER TABLE ONLY public.vouchers
    ADD CONSTRAINT vouchers_user_name_fkey FOREIGN KEY (user_name) REFERENCES public.users(name) ON DELETE CASCADE;
ALTER TABLE ONLY public.workdir_parts
    ADD CONSTRAINT workdir_parts_workdir_id_fkey FOREIGN KEY (workdir_id) REFERENCES public.workdirs(id) ON DELETE CASCADE;
