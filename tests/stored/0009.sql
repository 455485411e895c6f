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
1	initial	2026-12-29 21:42:16.036581+00	t	\\x87834f1e20c09dfa191314fcee2ac8627d2001c1bb0f9191f5a68b7fbb6fe46db2ed116ebdff3ce89b1193cf70087b40	119734658
2	experiments	2026-12-29 21:42:16.036581+00	t	\\xfb3fa134526315d0f96ca39fe63e0caf0420dbcb10df9b8c66eecc3c13134f7bac1ff745b08710906bfee16d12ea92ec	34647499
3	operations	2026-12-29 21:42:16.036581+00	t	\\xd6e26470a009d0c750560dc14f653c6fe59a9e5414b57d7231c69d5eeb25a093dc94d1cc8270ffce07f62b33817ccdbb	18369946
4	dashboard	2026-12-29 21:42:16.036581+00	t	\\x552d438213b0d0d3000541b48b8d5bbb2a905473e7f0c954f601a9025bd033791c01c829ccc776193a44a6e2edce76d0	27129601
5	arrivals	2026-12-29 21:42:16.036581+00	t	\\x40859f3c91f3f85b87cac92add9d25acb64055484efe2898b93103882e30a393c01587f5deaaf516e8e43c1c11b6b569	3511895
6	owners	2026-12-29 21:42:16.036581+00	t	\\xa424cf3b6cb7f066de6c0e61df4114adca815cf1193e74476822cf4d749767bffe0e8720b01d92a72ae7f3cc3c0fb29d	11278970
7	agent	2026-12-29 21:42:16.036581+00	t	\\x38841d10dfc6f0f0b84506d72c3e0e4eea6c4df789b6d286a3bfdc17b35390983f2b5ff663ff1cb0fd7971a316a3ead4	16677933
8	results	2026-12-29 21:42:16.036581+00	t	\\xa890abeca4558bca478ae425448e0559c01225f604e477ff9090e805a740bceb7b261a12bd5c14bd247d7a93d2190558	20210587
9	workflows	2026-12-29 21:42:16.036581+00	t	\\xeba9e89563bd86d5ae71191e13c4c7ed1fad8de7c35df91704e07b3637d17f41e82b5c49df9786526452b3c02cf173a6	25542896
\.
COPY public.allocations (id, task_id, attempt, pool, state, nodes, view) FROM stdin;
1	1	1	t8	Running	{node-1}	{"id": 0, "pods": [{"name": "berth-1-1-56647c-0-cxzgp", "node": "node-1", "rank": 0, "role": "main", "state": "Running", "reason": null, "exit_code": null, "started_at": "2026-12-29T21:42:24Z", "finished_at": null, "last_log_at": null}], "state": "Running", "reason": "Running", "attempt": 1, "task_id": 0, "job_name": "berth-1-1-56647c", "namespace": "t8"}
11	8	1	t8	Pulling	{node-1}	{"id": 0, "pods": [{"name": "berth-8-1-aa0839-0-dhhgz", "node": "node-1", "rank": 0, "role": "main", "state": "Pulling", "reason": null, "exit_code": null, "started_at": null, "finished_at": null, "last_log_at": null}], "state": "Pulling", "reason": "MissingInput", "attempt": 1, "task_id": 0, "job_name": "berth-8-1-aa0839", "namespace": "t8"}
2	2	1	t8	Terminating	{node-1}	{"id": 0, "pods": [{"name": "berth-2-1-3f3ce8-0-7nv7c", "node": "node-1", "rank": 0, "role": "main", "state": "Terminating", "reason": null, "exit_code": null, "started_at": "2026-12-29T21:42:24Z", "finished_at": null, "last_log_at": null}], "state": "Terminating", "reason": "PodsTerminating", "attempt": 1, "task_id": 0, "job_name": "berth-2-1-3f3ce8", "namespace": "t8"}
3	3	1	t8	Terminating	{node-1}	{"id": 0, "pods": [{"name": "berth-3-1-65f7d2-0-7pftr", "node": "node-1", "rank": 0, "role": "main", "state": "Terminating", "reason": null, "exit_code": null, "started_at": "2026-12-29T21:42:24Z", "finished_at": null, "last_log_at": null}], "state": "Terminating", "reason": "Cancelled", "attempt": 1, "task_id": 0, "job_name": "berth-3-1-65f7d2", "namespace": "t8"}
10	7	1	t8	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-7-1-9e1afb-0-8bc7q", "node": "node-1", "rank": 0, "role": "main", "state": "Failed", "reason": "NonZeroExit", "exit_code": 3, "started_at": "2026-12-29T21:42:24Z", "finished_at": "2026-12-29T21:42:26.463430763Z", "last_log_at": null}], "state": "Terminated", "reason": "NonZeroExit", "attempt": 1, "task_id": 0, "job_name": "berth-7-1-9e1afb", "namespace": "t8"}
6	4	1	t8	Suspended	{node-1}	{"id": 0, "pods": [{"name": "berth-4-1-93074d-0-nxstb", "node": "node-1", "rank": 0, "role": "main", "state": "Stopped", "reason": "Stopped", "exit_code": 143, "started_at": "2026-12-29T21:42:24Z", "finished_at": "2026-12-29T21:42:27.405838862Z", "last_log_at": null}], "state": "Suspended", "reason": "Suspended", "attempt": 1, "task_id": 0, "job_name": "berth-4-1-93074d", "namespace": "t8"}
9	6	1	t8	Terminated	{node-1,node-1}	{"id": 0, "pods": [{"name": "berth-6-1-681e08-0-vf2p6", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-29T21:42:25Z", "finished_at": "2026-12-29T21:42:27.665050959Z", "last_log_at": null}, {"name": "berth-6-1-681e08-1-wnnlt", "node": "node-1", "rank": 1, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-29T21:42:25Z", "finished_at": "2026-12-29T21:42:27.559208901Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-6-1-681e08", "namespace": "t8"}
8	5	1	t8	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-5-1-f968ab-0-g9gpd", "node": "node-1", "rank": 0, "role": "main", "state": "Stopped", "reason": "Stopped", "exit_code": 143, "started_at": "2026-12-29T21:42:24Z", "finished_at": "2026-12-29T21:42:28.458101885Z", "last_log_at": null}], "state": "Terminated", "reason": "Cancelled", "attempt": 1, "task_id": 0, "job_name": "berth-5-1-f968ab", "namespace": "t8"}
46	7	2	t8	Terminated	{node-2}	{"id": 0, "pods": [{"name": "berth-7-2-582831-0-lnkrc", "node": "node-2", "rank": 0, "role": "main", "state": "Failed", "reason": "NonZeroExit", "exit_code": 3, "started_at": "2026-12-29T21:42:29Z", "finished_at": "2026-12-29T21:42:31.725523502Z", "last_log_at": null}], "state": "Terminated", "reason": "NonZeroExit", "attempt": 2, "task_id": 0, "job_name": "berth-7-2-582831", "namespace": "t8"}
51	11	1	t8	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-11-1-4f3976-0-kh8h6", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-29T21:42:33Z", "finished_at": "2026-12-29T21:42:35.629161309Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-11-1-4f3976", "namespace": "t8"}
52	12	1	t8	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-12-1-debcb0-0-4jmg8", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-29T21:42:33Z", "finished_at": "2026-12-29T21:42:35.609721237Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-12-1-debcb0", "namespace": "t8"}
\.
COPY public.arrivals (task_id) FROM stdin;
\.
COPY public.audit (id, "time", user_name, action, target, detail, outcome) FROM stdin;
1	2026-12-29 21:42:19.163272+00	admin	pool.put	t8	new	done
2	2026-12-29 21:42:19.406798+00	admin	user.put	researcher	{"role":null,"teams":["vision"]}	done
3	2026-12-29 21:42:19.524129+00	admin	token.create	researcher	never expires	done
4	2026-12-29 21:42:36.2108+00	admin	webhook.create	http://127.0.0.1:9		done
\.
COPY public.deliveries (id, webhook_id, notice, created_at, failures, due_at) FROM stdin;
\.
COPY public.events (id, task_id, "time", attempt, state, reason, message) FROM stdin;
1	1	2026-12-29 21:42:19.576478+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
2	2	2026-12-29 21:42:19.60227+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
3	3	2026-12-29 21:42:19.64659+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
4	1	2026-12-29 21:42:19.659673+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
5	2	2026-12-29 21:42:19.659673+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
6	4	2026-12-29 21:42:19.73507+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
7	3	2026-12-29 21:42:19.741645+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
8	5	2026-12-29 21:42:19.767546+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
9	6	2026-12-29 21:42:19.767546+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
10	7	2026-12-29 21:42:19.767546+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
11	8	2026-12-29 21:42:19.82512+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
12	4	2026-12-29 21:42:19.829648+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
13	1	2026-12-29 21:42:19.902167+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
14	2	2026-12-29 21:42:19.902167+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
15	3	2026-12-29 21:42:19.909578+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
16	7	2026-12-29 21:42:19.909578+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
17	5	2026-12-29 21:42:19.935574+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
18	4	2026-12-29 21:42:19.964716+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
19	8	2026-12-29 21:42:20.014363+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
20	6	2026-12-29 21:42:20.030979+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
21	5	2026-12-29 21:42:20.064389+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
22	7	2026-12-29 21:42:20.064389+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
23	8	2026-12-29 21:42:20.172533+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
24	6	2026-12-29 21:42:20.232593+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
25	1	2026-12-29 21:42:25.061952+00	1	Running	Running	Every rank has started.
26	2	2026-12-29 21:42:25.15869+00	1	Running	Running	Every rank has started.
27	3	2026-12-29 21:42:25.274298+00	1	Running	Running	Every rank has started.
28	4	2026-12-29 21:42:25.383493+00	1	Running	Running	Every rank has started.
29	7	2026-12-29 21:42:25.502355+00	1	Stopping	NonZeroExit	Rank 0 on node-1 exited with code 3.
30	5	2026-12-29 21:42:25.675128+00	1	Running	Running	Every rank has started.
31	2	2026-12-29 21:42:25.733522+00	1	Pausing	PodsTerminating	The task's pods have up to 1h to end.
32	8	2026-12-29 21:42:25.739688+00	1	Starting	MissingInput	Rank 0 on node-1 lacks something that it needs: secret "absent" not found.
33	3	2026-12-29 21:42:26.133173+00	1	Stopping	Cancelled	The task is cancelled, and its pods are ending.
34	6	2026-12-29 21:42:26.165531+00	1	Stopping	Completed	Every rank exited with code 0.
35	7	2026-12-29 21:42:26.463431+00	1	Queued	NonZeroExit	Rank 0 on node-1 exited with code 3. It is tried again at 2026-12-29T21:42:28Z.\nIts last lines:\nbad �
36	4	2026-12-29 21:42:26.625789+00	1	Pausing	PodsTerminating	The task's pods have up to 30s to end.
37	4	2026-12-29 21:42:27.405839+00	1	Paused	Suspended	The task is paused and holds nothing.
38	6	2026-12-29 21:42:27.665051+00	1	Succeeded	Completed	Every rank exited with code 0.
39	5	2026-12-29 21:42:27.963376+00	1	Stopping	Cancelled	The task is cancelled, and its pods are ending.
40	5	2026-12-29 21:42:28.458102+00	1	Cancelled	Cancelled	The task was cancelled.
41	7	2026-12-29 21:42:28.475596+00	2	Starting	CreatingPods	Kubernetes is making the task's pods.
42	7	2026-12-29 21:42:28.604747+00	2	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
43	7	2026-12-29 21:42:28.680454+00	2	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
44	7	2026-12-29 21:42:30.656203+00	2	Stopping	NonZeroExit	Rank 0 on node-2 exited with code 3.
45	7	2026-12-29 21:42:31.725524+00	2	Failed	NonZeroExit	Rank 0 on node-2 exited with code 3.\nIts last lines:\nbad �
46	11	2026-12-29 21:42:32.029887+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
47	12	2026-12-29 21:42:32.029887+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
48	12	2026-12-29 21:42:32.052069+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
49	11	2026-12-29 21:42:32.078228+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
50	12	2026-12-29 21:42:32.104435+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
51	11	2026-12-29 21:42:32.121057+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
52	11	2026-12-29 21:42:34.432412+00	1	Stopping	Completed	Every rank exited with code 0.
53	12	2026-12-29 21:42:34.476624+00	1	Stopping	Completed	Every rank exited with code 0.
54	12	2026-12-29 21:42:35.609721+00	1	Succeeded	Completed	Every rank exited with code 0.
55	11	2026-12-29 21:42:35.629161+00	1	Succeeded	Completed	Every rank exited with code 0.
\.
COPY public.experiments (id, created_at, user_name, pool, spec, checkpoint_of, wish, generation, observed_generation, state, progress, gate, inputs) FROM stdin;
10	2026-12-29 21:42:32.010759+00	admin	t8	{"name":"train.sh","image":"berth.local/python:1","run":["sh","train.sh"],"workdir":"sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6","replicas":1,"resources":{"gpus":0},"pool":"t8","team":"default","priority":50,"preemptible":true,"grace_period":"30s","max_restarts":0,"hyperparameters":{"lr":{"type":"categorical","vals":[0.1,10000000000.0]}},"searcher":{"name":"grid","metric":"loss","smaller_is_better":true,"max_trials":2,"max_concurrent_trials":16,"seed":3588087092}}	\N	run	1	1	Succeeded	{"cause": {"reason": "Completed", "message": "2 of 2 trials ended, 0 failed."}, "retry": {"left": 0, "last_number": 0, "takes_cancelled": false}, "state": "Succeeded", "counts": {"total": 2, "failed": 0, "paused": 0, "queued": 0, "created": 2, "running": 0, "cancelled": 0, "succeeded": 2, "stopped_early": 0}, "given_up": null, "timed_out": 0, "has_metric": true, "was_paused": false, "finished_at": "2026-12-29T21:42:35.692150673Z", "first_failure": null, "first_failures": 0, "first_max_trials": null, "has_finite_metric": true, "first_failure_quote": null}	\N	\N
\.
COPY public.gate_checks (work_id, due_at) FROM stdin;
\.
COPY public.holdings (pod_uid, task_id, node, gpus, cpu_millis, since, until) FROM stdin;
5bafccca-c63d-486a-88a3-7aad585670e2	1	node-1	0	0	2026-12-29 21:42:19.902167+00	\N
eccca655-3da5-4b8c-bb19-6c8fe70d3052	2	node-1	0	0	2026-12-29 21:42:19.902167+00	\N
b9e1204d-5600-4202-bc36-96eef9b2ff0c	3	node-1	0	0	2026-12-29 21:42:19.909578+00	\N
c32539be-a01f-4ee9-8cfd-0d6736458f5f	8	node-1	0	0	2026-12-29 21:42:20.172533+00	\N
daa0adf6-53c8-496d-ae3e-e9c7d59282bb	7	node-1	0	0	2026-12-29 21:42:20.064389+00	2026-12-29 21:42:26.463431+00
223b5e76-2bb4-43c8-bcf4-0df893614642	4	node-1	0	0	2026-12-29 21:42:19.964716+00	2026-12-29 21:42:27.405839+00
dfd9954a-1fca-49da-80ae-cb3c477db754	6	node-1	0	0	2026-12-29 21:42:20.231225+00	2026-12-29 21:42:27.559209+00
dd7d057a-81c1-4871-826a-da68f69eeed8	6	node-1	0	0	2026-12-29 21:42:20.232593+00	2026-12-29 21:42:27.665051+00
42f2d236-10f0-4129-86d5-8a489907ee7d	5	node-1	0	0	2026-12-29 21:42:20.064389+00	2026-12-29 21:42:28.458102+00
5d76bc6c-c305-48a1-844d-6935b759483e	7	node-2	0	0	2026-12-29 21:42:28.680454+00	2026-12-29 21:42:31.725524+00
27229f10-c43e-49ed-8d35-80c516aa20ed	12	node-1	0	0	2026-12-29 21:42:32.104435+00	2026-12-29 21:42:35.609721+00
2923b77b-d796-4e43-a978-7eab9603d173	11	node-1	0	0	2026-12-29 21:42:32.121057+00	2026-12-29 21:42:35.629161+00
\.
COPY public.idempotency_keys (user_name, key, request_sha256, ids, created_at) FROM stdin;
admin	cc135bf9798d61b9857154492b07c516	\\xefef1f0c56dc26e8bf99119316c0e02b9790af0bec8a04c6024a7f5921fb0c43	{10}	2026-12-29 21:42:32.010759+00
\.
COPY public.installation (id, settings_version) FROM stdin;
2f6e2a314b	1
\.
COPY public.leadership (epoch, holder, expires_at, blindness, is_offered) FROM stdin;
1	9:fb746648a172e036	2026-12-29 21:42:40.747419+00	\N	f
\.
COPY public.log_chunks (id, task_id, attempt, rank, lines, data) FROM stdin;
1	1	1	0	2	\\x18f5d779df8a4207000000066265666f726518f5d779df8b664c0000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
2	4	1	0	2	\\x18f5d779d218d5c4000000066265666f726518f5d779d21927340000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
3	3	1	0	2	\\x18f5d779dba2c3b1000000066265666f726518f5d779dba2f4100000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
4	2	1	0	2	\\x18f5d779dee6d203000000066265666f726518f5d779dee75be30000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
5	7	1	0	1	\\x18f5d779d0d3617f0000000562616420ff
6	5	1	0	2	\\x18f5d779db44fff8000000066265666f726518f5d779db4582230000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
7	6	1	0	1	\\x18f5d77a081d4e5400000004646f6e65
8	6	1	1	1	\\x18f5d77a0bbeee2800000004646f6e65
9	7	2	0	1	\\x18f5d77b0dd2b7b80000000562616420ff
10	11	1	0	1	\\x18f5d77bf96d353d0000001b62657274682d6d657472696373207b226c6f7373223a20302e317d
11	12	1	0	1	\\x18f5d77bf6a71ebc0000002562657274682d6d657472696373207b226c6f7373223a2031303030303030303030302e307d
\.
COPY public.log_cursors (task_id, pod_name, cursor, last_log_at, source, life, holder, version, is_whole, kept_code) FROM stdin;
4	berth-4-1-93074d-0-nxstb	{"done": true, "live": [], "used": {"cpu": {"sum": 0.009, "seconds": 1.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.009, "gpu": null, "memory": 577536, "gpu_memory": null}, "kept_at": 1798580545333188619, "first_at": 1798580545333188619, "sampled_at": 1798580545333188619, "peak_memory": 606208}, "count": 1, "nanos": 1798580546830402924, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-29 21:42:24.42026+00	\N	\N	\N	2	t	\N
7	berth-7-1-9e1afb-0-8bc7q	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798580544404103361, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["bad �"], "is_live_stale": true}	2026-12-29 21:42:24.39891+00	\N	\N	\N	1	t	\N
6	berth-6-1-681e08-0-vf2p6	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798580545332957085, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["done"], "is_live_stale": true}	2026-12-29 21:42:25.326501+00	\N	\N	\N	1	t	\N
6	berth-6-1-681e08-1-wnnlt	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798580545389618172, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["done"], "is_live_stale": true}	2026-12-29 21:42:25.387425+00	\N	\N	\N	1	t	\N
7	berth-7-2-582831-0-lnkrc	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798580549717800015, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["bad �"], "is_live_stale": true}	2026-12-29 21:42:29.717244+00	\N	\N	\N	1	t	\N
3	berth-3-1-65f7d2-0-7pftr	{"done": false, "live": [], "used": {"cpu": {"sum": 0.061154406918000004, "seconds": 7.017861526000001}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.009, "gpu": null, "memory": 598016, "gpu_memory": null}, "kept_at": 1798580551598600114, "first_at": 1798580545580738588, "sampled_at": 1798580551598600114, "peak_memory": 602112}, "count": 1, "nanos": 1798580551598600114, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-29 21:42:24.580285+00	{"uid": "b9e1204d-5600-4202-bc36-96eef9b2ff0c", "name": "berth-3-1-65f7d2-0-7pftr", "rank": 0, "task": 3, "attempt": 1, "namespace": "t8", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	9:b529cde49d0d6053	4	f	\N
11	berth-11-1-4f3976-0-kh8h6	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798580553670025030, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["berth-metrics {\\"loss\\": 0.1}"], "is_live_stale": true}	2026-12-29 21:42:33.670014+00	\N	\N	\N	1	t	\N
12	berth-12-1-debcb0-0-4jmg8	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798580553623856027, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["berth-metrics {\\"loss\\": 10000000000.0}"], "is_live_stale": true}	2026-12-29 21:42:33.623478+00	\N	\N	\N	1	t	\N
1	berth-1-1-56647c-0-cxzgp	{"done": false, "live": [], "used": {"cpu": {"sum": 0.047077464562, "seconds": 7.011424987}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.006, "gpu": null, "memory": 585728, "gpu_memory": null}, "kept_at": 1798580551657494920, "first_at": 1798580545646069933, "sampled_at": 1798580551657494920, "peak_memory": 585728}, "count": 1, "nanos": 1798580551657494920, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-29 21:42:24.645851+00	{"uid": "5bafccca-c63d-486a-88a3-7aad585670e2", "name": "berth-1-1-56647c-0-cxzgp", "rank": 0, "task": 1, "attempt": 1, "namespace": "t8", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	9:b529cde49d0d6053	3	f	\N
5	berth-5-1-f968ab-0-g9gpd	{"done": true, "live": [], "used": {"cpu": {"sum": 0.023054327056000003, "seconds": 3.007761008}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.007, "gpu": null, "memory": 573440, "gpu_memory": null}, "kept_at": 1798580547576851434, "first_at": 1798580545569090426, "sampled_at": 1798580547576851434, "peak_memory": 581632}, "count": 1, "nanos": 1798580548089706485, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-29 21:42:24.574161+00	\N	\N	\N	3	t	\N
2	berth-2-1-3f3ce8-0-7nv7c	{"done": false, "live": [], "used": {"cpu": {"sum": 0.057169009584, "seconds": 7.021126197999999}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.008, "gpu": null, "memory": 610304, "gpu_memory": null}, "kept_at": 1798580551645751499, "first_at": 1798580545624625301, "sampled_at": 1798580551645751499, "peak_memory": 610304}, "count": 1, "nanos": 1798580551645751499, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-29 21:42:24.6351+00	{"uid": "eccca655-3da5-4b8c-bb19-6c8fe70d3052", "name": "berth-2-1-3f3ce8-0-7nv7c", "rank": 0, "task": 2, "attempt": 1, "namespace": "t8", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	9:b529cde49d0d6053	4	f	\N
\.
COPY public.log_followers (name, seen_at, is_blind, silences) FROM stdin;
9:b529cde49d0d6053	2026-12-29 21:42:35.916576+00	f	{}
\.
COPY public.log_readers (task_id, until) FROM stdin;
2	2026-12-29 21:42:40.337434+00
3	2026-12-29 21:42:40.771808+00
4	2026-12-29 21:42:41.281473+00
5	2026-12-29 21:42:42.635639+00
1	2026-12-29 21:42:50.902941+00
\.
COPY public.metrics (task_id, name, step, value, "time", attempt) FROM stdin;
1	loss	1	0.5	\N	1
2	loss	1	0.5	\N	1
4	loss	1	0.5	\N	1
3	loss	1	0.5	\N	1
5	loss	1	0.5	\N	1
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
3	249	1
2	249	1
11	39	1
12	49	1
1	249	1
\.
COPY public.pipelines (id, created_at, user_name, name, steps) FROM stdin;
\.
COPY public.pools (name, spec, version) FROM stdin;
t8	{"name": "t8", "limit": {}, "teams": {"none": {"limit": {"gpus": 1}, "weight": 1.0, "secrets": [], "volumes": {}, "guaranteed": {}}}, "closed": false, "job_ttl": "10m", "secrets": ["absent"], "volumes": {}, "defaults": {"image": "berth.local/python:1"}, "topology": [{"name": "rack", "label": "berth.dev/rack"}], "deadlines": {"node_lost": "2m", "image_pull": "5m", "missing_input": "1h", "partial_start": "5m", "unschedulable": "20s"}, "namespace": "t8", "scheduler": "berth", "tolerations": [], "gpu_resource": "nvidia.com/gpu", "helper_image": "berth.local/busybox:1", "node_selector": {"test/nodes": "real"}, "checkpoint_volume": {"hostPath": {"path": "/checkpoints"}}, "resources_per_gpu": {}}	1
\.
COPY public.previews (id, asked_at, question, answer) FROM stdin;
\.
COPY public.reports (kind, key, report) FROM stdin;
node	node-3	{"name": "node-3", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": [], "state": "Ready", "holders": [], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}, "topology": {}, "quarantined_until": null}
node	fake-t10-0	{"name": "fake-t10-0", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": [], "state": "Ready", "holders": [], "message": null, "capacity": {"gpus": 8, "cpu_millis": 96000, "memory_bytes": 1099511627776}, "topology": {}, "quarantined_until": null}
head	9	{"task": 9, "cause": null, "place": {"position": 1, "no_estimate": "It does not fit the pool's ready nodes, even when they are idle.", "estimated_start": null}}
group	758a8c4d7d89908658d282b9	{"reason": "Resources", "message": "It needs 99 GPUs; 8 of 8 are free."}
queue	t8	[9]
node	node-1	{"name": "node-1", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": ["t8"], "state": "Ready", "holders": [{"gpus": 0, "pods": 1, "pool": "t8", "team": "vision", "user": "researcher", "task_id": 1}, {"gpus": 0, "pods": 1, "pool": "t8", "team": "vision", "user": "researcher", "task_id": 2}, {"gpus": 0, "pods": 1, "pool": "t8", "team": "vision", "user": "researcher", "task_id": 3}, {"gpus": 0, "pods": 1, "pool": "t8", "team": "vision", "user": "researcher", "task_id": 8}], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}, "topology": {"rack": "rack-1"}, "quarantined_until": null}
pool	t8	{"shapes": [{"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}], "status": {"free": {"gpus": 8, "cpu_millis": 4000, "memory_bytes": 50547073024}, "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "nodes": 2, "teams": {"vision": {"used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "waiting": 1}}, "healthy": true, "running": 4, "waiting": 1, "capacity": {"gpus": 8, "cpu_millis": 4000, "memory_bytes": 50547073024}, "problems": [], "unplaced": 0, "ready_nodes": 2, "largest_node_gpus": 4}, "version": 1}
node	node-2	{"name": "node-2", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": ["t8"], "state": "Ready", "holders": [], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25273536512}, "topology": {"rack": "rack-2"}, "quarantined_until": null}
\.
COPY public.samples (task_id, rank, "time", cpu, memory, gpu, gpu_memory) FROM stdin;
4	0	2026-12-29 21:42:25.333189+00	0.009	577536	\N	\N
2	0	2026-12-29 21:42:25.624625+00	0.009	577536	\N	\N
5	0	2026-12-29 21:42:25.56909+00	0.009	569344	\N	\N
3	0	2026-12-29 21:42:25.580739+00	0.009	573440	\N	\N
1	0	2026-12-29 21:42:25.64607+00	0.009	577536	\N	\N
3	0	2026-12-29 21:42:27.587085+00	0.008	593920	\N	\N
2	0	2026-12-29 21:42:27.639632+00	0.008	602112	\N	\N
5	0	2026-12-29 21:42:27.576851+00	0.007	573440	\N	\N
3	0	2026-12-29 21:42:31.5986+00	0.009	598016	\N	\N
2	0	2026-12-29 21:42:31.645751+00	0.008	610304	\N	\N
1	0	2026-12-29 21:42:27.654985+00	0.007	577536	\N	\N
1	0	2026-12-29 21:42:31.657495+00	0.006	585728	\N	\N
\.
COPY public.seals (task_id) FROM stdin;
\.
COPY public.sessions (sha256, token_id, user_name, identity, created_at, expires_at) FROM stdin;
\.
COPY public.tasks (id, created_at, user_name, team, pool, labels, checkpoint_of, spec, wish, generation, observed_generation, state, status, attention, trial, gate, inputs, folder) FROM stdin;
9	2026-12-29 21:42:19.811472+00	researcher	vision	t8	\N	\N	{"run": "x", "name": "x", "pool": "t8", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 99, "resources": {"gpus": 1}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Queued	\N	f	\N	\N	\N	\N
4	2026-12-29 21:42:19.653361+00	researcher	vision	t8	\N	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t8", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	pause	2	2	Paused	{"runs": 1, "avoid": [], "phase": {"Paused": {"cause": {"reason": "Suspended", "message": "The task is paused and holds nothing."}}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-4-1-93074d", "namespace": "t8"}, "ranks": [{"uid": "223b5e76-2bb4-43c8-bcf4-0df893614642", "exit": {"at": "2026-12-29T21:42:26.772203653Z", "code": 143, "ending": "Signalled"}, "lost": false, "name": "berth-4-1-93074d-0-nxstb", "node": "node-1", "deleted": true, "over_at": "2026-12-29T21:42:27.405838862Z", "bound_at": "2026-12-29T21:42:19.964716494Z", "disruption": null, "started_at": "2026-12-29T21:42:24Z", "finished_at": "2026-12-29T21:42:26Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 311921556216726653, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 1625, "started_at": "2026-12-29T21:42:24Z", "transitions": ["2026-12-29T21:42:19.81658058Z", "2026-12-29T21:42:27.405838862Z", "2026-12-29T21:42:26.625788595Z", "2026-12-29T21:42:27.405838862Z", null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
8	2026-12-29 21:42:19.77843+00	researcher	vision	t8	\N	\N	{"run": "x", "name": "x", "pool": "t8", "team": "vision", "image": "berth.local/python:1", "secrets": {"KEY": "absent/key"}, "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Starting	{"avoid": [], "phase": {"Launching": {"since": "2026-12-29T21:42:20.014362877Z", "progress": {"reason": "MissingInput", "message": "Rank 0 on node-1 lacks something that it needs: secret \\"absent\\" not found."}, "obstacles": [["MissingInput", "2026-12-29T21:42:25.73968837Z"]]}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-8-1-aa0839", "namespace": "t8"}, "ranks": [{"uid": "c32539be-a01f-4ee9-8cfd-0d6736458f5f", "exit": null, "lost": false, "name": "berth-8-1-aa0839-0-dhhgz", "node": "node-1", "deleted": false, "over_at": null, "bound_at": "2026-12-29T21:42:20.172533278Z", "disruption": null, "started_at": null, "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 311921556216726653, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": null, "transitions": ["2026-12-29T21:42:19.931113304Z", "2026-12-29T21:42:19.825119912Z", null, null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
2	2026-12-29 21:42:19.584963+00	researcher	vision	t8	\N	\N	{"run": "trap '' TERM; echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "trap", "pool": "t8", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "1h", "max_restarts": 0}	pause	2	2	Pausing	{"avoid": [], "phase": {"Stopping": {"stop": {"Paused": {"reason": "Suspended", "message": "The task is paused and holds nothing."}}, "since": "2026-12-29T21:42:25.733522017Z"}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-2-1-3f3ce8", "namespace": "t8"}, "ranks": [{"uid": "eccca655-3da5-4b8c-bb19-6c8fe70d3052", "exit": null, "lost": false, "name": "berth-2-1-3f3ce8-0-7nv7c", "node": "node-1", "deleted": true, "over_at": null, "bound_at": "2026-12-29T21:42:19.902167276Z", "disruption": null, "started_at": "2026-12-29T21:42:24Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 311921556216726653, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "1h"}, "ran_millis": 733, "started_at": "2026-12-29T21:42:24Z", "transitions": ["2026-12-29T21:42:19.659673007Z", "2026-12-29T21:42:19.602270159Z", "2026-12-29T21:42:25.733522017Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
6	2026-12-29 21:42:19.725106+00	researcher	vision	t8	\N	\N	{"run": ["echo", "done"], "name": "echo", "pool": "t8", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 2, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-29T21:42:27.665050959Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-6-1-681e08", "namespace": "t8"}, "ranks": [{"uid": "dd7d057a-81c1-4871-826a-da68f69eeed8", "exit": {"at": "2026-12-29T21:42:25.326733675Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-6-1-681e08-0-vf2p6", "node": "node-1", "deleted": false, "over_at": "2026-12-29T21:42:27.665050959Z", "bound_at": "2026-12-29T21:42:20.232592958Z", "disruption": null, "started_at": "2026-12-29T21:42:25Z", "finished_at": "2026-12-29T21:42:25Z", "sidecar_failure": null}, {"uid": "dfd9954a-1fca-49da-80ae-cb3c477db754", "exit": {"at": "2026-12-29T21:42:25.388061272Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-6-1-681e08-1-wnnlt", "node": "node-1", "deleted": false, "over_at": "2026-12-29T21:42:27.559208901Z", "bound_at": "2026-12-29T21:42:20.231224652Z", "disruption": null, "started_at": "2026-12-29T21:42:25Z", "finished_at": "2026-12-29T21:42:25Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": null}, "attempt": 1, "job_ttl": "10m", "template": 311921556216726653, "placement": {"nodes": ["node-1", "node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-29T21:42:25Z", "transitions": ["2026-12-29T21:42:19.902167276Z", "2026-12-29T21:42:27.665050959Z", null, null, "2026-12-29T21:42:27.665050959Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
5	2026-12-29 21:42:19.682386+00	researcher	vision	t8	\N	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t8", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	cancel	2	2	Cancelled	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-29T21:42:28.458101885Z", "cause": {"reason": "Cancelled", "message": "The task was cancelled."}, "state": "Cancelled", "exit_code": null}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-5-1-f968ab", "namespace": "t8"}, "ranks": [{"uid": "42f2d236-10f0-4129-86d5-8a489907ee7d", "exit": {"at": "2026-12-29T21:42:28.037440659Z", "code": 143, "ending": "Signalled"}, "lost": false, "name": "berth-5-1-f968ab-0-g9gpd", "node": "node-1", "deleted": true, "over_at": "2026-12-29T21:42:28.458101885Z", "bound_at": "2026-12-29T21:42:20.064388572Z", "disruption": null, "started_at": "2026-12-29T21:42:24Z", "finished_at": "2026-12-29T21:42:28Z", "sidecar_failure": null}], "closed": {"reason": "Cancelled", "cleanup": null}, "attempt": 1, "job_ttl": "10m", "template": 311921556216726653, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 2963, "started_at": "2026-12-29T21:42:24Z", "transitions": ["2026-12-29T21:42:19.909578122Z", "2026-12-29T21:42:28.458101885Z", "2026-12-29T21:42:27.963375607Z", null, "2026-12-29T21:42:28.458101885Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
11	2026-12-29 21:42:32.013721+00	admin	default	t8	\N	\N	{"run": ["sh", "train.sh"], "name": "train.sh-1", "pool": "t8", "team": "default", "image": "berth.local/python:1", "workdir": "sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-29T21:42:35.629161309Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-11-1-4f3976", "namespace": "t8"}, "ranks": [{"uid": "2923b77b-d796-4e43-a978-7eab9603d173", "exit": {"at": "2026-12-29T21:42:33.669282147Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-11-1-4f3976-0-kh8h6", "node": "node-1", "deleted": false, "over_at": "2026-12-29T21:42:35.629161309Z", "bound_at": "2026-12-29T21:42:32.121056569Z", "disruption": null, "started_at": "2026-12-29T21:42:33Z", "finished_at": "2026-12-29T21:42:33Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": "Expire"}, "attempt": 1, "job_ttl": "10m", "template": 311921556216726653, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-29T21:42:33Z", "transitions": ["2026-12-29T21:42:32.048071452Z", "2026-12-29T21:42:35.629161309Z", null, null, "2026-12-29T21:42:35.629161309Z"], "blocked_tries": 0, "was_preempted": false}	t	{"experiment":10,"hparams":{"lr":0.1},"metric":"loss","pick":"last","time_metric":null}	\N	\N	\N
1	2026-12-29 21:42:19.560104+00	researcher	vision	t8	{"project": "demo"}	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t8", "team": "vision", "image": "berth.local/python:1", "labels": {"project": "demo"}, "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Running	{"avoid": [], "phase": {"Running": {"since": "2026-12-29T21:42:25Z", "worry": null}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-1-1-56647c", "namespace": "t8"}, "ranks": [{"uid": "5bafccca-c63d-486a-88a3-7aad585670e2", "exit": null, "lost": false, "name": "berth-1-1-56647c-0-cxzgp", "node": "node-1", "deleted": false, "over_at": null, "bound_at": "2026-12-29T21:42:19.902167276Z", "disruption": null, "started_at": "2026-12-29T21:42:24Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 311921556216726653, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-29T21:42:24Z", "transitions": ["2026-12-29T21:42:19.617404679Z", "2026-12-29T21:42:19.576477835Z", "2026-12-29T21:42:25.061952155Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
3	2026-12-29 21:42:19.619195+00	researcher	vision	t8	\N	\N	{"run": "trap '' TERM; echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "trap", "pool": "t8", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "1h", "max_restarts": 0}	cancel	2	2	Stopping	{"avoid": [], "phase": {"Stopping": {"stop": "Cancelled", "since": "2026-12-29T21:42:26.133173276Z"}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-3-1-65f7d2", "namespace": "t8"}, "ranks": [{"uid": "b9e1204d-5600-4202-bc36-96eef9b2ff0c", "exit": null, "lost": false, "name": "berth-3-1-65f7d2-0-7pftr", "node": "node-1", "deleted": true, "over_at": null, "bound_at": "2026-12-29T21:42:19.909578122Z", "disruption": null, "started_at": "2026-12-29T21:42:24Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 311921556216726653, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "1h"}, "ran_millis": 1133, "started_at": "2026-12-29T21:42:24Z", "transitions": ["2026-12-29T21:42:19.741644685Z", "2026-12-29T21:42:19.646589965Z", "2026-12-29T21:42:26.133173276Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
12	2026-12-29 21:42:32.013721+00	admin	default	t8	\N	\N	{"run": ["sh", "train.sh"], "name": "train.sh-2", "pool": "t8", "team": "default", "image": "berth.local/python:1", "workdir": "sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-29T21:42:35.609721237Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-12-1-debcb0", "namespace": "t8"}, "ranks": [{"uid": "27229f10-c43e-49ed-8d35-80c516aa20ed", "exit": {"at": "2026-12-29T21:42:33.623125136Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-12-1-debcb0-0-4jmg8", "node": "node-1", "deleted": false, "over_at": "2026-12-29T21:42:35.609721237Z", "bound_at": "2026-12-29T21:42:32.104434701Z", "disruption": null, "started_at": "2026-12-29T21:42:33Z", "finished_at": "2026-12-29T21:42:33Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": "Expire"}, "attempt": 1, "job_ttl": "10m", "template": 311921556216726653, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-29T21:42:33Z", "transitions": ["2026-12-29T21:42:32.043034908Z", "2026-12-29T21:42:35.609721237Z", null, null, "2026-12-29T21:42:35.609721237Z"], "blocked_tries": 0, "was_preempted": false}	t	{"experiment":10,"hparams":{"lr":10000000000.0},"metric":"loss","pick":"last","time_metric":null}	\N	\N	\N
7	2026-12-29 21:42:19.750515+00	researcher	vision	t8	\N	\N	{"run": "printf 'bad \\\\377'; exit 3", "name": "printf", "pool": "t8", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 1}	run	1	1	Failed	{"runs": 2, "avoid": ["node-1", "node-2"], "phase": {"Finished": {"at": "2026-12-29T21:42:31.725523502Z", "cause": {"reason": "NonZeroExit", "message": "Rank 0 on node-2 exited with code 3.\\nIts last lines:\\nbad �"}, "state": "Failed", "exit_code": 3}}, "had_job": true, "restarts": 1, "setbacks": 1, "allocation": {"job": {"name": "berth-7-2-582831", "namespace": "t8"}, "ranks": [{"uid": "5d76bc6c-c305-48a1-844d-6935b759483e", "exit": {"at": "2026-12-29T21:42:29.716822342Z", "code": 3, "ending": "Exited"}, "lost": false, "name": "berth-7-2-582831-0-lnkrc", "node": "node-2", "deleted": false, "over_at": "2026-12-29T21:42:31.725523502Z", "bound_at": "2026-12-29T21:42:28.680453754Z", "disruption": null, "started_at": "2026-12-29T21:42:29Z", "finished_at": "2026-12-29T21:42:29Z", "sidecar_failure": null}], "closed": {"reason": "NonZeroExit", "cleanup": null}, "attempt": 2, "job_ttl": "10m", "template": 311921556216726653, "placement": {"nodes": ["node-2"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-29T21:42:24Z", "transitions": ["2026-12-29T21:42:19.829647973Z", "2026-12-29T21:42:31.725523502Z", null, null, "2026-12-29T21:42:31.725523502Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
\.
COPY public.tokens (id, user_name, sha256, created_at, expires_at, configured) FROM stdin;
1	admin	\\x901d2530ff01176e7fc4a669cc3f8e59f3f8488c24fc2a202b68dec87a299ed1	2026-12-29 21:42:16.508899+00	\N	t
2	researcher	\\x677bf705a5fd28d2e6e5c560434aabe5c36704f1f905b37b7e3809402e6c099d	2026-12-29 21:42:19.529596+00	\N	f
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
1	http://127.0.0.1:9/hook	\\x33de209f5f90a0b4d54857e0aea65275d29ed022b3f7e6f820d33125113ce851	json	{node.quarantined}	2026-12-29 21:42:36.212279+00	\N	\N
\.
COPY public.workdir_parts (workdir_id, part, data) FROM stdin;
sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6	0	\\x1f8b08000000000004ffed923f0bc23010c5f3514270b55c6cfe80a320747090e25828b50452500b499cc4ef6e8274b07b44e91d811792907bfcde15247f412c2d258992d65cdf671aca7223b80248f70ab82432bf3542ee3e748ed26fb4fac51ec175c3adf036a73788a58448b9c61dcc1520cd86fec85f0b1edfe53435fdbdf0fc4d6f477a362ed8f5d50437f49eb247c32ea3f70ddbd2d56e5f9faab63ab687fac92666a8480009200124f0f7045eda25d5ef000a0000
\.
COPY public.workdirs (id, size, uploaded_at, user_name) FROM stdin;
sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6	184	2026-12-29 21:42:32.00015+00	admin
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
