//! Who may do what, and the ways of showing who one is.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use nix::sys::signal::Signal;
use rcgen::{KeyPair, PublicKeyData};

use crate::harness::*;

tests! {
    Containers: every_route_admits_just_those_whom_it_should,
    ControlPlane: users_change_only_their_own_tasks_and_see_only_their_teams_logs,
    ControlPlane: tokens_are_stored_hashed_and_can_expire_or_be_revoked,
    ControlPlane: a_closed_pool_takes_only_its_teams,
    ControlPlane: oidc_tokens_bring_teams_and_roles_and_follow_a_new_key,
    ControlPlane: a_cookie_counts_only_for_the_dashboards_own_requests,
    ControlPlane: admins_actions_are_audited_and_no_secret_is_shown,
    ControlPlane: the_master_speaks_tls_and_its_plain_address_is_for_pods,
    ControlPlane: default_pods_pass_the_baseline_level,
}

/// Who is admitted, beside admins unless it is a pod alone: a viewer of the task's team, a user of another team or of none, the owner, and the task's pod.
const ADMITTED: [(&str, &str); 8] = [
    (
        "viewer other owner",
        "GET tasks,GET tasks/{id},GET tasks/{id}/events,GET experiments,GET experiments/{id},\
        GET experiments/{id}/trials,GET allocations,GET allocations/{id},GET pools,GET pools/{name},GET pools/{name}/queue,\
        GET pipelines,GET pipelines/{id},GET nodes,GET nodes/{name},GET info,GET usage,GET events,POST session,DELETE session,\
        POST slurm/conversions,GET reservations,GET secrets,DELETE secrets/{name},GET notifications,PUT logins/{code},\
        GET clusters,GET clusters/{name}",
    ),
    ("viewer other owner pod", "GET workdirs/{id}"),
    (
        "viewer owner",
        "GET tasks/{id}/logs,GET tasks/{id}/metrics,GET tasks/{id}/resources,GET tasks/{id}/files,\
        GET tasks/{id}/files/{path},POST tasks/{id}/archive,GET experiments/{id}/metrics,GET experiments/{id}/files,\
        POST experiments/{id}/archive,GET experiments/{id}/failures",
    ),
    (
        "other owner",
        "POST tasks,POST tasks/batch,POST experiments,POST workdirs,POST data,POST pipelines,PUT secrets/{name},PATCH notifications,POST notifications/test,\
        POST tasks/pause,POST tasks/resume,POST tasks/cancel",
    ),
    (
        "owner",
        "PATCH tasks/{id},POST tasks/{id}/pause,POST tasks/{id}/resume,POST tasks/{id}/cancel,GET tasks/{id}/exec,\
        GET tasks/{id}/ports/{port},POST tasks/{id}/files,PUT tasks/{id}/files/{path},POST tasks/{id}/stacks,\
        POST tasks/{id}/signal,PATCH experiments/{id},POST experiments/{id}/retry,POST pipelines/{id}/pause,\
        POST pipelines/{id}/resume,POST pipelines/{id}/cancel,POST pipelines/{id}/retry,POST experiments/{id}/pause,\
        POST experiments/{id}/resume,POST experiments/{id}/cancel,GET users/{name},GET users/{name}/tokens,DELETE tokens/{id},\
        POST users/{name}/tokens,DELETE tasks/{id},DELETE experiments/{id},DELETE pipelines/{id}",
    ),
    ("pod", "GET tasks/{id}/launch-key,GET tasks/{id}/secrets"),
    ("owner pod", "POST tasks/{id}/metrics"),
    (
        "",
        "PUT pools/{name},DELETE pools/{name},POST nodes/{name}/disable,POST nodes/{name}/drain,POST nodes/{name}/enable,\
        GET users,PUT users/{name},DELETE users/{name},GET audit,GET webhooks,POST webhooks,\
        GET webhooks/{id},DELETE webhooks/{id},POST webhooks/{id}/test,PUT reservations/{name},DELETE reservations/{name},\
        POST clusters/{name}/lost",
    ),
];

