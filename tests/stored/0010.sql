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
1	initial	2026-12-31 12:10:58.438928+00	t	\\x87834f1e20c09dfa191314fcee2ac8627d2001c1bb0f9191f5a68b7fbb6fe46db2ed116ebdff3ce89b1193cf70087b40	180360496
2	experiments	2026-12-31 12:10:58.438928+00	t	\\xfb3fa134526315d0f96ca39fe63e0caf0420dbcb10df9b8c66eecc3c13134f7bac1ff745b08710906bfee16d12ea92ec	54117255
3	operations	2026-12-31 12:10:58.438928+00	t	\\xd6e26470a009d0c750560dc14f653c6fe59a9e5414b57d7231c69d5eeb25a093dc94d1cc8270ffce07f62b33817ccdbb	26700073
4	dashboard	2026-12-31 12:10:58.438928+00	t	\\x552d438213b0d0d3000541b48b8d5bbb2a905473e7f0c954f601a9025bd033791c01c829ccc776193a44a6e2edce76d0	35708709
5	arrivals	2026-12-31 12:10:58.438928+00	t	\\x40859f3c91f3f85b87cac92add9d25acb64055484efe2898b93103882e30a393c01587f5deaaf516e8e43c1c11b6b569	2884432
6	owners	2026-12-31 12:10:58.438928+00	t	\\xa424cf3b6cb7f066de6c0e61df4114adca815cf1193e74476822cf4d749767bffe0e8720b01d92a72ae7f3cc3c0fb29d	21616791
7	agent	2026-12-31 12:10:58.438928+00	t	\\x38841d10dfc6f0f0b84506d72c3e0e4eea6c4df789b6d286a3bfdc17b35390983f2b5ff663ff1cb0fd7971a316a3ead4	18519191
8	results	2026-12-31 12:10:58.438928+00	t	\\xa890abeca4558bca478ae425448e0559c01225f604e477ff9090e805a740bceb7b261a12bd5c14bd247d7a93d2190558	18628734
9	workflows	2026-12-31 12:10:58.438928+00	t	\\xeba9e89563bd86d5ae71191e13c4c7ed1fad8de7c35df91704e07b3637d17f41e82b5c49df9786526452b3c02cf173a6	23046544
10	launch	2026-12-31 12:10:58.438928+00	t	\\x50a15f193a45ba526d587e9bf4663b5044b9583b5c6bac986d01bc0444262f41fc4d238707f793994c947dbd5eb47d8d	13293343
\.
COPY public.allocations (id, task_id, attempt, pool, state, nodes, view) FROM stdin;
1	1	1	t2	Running	{node-1}	{"id": 0, "pods": [{"name": "berth-1-1-acae22-0-s7kdq", "node": "node-1", "rank": 0, "role": "main", "state": "Running", "reason": null, "exit_code": null, "started_at": "2026-12-31T12:11:05Z", "finished_at": null, "last_log_at": null}], "state": "Running", "reason": "Running", "attempt": 1, "task_id": 0, "job_name": "berth-1-1-acae22", "namespace": "t2"}
2	2	1	t2	Terminating	{node-1}	{"id": 0, "pods": [{"name": "berth-2-1-167ce4-0-dvxxc", "node": "node-1", "rank": 0, "role": "main", "state": "Terminating", "reason": null, "exit_code": null, "started_at": "2026-12-31T12:11:05Z", "finished_at": null, "last_log_at": null}], "state": "Terminating", "reason": "PodsTerminating", "attempt": 1, "task_id": 0, "job_name": "berth-2-1-167ce4", "namespace": "t2"}
4	3	1	t2	Terminating	{node-1}	{"id": 0, "pods": [{"name": "berth-3-1-9b3bdc-0-cknmb", "node": "node-1", "rank": 0, "role": "main", "state": "Terminating", "reason": null, "exit_code": null, "started_at": "2026-12-31T12:11:04Z", "finished_at": null, "last_log_at": null}], "state": "Terminating", "reason": "Cancelled", "attempt": 1, "task_id": 0, "job_name": "berth-3-1-9b3bdc", "namespace": "t2"}
8	7	1	t2	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-7-1-715dd9-0-qmt9x", "node": "node-1", "rank": 0, "role": "main", "state": "Failed", "reason": "NonZeroExit", "exit_code": 3, "started_at": "2026-12-31T12:11:05Z", "finished_at": "2026-12-31T12:11:07.467695493Z", "last_log_at": null}], "state": "Terminated", "reason": "NonZeroExit", "attempt": 1, "task_id": 0, "job_name": "berth-7-1-715dd9", "namespace": "t2"}
5	4	1	t2	Suspended	{node-1}	{"id": 0, "pods": [{"name": "berth-4-1-0090f3-0-wvmn7", "node": "node-1", "rank": 0, "role": "main", "state": "Stopped", "reason": "Stopped", "exit_code": 143, "started_at": "2026-12-31T12:11:05Z", "finished_at": "2026-12-31T12:11:08.208391007Z", "last_log_at": null}], "state": "Suspended", "reason": "Suspended", "attempt": 1, "task_id": 0, "job_name": "berth-4-1-0090f3", "namespace": "t2"}
7	6	1	t2	Terminated	{node-1,node-1}	{"id": 0, "pods": [{"name": "berth-6-1-5677b5-0-gv44r", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-31T12:11:06Z", "finished_at": "2026-12-31T12:11:08.543945432Z", "last_log_at": null}, {"name": "berth-6-1-5677b5-1-x5bp7", "node": "node-1", "rank": 1, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-31T12:11:06Z", "finished_at": "2026-12-31T12:11:08.618326585Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-6-1-5677b5", "namespace": "t2"}
6	5	1	t2	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-5-1-9bf0cf-0-v4hjf", "node": "node-1", "rank": 0, "role": "main", "state": "Stopped", "reason": "Stopped", "exit_code": 143, "started_at": "2026-12-31T12:11:05Z", "finished_at": "2026-12-31T12:11:09.120124882Z", "last_log_at": null}], "state": "Terminated", "reason": "Cancelled", "attempt": 1, "task_id": 0, "job_name": "berth-5-1-9bf0cf", "namespace": "t2"}
46	7	2	t2	Terminated	{node-2}	{"id": 0, "pods": [{"name": "berth-7-2-2c20c5-0-t8qlv", "node": "node-2", "rank": 0, "role": "main", "state": "Failed", "reason": "NonZeroExit", "exit_code": 3, "started_at": "2026-12-31T12:11:10Z", "finished_at": "2026-12-31T12:11:12.893204556Z", "last_log_at": null}], "state": "Terminated", "reason": "NonZeroExit", "attempt": 2, "task_id": 0, "job_name": "berth-7-2-2c20c5", "namespace": "t2"}
9	8	1	t2	Pulling	{node-1}	{"id": 0, "pods": [{"name": "berth-8-1-3344fe-0-r6szh", "node": "node-1", "rank": 0, "role": "main", "state": "Pulling", "reason": null, "exit_code": null, "started_at": null, "finished_at": null, "last_log_at": null}], "state": "Pulling", "reason": "MissingInput", "attempt": 1, "task_id": 0, "job_name": "berth-8-1-3344fe", "namespace": "t2"}
52	12	1	t2	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-12-1-89ec16-0-zs2lw", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-31T12:11:15Z", "finished_at": "2026-12-31T12:11:17.488423037Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-12-1-89ec16", "namespace": "t2"}
51	11	1	t2	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-11-1-055cbd-0-hswzc", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-31T12:11:15Z", "finished_at": "2026-12-31T12:11:17.576707868Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-11-1-055cbd", "namespace": "t2"}
\.
COPY public.arrivals (task_id) FROM stdin;
\.
COPY public.audit (id, "time", user_name, action, target, detail, outcome) FROM stdin;
1	2026-12-31 12:11:00.573584+00	admin	pool.put	t2	new	done
2	2026-12-31 12:11:00.756693+00	admin	user.put	researcher	{"role":null,"teams":["vision"]}	done
3	2026-12-31 12:11:00.874858+00	admin	token.create	researcher	never expires	done
4	2026-12-31 12:11:18.187952+00	admin	webhook.create	http://127.0.0.1:9		done
\.
COPY public.deliveries (id, webhook_id, notice, created_at, failures, due_at) FROM stdin;
\.
COPY public.events (id, task_id, "time", attempt, state, reason, message) FROM stdin;
1	1	2026-12-31 12:11:00.92507+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
2	2	2026-12-31 12:11:00.944784+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
3	1	2026-12-31 12:11:01.083592+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
4	3	2026-12-31 12:11:01.091574+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
5	4	2026-12-31 12:11:01.091574+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
6	5	2026-12-31 12:11:01.091574+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
7	6	2026-12-31 12:11:01.091574+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
8	7	2026-12-31 12:11:01.091574+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
9	8	2026-12-31 12:11:01.091574+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
10	2	2026-12-31 12:11:01.119704+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
11	3	2026-12-31 12:11:01.205054+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
12	4	2026-12-31 12:11:01.205054+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
13	7	2026-12-31 12:11:01.246725+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
14	5	2026-12-31 12:11:01.29301+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
15	8	2026-12-31 12:11:01.478145+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
16	3	2026-12-31 12:11:01.50225+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
17	5	2026-12-31 12:11:01.503651+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
18	6	2026-12-31 12:11:01.520474+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
19	7	2026-12-31 12:11:01.541115+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
20	4	2026-12-31 12:11:01.553023+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
21	1	2026-12-31 12:11:01.602647+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
22	2	2026-12-31 12:11:01.602647+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
23	8	2026-12-31 12:11:01.602647+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
24	6	2026-12-31 12:11:01.743793+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
25	3	2026-12-31 12:11:05.029838+00	1	Running	Running	Every rank has started.
26	1	2026-12-31 12:11:06.090449+00	1	Running	Running	Every rank has started.
27	5	2026-12-31 12:11:06.165443+00	1	Running	Running	Every rank has started.
28	7	2026-12-31 12:11:06.3387+00	1	Stopping	NonZeroExit	Rank 0 on node-1 exited with code 3.
29	4	2026-12-31 12:11:06.415049+00	1	Running	Running	Every rank has started.
30	2	2026-12-31 12:11:06.455085+00	1	Running	Running	Every rank has started.
31	2	2026-12-31 12:11:06.788001+00	1	Pausing	PodsTerminating	The task's pods have up to 1h to end.
32	3	2026-12-31 12:11:07.20234+00	1	Stopping	Cancelled	The task is cancelled, and its pods are ending.
33	6	2026-12-31 12:11:07.397699+00	1	Stopping	Completed	Every rank exited with code 0.
34	7	2026-12-31 12:11:07.467695+00	1	Queued	NonZeroExit	Rank 0 on node-1 exited with code 3. It is tried again at 2026-12-31T12:11:09Z.\nIts last lines:\nbad �
35	4	2026-12-31 12:11:07.747364+00	1	Pausing	PodsTerminating	The task's pods have up to 30s to end.
36	4	2026-12-31 12:11:08.208391+00	1	Paused	Suspended	The task is paused and holds nothing.
37	6	2026-12-31 12:11:08.618327+00	1	Succeeded	Completed	Every rank exited with code 0.
38	5	2026-12-31 12:11:08.699429+00	1	Stopping	Cancelled	The task is cancelled, and its pods are ending.
39	5	2026-12-31 12:11:09.120125+00	1	Cancelled	Cancelled	The task was cancelled.
40	7	2026-12-31 12:11:09.468662+00	2	Starting	CreatingPods	Kubernetes is making the task's pods.
41	7	2026-12-31 12:11:09.50285+00	2	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
42	7	2026-12-31 12:11:09.565975+00	2	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
43	7	2026-12-31 12:11:11.712829+00	2	Stopping	NonZeroExit	Rank 0 on node-2 exited with code 3.
44	7	2026-12-31 12:11:12.893205+00	2	Failed	NonZeroExit	Rank 0 on node-2 exited with code 3.\nIts last lines:\nbad �
45	11	2026-12-31 12:11:13.155459+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
46	12	2026-12-31 12:11:13.155459+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
47	12	2026-12-31 12:11:13.216698+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
48	11	2026-12-31 12:11:13.231276+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
49	12	2026-12-31 12:11:13.275312+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
50	11	2026-12-31 12:11:13.292354+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
51	12	2026-12-31 12:11:16.290979+00	1	Stopping	Completed	Every rank exited with code 0.
52	11	2026-12-31 12:11:16.324877+00	1	Stopping	Completed	Every rank exited with code 0.
53	8	2026-12-31 12:11:17.460382+00	1	Starting	MissingInput	Rank 0 on node-1 lacks something that it needs: secret "absent" not found.
54	12	2026-12-31 12:11:17.488423+00	1	Succeeded	Completed	Every rank exited with code 0.
55	11	2026-12-31 12:11:17.576708+00	1	Succeeded	Completed	Every rank exited with code 0.
\.
COPY public.experiments (id, created_at, user_name, pool, spec, checkpoint_of, wish, generation, observed_generation, state, progress, gate, inputs) FROM stdin;
10	2026-12-31 12:11:13.125315+00	admin	t2	{"name":"train.sh","image":"berth.local/python:1","run":["sh","train.sh"],"workdir":"sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6","replicas":1,"resources":{"gpus":0},"pool":"t2","team":"default","priority":50,"preemptible":true,"grace_period":"30s","max_restarts":0,"hyperparameters":{"lr":{"type":"categorical","vals":[0.1,10000000000.0]}},"searcher":{"name":"grid","metric":"loss","smaller_is_better":true,"max_trials":2,"max_concurrent_trials":16,"seed":2705187200}}	\N	run	1	1	Succeeded	{"cause": {"reason": "Completed", "message": "2 of 2 trials ended, 0 failed."}, "retry": {"left": 0, "last_number": 0, "takes_cancelled": false}, "state": "Succeeded", "counts": {"total": 2, "failed": 0, "paused": 0, "queued": 0, "created": 2, "running": 0, "cancelled": 0, "succeeded": 2, "stopped_early": 0}, "given_up": null, "timed_out": 0, "has_metric": true, "was_paused": false, "finished_at": "2026-12-31T12:11:17.638818339Z", "first_failure": null, "first_failures": 0, "first_max_trials": null, "has_finite_metric": true, "first_failure_quote": null}	\N	\N
\.
COPY public.gate_checks (work_id, due_at) FROM stdin;
\.
COPY public.holdings (pod_uid, task_id, node, gpus, cpu_millis, since, until) FROM stdin;
8d0c520e-fba0-42ec-ba52-65a52cae8ce3	3	node-1	0	0	2026-12-31 12:11:01.50225+00	\N
33d162c5-708b-43f5-bf30-9832b3ed6227	2	node-1	0	0	2026-12-31 12:11:01.602647+00	\N
e1fd76b7-19ed-45c2-acaf-9ef612131cb1	1	node-1	0	0	2026-12-31 12:11:01.602647+00	\N
e262dac0-7f9f-453c-99bf-c16498e0ba7d	8	node-1	0	0	2026-12-31 12:11:01.602647+00	\N
6c4ddbf6-cd14-432b-937a-0b87338dd539	7	node-1	0	0	2026-12-31 12:11:01.541115+00	2026-12-31 12:11:07.467695+00
ac809a7d-b0b8-46ff-9e29-0dfdb436ca52	4	node-1	0	0	2026-12-31 12:11:01.553023+00	2026-12-31 12:11:08.208391+00
eeff7555-6a7b-46fa-8b4b-34fbac856970	6	node-1	0	0	2026-12-31 12:11:01.740405+00	2026-12-31 12:11:08.543945+00
eefc7a30-3303-43fb-afd8-98993253f7d2	6	node-1	0	0	2026-12-31 12:11:01.743793+00	2026-12-31 12:11:08.618327+00
4b8d304e-072e-4706-8a14-393b2ccb4e1b	5	node-1	0	0	2026-12-31 12:11:01.503651+00	2026-12-31 12:11:09.120125+00
4a0cb5e3-0bb3-4045-b387-995da8d9e84c	7	node-2	0	0	2026-12-31 12:11:09.565975+00	2026-12-31 12:11:12.893205+00
f7565088-1e0b-47af-a8ea-702e9a90d63d	12	node-1	0	0	2026-12-31 12:11:13.275312+00	2026-12-31 12:11:17.488423+00
0a9748a4-5975-4481-b52c-69b64e83a77b	11	node-1	0	0	2026-12-31 12:11:13.292354+00	2026-12-31 12:11:17.576708+00
\.
COPY public.idempotency_keys (user_name, key, request_sha256, ids, created_at) FROM stdin;
admin	392d16c80cbae6388a0960320bee5c47	\\xe01ab8a379f38271d38ea54ae6a912c825b1cb960bf348a347fa9b9854a2d360	{10}	2026-12-31 12:11:13.125315+00
\.
COPY public.installation (id, settings_version, secret) FROM stdin;
425e0a184b	1	5bda1510-1b47-4ac3-a395-1021c7d5dd0599a8e812-7284-4e24-ad58-298ca85530fd
\.
COPY public.leadership (epoch, holder, expires_at, blindness, is_offered) FROM stdin;
1	10:ed4be8274c1b7cd4	2026-12-31 12:11:23.538153+00	\N	f
\.
COPY public.log_chunks (id, task_id, attempt, rank, lines, data) FROM stdin;
1	3	1	0	2	\\x18f655758356ecd0000000066265666f726518f6557583576a500000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
2	1	1	0	2	\\x18f65575d53951fa000000066265666f726518f65575d53a9da40000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
3	5	1	0	2	\\x18f65575cb146403000000066265666f726518f65575cb1512eb0000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
4	7	1	0	1	\\x18f65575cc85d7060000000562616420ff
5	4	1	0	2	\\x18f65575d55cfb74000000066265666f726518f65575d55ee4440000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
6	2	1	0	2	\\x18f65575d4a28bfa000000066265666f726518f65575d4a330990000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
7	6	1	0	1	\\x18f65575fb0c64f600000004646f6e65
8	6	1	1	1	\\x18f65575fcd13da100000004646f6e65
9	7	2	0	1	\\x18f6557706cf33c90000000562616420ff
10	12	1	0	1	\\x18f6557819f59bcd0000002562657274682d6d657472696373207b226c6f7373223a2031303030303030303030302e307d
11	11	1	0	1	\\x18f655781c3ee8fe0000001b62657274682d6d657472696373207b226c6f7373223a20302e317d
\.
COPY public.log_cursors (task_id, pod_name, cursor, last_log_at, source, life, holder, version, is_whole, kept_code) FROM stdin;
3	berth-3-1-9b3bdc-0-cknmb	{"done": false, "live": [], "used": {"cpu": {"sum": 0.073266718229, "seconds": 7.026168771}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.011, "gpu": null, "memory": 614400, "gpu_memory": null}, "kept_at": 1798719071424329632, "first_at": 1798719065398160861, "sampled_at": 1798719071424329632, "peak_memory": 634880}, "count": 1, "nanos": 1798719071424329632, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 12:11:04.384171+00	{"uid": "8d0c520e-fba0-42ec-ba52-65a52cae8ce3", "name": "berth-3-1-9b3bdc-0-cknmb", "rank": 0, "task": 3, "attempt": 1, "namespace": "t2", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	10:09611e4212e822be	4	f	\N
5	berth-5-1-9bf0cf-0-v4hjf	{"done": true, "live": [], "used": {"cpu": {"sum": 0.023015030848, "seconds": 3.002147264}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.007, "gpu": null, "memory": 585728, "gpu_memory": null}, "kept_at": 1798719068589460758, "first_at": 1798719066587313494, "sampled_at": 1798719068589460758, "peak_memory": 589824}, "count": 1, "nanos": 1798719068867752491, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 12:11:05.587782+00	\N	\N	\N	4	t	\N
7	berth-7-1-715dd9-0-qmt9x	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798719065613946037, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["bad �"], "is_live_stale": true}	2026-12-31 12:11:05.61195+00	\N	\N	\N	1	t	\N
6	berth-6-1-5677b5-0-gv44r	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798719066392533206, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["done"], "is_live_stale": true}	2026-12-31 12:11:06.39252+00	\N	\N	\N	1	t	\N
6	berth-6-1-5677b5-1-x5bp7	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798719066425921179, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["done"], "is_live_stale": true}	2026-12-31 12:11:06.422198+00	\N	\N	\N	1	t	\N
7	berth-7-2-2c20c5-0-t8qlv	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798719070885883480, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["bad �"], "is_live_stale": true}	2026-12-31 12:11:10.884804+00	\N	\N	\N	1	t	\N
2	berth-2-1-167ce4-0-dvxxc	{"done": false, "live": [], "used": {"cpu": {"sum": 0.075258577956, "seconds": 7.025472517000001}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.011, "gpu": null, "memory": 614400, "gpu_memory": null}, "kept_at": 1798719072771446391, "first_at": 1798719066745973874, "sampled_at": 1798719072771446391, "peak_memory": 614400}, "count": 1, "nanos": 1798719072771446391, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 12:11:05.748091+00	{"uid": "33d162c5-708b-43f5-bf30-9832b3ed6227", "name": "berth-2-1-167ce4-0-dvxxc", "rank": 0, "task": 2, "attempt": 1, "namespace": "t2", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	10:09611e4212e822be	4	f	\N
11	berth-11-1-055cbd-0-hswzc	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798719075540526677, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["berth-metrics {\\"loss\\": 0.1}"], "is_live_stale": true}	2026-12-31 12:11:15.539413+00	\N	\N	\N	1	t	\N
1	berth-1-1-acae22-0-s7kdq	{"done": false, "live": [], "used": {"cpu": {"sum": 0.065095588154, "seconds": 7.010620906}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.009, "gpu": null, "memory": 581632, "gpu_memory": null}, "kept_at": 1798719072731109659, "first_at": 1798719066720488753, "sampled_at": 1798719072731109659, "peak_memory": 585728}, "count": 1, "nanos": 1798719072731109659, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 12:11:05.758015+00	{"uid": "e1fd76b7-19ed-45c2-acaf-9ef612131cb1", "name": "berth-1-1-acae22-0-s7kdq", "rank": 0, "task": 1, "attempt": 1, "namespace": "t2", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	10:09611e4212e822be	3	f	\N
4	berth-4-1-0090f3-0-wvmn7	{"done": true, "live": [], "used": {"cpu": {"sum": 0.008, "seconds": 1.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.008, "gpu": null, "memory": 577536, "gpu_memory": null}, "kept_at": 1798719066762153315, "first_at": 1798719066762153315, "sampled_at": 1798719066762153315, "peak_memory": 581632}, "count": 1, "nanos": 1798719067886470611, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 12:11:05.760392+00	\N	\N	\N	3	t	\N
12	berth-12-1-89ec16-0-zs2lw	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798719075504781373, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["berth-metrics {\\"loss\\": 10000000000.0}"], "is_live_stale": true}	2026-12-31 12:11:15.501055+00	\N	\N	\N	1	t	\N
\.
COPY public.log_followers (name, seen_at, is_blind, silences) FROM stdin;
10:09611e4212e822be	2026-12-31 12:11:17.884419+00	f	{}
\.
COPY public.log_readers (task_id, until) FROM stdin;
2	2026-12-31 12:11:21.289765+00
3	2026-12-31 12:11:21.826201+00
4	2026-12-31 12:11:22.412008+00
5	2026-12-31 12:11:23.332971+00
1	2026-12-31 12:11:32.870934+00
\.
COPY public.metrics (task_id, name, step, value, "time", attempt) FROM stdin;
3	loss	1	0.5	\N	1
1	loss	1	0.5	\N	1
5	loss	1	0.5	\N	1
4	loss	1	0.5	\N	1
2	loss	1	0.5	\N	1
12	loss	1	10000000000	\N	1
11	loss	1	0.1	\N	1
\.
COPY public.names (name, retired_up_to, issuer, subject) FROM stdin;
\.
COPY public.node_controls (name, control) FROM stdin;
\.
COPY public.outputs (task_id, log_bytes, metric_points) FROM stdin;
6	32	0
4	121	1
5	185	1
3	249	1
7	34	0
2	249	1
12	49	1
11	39	1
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
node	node-2	{"name": "node-2", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": ["t2"], "state": "Ready", "holders": [], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273528320}, "topology": {"rack": "rack-2"}, "quarantined_until": null}
node	node-3	{"name": "node-3", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": [], "state": "Ready", "holders": [], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273528320}, "topology": {}, "quarantined_until": null}
pool	t2	{"shapes": [{"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273528320}], "status": {"free": {"gpus": 8, "cpu_millis": 4000, "memory_bytes": 50547056640}, "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "nodes": 2, "teams": {"vision": {"used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "waiting": 1}, "default": {"used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "waiting": 0}}, "healthy": true, "running": 5, "waiting": 1, "capacity": {"gpus": 8, "cpu_millis": 4000, "memory_bytes": 50547056640}, "problems": [], "unplaced": 0, "ready_nodes": 2, "largest_node_gpus": 4}, "version": 1}
head	9	{"task": 9, "cause": null, "place": {"position": 1, "no_estimate": "It does not fit the pool's ready nodes, even when they are idle.", "estimated_start": null}}
group	12fdfb1e17e457ed8791db70	{"reason": "Resources", "message": "It needs 99 GPUs; 8 of 8 are free."}
queue	t2	[9]
node	node-1	{"name": "node-1", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": ["t2"], "state": "Ready", "holders": [{"gpus": 0, "pods": 1, "pool": "t2", "team": "vision", "user": "researcher", "task_id": 1}, {"gpus": 0, "pods": 1, "pool": "t2", "team": "vision", "user": "researcher", "task_id": 2}, {"gpus": 0, "pods": 1, "pool": "t2", "team": "vision", "user": "researcher", "task_id": 3}, {"gpus": 0, "pods": 1, "pool": "t2", "team": "vision", "user": "researcher", "task_id": 8}, {"gpus": 0, "pods": 1, "pool": "t2", "team": "default", "user": "admin", "task_id": 11}], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273528320}, "topology": {"rack": "rack-1"}, "quarantined_until": null}
\.
COPY public.samples (task_id, rank, "time", cpu, memory, gpu, gpu_memory) FROM stdin;
3	0	2026-12-31 12:11:05.398161+00	0.011	577536	\N	\N
2	0	2026-12-31 12:11:06.745974+00	0.011	581632	\N	\N
3	0	2026-12-31 12:11:07.40873+00	0.009	610304	\N	\N
4	0	2026-12-31 12:11:06.762153+00	0.008	577536	\N	\N
5	0	2026-12-31 12:11:06.587313+00	0.009	585728	\N	\N
5	0	2026-12-31 12:11:08.589461+00	0.007	585728	\N	\N
2	0	2026-12-31 12:11:08.767594+00	0.01	610304	\N	\N
1	0	2026-12-31 12:11:06.720489+00	0.011	577536	\N	\N
1	0	2026-12-31 12:11:08.725809+00	0.009	581632	\N	\N
3	0	2026-12-31 12:11:11.42433+00	0.011	614400	\N	\N
2	0	2026-12-31 12:11:12.771446+00	0.011	614400	\N	\N
1	0	2026-12-31 12:11:12.73111+00	0.009	581632	\N	\N
\.
COPY public.seals (task_id) FROM stdin;
\.
COPY public.sessions (sha256, token_id, user_name, identity, created_at, expires_at) FROM stdin;
\.
COPY public.tasks (id, created_at, user_name, team, pool, labels, checkpoint_of, spec, wish, generation, observed_generation, state, status, attention, trial, gate, inputs, folder) FROM stdin;
9	2026-12-31 12:11:01.098824+00	researcher	vision	t2	\N	\N	{"run": "x", "name": "x", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 99, "resources": {"gpus": 1}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Queued	\N	f	\N	\N	\N	\N
8	2026-12-31 12:11:01.056218+00	researcher	vision	t2	\N	\N	{"run": "x", "name": "x", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "secrets": {"KEY": "absent/key"}, "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Starting	{"avoid": [], "phase": {"Launching": {"since": "2026-12-31T12:11:01.478144993Z", "progress": {"reason": "MissingInput", "message": "Rank 0 on node-1 lacks something that it needs: secret \\"absent\\" not found."}, "obstacles": [["MissingInput", "2026-12-31T12:11:17.460381969Z"]]}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-8-1-3344fe", "namespace": "t2"}, "ranks": [{"uid": "e262dac0-7f9f-453c-99bf-c16498e0ba7d", "exit": null, "lost": false, "name": "berth-8-1-3344fe-0-r6szh", "node": "node-1", "deleted": false, "over_at": null, "bound_at": "2026-12-31T12:11:01.602647197Z", "disruption": null, "started_at": null, "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 12863585132352299937, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": null, "transitions": ["2026-12-31T12:11:01.274924723Z", "2026-12-31T12:11:01.091573716Z", null, null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
2	2026-12-31 12:11:00.932246+00	researcher	vision	t2	\N	\N	{"run": "trap '' TERM; echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "trap", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "1h", "max_restarts": 0}	pause	2	2	Pausing	{"avoid": [], "phase": {"Stopping": {"stop": {"Paused": {"reason": "Suspended", "message": "The task is paused and holds nothing."}}, "since": "2026-12-31T12:11:06.788000606Z"}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-2-1-167ce4", "namespace": "t2"}, "ranks": [{"uid": "33d162c5-708b-43f5-bf30-9832b3ed6227", "exit": null, "lost": false, "name": "berth-2-1-167ce4-0-dvxxc", "node": "node-1", "deleted": true, "over_at": null, "bound_at": "2026-12-31T12:11:01.602647197Z", "disruption": null, "started_at": "2026-12-31T12:11:05Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 12863585132352299937, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "1h"}, "ran_millis": 788, "started_at": "2026-12-31T12:11:05Z", "transitions": ["2026-12-31T12:11:01.119704213Z", "2026-12-31T12:11:00.944784121Z", "2026-12-31T12:11:06.788000606Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
3	2026-12-31 12:11:00.960729+00	researcher	vision	t2	\N	\N	{"run": "trap '' TERM; echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "trap", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "1h", "max_restarts": 0}	cancel	2	2	Stopping	{"avoid": [], "phase": {"Stopping": {"stop": "Cancelled", "since": "2026-12-31T12:11:07.202339949Z"}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-3-1-9b3bdc", "namespace": "t2"}, "ranks": [{"uid": "8d0c520e-fba0-42ec-ba52-65a52cae8ce3", "exit": null, "lost": false, "name": "berth-3-1-9b3bdc-0-cknmb", "node": "node-1", "deleted": true, "over_at": null, "bound_at": "2026-12-31T12:11:01.502250336Z", "disruption": null, "started_at": "2026-12-31T12:11:04Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 12863585132352299937, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "1h"}, "ran_millis": 2202, "started_at": "2026-12-31T12:11:04Z", "transitions": ["2026-12-31T12:11:01.180798875Z", "2026-12-31T12:11:01.091573716Z", "2026-12-31T12:11:07.202339949Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
5	2026-12-31 12:11:01.003329+00	researcher	vision	t2	\N	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	cancel	2	2	Cancelled	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-31T12:11:09.120124882Z", "cause": {"reason": "Cancelled", "message": "The task was cancelled."}, "state": "Cancelled", "exit_code": null}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-5-1-9bf0cf", "namespace": "t2"}, "ranks": [{"uid": "4b8d304e-072e-4706-8a14-393b2ccb4e1b", "exit": {"at": "2026-12-31T12:11:08.810911529Z", "code": 143, "ending": "Signalled"}, "lost": false, "name": "berth-5-1-9bf0cf-0-v4hjf", "node": "node-1", "deleted": true, "over_at": "2026-12-31T12:11:09.120124882Z", "bound_at": "2026-12-31T12:11:01.503650955Z", "disruption": null, "started_at": "2026-12-31T12:11:05Z", "finished_at": "2026-12-31T12:11:08Z", "sidecar_failure": null}], "closed": {"reason": "Cancelled", "cleanup": null}, "attempt": 1, "job_ttl": "10m", "template": 12863585132352299937, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 2699, "started_at": "2026-12-31T12:11:05Z", "transitions": ["2026-12-31T12:11:01.241599358Z", "2026-12-31T12:11:09.120124882Z", "2026-12-31T12:11:08.699429395Z", null, "2026-12-31T12:11:09.120124882Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
4	2026-12-31 12:11:00.984815+00	researcher	vision	t2	\N	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	pause	2	2	Paused	{"runs": 1, "avoid": [], "phase": {"Paused": {"cause": {"reason": "Suspended", "message": "The task is paused and holds nothing."}}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-4-1-0090f3", "namespace": "t2"}, "ranks": [{"uid": "ac809a7d-b0b8-46ff-9e29-0dfdb436ca52", "exit": {"at": "2026-12-31T12:11:07.834791112Z", "code": 143, "ending": "Signalled"}, "lost": false, "name": "berth-4-1-0090f3-0-wvmn7", "node": "node-1", "deleted": true, "over_at": "2026-12-31T12:11:08.208391007Z", "bound_at": "2026-12-31T12:11:01.553023013Z", "disruption": null, "started_at": "2026-12-31T12:11:05Z", "finished_at": "2026-12-31T12:11:07Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 12863585132352299937, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 1747, "started_at": "2026-12-31T12:11:05Z", "transitions": ["2026-12-31T12:11:01.180798875Z", "2026-12-31T12:11:08.208391007Z", "2026-12-31T12:11:07.747364156Z", "2026-12-31T12:11:08.208391007Z", null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
1	2026-12-31 12:11:00.90501+00	researcher	vision	t2	{"project": "demo"}	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "labels": {"project": "demo"}, "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Running	{"avoid": [], "phase": {"Running": {"since": "2026-12-31T12:11:06Z", "worry": null}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-1-1-acae22", "namespace": "t2"}, "ranks": [{"uid": "e1fd76b7-19ed-45c2-acaf-9ef612131cb1", "exit": null, "lost": false, "name": "berth-1-1-acae22-0-s7kdq", "node": "node-1", "deleted": false, "over_at": null, "bound_at": "2026-12-31T12:11:01.602647197Z", "disruption": null, "started_at": "2026-12-31T12:11:05Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 12863585132352299937, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T12:11:05Z", "transitions": ["2026-12-31T12:11:01.083592492Z", "2026-12-31T12:11:00.925070409Z", "2026-12-31T12:11:06.090448686Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
6	2026-12-31 12:11:01.017405+00	researcher	vision	t2	\N	\N	{"run": ["echo", "done"], "name": "echo", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 2, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-31T12:11:08.618326585Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-6-1-5677b5", "namespace": "t2"}, "ranks": [{"uid": "eeff7555-6a7b-46fa-8b4b-34fbac856970", "exit": {"at": "2026-12-31T12:11:06.390726912Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-6-1-5677b5-0-gv44r", "node": "node-1", "deleted": false, "over_at": "2026-12-31T12:11:08.543945432Z", "bound_at": "2026-12-31T12:11:01.740404575Z", "disruption": null, "started_at": "2026-12-31T12:11:06Z", "finished_at": "2026-12-31T12:11:06Z", "sidecar_failure": null}, {"uid": "eefc7a30-3303-43fb-afd8-98993253f7d2", "exit": {"at": "2026-12-31T12:11:06.421878945Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-6-1-5677b5-1-x5bp7", "node": "node-1", "deleted": false, "over_at": "2026-12-31T12:11:08.618326585Z", "bound_at": "2026-12-31T12:11:01.743792678Z", "disruption": null, "started_at": "2026-12-31T12:11:06Z", "finished_at": "2026-12-31T12:11:06Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": null}, "attempt": 1, "job_ttl": "10m", "template": 12863585132352299937, "placement": {"nodes": ["node-1", "node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T12:11:06Z", "transitions": ["2026-12-31T12:11:01.277603808Z", "2026-12-31T12:11:08.618326585Z", null, null, "2026-12-31T12:11:08.618326585Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
7	2026-12-31 12:11:01.037642+00	researcher	vision	t2	\N	\N	{"run": "printf 'bad \\\\377'; exit 3", "name": "printf", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 1}	run	1	1	Failed	{"runs": 2, "avoid": ["node-1", "node-2"], "phase": {"Finished": {"at": "2026-12-31T12:11:12.893204556Z", "cause": {"reason": "NonZeroExit", "message": "Rank 0 on node-2 exited with code 3.\\nIts last lines:\\nbad �"}, "state": "Failed", "exit_code": 3}}, "had_job": true, "restarts": 1, "setbacks": 1, "allocation": {"job": {"name": "berth-7-2-2c20c5", "namespace": "t2"}, "ranks": [{"uid": "4a0cb5e3-0bb3-4045-b387-995da8d9e84c", "exit": {"at": "2026-12-31T12:11:10.885087884Z", "code": 3, "ending": "Exited"}, "lost": false, "name": "berth-7-2-2c20c5-0-t8qlv", "node": "node-2", "deleted": false, "over_at": "2026-12-31T12:11:12.893204556Z", "bound_at": "2026-12-31T12:11:09.565974551Z", "disruption": null, "started_at": "2026-12-31T12:11:10Z", "finished_at": "2026-12-31T12:11:10Z", "sidecar_failure": null}], "closed": {"reason": "NonZeroExit", "cleanup": null}, "attempt": 2, "job_ttl": "10m", "template": 12863585132352299937, "placement": {"nodes": ["node-2"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T12:11:05Z", "transitions": ["2026-12-31T12:11:01.229776234Z", "2026-12-31T12:11:12.893204556Z", null, null, "2026-12-31T12:11:12.893204556Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
12	2026-12-31 12:11:13.131327+00	admin	default	t2	\N	\N	{"run": ["sh", "train.sh"], "name": "train.sh-2", "pool": "t2", "team": "default", "image": "berth.local/python:1", "workdir": "sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-31T12:11:17.488423037Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-12-1-89ec16", "namespace": "t2"}, "ranks": [{"uid": "f7565088-1e0b-47af-a8ea-702e9a90d63d", "exit": {"at": "2026-12-31T12:11:15.504049512Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-12-1-89ec16-0-zs2lw", "node": "node-1", "deleted": false, "over_at": "2026-12-31T12:11:17.488423037Z", "bound_at": "2026-12-31T12:11:13.275311735Z", "disruption": null, "started_at": "2026-12-31T12:11:15Z", "finished_at": "2026-12-31T12:11:15Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": "Expire"}, "attempt": 1, "job_ttl": "10m", "template": 12863585132352299937, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T12:11:15Z", "transitions": ["2026-12-31T12:11:13.179072996Z", "2026-12-31T12:11:17.488423037Z", null, null, "2026-12-31T12:11:17.488423037Z"], "blocked_tries": 0, "was_preempted": false}	t	{"experiment":10,"hparams":{"lr":10000000000.0},"metric":"loss","pick":"last","time_metric":null}	\N	\N	\N
11	2026-12-31 12:11:13.131327+00	admin	default	t2	\N	\N	{"run": ["sh", "train.sh"], "name": "train.sh-1", "pool": "t2", "team": "default", "image": "berth.local/python:1", "workdir": "sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-31T12:11:17.576707868Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-11-1-055cbd", "namespace": "t2"}, "ranks": [{"uid": "0a9748a4-5975-4481-b52c-69b64e83a77b", "exit": {"at": "2026-12-31T12:11:15.540165453Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-11-1-055cbd-0-hswzc", "node": "node-1", "deleted": false, "over_at": "2026-12-31T12:11:17.576707868Z", "bound_at": "2026-12-31T12:11:13.292354454Z", "disruption": null, "started_at": "2026-12-31T12:11:15Z", "finished_at": "2026-12-31T12:11:15Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": "Expire"}, "attempt": 1, "job_ttl": "10m", "template": 12863585132352299937, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T12:11:15Z", "transitions": ["2026-12-31T12:11:13.195031407Z", "2026-12-31T12:11:17.576707868Z", null, null, "2026-12-31T12:11:17.576707868Z"], "blocked_tries": 0, "was_preempted": false}	t	{"experiment":10,"hparams":{"lr":0.1},"metric":"loss","pick":"last","time_metric":null}	\N	\N	\N
\.
COPY public.tokens (id, user_name, sha256, created_at, expires_at, configured) FROM stdin;
1	admin	\\x901d2530ff01176e7fc4a669cc3f8e59f3f8488c24fc2a202b68dec87a299ed1	2026-12-31 12:10:58.965878+00	\N	t
2	researcher	\\xb0dbee4ee1957fb187f59703aa0d3cce180a1911e1c737822147ccd06ca798ed	2026-12-31 12:11:00.878382+00	\N	f
\.
COPY public.trials (task_id, experiment_id, number, counted, seen_step, rung_scores, score, reach, failure) FROM stdin;
12	10	2	t	1	{}	10000000000	0	\N
11	10	1	t	1	{}	0.1	0	\N
\.
COPY public.users (name, role, teams) FROM stdin;
admin	admin	{}
researcher	user	{vision}
\.
COPY public.waits (upstream, work_id) FROM stdin;
\.
COPY public.webhooks (id, url, secret, format, events, created_at, last_success_at, last_error) FROM stdin;
1	http://127.0.0.1:9/hook	\\x8081a7bbd32dfebdf276bd1e6a804e50007d5acf86f11fe5011076673a06abc9	json	{node.quarantined}	2026-12-31 12:11:18.190369+00	\N	\N
\.
COPY public.workdir_parts (workdir_id, part, data) FROM stdin;
sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6	0	\\x1f8b08000000000004ffed923f0bc23010c5f3514270b55c6cfe80a320747090e25828b50452500b499cc4ef6e8274b07b44e91d811792907bfcde15247f412c2d258992d65cdf671aca7223b80248f70ab82432bf3542ee3e748ed26fb4fac51ec175c3adf036a73788a58448b9c61dcc1520cd86fec85f0b1edfe53435fdbdf0fc4d6f477a362ed8f5d50437f49eb247c32ea3f70ddbd2d56e5f9faab63ab687fac92666a8480009200124f0f7045eda25d5ef000a0000
\.
COPY public.workdirs (id, size, uploaded_at, user_name) FROM stdin;
sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6	184	2026-12-31 12:11:14.172337+00	admin
\.
SELECT pg_catalog.setval('public.allocations_id_seq', 61, true);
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
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_token_id_fkey FOREIGN KEY (token_id) REFERENCES public.tokens(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_user_name_fkey FOREIGN KEY (user_name) REFERENCES public.users(name) ON DELETE CASCADE;
ALTER TABLE ONLY public.workdir_parts
    ADD CONSTRAINT workdir_parts_workdir_id_fkey FOREIGN KEY (workdir_id) REFERENCES public.workdirs(id) ON DELETE CASCADE;
