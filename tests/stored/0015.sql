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
    SELECT 'name:' || substr(name, place, letters)
    FROM generate_series(1, 3) AS letters, generate_series(1, length(name) - letters + 1) AS place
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
1	initial	2027-01-01 03:02:29.225053+00	t	\\x87834f1e20c09dfa191314fcee2ac8627d2001c1bb0f9191f5a68b7fbb6fe46db2ed116ebdff3ce89b1193cf70087b40	27462123
2	experiments	2027-01-01 03:02:29.225053+00	t	\\xfb3fa134526315d0f96ca39fe63e0caf0420dbcb10df9b8c66eecc3c13134f7bac1ff745b08710906bfee16d12ea92ec	7004838
3	operations	2027-01-01 03:02:29.225053+00	t	\\xd6e26470a009d0c750560dc14f653c6fe59a9e5414b57d7231c69d5eeb25a093dc94d1cc8270ffce07f62b33817ccdbb	4541721
4	dashboard	2027-01-01 03:02:29.225053+00	t	\\x552d438213b0d0d3000541b48b8d5bbb2a905473e7f0c954f601a9025bd033791c01c829ccc776193a44a6e2edce76d0	6830365
5	arrivals	2027-01-01 03:02:29.225053+00	t	\\x40859f3c91f3f85b87cac92add9d25acb64055484efe2898b93103882e30a393c01587f5deaaf516e8e43c1c11b6b569	1038385
6	owners	2027-01-01 03:02:29.225053+00	t	\\xa424cf3b6cb7f066de6c0e61df4114adca815cf1193e74476822cf4d749767bffe0e8720b01d92a72ae7f3cc3c0fb29d	3226227
7	agent	2027-01-01 03:02:29.225053+00	t	\\x38841d10dfc6f0f0b84506d72c3e0e4eea6c4df789b6d286a3bfdc17b35390983f2b5ff663ff1cb0fd7971a316a3ead4	3609183
8	results	2027-01-01 03:02:29.225053+00	t	\\xa890abeca4558bca478ae425448e0559c01225f604e477ff9090e805a740bceb7b261a12bd5c14bd247d7a93d2190558	3393982
9	workflows	2027-01-01 03:02:29.225053+00	t	\\xeba9e89563bd86d5ae71191e13c4c7ed1fad8de7c35df91704e07b3637d17f41e82b5c49df9786526452b3c02cf173a6	4645374
10	launch	2027-01-01 03:02:29.225053+00	t	\\x50a15f193a45ba526d587e9bf4663b5044b9583b5c6bac986d01bc0444262f41fc4d238707f793994c947dbd5eb47d8d	2014254
11	sharing	2027-01-01 03:02:29.225053+00	t	\\xa90ebe152a6e9e32067bb83f0ede3018060c03cf9398f99334b25bcc68f6fcd3d10558d9b60c042cf75f9cf9a7b864d3	3505396
12	self service	2027-01-01 03:02:29.225053+00	t	\\x7ced1b4b7c0a95b6c738492b92ada54b1840c9ddb47bf388cfaeb26afe704af82c3fdb42573618c3dac099fb0d9c8277	15341679
13	clusters	2027-01-01 03:02:29.225053+00	t	\\x908ca44aa5a25a236bf75b9d3990178f99261c621b39c5111a0cad323f1c0b697f33ddb159b6a4551c5d8e7c70a4bdd3	1893838
14	summaries	2027-01-01 03:02:29.225053+00	t	\\xb101ee553c060824e47b736374cb5fd8a11b24a2dbf672dfefc3c542d0e483f0462e4a79f758fc60efb976af3728021e	6598085
15	filters	2027-01-01 03:02:29.225053+00	t	\\x4c6b65a5c4ad06fc20f2bfcb01cb1ad95c6767a5a8eb457f0c525d4508dc41a215e38ea6f4071466f8a6a41ac096b1c8	5320035
\.
COPY public.allocations (id, task_id, attempt, pool, state, nodes, view) FROM stdin;
1	1	1	t2	Running	{node-1}	{"id": 0, "pods": [{"name": "berth-1-1-f50864-0-zj7gg", "node": "node-1", "rank": 0, "role": "main", "state": "Running", "reason": null, "exit_code": null, "started_at": "2027-01-01T03:02:34Z", "finished_at": null, "last_log_at": null}], "state": "Running", "reason": "Running", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-1-1-f50864", "namespace": "t2"}
12	8	1	t2	Pulling	{node-1}	{"id": 0, "pods": [{"name": "berth-8-1-804330-0-rh6mn", "node": "node-1", "rank": 0, "role": "main", "state": "Pulling", "reason": null, "exit_code": null, "started_at": null, "finished_at": null, "last_log_at": null}], "state": "Pulling", "reason": "MissingInput", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-8-1-804330", "namespace": "t2"}
2	2	1	t2	Terminating	{node-1}	{"id": 0, "pods": [{"name": "berth-2-1-cd848a-0-dz88q", "node": "node-1", "rank": 0, "role": "main", "state": "Terminating", "reason": null, "exit_code": null, "started_at": "2027-01-01T03:02:34Z", "finished_at": null, "last_log_at": null}], "state": "Terminating", "reason": "PodsTerminating", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-2-1-cd848a", "namespace": "t2"}
3	3	1	t2	Terminating	{node-1}	{"id": 0, "pods": [{"name": "berth-3-1-e1686f-0-h6ssz", "node": "node-1", "rank": 0, "role": "main", "state": "Terminating", "reason": null, "exit_code": null, "started_at": "2027-01-01T03:02:34Z", "finished_at": null, "last_log_at": null}], "state": "Terminating", "reason": "Cancelled", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-3-1-e1686f", "namespace": "t2"}
11	7	1	t2	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-7-1-1d9bbe-0-d7ps4", "node": "node-1", "rank": 0, "role": "main", "state": "Failed", "reason": "NonZeroExit", "exit_code": 3, "started_at": "2027-01-01T03:02:34Z", "finished_at": "2027-01-01T03:02:36.163640069Z", "last_log_at": null}], "state": "Terminated", "reason": "NonZeroExit", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-7-1-1d9bbe", "namespace": "t2"}
5	4	1	t2	Suspended	{node-1}	{"id": 0, "pods": [{"name": "berth-4-1-a50fe7-0-bp2rg", "node": "node-1", "rank": 0, "role": "main", "state": "Stopped", "reason": "Stopped", "exit_code": 143, "started_at": "2027-01-01T03:02:33Z", "finished_at": "2027-01-01T03:02:36.668942368Z", "last_log_at": null}], "state": "Suspended", "reason": "Suspended", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-4-1-a50fe7", "namespace": "t2"}
10	6	1	t2	Terminated	{node-1,node-1}	{"id": 0, "pods": [{"name": "berth-6-1-d33f6e-0-5qhmd", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2027-01-01T03:02:35Z", "finished_at": "2027-01-01T03:02:37.188060133Z", "last_log_at": null}, {"name": "berth-6-1-d33f6e-1-pl8tf", "node": "node-1", "rank": 1, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2027-01-01T03:02:35Z", "finished_at": "2027-01-01T03:02:37.146986408Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-6-1-d33f6e", "namespace": "t2"}
9	5	1	t2	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-5-1-957f26-0-t6t89", "node": "node-1", "rank": 0, "role": "main", "state": "Stopped", "reason": "Stopped", "exit_code": 143, "started_at": "2027-01-01T03:02:34Z", "finished_at": "2027-01-01T03:02:37.317192085Z", "last_log_at": null}], "state": "Terminated", "reason": "Cancelled", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-5-1-957f26", "namespace": "t2"}
46	7	2	t2	Terminated	{node-2}	{"id": 0, "pods": [{"name": "berth-7-2-943f42-0-8tcgr", "node": "node-2", "rank": 0, "role": "main", "state": "Failed", "reason": "NonZeroExit", "exit_code": 3, "started_at": "2027-01-01T03:02:39Z", "finished_at": "2027-01-01T03:02:41.421167575Z", "last_log_at": null}], "state": "Terminated", "reason": "NonZeroExit", "attempt": 2, "cluster": "local", "task_id": 0, "job_name": "berth-7-2-943f42", "namespace": "t2"}
51	11	1	t2	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-11-1-ad5329-0-vfj92", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2027-01-01T03:02:43Z", "finished_at": "2027-01-01T03:02:45.152210521Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-11-1-ad5329", "namespace": "t2"}
52	12	1	t2	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-12-1-08a531-0-mmm5h", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2027-01-01T03:02:43Z", "finished_at": "2027-01-01T03:02:45.13445899Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "cluster": "local", "task_id": 0, "job_name": "berth-12-1-08a531", "namespace": "t2"}
\.
COPY public.approvals (code, user_name, token_id, expires_at) FROM stdin;
\.
COPY public.arrivals (task_id) FROM stdin;
\.
COPY public.audit (id, "time", user_name, action, target, detail, outcome) FROM stdin;
1	2027-01-01 03:02:30.207099+00	admin	pool.put	t2	new	done
2	2027-01-01 03:02:30.951357+00	admin	user.put	researcher	{"role":null,"teams":["vision"]}	done
3	2027-01-01 03:02:31.060922+00	admin	token.create	researcher	never expires	done
4	2027-01-01 03:02:45.669687+00	admin	webhook.create	http://127.0.0.1:9		done
\.
COPY public.cleared (work_id, generation) FROM stdin;
\.
COPY public.deliveries (id, webhook_id, notice, created_at, failures, due_at) FROM stdin;
\.
COPY public.doomed_folders (task_id, submission, name, pool, team, namespace, node, due_at, last_error) FROM stdin;
\.
COPY public.events (id, task_id, "time", attempt, state, reason, message) FROM stdin;
1	1	2027-01-01 03:02:31.080319+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
2	2	2027-01-01 03:02:31.107129+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
3	3	2027-01-01 03:02:31.107129+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
4	1	2027-01-01 03:02:31.114015+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
5	4	2027-01-01 03:02:31.134267+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
6	1	2027-01-01 03:02:31.296222+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
7	2	2027-01-01 03:02:31.296222+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
8	3	2027-01-01 03:02:31.296222+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
9	5	2027-01-01 03:02:31.299348+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
10	6	2027-01-01 03:02:31.299348+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
11	7	2027-01-01 03:02:31.299348+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
12	8	2027-01-01 03:02:31.299348+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
13	4	2027-01-01 03:02:31.591343+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
14	2	2027-01-01 03:02:31.667235+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
15	3	2027-01-01 03:02:31.667235+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
16	5	2027-01-01 03:02:31.667235+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
17	7	2027-01-01 03:02:31.667235+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
18	8	2027-01-01 03:02:31.667235+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
19	6	2027-01-01 03:02:31.815964+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
20	4	2027-01-01 03:02:31.943724+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
21	7	2027-01-01 03:02:31.988184+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
22	5	2027-01-01 03:02:31.991113+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
23	8	2027-01-01 03:02:31.995806+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
24	6	2027-01-01 03:02:32.219829+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
25	4	2027-01-01 03:02:33.940009+00	1	Running	Running	Every rank has started.
26	5	2027-01-01 03:02:34.9962+00	1	Running	Running	Every rank has started.
27	3	2027-01-01 03:02:35.028863+00	1	Running	Running	Every rank has started.
28	7	2027-01-01 03:02:35.073411+00	1	Stopping	NonZeroExit	Rank 0 on node-1 exited with code 3.
29	1	2027-01-01 03:02:35.089095+00	1	Running	Running	Every rank has started.
30	8	2027-01-01 03:02:35.100001+00	1	Starting	MissingInput	Rank 0 on node-1 lacks something that it needs: secret "absent" not found.
31	2	2027-01-01 03:02:35.144765+00	1	Running	Running	Every rank has started.
32	2	2027-01-01 03:02:35.805807+00	1	Pausing	PodsTerminating	The task's pods have up to 1h to end.
33	6	2027-01-01 03:02:36.100621+00	1	Stopping	Completed	Every rank exited with code 0.
34	3	2027-01-01 03:02:36.15326+00	1	Stopping	Cancelled	The task is cancelled, and its pods are ending.
35	7	2027-01-01 03:02:36.16364+00	1	Queued	NonZeroExit	Rank 0 on node-1 exited with code 3. It is tried again at 2027-01-01T03:02:38Z.\nIts last lines:\nbad �
36	4	2027-01-01 03:02:36.486864+00	1	Pausing	PodsTerminating	The task's pods have up to 30s to end.
37	4	2027-01-01 03:02:36.668942+00	1	Paused	Suspended	The task is paused and holds nothing.
38	5	2027-01-01 03:02:37.126146+00	1	Stopping	Cancelled	The task is cancelled, and its pods are ending.
39	6	2027-01-01 03:02:37.18806+00	1	Succeeded	Completed	Every rank exited with code 0.
40	5	2027-01-01 03:02:37.317192+00	1	Cancelled	Cancelled	The task was cancelled.
41	7	2027-01-01 03:02:38.164479+00	2	Starting	CreatingPods	Kubernetes is making the task's pods.
42	7	2027-01-01 03:02:38.17851+00	2	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
43	7	2027-01-01 03:02:38.199109+00	2	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
44	7	2027-01-01 03:02:40.351059+00	2	Stopping	NonZeroExit	Rank 0 on node-2 exited with code 3.
45	7	2027-01-01 03:02:41.421168+00	2	Failed	NonZeroExit	Rank 0 on node-2 exited with code 3.\nIts last lines:\nbad �
46	11	2027-01-01 03:02:41.737921+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
47	12	2027-01-01 03:02:41.737921+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
48	11	2027-01-01 03:02:41.760111+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
49	12	2027-01-01 03:02:41.767927+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
50	12	2027-01-01 03:02:41.783361+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
51	11	2027-01-01 03:02:41.796074+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
52	11	2027-01-01 03:02:44.065465+00	1	Stopping	Completed	Every rank exited with code 0.
53	12	2027-01-01 03:02:44.072932+00	1	Stopping	Completed	Every rank exited with code 0.
54	12	2027-01-01 03:02:45.134459+00	1	Succeeded	Completed	Every rank exited with code 0.
55	11	2027-01-01 03:02:45.152211+00	1	Succeeded	Completed	Every rank exited with code 0.
\.
COPY public.experiments (id, created_at, user_name, pool, spec, checkpoint_of, wish, generation, observed_generation, state, progress, gate, inputs, pruned_generation) FROM stdin;
10	2027-01-01 03:02:41.725256+00	admin	t2	{"name":"train.sh","image":"berth.local/python:1","run":["sh","train.sh"],"workdir":"sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6","replicas":1,"resources":{"gpus":0},"pool":"t2","team":"default","priority":50,"preemptible":true,"grace_period":"30s","max_restarts":0,"hyperparameters":{"lr":{"type":"categorical","vals":[0.1,10000000000.0]}},"searcher":{"name":"grid","metric":"loss","smaller_is_better":true,"max_trials":2,"max_concurrent_trials":16,"seed":3767393024}}	\N	run	1	1	Succeeded	{"cause": {"reason": "Completed", "message": "2 of 2 trials ended, 0 failed."}, "retry": {"left": 0, "last_number": 0, "takes_cancelled": false}, "state": "Succeeded", "counts": {"total": 2, "failed": 0, "paused": 0, "queued": 0, "created": 2, "running": 0, "cancelled": 0, "succeeded": 2, "stopped_early": 0}, "given_up": null, "timed_out": 0, "has_metric": true, "was_paused": false, "finished_at": "2027-01-01T03:02:45.191962096Z", "first_failure": null, "first_failures": 0, "first_max_trials": null, "has_finite_metric": true, "first_failure_quote": null}	\N	\N	0
\.
COPY public.gate_checks (work_id, due_at) FROM stdin;
\.
COPY public.gpu_uses (pod_uid, percent) FROM stdin;
\.
COPY public.holdings (pod_uid, task_id, node, gpus, cpu_millis, since, until, memory_bytes, pool, is_summed) FROM stdin;
e305ad23-7956-4bea-8b36-2e9ccc6502c0	1	node-1	0	0	2027-01-01 03:02:31.296222+00	\N	0	\N	f
2ef68615-b2ef-4bb8-a215-0fc458cf1a16	2	node-1	0	0	2027-01-01 03:02:31.667235+00	\N	0	\N	f
a7b383ba-e1e7-4e7e-95ce-7563f47860b7	3	node-1	0	0	2027-01-01 03:02:31.667235+00	\N	0	\N	f
92e0449a-04b6-4740-bb6d-38542b0fa3ed	8	node-1	0	0	2027-01-01 03:02:31.995806+00	\N	0	\N	f
d0e75c4d-dd4b-48de-baed-a809a57a7821	7	node-1	0	0	2027-01-01 03:02:31.988184+00	2027-01-01 03:02:36.16364+00	0	\N	f
797d245e-50e1-43b9-bd99-31185ebadd86	4	node-1	0	0	2027-01-01 03:02:31.943724+00	2027-01-01 03:02:36.668942+00	0	\N	f
27c520f2-fe7f-4844-9e38-f8b9b86c3788	6	node-1	0	0	2027-01-01 03:02:32.207176+00	2027-01-01 03:02:37.18806+00	0	\N	f
9e9741ae-0e3f-46ad-ba7e-bd4a12ab21c6	6	node-1	0	0	2027-01-01 03:02:32.219829+00	2027-01-01 03:02:37.146986+00	0	\N	f
c433fc89-170d-4c62-827d-c8591ad654e6	5	node-1	0	0	2027-01-01 03:02:31.991113+00	2027-01-01 03:02:37.317192+00	0	\N	f
f69a0cf5-8796-4646-90f0-bc678707bb83	7	node-2	0	0	2027-01-01 03:02:38.199109+00	2027-01-01 03:02:41.421168+00	0	\N	f
a048ee5a-15c4-4cea-81b1-ce961088ba1e	11	node-1	0	0	2027-01-01 03:02:41.796074+00	2027-01-01 03:02:45.152211+00	0	\N	f
c9cf46be-3b23-4e5f-84b5-6f1d88f6fed7	12	node-1	0	0	2027-01-01 03:02:41.783361+00	2027-01-01 03:02:45.134459+00	0	\N	f
\.
COPY public.idempotency_keys (user_name, key, request_sha256, ids, created_at) FROM stdin;
admin	a24662b4d924168c89110ca2765ea474	\\xe01ab8a379f38271d38ea54ae6a912c825b1cb960bf348a347fa9b9854a2d360	{10}	2027-01-01 03:02:41.725256+00
\.
COPY public.installation (id, settings_version, secret, private_without_team) FROM stdin;
59838b2588	1	5b9b6d35-9c96-4d27-ad41-fa574fd284e7c916a879-4b04-4889-9ccf-02ec83811d65	t
\.
COPY public.leadership (epoch, holder, expires_at, blindness, is_offered, away) FROM stdin;
1	15:1b088186cb1ce940	2027-01-01 03:02:50.824971+00	\N	f	{}
\.
COPY public.log_chunks (id, task_id, attempt, rank, lines, data) FROM stdin;
1	4	1	0	2	\\x18f6861b50cdf2bf000000066265666f726518f6861b50ce24220000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
2	5	1	0	2	\\x18f6861b90c3b7a2000000066265666f726518f6861b90c3fd3c0000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
3	3	1	0	2	\\x18f6861b9401a911000000066265666f726518f6861b9401e1f00000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
4	7	1	0	1	\\x18f6861b8fc53bdd0000000562616420ff
5	1	1	0	2	\\x18f6861b93776111000000066265666f726518f6861b93a460020000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
6	2	1	0	2	\\x18f6861b956b7057000000066265666f726518f6861b956bf3de0000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
7	6	1	0	1	\\x18f6861bcdb5344d00000004646f6e65
8	6	1	1	1	\\x18f6861bcf493d2e00000004646f6e65
9	7	2	0	1	\\x18f6861cca16a66b0000000562616420ff
10	11	1	0	1	\\x18f6861da88dfdfa0000001b62657274682d6d657472696373207b226c6f7373223a20302e317d
11	12	1	0	1	\\x18f6861da93a6d640000002562657274682d6d657472696373207b226c6f7373223a2031303030303030303030302e307d
\.
COPY public.log_cursors (task_id, pod_name, cursor, last_log_at, source, life, holder, version, is_whole, kept_code, save_stored_at) FROM stdin;
5	berth-5-1-957f26-0-t6t89	{"done": true, "live": [], "used": {"cpu": {"sum": 0.016028577445, "seconds": 3.005715489}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.005, "gpu": null, "memory": 593920, "gpu_memory": null}, "kept_at": 1798772557119803477, "first_at": 1798772555114087988, "sampled_at": 1798772557119803477, "peak_memory": 598016}, "count": 1, "nanos": 1798772557216873611, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2027-01-01 03:02:34.132094+00	\N	\N	\N	4	t	\N	\N
7	berth-7-1-1d9bbe-0-d7ps4	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798772554118678051, "saves": {"last": null, "before": null}, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["bad �"], "is_live_stale": true}	2027-01-01 03:02:34.115399+00	\N	\N	\N	1	t	\N	\N
12	berth-12-1-08a531-0-mmm5h	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798772563132998377, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["berth-metrics {\\"loss\\": 10000000000.0}"], "is_live_stale": true}	2027-01-01 03:02:43.132444+00	\N	\N	\N	1	t	\N	\N
6	berth-6-1-d33f6e-1-pl8tf	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798772555182137093, "saves": {"last": null, "before": null}, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["done"], "is_live_stale": true}	2027-01-01 03:02:35.181014+00	\N	\N	\N	1	t	\N	\N
7	berth-7-2-943f42-0-8tcgr	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798772559389259347, "saves": {"last": null, "before": null}, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["bad �"], "is_live_stale": true}	2027-01-01 03:02:39.38878+00	\N	\N	\N	1	t	\N	\N
1	berth-1-1-f50864-0-zj7gg	{"done": false, "live": [], "used": {"cpu": {"sum": 0.03602150927, "seconds": 7.0043018539999995}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.005, "gpu": null, "memory": 598016, "gpu_memory": null}, "kept_at": 1798772561178918072, "first_at": 1798772555174616218, "sampled_at": 1798772561178918072, "peak_memory": 598016}, "count": 1, "nanos": 1798772561178918072, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2027-01-01 03:02:34.180354+00	{"uid": "e305ad23-7956-4bea-8b36-2e9ccc6502c0", "name": "berth-1-1-f50864-0-zj7gg", "rank": 0, "task": 1, "attempt": 1, "namespace": "t2", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	15:7584960b8195592d	3	f	\N	\N
6	berth-6-1-d33f6e-0-5qhmd	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798772555154548072, "saves": {"last": null, "before": null}, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["done"], "is_live_stale": true}	2027-01-01 03:02:35.154536+00	\N	\N	\N	1	t	\N	\N
11	berth-11-1-ad5329-0-vfj92	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798772563122082736, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["berth-metrics {\\"loss\\": 0.1}"], "is_live_stale": true}	2027-01-01 03:02:43.121143+00	\N	\N	\N	1	t	\N	\N
4	berth-4-1-a50fe7-0-bp2rg	{"done": true, "live": [], "used": {"cpu": {"sum": 0.017083086405, "seconds": 3.016617281}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.005, "gpu": null, "memory": 585728, "gpu_memory": null}, "kept_at": 1798772556074538271, "first_at": 1798772554057920990, "sampled_at": 1798772556074538271, "peak_memory": 593920}, "count": 1, "nanos": 1798772556569764292, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2027-01-01 03:02:33.059018+00	\N	\N	\N	3	t	\N	\N
3	berth-3-1-e1686f-0-h6ssz	{"done": false, "live": [], "used": {"cpu": {"sum": 0.036017113360000005, "seconds": 7.003422672000001}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.005, "gpu": null, "memory": 630784, "gpu_memory": null}, "kept_at": 1798772561186725936, "first_at": 1798772555183303264, "sampled_at": 1798772561186725936, "peak_memory": 630784}, "count": 1, "nanos": 1798772561186725936, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2027-01-01 03:02:34.186482+00	{"uid": "a7b383ba-e1e7-4e7e-95ce-7563f47860b7", "name": "berth-3-1-e1686f-0-h6ssz", "rank": 0, "task": 3, "attempt": 1, "namespace": "t2", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	15:7584960b8195592d	4	f	\N	\N
2	berth-2-1-cd848a-0-dz88q	{"done": false, "live": [], "used": {"cpu": {"sum": 0.042024303954, "seconds": 7.004050659000001}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.006, "gpu": null, "memory": 618496, "gpu_memory": null}, "kept_at": 1798772561213567338, "first_at": 1798772555209516679, "sampled_at": 1798772561213567338, "peak_memory": 622592}, "count": 1, "nanos": 1798772561213567338, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2027-01-01 03:02:34.210211+00	{"uid": "2ef68615-b2ef-4bb8-a215-0fc458cf1a16", "name": "berth-2-1-cd848a-0-dz88q", "rank": 0, "task": 2, "attempt": 1, "namespace": "t2", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	15:7584960b8195592d	3	f	\N	\N
\.
COPY public.log_followers (name, seen_at, is_blind, silences, clusters) FROM stdin;
15:7584960b8195592d	2027-01-01 03:02:45.375779+00	f	{}	{local}
\.
COPY public.log_readers (task_id, until) FROM stdin;
2	2027-01-01 03:02:50.495323+00
3	2027-01-01 03:02:50.834883+00
4	2027-01-01 03:02:51.173852+00
5	2027-01-01 03:02:51.812742+00
1	2027-01-01 03:03:00.363931+00
\.
COPY public.lost_clusters (name, declaration) FROM stdin;
\.
COPY public.metrics (task_id, name, step, value, "time", attempt) FROM stdin;
4	loss	1	0.5	\N	1
5	loss	1	0.5	\N	1
3	loss	1	0.5	\N	1
1	loss	1	0.5	\N	1
2	loss	1	0.5	\N	1
11	loss	1	0.1	\N	1
12	loss	1	10000000000	\N	1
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
3	249	1
2	249	1
11	39	1
12	49	1
1	249	1
\.
COPY public.pipelines (id, created_at, user_name, name, steps) FROM stdin;
\.
COPY public.pools (name, spec, version) FROM stdin;
t2	{"name": "t2", "limit": {}, "teams": {"none": {"limit": {"gpus": 1}, "weight": 1.0, "secrets": [], "volumes": {}, "guaranteed": {}}}, "closed": false, "job_ttl": "10m", "secrets": ["absent"], "volumes": {}, "defaults": {"image": "berth.local/python:1"}, "topology": [{"name": "rack", "label": "berth.dev/rack"}], "deadlines": {"node_lost": "2m", "image_pull": "5m", "missing_input": "1h", "partial_start": "5m", "unschedulable": "20s"}, "namespace": "t2", "scheduler": "berth", "tolerations": [], "gpu_resource": "nvidia.com/gpu", "helper_image": "berth.local/busybox:1", "node_selector": {"test/nodes": "real"}, "checkpoint_volume": {"hostPath": {"path": "/checkpoints"}}, "resources_per_gpu": {}}	1
\.
COPY public.previews (id, asked_at, question, answer) FROM stdin;
\.
COPY public.removals (work_id, with_folders, began_at) FROM stdin;
\.
COPY public.removed_tasks (id, submission, user_name, team, pool, labels) FROM stdin;
\.
COPY public.reports (kind, key, report) FROM stdin;
cluster	local	{"used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "nodes": 3, "version": "v1.34.3", "capacity": {"gpus": 12, "cpu_millis": 6000, "memory_bytes": 75820609536}, "ready_nodes": 3}
node	node-3	{"name": "node-3", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": [], "state": "Ready", "cluster": "local", "holders": [], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}, "topology": {}, "quarantined_until": null}
node	node-2	{"name": "node-2", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": ["t2"], "state": "Ready", "cluster": "local", "holders": [], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}, "topology": {"rack": "rack-2"}, "quarantined_until": null}
head	9	{"pool": "t2", "task": 9, "cause": null, "place": {"position": 1, "no_estimate": "It does not fit the pool's ready nodes, even when they are idle.", "estimated_start": null}}
group	12fdfb1e17e457ed8791db70	{"reason": "Resources", "message": "It needs 99 GPUs; 8 of 8 are free."}
queue	t2	[9]
node	node-1	{"name": "node-1", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": ["t2"], "state": "Ready", "cluster": "local", "holders": [{"gpus": 0, "pods": 1, "pool": "t2", "team": "vision", "user": "researcher", "task_id": 1}, {"gpus": 0, "pods": 1, "pool": "t2", "team": "vision", "user": "researcher", "task_id": 2}, {"gpus": 0, "pods": 1, "pool": "t2", "team": "vision", "user": "researcher", "task_id": 3}, {"gpus": 0, "pods": 1, "pool": "t2", "team": "vision", "user": "researcher", "task_id": 8}], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}, "topology": {"rack": "rack-1"}, "quarantined_until": null}
pool	t2	{"shapes": [{"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}], "status": {"free": {"gpus": 8, "cpu_millis": 4000, "memory_bytes": 50547073024}, "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "as_of": "2027-01-01T03:02:45Z", "nodes": 2, "stale": false, "teams": {"vision": {"used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "users": {"researcher": {"used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "waiting": 1, "fair_share": {"share": 1.0, "usage": 0.0, "standing": 1}}}, "waiting": 1, "fair_share": {"share": 1.0, "usage": 0.0, "standing": 1}}}, "healthy": true, "running": 4, "waiting": 1, "capacity": {"gpus": 8, "cpu_millis": 4000, "memory_bytes": 50547073024}, "problems": [], "unplaced": 0, "ready_nodes": 2, "largest_node_gpus": 4}, "version": 1}
\.
COPY public.reservations (name, pool, ends_at, reservation) FROM stdin;
\.
COPY public.samples (task_id, rank, "time", cpu, memory, gpu, gpu_memory) FROM stdin;
2	0	2027-01-01 03:02:35.209517+00	0.006	589824	\N	\N
3	0	2027-01-01 03:02:35.183303+00	0.006	593920	\N	\N
4	0	2027-01-01 03:02:34.057921+00	0.007	585728	\N	\N
4	0	2027-01-01 03:02:36.074538+00	0.005	585728	\N	\N
5	0	2027-01-01 03:02:35.114088+00	0.006	585728	\N	\N
5	0	2027-01-01 03:02:37.119803+00	0.005	593920	\N	\N
2	0	2027-01-01 03:02:37.211244+00	0.006	618496	\N	\N
3	0	2027-01-01 03:02:37.184841+00	0.005	622592	\N	\N
1	0	2027-01-01 03:02:35.174616+00	0.006	589824	\N	\N
1	0	2027-01-01 03:02:37.176569+00	0.005	593920	\N	\N
3	0	2027-01-01 03:02:41.186726+00	0.005	630784	\N	\N
2	0	2027-01-01 03:02:41.213567+00	0.006	618496	\N	\N
1	0	2027-01-01 03:02:41.178918+00	0.005	598016	\N	\N
\.
COPY public.seals (task_id) FROM stdin;
\.
COPY public.secrets (user_name, name, value, updated_at) FROM stdin;
\.
COPY public.sessions (sha256, token_id, user_name, identity, created_at, expires_at) FROM stdin;
\.
COPY public.task_blocks (term, block) FROM stdin;
97451712-2601-0c9f-d46d-dfc7e6167ffb	0
36de6cd9-1038-8d67-762e-eae3f30a6715	0
ade604f6-2eba-4e8d-9b9f-33b19a5d3781	0
0fb10bd9-b3a8-da27-b5f3-45e41d0f17b8	0
cbd571e7-17fe-dadb-ddbc-1e8f3a953219	0
d6d086e0-4d5b-8c7b-607d-06794e193e65	0
616ae929-4054-40f9-8686-a1fc75501c20	0
d635622b-2c8f-151c-6b4b-478162259696	0
79d45390-be07-23cd-cc64-049fd66e1476	0
2deba16c-19b9-5071-8cd3-ef4480fa0d8d	0
6f5cd8a5-ea84-10f9-4a9b-618c5ca845dc	0
a915e22a-da9f-b5aa-1dc7-ba9cfa7594a8	0
375c432a-3ed8-1c67-ba46-8a3fd9dfc241	0
85df3e05-ec1c-22e5-1d21-bc1eeca0c3fb	0
6fcc54cb-e612-6e01-fef6-6d0167e48b22	0
76b8262b-2710-0581-0bfb-bd825dbc0a8b	0
3dde9d82-2888-db8c-5356-11a99f92bb7a	0
74383166-99fc-c982-5f04-41bbbf96467d	0
146c0da9-be31-3a7a-01d7-c9624bfe1b2c	0
eccab2cf-0f86-e546-354c-e8069217b855	0
5f07655e-b496-1ab3-d855-58012f482c79	0
aad20682-69b3-1a11-08e5-812826c0287a	0
c140dc00-5fb6-601e-89cd-6cc7436a802c	0
112e6d6d-636b-7ea3-62e6-861183d4c96d	0
0eb7c41d-b4c8-532d-8dbf-9e957250fe7f	0
7f92d76f-63a2-8d63-7b92-95b690ef6e3d	0
2429b711-1400-aafc-b0bd-b77489996a80	0
ba6860c0-1f7b-e3d4-4352-812d59446a57	0
13104436-2b1b-1d92-8804-e4726629f794	0
f79bf144-2ec7-c0e2-e317-5336d2c76e81	0
66ecf4c8-f635-0627-5a20-1628bb805e50	0
90ffa43c-103f-098d-9f66-4bcd64712ff4	0
66a16871-101c-6e23-f285-6078bb5bdb96	0
e65b3ff7-bdf4-66ab-af4e-458255e87177	0
4153f9b8-8e8f-50a0-73b7-550413183287	0
c2349872-df9b-14bd-9490-225f9d9af8ba	0
62d3e9f7-efa4-499a-6006-cab5d082749c	0
9d3fd7d7-9a2d-ec60-f991-3f2b2a7e8117	0
4ee11473-e68a-cbd2-788f-99ff3ec40355	0
0e668c27-9e4a-82d5-15da-ba8c23854dd8	0
ed30f4b1-05fb-bfd7-c26c-b4c5707c318c	0
3b2af0c6-24a0-b688-3866-38503be88dcf	0
c527835b-70fe-5bed-e3bf-13eca884ee77	0
f1947b8a-9e88-ce93-cf0a-92dabc1a0088	0
085fa34f-28a0-58e2-8c80-801fb9cd6041	0
cf5d6438-a71c-5058-35be-122d7f9202fa	0
b43fdc6b-147d-25d4-642c-2b9f2db1aca9	0
3ae319d1-c95e-3d40-c51f-4fc6e03a1c7c	0
4d3a30cf-a957-b3c2-1283-2d0d84082920	0
91b19fcd-a472-7279-1022-096c1925852e	0
d9080788-a71f-19dd-2a68-598e7dd7e411	0
6a85ae07-9719-4b57-efb6-99ebd5cd29d5	0
1e441ce0-8a1d-6bee-f6b5-b1dd0f6ef8ec	0
\.
COPY public.tasks (id, created_at, user_name, team, pool, labels, checkpoint_of, spec, wish, generation, observed_generation, state, status, attention, trial, gate, inputs, folder) FROM stdin;
2	2027-01-01 03:02:31.079132+00	researcher	vision	t2	\N	\N	{"run": "trap '' TERM; echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "trap", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "1h", "max_restarts": 0}	pause	2	2	Pausing	{"avoid": [], "phase": {"Stopping": {"stop": {"Paused": {"reason": "Suspended", "message": "The task is paused and holds nothing."}}, "since": "2027-01-01T03:02:35.805806536Z"}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-2-1-cd848a", "namespace": "t2"}, "ranks": [{"uid": "2ef68615-b2ef-4bb8-a215-0fc458cf1a16", "exit": null, "lost": false, "name": "berth-2-1-cd848a-0-dz88q", "node": "node-1", "deleted": true, "over_at": null, "bound_at": "2027-01-01T03:02:31.667234717Z", "disruption": null, "started_at": "2027-01-01T03:02:34Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 11970516143641655099, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "1h"}, "ran_millis": 805, "started_at": "2027-01-01T03:02:34Z", "transitions": ["2027-01-01T03:02:31.296221691Z", "2027-01-01T03:02:31.107129022Z", "2027-01-01T03:02:35.805806536Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
9	2027-01-01 03:02:31.229927+00	researcher	vision	t2	\N	\N	{"run": "x", "name": "x", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 99, "resources": {"gpus": 1}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Queued	\N	f	\N	\N	\N	\N
1	2027-01-01 03:02:31.069143+00	researcher	vision	t2	{"project": "demo"}	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "labels": {"project": "demo"}, "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Running	{"avoid": [], "phase": {"Running": {"since": "2027-01-01T03:02:35Z", "worry": null}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-1-1-f50864", "namespace": "t2"}, "ranks": [{"uid": "e305ad23-7956-4bea-8b36-2e9ccc6502c0", "exit": null, "lost": false, "name": "berth-1-1-f50864-0-zj7gg", "node": "node-1", "deleted": false, "over_at": null, "bound_at": "2027-01-01T03:02:31.296221691Z", "disruption": null, "started_at": "2027-01-01T03:02:34Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 11970516143641655099, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2027-01-01T03:02:34Z", "transitions": ["2027-01-01T03:02:31.097182622Z", "2027-01-01T03:02:31.080319406Z", "2027-01-01T03:02:35.089094749Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
3	2027-01-01 03:02:31.089746+00	researcher	vision	t2	\N	\N	{"run": "trap '' TERM; echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "trap", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "1h", "max_restarts": 0}	cancel	2	2	Stopping	{"avoid": [], "phase": {"Stopping": {"stop": "Cancelled", "since": "2027-01-01T03:02:36.15326013Z"}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-3-1-e1686f", "namespace": "t2"}, "ranks": [{"uid": "a7b383ba-e1e7-4e7e-95ce-7563f47860b7", "exit": null, "lost": false, "name": "berth-3-1-e1686f-0-h6ssz", "node": "node-1", "deleted": true, "over_at": null, "bound_at": "2027-01-01T03:02:31.667234717Z", "disruption": null, "started_at": "2027-01-01T03:02:34Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 11970516143641655099, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "1h"}, "ran_millis": 1153, "started_at": "2027-01-01T03:02:34Z", "transitions": ["2027-01-01T03:02:31.296221691Z", "2027-01-01T03:02:31.107129022Z", "2027-01-01T03:02:36.15326013Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
8	2027-01-01 03:02:31.213554+00	researcher	vision	t2	\N	\N	{"run": "x", "name": "x", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "secrets": {"KEY": "absent/key"}, "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Starting	{"avoid": [], "phase": {"Launching": {"since": "2027-01-01T03:02:31.667234717Z", "progress": {"reason": "MissingInput", "message": "Rank 0 on node-1 lacks something that it needs: secret \\"absent\\" not found."}, "obstacles": [["MissingInput", "2027-01-01T03:02:35.10000051Z"]]}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-8-1-804330", "namespace": "t2"}, "ranks": [{"uid": "92e0449a-04b6-4740-bb6d-38542b0fa3ed", "exit": null, "lost": false, "name": "berth-8-1-804330-0-rh6mn", "node": "node-1", "deleted": false, "over_at": null, "bound_at": "2027-01-01T03:02:31.995806383Z", "disruption": null, "started_at": null, "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 11970516143641655099, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": null, "transitions": ["2027-01-01T03:02:31.591343057Z", "2027-01-01T03:02:31.299348247Z", null, null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
11	2027-01-01 03:02:41.727254+00	admin	default	t2	\N	\N	{"run": ["sh", "train.sh"], "name": "train.sh-1", "pool": "t2", "team": "default", "image": "berth.local/python:1", "workdir": "sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2027-01-01T03:02:45.152210521Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-11-1-ad5329", "namespace": "t2"}, "ranks": [{"uid": "a048ee5a-15c4-4cea-81b1-ce961088ba1e", "exit": {"at": "2027-01-01T03:02:43.120908269Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-11-1-ad5329-0-vfj92", "node": "node-1", "deleted": false, "over_at": "2027-01-01T03:02:45.152210521Z", "bound_at": "2027-01-01T03:02:41.796074102Z", "disruption": null, "started_at": "2027-01-01T03:02:43Z", "finished_at": "2027-01-01T03:02:43Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": "Expire"}, "attempt": 1, "job_ttl": "10m", "template": 11970516143641655099, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2027-01-01T03:02:43Z", "transitions": ["2027-01-01T03:02:41.75072081Z", "2027-01-01T03:02:45.152210521Z", null, null, "2027-01-01T03:02:45.152210521Z"], "blocked_tries": 0, "was_preempted": false}	t	{"experiment":10,"hparams":{"lr":0.1},"metric":"loss","pick":"last","time_metric":null}	\N	\N	\N
5	2027-01-01 03:02:31.135442+00	researcher	vision	t2	\N	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	cancel	2	2	Cancelled	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2027-01-01T03:02:37.317192085Z", "cause": {"reason": "Cancelled", "message": "The task was cancelled."}, "state": "Cancelled", "exit_code": null}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-5-1-957f26", "namespace": "t2"}, "ranks": [{"uid": "c433fc89-170d-4c62-827d-c8591ad654e6", "exit": {"at": "2027-01-01T03:02:37.165965097Z", "code": 143, "ending": "Signalled"}, "lost": false, "name": "berth-5-1-957f26-0-t6t89", "node": "node-1", "deleted": true, "over_at": "2027-01-01T03:02:37.317192085Z", "bound_at": "2027-01-01T03:02:31.991112902Z", "disruption": null, "started_at": "2027-01-01T03:02:34Z", "finished_at": "2027-01-01T03:02:37Z", "sidecar_failure": null}], "closed": {"reason": "Cancelled", "cleanup": null}, "attempt": 1, "job_ttl": "10m", "template": 11970516143641655099, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 2129, "started_at": "2027-01-01T03:02:34Z", "transitions": ["2027-01-01T03:02:31.584047845Z", "2027-01-01T03:02:37.317192085Z", "2027-01-01T03:02:37.126145587Z", null, "2027-01-01T03:02:37.317192085Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
4	2027-01-01 03:02:31.114631+00	researcher	vision	t2	\N	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	pause	2	2	Paused	{"runs": 1, "avoid": [], "phase": {"Paused": {"cause": {"reason": "Suspended", "message": "The task is paused and holds nothing."}}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-4-1-a50fe7", "namespace": "t2"}, "ranks": [{"uid": "797d245e-50e1-43b9-bd99-31185ebadd86", "exit": {"at": "2027-01-01T03:02:36.518774128Z", "code": 143, "ending": "Signalled"}, "lost": false, "name": "berth-4-1-a50fe7-0-bp2rg", "node": "node-1", "deleted": true, "over_at": "2027-01-01T03:02:36.668942368Z", "bound_at": "2027-01-01T03:02:31.943724217Z", "disruption": null, "started_at": "2027-01-01T03:02:33Z", "finished_at": "2027-01-01T03:02:36Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 11970516143641655099, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 2546, "started_at": "2027-01-01T03:02:33Z", "transitions": ["2027-01-01T03:02:31.489584163Z", "2027-01-01T03:02:36.668942368Z", "2027-01-01T03:02:36.48686403Z", "2027-01-01T03:02:36.668942368Z", null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
6	2027-01-01 03:02:31.163329+00	researcher	vision	t2	\N	\N	{"run": ["echo", "done"], "name": "echo", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 2, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2027-01-01T03:02:37.188060133Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-6-1-d33f6e", "namespace": "t2"}, "ranks": [{"uid": "27c520f2-fe7f-4844-9e38-f8b9b86c3788", "exit": {"at": "2027-01-01T03:02:35.15363979Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-6-1-d33f6e-0-5qhmd", "node": "node-1", "deleted": false, "over_at": "2027-01-01T03:02:37.188060133Z", "bound_at": "2027-01-01T03:02:32.20717585Z", "disruption": null, "started_at": "2027-01-01T03:02:35Z", "finished_at": "2027-01-01T03:02:35Z", "sidecar_failure": null}, {"uid": "9e9741ae-0e3f-46ad-ba7e-bd4a12ab21c6", "exit": {"at": "2027-01-01T03:02:35.181229921Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-6-1-d33f6e-1-pl8tf", "node": "node-1", "deleted": false, "over_at": "2027-01-01T03:02:37.146986408Z", "bound_at": "2027-01-01T03:02:32.219828599Z", "disruption": null, "started_at": "2027-01-01T03:02:35Z", "finished_at": "2027-01-01T03:02:35Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": null}, "attempt": 1, "job_ttl": "10m", "template": 11970516143641655099, "placement": {"nodes": ["node-1", "node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2027-01-01T03:02:35Z", "transitions": ["2027-01-01T03:02:31.667234717Z", "2027-01-01T03:02:37.188060133Z", null, null, "2027-01-01T03:02:37.188060133Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
7	2027-01-01 03:02:31.192041+00	researcher	vision	t2	\N	\N	{"run": "printf 'bad \\\\377'; exit 3", "name": "printf", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 1}	run	1	1	Failed	{"runs": 2, "avoid": ["node-1", "node-2"], "phase": {"Finished": {"at": "2027-01-01T03:02:41.421167575Z", "cause": {"reason": "NonZeroExit", "message": "Rank 0 on node-2 exited with code 3.\\nIts last lines:\\nbad �"}, "state": "Failed", "exit_code": 3}}, "had_job": true, "restarts": 1, "setbacks": 1, "allocation": {"job": {"name": "berth-7-2-943f42", "namespace": "t2"}, "ranks": [{"uid": "f69a0cf5-8796-4646-90f0-bc678707bb83", "exit": {"at": "2027-01-01T03:02:39.389003562Z", "code": 3, "ending": "Exited"}, "lost": false, "name": "berth-7-2-943f42-0-8tcgr", "node": "node-2", "deleted": false, "over_at": "2027-01-01T03:02:41.421167575Z", "bound_at": "2027-01-01T03:02:38.199109417Z", "disruption": null, "started_at": "2027-01-01T03:02:39Z", "finished_at": "2027-01-01T03:02:39Z", "sidecar_failure": null}], "closed": {"reason": "NonZeroExit", "cleanup": null}, "attempt": 2, "job_ttl": "10m", "template": 11970516143641655099, "placement": {"nodes": ["node-2"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2027-01-01T03:02:34Z", "transitions": ["2027-01-01T03:02:31.591343057Z", "2027-01-01T03:02:41.421167575Z", null, null, "2027-01-01T03:02:41.421167575Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
12	2027-01-01 03:02:41.727254+00	admin	default	t2	\N	\N	{"run": ["sh", "train.sh"], "name": "train.sh-2", "pool": "t2", "team": "default", "image": "berth.local/python:1", "workdir": "sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2027-01-01T03:02:45.13445899Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-12-1-08a531", "namespace": "t2"}, "ranks": [{"uid": "c9cf46be-3b23-4e5f-84b5-6f1d88f6fed7", "exit": {"at": "2027-01-01T03:02:43.132281346Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-12-1-08a531-0-mmm5h", "node": "node-1", "deleted": false, "over_at": "2027-01-01T03:02:45.13445899Z", "bound_at": "2027-01-01T03:02:41.783360851Z", "disruption": null, "started_at": "2027-01-01T03:02:43Z", "finished_at": "2027-01-01T03:02:43Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": "Expire"}, "attempt": 1, "job_ttl": "10m", "template": 11970516143641655099, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2027-01-01T03:02:43Z", "transitions": ["2027-01-01T03:02:41.75072081Z", "2027-01-01T03:02:45.13445899Z", null, null, "2027-01-01T03:02:45.13445899Z"], "blocked_tries": 0, "was_preempted": false}	t	{"experiment":10,"hparams":{"lr":10000000000.0},"metric":"loss","pick":"last","time_metric":null}	\N	\N	\N
\.
COPY public.tokens (id, user_name, sha256, created_at, expires_at, configured, label, is_own, parent_id) FROM stdin;
1	admin	\\x901d2530ff01176e7fc4a669cc3f8e59f3f8488c24fc2a202b68dec87a299ed1	2027-01-01 03:02:29.375702+00	\N	t	\N	f	\N
2	researcher	\\x1cb1f794a5d81c296e4ee3e986c0cb1c35b1c46e759edc69c49eb878a66447f8	2027-01-01 03:02:31.061698+00	\N	f	\N	f	\N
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
1	http://127.0.0.1:9/hook	\\xa7ca17b012026055c96f6669bc6c15e3803791ece0a45c990889f117e4a26e16	json	{node.quarantined}	2027-01-01 03:02:45.67078+00	\N	\N	\N
\.
COPY public.workdir_parts (workdir_id, part, data) FROM stdin;
sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6	0	\\x1f8b08000000000004ffed923f0bc23010c5f3514270b55c6cfe80a320747090e25828b50452500b499cc4ef6e8274b07b44e91d811792907bfcde15247f412c2d258992d65cdf671aca7223b80248f70ab82432bf3542ee3e748ed26fb4fac51ec175c3adf036a73788a58448b9c61dcc1520cd86fec85f0b1edfe53435fdbdf0fc4d6f477a362ed8f5d50437f49eb247c32ea3f70ddbd2d56e5f9faab63ab687fac92666a8480009200124f0f7045eda25d5ef000a0000
\.
COPY public.workdirs (id, size, uploaded_at, user_name) FROM stdin;
sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6	184	2027-01-01 03:02:41.716288+00	admin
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
CREATE INDEX tasks_by_element ON public.tasks USING btree (num_nulls((trial -> 'index'::text)), id);
CREATE INDEX tasks_by_experiment ON public.tasks USING btree ((((trial ->> 'experiment'::text))::bigint), id) WHERE (trial IS NOT NULL);
CREATE INDEX tasks_by_pool ON public.tasks USING btree (pool, id, state, num_nulls((trial -> 'index'::text)));
CREATE INDEX tasks_by_shared_folder ON public.tasks USING btree (checkpoint_of) WHERE (checkpoint_of IS NOT NULL);
CREATE INDEX tasks_by_state ON public.tasks USING btree (state, id, team, pool, num_nulls((trial -> 'index'::text)));
CREATE INDEX tasks_by_team ON public.tasks USING btree (team, id, pool, state, num_nulls((trial -> 'index'::text)));
CREATE INDEX tasks_by_user ON public.tasks USING btree (user_name, id, team, pool, state, num_nulls((trial -> 'index'::text)));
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