async fn every_route_admits_just_those_whom_it_should(world: &'static World) {
    // A fast machine tries every route with a wrong token within one second.
    let master = Master::start(world, None, "limits: {wrong_tokens_per_second: 1000}").await;
    let (admin, pool) = (&master.api, master.real_pool(json!({})).await);
    let user =
        async |name: &str, role: &str, team: &str| admin.user(name, json!({"role": role, "teams": [team]})).await;
    let (viewer, other, owner) = (
        user("viewer", "viewer", "default").await,
        user("other", "user", "b").await,
        user("owner", "user", "default").await,
    );
    // The owner's work is in the team `default`, as that of users without a team is.
    let teamless = admin.user("teamless", json!({})).await;
    let mut archive = tar::Builder::new(Vec::new());
    archive.append_path_with_name(repository().join("README.md"), "README.md").unwrap();
    let upload = owner.request("POST", "workdirs").body(archive.into_inner().unwrap()).send().await.unwrap();
    let workdir = text(&upload.json::<Value>().await.unwrap()["id"]).to_owned();
    let pool = Pool { api: owner.clone(), ..pool };
    let task = pool.submit(&format!("workdir: {workdir}\nrun: cat $BERTH_TOKEN_FILE; echo; sleep 9999")).await;
    let pod = admin.with_token(task.logs("\n", 1).await.trim());
    let experiment =
        owner.ok("POST", "experiments", &format!("run: 'true'\nsearcher: {{name: single}}\npool: {}", pool.name)).await;
    let pipeline =
        owner.ok("POST", "pipelines", &format!("steps: {{only: {{run: 'true'}}}}\npool: {}", pool.name)).await;

    let description = admin.with_token("").get("openapi.json").await;
    for name in
        description.to_string().split("#/components/schemas/").skip(1).map(|rest| rest.split('"').next().unwrap())
    {
        assert!(description["components"]["schemas"][name].is_object(), "{name} is not described");
    }
    let described = description["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        methods
            .as_object()
            .unwrap()
            .keys()
            .map(|method| format!("{} {}", method.to_uppercase(), &path["/api/v1/".len()..]))
    });
    let routes: Vec<_> =
        ADMITTED.iter().flat_map(|(who, routes)| routes.split(',').map(move |route| (*who, route))).collect();
    assert_eq!(described.collect::<BTreeSet<_>>(), routes.iter().map(|(_, route)| route.to_string()).collect());

    let (nobody, stranger) = (admin.with_token(""), admin.with_token("wrong"));
    let callers = [
        ("pod", &pod),
        ("nobody", &nobody),
        ("nobody", &stranger),
        ("viewer", &viewer),
        ("other", &other),
        ("other", &teamless),
        ("owner", &owner),
        ("admin", admin),
    ];
    // The pod goes first, while it still runs.
    for (name, api) in callers {
        for (who, route) in &routes {
            let (method, pattern) = route.split_once(' ').unwrap();
            let thing = match pattern.split('/').next().unwrap() {
                "tasks" => task.id.to_string(),
                "experiments" => experiment["id"].to_string(),
                "pipelines" => pipeline["id"].to_string(),
                "workdirs" => workdir.clone(),
                "users" if method == "GET" || method == "POST" => "owner".to_owned(),
                "tokens" => admin.ok("POST", "users/owner/tokens", "").await["id"].to_string(),
                _ => "9999".to_owned(),
            };
            let path = pattern
                .replace("{id}", &thing)
                .replace("{name}", &thing)
                .replace("{code}", &thing)
                .replace("{port}", "80")
                .replace("{path}", "x");
            // The parameter keeps a reading from starting a pod for nothing.
            let is_admitted = (name == "admin" && *who != "pod") || who.split(' ').any(|admitted| admitted == name);
            let path = if pattern.contains("/files") && is_admitted { path + "?recursive=maybe" } else { path };
            let path = if method == "DELETE" { path + "?dry_run" } else { path };
            let body = if pattern.ends_with("metrics") {
                r#"{"loss": 1}"#
            } else if pattern.ends_with("archive") {
                "paths: [..]"
            } else if pattern.ends_with("signal") {
                "signal: NONE"
            } else if method == "PATCH" {
                "priority: 1"
            } else {
                "{}"
            };
            let status = api.request(method, &path).body(body).send().await.unwrap().status().as_u16();
            // Another's token is not even shown to exist.
            let is_refused = status == 403 || (pattern == "tokens/{id}" && status == 404);
            let seen = (status == 401, is_refused, status >= 500);
            assert_eq!(
                seen,
                (name == "nobody", name != "nobody" && !is_admitted, false),
                "{route} as {name} gave {status}"
            );
        }
    }
    task.reaches("Cancelled").await;
    pod.refuses(("GET", &format!("workdirs/{workdir}"), ""), 401, "pod").await;
}

