SELECT pg_catalog.set_config('search_path', '', false);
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
    inputs json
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
    memory_bytes bigint DEFAULT 0 NOT NULL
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
    secret text DEFAULT ((gen_random_uuid())::text || (gen_random_uuid())::text) NOT NULL
);
CREATE TABLE public.leadership (
    epoch bigint NOT NULL,
    holder text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    blindness text,
    is_offered boolean DEFAULT false NOT NULL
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
    silences jsonb NOT NULL
);
CREATE TABLE public.log_readers (
    task_id bigint NOT NULL,
    until timestamp with time zone NOT NULL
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
    subject text
);
CREATE TABLE public.node_controls (
    name text NOT NULL,
    control jsonb NOT NULL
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
CREATE TABLE public.sessions (
    sha256 bytea NOT NULL,
    token_id bigint,
    user_name text NOT NULL,
    identity jsonb,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone NOT NULL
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
    configured boolean DEFAULT false NOT NULL
);
ALTER TABLE public.tokens ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.tokens_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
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
CREATE TABLE public.users (
    name text NOT NULL,
    role text NOT NULL,
    teams text[] NOT NULL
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
    last_error text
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
1	initial	2026-12-31 17:45:21.383941+00	t	\\x87834f1e20c09dfa191314fcee2ac8627d2001c1bb0f9191f5a68b7fbb6fe46db2ed116ebdff3ce89b1193cf70087b40	106031870
2	experiments	2026-12-31 17:45:21.383941+00	t	\\xfb3fa134526315d0f96ca39fe63e0caf0420dbcb10df9b8c66eecc3c13134f7bac1ff745b08710906bfee16d12ea92ec	21603465
3	operations	2026-12-31 17:45:21.383941+00	t	\\xd6e26470a009d0c750560dc14f653c6fe59a9e5414b57d7231c69d5eeb25a093dc94d1cc8270ffce07f62b33817ccdbb	18864369
4	dashboard	2026-12-31 17:45:21.383941+00	t	\\x552d438213b0d0d3000541b48b8d5bbb2a905473e7f0c954f601a9025bd033791c01c829ccc776193a44a6e2edce76d0	26305115
5	arrivals	2026-12-31 17:45:21.383941+00	t	\\x40859f3c91f3f85b87cac92add9d25acb64055484efe2898b93103882e30a393c01587f5deaaf516e8e43c1c11b6b569	5378610
6	owners	2026-12-31 17:45:21.383941+00	t	\\xa424cf3b6cb7f066de6c0e61df4114adca815cf1193e74476822cf4d749767bffe0e8720b01d92a72ae7f3cc3c0fb29d	15846499
7	agent	2026-12-31 17:45:21.383941+00	t	\\x38841d10dfc6f0f0b84506d72c3e0e4eea6c4df789b6d286a3bfdc17b35390983f2b5ff663ff1cb0fd7971a316a3ead4	17438887
8	results	2026-12-31 17:45:21.383941+00	t	\\xa890abeca4558bca478ae425448e0559c01225f604e477ff9090e805a740bceb7b261a12bd5c14bd247d7a93d2190558	17035966
9	workflows	2026-12-31 17:45:21.383941+00	t	\\xeba9e89563bd86d5ae71191e13c4c7ed1fad8de7c35df91704e07b3637d17f41e82b5c49df9786526452b3c02cf173a6	16872681
10	launch	2026-12-31 17:45:21.383941+00	t	\\x50a15f193a45ba526d587e9bf4663b5044b9583b5c6bac986d01bc0444262f41fc4d238707f793994c947dbd5eb47d8d	6942475
11	sharing	2026-12-31 17:45:21.383941+00	t	\\xa90ebe152a6e9e32067bb83f0ede3018060c03cf9398f99334b25bcc68f6fcd3d10558d9b60c042cf75f9cf9a7b864d3	14333400
\.
COPY public.allocations (id, task_id, attempt, pool, state, nodes, view) FROM stdin;
1	1	1	t2	Running	{node-1}	{"id": 0, "pods": [{"name": "berth-1-1-afc700-0-fdt9x", "node": "node-1", "rank": 0, "role": "main", "state": "Running", "reason": null, "exit_code": null, "started_at": "2026-12-31T17:45:27Z", "finished_at": null, "last_log_at": null}], "state": "Running", "reason": "Running", "attempt": 1, "task_id": 0, "job_name": "berth-1-1-afc700", "namespace": "t2"}
2	2	1	t2	Terminating	{node-1}	{"id": 0, "pods": [{"name": "berth-2-1-847e93-0-xbmjd", "node": "node-1", "rank": 0, "role": "main", "state": "Terminating", "reason": null, "exit_code": null, "started_at": "2026-12-31T17:45:27Z", "finished_at": null, "last_log_at": null}], "state": "Terminating", "reason": "PodsTerminating", "attempt": 1, "task_id": 0, "job_name": "berth-2-1-847e93", "namespace": "t2"}
9	7	1	t2	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-7-1-76c37e-0-j9jvl", "node": "node-1", "rank": 0, "role": "main", "state": "Failed", "reason": "NonZeroExit", "exit_code": 3, "started_at": "2026-12-31T17:45:27Z", "finished_at": "2026-12-31T17:45:29.761918118Z", "last_log_at": null}], "state": "Terminated", "reason": "NonZeroExit", "attempt": 1, "task_id": 0, "job_name": "berth-7-1-76c37e", "namespace": "t2"}
4	3	1	t2	Terminating	{node-1}	{"id": 0, "pods": [{"name": "berth-3-1-c6764d-0-gcsq2", "node": "node-1", "rank": 0, "role": "main", "state": "Terminating", "reason": null, "exit_code": null, "started_at": "2026-12-31T17:45:27Z", "finished_at": null, "last_log_at": null}], "state": "Terminating", "reason": "Cancelled", "attempt": 1, "task_id": 0, "job_name": "berth-3-1-c6764d", "namespace": "t2"}
8	6	1	t2	Terminated	{node-1,node-1}	{"id": 0, "pods": [{"name": "berth-6-1-cd2abd-0-pmq8w", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-31T17:45:28Z", "finished_at": "2026-12-31T17:45:30.93228809Z", "last_log_at": null}, {"name": "berth-6-1-cd2abd-1-6n2mv", "node": "node-1", "rank": 1, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-31T17:45:28Z", "finished_at": "2026-12-31T17:45:30.988941004Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-6-1-cd2abd", "namespace": "t2"}
5	4	1	t2	Suspended	{node-1}	{"id": 0, "pods": [{"name": "berth-4-1-df653f-0-4tjqz", "node": "node-1", "rank": 0, "role": "main", "state": "Stopped", "reason": "Stopped", "exit_code": 143, "started_at": "2026-12-31T17:45:28Z", "finished_at": "2026-12-31T17:45:31.096876906Z", "last_log_at": null}], "state": "Suspended", "reason": "Suspended", "attempt": 1, "task_id": 0, "job_name": "berth-4-1-df653f", "namespace": "t2"}
6	5	1	t2	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-5-1-bfdc75-0-x9bj2", "node": "node-1", "rank": 0, "role": "main", "state": "Stopped", "reason": "Stopped", "exit_code": 143, "started_at": "2026-12-31T17:45:27Z", "finished_at": "2026-12-31T17:45:32.042897877Z", "last_log_at": null}], "state": "Terminated", "reason": "Cancelled", "attempt": 1, "task_id": 0, "job_name": "berth-5-1-bfdc75", "namespace": "t2"}
43	7	2	t2	Terminated	{node-2}	{"id": 0, "pods": [{"name": "berth-7-2-bb75a0-0-wxdpn", "node": "node-2", "rank": 0, "role": "main", "state": "Failed", "reason": "NonZeroExit", "exit_code": 3, "started_at": "2026-12-31T17:45:33Z", "finished_at": "2026-12-31T17:45:35.56049049Z", "last_log_at": null}], "state": "Terminated", "reason": "NonZeroExit", "attempt": 2, "task_id": 0, "job_name": "berth-7-2-bb75a0", "namespace": "t2"}
10	8	1	t2	Pulling	{node-1}	{"id": 0, "pods": [{"name": "berth-8-1-17d8b3-0-hx47l", "node": "node-1", "rank": 0, "role": "main", "state": "Pulling", "reason": null, "exit_code": null, "started_at": null, "finished_at": null, "last_log_at": null}], "state": "Pulling", "reason": "MissingInput", "attempt": 1, "task_id": 0, "job_name": "berth-8-1-17d8b3", "namespace": "t2"}
49	11	1	t2	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-11-1-ea522d-0-sfd4r", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-31T17:45:37Z", "finished_at": "2026-12-31T17:45:39.869317659Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-11-1-ea522d", "namespace": "t2"}
50	12	1	t2	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-12-1-7d8bcf-0-vzmss", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-31T17:45:37Z", "finished_at": "2026-12-31T17:45:39.932187345Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-12-1-7d8bcf", "namespace": "t2"}
\.
COPY public.arrivals (task_id) FROM stdin;
\.
COPY public.audit (id, "time", user_name, action, target, detail, outcome) FROM stdin;
1	2026-12-31 17:45:23.158477+00	admin	pool.put	t2	new	done
2	2026-12-31 17:45:23.338134+00	admin	user.put	researcher	{"role":null,"teams":["vision"]}	done
3	2026-12-31 17:45:23.456287+00	admin	token.create	researcher	never expires	done
4	2026-12-31 17:45:40.50328+00	admin	webhook.create	http://127.0.0.1:9		done
\.
COPY public.deliveries (id, webhook_id, notice, created_at, failures, due_at) FROM stdin;
\.
COPY public.events (id, task_id, "time", attempt, state, reason, message) FROM stdin;
1	1	2026-12-31 17:45:23.483706+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
2	2	2026-12-31 17:45:23.513877+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
3	1	2026-12-31 17:45:23.542534+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
4	3	2026-12-31 17:45:23.55071+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
5	4	2026-12-31 17:45:23.599288+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
6	5	2026-12-31 17:45:23.599288+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
7	2	2026-12-31 17:45:23.647907+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
8	6	2026-12-31 17:45:23.650785+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
9	7	2026-12-31 17:45:23.771315+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
10	8	2026-12-31 17:45:23.771315+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
11	1	2026-12-31 17:45:23.952031+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
12	2	2026-12-31 17:45:23.952031+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
13	3	2026-12-31 17:45:23.952031+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
14	4	2026-12-31 17:45:23.952031+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
15	5	2026-12-31 17:45:23.952031+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
16	6	2026-12-31 17:45:23.952031+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
17	7	2026-12-31 17:45:24.095308+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
18	8	2026-12-31 17:45:24.144922+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
19	3	2026-12-31 17:45:24.247789+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
20	4	2026-12-31 17:45:24.282157+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
21	5	2026-12-31 17:45:24.378367+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
22	6	2026-12-31 17:45:24.537401+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
23	7	2026-12-31 17:45:24.584247+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
24	8	2026-12-31 17:45:24.64682+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
25	5	2026-12-31 17:45:28.483454+00	1	Running	Running	Every rank has started.
26	2	2026-12-31 17:45:28.559109+00	1	Running	Running	Every rank has started.
27	7	2026-12-31 17:45:28.641761+00	1	Stopping	NonZeroExit	Rank 0 on node-1 exited with code 3.
28	1	2026-12-31 17:45:28.70552+00	1	Running	Running	Every rank has started.
29	3	2026-12-31 17:45:28.828428+00	1	Running	Running	Every rank has started.
30	2	2026-12-31 17:45:29.392447+00	1	Pausing	PodsTerminating	The task's pods have up to 1h to end.
31	4	2026-12-31 17:45:29.519495+00	1	Running	Running	Every rank has started.
32	6	2026-12-31 17:45:29.622647+00	1	Stopping	Completed	Every rank exited with code 0.
33	7	2026-12-31 17:45:29.761918+00	1	Queued	NonZeroExit	Rank 0 on node-1 exited with code 3. It is tried again at 2026-12-31T17:45:31Z.\nIts last lines:\nbad �
34	3	2026-12-31 17:45:29.784402+00	1	Stopping	Cancelled	The task is cancelled, and its pods are ending.
35	4	2026-12-31 17:45:30.163229+00	1	Pausing	PodsTerminating	The task's pods have up to 30s to end.
36	6	2026-12-31 17:45:30.988941+00	1	Succeeded	Completed	Every rank exited with code 0.
37	4	2026-12-31 17:45:31.096877+00	1	Paused	Suspended	The task is paused and holds nothing.
38	5	2026-12-31 17:45:31.610019+00	1	Stopping	Cancelled	The task is cancelled, and its pods are ending.
39	7	2026-12-31 17:45:31.762892+00	2	Starting	CreatingPods	Kubernetes is making the task's pods.
40	7	2026-12-31 17:45:31.811579+00	2	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
41	7	2026-12-31 17:45:31.885179+00	2	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
42	5	2026-12-31 17:45:32.042898+00	1	Cancelled	Cancelled	The task was cancelled.
43	7	2026-12-31 17:45:34.448558+00	2	Stopping	NonZeroExit	Rank 0 on node-2 exited with code 3.
44	7	2026-12-31 17:45:35.56049+00	2	Failed	NonZeroExit	Rank 0 on node-2 exited with code 3.\nIts last lines:\nbad �
45	11	2026-12-31 17:45:35.934053+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
46	12	2026-12-31 17:45:35.934053+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
47	11	2026-12-31 17:45:35.992515+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
48	12	2026-12-31 17:45:36.011201+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
49	11	2026-12-31 17:45:36.041064+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
50	12	2026-12-31 17:45:36.116104+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
51	8	2026-12-31 17:45:37.631798+00	1	Starting	MissingInput	Rank 0 on node-1 lacks something that it needs: secret "absent" not found.
52	11	2026-12-31 17:45:38.676747+00	1	Stopping	Completed	Every rank exited with code 0.
53	12	2026-12-31 17:45:38.712461+00	1	Stopping	Completed	Every rank exited with code 0.
54	11	2026-12-31 17:45:39.869318+00	1	Succeeded	Completed	Every rank exited with code 0.
55	12	2026-12-31 17:45:39.932187+00	1	Succeeded	Completed	Every rank exited with code 0.
\.
COPY public.experiments (id, created_at, user_name, pool, spec, checkpoint_of, wish, generation, observed_generation, state, progress, gate, inputs) FROM stdin;
10	2026-12-31 17:45:35.90588+00	admin	t2	{"name":"train.sh","image":"berth.local/python:1","run":["sh","train.sh"],"workdir":"sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6","replicas":1,"resources":{"gpus":0},"pool":"t2","team":"default","priority":50,"preemptible":true,"grace_period":"30s","max_restarts":0,"hyperparameters":{"lr":{"type":"categorical","vals":[0.1,10000000000.0]}},"searcher":{"name":"grid","metric":"loss","smaller_is_better":true,"max_trials":2,"max_concurrent_trials":16,"seed":1271393815}}	\N	run	1	1	Succeeded	{"cause": {"reason": "Completed", "message": "2 of 2 trials ended, 0 failed."}, "retry": {"left": 0, "last_number": 0, "takes_cancelled": false}, "state": "Succeeded", "counts": {"total": 2, "failed": 0, "paused": 0, "queued": 0, "created": 2, "running": 0, "cancelled": 0, "succeeded": 2, "stopped_early": 0}, "given_up": null, "timed_out": 0, "has_metric": true, "was_paused": false, "finished_at": "2026-12-31T17:45:40.007112871Z", "first_failure": null, "first_failures": 0, "first_max_trials": null, "has_finite_metric": true, "first_failure_quote": null}	\N	\N
\.
COPY public.gate_checks (work_id, due_at) FROM stdin;
\.
COPY public.gpu_uses (pod_uid, percent) FROM stdin;
\.
COPY public.holdings (pod_uid, task_id, node, gpus, cpu_millis, since, until, memory_bytes) FROM stdin;
5d3a59c0-8c56-4e42-b6e1-be320d2fdb29	1	node-1	0	0	2026-12-31 17:45:23.952031+00	\N	0
d9d32391-ca5a-462d-be82-6b15bc20f7a0	2	node-1	0	0	2026-12-31 17:45:23.952031+00	\N	0
b655975b-546e-4fc6-9a12-fc4e7df2ae0f	3	node-1	0	0	2026-12-31 17:45:24.247789+00	\N	0
5538e0a5-583d-4794-98f3-4efb2bbd3e48	8	node-1	0	0	2026-12-31 17:45:24.64682+00	\N	0
731a5c70-e24b-43fa-8599-1ab1bc1e9a35	7	node-1	0	0	2026-12-31 17:45:24.584247+00	2026-12-31 17:45:29.761918+00	0
b2237a33-c8a0-4e4a-b577-2f4bb01e0139	6	node-1	0	0	2026-12-31 17:45:24.537401+00	2026-12-31 17:45:30.932288+00	0
b2b4bb64-91c0-4be8-8c4f-e963b97d74b7	6	node-1	0	0	2026-12-31 17:45:24.489303+00	2026-12-31 17:45:30.988941+00	0
c4aa8dd8-4ead-468e-be7e-561eb074550f	4	node-1	0	0	2026-12-31 17:45:24.282157+00	2026-12-31 17:45:31.096877+00	0
54888ffd-6438-4a6e-8596-3110acb502bd	5	node-1	0	0	2026-12-31 17:45:24.378367+00	2026-12-31 17:45:32.042898+00	0
10e28f57-7553-4a60-a6b8-4b4d5de5cc3c	7	node-2	0	0	2026-12-31 17:45:31.885179+00	2026-12-31 17:45:35.56049+00	0
f3900769-c096-4c64-a0a5-32776eb8e27e	11	node-1	0	0	2026-12-31 17:45:36.041064+00	2026-12-31 17:45:39.869318+00	0
794bed60-9f98-47a2-bb4c-4133cb4ea7d1	12	node-1	0	0	2026-12-31 17:45:36.116104+00	2026-12-31 17:45:39.932187+00	0
\.
COPY public.idempotency_keys (user_name, key, request_sha256, ids, created_at) FROM stdin;
admin	4593fa93477728cf50a42734ae8d33fc	\\xe01ab8a379f38271d38ea54ae6a912c825b1cb960bf348a347fa9b9854a2d360	{10}	2026-12-31 17:45:35.90588+00
\.
COPY public.installation (id, settings_version, secret) FROM stdin;
3615ce1a1b	1	cd94b58f-cdef-4b0b-911c-902623f4e8c7061a7ba7-937a-4ac8-8324-2d6db3a4e1a2
\.
COPY public.leadership (epoch, holder, expires_at, blindness, is_offered) FROM stdin;
1	11:a664a0b4aec653cb	2026-12-31 17:45:46.316182+00	\N	f
\.
COPY public.log_chunks (id, task_id, attempt, rank, lines, data) FROM stdin;
1	5	1	0	2	\\x18f667b4dc7f942a000000066265666f726518f667b4dc8023950000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
2	2	1	0	2	\\x18f667b4d601b99b000000066265666f726518f667b4d6022eed0000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
3	7	1	0	1	\\x18f667b4de4098b30000000562616420ff
4	1	1	0	2	\\x18f667b4d0b88b35000000066265666f726518f667b4d0b9dc640000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
5	3	1	0	2	\\x18f667b4df8f2901000000066265666f726518f667b4df8fc45b0000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
6	4	1	0	2	\\x18f667b52c90da7e000000066265666f726518f667b52cae01b50000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
7	6	1	1	1	\\x18f667b529222de200000004646f6e65
8	6	1	0	1	\\x18f667b51d94f34f00000004646f6e65
9	7	2	0	1	\\x18f667b63c49691f0000000562616420ff
10	11	1	0	1	\\x18f667b73aa79eec0000001b62657274682d6d657472696373207b226c6f7373223a20302e317d
11	12	1	0	1	\\x18f667b739e1618f0000002562657274682d6d657472696373207b226c6f7373223a2031303030303030303030302e307d
\.
COPY public.log_cursors (task_id, pod_name, cursor, last_log_at, source, life, holder, version, is_whole, kept_code, save_stored_at) FROM stdin;
7	berth-7-1-76c37e-0-j9jvl	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798739127702999192, "saves": {"last": null, "before": null}, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["bad �"], "is_live_stale": true}	2026-12-31 17:45:27.701641+00	\N	\N	\N	1	t	\N	\N
2	berth-2-1-847e93-0-xbmjd	{"done": false, "live": [], "used": {"cpu": {"sum": 0.093399203585, "seconds": 7.028161673}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.014, "gpu": null, "memory": 610304, "gpu_memory": null}, "kept_at": 1798739134598791317, "first_at": 1798739128570629644, "sampled_at": 1798739134598791317, "peak_memory": 614400}, "count": 1, "nanos": 1798739134598791317, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 17:45:27.563333+00	{"uid": "d9d32391-ca5a-462d-be82-6b15bc20f7a0", "name": "berth-2-1-847e93-0-xbmjd", "rank": 0, "task": 2, "attempt": 1, "namespace": "t2", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	11:d9c5c80ff2083855	3	f	\N	\N
12	berth-12-1-7d8bcf-0-vzmss	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798739137834903225, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["berth-metrics {\\"loss\\": 10000000000.0}"], "is_live_stale": true}	2026-12-31 17:45:37.82884+00	\N	\N	\N	1	t	\N	\N
6	berth-6-1-cd2abd-1-6n2mv	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798739128961378535, "saves": {"last": null, "before": null}, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["done"], "is_live_stale": true}	2026-12-31 17:45:28.957939+00	\N	\N	\N	1	t	\N	\N
6	berth-6-1-cd2abd-0-pmq8w	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798739128778107465, "saves": {"last": null, "before": null}, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["done"], "is_live_stale": true}	2026-12-31 17:45:28.764134+00	\N	\N	\N	1	t	\N	\N
5	berth-5-1-bfdc75-0-x9bj2	{"done": true, "live": [], "used": {"cpu": {"sum": 0.039016016781, "seconds": 3.001456071}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.011, "gpu": null, "memory": 581632, "gpu_memory": null}, "kept_at": 1798739130695247630, "first_at": 1798739128693791559, "sampled_at": 1798739130695247630, "peak_memory": 585728}, "count": 1, "nanos": 1798739131740331195, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 17:45:27.672251+00	\N	\N	\N	3	t	\N	\N
7	berth-7-2-bb75a0-0-wxdpn	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798739133575612782, "saves": {"last": null, "before": null}, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["bad �"], "is_live_stale": true}	2026-12-31 17:45:33.574245+00	\N	\N	\N	1	t	\N	\N
4	berth-4-1-df653f-0-4tjqz	{"done": true, "live": [], "used": {"cpu": {"sum": 0.013, "seconds": 1.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.013, "gpu": null, "memory": 589824, "gpu_memory": null}, "kept_at": 1798739130006495455, "first_at": 1798739130006495455, "sampled_at": 1798739130006495455, "peak_memory": 589824}, "count": 1, "nanos": 1798739130616596356, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 17:45:29.017435+00	\N	\N	\N	3	t	\N	\N
3	berth-3-1-c6764d-0-gcsq2	{"done": false, "live": [], "used": {"cpu": {"sum": 0.09712967820400001, "seconds": 7.009771546}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.014, "gpu": null, "memory": 606208, "gpu_memory": null}, "kept_at": 1798739134728689279, "first_at": 1798739128718917733, "sampled_at": 1798739134728689279, "peak_memory": 614400}, "count": 1, "nanos": 1798739134728689279, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 17:45:27.723607+00	{"uid": "b655975b-546e-4fc6-9a12-fc4e7df2ae0f", "name": "berth-3-1-c6764d-0-gcsq2", "rank": 0, "task": 3, "attempt": 1, "namespace": "t2", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	11:d9c5c80ff2083855	3	f	\N	\N
11	berth-11-1-ea522d-0-sfd4r	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798739137842179989, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["berth-metrics {\\"loss\\": 0.1}"], "is_live_stale": true}	2026-12-31 17:45:37.841832+00	\N	\N	\N	1	t	\N	\N
1	berth-1-1-afc700-0-fdt9x	{"done": false, "live": [], "used": {"cpu": {"sum": 0.078267247377, "seconds": 7.024684922}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.01, "gpu": null, "memory": 589824, "gpu_memory": null}, "kept_at": 1798739134509276739, "first_at": 1798739128484591817, "sampled_at": 1798739134509276739, "peak_memory": 589824}, "count": 1, "nanos": 1798739134509276739, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 17:45:27.474708+00	{"uid": "5d3a59c0-8c56-4e42-b6e1-be320d2fdb29", "name": "berth-1-1-afc700-0-fdt9x", "rank": 0, "task": 1, "attempt": 1, "namespace": "t2", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	11:d9c5c80ff2083855	3	f	\N	\N
\.
COPY public.log_followers (name, seen_at, is_blind, silences) FROM stdin;
11:d9c5c80ff2083855	2026-12-31 17:45:40.200721+00	f	{}
\.
COPY public.log_readers (task_id, until) FROM stdin;
2	2026-12-31 17:45:44.067684+00
3	2026-12-31 17:45:44.445249+00
4	2026-12-31 17:45:44.839494+00
5	2026-12-31 17:45:46.291243+00
1	2026-12-31 17:45:55.185608+00
\.
COPY public.metrics (task_id, name, step, value, "time", attempt) FROM stdin;
5	loss	1	0.5	\N	1
2	loss	1	0.5	\N	1
1	loss	1	0.5	\N	1
3	loss	1	0.5	\N	1
4	loss	1	0.5	\N	1
11	loss	1	0.1	\N	1
12	loss	1	10000000000	\N	1
\.
COPY public.names (name, retired_up_to, issuer, subject) FROM stdin;
\.
COPY public.node_controls (name, control) FROM stdin;
\.
COPY public.outputs (task_id, log_bytes, metric_points) FROM stdin;
6	32	0
4	121	1
5	185	1
7	34	0
2	249	1
3	249	1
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
COPY public.reports (kind, key, report) FROM stdin;
node	node-2	{"name": "node-2", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": ["t2"], "state": "Ready", "holders": [], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25276116992}, "topology": {"rack": "rack-2"}, "quarantined_until": null}
node	node-3	{"name": "node-3", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": [], "state": "Ready", "holders": [], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25276116992}, "topology": {}, "quarantined_until": null}
node	node-1	{"name": "node-1", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": ["t2"], "state": "Ready", "holders": [{"gpus": 0, "pods": 1, "pool": "t2", "team": "vision", "user": "researcher", "task_id": 1}, {"gpus": 0, "pods": 1, "pool": "t2", "team": "vision", "user": "researcher", "task_id": 2}, {"gpus": 0, "pods": 1, "pool": "t2", "team": "vision", "user": "researcher", "task_id": 3}, {"gpus": 0, "pods": 1, "pool": "t2", "team": "vision", "user": "researcher", "task_id": 8}, {"gpus": 0, "pods": 1, "pool": "t2", "team": "default", "user": "admin", "task_id": 12}], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25276116992}, "topology": {"rack": "rack-1"}, "quarantined_until": null}
head	9	{"task": 9, "cause": null, "place": {"position": 1, "no_estimate": "It does not fit the pool's ready nodes, even when they are idle.", "estimated_start": null}}
queue	t2	[9]
group	12fdfb1e17e457ed8791db70	{"reason": "Resources", "message": "It needs 99 GPUs; 8 of 8 are free."}
pool	t2	{"shapes": [{"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25276116992}], "status": {"free": {"gpus": 8, "cpu_millis": 4000, "memory_bytes": 50552233984}, "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "as_of": "2026-12-31T17:45:39Z", "nodes": 2, "stale": false, "teams": {"vision": {"used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "users": {"researcher": {"used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "waiting": 1, "fair_share": {"share": 0.5, "usage": 0.0, "standing": 1}}}, "waiting": 1, "fair_share": {"share": 0.5, "usage": 0.0, "standing": 1}}, "default": {"used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "users": {"admin": {"used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "waiting": 0, "fair_share": {"share": 0.5, "usage": 0.0, "standing": 1}}}, "waiting": 0, "fair_share": {"share": 0.5, "usage": 0.0, "standing": 1}}}, "healthy": true, "running": 5, "waiting": 1, "capacity": {"gpus": 8, "cpu_millis": 4000, "memory_bytes": 50552233984}, "problems": [], "unplaced": 0, "ready_nodes": 2, "largest_node_gpus": 4}, "version": 1}
\.
COPY public.reservations (name, pool, ends_at, reservation) FROM stdin;
\.
COPY public.samples (task_id, rank, "time", cpu, memory, gpu, gpu_memory) FROM stdin;
2	0	2026-12-31 17:45:28.57063+00	0.015	577536	\N	\N
1	0	2026-12-31 17:45:28.484592+00	0.016	577536	\N	\N
3	0	2026-12-31 17:45:28.718918+00	0.017	573440	\N	\N
4	0	2026-12-31 17:45:30.006495+00	0.013	589824	\N	\N
2	0	2026-12-31 17:45:30.568983+00	0.011	581632	\N	\N
3	0	2026-12-31 17:45:30.722479+00	0.012	606208	\N	\N
5	0	2026-12-31 17:45:28.693792+00	0.017	577536	\N	\N
5	0	2026-12-31 17:45:30.695248+00	0.011	581632	\N	\N
1	0	2026-12-31 17:45:30.50499+00	0.011	585728	\N	\N
3	0	2026-12-31 17:45:34.728689+00	0.014	606208	\N	\N
2	0	2026-12-31 17:45:34.598791+00	0.014	610304	\N	\N
1	0	2026-12-31 17:45:34.509277+00	0.01	589824	\N	\N
\.
COPY public.seals (task_id) FROM stdin;
\.
COPY public.sessions (sha256, token_id, user_name, identity, created_at, expires_at) FROM stdin;
\.
COPY public.tasks (id, created_at, user_name, team, pool, labels, checkpoint_of, spec, wish, generation, observed_generation, state, status, attention, trial, gate, inputs, folder) FROM stdin;
1	2026-12-31 17:45:23.472662+00	researcher	vision	t2	{"project": "demo"}	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "labels": {"project": "demo"}, "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Running	{"avoid": [], "phase": {"Running": {"since": "2026-12-31T17:45:28Z", "worry": null}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-1-1-afc700", "namespace": "t2"}, "ranks": [{"uid": "5d3a59c0-8c56-4e42-b6e1-be320d2fdb29", "exit": null, "lost": false, "name": "berth-1-1-afc700-0-fdt9x", "node": "node-1", "deleted": false, "over_at": null, "bound_at": "2026-12-31T17:45:23.952031322Z", "disruption": null, "started_at": "2026-12-31T17:45:27Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 5953546864101414620, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T17:45:27Z", "transitions": ["2026-12-31T17:45:23.54253447Z", "2026-12-31T17:45:23.483705586Z", "2026-12-31T17:45:28.7055201Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
9	2026-12-31 17:45:23.937206+00	researcher	vision	t2	\N	\N	{"run": "x", "name": "x", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 99, "resources": {"gpus": 1}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Queued	\N	f	\N	\N	\N	\N
6	2026-12-31 17:45:23.598404+00	researcher	vision	t2	\N	\N	{"run": ["echo", "done"], "name": "echo", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 2, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-31T17:45:30.988941004Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-6-1-cd2abd", "namespace": "t2"}, "ranks": [{"uid": "b2237a33-c8a0-4e4a-b577-2f4bb01e0139", "exit": {"at": "2026-12-31T17:45:28.773624993Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-6-1-cd2abd-0-pmq8w", "node": "node-1", "deleted": false, "over_at": "2026-12-31T17:45:30.93228809Z", "bound_at": "2026-12-31T17:45:24.537400948Z", "disruption": null, "started_at": "2026-12-31T17:45:28Z", "finished_at": "2026-12-31T17:45:28Z", "sidecar_failure": null}, {"uid": "b2b4bb64-91c0-4be8-8c4f-e963b97d74b7", "exit": {"at": "2026-12-31T17:45:28.958160971Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-6-1-cd2abd-1-6n2mv", "node": "node-1", "deleted": false, "over_at": "2026-12-31T17:45:30.988941004Z", "bound_at": "2026-12-31T17:45:24.489303197Z", "disruption": null, "started_at": "2026-12-31T17:45:28Z", "finished_at": "2026-12-31T17:45:28Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": null}, "attempt": 1, "job_ttl": "10m", "template": 5953546864101414620, "placement": {"nodes": ["node-1", "node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T17:45:28Z", "transitions": ["2026-12-31T17:45:23.952031322Z", "2026-12-31T17:45:30.988941004Z", null, null, "2026-12-31T17:45:30.988941004Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
2	2026-12-31 17:45:23.490427+00	researcher	vision	t2	\N	\N	{"run": "trap '' TERM; echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "trap", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "1h", "max_restarts": 0}	pause	2	2	Pausing	{"avoid": [], "phase": {"Stopping": {"stop": {"Paused": {"reason": "Suspended", "message": "The task is paused and holds nothing."}}, "since": "2026-12-31T17:45:29.392446624Z"}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-2-1-847e93", "namespace": "t2"}, "ranks": [{"uid": "d9d32391-ca5a-462d-be82-6b15bc20f7a0", "exit": null, "lost": false, "name": "berth-2-1-847e93-0-xbmjd", "node": "node-1", "deleted": true, "over_at": null, "bound_at": "2026-12-31T17:45:23.952031322Z", "disruption": null, "started_at": "2026-12-31T17:45:27Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 5953546864101414620, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "1h"}, "ran_millis": 1392, "started_at": "2026-12-31T17:45:27Z", "transitions": ["2026-12-31T17:45:23.647907014Z", "2026-12-31T17:45:23.513876803Z", "2026-12-31T17:45:29.392446624Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
3	2026-12-31 17:45:23.507834+00	researcher	vision	t2	\N	\N	{"run": "trap '' TERM; echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "trap", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "1h", "max_restarts": 0}	cancel	2	2	Stopping	{"avoid": [], "phase": {"Stopping": {"stop": "Cancelled", "since": "2026-12-31T17:45:29.784401506Z"}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-3-1-c6764d", "namespace": "t2"}, "ranks": [{"uid": "b655975b-546e-4fc6-9a12-fc4e7df2ae0f", "exit": null, "lost": false, "name": "berth-3-1-c6764d-0-gcsq2", "node": "node-1", "deleted": true, "over_at": null, "bound_at": "2026-12-31T17:45:24.247788587Z", "disruption": null, "started_at": "2026-12-31T17:45:27Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 5953546864101414620, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "1h"}, "ran_millis": 1784, "started_at": "2026-12-31T17:45:27Z", "transitions": ["2026-12-31T17:45:23.647907014Z", "2026-12-31T17:45:23.550710186Z", "2026-12-31T17:45:29.784401506Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
5	2026-12-31 17:45:23.561108+00	researcher	vision	t2	\N	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	cancel	2	2	Cancelled	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-31T17:45:32.042897877Z", "cause": {"reason": "Cancelled", "message": "The task was cancelled."}, "state": "Cancelled", "exit_code": null}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-5-1-bfdc75", "namespace": "t2"}, "ranks": [{"uid": "54888ffd-6438-4a6e-8596-3110acb502bd", "exit": {"at": "2026-12-31T17:45:31.684114121Z", "code": 143, "ending": "Signalled"}, "lost": false, "name": "berth-5-1-bfdc75-0-x9bj2", "node": "node-1", "deleted": true, "over_at": "2026-12-31T17:45:32.042897877Z", "bound_at": "2026-12-31T17:45:24.378367076Z", "disruption": null, "started_at": "2026-12-31T17:45:27Z", "finished_at": "2026-12-31T17:45:31Z", "sidecar_failure": null}], "closed": {"reason": "Cancelled", "cleanup": null}, "attempt": 1, "job_ttl": "10m", "template": 5953546864101414620, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 3610, "started_at": "2026-12-31T17:45:27Z", "transitions": ["2026-12-31T17:45:23.952031322Z", "2026-12-31T17:45:32.042897877Z", "2026-12-31T17:45:31.610018904Z", null, "2026-12-31T17:45:32.042897877Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
12	2026-12-31 17:45:35.911624+00	admin	default	t2	\N	\N	{"run": ["sh", "train.sh"], "name": "train.sh-2", "pool": "t2", "team": "default", "image": "berth.local/python:1", "workdir": "sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-31T17:45:39.932187345Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-12-1-7d8bcf", "namespace": "t2"}, "ranks": [{"uid": "794bed60-9f98-47a2-bb4c-4133cb4ea7d1", "exit": {"at": "2026-12-31T17:45:37.830695844Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-12-1-7d8bcf-0-vzmss", "node": "node-1", "deleted": false, "over_at": "2026-12-31T17:45:39.932187345Z", "bound_at": "2026-12-31T17:45:36.11610365Z", "disruption": null, "started_at": "2026-12-31T17:45:37Z", "finished_at": "2026-12-31T17:45:37Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": "Expire"}, "attempt": 1, "job_ttl": "10m", "template": 5953546864101414620, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T17:45:37Z", "transitions": ["2026-12-31T17:45:35.96096287Z", "2026-12-31T17:45:39.932187345Z", null, null, "2026-12-31T17:45:39.932187345Z"], "blocked_tries": 0, "was_preempted": false}	t	{"experiment":10,"hparams":{"lr":10000000000.0},"metric":"loss","pick":"last","time_metric":null}	\N	\N	\N
7	2026-12-31 17:45:23.629033+00	researcher	vision	t2	\N	\N	{"run": "printf 'bad \\\\377'; exit 3", "name": "printf", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 1}	run	1	1	Failed	{"runs": 2, "avoid": ["node-1", "node-2"], "phase": {"Finished": {"at": "2026-12-31T17:45:35.56049049Z", "cause": {"reason": "NonZeroExit", "message": "Rank 0 on node-2 exited with code 3.\\nIts last lines:\\nbad �"}, "state": "Failed", "exit_code": 3}}, "had_job": true, "restarts": 1, "setbacks": 1, "allocation": {"job": {"name": "berth-7-2-bb75a0", "namespace": "t2"}, "ranks": [{"uid": "10e28f57-7553-4a60-a6b8-4b4d5de5cc3c", "exit": {"at": "2026-12-31T17:45:33.574089738Z", "code": 3, "ending": "Exited"}, "lost": false, "name": "berth-7-2-bb75a0-0-wxdpn", "node": "node-2", "deleted": false, "over_at": "2026-12-31T17:45:35.56049049Z", "bound_at": "2026-12-31T17:45:31.885178807Z", "disruption": null, "started_at": "2026-12-31T17:45:33Z", "finished_at": "2026-12-31T17:45:33Z", "sidecar_failure": null}], "closed": {"reason": "NonZeroExit", "cleanup": null}, "attempt": 2, "job_ttl": "10m", "template": 5953546864101414620, "placement": {"nodes": ["node-2"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T17:45:27Z", "transitions": ["2026-12-31T17:45:23.969987131Z", "2026-12-31T17:45:35.56049049Z", null, null, "2026-12-31T17:45:35.56049049Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
11	2026-12-31 17:45:35.911624+00	admin	default	t2	\N	\N	{"run": ["sh", "train.sh"], "name": "train.sh-1", "pool": "t2", "team": "default", "image": "berth.local/python:1", "workdir": "sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-31T17:45:39.869317659Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-11-1-ea522d", "namespace": "t2"}, "ranks": [{"uid": "f3900769-c096-4c64-a0a5-32776eb8e27e", "exit": {"at": "2026-12-31T17:45:37.841586584Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-11-1-ea522d-0-sfd4r", "node": "node-1", "deleted": false, "over_at": "2026-12-31T17:45:39.869317659Z", "bound_at": "2026-12-31T17:45:36.041064434Z", "disruption": null, "started_at": "2026-12-31T17:45:37Z", "finished_at": "2026-12-31T17:45:37Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": "Expire"}, "attempt": 1, "job_ttl": "10m", "template": 5953546864101414620, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T17:45:37Z", "transitions": ["2026-12-31T17:45:35.954580571Z", "2026-12-31T17:45:39.869317659Z", null, null, "2026-12-31T17:45:39.869317659Z"], "blocked_tries": 0, "was_preempted": false}	t	{"experiment":10,"hparams":{"lr":0.1},"metric":"loss","pick":"last","time_metric":null}	\N	\N	\N
8	2026-12-31 17:45:23.698008+00	researcher	vision	t2	\N	\N	{"run": "x", "name": "x", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "secrets": {"KEY": "absent/key"}, "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Starting	{"avoid": [], "phase": {"Launching": {"since": "2026-12-31T17:45:24.144921884Z", "progress": {"reason": "MissingInput", "message": "Rank 0 on node-1 lacks something that it needs: secret \\"absent\\" not found."}, "obstacles": [["MissingInput", "2026-12-31T17:45:37.631798031Z"]]}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-8-1-17d8b3", "namespace": "t2"}, "ranks": [{"uid": "5538e0a5-583d-4794-98f3-4efb2bbd3e48", "exit": null, "lost": false, "name": "berth-8-1-17d8b3-0-hx47l", "node": "node-1", "deleted": false, "over_at": null, "bound_at": "2026-12-31T17:45:24.646820225Z", "disruption": null, "started_at": null, "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 5953546864101414620, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": null, "transitions": ["2026-12-31T17:45:23.998590706Z", "2026-12-31T17:45:23.771315437Z", null, null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
4	2026-12-31 17:45:23.535555+00	researcher	vision	t2	\N	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	pause	2	2	Paused	{"runs": 1, "avoid": [], "phase": {"Paused": {"cause": {"reason": "Suspended", "message": "The task is paused and holds nothing."}}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-4-1-df653f", "namespace": "t2"}, "ranks": [{"uid": "c4aa8dd8-4ead-468e-be7e-561eb074550f", "exit": {"at": "2026-12-31T17:45:30.552774337Z", "code": 143, "ending": "Signalled"}, "lost": false, "name": "berth-4-1-df653f-0-4tjqz", "node": "node-1", "deleted": true, "over_at": "2026-12-31T17:45:31.096876906Z", "bound_at": "2026-12-31T17:45:24.282157Z", "disruption": null, "started_at": "2026-12-31T17:45:28Z", "finished_at": "2026-12-31T17:45:30Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 5953546864101414620, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 1163, "started_at": "2026-12-31T17:45:28Z", "transitions": ["2026-12-31T17:45:23.952031322Z", "2026-12-31T17:45:31.096876906Z", "2026-12-31T17:45:30.163229204Z", "2026-12-31T17:45:31.096876906Z", null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
\.
COPY public.tokens (id, user_name, sha256, created_at, expires_at, configured) FROM stdin;
1	admin	\\x901d2530ff01176e7fc4a669cc3f8e59f3f8488c24fc2a202b68dec87a299ed1	2026-12-31 17:45:21.719744+00	\N	t
2	researcher	\\x6e7ee68d8c0574b599ac6d9de48d2f8a5e6ddc4e1caa17c13cb8416067fd74c3	2026-12-31 17:45:23.458216+00	\N	f
\.
COPY public.trials (task_id, experiment_id, number, counted, seen_step, rung_scores, score, reach, failure) FROM stdin;
11	10	1	t	1	{}	0.1	0	\N
12	10	2	t	1	{}	10000000000	0	\N
\.
COPY public.users (name, role, teams) FROM stdin;
admin	admin	{}
researcher	user	{vision}
\.
COPY public.waits (upstream, work_id) FROM stdin;
\.
COPY public.webhooks (id, url, secret, format, events, created_at, last_success_at, last_error) FROM stdin;
1	http://127.0.0.1:9/hook	\\x3417e5e391beaef41ab128e9ee3639a3208d32f77e3b0aaeed5ef4783452c459	json	{node.quarantined}	2026-12-31 17:45:40.505419+00	\N	\N
\.
COPY public.workdir_parts (workdir_id, part, data) FROM stdin;
sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6	0	\\x1f8b08000000000004ffed923f0bc23010c5f3514270b55c6cfe80a320747090e25828b50452500b499cc4ef6e8274b07b44e91d811792907bfcde15247f412c2d258992d65cdf671aca7223b80248f70ab82432bf3542ee3e748ed26fb4fac51ec175c3adf036a73788a58448b9c61dcc1520cd86fec85f0b1edfe53435fdbdf0fc4d6f477a362ed8f5d50437f49eb247c32ea3f70ddbd2d56e5f9faab63ab687fac92666a8480009200124f0f7045eda25d5ef000a0000
\.
COPY public.workdirs (id, size, uploaded_at, user_name) FROM stdin;
sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6	184	2026-12-31 17:45:36.962774+00	admin
\.
SELECT pg_catalog.setval('public.allocations_id_seq', 59, true);
SELECT pg_catalog.setval('public.audit_id_seq', 4, true);
SELECT pg_catalog.setval('public.deliveries_id_seq', 1, false);
SELECT pg_catalog.setval('public.events_id_seq', 55, true);
SELECT pg_catalog.setval('public.log_chunks_id_seq', 11, true);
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
ALTER TABLE ONLY public.arrivals
    ADD CONSTRAINT arrivals_pkey PRIMARY KEY (task_id);
ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id);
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
ALTER TABLE ONLY public.metrics
    ADD CONSTRAINT metrics_pkey PRIMARY KEY (task_id, name, step);
ALTER TABLE ONLY public.names
    ADD CONSTRAINT names_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.node_controls
    ADD CONSTRAINT node_controls_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.outputs
    ADD CONSTRAINT outputs_pkey PRIMARY KEY (task_id);
ALTER TABLE ONLY public.pipelines
    ADD CONSTRAINT pipelines_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pools
    ADD CONSTRAINT pools_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.previews
    ADD CONSTRAINT previews_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.reports
    ADD CONSTRAINT reports_pkey PRIMARY KEY (kind, key);
ALTER TABLE ONLY public.reservations
    ADD CONSTRAINT reservations_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.samples
    ADD CONSTRAINT samples_pkey PRIMARY KEY (task_id, rank, "time");
ALTER TABLE ONLY public.seals
    ADD CONSTRAINT seals_pkey PRIMARY KEY (task_id);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (sha256);
ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_sha256_key UNIQUE (sha256);
ALTER TABLE ONLY public.trials
    ADD CONSTRAINT trials_experiment_id_number_key UNIQUE (experiment_id, number);
ALTER TABLE ONLY public.trials
    ADD CONSTRAINT trials_pkey PRIMARY KEY (task_id);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (name);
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
CREATE INDEX events_in_order ON public.events USING btree (id);
CREATE INDEX experiments_unfinished ON public.experiments USING btree (id) WHERE (state <> ALL (ARRAY['Succeeded'::text, 'Failed'::text, 'Cancelled'::text]));
CREATE INDEX gate_checks_due ON public.gate_checks USING btree (due_at, work_id);
CREATE INDEX holdings_by_end ON public.holdings USING btree (COALESCE(until, 'infinity'::timestamp with time zone));
CREATE INDEX holdings_by_task ON public.holdings USING btree (task_id);
CREATE INDEX log_chunks_by_rank ON public.log_chunks USING btree (task_id, rank, id);
CREATE INDEX log_cursors_followed ON public.log_cursors USING btree (is_whole, holder) WHERE (source IS NOT NULL);
CREATE INDEX log_cursors_kept ON public.log_cursors USING btree (task_id) WHERE ((source IS NOT NULL) AND (kept_code IS NOT NULL));
CREATE INDEX log_cursors_saved ON public.log_cursors USING btree (save_stored_at) WHERE ((source IS NOT NULL) AND (save_stored_at IS NOT NULL));
CREATE INDEX metrics_by_attempt ON public.metrics USING btree (task_id, name, attempt, step);
CREATE INDEX sessions_by_user ON public.sessions USING btree (user_name, created_at);
CREATE INDEX tasks_attended ON public.tasks USING btree (id) WHERE attention;
CREATE INDEX tasks_by_label ON public.tasks USING gin (labels jsonb_path_ops) WHERE (labels IS NOT NULL);
CREATE INDEX tasks_by_pool ON public.tasks USING btree (pool, id);
CREATE INDEX tasks_by_shared_folder ON public.tasks USING btree (checkpoint_of) WHERE (checkpoint_of IS NOT NULL);
CREATE INDEX tasks_by_state ON public.tasks USING btree (state, id);
CREATE INDEX tasks_by_team ON public.tasks USING btree (team, id);
CREATE INDEX tasks_by_user ON public.tasks USING btree (user_name, id);
CREATE INDEX tasks_by_workdir ON public.tasks USING btree (((spec ->> 'workdir'::text))) WHERE (((spec ->> 'workdir'::text) IS NOT NULL) AND (state <> ALL (ARRAY['Succeeded'::text, 'Failed'::text, 'Cancelled'::text])));
CREATE INDEX tasks_unobserved ON public.tasks USING btree (id) WHERE (generation > observed_generation);
CREATE INDEX tasks_waiting_by_user ON public.tasks USING btree (user_name) WHERE (state = ANY (ARRAY['Queued'::text, 'Paused'::text]));
CREATE INDEX trials_by_rank ON public.trials USING btree (experiment_id, ((score = 'Infinity'::double precision)), reach DESC, score, number);
CREATE INDEX trials_failed ON public.trials USING btree (experiment_id, number) WHERE (failure IS NOT NULL);
CREATE INDEX trials_uncounted ON public.trials USING btree (experiment_id) WHERE (NOT counted);
CREATE INDEX waits_by_work ON public.waits USING btree (work_id);
CREATE INDEX workdirs_by_user ON public.workdirs USING btree (user_name);
ALTER TABLE ONLY public.reservations
    ADD CONSTRAINT reservations_pool_fkey FOREIGN KEY (pool) REFERENCES public.pools(name) ON DELETE CASCADE;
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_token_id_fkey FOREIGN KEY (token_id) REFERENCES public.tokens(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_user_name_fkey FOREIGN KEY (user_name) REFERENCES public.users(name) ON DELETE CASCADE;
ALTER TABLE ONLY public.workdir_parts
    ADD CONSTRAINT workdir_parts_workdir_id_fkey FOREIGN KEY (workdir_id) REFERENCES public.workdirs(id) ON DELETE CASCADE;
