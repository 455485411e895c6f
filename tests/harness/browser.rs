//! Headless Chromium, driven over WebDriver. Elements are named by CSS selectors.

use std::process::Stdio;
use std::time::Duration;

use berth_local::free_port;
use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, geteuid};
use serde_json::{Value, json};
use tokio::process::{Child, Command};

use super::{World, text, until};

/// The key under which WebDriver gives an element's id.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";
/// Control and `a`, and then the key that lets go of Control.
const SELECT_ALL: &str = "\u{E009}a\u{E000}";

/// Most of these keep Chromium from calling its maker's hosts.
const FLAGS: [&str; 11] = [
    "--headless",
    "--window-size=1280,1000",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--password-store=basic",
];

static INSTALLED: tokio::sync::OnceCell<()> = tokio::sync::OnceCell::const_new();

/// Chromium needs too much of the system to be unpacked into the cache, as the other programs are.
async fn install_if_missing() {
    if Command::new("chromedriver").arg("--version").output().await.is_ok() {
        return;
    }
    eprintln!("Installing Debian's chromium and chromium-driver for the dashboard's tests ...");
    let script = "apt-get -q update; DEBIAN_FRONTEND=noninteractive apt-get -qy -o DPkg::Lock::Timeout=300 install --no-install-recommends chromium chromium-driver";
    let mut command = Command::new("env");
    command.args(["sudo", "-n"].iter().filter(|_| !geteuid().is_root())).args(["sh", "-c", script]);
    let output = command.output().await.unwrap();
    assert!(output.status.success(), "install Chromium and chromedriver: {}", String::from_utf8_lossy(&output.stderr));
}

/// It has a profile of its own, and so its own cookies. Dropping it ends the browser and the driver.
pub struct Browser {
    http: reqwest::Client,
    /// The driver's address, and then the session's.
    url: String,
    chromium: Option<Pid>,
    _driver: Child,
}

impl Browser {
    pub async fn start(world: &World) -> Self {
        INSTALLED.get_or_init(install_if_missing).await;
        let (dir, port) = (world.folder(), free_port().unwrap());
        let mut command = Command::new("chromedriver");
        // The profile is made in TMPDIR, and so goes with the world's folder.
        command.arg(format!("--port={port}")).env("TMPDIR", &dir).kill_on_drop(true);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let driver = command.spawn().expect("the dashboard's tests need Chromium, and `chromedriver` on PATH");
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(Duration::from_secs(180));
        let url = format!("http://127.0.0.1:{port}");
        let mut browser = Self { http: http.build().unwrap(), url, chromium: None, _driver: driver };
        until(async || browser.http.get(format!("{}/status", browser.url)).send().await.is_ok(), |is_up| *is_up).await;

        // As root, Chromium does not start with its sandbox.
        let flags: Vec<_> = FLAGS.into_iter().chain(geteuid().is_root().then_some("--no-sandbox")).collect();
        let wanted = json!({"goog:chromeOptions": {"args": flags}, "goog:loggingPrefs": {"browser": "ALL"}, "acceptInsecureCerts": true});
        let session = browser.post("session", json!({"capabilities": {"alwaysMatch": wanted}})).await;
        browser.chromium = Some(Pid::from_raw(session["capabilities"]["goog:processID"].as_i64().unwrap() as i32));
        browser.url = format!("{}/session/{}", browser.url, text(&session["sessionId"]));
        browser
    }

    async fn post(&self, path: &str, body: Value) -> Value {
        let response = self.http.post(format!("{}/{path}", self.url)).json(&body).send().await.unwrap();
        let status = response.status();
        let mut answer: Value = response.json().await.unwrap();
        assert!(status.is_success(), "{path} with {body} gave {status}: {}", answer["value"]["message"]);
        answer["value"].take()
    }

    async fn get(&self, path: &str) -> Value {
        let answer = self.http.get(format!("{}/{path}", self.url)).send().await.unwrap();
        answer.json::<Value>().await.unwrap()["value"].take()
    }

    pub async fn open(&self, url: &str) {
        self.post("url", json!({"url": url})).await;
    }

    /// Those that the browser would send to the present page.
    pub async fn cookies(&self) -> Value {
        self.get("cookie").await
    }

    /// The handle of the tab that is being driven.
    pub async fn tab(&self) -> String {
        text(&self.get("window").await).to_owned()
    }

    /// Goes on in a new tab, and returns its handle.
    pub async fn open_tab(&self) -> String {
        let handle = text(&self.post("window/new", json!({"type": "tab"})).await["handle"]).to_owned();
        self.switch_to(&handle).await;
        handle
    }