async fn a_closed_pool_takes_only_its_teams(world: &'static World) {
    let pool = world.fake_pool(1, json!({"closed": true, "teams": {"a": {}}})).await;
    for (team, status) in [("a", 201), ("b", 422)] {
        let api = pool.api.user(&world.name(), json!({"teams": [team]})).await;
        assert_eq!(Pool { api, ..pool.clone() }.try_submit("run: x").await.0, status);
    }
}

async fn oidc_tokens_bring_teams_and_roles_and_follow_a_new_key(world: &'static World) {
    let (issuer, [first, second]) =
        (Mock::start().await, [(); 2].map(|()| KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap()));
    let publish = |id: &str, key: &KeyPair| {
        let [x, y] = [1..33, 33..65].map(|range| BASE64_URL_SAFE_NO_PAD.encode(&key.der_bytes()[range]));
        let shared = json!({"kty": "oct", "kid": "shared", "k": "c2VjcmV0"});
        let keys =
            json!({"keys": [{"kty": "unheard-of"}, shared, {"kty": "EC", "crv": "P-256", "kid": id, "x": x, "y": y}]});
        let discovery = json!({"issuer": issuer.url, "jwks_uri": format!("{}/keys", issuer.url)});
        issuer.set(move |request| Some((200, if request.path == "/keys" { &keys } else { &discovery }.to_string())));
    };
    let config = format!(
        "oidc: {{issuer: '{}', audience: berth, teams: {{ml-vision: vision}}, admin_groups: [ops]}}",
        issuer.url
    );
    let master = Master::start(world, None, &config).await;
    let signed = |algorithm, id: &str, key: &EncodingKey, changes: Value| {
        let expiry = jiff::Timestamp::now().as_second() + 3600;
        let mut claims = json!({"iss": issuer.url, "aud": "berth", "exp": expiry, "email": "user@example.com", "groups": ["x", "ml-vision"]});
        claims.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        master.api.with_token(
            &jsonwebtoken::encode(&Header { kid: Some(id.into()), ..Header::new(algorithm) }, &claims, key).unwrap(),
        )
    };
    let token = |id: &str, key: &KeyPair, changes| {
        signed(Algorithm::ES256, id, &EncodingKey::from_ec_der(&key.serialize_der()), changes)
    };
    let info = ("GET", "info", "");

    token("1", &first, json!({})).refuses(info, 503, "keys cannot be fetched").await;
    publish("1", &first);
    let user = token("1", &first, json!({}));
    assert_eq!(
        user.get("info").await["user"],
        json!({"name": "user@example.com", "role": "user", "teams": ["vision"]})
    );
    assert_eq!(
        Pool { api: user.clone(), ..master.fake_pool(1, json!({})).await }.submit("run: x").await.get().await["team"],
        "vision"
    );
    assert_eq!(token("1", &first, json!({"groups": ["ops"]})).get("info").await["user"]["role"], "admin");
    for (changes, status, part) in [
        (json!({"exp": 1}), 401, "has expired"),
        (json!({"aud": "other"}), 401, "not for the audience"),
        (json!({"iss": "https://example.com"}), 401, "neither"),
        (json!({"email_verified": false}), 401, "unverified"),
        (json!({"email": "admin"}), 401, "no valid user name"),
        (json!({"groups": ["x"]}), 403, "in no group"),
        (json!({"xms_edov": false}), 401, "unverified"),
        (json!({"groups": null, "_claim_names": {"groups": "src1"}}), 403, "`groups_claim: roles`"),
        (json!({"groups": null, "hd": "example.com"}), 403, "`groups_claim: hd`"),
    ] {
        token("1", &first, changes).refuses(info, status, part).await;
    }
    let [holder, successor] = ["1", "2"].map(|id| token("1", &first, json!({"email": "moved@example.com", "oid": id})));
    holder.get("info").await;
    successor.refuses(info, 403, "another account has signed in").await;
    master.api.ok("DELETE", "users/moved@example.com", "").await;
    successor.get("info").await;
    token("1", &second, json!({})).refuses(info, 401, "not signed").await;
    for (id, secret) in [("shared", &b"secret"[..]), ("shared", b"c2VjcmV0"), ("1", first.der_bytes())] {
        signed(Algorithm::HS256, id, &EncodingKey::from_secret(secret), json!({}))
            .refuses(info, 401, "not signed")
            .await;
    }
    let cookie = sign_in(&user).await;
    assert_eq!(
        master.api.with_token("").request("GET", "info").header("Cookie", cookie).send().await.unwrap().status(),
        200
    );

    publish("2", &second);
    until(async || token("2", &second, json!({})).call("GET", "info", "").await, |(status, _)| *status == 200).await;
    user.refuses(info, 401, "not signed").await;
}

