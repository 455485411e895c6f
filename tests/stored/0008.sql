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
    progress jsonb
);
CREATE TABLE public.holdings (
    pod_uid text NOT NULL,
    task_id bigint NOT NULL,
    node text NOT NULL,
    gpus bigint NOT NULL,
    cpu_millis bigint NOT NULL,
    since timestamp with time zone NOT NULL,
    until timestamp with time zone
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
    settings_version bigint NOT NULL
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
    kept_code integer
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
    trial json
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
    reach double precision DEFAULT 0 NOT NULL
);
CREATE TABLE public.users (
    name text NOT NULL,
    role text NOT NULL,
    teams text[] NOT NULL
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
1	initial	2026-12-29 21:31:35.762761+00	t	\\x87834f1e20c09dfa191314fcee2ac8627d2001c1bb0f9191f5a68b7fbb6fe46db2ed116ebdff3ce89b1193cf70087b40	67623122
2	experiments	2026-12-29 21:31:35.762761+00	t	\\xfb3fa134526315d0f96ca39fe63e0caf0420dbcb10df9b8c66eecc3c13134f7bac1ff745b08710906bfee16d12ea92ec	14204385
3	operations	2026-12-29 21:31:35.762761+00	t	\\xd6e26470a009d0c750560dc14f653c6fe59a9e5414b57d7231c69d5eeb25a093dc94d1cc8270ffce07f62b33817ccdbb	7380720
4	dashboard	2026-12-29 21:31:35.762761+00	t	\\x552d438213b0d0d3000541b48b8d5bbb2a905473e7f0c954f601a9025bd033791c01c829ccc776193a44a6e2edce76d0	14824378
5	arrivals	2026-12-29 21:31:35.762761+00	t	\\x40859f3c91f3f85b87cac92add9d25acb64055484efe2898b93103882e30a393c01587f5deaaf516e8e43c1c11b6b569	1649734
6	owners	2026-12-29 21:31:35.762761+00	t	\\xa424cf3b6cb7f066de6c0e61df4114adca815cf1193e74476822cf4d749767bffe0e8720b01d92a72ae7f3cc3c0fb29d	5818520
7	agent	2026-12-29 21:31:35.762761+00	t	\\x38841d10dfc6f0f0b84506d72c3e0e4eea6c4df789b6d286a3bfdc17b35390983f2b5ff663ff1cb0fd7971a316a3ead4	7344352
8	results	2026-12-29 21:31:35.762761+00	t	\\xa890abeca4558bca478ae425448e0559c01225f604e477ff9090e805a740bceb7b261a12bd5c14bd247d7a93d2190558	11388325
\.
COPY public.allocations (id, task_id, attempt, pool, state, nodes, view) FROM stdin;
9	8	1	t4	Pulling	{node-1}	{"id": 0, "pods": [{"name": "berth-8-1-661c8f-0-lgh2j", "node": "node-1", "rank": 0, "role": "main", "state": "Pulling", "reason": null, "exit_code": null, "started_at": null, "finished_at": null, "last_log_at": null}], "state": "Pulling", "reason": "Pulling", "attempt": 1, "task_id": 0, "job_name": "berth-8-1-661c8f", "namespace": "t4"}
1	1	1	t4	Running	{node-1}	{"id": 0, "pods": [{"name": "berth-1-1-f11c98-0-7m788", "node": "node-1", "rank": 0, "role": "main", "state": "Running", "reason": null, "exit_code": null, "started_at": "2026-12-29T21:31:42Z", "finished_at": null, "last_log_at": null}], "state": "Running", "reason": "Running", "attempt": 1, "task_id": 0, "job_name": "berth-1-1-f11c98", "namespace": "t4"}
2	2	1	t4	Terminating	{node-1}	{"id": 0, "pods": [{"name": "berth-2-1-35fc57-0-rsvt2", "node": "node-1", "rank": 0, "role": "main", "state": "Terminating", "reason": null, "exit_code": null, "started_at": "2026-12-29T21:31:42Z", "finished_at": null, "last_log_at": null}], "state": "Terminating", "reason": "PodsTerminating", "attempt": 1, "task_id": 0, "job_name": "berth-2-1-35fc57", "namespace": "t4"}
4	3	1	t4	Terminating	{node-1}	{"id": 0, "pods": [{"name": "berth-3-1-04d06d-0-p5jfw", "node": "node-1", "rank": 0, "role": "main", "state": "Terminating", "reason": null, "exit_code": null, "started_at": "2026-12-29T21:31:42Z", "finished_at": null, "last_log_at": null}], "state": "Terminating", "reason": "Cancelled", "attempt": 1, "task_id": 0, "job_name": "berth-3-1-04d06d", "namespace": "t4"}
7	6	1	t4	Terminated	{node-1,node-1}	{"id": 0, "pods": [{"name": "berth-6-1-4b17cc-0-vckfc", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-29T21:31:41Z", "finished_at": "2026-12-29T21:31:43.917419838Z", "last_log_at": null}, {"name": "berth-6-1-4b17cc-1-x8jbw", "node": "node-1", "rank": 1, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-29T21:31:41Z", "finished_at": "2026-12-29T21:31:43.953766433Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-6-1-4b17cc", "namespace": "t4"}
8	7	1	t4	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-7-1-7aa8a7-0-6ttsl", "node": "node-1", "rank": 0, "role": "main", "state": "Failed", "reason": "NonZeroExit", "exit_code": 3, "started_at": "2026-12-29T21:31:41Z", "finished_at": "2026-12-29T21:31:43.99591158Z", "last_log_at": null}], "state": "Terminated", "reason": "NonZeroExit", "attempt": 1, "task_id": 0, "job_name": "berth-7-1-7aa8a7", "namespace": "t4"}
5	4	1	t4	Suspended	{node-1}	{"id": 0, "pods": [{"name": "berth-4-1-f467e4-0-v89jv", "node": "node-1", "rank": 0, "role": "main", "state": "Stopped", "reason": "Stopped", "exit_code": 143, "started_at": "2026-12-29T21:31:42Z", "finished_at": "2026-12-29T21:31:44.483829932Z", "last_log_at": null}], "state": "Suspended", "reason": "Suspended", "attempt": 1, "task_id": 0, "job_name": "berth-4-1-f467e4", "namespace": "t4"}
6	5	1	t4	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-5-1-f83c27-0-gmpp8", "node": "node-1", "rank": 0, "role": "main", "state": "Stopped", "reason": "Stopped", "exit_code": 143, "started_at": "2026-12-29T21:31:42Z", "finished_at": "2026-12-29T21:31:45.375055277Z", "last_log_at": null}], "state": "Terminated", "reason": "Cancelled", "attempt": 1, "task_id": 0, "job_name": "berth-5-1-f83c27", "namespace": "t4"}
45	7	2	t4	Terminated	{node-2}	{"id": 0, "pods": [{"name": "berth-7-2-8f1b90-0-6wx8l", "node": "node-2", "rank": 0, "role": "main", "state": "Failed", "reason": "NonZeroExit", "exit_code": 3, "started_at": "2026-12-29T21:31:47Z", "finished_at": "2026-12-29T21:31:49.587494548Z", "last_log_at": null}], "state": "Terminated", "reason": "NonZeroExit", "attempt": 2, "task_id": 0, "job_name": "berth-7-2-8f1b90", "namespace": "t4"}
50	11	1	t4	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-11-1-72d0a7-0-nj5rs", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-29T21:31:50Z", "finished_at": "2026-12-29T21:31:52.875625408Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-11-1-72d0a7", "namespace": "t4"}
51	12	1	t4	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-12-1-bc7696-0-w4nfk", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-29T21:31:50Z", "finished_at": "2026-12-29T21:31:52.905561111Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-12-1-bc7696", "namespace": "t4"}
\.
COPY public.arrivals (task_id) FROM stdin;
\.
COPY public.audit (id, "time", user_name, action, target, detail, outcome) FROM stdin;
1	2026-12-29 21:31:37.296194+00	admin	pool.put	t4	new	done
2	2026-12-29 21:31:37.6218+00	admin	user.put	researcher	{"role":null,"teams":["vision"]}	done
3	2026-12-29 21:31:37.744879+00	admin	token.create	researcher	never expires	done
4	2026-12-29 21:31:53.366688+00	admin	webhook.create	http://127.0.0.1:9		done
\.
COPY public.deliveries (id, webhook_id, notice, created_at, failures, due_at) FROM stdin;
\.
COPY public.events (id, task_id, "time", attempt, state, reason, message) FROM stdin;
1	1	2026-12-29 21:31:37.795186+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
2	2	2026-12-29 21:31:37.825752+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
3	1	2026-12-29 21:31:37.886506+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
4	3	2026-12-29 21:31:37.888214+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
5	4	2026-12-29 21:31:37.888214+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
6	5	2026-12-29 21:31:37.888214+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
7	6	2026-12-29 21:31:37.888214+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
8	7	2026-12-29 21:31:37.888214+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
9	8	2026-12-29 21:31:37.888214+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
10	2	2026-12-29 21:31:37.944282+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
11	4	2026-12-29 21:31:37.973084+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
12	8	2026-12-29 21:31:38.000304+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
13	5	2026-12-29 21:31:38.010223+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
14	2	2026-12-29 21:31:38.072964+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
15	5	2026-12-29 21:31:38.12552+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
16	4	2026-12-29 21:31:38.141186+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
17	8	2026-12-29 21:31:38.141971+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
18	1	2026-12-29 21:31:38.147951+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
19	3	2026-12-29 21:31:38.174867+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
20	7	2026-12-29 21:31:38.174867+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
21	6	2026-12-29 21:31:38.199908+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
22	3	2026-12-29 21:31:38.244353+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
23	7	2026-12-29 21:31:38.251487+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
24	6	2026-12-29 21:31:38.312354+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
25	5	2026-12-29 21:31:42.632267+00	1	Running	Running	Every rank has started.
26	7	2026-12-29 21:31:42.713408+00	1	Stopping	NonZeroExit	Rank 0 on node-1 exited with code 3.
27	6	2026-12-29 21:31:42.733757+00	1	Stopping	Completed	Every rank exited with code 0.
28	3	2026-12-29 21:31:42.761881+00	1	Running	Running	Every rank has started.
29	2	2026-12-29 21:31:42.779301+00	1	Running	Running	Every rank has started.
30	4	2026-12-29 21:31:42.800374+00	1	Running	Running	Every rank has started.
31	1	2026-12-29 21:31:42.957146+00	1	Running	Running	Every rank has started.
32	2	2026-12-29 21:31:43.416962+00	1	Pausing	PodsTerminating	The task's pods have up to 1h to end.
33	3	2026-12-29 21:31:43.753395+00	1	Stopping	Cancelled	The task is cancelled, and its pods are ending.
34	6	2026-12-29 21:31:43.953766+00	1	Succeeded	Completed	Every rank exited with code 0.
35	7	2026-12-29 21:31:43.995912+00	1	Queued	NonZeroExit	Rank 0 on node-1 exited with code 3. It is tried again at 2026-12-29T21:31:45Z.\nIts last lines:\nbad �
36	4	2026-12-29 21:31:44.246439+00	1	Pausing	PodsTerminating	The task's pods have up to 30s to end.
37	4	2026-12-29 21:31:44.48383+00	1	Paused	Suspended	The task is paused and holds nothing.
38	5	2026-12-29 21:31:44.892324+00	1	Stopping	Cancelled	The task is cancelled, and its pods are ending.
39	5	2026-12-29 21:31:45.375055+00	1	Cancelled	Cancelled	The task was cancelled.
40	7	2026-12-29 21:31:45.996895+00	2	Starting	CreatingPods	Kubernetes is making the task's pods.
41	7	2026-12-29 21:31:46.018983+00	2	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
42	7	2026-12-29 21:31:46.05119+00	2	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
43	7	2026-12-29 21:31:48.512644+00	2	Stopping	NonZeroExit	Rank 0 on node-2 exited with code 3.
44	7	2026-12-29 21:31:49.587495+00	2	Failed	NonZeroExit	Rank 0 on node-2 exited with code 3.\nIts last lines:\nbad �
45	11	2026-12-29 21:31:49.712051+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
46	12	2026-12-29 21:31:49.712051+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
47	12	2026-12-29 21:31:49.740346+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
48	11	2026-12-29 21:31:49.751061+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
49	12	2026-12-29 21:31:49.799873+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
50	11	2026-12-29 21:31:49.817758+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
51	11	2026-12-29 21:31:51.741217+00	1	Stopping	Completed	Every rank exited with code 0.
52	12	2026-12-29 21:31:51.754301+00	1	Stopping	Completed	Every rank exited with code 0.
53	11	2026-12-29 21:31:52.875625+00	1	Succeeded	Completed	Every rank exited with code 0.
54	12	2026-12-29 21:31:52.905561+00	1	Succeeded	Completed	Every rank exited with code 0.
\.
COPY public.experiments (id, created_at, user_name, pool, spec, checkpoint_of, wish, generation, observed_generation, state, progress) FROM stdin;
10	2026-12-29 21:31:49.696968+00	admin	t4	{"name":"train.sh","image":"berth.local/python:1","run":["sh","train.sh"],"workdir":"sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6","replicas":1,"resources":{"gpus":0},"pool":"t4","team":"default","priority":50,"preemptible":true,"grace_period":"30s","max_restarts":0,"hyperparameters":{"lr":{"type":"categorical","vals":[0.1,10000000000.0]}},"searcher":{"name":"grid","metric":"loss","smaller_is_better":true,"max_trials":2,"max_concurrent_trials":16,"seed":3231430074}}	\N	run	1	1	Succeeded	{"cause": {"reason": "Completed", "message": "2 of 2 trials ended, 0 failed."}, "state": "Succeeded", "counts": {"total": 2, "failed": 0, "paused": 0, "queued": 0, "created": 2, "running": 0, "cancelled": 0, "succeeded": 2, "stopped_early": 0}, "given_up": null, "timed_out": 0, "has_metric": true, "was_paused": false, "finished_at": "2026-12-29T21:31:52.956262002Z", "first_failure": null, "first_failures": 0, "first_max_trials": null, "has_finite_metric": true, "first_failure_quote": null}
\.
COPY public.holdings (pod_uid, task_id, node, gpus, cpu_millis, since, until) FROM stdin;
3c76eade-ffa6-4cdb-b560-6252687621d5	2	node-1	0	0	2026-12-29 21:31:38.072964+00	\N
4c80a1ff-3a02-4d6c-8d5e-33e3b6d7b538	8	node-1	0	0	2026-12-29 21:31:38.141971+00	\N
f27e1e8c-056d-4347-a926-8b422dca6f3a	1	node-1	0	0	2026-12-29 21:31:38.147951+00	\N
cbdca57d-ece5-4a5a-8099-598875eeef66	3	node-1	0	0	2026-12-29 21:31:38.244353+00	\N
4a95d060-b6b1-47d8-acc8-ffea99859815	6	node-1	0	0	2026-12-29 21:31:38.312354+00	2026-12-29 21:31:43.91742+00
fd1d2bc8-cb17-4d16-bcf0-7f57b9992d1c	6	node-1	0	0	2026-12-29 21:31:38.306156+00	2026-12-29 21:31:43.953766+00
dc4cc534-58d2-4b6e-a476-84f58e9561e9	7	node-1	0	0	2026-12-29 21:31:38.251487+00	2026-12-29 21:31:43.995912+00
6d032552-819d-44bf-9fda-5a967faa4abb	4	node-1	0	0	2026-12-29 21:31:38.141186+00	2026-12-29 21:31:44.48383+00
70fde4f3-dfb9-49da-89a0-24959ce3de9f	5	node-1	0	0	2026-12-29 21:31:38.12552+00	2026-12-29 21:31:45.375055+00
58e4dac6-ff0c-46fe-858b-ba46abc79b76	7	node-2	0	0	2026-12-29 21:31:46.05119+00	2026-12-29 21:31:49.587495+00
54dca37e-4c99-4954-b222-da2e2be1bb71	11	node-1	0	0	2026-12-29 21:31:49.817758+00	2026-12-29 21:31:52.875625+00
c02de53c-1bef-44b1-99ae-00ce233be712	12	node-1	0	0	2026-12-29 21:31:49.799873+00	2026-12-29 21:31:52.905561+00
\.
COPY public.idempotency_keys (user_name, key, request_sha256, ids, created_at) FROM stdin;
admin	2e9f2b027079e587dc7a03df8924ae55	\\x36b708252de67ed8df77c24312b25208dca478a5e8e8351e050bdf4845a35f49	{10}	2026-12-29 21:31:49.696968+00
\.
COPY public.installation (id, settings_version) FROM stdin;
6e437a586a	1
\.
COPY public.leadership (epoch, holder, expires_at, blindness, is_offered) FROM stdin;
1	8:dc3de51537e8b660	2026-12-29 21:31:59.009124+00	\N	f
\.
COPY public.log_chunks (id, task_id, attempt, rank, lines, data) FROM stdin;
1	6	1	0	1	\\x18f5d6e43b3bc9e600000004646f6e65
2	5	1	0	2	\\x18f5d6e4478cf769000000066265666f726518f5d6e4478d27960000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
3	6	1	1	1	\\x18f5d6e4396c2df100000004646f6e65
4	7	1	0	1	\\x18f5d6e441b500960000000562616420ff
5	3	1	0	2	\\x18f5d6e447613aca000000066265666f726518f5d6e4476169850000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
6	4	1	0	2	\\x18f5d6e442573b97000000066265666f726518f5d6e4425d7fed0000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
7	2	1	0	2	\\x18f5d6e445eb6404000000066265666f726518f5d6e445ebc9bb0000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
8	1	1	0	2	\\x18f5d6e447527141000000066265666f726518f5d6e447529b680000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
9	7	2	0	1	\\x18f5d6e58cdf1cfd0000000562616420ff
10	11	1	0	1	\\x18f5d6e64f63972a0000001b62657274682d6d657472696373207b226c6f7373223a20302e317d
11	12	1	0	1	\\x18f5d6e64f9b72980000002562657274682d6d657472696373207b226c6f7373223a2031303030303030303030302e307d
\.
COPY public.log_cursors (task_id, pod_name, cursor, last_log_at, source, life, holder, version, is_whole, kept_code) FROM stdin;
6	berth-6-1-4b17cc-0-vckfc	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798579901943382717, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["done"], "is_live_stale": true}	2026-12-29 21:31:41.939043+00	\N	\N	\N	1	t	\N
5	berth-5-1-f83c27-0-gmpp8	{"done": true, "live": [], "used": {"cpu": {"sum": 0.022010092586, "seconds": 3.001441798}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.007, "gpu": null, "memory": 290816, "gpu_memory": null}, "kept_at": 1798579905145419430, "first_at": 1798579903143977632, "sampled_at": 1798579905145419430, "peak_memory": 581632}, "count": 1, "nanos": 1798579905191292368, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-29 21:31:42.145702+00	\N	\N	\N	3	t	\N
6	berth-6-1-4b17cc-1-x8jbw	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798579901918486554, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["done"], "is_live_stale": true}	2026-12-29 21:31:41.90866+00	\N	\N	\N	1	t	\N
7	berth-7-1-7aa8a7-0-6ttsl	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798579902051472069, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["bad �"], "is_live_stale": true}	2026-12-29 21:31:42.04765+00	\N	\N	\N	1	t	\N
3	berth-3-1-04d06d-0-p5jfw	{"done": false, "live": [], "used": {"cpu": {"sum": 0.064055925668, "seconds": 7.005838150000001}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.01, "gpu": null, "memory": 598016, "gpu_memory": null}, "kept_at": 1798579909142038188, "first_at": 1798579903136200038, "sampled_at": 1798579909142038188, "peak_memory": 606208}, "count": 1, "nanos": 1798579909142038188, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-29 21:31:42.142835+00	{"uid": "cbdca57d-ece5-4a5a-8099-598875eeef66", "name": "berth-3-1-04d06d-0-p5jfw", "rank": 0, "task": 3, "attempt": 1, "namespace": "t4", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	8:f4a836eaf3772a32	4	f	\N
1	berth-1-1-f11c98-0-7m788	{"done": false, "live": [], "used": {"cpu": {"sum": 0.049059241419000005, "seconds": 7.008758526}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.007, "gpu": null, "memory": 581632, "gpu_memory": null}, "kept_at": 1798579909144110153, "first_at": 1798579903135351627, "sampled_at": 1798579909144110153, "peak_memory": 585728}, "count": 1, "nanos": 1798579909144110153, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-29 21:31:42.141865+00	{"uid": "f27e1e8c-056d-4347-a926-8b422dca6f3a", "name": "berth-1-1-f11c98-0-7m788", "rank": 0, "task": 1, "attempt": 1, "namespace": "t4", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	8:f4a836eaf3772a32	3	f	\N
4	berth-4-1-f467e4-0-v89jv	{"done": true, "live": [], "used": {"cpu": {"sum": 0.011, "seconds": 1.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.011, "gpu": null, "memory": 573440, "gpu_memory": null}, "kept_at": 1798579903051560107, "first_at": 1798579903051560107, "sampled_at": 1798579903051560107, "peak_memory": 573440}, "count": 1, "nanos": 1798579904346497906, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-29 21:31:42.058693+00	\N	\N	\N	3	t	\N
11	berth-11-1-72d0a7-0-nj5rs	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798579910870815795, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["berth-metrics {\\"loss\\": 0.1}"], "is_live_stale": true}	2026-12-29 21:31:50.86713+00	\N	\N	\N	1	t	\N
7	berth-7-2-8f1b90-0-6wx8l	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798579907604833136, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["bad �"], "is_live_stale": true}	2026-12-29 21:31:47.603668+00	\N	\N	\N	1	t	\N
2	berth-2-1-35fc57-0-rsvt2	{"done": false, "live": [], "used": {"cpu": {"sum": 0.072057384088, "seconds": 7.00552326}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.011, "gpu": null, "memory": 598016, "gpu_memory": null}, "kept_at": 1798579909092792426, "first_at": 1798579903087269166, "sampled_at": 1798579909092792426, "peak_memory": 602112}, "count": 1, "nanos": 1798579909092792426, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-29 21:31:42.118349+00	{"uid": "3c76eade-ffa6-4cdb-b560-6252687621d5", "name": "berth-2-1-35fc57-0-rsvt2", "rank": 0, "task": 2, "attempt": 1, "namespace": "t4", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	8:f4a836eaf3772a32	4	f	\N
12	berth-12-1-bc7696-0-w4nfk	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798579910871425137, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["berth-metrics {\\"loss\\": 10000000000.0}"], "is_live_stale": true}	2026-12-29 21:31:50.870791+00	\N	\N	\N	1	t	\N
\.
COPY public.log_followers (name, seen_at, is_blind, silences) FROM stdin;
8:f4a836eaf3772a32	2026-12-29 21:31:53.071513+00	f	{}
\.
COPY public.log_readers (task_id, until) FROM stdin;
2	2026-12-29 21:31:58.102524+00
3	2026-12-29 21:31:58.430574+00
4	2026-12-29 21:31:58.934239+00
5	2026-12-29 21:31:59.578839+00
1	2026-12-29 21:32:08.058023+00
\.
COPY public.metrics (task_id, name, step, value, "time", attempt) FROM stdin;
5	loss	1	0.5	\N	1
3	loss	1	0.5	\N	1
2	loss	1	0.5	\N	1
4	loss	1	0.5	\N	1
1	loss	1	0.5	\N	1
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
COPY public.pools (name, spec, version) FROM stdin;
t4	{"name": "t4", "limit": {}, "teams": {"none": {"limit": {"gpus": 1}, "weight": 1.0, "secrets": [], "volumes": {}, "guaranteed": {}}}, "closed": false, "job_ttl": "10m", "secrets": ["absent"], "volumes": {}, "defaults": {"image": "berth.local/python:1"}, "topology": [{"name": "rack", "label": "berth.dev/rack"}], "deadlines": {"node_lost": "2m", "image_pull": "5m", "missing_input": "1h", "partial_start": "5m", "unschedulable": "20s"}, "namespace": "t4", "scheduler": "berth", "tolerations": [], "gpu_resource": "nvidia.com/gpu", "helper_image": "berth.local/busybox:1", "node_selector": {"test/nodes": "real"}, "checkpoint_volume": {"hostPath": {"path": "/checkpoints"}}, "resources_per_gpu": {}}	1
\.
COPY public.previews (id, asked_at, question, answer) FROM stdin;
\.
COPY public.reports (kind, key, report) FROM stdin;
node	fake-t5-0	{"name": "fake-t5-0", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": [], "state": "Ready", "holders": [], "message": null, "capacity": {"gpus": 8, "cpu_millis": 96000, "memory_bytes": 1099511627776}, "topology": {}, "quarantined_until": null}
pool	t4	{"shapes": [{"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}], "status": {"free": {"gpus": 8, "cpu_millis": 4000, "memory_bytes": 50547073024}, "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "nodes": 2, "teams": {"vision": {"used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "waiting": 1}}, "healthy": true, "running": 4, "waiting": 1, "capacity": {"gpus": 8, "cpu_millis": 4000, "memory_bytes": 50547073024}, "problems": [], "unplaced": 0, "ready_nodes": 2, "largest_node_gpus": 4}, "version": 1}
node	node-3	{"name": "node-3", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": [], "state": "Ready", "holders": [], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}, "topology": {}, "quarantined_until": null}
group	7402e159cd99b18db63636e9	{"reason": "Resources", "message": "It needs 99 GPUs; 8 of 8 are free."}
queue	t4	[9]
head	9	{"task": 9, "cause": null, "place": {"position": 1, "no_estimate": "It does not fit the pool's ready nodes, even when they are idle.", "estimated_start": null}}
node	node-2	{"name": "node-2", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": ["t4"], "state": "Ready", "holders": [], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}, "topology": {"rack": "rack-2"}, "quarantined_until": null}
node	node-1	{"name": "node-1", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": ["t4"], "state": "Ready", "holders": [{"gpus": 0, "pods": 1, "pool": "t4", "team": "vision", "user": "researcher", "task_id": 1}, {"gpus": 0, "pods": 1, "pool": "t4", "team": "vision", "user": "researcher", "task_id": 2}, {"gpus": 0, "pods": 1, "pool": "t4", "team": "vision", "user": "researcher", "task_id": 3}, {"gpus": 0, "pods": 1, "pool": "t4", "team": "vision", "user": "researcher", "task_id": 8}], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}, "topology": {"rack": "rack-1"}, "quarantined_until": null}
\.
COPY public.samples (task_id, rank, "time", cpu, memory, gpu, gpu_memory) FROM stdin;
2	0	2026-12-29 21:31:43.087269+00	0.01	577536	\N	\N
3	0	2026-12-29 21:31:43.1362+00	0.008	573440	\N	\N
4	0	2026-12-29 21:31:43.05156+00	0.011	573440	\N	\N
5	0	2026-12-29 21:31:43.143978+00	0.008	577536	\N	\N
5	0	2026-12-29 21:31:45.145419+00	0.007	290816	\N	\N
3	0	2026-12-29 21:31:45.137428+00	0.008	598016	\N	\N
2	0	2026-12-29 21:31:45.088955+00	0.009	598016	\N	\N
1	0	2026-12-29 21:31:43.135352+00	0.009	573440	\N	\N
1	0	2026-12-29 21:31:45.13742+00	0.006	581632	\N	\N
2	0	2026-12-29 21:31:49.092792+00	0.011	598016	\N	\N
3	0	2026-12-29 21:31:49.142038+00	0.01	598016	\N	\N
1	0	2026-12-29 21:31:49.14411+00	0.007	581632	\N	\N
\.
COPY public.seals (task_id) FROM stdin;
\.
COPY public.sessions (sha256, token_id, user_name, identity, created_at, expires_at) FROM stdin;
\.
COPY public.tasks (id, created_at, user_name, team, pool, labels, checkpoint_of, spec, wish, generation, observed_generation, state, status, attention, trial) FROM stdin;
9	2026-12-29 21:31:37.873727+00	researcher	vision	t4	\N	\N	{"run": "x", "name": "x", "pool": "t4", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 99, "resources": {"gpus": 1}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Queued	\N	f	\N
12	2026-12-29 21:31:49.69843+00	admin	default	t4	\N	\N	{"run": ["sh", "train.sh"], "name": "train.sh-2", "pool": "t4", "team": "default", "image": "berth.local/python:1", "workdir": "sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-29T21:31:52.905561111Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-12-1-bc7696", "namespace": "t4"}, "ranks": [{"uid": "c02de53c-1bef-44b1-99ae-00ce233be712", "exit": {"at": "2026-12-29T21:31:50.870699567Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-12-1-bc7696-0-w4nfk", "node": "node-1", "deleted": false, "over_at": "2026-12-29T21:31:52.905561111Z", "bound_at": "2026-12-29T21:31:49.799872635Z", "disruption": null, "started_at": "2026-12-29T21:31:50Z", "finished_at": "2026-12-29T21:31:50Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": "Expire"}, "attempt": 1, "job_ttl": "10m", "template": 13693897078393070975, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-29T21:31:50Z", "transitions": ["2026-12-29T21:31:49.729167343Z", "2026-12-29T21:31:52.905561111Z", null, null, "2026-12-29T21:31:52.905561111Z"], "blocked_tries": 0, "was_preempted": false}	t	{"experiment":10,"hparams":{"lr":10000000000.0},"metric":"loss","pick":"last","time_metric":null}
8	2026-12-29 21:31:37.867999+00	researcher	vision	t4	\N	\N	{"run": "x", "name": "x", "pool": "t4", "team": "vision", "image": "berth.local/python:1", "secrets": {"KEY": "absent/key"}, "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Starting	{"avoid": [], "phase": {"Launching": {"since": "2026-12-29T21:31:38.000303583Z", "progress": {"reason": "Pulling", "message": "Fetching the image and starting the task's containers.\\nThe image is berth.local/python:1."}, "obstacles": []}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-8-1-661c8f", "namespace": "t4"}, "ranks": [{"uid": "4c80a1ff-3a02-4d6c-8d5e-33e3b6d7b538", "exit": null, "lost": false, "name": "berth-8-1-661c8f-0-lgh2j", "node": "node-1", "deleted": false, "over_at": null, "bound_at": "2026-12-29T21:31:38.141970918Z", "disruption": null, "started_at": null, "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 13693897078393070975, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": null, "transitions": ["2026-12-29T21:31:37.973084263Z", "2026-12-29T21:31:37.888214491Z", null, null, null], "blocked_tries": 0, "was_preempted": false}	t	\N
3	2026-12-29 21:31:37.816122+00	researcher	vision	t4	\N	\N	{"run": "trap '' TERM; echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "trap", "pool": "t4", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "1h", "max_restarts": 0}	cancel	2	2	Stopping	{"avoid": [], "phase": {"Stopping": {"stop": "Cancelled", "since": "2026-12-29T21:31:43.753394519Z"}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-3-1-04d06d", "namespace": "t4"}, "ranks": [{"uid": "cbdca57d-ece5-4a5a-8099-598875eeef66", "exit": null, "lost": false, "name": "berth-3-1-04d06d-0-p5jfw", "node": "node-1", "deleted": true, "over_at": null, "bound_at": "2026-12-29T21:31:38.244353158Z", "disruption": null, "started_at": "2026-12-29T21:31:42Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 13693897078393070975, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "1h"}, "ran_millis": 991, "started_at": "2026-12-29T21:31:42Z", "transitions": ["2026-12-29T21:31:38.05781782Z", "2026-12-29T21:31:37.888214491Z", "2026-12-29T21:31:43.753394519Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N
7	2026-12-29 21:31:37.858734+00	researcher	vision	t4	\N	\N	{"run": "printf 'bad \\\\377'; exit 3", "name": "printf", "pool": "t4", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 1}	run	1	1	Failed	{"runs": 2, "avoid": ["node-1", "node-2"], "phase": {"Finished": {"at": "2026-12-29T21:31:49.587494548Z", "cause": {"reason": "NonZeroExit", "message": "Rank 0 on node-2 exited with code 3.\\nIts last lines:\\nbad �"}, "state": "Failed", "exit_code": 3}}, "had_job": true, "restarts": 1, "setbacks": 1, "allocation": {"job": {"name": "berth-7-2-8f1b90", "namespace": "t4"}, "ranks": [{"uid": "58e4dac6-ff0c-46fe-858b-ba46abc79b76", "exit": {"at": "2026-12-29T21:31:47.604174671Z", "code": 3, "ending": "Exited"}, "lost": false, "name": "berth-7-2-8f1b90-0-6wx8l", "node": "node-2", "deleted": false, "over_at": "2026-12-29T21:31:49.587494548Z", "bound_at": "2026-12-29T21:31:46.051189999Z", "disruption": null, "started_at": "2026-12-29T21:31:47Z", "finished_at": "2026-12-29T21:31:47Z", "sidecar_failure": null}], "closed": {"reason": "NonZeroExit", "cleanup": null}, "attempt": 2, "job_ttl": "10m", "template": 13693897078393070975, "placement": {"nodes": ["node-2"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-29T21:31:41Z", "transitions": ["2026-12-29T21:31:38.064579078Z", "2026-12-29T21:31:49.587494548Z", null, null, "2026-12-29T21:31:49.587494548Z"], "blocked_tries": 0, "was_preempted": false}	f	\N
6	2026-12-29 21:31:37.854493+00	researcher	vision	t4	\N	\N	{"run": ["echo", "done"], "name": "echo", "pool": "t4", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 2, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-29T21:31:43.953766433Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-6-1-4b17cc", "namespace": "t4"}, "ranks": [{"uid": "4a95d060-b6b1-47d8-acc8-ffea99859815", "exit": {"at": "2026-12-29T21:31:41.940924839Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-6-1-4b17cc-0-vckfc", "node": "node-1", "deleted": false, "over_at": "2026-12-29T21:31:43.917419838Z", "bound_at": "2026-12-29T21:31:38.312354299Z", "disruption": null, "started_at": "2026-12-29T21:31:41Z", "finished_at": "2026-12-29T21:31:41Z", "sidecar_failure": null}, {"uid": "fd1d2bc8-cb17-4d16-bcf0-7f57b9992d1c", "exit": {"at": "2026-12-29T21:31:41.907832707Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-6-1-4b17cc-1-x8jbw", "node": "node-1", "deleted": false, "over_at": "2026-12-29T21:31:43.953766433Z", "bound_at": "2026-12-29T21:31:38.306156237Z", "disruption": null, "started_at": "2026-12-29T21:31:41Z", "finished_at": "2026-12-29T21:31:41Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": null}, "attempt": 1, "job_ttl": "10m", "template": 13693897078393070975, "placement": {"nodes": ["node-1", "node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-29T21:31:41Z", "transitions": ["2026-12-29T21:31:38.083601517Z", "2026-12-29T21:31:43.953766433Z", null, null, "2026-12-29T21:31:43.953766433Z"], "blocked_tries": 0, "was_preempted": false}	f	\N
4	2026-12-29 21:31:37.840097+00	researcher	vision	t4	\N	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t4", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	pause	2	2	Paused	{"runs": 1, "avoid": [], "phase": {"Paused": {"cause": {"reason": "Suspended", "message": "The task is paused and holds nothing."}}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-4-1-f467e4", "namespace": "t4"}, "ranks": [{"uid": "6d032552-819d-44bf-9fda-5a967faa4abb", "exit": {"at": "2026-12-29T21:31:44.294810405Z", "code": 143, "ending": "Signalled"}, "lost": false, "name": "berth-4-1-f467e4-0-v89jv", "node": "node-1", "deleted": true, "over_at": "2026-12-29T21:31:44.483829932Z", "bound_at": "2026-12-29T21:31:38.141186226Z", "disruption": null, "started_at": "2026-12-29T21:31:42Z", "finished_at": "2026-12-29T21:31:44Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 13693897078393070975, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 1446, "started_at": "2026-12-29T21:31:42Z", "transitions": ["2026-12-29T21:31:37.93082446Z", "2026-12-29T21:31:44.483829932Z", "2026-12-29T21:31:44.246438572Z", "2026-12-29T21:31:44.483829932Z", null], "blocked_tries": 0, "was_preempted": false}	t	\N
1	2026-12-29 21:31:37.770991+00	researcher	vision	t4	{"project": "demo"}	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t4", "team": "vision", "image": "berth.local/python:1", "labels": {"project": "demo"}, "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Running	{"avoid": [], "phase": {"Running": {"since": "2026-12-29T21:31:42.957145517Z", "worry": null}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-1-1-f11c98", "namespace": "t4"}, "ranks": [{"uid": "f27e1e8c-056d-4347-a926-8b422dca6f3a", "exit": null, "lost": false, "name": "berth-1-1-f11c98-0-7m788", "node": "node-1", "deleted": false, "over_at": null, "bound_at": "2026-12-29T21:31:38.147950711Z", "disruption": null, "started_at": "2026-12-29T21:31:42Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 13693897078393070975, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-29T21:31:42Z", "transitions": ["2026-12-29T21:31:37.886506408Z", "2026-12-29T21:31:37.795185589Z", "2026-12-29T21:31:42.957145517Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N
5	2026-12-29 21:31:37.849155+00	researcher	vision	t4	\N	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t4", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	cancel	2	2	Cancelled	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-29T21:31:45.375055277Z", "cause": {"reason": "Cancelled", "message": "The task was cancelled."}, "state": "Cancelled", "exit_code": null}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-5-1-f83c27", "namespace": "t4"}, "ranks": [{"uid": "70fde4f3-dfb9-49da-89a0-24959ce3de9f", "exit": {"at": "2026-12-29T21:31:44.982053818Z", "code": 143, "ending": "Signalled"}, "lost": false, "name": "berth-5-1-f83c27-0-gmpp8", "node": "node-1", "deleted": true, "over_at": "2026-12-29T21:31:45.375055277Z", "bound_at": "2026-12-29T21:31:38.125519609Z", "disruption": null, "started_at": "2026-12-29T21:31:42Z", "finished_at": "2026-12-29T21:31:45Z", "sidecar_failure": null}], "closed": {"reason": "Cancelled", "cleanup": null}, "attempt": 1, "job_ttl": "10m", "template": 13693897078393070975, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 2260, "started_at": "2026-12-29T21:31:42Z", "transitions": ["2026-12-29T21:31:37.973084263Z", "2026-12-29T21:31:45.375055277Z", "2026-12-29T21:31:44.892323912Z", null, "2026-12-29T21:31:45.375055277Z"], "blocked_tries": 0, "was_preempted": false}	f	\N
2	2026-12-29 21:31:37.791393+00	researcher	vision	t4	\N	\N	{"run": "trap '' TERM; echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "trap", "pool": "t4", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "1h", "max_restarts": 0}	pause	2	2	Pausing	{"avoid": [], "phase": {"Stopping": {"stop": {"Paused": {"reason": "Suspended", "message": "The task is paused and holds nothing."}}, "since": "2026-12-29T21:31:43.416962354Z"}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-2-1-35fc57", "namespace": "t4"}, "ranks": [{"uid": "3c76eade-ffa6-4cdb-b560-6252687621d5", "exit": null, "lost": false, "name": "berth-2-1-35fc57-0-rsvt2", "node": "node-1", "deleted": true, "over_at": null, "bound_at": "2026-12-29T21:31:38.072964091Z", "disruption": null, "started_at": "2026-12-29T21:31:42Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 13693897078393070975, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "1h"}, "ran_millis": 637, "started_at": "2026-12-29T21:31:42Z", "transitions": ["2026-12-29T21:31:37.927077063Z", "2026-12-29T21:31:37.825752316Z", "2026-12-29T21:31:43.416962354Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N
11	2026-12-29 21:31:49.69843+00	admin	default	t4	\N	\N	{"run": ["sh", "train.sh"], "name": "train.sh-1", "pool": "t4", "team": "default", "image": "berth.local/python:1", "workdir": "sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-29T21:31:52.875625408Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-11-1-72d0a7", "namespace": "t4"}, "ranks": [{"uid": "54dca37e-4c99-4954-b222-da2e2be1bb71", "exit": {"at": "2026-12-29T21:31:50.866282755Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-11-1-72d0a7-0-nj5rs", "node": "node-1", "deleted": false, "over_at": "2026-12-29T21:31:52.875625408Z", "bound_at": "2026-12-29T21:31:49.817757802Z", "disruption": null, "started_at": "2026-12-29T21:31:50Z", "finished_at": "2026-12-29T21:31:50Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": "Expire"}, "attempt": 1, "job_ttl": "10m", "template": 13693897078393070975, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-29T21:31:50Z", "transitions": ["2026-12-29T21:31:49.733556353Z", "2026-12-29T21:31:52.875625408Z", null, null, "2026-12-29T21:31:52.875625408Z"], "blocked_tries": 0, "was_preempted": false}	t	{"experiment":10,"hparams":{"lr":0.1},"metric":"loss","pick":"last","time_metric":null}
\.
COPY public.tokens (id, user_name, sha256, created_at, expires_at, configured) FROM stdin;
1	admin	\\x901d2530ff01176e7fc4a669cc3f8e59f3f8488c24fc2a202b68dec87a299ed1	2026-12-29 21:31:35.933089+00	\N	t
2	researcher	\\x00f47395e2022a889e21ee3a3d4a3b307a622fffda631db2636672fbefabed81	2026-12-29 21:31:37.750349+00	\N	f
\.
COPY public.trials (task_id, experiment_id, number, counted, seen_step, rung_scores, score, reach) FROM stdin;
11	10	1	t	1	{}	0.1	0
12	10	2	t	1	{}	10000000000	0
\.
COPY public.users (name, role, teams) FROM stdin;
admin	admin	{}
researcher	user	{vision}
\.
COPY public.webhooks (id, url, secret, format, events, created_at, last_success_at, last_error) FROM stdin;
1	http://127.0.0.1:9/hook	\\x155fac6d8346fe66d13db2890a8af390e17256e7327dbab9d81c549dae222601	json	{node.quarantined}	2026-12-29 21:31:53.368261+00	\N	\N
\.
COPY public.workdir_parts (workdir_id, part, data) FROM stdin;
sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6	0	\\x1f8b08000000000004ffed923f0bc23010c5f3514270b55c6cfe80a320747090e25828b50452500b499cc4ef6e8274b07b44e91d811792907bfcde15247f412c2d258992d65cdf671aca7223b80248f70ab82432bf3542ee3e748ed26fb4fac51ec175c3adf036a73788a58448b9c61dcc1520cd86fec85f0b1edfe53435fdbdf0fc4d6f477a362ed8f5d50437f49eb247c32ea3f70ddbd2d56e5f9faab63ab687fac92666a8480009200124f0f7045eda25d5ef000a0000
\.
COPY public.workdirs (id, size, uploaded_at, user_name) FROM stdin;
sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6	184	2026-12-29 21:31:49.688119+00	admin
\.
SELECT pg_catalog.setval('public.allocations_id_seq', 59, true);
SELECT pg_catalog.setval('public.audit_id_seq', 4, true);
SELECT pg_catalog.setval('public.deliveries_id_seq', 1, false);
SELECT pg_catalog.setval('public.events_id_seq', 54, true);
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
ALTER TABLE ONLY public.pools
    ADD CONSTRAINT pools_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.previews
    ADD CONSTRAINT previews_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.reports
    ADD CONSTRAINT reports_pkey PRIMARY KEY (kind, key);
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
CREATE INDEX holdings_by_end ON public.holdings USING btree (COALESCE(until, 'infinity'::timestamp with time zone));
CREATE INDEX holdings_by_task ON public.holdings USING btree (task_id);
CREATE INDEX log_chunks_by_rank ON public.log_chunks USING btree (task_id, rank, id);
CREATE INDEX log_cursors_followed ON public.log_cursors USING btree (is_whole, holder) WHERE (source IS NOT NULL);
CREATE INDEX log_cursors_kept ON public.log_cursors USING btree (task_id) WHERE ((source IS NOT NULL) AND (kept_code IS NOT NULL));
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
CREATE INDEX trials_uncounted ON public.trials USING btree (experiment_id) WHERE (NOT counted);
CREATE INDEX workdirs_by_user ON public.workdirs USING btree (user_name);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_token_id_fkey FOREIGN KEY (token_id) REFERENCES public.tokens(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_user_name_fkey FOREIGN KEY (user_name) REFERENCES public.users(name) ON DELETE CASCADE;
ALTER TABLE ONLY public.workdir_parts
    ADD CONSTRAINT workdir_parts_workdir_id_fkey FOREIGN KEY (workdir_id) REFERENCES public.workdirs(id) ON DELETE CASCADE;
