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
1	initial	2026-12-29 21:08:59.766928+00	t	\\x87834f1e20c09dfa191314fcee2ac8627d2001c1bb0f9191f5a68b7fbb6fe46db2ed116ebdff3ce89b1193cf70087b40	56360414
2	experiments	2026-12-29 21:08:59.766928+00	t	\\xfb3fa134526315d0f96ca39fe63e0caf0420dbcb10df9b8c66eecc3c13134f7bac1ff745b08710906bfee16d12ea92ec	13171969
3	operations	2026-12-29 21:08:59.766928+00	t	\\xd6e26470a009d0c750560dc14f653c6fe59a9e5414b57d7231c69d5eeb25a093dc94d1cc8270ffce07f62b33817ccdbb	8947097
4	dashboard	2026-12-29 21:08:59.766928+00	t	\\x552d438213b0d0d3000541b48b8d5bbb2a905473e7f0c954f601a9025bd033791c01c829ccc776193a44a6e2edce76d0	14427193
5	arrivals	2026-12-29 21:08:59.766928+00	t	\\x40859f3c91f3f85b87cac92add9d25acb64055484efe2898b93103882e30a393c01587f5deaaf516e8e43c1c11b6b569	2071074
6	owners	2026-12-29 21:08:59.766928+00	t	\\xa424cf3b6cb7f066de6c0e61df4114adca815cf1193e74476822cf4d749767bffe0e8720b01d92a72ae7f3cc3c0fb29d	5752697
7	agent	2026-12-29 21:08:59.766928+00	t	\\x38841d10dfc6f0f0b84506d72c3e0e4eea6c4df789b6d286a3bfdc17b35390983f2b5ff663ff1cb0fd7971a316a3ead4	7641669
8	results	2026-12-29 21:08:59.766928+00	t	\\xa890abeca4558bca478ae425448e0559c01225f604e477ff9090e805a740bceb7b261a12bd5c14bd247d7a93d2190558	6912993
\.
COPY public.allocations (id, task_id, attempt, pool, state, nodes, view) FROM stdin;
11	8	1	t2	Pulling	{node-1}	{"id": 0, "pods": [{"name": "berth-8-1-80ddda-0-j78pc", "node": "node-1", "rank": 0, "role": "main", "state": "Pulling", "reason": null, "exit_code": null, "started_at": null, "finished_at": null, "last_log_at": null}], "state": "Pulling", "reason": "MissingInput", "attempt": 1, "task_id": 0, "job_name": "berth-8-1-80ddda", "namespace": "t2"}
1	1	1	t2	Running	{node-1}	{"id": 0, "pods": [{"name": "berth-1-1-50bd40-0-89p8v", "node": "node-1", "rank": 0, "role": "main", "state": "Running", "reason": null, "exit_code": null, "started_at": "2026-12-29T21:09:06Z", "finished_at": null, "last_log_at": null}], "state": "Running", "reason": "Running", "attempt": 1, "task_id": 0, "job_name": "berth-1-1-50bd40", "namespace": "t2"}
2	2	1	t2	Terminating	{node-1}	{"id": 0, "pods": [{"name": "berth-2-1-44f48e-0-h7qnh", "node": "node-1", "rank": 0, "role": "main", "state": "Terminating", "reason": null, "exit_code": null, "started_at": "2026-12-29T21:09:04Z", "finished_at": null, "last_log_at": null}], "state": "Terminating", "reason": "PodsTerminating", "attempt": 1, "task_id": 0, "job_name": "berth-2-1-44f48e", "namespace": "t2"}
3	3	1	t2	Terminating	{node-1}	{"id": 0, "pods": [{"name": "berth-3-1-30790e-0-k7jj4", "node": "node-1", "rank": 0, "role": "main", "state": "Terminating", "reason": null, "exit_code": null, "started_at": "2026-12-29T21:09:06Z", "finished_at": null, "last_log_at": null}], "state": "Terminating", "reason": "Cancelled", "attempt": 1, "task_id": 0, "job_name": "berth-3-1-30790e", "namespace": "t2"}
9	6	1	t2	Terminated	{node-1,node-1}	{"id": 0, "pods": [{"name": "berth-6-1-14c021-0-t674z", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-29T21:09:06Z", "finished_at": "2026-12-29T21:09:08.116878846Z", "last_log_at": null}, {"name": "berth-6-1-14c021-1-52rq2", "node": "node-1", "rank": 1, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-29T21:09:06Z", "finished_at": "2026-12-29T21:09:08.105493497Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-6-1-14c021", "namespace": "t2"}
10	7	1	t2	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-7-1-09e2c2-0-nh6rc", "node": "node-1", "rank": 0, "role": "main", "state": "Failed", "reason": "NonZeroExit", "exit_code": 3, "started_at": "2026-12-29T21:09:06Z", "finished_at": "2026-12-29T21:09:08.136782908Z", "last_log_at": null}], "state": "Terminated", "reason": "NonZeroExit", "attempt": 1, "task_id": 0, "job_name": "berth-7-1-09e2c2", "namespace": "t2"}
4	4	1	t2	Suspended	{node-1}	{"id": 0, "pods": [{"name": "berth-4-1-a86d92-0-jcw8q", "node": "node-1", "rank": 0, "role": "main", "state": "Stopped", "reason": "Stopped", "exit_code": 143, "started_at": "2026-12-29T21:09:06Z", "finished_at": "2026-12-29T21:09:09.100041896Z", "last_log_at": null}], "state": "Suspended", "reason": "Suspended", "attempt": 1, "task_id": 0, "job_name": "berth-4-1-a86d92", "namespace": "t2"}
8	5	1	t2	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-5-1-cc70c4-0-lrxgd", "node": "node-1", "rank": 0, "role": "main", "state": "Stopped", "reason": "Stopped", "exit_code": 143, "started_at": "2026-12-29T21:09:06Z", "finished_at": "2026-12-29T21:09:09.820918075Z", "last_log_at": null}], "state": "Terminated", "reason": "Cancelled", "attempt": 1, "task_id": 0, "job_name": "berth-5-1-cc70c4", "namespace": "t2"}
46	7	2	t2	Terminated	{node-2}	{"id": 0, "pods": [{"name": "berth-7-2-52f4f5-0-jxj9t", "node": "node-2", "rank": 0, "role": "main", "state": "Failed", "reason": "NonZeroExit", "exit_code": 3, "started_at": "2026-12-29T21:09:11Z", "finished_at": "2026-12-29T21:09:13.298119777Z", "last_log_at": null}], "state": "Terminated", "reason": "NonZeroExit", "attempt": 2, "task_id": 0, "job_name": "berth-7-2-52f4f5", "namespace": "t2"}
51	11	1	t2	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-11-1-502d54-0-rc8h5", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-29T21:09:15Z", "finished_at": "2026-12-29T21:09:17.036071291Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-11-1-502d54", "namespace": "t2"}
52	12	1	t2	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-12-1-3db530-0-6dws7", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-29T21:09:15Z", "finished_at": "2026-12-29T21:09:17.049335022Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-12-1-3db530", "namespace": "t2"}
\.
COPY public.arrivals (task_id) FROM stdin;
\.
COPY public.audit (id, "time", user_name, action, target, detail, outcome) FROM stdin;
1	2026-12-29 21:09:01.281258+00	admin	pool.put	t2	new	done
2	2026-12-29 21:09:01.49974+00	admin	user.put	researcher	{"role":null,"teams":["vision"]}	done
3	2026-12-29 21:09:01.611105+00	admin	token.create	researcher	never expires	done
4	2026-12-29 21:09:17.513187+00	admin	webhook.create	http://127.0.0.1:9		done
\.
COPY public.deliveries (id, webhook_id, notice, created_at, failures, due_at) FROM stdin;
\.
COPY public.events (id, task_id, "time", attempt, state, reason, message) FROM stdin;
1	1	2026-12-29 21:09:01.631678+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
2	2	2026-12-29 21:09:01.658905+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
3	3	2026-12-29 21:09:01.658905+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
4	4	2026-12-29 21:09:01.768019+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
5	1	2026-12-29 21:09:01.773148+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
6	2	2026-12-29 21:09:01.773148+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
7	3	2026-12-29 21:09:01.773148+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
8	5	2026-12-29 21:09:01.774919+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
9	6	2026-12-29 21:09:01.774919+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
10	7	2026-12-29 21:09:01.774919+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
11	8	2026-12-29 21:09:01.774919+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
12	4	2026-12-29 21:09:01.832304+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
13	5	2026-12-29 21:09:01.859973+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
14	8	2026-12-29 21:09:01.859973+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
15	6	2026-12-29 21:09:01.902421+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
16	1	2026-12-29 21:09:01.944161+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
17	7	2026-12-29 21:09:01.965675+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
18	3	2026-12-29 21:09:01.978486+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
19	2	2026-12-29 21:09:01.990322+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
20	5	2026-12-29 21:09:01.994319+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
21	4	2026-12-29 21:09:02.004536+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
22	8	2026-12-29 21:09:02.069284+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
23	7	2026-12-29 21:09:02.087324+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
24	6	2026-12-29 21:09:02.095816+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
25	2	2026-12-29 21:09:05.768056+00	1	Running	Running	Every rank has started.
26	8	2026-12-29 21:09:06.028101+00	1	Starting	MissingInput	Rank 0 on node-1 lacks something that it needs: secret "absent" not found.
27	6	2026-12-29 21:09:06.920295+00	1	Stopping	Completed	Every rank exited with code 0.
28	3	2026-12-29 21:09:06.986317+00	1	Running	Running	Every rank has started.
29	4	2026-12-29 21:09:07.022954+00	1	Running	Running	Every rank has started.
30	1	2026-12-29 21:09:07.050623+00	1	Running	Running	Every rank has started.
31	5	2026-12-29 21:09:07.078228+00	1	Running	Running	Every rank has started.
32	7	2026-12-29 21:09:07.116653+00	1	Stopping	NonZeroExit	Rank 0 on node-1 exited with code 3.
33	2	2026-12-29 21:09:07.579936+00	1	Pausing	PodsTerminating	The task's pods have up to 1h to end.
34	3	2026-12-29 21:09:07.937969+00	1	Stopping	Cancelled	The task is cancelled, and its pods are ending.
35	6	2026-12-29 21:09:08.116879+00	1	Succeeded	Completed	Every rank exited with code 0.
36	7	2026-12-29 21:09:08.136783+00	1	Queued	NonZeroExit	Rank 0 on node-1 exited with code 3. It is tried again at 2026-12-29T21:09:10Z.\nIts last lines:\nbad �
37	4	2026-12-29 21:09:08.38968+00	1	Pausing	PodsTerminating	The task's pods have up to 30s to end.
38	4	2026-12-29 21:09:09.100042+00	1	Paused	Suspended	The task is paused and holds nothing.
39	5	2026-12-29 21:09:09.528886+00	1	Stopping	Cancelled	The task is cancelled, and its pods are ending.
40	5	2026-12-29 21:09:09.820918+00	1	Cancelled	Cancelled	The task was cancelled.
41	7	2026-12-29 21:09:10.137274+00	2	Starting	CreatingPods	Kubernetes is making the task's pods.
42	7	2026-12-29 21:09:10.157769+00	2	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
43	7	2026-12-29 21:09:10.195738+00	2	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
44	7	2026-12-29 21:09:12.197144+00	2	Stopping	NonZeroExit	Rank 0 on node-2 exited with code 3.
45	7	2026-12-29 21:09:13.29812+00	2	Failed	NonZeroExit	Rank 0 on node-2 exited with code 3.\nIts last lines:\nbad �
46	11	2026-12-29 21:09:13.496041+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
47	12	2026-12-29 21:09:13.496041+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
48	11	2026-12-29 21:09:13.523464+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
49	12	2026-12-29 21:09:13.523464+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
50	12	2026-12-29 21:09:13.577673+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
51	11	2026-12-29 21:09:13.580994+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
52	12	2026-12-29 21:09:15.889586+00	1	Stopping	Completed	Every rank exited with code 0.
53	11	2026-12-29 21:09:15.921699+00	1	Stopping	Completed	Every rank exited with code 0.
54	11	2026-12-29 21:09:17.036071+00	1	Succeeded	Completed	Every rank exited with code 0.
55	12	2026-12-29 21:09:17.049335+00	1	Succeeded	Completed	Every rank exited with code 0.
\.
COPY public.experiments (id, created_at, user_name, pool, spec, checkpoint_of, wish, generation, observed_generation, state, progress) FROM stdin;
10	2026-12-29 21:09:13.4798+00	admin	t2	{"name":"train.sh","image":"berth.local/python:1","run":["sh","train.sh"],"workdir":"sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6","replicas":1,"resources":{"gpus":0},"pool":"t2","team":"default","priority":50,"preemptible":true,"grace_period":"30s","max_restarts":0,"hyperparameters":{"lr":{"type":"categorical","vals":[0.1,10000000000.0]}},"searcher":{"name":"grid","metric":"loss","smaller_is_better":true,"max_trials":2,"max_concurrent_trials":16,"seed":2128403526}}	\N	run	1	1	Succeeded	{"cause": {"reason": "Completed", "message": "2 of 2 trials ended, 0 failed."}, "state": "Succeeded", "counts": {"total": 2, "failed": 0, "paused": 0, "queued": 0, "created": 2, "running": 0, "cancelled": 0, "succeeded": 2, "stopped_early": 0}, "given_up": null, "timed_out": 0, "has_metric": true, "was_paused": false, "finished_at": "2026-12-29T21:09:17.109124385Z", "first_failure": null, "first_failures": 0, "first_max_trials": null, "has_finite_metric": true, "first_failure_quote": null}
\.
COPY public.holdings (pod_uid, task_id, node, gpus, cpu_millis, since, until) FROM stdin;
9b6d4b55-ac75-40c4-8436-7ca3ce0aaadd	1	node-1	0	0	2026-12-29 21:09:01.944161+00	\N
1b82b418-20d7-4457-8edb-b049a8d7623b	3	node-1	0	0	2026-12-29 21:09:01.978486+00	\N
808ebbe0-14ef-4434-99f5-cd6bd280753e	2	node-1	0	0	2026-12-29 21:09:01.990322+00	\N
a8fb109f-e839-4eba-b294-ad8e0051444c	8	node-1	0	0	2026-12-29 21:09:02.069284+00	\N
206c3ffa-fd00-4ace-8f8f-f1f46cff9e29	6	node-1	0	0	2026-12-29 21:09:02.095816+00	2026-12-29 21:09:08.105493+00
43e1a9db-6380-4419-9880-5cd17bbfbb7a	7	node-1	0	0	2026-12-29 21:09:02.087324+00	2026-12-29 21:09:08.136783+00
84c00de7-b845-4d30-85d9-a4608b141fe0	6	node-1	0	0	2026-12-29 21:09:02.094124+00	2026-12-29 21:09:08.116879+00
99dad0fa-919a-4528-b9cf-1e128170a217	4	node-1	0	0	2026-12-29 21:09:02.004536+00	2026-12-29 21:09:09.100042+00
d1be6dec-ae41-4c0f-9fc6-dd4e47baaefa	5	node-1	0	0	2026-12-29 21:09:01.994319+00	2026-12-29 21:09:09.820918+00
7fcb2288-068a-426b-a0e1-721a88de6597	7	node-2	0	0	2026-12-29 21:09:10.195738+00	2026-12-29 21:09:13.29812+00
33904c7f-4603-4cc9-9c7a-1fed8a17eb8f	11	node-1	0	0	2026-12-29 21:09:13.580994+00	2026-12-29 21:09:17.036071+00
931f0737-e35a-4a13-ae89-4ad1c73bd239	12	node-1	0	0	2026-12-29 21:09:13.577673+00	2026-12-29 21:09:17.049335+00
\.
COPY public.idempotency_keys (user_name, key, request_sha256, ids, created_at) FROM stdin;
admin	ded9e282abb3943eea2bfe9bfe55e2d8	\\xe01ab8a379f38271d38ea54ae6a912c825b1cb960bf348a347fa9b9854a2d360	{10}	2026-12-29 21:09:13.4798+00
\.
COPY public.installation (id, settings_version) FROM stdin;
832d1f775f	1
\.
COPY public.leadership (epoch, holder, expires_at, blindness, is_offered) FROM stdin;
1	8:d85b89a313397c3d	2026-12-29 21:09:22.915869+00	\N	f
\.
COPY public.log_chunks (id, task_id, attempt, rank, lines, data) FROM stdin;
1	2	1	0	2	\\x18f5d5a83df1dd26000000066265666f726518f5d5a83dfb486e0000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
2	6	1	1	1	\\x18f5d5a88d1157e100000004646f6e65
3	6	1	0	1	\\x18f5d5a895f9851100000004646f6e65
4	3	1	0	2	\\x18f5d5a8a654d363000000066265666f726518f5d5a8a65516fa0000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
5	4	1	0	2	\\x18f5d5a8a0b20d8b000000066265666f726518f5d5a8a0b257b50000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
6	1	1	0	2	\\x18f5d5a89e8a0908000000066265666f726518f5d5a89ec5dd2d0000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
7	5	1	0	2	\\x18f5d5a8a0cc9453000000066265666f726518f5d5a8a0f9a27e0000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
8	7	1	0	1	\\x18f5d5a8a67dd6910000000562616420ff
9	7	2	0	1	\\x18f5d5a9c28837a20000000562616420ff
10	12	1	0	1	\\x18f5d5aaa09cda4d0000002562657274682d6d657472696373207b226c6f7373223a2031303030303030303030302e307d
11	11	1	0	1	\\x18f5d5aa9fe1eac90000001b62657274682d6d657472696373207b226c6f7373223a20302e317d
\.
COPY public.log_cursors (task_id, pod_name, cursor, last_log_at, source, life, holder, version, is_whole, kept_code) FROM stdin;
4	berth-4-1-a86d92-0-jcw8q	{"done": true, "live": [], "used": {"cpu": {"sum": 0.009, "seconds": 1.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.009, "gpu": null, "memory": 585728, "gpu_memory": null}, "kept_at": 1798578547397971159, "first_at": 1798578547397971159, "sampled_at": 1798578547397971159, "peak_memory": 598016}, "count": 1, "nanos": 1798578548924922975, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-29 21:09:06.431646+00	\N	\N	\N	3	t	\N
6	berth-6-1-14c021-1-52rq2	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798578546123605755, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["done"], "is_live_stale": true}	2026-12-29 21:09:06.102327+00	\N	\N	\N	1	t	\N
6	berth-6-1-14c021-0-t674z	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798578546252629712, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["done"], "is_live_stale": true}	2026-12-29 21:09:06.251761+00	\N	\N	\N	1	t	\N
1	berth-1-1-50bd40-0-89p8v	{"done": false, "live": [], "used": {"cpu": {"sum": 0.055047321068000005, "seconds": 7.006257858}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.008, "gpu": null, "memory": 581632, "gpu_memory": null}, "kept_at": 1798578553380047954, "first_at": 1798578547373790096, "sampled_at": 1798578553380047954, "peak_memory": 589824}, "count": 1, "nanos": 1798578553380047954, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-29 21:09:06.399371+00	{"uid": "9b6d4b55-ac75-40c4-8436-7ca3ce0aaadd", "name": "berth-1-1-50bd40-0-89p8v", "rank": 0, "task": 1, "attempt": 1, "namespace": "t2", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	8:2331c8dc9c3edfdb	3	f	\N
2	berth-2-1-44f48e-0-h7qnh	{"done": false, "live": [], "used": {"cpu": {"sum": 0.064073096708, "seconds": 7.009066124}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.01, "gpu": null, "memory": 610304, "gpu_memory": null}, "kept_at": 1798578551787059730, "first_at": 1798578545777993606, "sampled_at": 1798578551787059730, "peak_memory": 610304}, "count": 1, "nanos": 1798578551787059730, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-29 21:09:04.775481+00	{"uid": "808ebbe0-14ef-4434-99f5-cd6bd280753e", "name": "berth-2-1-44f48e-0-h7qnh", "rank": 0, "task": 2, "attempt": 1, "namespace": "t2", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	8:2331c8dc9c3edfdb	3	f	\N
3	berth-3-1-30790e-0-k7jj4	{"done": false, "live": [], "used": {"cpu": {"sum": 0.064059424474, "seconds": 7.006268638}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.01, "gpu": null, "memory": 606208, "gpu_memory": null}, "kept_at": 1798578553524819860, "first_at": 1798578547518551222, "sampled_at": 1798578553524819860, "peak_memory": 614400}, "count": 1, "nanos": 1798578553524819860, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-29 21:09:06.526197+00	{"uid": "1b82b418-20d7-4457-8edb-b049a8d7623b", "name": "berth-3-1-30790e-0-k7jj4", "rank": 0, "task": 3, "attempt": 1, "namespace": "t2", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	8:2331c8dc9c3edfdb	4	f	\N
5	berth-5-1-cc70c4-0-lrxgd	{"done": true, "live": [], "used": {"cpu": {"sum": 0.020021588485999997, "seconds": 3.003598081}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.006, "gpu": null, "memory": 585728, "gpu_memory": null}, "kept_at": 1798578549436399080, "first_at": 1798578547432800999, "sampled_at": 1798578549436399080, "peak_memory": 589824}, "count": 1, "nanos": 1798578549637419039, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-29 21:09:06.436318+00	\N	\N	\N	3	t	\N
7	berth-7-1-09e2c2-0-nh6rc	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798578546530642914, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["bad �"], "is_live_stale": true}	2026-12-29 21:09:06.528868+00	\N	\N	\N	1	t	\N
7	berth-7-2-52f4f5-0-jxj9t	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798578551296067425, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["bad �"], "is_live_stale": true}	2026-12-29 21:09:11.294278+00	\N	\N	\N	1	t	\N
12	berth-12-1-3db530-0-6dws7	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798578555021663801, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["berth-metrics {\\"loss\\": 10000000000.0}"], "is_live_stale": true}	2026-12-29 21:09:15.020172+00	\N	\N	\N	1	t	\N
11	berth-11-1-502d54-0-rc8h5	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798578555007933915, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["berth-metrics {\\"loss\\": 0.1}"], "is_live_stale": true}	2026-12-29 21:09:15.007921+00	\N	\N	\N	1	t	\N
\.
COPY public.log_followers (name, seen_at, is_blind, silences) FROM stdin;
8:2331c8dc9c3edfdb	2026-12-29 21:09:17.217818+00	f	{}
\.
COPY public.log_readers (task_id, until) FROM stdin;
2	2026-12-29 21:09:22.263828+00
3	2026-12-29 21:09:22.611348+00
4	2026-12-29 21:09:23.023939+00
5	2026-12-29 21:09:24.214768+00
1	2026-12-29 21:09:32.204915+00
\.
COPY public.metrics (task_id, name, step, value, "time", attempt) FROM stdin;
2	loss	1	0.5	\N	1
3	loss	1	0.5	\N	1
4	loss	1	0.5	\N	1
1	loss	1	0.5	\N	1
5	loss	1	0.5	\N	1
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
2	249	1
7	34	0
3	249	1
12	49	1
11	39	1
1	249	1
\.
COPY public.pools (name, spec, version) FROM stdin;
t2	{"name": "t2", "limit": {}, "teams": {"none": {"limit": {"gpus": 1}, "weight": 1.0, "secrets": [], "volumes": {}, "guaranteed": {}}}, "closed": false, "job_ttl": "10m", "secrets": ["absent"], "volumes": {}, "defaults": {"image": "berth.local/python:1"}, "topology": [{"name": "rack", "label": "berth.dev/rack"}], "deadlines": {"node_lost": "2m", "image_pull": "5m", "missing_input": "1h", "partial_start": "5m", "unschedulable": "20s"}, "namespace": "t2", "scheduler": "berth", "tolerations": [], "gpu_resource": "nvidia.com/gpu", "helper_image": "berth.local/busybox:1", "node_selector": {"test/nodes": "real"}, "checkpoint_volume": {"hostPath": {"path": "/checkpoints"}}, "resources_per_gpu": {}}	1
\.
COPY public.previews (id, asked_at, question, answer) FROM stdin;
\.
COPY public.reports (kind, key, report) FROM stdin;
pool	t2	{"shapes": [{"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}], "status": {"free": {"gpus": 8, "cpu_millis": 4000, "memory_bytes": 50547073024}, "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "nodes": 2, "teams": {"vision": {"used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "waiting": 1}}, "healthy": true, "running": 4, "waiting": 1, "capacity": {"gpus": 8, "cpu_millis": 4000, "memory_bytes": 50547073024}, "problems": [], "unplaced": 0, "ready_nodes": 2, "largest_node_gpus": 4}, "version": 1}
node	node-3	{"name": "node-3", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": [], "state": "Ready", "holders": [], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}, "topology": {}, "quarantined_until": null}
node	node-1	{"name": "node-1", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": ["t2"], "state": "Ready", "holders": [{"gpus": 0, "pods": 1, "pool": "t2", "team": "vision", "user": "researcher", "task_id": 1}, {"gpus": 0, "pods": 1, "pool": "t2", "team": "vision", "user": "researcher", "task_id": 2}, {"gpus": 0, "pods": 1, "pool": "t2", "team": "vision", "user": "researcher", "task_id": 3}, {"gpus": 0, "pods": 1, "pool": "t2", "team": "vision", "user": "researcher", "task_id": 8}], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}, "topology": {"rack": "rack-1"}, "quarantined_until": null}
head	9	{"task": 9, "cause": null, "place": {"position": 1, "no_estimate": "It does not fit the pool's ready nodes, even when they are idle.", "estimated_start": null}}
group	12fdfb1e17e457ed8791db70	{"reason": "Resources", "message": "It needs 99 GPUs; 8 of 8 are free."}
queue	t2	[9]
node	node-2	{"name": "node-2", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": ["t2"], "state": "Ready", "holders": [], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}, "topology": {"rack": "rack-2"}, "quarantined_until": null}
\.
COPY public.samples (task_id, rank, "time", cpu, memory, gpu, gpu_memory) FROM stdin;
2	0	2026-12-29 21:09:05.777994+00	0.01	589824	\N	\N
3	0	2026-12-29 21:09:07.518551+00	0.008	585728	\N	\N
2	0	2026-12-29 21:09:07.783848+00	0.007	606208	\N	\N
4	0	2026-12-29 21:09:07.397971+00	0.009	585728	\N	\N
5	0	2026-12-29 21:09:07.432801+00	0.008	577536	\N	\N
5	0	2026-12-29 21:09:09.436399+00	0.006	585728	\N	\N
3	0	2026-12-29 21:09:09.520182+00	0.008	610304	\N	\N
1	0	2026-12-29 21:09:07.37379+00	0.009	581632	\N	\N
1	0	2026-12-29 21:09:09.376532+00	0.007	585728	\N	\N
2	0	2026-12-29 21:09:11.78706+00	0.01	610304	\N	\N
3	0	2026-12-29 21:09:13.52482+00	0.01	606208	\N	\N
1	0	2026-12-29 21:09:13.380048+00	0.008	581632	\N	\N
\.
COPY public.seals (task_id) FROM stdin;
\.
COPY public.sessions (sha256, token_id, user_name, identity, created_at, expires_at) FROM stdin;
\.
COPY public.tasks (id, created_at, user_name, team, pool, labels, checkpoint_of, spec, wish, generation, observed_generation, state, status, attention, trial) FROM stdin;
9	2026-12-29 21:09:01.743104+00	researcher	vision	t2	\N	\N	{"run": "x", "name": "x", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 99, "resources": {"gpus": 1}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Queued	\N	f	\N
1	2026-12-29 21:09:01.622441+00	researcher	vision	t2	{"project": "demo"}	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "labels": {"project": "demo"}, "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Running	{"avoid": [], "phase": {"Running": {"since": "2026-12-29T21:09:07Z", "worry": null}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-1-1-50bd40", "namespace": "t2"}, "ranks": [{"uid": "9b6d4b55-ac75-40c4-8436-7ca3ce0aaadd", "exit": null, "lost": false, "name": "berth-1-1-50bd40-0-89p8v", "node": "node-1", "deleted": false, "over_at": null, "bound_at": "2026-12-29T21:09:01.944161344Z", "disruption": null, "started_at": "2026-12-29T21:09:06Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 11271408510824072345, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-29T21:09:06Z", "transitions": ["2026-12-29T21:09:01.665952105Z", "2026-12-29T21:09:01.631678497Z", "2026-12-29T21:09:07.050623225Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N
2	2026-12-29 21:09:01.6318+00	researcher	vision	t2	\N	\N	{"run": "trap '' TERM; echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "trap", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "1h", "max_restarts": 0}	pause	2	2	Pausing	{"avoid": [], "phase": {"Stopping": {"stop": {"Paused": {"reason": "Suspended", "message": "The task is paused and holds nothing."}}, "since": "2026-12-29T21:09:07.579935756Z"}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-2-1-44f48e", "namespace": "t2"}, "ranks": [{"uid": "808ebbe0-14ef-4434-99f5-cd6bd280753e", "exit": null, "lost": false, "name": "berth-2-1-44f48e-0-h7qnh", "node": "node-1", "deleted": true, "over_at": null, "bound_at": "2026-12-29T21:09:01.990322142Z", "disruption": null, "started_at": "2026-12-29T21:09:04Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 11271408510824072345, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "1h"}, "ran_millis": 2579, "started_at": "2026-12-29T21:09:04Z", "transitions": ["2026-12-29T21:09:01.773148212Z", "2026-12-29T21:09:01.658905061Z", "2026-12-29T21:09:07.579935756Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N
3	2026-12-29 21:09:01.640515+00	researcher	vision	t2	\N	\N	{"run": "trap '' TERM; echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "trap", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "1h", "max_restarts": 0}	cancel	2	2	Stopping	{"avoid": [], "phase": {"Stopping": {"stop": "Cancelled", "since": "2026-12-29T21:09:07.937969217Z"}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-3-1-30790e", "namespace": "t2"}, "ranks": [{"uid": "1b82b418-20d7-4457-8edb-b049a8d7623b", "exit": null, "lost": false, "name": "berth-3-1-30790e-0-k7jj4", "node": "node-1", "deleted": true, "over_at": null, "bound_at": "2026-12-29T21:09:01.978485566Z", "disruption": null, "started_at": "2026-12-29T21:09:06Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 11271408510824072345, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "1h"}, "ran_millis": 951, "started_at": "2026-12-29T21:09:06Z", "transitions": ["2026-12-29T21:09:01.773148212Z", "2026-12-29T21:09:01.658905061Z", "2026-12-29T21:09:07.937969217Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N
4	2026-12-29 21:09:01.650758+00	researcher	vision	t2	\N	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	pause	2	2	Paused	{"runs": 1, "avoid": [], "phase": {"Paused": {"cause": {"reason": "Suspended", "message": "The task is paused and holds nothing."}}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-4-1-a86d92", "namespace": "t2"}, "ranks": [{"uid": "99dad0fa-919a-4528-b9cf-1e128170a217", "exit": {"at": "2026-12-29T21:09:08.873177977Z", "code": 143, "ending": "Signalled"}, "lost": false, "name": "berth-4-1-a86d92-0-jcw8q", "node": "node-1", "deleted": true, "over_at": "2026-12-29T21:09:09.100041896Z", "bound_at": "2026-12-29T21:09:02.004536185Z", "disruption": null, "started_at": "2026-12-29T21:09:06Z", "finished_at": "2026-12-29T21:09:08Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 11271408510824072345, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 1389, "started_at": "2026-12-29T21:09:06Z", "transitions": ["2026-12-29T21:09:01.786260409Z", "2026-12-29T21:09:09.100041896Z", "2026-12-29T21:09:08.389680254Z", "2026-12-29T21:09:09.100041896Z", null], "blocked_tries": 0, "was_preempted": false}	t	\N
7	2026-12-29 21:09:01.725697+00	researcher	vision	t2	\N	\N	{"run": "printf 'bad \\\\377'; exit 3", "name": "printf", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 1}	run	1	1	Failed	{"runs": 2, "avoid": ["node-1", "node-2"], "phase": {"Finished": {"at": "2026-12-29T21:09:13.298119777Z", "cause": {"reason": "NonZeroExit", "message": "Rank 0 on node-2 exited with code 3.\\nIts last lines:\\nbad �"}, "state": "Failed", "exit_code": 3}}, "had_job": true, "restarts": 1, "setbacks": 1, "allocation": {"job": {"name": "berth-7-2-52f4f5", "namespace": "t2"}, "ranks": [{"uid": "7fcb2288-068a-426b-a0e1-721a88de6597", "exit": {"at": "2026-12-29T21:09:11.29447591Z", "code": 3, "ending": "Exited"}, "lost": false, "name": "berth-7-2-52f4f5-0-jxj9t", "node": "node-2", "deleted": false, "over_at": "2026-12-29T21:09:13.298119777Z", "bound_at": "2026-12-29T21:09:10.195738452Z", "disruption": null, "started_at": "2026-12-29T21:09:11Z", "finished_at": "2026-12-29T21:09:11Z", "sidecar_failure": null}], "closed": {"reason": "NonZeroExit", "cleanup": null}, "attempt": 2, "job_ttl": "10m", "template": 11271408510824072345, "placement": {"nodes": ["node-2"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-29T21:09:06Z", "transitions": ["2026-12-29T21:09:01.89688773Z", "2026-12-29T21:09:13.298119777Z", null, null, "2026-12-29T21:09:13.298119777Z"], "blocked_tries": 0, "was_preempted": false}	f	\N
8	2026-12-29 21:09:01.737972+00	researcher	vision	t2	\N	\N	{"run": "x", "name": "x", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "secrets": {"KEY": "absent/key"}, "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Starting	{"avoid": [], "phase": {"Launching": {"since": "2026-12-29T21:09:01.85997314Z", "progress": {"reason": "MissingInput", "message": "Rank 0 on node-1 lacks something that it needs: secret \\"absent\\" not found."}, "obstacles": [["MissingInput", "2026-12-29T21:09:06.028101392Z"]]}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-8-1-80ddda", "namespace": "t2"}, "ranks": [{"uid": "a8fb109f-e839-4eba-b294-ad8e0051444c", "exit": null, "lost": false, "name": "berth-8-1-80ddda-0-j78pc", "node": "node-1", "deleted": false, "over_at": null, "bound_at": "2026-12-29T21:09:02.069283615Z", "disruption": null, "started_at": null, "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 11271408510824072345, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": null, "transitions": ["2026-12-29T21:09:01.85997314Z", "2026-12-29T21:09:01.774919112Z", null, null, null], "blocked_tries": 0, "was_preempted": false}	t	\N
5	2026-12-29 21:09:01.67769+00	researcher	vision	t2	\N	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	cancel	2	2	Cancelled	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-29T21:09:09.820918075Z", "cause": {"reason": "Cancelled", "message": "The task was cancelled."}, "state": "Cancelled", "exit_code": null}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-5-1-cc70c4", "namespace": "t2"}, "ranks": [{"uid": "d1be6dec-ae41-4c0f-9fc6-dd4e47baaefa", "exit": {"at": "2026-12-29T21:09:09.584944242Z", "code": 143, "ending": "Signalled"}, "lost": false, "name": "berth-5-1-cc70c4-0-lrxgd", "node": "node-1", "deleted": true, "over_at": "2026-12-29T21:09:09.820918075Z", "bound_at": "2026-12-29T21:09:01.994318916Z", "disruption": null, "started_at": "2026-12-29T21:09:06Z", "finished_at": "2026-12-29T21:09:09Z", "sidecar_failure": null}], "closed": {"reason": "Cancelled", "cleanup": null}, "attempt": 1, "job_ttl": "10m", "template": 11271408510824072345, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 2528, "started_at": "2026-12-29T21:09:06Z", "transitions": ["2026-12-29T21:09:01.832303516Z", "2026-12-29T21:09:09.820918075Z", "2026-12-29T21:09:09.528885515Z", null, "2026-12-29T21:09:09.820918075Z"], "blocked_tries": 0, "was_preempted": false}	f	\N
11	2026-12-29 21:09:13.48147+00	admin	default	t2	\N	\N	{"run": ["sh", "train.sh"], "name": "train.sh-1", "pool": "t2", "team": "default", "image": "berth.local/python:1", "workdir": "sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-29T21:09:17.036071291Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-11-1-502d54", "namespace": "t2"}, "ranks": [{"uid": "33904c7f-4603-4cc9-9c7a-1fed8a17eb8f", "exit": {"at": "2026-12-29T21:09:15.005796087Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-11-1-502d54-0-rc8h5", "node": "node-1", "deleted": false, "over_at": "2026-12-29T21:09:17.036071291Z", "bound_at": "2026-12-29T21:09:13.580993533Z", "disruption": null, "started_at": "2026-12-29T21:09:15Z", "finished_at": "2026-12-29T21:09:15Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": "Expire"}, "attempt": 1, "job_ttl": "10m", "template": 11271408510824072345, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-29T21:09:15Z", "transitions": ["2026-12-29T21:09:13.512619693Z", "2026-12-29T21:09:17.036071291Z", null, null, "2026-12-29T21:09:17.036071291Z"], "blocked_tries": 0, "was_preempted": false}	t	{"experiment":10,"hparams":{"lr":0.1},"metric":"loss","pick":"last","time_metric":null}
12	2026-12-29 21:09:13.48147+00	admin	default	t2	\N	\N	{"run": ["sh", "train.sh"], "name": "train.sh-2", "pool": "t2", "team": "default", "image": "berth.local/python:1", "workdir": "sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-29T21:09:17.049335022Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-12-1-3db530", "namespace": "t2"}, "ranks": [{"uid": "931f0737-e35a-4a13-ae89-4ad1c73bd239", "exit": {"at": "2026-12-29T21:09:15.020400371Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-12-1-3db530-0-6dws7", "node": "node-1", "deleted": false, "over_at": "2026-12-29T21:09:17.049335022Z", "bound_at": "2026-12-29T21:09:13.577672807Z", "disruption": null, "started_at": "2026-12-29T21:09:15Z", "finished_at": "2026-12-29T21:09:15Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": "Expire"}, "attempt": 1, "job_ttl": "10m", "template": 11271408510824072345, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-29T21:09:15Z", "transitions": ["2026-12-29T21:09:13.508247725Z", "2026-12-29T21:09:17.049335022Z", null, null, "2026-12-29T21:09:17.049335022Z"], "blocked_tries": 0, "was_preempted": false}	t	{"experiment":10,"hparams":{"lr":10000000000.0},"metric":"loss","pick":"last","time_metric":null}
6	2026-12-29 21:09:01.707031+00	researcher	vision	t2	\N	\N	{"run": ["echo", "done"], "name": "echo", "pool": "t2", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 2, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-29T21:09:08.116878846Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-6-1-14c021", "namespace": "t2"}, "ranks": [{"uid": "84c00de7-b845-4d30-85d9-a4608b141fe0", "exit": {"at": "2026-12-29T21:09:06.251986606Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-6-1-14c021-0-t674z", "node": "node-1", "deleted": false, "over_at": "2026-12-29T21:09:08.116878846Z", "bound_at": "2026-12-29T21:09:02.094123673Z", "disruption": null, "started_at": "2026-12-29T21:09:06Z", "finished_at": "2026-12-29T21:09:06Z", "sidecar_failure": null}, {"uid": "206c3ffa-fd00-4ace-8f8f-f1f46cff9e29", "exit": {"at": "2026-12-29T21:09:06.108732425Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-6-1-14c021-1-52rq2", "node": "node-1", "deleted": false, "over_at": "2026-12-29T21:09:08.105493497Z", "bound_at": "2026-12-29T21:09:02.095815997Z", "disruption": null, "started_at": "2026-12-29T21:09:06Z", "finished_at": "2026-12-29T21:09:06Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": null}, "attempt": 1, "job_ttl": "10m", "template": 11271408510824072345, "placement": {"nodes": ["node-1", "node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-29T21:09:06Z", "transitions": ["2026-12-29T21:09:01.878572677Z", "2026-12-29T21:09:08.116878846Z", null, null, "2026-12-29T21:09:08.116878846Z"], "blocked_tries": 0, "was_preempted": false}	f	\N
\.
COPY public.tokens (id, user_name, sha256, created_at, expires_at, configured) FROM stdin;
1	admin	\\x901d2530ff01176e7fc4a669cc3f8e59f3f8488c24fc2a202b68dec87a299ed1	2026-12-29 21:08:59.939124+00	\N	t
2	researcher	\\x3ad1f1a3d9eb35b47b8355e147d1f3f0a3b42b87c6fe8b3be8ff88b3b514066e	2026-12-29 21:09:01.612288+00	\N	f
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
1	http://127.0.0.1:9/hook	\\x256df432bab9f3ae93897db8239e997def617ca0f7969e972c414bc8d84f8aad	json	{node.quarantined}	2026-12-29 21:09:17.514987+00	\N	\N
\.
COPY public.workdir_parts (workdir_id, part, data) FROM stdin;
sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6	0	\\x1f8b08000000000004ffed923f0bc23010c5f3514270b55c6cfe80a320747090e25828b50452500b499cc4ef6e8274b07b44e91d811792907bfcde15247f412c2d258992d65cdf671aca7223b80248f70ab82432bf3542ee3e748ed26fb4fac51ec175c3adf036a73788a58448b9c61dcc1520cd86fec85f0b1edfe53435fdbdf0fc4d6f477a362ed8f5d50437f49eb247c32ea3f70ddbd2d56e5f9faab63ab687fac92666a8480009200124f0f7045eda25d5ef000a0000
\.
COPY public.workdirs (id, size, uploaded_at, user_name) FROM stdin;
sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6	184	2026-12-29 21:09:13.46824+00	admin
\.
SELECT pg_catalog.setval('public.allocations_id_seq', 60, true);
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