async fn sign_in(api: &Api) -> String {
    let answer = api.request("POST", "session").send().await.unwrap();
    let cookie = answer.headers()["set-cookie"].to_str().unwrap();
    assert_has(cookie, "HttpOnly; SameSite=Strict");
    cookie.split(';').next().unwrap().to_owned()
}

async fn a_cookie_counts_only_for_the_dashboards_own_requests(world: &'static World) {
    let (admin, name) = (&world.master().await.api, world.name());
    let (user, nobody) = (admin.user(&name, json!({})).await, admin.with_token(""));
    let status = async |cookie: &str, method: &str, path: &str, headers: &[(&str, &str)]| {
        let request = headers.iter().fold(nobody.request(method, path), |it, (name, value)| it.header(*name, *value));
        request.header("Cookie", format!("other=1; {cookie}")).send().await.unwrap().status().as_u16()
    };
    let (cookie, second, own) = (sign_in(&user).await, sign_in(&user).await, ("X-Berth-Dashboard", "1"));
    assert_eq!(status(&cookie, "GET", "info", &[]).await, 200);
    assert_eq!(status(&cookie, "GET", "info", &[("Sec-Fetch-Site", "same-site")]).await, 403);
    assert_eq!(status(&cookie, "GET", "tasks/1/exec", &[("Upgrade", "websocket")]).await, 403);
    assert_eq!(status(&cookie, "POST", "tasks", &[]).await, 403);
    assert_eq!(status(&cookie, "POST", "session", &[own]).await, 401);
    assert_eq!(status(&cookie, "DELETE", "session", &[own]).await, 204);
    assert_eq!((status(&cookie, "GET", "info", &[]).await, status(&second, "GET", "info", &[]).await), (401, 200));
    let token = admin.get(&format!("users/{name}/tokens")).await["items"][0]["id"].clone();
    admin.ok("DELETE", &format!("tokens/{token}"), "").await;
    assert_eq!(status(&second, "GET", "info", &[]).await, 401);
}

