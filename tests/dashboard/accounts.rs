//! Sessions, roles, and the user's own page.

use super::*;

pub async fn a_session_leaves_no_token_behind_and_every_tab_follows_it(world: &'static World) {
    let pool = world.fake_pool(1, json!({})).await;
    let task = pool.hold(1, "").await;
    let browser = signed_in(&pool).await;
    assert_eq!(browser.evaluate("location.hash").await, "#/");
    let readable = "[document.cookie, localStorage.length, sessionStorage.length]";
    assert_eq!(browser.evaluate(readable).await, json!(["", 0, 0]));
    browser.reload().await;
    browser.shows("#user", &pool.name).await;

    visit(&browser, &pool, &format!("pools/{}", pool.name)).await;
    browser.type_into("textarea", "# a draft").await;
    browser.shows("#pool-file", "Not saved").await;
    let first_tab = browser.tab().await;
    let second_tab = browser.open_tab().await;
    let other_admin = world.name();
    sign_in(&browser, &pool, &other_admin, "admin").await;
    browser.switch_to(&first_tab).await;
    browser.shows("#user", &other_admin).await;
    assert!(!browser.holds("textarea", "namespace").await.contains("a draft"));

    browser.switch_to(&second_tab).await;
    sign_in(&browser, &pool, &world.name(), "user").await;
    browser.switch_to(&first_tab).await;
    browser.shows("#who-may", "Only admins can edit").await;
    visit(&browser, &pool, &format!("tasks/{}", task.id)).await;
    browser.shows("#who-may", "Only admin and admins can pause").await;
    assert_eq!(browser.text("#pause").await, "");

    browser.click("#sign-out").await;
    browser.finds("#token").await;
    browser.switch_to(&second_tab).await;
    browser.finds("#token").await;
    browser.reload().await;
    browser.finds("#token").await;
    browser.back().await;
    assert!(!text(&browser.evaluate("location.href").await).contains("token"));
}

pub async fn a_user_keeps_tokens_secrets_and_notices(world: &'static World) {
    let receiver = Mock::start().await;
    let host = receiver.url.replace("http://", "");
    let master = Master::start(world, None, &format!("notice_hosts: ['{host}']")).await;
    let pool = master.fake_pool(1, json!({})).await;
    let browser = Browser::start(world).await;
    sign_in(&browser, &pool, "ada", "user").await;
    browser.press("ga").await;

    browser.click("#new-token").await;
    browser.fill("dialog [name=name]", "nightly").await;
    browser.click(AGREE).await;
    let script = pool.api.with_token(&browser.holds("#shown-once", "berth_").await);
    assert_eq!(script.get("info").await["user"]["name"], "ada");
    browser.click("dialog[open] button").await;
    browser.shows("#tokens", "nightly").await;

    browser.click("#set-secret").await;
    browser.fill("dialog [name=name]", "../hf").await;
    browser.fill("dialog [name=value]", "not for the page").await;
    browser.click(AGREE).await;
    browser.shows("dialog .notice", "cannot be the name of a secret").await;
    browser.fill("dialog [name=name]", "hf").await;
    agree(&browser).await;
    browser.click("#delete-hf").await;
    assert_eq!(each(&script.get("secrets").await["items"], "name"), json!(["hf"]));
    agree(&browser).await;
    until(async || browser.text("#secrets tbody").await, |rows| rows.is_empty()).await;

    browser.click("#change-notices").await;
    browser.click("dialog [name=idle]").await;
    browser.fill("dialog [name=webhook]", &format!("{}/hook", receiver.url)).await;
    browser.click(AGREE).await;
    browser.holds("#shown-once", "whsec_").await;
    browser.click("dialog[open] button").await;
    browser.shows("#notices", "It ends · Its GPUs are idle").await;
    browser.click("#test-notices").await;
    until(async || receiver.received("/hook").len(), |count| *count == 1).await;

    let tokens = script.get("users/ada/tokens").await;
    let newest = tokens["items"][0]["id"].as_i64().max(tokens["items"][1]["id"].as_i64()).unwrap();
    browser.click(&format!("#revoke-{newest}")).await;
    agree(&browser).await;
    browser.shows("#toasts", "Revoked").await;
    assert_eq!(script.call("GET", "info", "").await.0, 401);
    assert_eq!(browser.errors().await, NO_ERRORS);
}
