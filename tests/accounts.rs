//! Signing in, users' own tokens, leaving, and users without a team.

use std::process::Stdio;

use tokio::io::{AsyncBufReadExt, BufReader};

use crate::harness::*;

tests! {
    ControlPlane: a_sign_in_lasts_as_long_as_the_issuer_vouches_for_it,
    ControlPlane: own_tokens_expire_make_no_others_and_follow_their_users_rights,
    Containers: deleting_a_user_ends_their_streams_and_secrets_and_can_cancel_their_work,
    Containers: users_without_a_team_see_each_others_work_only_if_the_admin_wants_that,
}

async fn a_sign_in_lasts_as_long_as_the_issuer_vouches_for_it(world: &'static World) {
    let (campus, browser, home) = (Campus::start(world, "").await, Browser::start(world).await, world.folder());
    let admin = &campus.master.api;
    campus.set_account("ada", Some("ml-vision")).await;
    let client = || {
        let mut command = berth(&home);
        command.env("SSL_CERT_FILE", &campus.certificate).env_remove("SSL_CERT_DIR");
        command
    };
    let mut login = client()
        .args(["login", &campus.url, "--no-browser"])
        .stderr(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let prompt = BufReader::new(login.stderr.as_mut().unwrap()).lines().next_line().await.unwrap().unwrap();
    assert_has(&prompt, &format!("Open {}/#/login in a browser", campus.url));

    browser.open(&format!("{}/#/login", campus.url)).await;
    browser.click("#single-sign-on").await;
    browser.type_into("#account", "ada").await;
    browser.click("#enter").await;
    browser.type_into("#code", &prompt.rsplit(' ').next().unwrap().to_lowercase()).await;
    browser.click("#approve").await;
    browser.shows("#page", "Approved").await;
    assert!(login.wait().await.unwrap().success());
    browser.open(&format!("{}/api/v1/info", campus.url)).await;
    let cookie = browser.cookies().await[0].clone();
    assert_eq!(
        [&cookie["secure"], &cookie["httpOnly"], &cookie["sameSite"]],
        [&json!(true), &json!(true), &json!("Strict")]
    );
    assert_has(campus.master.says(&["user", "list"]).await, "ada@example.com");
    admin.refuses(("PUT", "users/ada@example.com", "role: admin"), 409, "change their groups there").await;
    let (status, page) = admin.root("auth/callback?code=stolen&state=guessed").await;
    assert!(status == 403 && page.contains("did not begin this sign-in"), "{page}");

    let made = client().args(["token", "create", "nightly"]).output().await.unwrap();
    let script = admin.with_token(String::from_utf8(made.stdout).unwrap().trim());
    assert_eq!(script.get("info").await["user"]["teams"], json!(["vision"]));
    // Each change takes a renewal, and a refresh token that was used twice would end them all.
    for (group, team) in [("ml-speech", "speech"), ("ml-vision", "vision")] {
        campus.set_account("ada", Some(group)).await;
        let at_once = async || futures::future::join_all((0..4).map(|_| script.get("info"))).await;
        until(at_once, |answers| answers.iter().all(|info| info["user"]["teams"] == json!([team]))).await;
    }
    assert!(client().args(["user", "whoami"]).output().await.unwrap().status.success());

    // An open stream ends though its user makes no other request.
    let events = script.request("GET", "events").send().await.unwrap().error_for_status().unwrap();
    campus.set_account("ada", None).await;
    tokio::time::timeout(PATIENCE, events.bytes()).await.unwrap().unwrap();
    until(async || script.call("GET", "info", "").await.0, |status| *status == 401).await;
    let refused = client().args(["user", "whoami"]).output().await.unwrap();
    assert_has(String::from_utf8_lossy(&refused.stderr), "sign in again");
    browser.open(&campus.url).await;
    browser.finds("#single-sign-on").await;
    campus.master.kill().await;
}

async fn own_tokens_expire_make_no_others_and_follow_their_users_rights(world: &'static World) {
    let (admin, name) = (&world.master().await.api, world.name());
    let (user, tokens) = (admin.user(&name, json!({})).await, format!("users/{name}/tokens"));
    let made = user.ok("POST", &tokens, "name: nightly").await;
    let time = |token: &Value, field: &str| text(&token[field]).parse::<jiff::Timestamp>().unwrap().as_second();
    assert_eq!((time(&made, "expires_at") - time(&made, "created_at") + 3600) / 86_400, 90);
    user.refuses(("POST", &tokens, "expires_in: 366d"), 422, "365d").await;
    user.refuses(("POST", "users/admin/tokens", ""), 403, "only an admin").await;

    let script = user.with_token(text(&made["token"]));
    script.refuses(("POST", &tokens, ""), 403, "cannot make another").await;
    let brief = admin.ok("POST", &tokens, "expires_in: 1h").await;
    let offspring = user.with_token(text(&brief["token"])).ok("POST", &tokens, "").await;
    assert_eq!(offspring["expires_at"], brief["expires_at"]);
    admin.ok("DELETE", &format!("tokens/{}", brief["id"]), "").await;
    user.with_token(text(&offspring["token"])).refuses(("GET", "info", ""), 401, "revoked").await;
    admin.ok("PUT", &format!("users/{name}"), "role: viewer").await;
    script.refuses(("POST", "tasks", "run: x"), 403, "a viewer").await;
    assert_eq!(user.get(&tokens).await["items"][1]["name"], "nightly");
    user.ok("DELETE", &format!("tokens/{}", made["id"]), "").await;
    script.refuses(("GET", "info", ""), 401, "revoked").await;
}

async fn deleting_a_user_ends_their_streams_and_secrets_and_can_cancel_their_work(world: &'static World) {
    let (master, name) = (world.master().await, world.name());
    let pool = Pool { api: master.api.user(&name, json!({})).await, ..master.real_pool(json!({})).await };
    pool.api.ok("PUT", "secrets/hf", "value: hf_123456").await;
    let task = pool.submit("name: forgotten\nrun: echo open; sleep 9999").await;
    task.reaches("Running").await;
    let id = task.id.to_string();
    let mut streams = Vec::new();
    for words in [&["logs", "-f", &id][..], &["exec", &id, "--", "sh", "-c", "echo open; sleep 9999"]] {
        let mut stream =
            pool.api.command(&master.dir).args(words).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        assert_eq!(BufReader::new(stream.stdout.as_mut().unwrap()).lines().next_line().await.unwrap().unwrap(), "open");
        streams.push(stream);
    }

    let said = master.says(&["user", "delete", &name]).await;
    assert!(said.contains("forgotten") && said.contains("--cancel"), "{said}");
    for (stream, why) in streams.into_iter().zip(["revoked", "signed out"]) {
        let ended = tokio::time::timeout(PATIENCE, stream.wait_with_output()).await.unwrap().unwrap();
        assert_has(String::from_utf8_lossy(&ended.stderr), why);
    }
    let task = Task { pool: Pool { api: master.api.clone(), ..pool }, id: task.id };
    assert_eq!(task.get().await["state"], "Running");
    master.says(&["user", "delete", &name, "--cancel"]).await;
    task.reaches("Cancelled").await;
    assert_eq!(master.api.user(&name, json!({})).await.get("secrets").await["items"], json!([]));
}

async fn users_without_a_team_see_each_others_work_only_if_the_admin_wants_that(world: &'static World) {
    let master = Master::start(world, None, "").await;
    let pool = master.real_pool(json!({})).await;
    let (ada, bo) = (master.api.user("ada", json!({})).await, master.api.user("bo", json!({})).await);
    let task = Pool { api: ada.clone(), ..pool.clone() }.submit("run: x\nstart_after: 9d").await;
    let logs = format!("tasks/{}/logs", task.id);
    ada.bytes(&logs).await;
    bo.refuses(("GET", &logs, ""), 403, "without a team").await;
    for field in [format!("checkpoint_from: {}", task.id), format!("inputs: {{/in: {}}}", task.id)] {
        let file = format!("run: x\npool: {}\n{field}", pool.name);
        bo.refuses(("POST", "tasks?dry_run", &file), 422, "is not yours").await;
        ada.ok("POST", "tasks?dry_run", &file).await;
    }
    let open = Master::start_on(world, master.database_url.clone(), None, "private_without_team: false").await;
    let token = master.api.ok("POST", "users/bo/tokens", "").await;
    open.api.with_token(text(&token["token"])).bytes(&logs).await;
    open.kill().await;
    master.kill().await;
}