async fn admins_actions_are_audited_and_no_secret_is_shown(world: &'static World) {
    let (master, receiver) = (Master::start(world, None, "").await, Mock::start().await);
    master.stop_with(Signal::SIGTERM).await;
    let log = std::fs::File::options().append(true).open(master.dir.join("master.log")).unwrap();
    let mut command = berth(&master.dir);
    command
        .args(["serve", "--database-url", &master.database_url, "--admin-token", "SECRET-of-the-new-admin"])
        .env("BERTH_LOG", "berth=trace");
    command.arg("--config").arg(master.dir.join("config.yaml")).arg("--kubeconfig").arg(master.dir.join("kubeconfig"));
    let _verbose = command.stderr(log).spawn().unwrap();
    let (replaced, admin) = (&master.api, master.api.with_token("SECRET-of-the-new-admin"));
    until(async || admin.root("readyz").await.0, |status| *status == 200).await;
    replaced.refuses(("GET", "info", ""), 401, "unknown or revoked").await;

    let template =
        json!({"spec": {"containers": [{"name": "main", "env": [{"name": "KEY", "value": "SECRET-in-a-template"}]}]}});
    admin.ok("PUT", "pools/p", "{}").await;
    admin.ok("PUT", "pools/p", &json!({"pod_template": template}).to_string()).await;
    admin.ok("PUT", "users/u", "teams: [a]").await;
    let token = admin.ok("POST", "users/u/tokens", "expires_in: 1h").await;
    let task = admin
        .with_token(text(&token["token"]))
        .ok("POST", "tasks", "run: x\npool: p\nimage: i\nenv: {KEY: SECRET-in-a-task}")
        .await;
    admin.ok("POST", &format!("tasks/{}/cancel", task["id"]), "").await;
    admin.refuses(("DELETE", "users/admin", ""), 409, "own user").await;
    receiver.set(|_| Some((500, String::new())));
    let webhook = admin.ok("POST", "webhooks", &format!("url: {}/SECRET-in-an-address", receiver.url)).await;
    admin.ok("POST", "webhooks/1/test", "").await;
    let webhooks = until(async || admin.get("webhooks").await, |page| page["items"][0]["last_error"].is_string()).await;
    let refusal = admin.with_token("SECRET-mistyped").call("GET", "info", "").await.1;

    let audit = admin.get("audit").await;
    let line = |it: &Value| ["user", "action", "target", "outcome", "detail"].map(|field| text(&it[field])).join("|");
    assert_eq!(
        audit["items"].as_array().unwrap().iter().rev().map(line).collect::<Vec<_>>(),
        [
            "admin|pool.put|p|done|new",
            "admin|pool.put|p|done|changes pod_template",
            r#"admin|user.put|u|done|{"role":null,"teams":["a"]}"#,
            "admin|token.create|u|done|expires in 1h",
            "admin|task.cancel|1|allowed|owned by u",
            "admin|user.delete|admin|refused|",
            &format!("admin|webhook.create|{}|done|", receiver.url),
            "admin|webhook.test|1|done|",
        ]
    );
    let mut shown = format!("{audit}{webhooks}{refusal}{}{}", admin.root("metrics").await.1, master.log());
    for config in
        ["database_url: [postgres://u:SECRET@h/d", "database_url: postgres://u:SECRET/@h/d", "admin_token: {SECRET: 1}"]
    {
        std::fs::write(master.dir.join("bad.yaml"), config).unwrap();
        let mut serve = berth(&master.dir);
        serve
            .args(["serve", "--listen", "127.0.0.1:0", "--config"])
            .arg(master.dir.join("bad.yaml"))
            .arg("--kubeconfig")
            .arg(world.kubeconfig());
        let failed = serve.output().await.unwrap();
        assert!(!failed.status.success());
        shown += &String::from_utf8_lossy(&failed.stderr).replace("admin_token.SECRET", "");
    }
    let password = reqwest::Url::parse(&master.database_url).unwrap().password().unwrap().to_owned();
    for secret in ["SECRET", text(&token["token"]), text(&webhook["secret"]), &password, &world.master_token] {
        assert!(!shown.contains(secret), "{secret} is in {shown}");
    }
}

async fn the_master_speaks_tls_and_its_plain_address_is_for_pods(world: &'static World) {
    let (dir, [port, pod_port]) = (world.folder(), [(); 2].map(|()| berth_local::free_port().unwrap()));
    let issue = |name: &str| {
        let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
        for (file, pem) in
            [(name, made.cert.pem()), ("tls.crt", made.cert.pem()), ("tls.key", made.signing_key.serialize_pem())]
        {
            std::fs::write(dir.join(file), pem).unwrap();
        }
    };
    issue("first.crt");
    let mut serve = berth(&dir);
    serve.current_dir(&dir).args([
        "serve",
        "--tls-certificate",
        "tls.crt",
        "--tls-key",
        "tls.key",
        "--admin-token",
        ADMIN_TOKEN,
    ]);
    serve.args(["--listen", &format!("127.0.0.1:{port}"), "--pod-listen", &format!("127.0.0.1:{pod_port}")]);
    serve.args(["--database-url", &world.database().await]).arg("--kubeconfig").arg(world.kubeconfig());
    let _master = serve.stderr(std::process::Stdio::null()).spawn().unwrap();
    let plain = Api::new(format!("http://127.0.0.1:{pod_port}"), ADMIN_TOKEN);
    until(async || plain.root("readyz").await.0, |status| *status == 200).await;

    let is_trusted_by = async |certificate: &str| {
        let mut client = berth(&dir);
        client.args(["user", "whoami"]).env("SSL_CERT_FILE", dir.join(certificate)).env_remove("SSL_CERT_DIR");
        client
            .env("BERTH_URL", format!("https://localhost:{port}"))
            .env("BERTH_TOKEN", ADMIN_TOKEN)
            .output()
            .await
            .unwrap()
            .status
            .success()
    };
    assert!(is_trusted_by("first.crt").await);
    issue("second.crt");
    assert_eq!((is_trusted_by("first.crt").await, is_trusted_by("second.crt").await), (false, true));
    assert_eq!(Api::new(format!("http://127.0.0.1:{port}"), "").root("healthz").await.0, 0);
    plain.refuses(("GET", "tasks/1/metrics", ""), 403, "pods alone").await;
    assert_eq!((plain.call("GET", "tasks", "").await.0, plain.root("metrics").await.0), (404, 200));
}

