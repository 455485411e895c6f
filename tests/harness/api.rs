//! Plain REST, as a user's program would see it: untyped JSON.

use std::time::Duration;

use serde_json::{Value, json};

use super::{World, each, text, until};

#[derive(Clone)]
pub struct Api {
    pub url: String,
    token: String,
    http: reqwest::Client,
}

impl Api {
    pub fn new(url: String, token: &str) -> Self {
        let http = reqwest::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .pool_max_idle_per_host(0)
            .timeout(Duration::from_secs(180));
        Self { url, token: token.to_owned(), http: http.build().unwrap() }
    }

    /// Tests open a connection for each request, since their masters come and go.
    #[allow(dead_code, reason = "only the benchmark uses it")]
    pub fn keeping_connections(&self) -> Self {
        Self { http: reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap(), ..self.clone() }
    }

    /// A client command, as this user.
    pub fn command(&self, home: &std::path::Path) -> tokio::process::Command {
        let mut command = super::berth(home);
        command.env("BERTH_URL", &self.url).env("BERTH_TOKEN", &self.token);
        command
    }

    pub fn with_token(&self, token: &str) -> Self {
        Self { token: token.to_owned(), ..self.clone() }
    }

    pub async fn user(&self, name: &str, settings: Value) -> Self {
        self.ok("PUT", &format!("users/{name}"), &settings.to_string()).await;
        self.with_token(text(&self.ok("POST", &format!("users/{name}/tokens"), "").await["token"]))
    }

    pub fn request(&self, method: &str, path: &str) -> reqwest::RequestBuilder {
        let request = self.http.request(method.parse().unwrap(), format!("{}/api/v1/{path}", self.url));
        if self.token.is_empty() { request } else { request.bearer_auth(&self.token) }
    }

    pub async fn call(&self, method: &str, path: &str, body: &str) -> (u16, Value) {
        let response = self
            .request(method, path)
            .header("Content-Type", "application/yaml")
            .body(body.to_owned())
            .send()
            .await
            .unwrap();
        (response.status().as_u16(), response.json().await.unwrap_or_default())
    }

    /// Asserts the status of a refusal, and a part of its words.
    pub async fn refuses(&self, (method, path, body): (&str, &str, &str), status: u16, part: &str) {
        let (seen, problem) = self.call(method, path, body).await;
        assert_eq!(seen, status, "{method} {path}: {problem}");
        super::assert_has(text(&problem["detail"]), part);
    }

    /// Asks again after a 503, as a client should. A starved machine can cause one.
    async fn insist(&self, method: &str, path: &str, body: &str) -> (u16, Value) {
        until(async || self.call(method, path, body).await, |(status, _)| *status != 503).await
    }

    pub async fn ok(&self, method: &str, path: &str, body: &str) -> Value {
        let (status, answer) = self.insist(method, path, body).await;
        assert!(status < 300, "{method} {path} gave {status}: {answer}");
        answer
    }

    pub async fn get(&self, path: &str) -> Value {
        let (status, answer) = self.insist("GET", path, "").await;
        assert_eq!(status, 200, "GET {path}: {answer}");
        answer
    }

    pub async fn bytes(&self, path: &str) -> Vec<u8> {
        let answer = until(async || self.request("GET", path).send().await.unwrap(), |it| it.status() != 503).await;
        answer.error_for_status().unwrap().bytes().await.unwrap().into()
    }

    /// A page at the root. The status is 0 if nothing answers.
    pub async fn root(&self, path: &str) -> (u16, String) {
        let Ok(response) = self.http.get(format!("{}/{path}", self.url)).send().await else {
            return (0, String::new());
        };
        (response.status().as_u16(), response.text().await.unwrap_or_default())
    }
}

/// Its namespace has the same name.
#[derive(Clone)]
pub struct Pool {
    pub world: &'static World,
    pub api: Api,
    pub name: String,
    /// The value of its nodes' label `test/nodes`.
    pub nodes: String,
    pub spec: Value,
}

impl Pool {
    pub async fn submit(&self, file: &str) -> Task {
        let (status, task) = self.try_submit(file).await;
        assert_eq!(status, 201, "{task}");
        self.task(task["id"].as_i64().unwrap())
    }

    pub async fn try_submit(&self, file: &str) -> (u16, Value) {
        self.api.insist("POST", "tasks", &format!("{file}\npool: {}", self.name)).await
    }

    /// Submits `count` tasks at once.
    pub async fn submit_many(&self, count: usize, mut file: Value) -> Vec<Task> {
        file["pool"] = json!(self.name);
        let batch = self.api.ok("POST", "tasks/batch", &json!({"items": vec![file; count]}).to_string()).await;
        batch["items"].as_array().unwrap().iter().map(|task| self.task(task["id"].as_i64().unwrap())).collect()
    }

    pub async fn tasks_in(&self, states: &str) -> Vec<Value> {
        let page = self.api.get(&format!("tasks?pool={}&state={states}&limit=1000", self.name)).await;
        page["items"].as_array().unwrap().clone()
    }

