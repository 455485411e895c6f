//! What users hear of their own work.

use crate::harness::*;

tests! {
    ControlPlane: one_notice_covers_each_whole_by_mail_webhook_and_slack,
}

async fn one_notice_covers_each_whole_by_mail_webhook_and_slack(world: &'static World) {
    let receiver = Mock::start().await;
    let hosts = json!(["example.com", receiver.url.trim_start_matches("http://")]);
    let campus = Campus::start(world, &format!("notice_hosts: {hosts}")).await;
    let (master, others) = (&campus.master, campus.master.fake_pool(1, json!({})).await);
    let user = master.api.user("ada", json!({})).await;
    for change in ["mail: ada@example.org", "webhook: http://127.0.0.1:1/hook"] {
        user.refuses(("PATCH", "notifications", change), 422, "is not allowed").await;
    }
    let [hook, slack] = ["hook", "slack"].map(|path| format!("{}/{path}", receiver.url));
    let words =
        ["notify", "set", "--on", "start,end", "--mail", "ada@example.com", "--webhook", &hook, "--slack", &slack];
    let said = String::from_utf8(user.command(&master.dir).args(words).output().await.unwrap().stdout).unwrap();
    assert!(said.contains("whsec_") && !said.contains("/hook"), "{said}");
    assert_eq!(master.api.get("webhooks").await["items"], json!([]));

    let submit = async |route: &str, file: &str| {
        let id = user.ok("POST", route, &format!("{file}\npool: {}", others.name)).await["id"].clone();
        until(async || user.get(&format!("{route}/{id}")).await, |work| !work["finished_at"].is_null()).await;
        id
    };
    others.submit("run: x").await.reaches("Succeeded").await;
    submit("tasks", "run: x\nnotify: [failure]").await;
    let array = submit("experiments", "run: x\narray: {count: 3}").await;
    let steps = "steps: {a: {run: x, array: {count: 2}}, b: {run: x, after: a, env: {FAKE_EXIT_CODE: 3}}, c: {run: x, after: b}}";
    let pipeline = submit("pipelines", steps).await;
    let task = submit("tasks", "run: x\nname: '<!channel> é'\nnotify: [failure]\nenv: {FAKE_EXIT_CODE: 3}").await;

    let notices =
        async || receiver.received("/hook").iter().map(|it| serde_json::from_str(&it.body).unwrap()).collect();
    let notices: Vec<Value> = until(notices, |seen: &Vec<Value>| seen.iter().any(|notice| notice["id"] == task)).await;
    let told: Vec<Value> = notices.iter().map(|it| json!([it["id"], it["occasion"], it["state"]])).collect();
    let expected = json!([
        [array, "start", "Running"],
        [array, "end", "Succeeded"],
        [pipeline, "start", "Running"],
        [pipeline, "end", "Failed"],
        [task, "failure", "Failed"],
    ]);
    assert_eq!(json!(told), expected);
    let in_slack = until(async || receiver.received("/slack"), |seen| seen.len() == notices.len()).await;
    assert_has(&in_slack[4].body, "(&lt;!channel&gt; é) has failed");
    let mails = until(async || campus.mails().await, |mails| mails.len() == notices.len()).await;
    assert_eq!(mails[1]["to"], json!(["ada@example.com"]));
    assert_has(text(&mails[1]["text"]), &format!("Subject: Your array {array} (x) has succeeded"));
    assert_has(text(&mails[1]["text"]), &format!("{}/#/experiments/{array}", campus.url));

    let browser = Browser::start(world).await;
    browser.open(&format!("{}/#/sign-in?token={ADMIN_TOKEN}", campus.url)).await;
    browser.finds("#top-bar nav a").await;
    browser.open(text(&notices[3]["url"])).await;
    browser.shows("#steps", "exited with code 3").await;
    user.ok("POST", "notifications/test", "").await;
    until(async || campus.mails().await, |mails| json!(mails).to_string().contains("A test from Berth")).await;
    master.kill().await;
}