async fn default_pods_pass_the_baseline_level(world: &'static World) {
    let pool = world.fake_pool(1, json!({})).await;
    world.kubectl(&format!("label namespace {} pod-security.kubernetes.io/enforce=baseline", pool.name)).await;
    let privileged =
        format!(r#"-n {} run p --image i --overrides {{"spec":{{"hostPID":true}}}} --dry-run=server"#, pool.name);
    until(
        async || world.kubectl_with(&privileged, "").await,
        |it| it.as_ref().is_err_and(|why| why.contains("violates PodSecurity")),
    )
    .await
    .unwrap_err();
    pool.submit("run: [x]\nreplicas: 2\nresources: {gpus: 1, memory: 2Gi, shm: 1Gi}").await.reaches("Succeeded").await;
}

async fn users_change_only_their_own_tasks_and_see_only_their_teams_logs(world: &'static World) {
    let pool = world.fake_pool(1, json!({})).await;
    let user =
        async |role: &str, team: &str| pool.api.user(&world.name(), json!({"role": role, "teams": [team]})).await;
    let (owner, mate, viewer, outsider) =
        (user("user", "a").await, user("user", "a").await, user("viewer", "a").await, user("user", "b").await);
    let task = Pool { api: owner.clone(), ..pool.clone() }.hold(1, "").await;
    let (path, file) = (format!("tasks/{}", task.id), format!("run: x\npool: {}\nteam: a", pool.name));
    for (method, path, body, expected) in [
        ("GET", path.clone(), "", [200, 200, 200, 200]),
        ("GET", format!("{path}/logs"), "", [200, 200, 200, 403]),
        ("PATCH", path.clone(), "priority: 1", [200, 403, 403, 403]),
        ("POST", format!("{path}/pause"), "", [200, 403, 403, 403]),
        ("POST", format!("{path}/cancel"), "", [200, 403, 403, 403]),
        ("POST", "tasks".into(), &file, [201, 201, 403, 422]),
        ("PUT", "pools/new".into(), "{}", [403; 4]),
        ("DELETE", format!("pools/{}", pool.name), "", [403; 4]),
        ("POST", format!("nodes/{}/drain", pool.node(0)), "", [403; 4]),
        ("PUT", "users/new".into(), "role: admin", [403; 4]),
        ("POST", "users/admin/tokens".into(), "", [403; 4]),
        ("DELETE", "tokens/1".into(), "", [404; 4]),
    ] {
        for (api, status) in [&owner, &mate, &viewer, &outsider].into_iter().zip(expected) {
            assert_eq!(api.call(method, &path, body).await.0, status, "{method} {path}");
        }
    }
    assert!(mate.get(&path).await["spec"].is_object() && outsider.get(&path).await["spec"].is_null());
}

async fn tokens_are_stored_hashed_and_can_expire_or_be_revoked(world: &'static World) {
    let (master, name) = (world.master().await, world.name());
    master.api.user(&name, json!({})).await;
    let make = async |body: &str| master.api.ok("POST", &format!("users/{name}/tokens"), body).await;
    let (lasting, brief) = (make("").await, make("expires_in: 1s").await);
    let database = sqlx::PgPool::connect(&master.database_url).await.unwrap();
    let stored: String =
        sqlx::query_scalar("SELECT string_agg(tokens::text || encode(sha256, 'escape'), '') FROM tokens")
            .fetch_one(&database)
            .await
            .unwrap();
    assert!(
        stored.contains(&name)
            && !stored.contains(text(&lasting["token"]))
            && !master.log().contains(text(&lasting["token"]))
    );

    let (lasting_api, brief_api) =
        (master.api.with_token(text(&lasting["token"])), master.api.with_token(text(&brief["token"])));
    assert_has(
        text(&until(async || brief_api.call("GET", "info", "").await, |it| it.0 == 401).await.1["detail"]),
        "expired",
    );
    lasting_api.ok("DELETE", &format!("tokens/{}", lasting["id"]), "").await;
    assert_eq!(lasting_api.call("GET", "info", "").await.0, 401);
}