    /// Its first file, with some keys replaced.
    pub fn file_with(&self, changes: Value) -> String {
        let mut spec = self.spec.clone();
        spec.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        spec.to_string()
    }

    /// Applies [`Self::file_with`], and returns the answer.
    pub async fn change(&self, changes: Value) -> Value {
        self.api.ok("PUT", &format!("pools/{}", self.name), &self.file_with(changes)).await
    }

    pub async fn has_problem(&self, part: &str) {
        self.status_when(|status| status["problems"].to_string().contains(part)).await;
    }

    /// Its nodes that are in this state.
    pub async fn nodes_in(&self, state: &str) -> Vec<String> {
        let nodes = self.api.get(&format!("nodes?pool={}", self.name)).await;
        let found = nodes["items"].as_array().unwrap().iter().filter(|node| node["state"] == state);
        found.map(|node| text(&node["name"]).to_owned()).collect()
    }

    /// A task on a fake node that runs until it is stopped.
    pub async fn hold(&self, gpus: u32, more: &str) -> Task {
        self.submit(&format!("run: x\nresources: {{gpus: {gpus}}}\nenv: {{FAKE_SECONDS: 9999}}\n{more}")).await
    }

    pub fn task(&self, id: i64) -> Task {
        Task { pool: self.clone(), id }
    }

    pub fn node(&self, index: u32) -> String {
        format!("fake-{}-{index}", self.nodes)
    }

    pub async fn status_when(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        until(async || self.api.get(&format!("pools/{}", self.name)).await["status"].clone(), is_wanted).await
    }

    pub async fn kubectl(&self, words: &str) -> String {
        self.world.kubectl(&format!("-n {} {words}", self.name)).await
    }

    pub async fn apply(&self, manifest: Value) {
        self.world.kubectl_with(&format!("-n {} create -f -", self.name), &manifest.to_string()).await.unwrap();
    }
}

#[derive(Clone)]
pub struct Task {
    pub pool: Pool,
    pub id: i64,
}

impl Task {
    pub async fn get(&self) -> Value {
        self.pool.api.get(&format!("tasks/{}", self.id)).await
    }

    pub async fn post(&self, verb: &str) -> Value {
        self.pool.api.ok("POST", &format!("tasks/{}/{verb}", self.id), "").await
    }

    /// Fails at once if the task ends in another way.
    pub async fn when(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let task = until(async || self.get().await, |task| is_wanted(task) || !task["finished_at"].is_null()).await;
        assert!(is_wanted(&task), "it ended as {task}\n{}", self.log().await);
        task
    }

    pub async fn reaches(&self, state: &str) -> Value {
        self.when(|task| task["state"] == state).await
    }

    pub async fn shows(&self, state: &str, reason: &str) -> Value {
        self.when(|task| task["state"] == state && task["reason"] == reason).await
    }

    pub async fn runs_attempt(&self, attempt: u32) -> Value {
        self.when(|task| task["state"] == "Running" && task["allocation"]["attempt"] == attempt).await
    }

    pub async fn log(&self) -> String {
        self.log_of("").await
    }

    pub async fn log_of(&self, query: &str) -> String {
        String::from_utf8_lossy(&self.pool.api.bytes(&format!("tasks/{}/logs?{query}", self.id)).await).into_owned()
    }

    pub async fn logs(&self, part: &str, times: usize) -> String {
        until(async || self.log().await, |log| log.matches(part).count() >= times).await
    }

    /// Each as `State/Reason: message`.
    pub async fn events(&self) -> String {
        let events = self.pool.api.get(&format!("tasks/{}/events?limit=1000", self.id)).await;
        let line = |it: &Value| format!("{}/{}: {}\n", text(&it["state"]), text(&it["reason"]), text(&it["message"]));
        events["items"].as_array().unwrap().iter().map(line).collect()
    }

    /// One field of each of its pods.
    pub async fn ranks(&self, field: &str) -> Value {
        each(&self.get().await["allocation"]["pods"], field)
    }

    pub async fn objects(&self, kind: &str) -> Vec<Value> {
        self.pool.world.objects(&format!("{kind} -n {} -l berth.dev/task={}", self.pool.name, self.id)).await
    }

    pub async fn leaves_nothing(&self) {
        until(async || json!(self.objects("jobs,pods,services").await), |left| *left == json!([])).await;
    }

    /// Its checkpoint folder, on the host.
    pub async fn folder(&self) -> std::path::PathBuf {
        let task = self.get().await;
        self.pool.world.cluster().await.shared_dir().join(text(&task["checkpoint_dir"]).rsplit('/').next().unwrap())
    }

    /// Makes a file in its checkpoint folder, for the command to wait for.
    pub async fn touch(&self, name: &str) {
        let folder = self.folder().await;
        until(async || std::fs::write(folder.join(name), "").is_ok(), |is_written| *is_written).await;
    }
}
