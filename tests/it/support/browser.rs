//! Real Chromium, driven through chromedriver's WebDriver JSON.

use std::{os::unix::fs::MetadataExt, path::Path, process::Stdio};

use base64::{Engine, prelude::BASE64_STANDARD};
use nix::{
    sys::signal::{Signal, killpg},
    unistd::Pid,
};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::{Child, Command};

use super::{http::client, wait::until_some};

pub const ENTER: &str = "\u{e007}";

pub struct Browser {
    driver: Child,
    /// The driver's address, and then the session's.
    url: String,
    home: TempDir,
}

impl Browser {
    pub async fn start(language: &str) -> Self {
        let home = TempDir::new().unwrap();
        let log = home.path().join("driver.log");
        let driver = Command::new("chromedriver")
            .arg("--port=0")
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", home.path())
            .env("TMPDIR", home.path())
            .stdout(std::fs::File::create(&log).unwrap())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .expect("chromedriver should be on PATH");
        let mut browser = Self { driver, url: String::new(), home };
        let started = regex::Regex::new(r"successfully on port (\d+)\.").unwrap();
        let port = until_some("chromedriver to listen", async || {
            Some(started.captures(&std::fs::read_to_string(&log).ok()?)?[1].to_owned())
        });
        browser.url = format!("http://127.0.0.1:{}/session", port.await);

        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
            --disable-background-networking --disable-component-update --disable-dev-shm-usage";
        let mut args: Vec<&str> = flags.split_whitespace().collect();
        let is_root = browser.home.path().metadata().unwrap().uid() == 0;
        args.extend(is_root.then_some("--no-sandbox"));
        let options = json!({ "args": args, "prefs": { "intl.accept_languages": language } });
        let wanted =
            json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": options } } });
        let session = browser.command("", wanted).await;
        browser.url += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser.resize(1280, 760).await;
        browser
    }

    pub async fn open(&self, url: &str) {
        self.command("/url", json!({ "url": url })).await;
    }

    pub async fn eval(&self, expression: &str) -> Value {
        let script = json!({ "script": format!("return {expression}"), "args": [] });
        self.command("/execute/sync", script).await
    }

    /// Waits until what the selector finds shows these words.
    pub async fn until_shown(&self, selector: &str, words: &str) {
        let (selector, words) = (json!(selector), json!(words));
        let probe = format!("!!document.querySelector({selector})?.innerText.includes({words})");
        until_some(&probe, async || (self.eval(&probe).await == true).then_some(())).await;
    }

    /// Clicks the last button or option with this label, once there is one.
    pub async fn click(&self, label: &str) {
        let path = format!("(//button|//option)[.='{label}']");
        let find = json!({ "using": "xpath", "value": path });
        let element = until_some(&path, async || {
            self.command("/elements", find.clone()).await.as_array()?.last().cloned()
        });
        self.on_element(&element.await, "click", json!({})).await;
    }

    /// Types into whatever has the focus.
    pub async fn type_in(&self, keys: &str) {
        let focused = self.eval("document.activeElement").await;
        self.on_element(&focused, "value", json!({ "text": keys })).await;
    }

    pub async fn resize(&self, width: u32, height: u32) {
        let screen =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.devtools("Emulation.setDeviceMetricsOverride", screen).await;
    }

    pub async fn devtools(&self, method: &str, params: Value) -> Value {
        self.command("/goog/cdp/execute", json!({ "cmd": method, "params": params })).await
    }

    /// Saves a picture if `TEST_SCREENSHOTS` names a folder.
    pub async fn screenshot(&self, name: &str) {
        let Some(folder) = std::env::var_os("TEST_SCREENSHOTS") else { return };
        let shot = self.devtools("Page.captureScreenshot", json!({})).await;
        let png = BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap();
        std::fs::write(Path::new(&folder).join(format!("{name}.png")), png).unwrap();
    }

    async fn on_element(&self, element: &Value, action: &str, body: Value) {
        let id = element["element-6066-11e4-a52e-4f735466cecf"].as_str().unwrap();
        self.command(&format!("/element/{id}/{action}"), body).await;
    }

    async fn command(&self, path: &str, body: Value) -> Value {
        let response =
            client().post(format!("{}{path}", self.url)).json(&body).send().await.unwrap();
        let (status, mut answer) = (response.status(), response.json::<Value>().await.unwrap());
        assert!(status.is_success(), "{path} {body}: {}", answer["value"]["message"]);
        answer["value"].take()
    }
}

impl Drop for Browser {
    /// The driver leads a process group of its own, with the browser in it.
    fn drop(&mut self) {
        if let Some(id) = self.driver.id() {
            killpg(Pid::from_raw(id.try_into().unwrap()), Signal::SIGKILL).ok();
        }
    }
}