    pub async fn switch_to(&self, tab: &str) {
        self.post("window", json!({"handle": tab})).await;
    }

    /// A window cannot be made as narrow as a phone, so this goes through Chromium's own protocol.
    pub async fn emulate_phone_in(&self, time_zone: &str) {
        let screen = json!({"width": 375, "height": 740, "deviceScaleFactor": 1, "mobile": false});
        let settings = [
            ("Emulation.setDeviceMetricsOverride", screen),
            ("Emulation.setTimezoneOverride", json!({"timezoneId": time_zone})),
            ("Emulation.setLocaleOverride", json!({"locale": "en-US"})),
        ];
        for (command, parameters) in settings {
            self.post("goog/cdp/execute", json!({"cmd": command, "params": parameters})).await;
        }
    }

    pub async fn back(&self) {
        self.post("back", json!({})).await;
    }

    pub async fn reload(&self) {
        self.post("refresh", json!({})).await;
    }

    /// The value of a JavaScript expression in the page.
    pub async fn evaluate(&self, expression: &str) -> Value {
        self.post("execute/sync", json!({"script": format!("return {expression}"), "args": []})).await
    }

    /// What the matching elements show, with a newline between them.
    pub async fn text(&self, selector: &str) -> String {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        text(&self.evaluate(&format!("{all}.map((it) => it.innerText).join('\\n')")).await).to_owned()
    }

    /// Waits until they show `part`, and returns all that they show.
    pub async fn shows(&self, selector: &str, part: &str) -> String {
        until(async || (selector, self.text(selector).await), |(_, shown)| shown.contains(part)).await.1
    }

    /// Waits until the value of an input has `part`, and returns all of it.
    pub async fn holds(&self, selector: &str, part: &str) -> String {
        let value = format!("document.querySelector({})?.value ?? null", json!(selector));
        let look = async || (selector, self.evaluate(&value).await);
        let (_, held) = until(look, |(_, held)| held.as_str().is_some_and(|held| held.contains(part))).await;
        text(&held).to_owned()
    }

    /// Waits until an element matches, and returns its id.
    pub async fn finds(&self, selector: &str) -> String {
        let query = json!({"using": "css selector", "value": selector});
        let look = async || (selector, self.post("elements", query.clone()).await);
        let (_, found) = until(look, |(_, found)| !found[0].is_null()).await;
        text(&found[0][ELEMENT]).to_owned()
    }

    pub async fn click(&self, selector: &str) {
        self.post(&format!("element/{}/click", self.finds(selector).await), json!({})).await;
    }

    pub async fn double_click(&self, selector: &str) {
        let point = json!({"type": "pointerMove", "origin": {ELEMENT: self.finds(selector).await}, "x": 0, "y": 0});
        let down = json!({"type": "pointerDown", "button": 0});
        let up = json!({"type": "pointerUp", "button": 0});
        let mouse = json!({"type": "pointer", "id": "mouse", "actions": [point, down, up, down, up]});
        self.post("actions", json!({"actions": [mouse]})).await;
    }

    /// Presses each key in turn, wherever the focus is.
    pub async fn press(&self, keys: &str) {
        let stroke = |key: char| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key.to_string()}));
        let strokes: Vec<Value> = keys.chars().flat_map(stroke).collect();
        self.post("actions", json!({"actions": [{"type": "key", "id": "keyboard", "actions": strokes}]})).await;
    }

    /// Types in place of the text that the element has.
    pub async fn fill(&self, selector: &str, keys: &str) {
        self.type_into(selector, &format!("{SELECT_ALL}{keys}")).await;
    }

    /// Types after the text that the element has.
    pub async fn type_into(&self, selector: &str, keys: &str) {
        self.post(&format!("element/{}/value", self.finds(selector).await), json!({"text": keys})).await;
    }

    /// Exceptions, breaches of the content security policy and failed requests since this was last called.
    /// A 503 is left out, since a starved machine can cause one and the page then asks again.
    pub async fn errors(&self) -> Vec<String> {
        let entries = self.post("se/log", json!({"type": "browser"})).await;
        let severe = entries.as_array().unwrap().iter().filter(|entry| entry["level"] == "SEVERE");
        severe.map(|entry| text(&entry["message"]).to_owned()).filter(|it| !it.contains("status of 503")).collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Its helper processes follow it. The driver is killed next, as its field is dropped.
        if let Some(chromium) = self.chromium {
            let _ = kill(chromium, Signal::SIGKILL);
        }
    }
}
