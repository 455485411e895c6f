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
    secret text DEFAULT ((gen_random_uuid())::text || (gen_random_uuid())::text) NOT NULL,
    private_without_team boolean DEFAULT false NOT NULL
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
1	initial	2026-12-31 18:50:07.358969+00	t	\\x87834f1e20c09dfa191314fcee2ac8627d2001c1bb0f9191f5a68b7fbb6fe46db2ed116ebdff3ce89b1193cf70087b40	64464397
2	experiments	2026-12-31 18:50:07.358969+00	t	\\xfb3fa134526315d0f96ca39fe63e0caf0420dbcb10df9b8c66eecc3c13134f7bac1ff745b08710906bfee16d12ea92ec	18650375
3	operations	2026-12-31 18:50:07.358969+00	t	\\xd6e26470a009d0c750560dc14f653c6fe59a9e5414b57d7231c69d5eeb25a093dc94d1cc8270ffce07f62b33817ccdbb	14603334
4	dashboard	2026-12-31 18:50:07.358969+00	t	\\x552d438213b0d0d3000541b48b8d5bbb2a905473e7f0c954f601a9025bd033791c01c829ccc776193a44a6e2edce76d0	21092698
5	arrivals	2026-12-31 18:50:07.358969+00	t	\\x40859f3c91f3f85b87cac92add9d25acb64055484efe2898b93103882e30a393c01587f5deaaf516e8e43c1c11b6b569	6500836
6	owners	2026-12-31 18:50:07.358969+00	t	\\xa424cf3b6cb7f066de6c0e61df4114adca815cf1193e74476822cf4d749767bffe0e8720b01d92a72ae7f3cc3c0fb29d	10036905
7	agent	2026-12-31 18:50:07.358969+00	t	\\x38841d10dfc6f0f0b84506d72c3e0e4eea6c4df789b6d286a3bfdc17b35390983f2b5ff663ff1cb0fd7971a316a3ead4	10756564
8	results	2026-12-31 18:50:07.358969+00	t	\\xa890abeca4558bca478ae425448e0559c01225f604e477ff9090e805a740bceb7b261a12bd5c14bd247d7a93d2190558	9319755
9	workflows	2026-12-31 18:50:07.358969+00	t	\\xeba9e89563bd86d5ae71191e13c4c7ed1fad8de7c35df91704e07b3637d17f41e82b5c49df9786526452b3c02cf173a6	12156089
10	launch	2026-12-31 18:50:07.358969+00	t	\\x50a15f193a45ba526d587e9bf4663b5044b9583b5c6bac986d01bc0444262f41fc4d238707f793994c947dbd5eb47d8d	9029081
11	sharing	2026-12-31 18:50:07.358969+00	t	\\xa90ebe152a6e9e32067bb83f0ede3018060c03cf9398f99334b25bcc68f6fcd3d10558d9b60c042cf75f9cf9a7b864d3	15448645
12	self service	2026-12-31 18:50:07.358969+00	t	\\x7ced1b4b7c0a95b6c738492b92ada54b1840c9ddb47bf388cfaeb26afe704af82c3fdb42573618c3dac099fb0d9c8277	39959020
\.
COPY public.allocations (id, task_id, attempt, pool, state, nodes, view) FROM stdin;
11	8	1	t12	Pulling	{node-1}	{"id": 0, "pods": [{"name": "berth-8-1-eaf341-0-8x5q8", "node": "node-1", "rank": 0, "role": "main", "state": "Pulling", "reason": null, "exit_code": null, "started_at": null, "finished_at": null, "last_log_at": null}], "state": "Pulling", "reason": "Pulling", "attempt": 1, "task_id": 0, "job_name": "berth-8-1-eaf341", "namespace": "t12"}
1	1	1	t12	Running	{node-1}	{"id": 0, "pods": [{"name": "berth-1-1-be9ca7-0-hcr9c", "node": "node-1", "rank": 0, "role": "main", "state": "Running", "reason": null, "exit_code": null, "started_at": "2026-12-31T18:50:16Z", "finished_at": null, "last_log_at": null}], "state": "Running", "reason": "Running", "attempt": 1, "task_id": 0, "job_name": "berth-1-1-be9ca7", "namespace": "t12"}
10	7	1	t12	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-7-1-31bd70-0-5z22p", "node": "node-1", "rank": 0, "role": "main", "state": "Failed", "reason": "NonZeroExit", "exit_code": 3, "started_at": "2026-12-31T18:50:16Z", "finished_at": "2026-12-31T18:50:18.111994099Z", "last_log_at": null}], "state": "Terminated", "reason": "NonZeroExit", "attempt": 1, "task_id": 0, "job_name": "berth-7-1-31bd70", "namespace": "t12"}
2	2	1	t12	Terminating	{node-1}	{"id": 0, "pods": [{"name": "berth-2-1-a4b1eb-0-zvbwj", "node": "node-1", "rank": 0, "role": "main", "state": "Terminating", "reason": null, "exit_code": null, "started_at": "2026-12-31T18:50:15Z", "finished_at": null, "last_log_at": null}], "state": "Terminating", "reason": "PodsTerminating", "attempt": 1, "task_id": 0, "job_name": "berth-2-1-a4b1eb", "namespace": "t12"}
3	3	1	t12	Terminating	{node-1}	{"id": 0, "pods": [{"name": "berth-3-1-848060-0-qffvn", "node": "node-1", "rank": 0, "role": "main", "state": "Terminating", "reason": null, "exit_code": null, "started_at": "2026-12-31T18:50:16Z", "finished_at": null, "last_log_at": null}], "state": "Terminating", "reason": "Cancelled", "attempt": 1, "task_id": 0, "job_name": "berth-3-1-848060", "namespace": "t12"}
9	6	1	t12	Terminated	{node-1,node-1}	{"id": 0, "pods": [{"name": "berth-6-1-6d67c1-0-wshdh", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-31T18:50:17Z", "finished_at": "2026-12-31T18:50:19.28877322Z", "last_log_at": null}, {"name": "berth-6-1-6d67c1-1-9z6zm", "node": "node-1", "rank": 1, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-31T18:50:17Z", "finished_at": "2026-12-31T18:50:19.245190409Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-6-1-6d67c1", "namespace": "t12"}
4	4	1	t12	Suspended	{node-1}	{"id": 0, "pods": [{"name": "berth-4-1-b1f27b-0-rqdzs", "node": "node-1", "rank": 0, "role": "main", "state": "Stopped", "reason": "Stopped", "exit_code": 143, "started_at": "2026-12-31T18:50:16Z", "finished_at": "2026-12-31T18:50:20.043803203Z", "last_log_at": null}], "state": "Suspended", "reason": "Suspended", "attempt": 1, "task_id": 0, "job_name": "berth-4-1-b1f27b", "namespace": "t12"}
8	5	1	t12	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-5-1-e599fb-0-fvmg5", "node": "node-1", "rank": 0, "role": "main", "state": "Stopped", "reason": "Stopped", "exit_code": 143, "started_at": "2026-12-31T18:50:15Z", "finished_at": "2026-12-31T18:50:21.613104478Z", "last_log_at": null}], "state": "Terminated", "reason": "Cancelled", "attempt": 1, "task_id": 0, "job_name": "berth-5-1-e599fb", "namespace": "t12"}
43	7	2	t12	Terminated	{node-2}	{"id": 0, "pods": [{"name": "berth-7-2-9eb3f5-0-7jkz7", "node": "node-2", "rank": 0, "role": "main", "state": "Failed", "reason": "NonZeroExit", "exit_code": 3, "started_at": "2026-12-31T18:50:22Z", "finished_at": "2026-12-31T18:50:24.381756308Z", "last_log_at": null}], "state": "Terminated", "reason": "NonZeroExit", "attempt": 2, "task_id": 0, "job_name": "berth-7-2-9eb3f5", "namespace": "t12"}
51	11	1	t12	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-11-1-780307-0-p44tt", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-31T18:50:27Z", "finished_at": "2026-12-31T18:50:29.082055172Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-11-1-780307", "namespace": "t12"}
52	12	1	t12	Terminated	{node-1}	{"id": 0, "pods": [{"name": "berth-12-1-de5485-0-g9q9p", "node": "node-1", "rank": 0, "role": "main", "state": "Succeeded", "reason": "Completed", "exit_code": 0, "started_at": "2026-12-31T18:50:27Z", "finished_at": "2026-12-31T18:50:29.112631844Z", "last_log_at": null}], "state": "Terminated", "reason": "Completed", "attempt": 1, "task_id": 0, "job_name": "berth-12-1-de5485", "namespace": "t12"}
\.
COPY public.approvals (code, user_name, token_id, expires_at) FROM stdin;
\.
COPY public.arrivals (task_id) FROM stdin;
\.
COPY public.audit (id, "time", user_name, action, target, detail, outcome) FROM stdin;
1	2026-12-31 18:50:09.729767+00	admin	pool.put	t12	new	done
2	2026-12-31 18:50:09.908688+00	admin	user.put	researcher	{"role":null,"teams":["vision"]}	done
3	2026-12-31 18:50:10.038365+00	admin	token.create	researcher	never expires	done
4	2026-12-31 18:50:29.648791+00	admin	webhook.create	http://127.0.0.1:9		done
\.
COPY public.cleared (work_id, generation) FROM stdin;
\.
COPY public.deliveries (id, webhook_id, notice, created_at, failures, due_at) FROM stdin;
\.
COPY public.doomed_folders (task_id, submission, name, pool, team, namespace, node, due_at, last_error) FROM stdin;
\.
COPY public.events (id, task_id, "time", attempt, state, reason, message) FROM stdin;
1	1	2026-12-31 18:50:10.195153+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
2	2	2026-12-31 18:50:10.259915+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
3	3	2026-12-31 18:50:10.328381+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
4	4	2026-12-31 18:50:10.440279+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
5	1	2026-12-31 18:50:10.998148+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
6	2	2026-12-31 18:50:10.998148+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
7	3	2026-12-31 18:50:10.998148+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
8	5	2026-12-31 18:50:11.158695+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
9	6	2026-12-31 18:50:11.158695+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
10	7	2026-12-31 18:50:11.158695+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
11	8	2026-12-31 18:50:11.201528+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
12	4	2026-12-31 18:50:11.236404+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
13	7	2026-12-31 18:50:11.499182+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
14	1	2026-12-31 18:50:12.096556+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
15	2	2026-12-31 18:50:12.096556+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
16	4	2026-12-31 18:50:12.096556+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
17	5	2026-12-31 18:50:12.096556+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
18	3	2026-12-31 18:50:12.123506+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
19	7	2026-12-31 18:50:12.123506+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
20	8	2026-12-31 18:50:12.228102+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
21	6	2026-12-31 18:50:12.314349+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
22	5	2026-12-31 18:50:12.463396+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
23	8	2026-12-31 18:50:12.575794+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
24	6	2026-12-31 18:50:12.821786+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
25	7	2026-12-31 18:50:16.868716+00	1	Stopping	NonZeroExit	Rank 0 on node-1 exited with code 3.
26	3	2026-12-31 18:50:16.99469+00	1	Running	Running	Every rank has started.
27	5	2026-12-31 18:50:17.173029+00	1	Running	Running	Every rank has started.
28	1	2026-12-31 18:50:17.333642+00	1	Running	Running	Every rank has started.
29	4	2026-12-31 18:50:17.482042+00	1	Running	Running	Every rank has started.
30	2	2026-12-31 18:50:17.541606+00	1	Running	Running	Every rank has started.
31	6	2026-12-31 18:50:17.969153+00	1	Stopping	Completed	Every rank exited with code 0.
32	7	2026-12-31 18:50:18.111994+00	1	Queued	NonZeroExit	Rank 0 on node-1 exited with code 3. It is tried again at 2026-12-31T18:50:20Z.\nIts last lines:\nbad �
33	2	2026-12-31 18:50:18.219735+00	1	Pausing	PodsTerminating	The task's pods have up to 1h to end.
34	3	2026-12-31 18:50:18.682174+00	1	Stopping	Cancelled	The task is cancelled, and its pods are ending.
35	4	2026-12-31 18:50:19.221216+00	1	Pausing	PodsTerminating	The task's pods have up to 30s to end.
36	6	2026-12-31 18:50:19.288773+00	1	Succeeded	Completed	Every rank exited with code 0.
37	4	2026-12-31 18:50:20.043803+00	1	Paused	Suspended	The task is paused and holds nothing.
38	7	2026-12-31 18:50:20.120461+00	2	Starting	CreatingPods	Kubernetes is making the task's pods.
39	7	2026-12-31 18:50:20.374678+00	2	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
40	7	2026-12-31 18:50:20.487529+00	2	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
41	5	2026-12-31 18:50:20.630738+00	1	Stopping	Cancelled	The task is cancelled, and its pods are ending.
42	5	2026-12-31 18:50:21.613104+00	1	Cancelled	Cancelled	The task was cancelled.
43	7	2026-12-31 18:50:23.294581+00	2	Stopping	NonZeroExit	Rank 0 on node-2 exited with code 3.
44	7	2026-12-31 18:50:24.381756+00	2	Failed	NonZeroExit	Rank 0 on node-2 exited with code 3.\nIts last lines:\nbad �
45	11	2026-12-31 18:50:24.744779+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
46	12	2026-12-31 18:50:24.744779+00	1	Starting	CreatingPods	Kubernetes is making the task's pods.
47	11	2026-12-31 18:50:24.770902+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
48	12	2026-12-31 18:50:24.776543+00	1	Starting	Scheduling	Kubernetes is binding the task's pods to nodes.
49	12	2026-12-31 18:50:24.8162+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
50	11	2026-12-31 18:50:24.817188+00	1	Starting	Pulling	Fetching the image and starting the task's containers.\nThe image is berth.local/python:1.
51	12	2026-12-31 18:50:28.016867+00	1	Stopping	Completed	Every rank exited with code 0.
52	11	2026-12-31 18:50:28.03226+00	1	Stopping	Completed	Every rank exited with code 0.
53	11	2026-12-31 18:50:29.082055+00	1	Succeeded	Completed	Every rank exited with code 0.
54	12	2026-12-31 18:50:29.112632+00	1	Succeeded	Completed	Every rank exited with code 0.
\.
COPY public.experiments (id, created_at, user_name, pool, spec, checkpoint_of, wish, generation, observed_generation, state, progress, gate, inputs, pruned_generation) FROM stdin;
10	2026-12-31 18:50:24.732237+00	admin	t12	{"name":"train.sh","image":"berth.local/python:1","run":["sh","train.sh"],"workdir":"sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6","replicas":1,"resources":{"gpus":0},"pool":"t12","team":"default","priority":50,"preemptible":true,"grace_period":"30s","max_restarts":0,"hyperparameters":{"lr":{"type":"categorical","vals":[0.1,10000000000.0]}},"searcher":{"name":"grid","metric":"loss","smaller_is_better":true,"max_trials":2,"max_concurrent_trials":16,"seed":3120320756}}	\N	run	1	1	Succeeded	{"cause": {"reason": "Completed", "message": "2 of 2 trials ended, 0 failed."}, "retry": {"left": 0, "last_number": 0, "takes_cancelled": false}, "state": "Succeeded", "counts": {"total": 2, "failed": 0, "paused": 0, "queued": 0, "created": 2, "running": 0, "cancelled": 0, "succeeded": 2, "stopped_early": 0}, "given_up": null, "timed_out": 0, "has_metric": true, "was_paused": false, "finished_at": "2026-12-31T18:50:29.139623518Z", "first_failure": null, "first_failures": 0, "first_max_trials": null, "has_finite_metric": true, "first_failure_quote": null}	\N	\N	0
\.
COPY public.gate_checks (work_id, due_at) FROM stdin;
\.
COPY public.gpu_uses (pod_uid, percent) FROM stdin;
\.
COPY public.holdings (pod_uid, task_id, node, gpus, cpu_millis, since, until, memory_bytes) FROM stdin;
d58c2faa-2cb1-4352-9fe0-12ca507e8522	2	node-1	0	0	2026-12-31 18:50:12.096556+00	\N	0
f74d3c80-e30d-4dec-9fb5-7513a3756f0f	1	node-1	0	0	2026-12-31 18:50:12.096556+00	\N	0
928f5406-4a26-4c7c-91dc-4103bc783687	3	node-1	0	0	2026-12-31 18:50:12.123506+00	\N	0
48dd1cb1-50a3-43a5-97d1-d1cd78ec1c69	8	node-1	0	0	2026-12-31 18:50:12.575794+00	\N	0
06d03249-e899-4abf-81fd-2d71f249c039	7	node-1	0	0	2026-12-31 18:50:12.123506+00	2026-12-31 18:50:18.111994+00	0
03f98dac-a049-4c7d-97b9-e752c17024d3	6	node-1	0	0	2026-12-31 18:50:12.821786+00	2026-12-31 18:50:19.288773+00	0
74e61171-d914-4971-8f7d-35268cf1d3ab	6	node-1	0	0	2026-12-31 18:50:12.730083+00	2026-12-31 18:50:19.24519+00	0
9200bbda-1df2-4edc-9337-ff42d156983d	4	node-1	0	0	2026-12-31 18:50:12.096556+00	2026-12-31 18:50:20.043803+00	0
443bfb34-069c-43ef-b1c9-76248b45addc	5	node-1	0	0	2026-12-31 18:50:12.463396+00	2026-12-31 18:50:21.613104+00	0
49707e14-c710-43aa-850a-f47e9ec814d1	7	node-2	0	0	2026-12-31 18:50:20.487529+00	2026-12-31 18:50:24.381756+00	0
9d8f1e45-8ff5-4bc4-a5b9-1cb4467e81fa	11	node-1	0	0	2026-12-31 18:50:24.817188+00	2026-12-31 18:50:29.082055+00	0
d807c0ce-813e-4fe8-bb12-1ec6c89d9f30	12	node-1	0	0	2026-12-31 18:50:24.8162+00	2026-12-31 18:50:29.112632+00	0
\.
COPY public.idempotency_keys (user_name, key, request_sha256, ids, created_at) FROM stdin;
admin	95fa51c0aa006b04139248f9ed748dce	\\xeb8d5a2ce64f3a6dccef60442156cc8b37d67ef06127fd47e9bc740886039b17	{10}	2026-12-31 18:50:24.732237+00
\.
COPY public.installation (id, settings_version, secret, private_without_team) FROM stdin;
2877de0f15	1	ce64ce52-8463-4a9b-bb62-12b898798a12dbb99a5c-2e6e-4d2e-b315-0a4cf75043eb	t
\.
COPY public.leadership (epoch, holder, expires_at, blindness, is_offered) FROM stdin;
1	12:84c4669999cec83d	2026-12-31 18:50:35.574403+00	\N	f
\.
COPY public.log_chunks (id, task_id, attempt, rank, lines, data) FROM stdin;
1	7	1	0	1	\\x18f66b3e351d172e0000000562616420ff
2	3	1	0	2	\\x18f66b3e2f987a92000000066265666f726518f66b3e2fa2e3cd0000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
3	5	1	0	2	\\x18f66b3e248148b7000000066265666f726518f66b3e248182a70000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
4	1	1	0	2	\\x18f66b3e36758c54000000066265666f726518f66b3e36991b2e0000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
5	4	1	0	2	\\x18f66b3e32987bb7000000066265666f726518f66b3e329969240000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
6	2	1	0	2	\\x18f66b3e3274fb4d000000066265666f726518f66b3e3275849e0000001b62657274682d6d657472696373207b226c6f7373223a20302e357d
7	6	1	1	1	\\x18f66b3e6e78400900000004646f6e65
8	6	1	0	1	\\x18f66b3e6c02f0c400000004646f6e65
9	7	2	0	1	\\x18f66b3faf9c6ed40000000562616420ff
10	12	1	0	1	\\x18f66b40c6ef9de80000002562657274682d6d657472696373207b226c6f7373223a2031303030303030303030302e307d
11	11	1	0	1	\\x18f66b40c73583630000001b62657274682d6d657472696373207b226c6f7373223a20302e317d
\.
COPY public.log_cursors (task_id, pod_name, cursor, last_log_at, source, life, holder, version, is_whole, kept_code, save_stored_at) FROM stdin;
7	berth-7-1-31bd70-0-5z22p	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798743016104350062, "saves": {"last": null, "before": null}, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["bad �"], "is_live_stale": true}	2026-12-31 18:50:16.104335+00	\N	\N	\N	1	t	\N	\N
2	berth-2-1-a4b1eb-0-zvbwj	{"done": false, "live": [], "used": {"cpu": {"sum": 0.05633237329600001, "seconds": 7.041546662}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.008, "gpu": null, "memory": 618496, "gpu_memory": null}, "kept_at": 1798743023082922742, "first_at": 1798743017041376080, "sampled_at": 1798743023082922742, "peak_memory": 618496}, "count": 1, "nanos": 1798743023082922742, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 18:50:16.059799+00	{"uid": "d58c2faa-2cb1-4352-9fe0-12ca507e8522", "name": "berth-2-1-a4b1eb-0-zvbwj", "rank": 0, "task": 2, "attempt": 1, "namespace": "t12", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	12:df6c5e029cd7ac2e	3	f	\N	\N
5	berth-5-1-e599fb-0-fvmg5	{"done": true, "live": [], "used": {"cpu": {"sum": 0.023047824357, "seconds": 3.006832051}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.007, "gpu": null, "memory": 585728, "gpu_memory": null}, "kept_at": 1798743018816659161, "first_at": 1798743016809827110, "sampled_at": 1798743018816659161, "peak_memory": 589824}, "count": 1, "nanos": 1798743020831451069, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 18:50:15.825704+00	\N	\N	\N	3	t	\N	\N
6	berth-6-1-6d67c1-1-9z6zm	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798743017070552872, "saves": {"last": null, "before": null}, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["done"], "is_live_stale": true}	2026-12-31 18:50:17.066611+00	\N	\N	\N	1	t	\N	\N
7	berth-7-2-9eb3f5-0-7jkz7	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798743022455167442, "saves": {"last": null, "before": null}, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["bad �"], "is_live_stale": true}	2026-12-31 18:50:22.454468+00	\N	\N	\N	1	t	\N	\N
6	berth-6-1-6d67c1-0-wshdh	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798743017038103828, "saves": {"last": null, "before": null}, "reports": 0, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["done"], "is_live_stale": true}	2026-12-31 18:50:17.025368+00	\N	\N	\N	1	t	\N	\N
4	berth-4-1-b1f27b-0-rqdzs	{"done": true, "live": [], "used": {"cpu": {"sum": 0.021985077728999998, "seconds": 2.997868247}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.007, "gpu": null, "memory": 589824, "gpu_memory": null}, "kept_at": 1798743019033753920, "first_at": 1798743017035885673, "sampled_at": 1798743019033753920, "peak_memory": 593920}, "count": 1, "nanos": 1798743019505950052, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 18:50:16.062151+00	\N	\N	\N	3	t	\N	\N
3	berth-3-1-848060-0-qffvn	{"done": false, "live": [], "used": {"cpu": {"sum": 0.060172958235, "seconds": 7.020002429}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.009, "gpu": null, "memory": 614400, "gpu_memory": null}, "kept_at": 1798743023029835565, "first_at": 1798743017009833136, "sampled_at": 1798743023029835565, "peak_memory": 622592}, "count": 1, "nanos": 1798743023029835565, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 18:50:16.012441+00	{"uid": "928f5406-4a26-4c7c-91dc-4103bc783687", "name": "berth-3-1-848060-0-qffvn", "rank": 0, "task": 3, "attempt": 1, "namespace": "t12", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	12:df6c5e029cd7ac2e	3	f	\N	\N
1	berth-1-1-be9ca7-0-hcr9c	{"done": false, "live": [], "used": {"cpu": {"sum": 0.051347267802, "seconds": 7.049609686}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": 0.007, "gpu": null, "memory": 585728, "gpu_memory": null}, "kept_at": 1798743023174240542, "first_at": 1798743017124630856, "sampled_at": 1798743023174240542, "peak_memory": 585728}, "count": 1, "nanos": 1798743023174240542, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["before", "berth-metrics {\\"loss\\": 0.5}"], "is_live_stale": true}	2026-12-31 18:50:16.12924+00	{"uid": "f74d3c80-e30d-4dec-9fb5-7513a3756f0f", "name": "berth-1-1-be9ca7-0-hcr9c", "rank": 0, "task": 1, "attempt": 1, "namespace": "t12", "experiment": null, "time_metric": null, "stall_timeout": null, "has_run_before": false}	"Running"	12:df6c5e029cd7ac2e	2	f	\N	\N
12	berth-12-1-de5485-0-g9q9p	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798743027140768120, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["berth-metrics {\\"loss\\": 10000000000.0}"], "is_live_stale": true}	2026-12-31 18:50:27.140763+00	\N	\N	\N	1	t	\N	\N
11	berth-11-1-780307-0-p44tt	{"done": true, "live": [], "used": {"cpu": {"sum": 0.0, "seconds": 0.0}, "gpu": {"sum": 0.0, "seconds": 0.0}, "latest": {"cpu": null, "gpu": null, "memory": null, "gpu_memory": null}, "kept_at": null, "first_at": null, "sampled_at": null, "peak_memory": null}, "count": 1, "nanos": 1798743027145356862, "saves": {"last": null, "before": null}, "reports": 1, "announced": {"log_size": false, "metric_points": false}, "last_lines": ["berth-metrics {\\"loss\\": 0.1}"], "is_live_stale": true}	2026-12-31 18:50:27.145344+00	\N	\N	\N	1	t	\N	\N
\.
COPY public.log_followers (name, seen_at, is_blind, silences) FROM stdin;
12:df6c5e029cd7ac2e	2026-12-31 18:50:29.352267+00	f	{}
\.
COPY public.log_readers (task_id, until) FROM stdin;
2	2026-12-31 18:50:32.820185+00
3	2026-12-31 18:50:33.327246+00
4	2026-12-31 18:50:33.768724+00
5	2026-12-31 18:50:35.259554+00
1	2026-12-31 18:50:44.339672+00
\.
COPY public.metrics (task_id, name, step, value, "time", attempt) FROM stdin;
3	loss	1	0.5	\N	1
5	loss	1	0.5	\N	1
1	loss	1	0.5	\N	1
4	loss	1	0.5	\N	1
2	loss	1	0.5	\N	1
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
2	249	1
3	249	1
7	34	0
1	249	1
12	49	1
11	39	1
\.
COPY public.pipelines (id, created_at, user_name, name, steps) FROM stdin;
\.
COPY public.pools (name, spec, version) FROM stdin;
t12	{"name": "t12", "limit": {}, "teams": {"none": {"limit": {"gpus": 1}, "weight": 1.0, "secrets": [], "volumes": {}, "guaranteed": {}}}, "closed": false, "job_ttl": "10m", "secrets": ["absent"], "volumes": {}, "defaults": {"image": "berth.local/python:1"}, "topology": [{"name": "rack", "label": "berth.dev/rack"}], "deadlines": {"node_lost": "2m", "image_pull": "5m", "missing_input": "1h", "partial_start": "5m", "unschedulable": "20s"}, "namespace": "t12", "scheduler": "berth", "tolerations": [], "gpu_resource": "nvidia.com/gpu", "helper_image": "berth.local/busybox:1", "node_selector": {"test/nodes": "real"}, "checkpoint_volume": {"hostPath": {"path": "/checkpoints"}}, "resources_per_gpu": {}}	1
\.
COPY public.previews (id, asked_at, question, answer) FROM stdin;
\.
COPY public.removals (work_id, with_folders, began_at) FROM stdin;
\.
COPY public.removed_tasks (id, submission, user_name, team, pool, labels) FROM stdin;
\.
COPY public.reports (kind, key, report) FROM stdin;
node	node-2	{"name": "node-2", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": ["t12"], "state": "Ready", "holders": [], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25276116992}, "topology": {"rack": "rack-2"}, "quarantined_until": null}
node	node-3	{"name": "node-3", "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "pools": [], "state": "Ready", "holders": [], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25276116992}, "topology": {}, "quarantined_until": null}
group	4496ce19e77625147c1487bb	{"reason": "Resources", "message": "It needs 99 GPUs; 8 of 8 are free."}
head	9	{"task": 9, "cause": null, "place": {"position": 1, "no_estimate": "It does not fit the pool's ready nodes, even when they are idle.", "estimated_start": null}}
node	node-1	{"name": "node-1", "used": {"gpus": 0, "cpu_millis": 20, "memory_bytes": 67108864}, "pools": ["t12"], "state": "Ready", "holders": [{"gpus": 0, "pods": 1, "pool": "t12", "team": "vision", "user": "researcher", "task_id": 1}, {"gpus": 0, "pods": 1, "pool": "t12", "team": "vision", "user": "researcher", "task_id": 2}, {"gpus": 0, "pods": 1, "pool": "t12", "team": "vision", "user": "researcher", "task_id": 3}, {"gpus": 0, "pods": 1, "pool": "t12", "team": "vision", "user": "researcher", "task_id": 8}], "message": null, "capacity": {"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25276116992}, "topology": {"rack": "rack-1"}, "quarantined_until": null}
queue	t12	[9]
pool	t12	{"shapes": [{"gpus": 4, "cpu_millis": 2000, "memory_bytes": 25276116992}], "status": {"free": {"gpus": 8, "cpu_millis": 3980, "memory_bytes": 50485125120}, "used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "as_of": "2026-12-31T18:50:29Z", "nodes": 2, "stale": false, "teams": {"vision": {"used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "users": {"researcher": {"used": {"gpus": 0, "cpu_millis": 0, "memory_bytes": 0}, "waiting": 1, "fair_share": {"share": 1.0, "usage": 0.0, "standing": 1}}}, "waiting": 1, "fair_share": {"share": 1.0, "usage": 0.0, "standing": 1}}}, "healthy": true, "running": 4, "waiting": 1, "capacity": {"gpus": 8, "cpu_millis": 4000, "memory_bytes": 50552233984}, "problems": [], "unplaced": 0, "ready_nodes": 2, "largest_node_gpus": 4}, "version": 1}
\.
COPY public.reservations (name, pool, ends_at, reservation) FROM stdin;
\.
COPY public.samples (task_id, rank, "time", cpu, memory, gpu, gpu_memory) FROM stdin;
3	0	2026-12-31 18:50:17.009833+00	0.008	585728	\N	\N
5	0	2026-12-31 18:50:16.809827+00	0.009	581632	\N	\N
1	0	2026-12-31 18:50:17.124631+00	0.009	577536	\N	\N
4	0	2026-12-31 18:50:17.035886+00	0.008	585728	\N	\N
2	0	2026-12-31 18:50:17.041376+00	0.008	581632	\N	\N
2	0	2026-12-31 18:50:19.042363+00	0.008	606208	\N	\N
4	0	2026-12-31 18:50:19.033754+00	0.007	589824	\N	\N
3	0	2026-12-31 18:50:19.016897+00	0.008	610304	\N	\N
5	0	2026-12-31 18:50:18.816659+00	0.007	585728	\N	\N
2	0	2026-12-31 18:50:23.082923+00	0.008	618496	\N	\N
3	0	2026-12-31 18:50:23.029836+00	0.009	614400	\N	\N
1	0	2026-12-31 18:50:19.126587+00	0.007	581632	\N	\N
1	0	2026-12-31 18:50:23.174241+00	0.007	585728	\N	\N
\.
COPY public.seals (task_id) FROM stdin;
\.
COPY public.secrets (user_name, name, value, updated_at) FROM stdin;
\.
COPY public.sessions (sha256, token_id, user_name, identity, created_at, expires_at) FROM stdin;
\.
COPY public.tasks (id, created_at, user_name, team, pool, labels, checkpoint_of, spec, wish, generation, observed_generation, state, status, attention, trial, gate, inputs, folder) FROM stdin;
1	2026-12-31 18:50:10.136724+00	researcher	vision	t12	{"project": "demo"}	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t12", "team": "vision", "image": "berth.local/python:1", "labels": {"project": "demo"}, "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Running	{"avoid": [], "phase": {"Running": {"since": "2026-12-31T18:50:17Z", "worry": null}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-1-1-be9ca7", "namespace": "t12"}, "ranks": [{"uid": "f74d3c80-e30d-4dec-9fb5-7513a3756f0f", "exit": null, "lost": false, "name": "berth-1-1-be9ca7-0-hcr9c", "node": "node-1", "deleted": false, "over_at": null, "bound_at": "2026-12-31T18:50:12.096555728Z", "disruption": null, "started_at": "2026-12-31T18:50:16Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 5389863105122110281, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T18:50:16Z", "transitions": ["2026-12-31T18:50:10.343105819Z", "2026-12-31T18:50:10.195152904Z", "2026-12-31T18:50:17.333642143Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
5	2026-12-31 18:50:10.495197+00	researcher	vision	t12	\N	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t12", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	cancel	2	2	Cancelled	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-31T18:50:21.613104478Z", "cause": {"reason": "Cancelled", "message": "The task was cancelled."}, "state": "Cancelled", "exit_code": null}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-5-1-e599fb", "namespace": "t12"}, "ranks": [{"uid": "443bfb34-069c-43ef-b1c9-76248b45addc", "exit": {"at": "2026-12-31T18:50:20.756783188Z", "code": 143, "ending": "Signalled"}, "lost": false, "name": "berth-5-1-e599fb-0-fvmg5", "node": "node-1", "deleted": true, "over_at": "2026-12-31T18:50:21.613104478Z", "bound_at": "2026-12-31T18:50:12.463395883Z", "disruption": null, "started_at": "2026-12-31T18:50:15Z", "finished_at": "2026-12-31T18:50:20Z", "sidecar_failure": null}], "closed": {"reason": "Cancelled", "cleanup": null}, "attempt": 1, "job_ttl": "10m", "template": 5389863105122110281, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 4630, "started_at": "2026-12-31T18:50:15Z", "transitions": ["2026-12-31T18:50:11.371291424Z", "2026-12-31T18:50:21.613104478Z", "2026-12-31T18:50:20.630737966Z", null, "2026-12-31T18:50:21.613104478Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
9	2026-12-31 18:50:11.34762+00	researcher	vision	t12	\N	\N	{"run": "x", "name": "x", "pool": "t12", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 99, "resources": {"gpus": 1}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Queued	\N	f	\N	\N	\N	\N
8	2026-12-31 18:50:10.963308+00	researcher	vision	t12	\N	\N	{"run": "x", "name": "x", "pool": "t12", "team": "vision", "image": "berth.local/python:1", "secrets": {"KEY": "absent/key"}, "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Starting	{"avoid": [], "phase": {"Launching": {"since": "2026-12-31T18:50:12.228102392Z", "progress": {"reason": "Pulling", "message": "Fetching the image and starting the task's containers.\\nThe image is berth.local/python:1."}, "obstacles": []}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-8-1-eaf341", "namespace": "t12"}, "ranks": [{"uid": "48dd1cb1-50a3-43a5-97d1-d1cd78ec1c69", "exit": null, "lost": false, "name": "berth-8-1-eaf341-0-8x5q8", "node": "node-1", "deleted": false, "over_at": null, "bound_at": "2026-12-31T18:50:12.575794257Z", "disruption": null, "started_at": null, "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 5389863105122110281, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": null, "transitions": ["2026-12-31T18:50:11.770117084Z", "2026-12-31T18:50:11.201527992Z", null, null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
2	2026-12-31 18:50:10.237183+00	researcher	vision	t12	\N	\N	{"run": "trap '' TERM; echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "trap", "pool": "t12", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "1h", "max_restarts": 0}	pause	2	2	Pausing	{"avoid": [], "phase": {"Stopping": {"stop": {"Paused": {"reason": "Suspended", "message": "The task is paused and holds nothing."}}, "since": "2026-12-31T18:50:18.21973533Z"}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-2-1-a4b1eb", "namespace": "t12"}, "ranks": [{"uid": "d58c2faa-2cb1-4352-9fe0-12ca507e8522", "exit": null, "lost": false, "name": "berth-2-1-a4b1eb-0-zvbwj", "node": "node-1", "deleted": true, "over_at": null, "bound_at": "2026-12-31T18:50:12.096555728Z", "disruption": null, "started_at": "2026-12-31T18:50:15Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 5389863105122110281, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "1h"}, "ran_millis": 2219, "started_at": "2026-12-31T18:50:15Z", "transitions": ["2026-12-31T18:50:10.343105819Z", "2026-12-31T18:50:10.259914661Z", "2026-12-31T18:50:18.21973533Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
3	2026-12-31 18:50:10.299247+00	researcher	vision	t12	\N	\N	{"run": "trap '' TERM; echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "trap", "pool": "t12", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "1h", "max_restarts": 0}	cancel	2	2	Stopping	{"avoid": [], "phase": {"Stopping": {"stop": "Cancelled", "since": "2026-12-31T18:50:18.68217405Z"}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-3-1-848060", "namespace": "t12"}, "ranks": [{"uid": "928f5406-4a26-4c7c-91dc-4103bc783687", "exit": null, "lost": false, "name": "berth-3-1-848060-0-qffvn", "node": "node-1", "deleted": true, "over_at": null, "bound_at": "2026-12-31T18:50:12.123506126Z", "disruption": null, "started_at": "2026-12-31T18:50:16Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 5389863105122110281, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "1h"}, "ran_millis": 1687, "started_at": "2026-12-31T18:50:16Z", "transitions": ["2026-12-31T18:50:10.998147952Z", "2026-12-31T18:50:10.328381244Z", "2026-12-31T18:50:18.68217405Z", null, null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
4	2026-12-31 18:50:10.353818+00	researcher	vision	t12	\N	\N	{"run": "echo before; echo berth-metrics '{\\"loss\\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after\\n", "name": "echo", "pool": "t12", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	pause	2	2	Paused	{"runs": 1, "avoid": [], "phase": {"Paused": {"cause": {"reason": "Suspended", "message": "The task is paused and holds nothing."}}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-4-1-b1f27b", "namespace": "t12"}, "ranks": [{"uid": "9200bbda-1df2-4edc-9337-ff42d156983d", "exit": {"at": "2026-12-31T18:50:19.451571696Z", "code": 143, "ending": "Signalled"}, "lost": false, "name": "berth-4-1-b1f27b-0-rqdzs", "node": "node-1", "deleted": true, "over_at": "2026-12-31T18:50:20.043803203Z", "bound_at": "2026-12-31T18:50:12.096555728Z", "disruption": null, "started_at": "2026-12-31T18:50:16Z", "finished_at": "2026-12-31T18:50:19Z", "sidecar_failure": null}], "closed": null, "attempt": 1, "job_ttl": "10m", "template": 5389863105122110281, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 2221, "started_at": "2026-12-31T18:50:16Z", "transitions": ["2026-12-31T18:50:11.200265577Z", "2026-12-31T18:50:20.043803203Z", "2026-12-31T18:50:19.221215704Z", "2026-12-31T18:50:20.043803203Z", null], "blocked_tries": 0, "was_preempted": false}	t	\N	\N	\N	\N
7	2026-12-31 18:50:10.732895+00	researcher	vision	t12	\N	\N	{"run": "printf 'bad \\\\377'; exit 3", "name": "printf", "pool": "t12", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 1}	run	1	1	Failed	{"runs": 2, "avoid": ["node-1", "node-2"], "phase": {"Finished": {"at": "2026-12-31T18:50:24.381756308Z", "cause": {"reason": "NonZeroExit", "message": "Rank 0 on node-2 exited with code 3.\\nIts last lines:\\nbad �"}, "state": "Failed", "exit_code": 3}}, "had_job": true, "restarts": 1, "setbacks": 1, "allocation": {"job": {"name": "berth-7-2-9eb3f5", "namespace": "t12"}, "ranks": [{"uid": "49707e14-c710-43aa-850a-f47e9ec814d1", "exit": {"at": "2026-12-31T18:50:22.454557746Z", "code": 3, "ending": "Exited"}, "lost": false, "name": "berth-7-2-9eb3f5-0-7jkz7", "node": "node-2", "deleted": false, "over_at": "2026-12-31T18:50:24.381756308Z", "bound_at": "2026-12-31T18:50:20.487529351Z", "disruption": null, "started_at": "2026-12-31T18:50:22Z", "finished_at": "2026-12-31T18:50:22Z", "sidecar_failure": null}], "closed": {"reason": "NonZeroExit", "cleanup": null}, "attempt": 2, "job_ttl": "10m", "template": 5389863105122110281, "placement": {"nodes": ["node-2"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T18:50:16Z", "transitions": ["2026-12-31T18:50:11.371291424Z", "2026-12-31T18:50:24.381756308Z", null, null, "2026-12-31T18:50:24.381756308Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
6	2026-12-31 18:50:10.533455+00	researcher	vision	t12	\N	\N	{"run": ["echo", "done"], "name": "echo", "pool": "t12", "team": "vision", "image": "berth.local/python:1", "priority": 50, "replicas": 2, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-31T18:50:19.28877322Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-6-1-6d67c1", "namespace": "t12"}, "ranks": [{"uid": "03f98dac-a049-4c7d-97b9-e752c17024d3", "exit": {"at": "2026-12-31T18:50:17.027347709Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-6-1-6d67c1-0-wshdh", "node": "node-1", "deleted": false, "over_at": "2026-12-31T18:50:19.28877322Z", "bound_at": "2026-12-31T18:50:12.821785821Z", "disruption": null, "started_at": "2026-12-31T18:50:17Z", "finished_at": "2026-12-31T18:50:17Z", "sidecar_failure": null}, {"uid": "74e61171-d914-4971-8f7d-35268cf1d3ab", "exit": {"at": "2026-12-31T18:50:17.066413365Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-6-1-6d67c1-1-9z6zm", "node": "node-1", "deleted": false, "over_at": "2026-12-31T18:50:19.245190409Z", "bound_at": "2026-12-31T18:50:12.730083066Z", "disruption": null, "started_at": "2026-12-31T18:50:17Z", "finished_at": "2026-12-31T18:50:17Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": null}, "attempt": 1, "job_ttl": "10m", "template": 5389863105122110281, "placement": {"nodes": ["node-1", "node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T18:50:17Z", "transitions": ["2026-12-31T18:50:11.764838804Z", "2026-12-31T18:50:19.28877322Z", null, null, "2026-12-31T18:50:19.28877322Z"], "blocked_tries": 0, "was_preempted": false}	f	\N	\N	\N	\N
11	2026-12-31 18:50:24.734158+00	admin	default	t12	\N	\N	{"run": ["sh", "train.sh"], "name": "train.sh-1", "pool": "t12", "team": "default", "image": "berth.local/python:1", "workdir": "sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-31T18:50:29.082055172Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-11-1-780307", "namespace": "t12"}, "ranks": [{"uid": "9d8f1e45-8ff5-4bc4-a5b9-1cb4467e81fa", "exit": {"at": "2026-12-31T18:50:27.144472021Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-11-1-780307-0-p44tt", "node": "node-1", "deleted": false, "over_at": "2026-12-31T18:50:29.082055172Z", "bound_at": "2026-12-31T18:50:24.817187831Z", "disruption": null, "started_at": "2026-12-31T18:50:27Z", "finished_at": "2026-12-31T18:50:27Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": "Expire"}, "attempt": 1, "job_ttl": "10m", "template": 5389863105122110281, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T18:50:27Z", "transitions": ["2026-12-31T18:50:24.75797901Z", "2026-12-31T18:50:29.082055172Z", null, null, "2026-12-31T18:50:29.082055172Z"], "blocked_tries": 0, "was_preempted": false}	t	{"experiment":10,"hparams":{"lr":0.1},"metric":"loss","pick":"last","time_metric":null}	\N	\N	\N
12	2026-12-31 18:50:24.734158+00	admin	default	t12	\N	\N	{"run": ["sh", "train.sh"], "name": "train.sh-2", "pool": "t12", "team": "default", "image": "berth.local/python:1", "workdir": "sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6", "priority": 50, "replicas": 1, "resources": {"gpus": 0}, "preemptible": true, "grace_period": "30s", "max_restarts": 0}	run	1	1	Succeeded	{"runs": 1, "avoid": [], "phase": {"Finished": {"at": "2026-12-31T18:50:29.112631844Z", "cause": {"reason": "Completed", "message": "Every rank exited with code 0."}, "state": "Succeeded", "exit_code": 0}}, "had_job": true, "restarts": 0, "setbacks": 0, "allocation": {"job": {"name": "berth-12-1-de5485", "namespace": "t12"}, "ranks": [{"uid": "d807c0ce-813e-4fe8-bb12-1ec6c89d9f30", "exit": {"at": "2026-12-31T18:50:27.140006333Z", "code": 0, "ending": "Exited"}, "lost": false, "name": "berth-12-1-de5485-0-g9q9p", "node": "node-1", "deleted": false, "over_at": "2026-12-31T18:50:29.112631844Z", "bound_at": "2026-12-31T18:50:24.816200187Z", "disruption": null, "started_at": "2026-12-31T18:50:27Z", "finished_at": "2026-12-31T18:50:27Z", "sidecar_failure": null}], "closed": {"reason": "Completed", "cleanup": "Expire"}, "attempt": 1, "job_ttl": "10m", "template": 5389863105122110281, "placement": {"nodes": ["node-1"], "filling_for": null}, "grace_period": "30s"}, "ran_millis": 0, "started_at": "2026-12-31T18:50:27Z", "transitions": ["2026-12-31T18:50:24.762654291Z", "2026-12-31T18:50:29.112631844Z", null, null, "2026-12-31T18:50:29.112631844Z"], "blocked_tries": 0, "was_preempted": false}	t	{"experiment":10,"hparams":{"lr":10000000000.0},"metric":"loss","pick":"last","time_metric":null}	\N	\N	\N
\.
COPY public.tokens (id, user_name, sha256, created_at, expires_at, configured, label, is_own, parent_id) FROM stdin;
1	admin	\\x901d2530ff01176e7fc4a669cc3f8e59f3f8488c24fc2a202b68dec87a299ed1	2026-12-31 18:50:07.71435+00	\N	t	\N	f	\N
2	researcher	\\xc325af76d472e4068f159e3c7b17236b4e89bfd02154d48f96643cec86cbf716	2026-12-31 18:50:10.052493+00	\N	f	\N	f	\N
\.
COPY public.told (work_id, type) FROM stdin;
\.
COPY public.trials (task_id, experiment_id, number, counted, seen_step, rung_scores, score, reach, failure) FROM stdin;
11	10	1	t	1	{}	0.1	0	\N
12	10	2	t	1	{}	10000000000	0	\N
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
1	http://127.0.0.1:9/hook	\\xfd64574f6b7d6d3e278740437542725156af003f6297c50655cd4e5f603726ae	json	{node.quarantined}	2026-12-31 18:50:29.650208+00	\N	\N	\N
\.
COPY public.workdir_parts (workdir_id, part, data) FROM stdin;
sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6	0	\\x1f8b08000000000004ffed923f0bc23010c5f3514270b55c6cfe80a320747090e25828b50452500b499cc4ef6e8274b07b44e91d811792907bfcde15247f412c2d258992d65cdf671aca7223b80248f70ab82432bf3542ee3e748ed26fb4fac51ec175c3adf036a73788a58448b9c61dcc1520cd86fec85f0b1edfe53435fdbdf0fc4d6f477a362ed8f5d50437f49eb247c32ea3f70ddbd2d56e5f9faab63ab687fac92666a8480009200124f0f7045eda25d5ef000a0000
\.
COPY public.workdirs (id, size, uploaded_at, user_name) FROM stdin;
sha256:0d7b799d219137090b29ce80c39e31f95b7eb8d2452fa0a924b7fa8ad4a8c5c6	184	2026-12-31 18:50:25.854299+00	admin
\.
SELECT pg_catalog.setval('public.allocations_id_seq', 60, true);
SELECT pg_catalog.setval('public.audit_id_seq', 4, true);
SELECT pg_catalog.setval('public.deliveries_id_seq', 1, false);
SELECT pg_catalog.setval('public.events_id_seq', 54, true);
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
CREATE INDEX log_chunks_by_rank ON public.log_chunks USING btree (task_id, rank, id);
CREATE INDEX log_cursors_followed ON public.log_cursors USING btree (is_whole, holder) WHERE (source IS NOT NULL);
CREATE INDEX log_cursors_kept ON public.log_cursors USING btree (task_id) WHERE ((source IS NOT NULL) AND (kept_code IS NOT NULL));
CREATE INDEX log_cursors_saved ON public.log_cursors USING btree (save_stored_at) WHERE ((source IS NOT NULL) AND (save_stored_at IS NOT NULL));
CREATE INDEX metrics_by_attempt ON public.metrics USING btree (task_id, name, attempt, step);
CREATE INDEX pipelines_by_step ON public.pipelines USING gin (steps jsonb_path_ops);
CREATE INDEX sessions_by_user ON public.sessions USING btree (user_name, created_at);
CREATE INDEX tasks_attended ON public.tasks USING btree (id) WHERE attention;
CREATE INDEX tasks_by_experiment ON public.tasks USING btree ((((trial ->> 'experiment'::text))::bigint)) WHERE (trial IS NOT NULL);
CREATE INDEX tasks_by_label ON public.tasks USING gin (labels jsonb_path_ops) WHERE (labels IS NOT NULL);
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
