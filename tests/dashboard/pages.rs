//! What holds for every page.

use super::*;

pub async fn every_page_fits_a_phone_and_keeps_markup_as_text(world: &'static World) {
    let pool = world.fake_pool(2, json!({"teams": {"default": {"guaranteed": {"gpus": 8}}}})).await;
    let running = pool.hold(8, &format!("name: {MARKUP}\nlabels: {{note: '{MARKUP}'}}\nreplicas: 2")).await;
    running.reaches("Running").await;
    let waiting = pool.hold(8, &format!("name: {MARKUP}")).await;
    let failed = pool.submit("run: x\nenv: {FAKE_EXIT_CODE: 37}").await;
    let later = pool.submit("run: x\nstart_after: 2099-01-01T00:00:00Z").await;
    let (search, first, second) = running_search(&pool, MARKUP).await;
    for task in [&running, &first, &second] {
        report(task, json!({"step": 1, "acc": "NaN"})).await;
        report(task, json!({"step": 2, "acc": 0.5})).await;
    }

    let name = &pool.name;
    let node = pool.node(0);
    let task = format!("tasks/{}", running.id);
    let pages = [
        (format!("?pool={name}"), vec![("#map", node.as_str()), ("#teams", "8 guaranteed"), ("#queue", MARKUP)]),
        (format!("tasks?pool={name}"), vec![("#tasks", MARKUP), ("#tasks", "exit code 37")]),
        (task.clone(), vec![("#details .chip", MARKUP), ("#ranks", node.as_str()), ("#metrics", "NaN")]),
        (format!("{task}/rerun"), vec![("#submission", "Command")]),
        (format!("tasks/{}", failed.id), vec![("#ranks td:nth-child(5):not(.optional)", "37")]),
        (format!("tasks/{}", later.id), vec![("#reason", "Jan 1, 2099, 9:00:00")]),
        (format!("compare?task={}&task={}", running.id, waiting.id), vec![("#differences", MARKUP)]),
        ("experiments?search=onerror".to_owned(), vec![("#experiments", MARKUP)]),
        (search, vec![("#curves", "NaN"), ("#leaderboard", MARKUP), ("#hyperparameters", "lr")]),
        (format!("usage?pool={name}"), vec![("#totals", "default")]),
        (format!("nodes?pool={name}"), vec![("#nodes", node.as_str())]),
        (format!("nodes/{node}"), vec![("#holders", "default")]),
        (format!("pools/{name}"), vec![("#pool-file", "Save")]),
        (format!("pools/{name}/queue"), vec![("#queue", "It needs 8 GPUs"), ("#queue", "have no time_limit")]),
        (format!("pools/{name}/timeline"), vec![("#running", MARKUP)]),
        (format!("pools/{name}/sharing"), vec![("#standings", "no fair_share")]),
        ("pools".to_owned(), vec![("#pools", name.as_str())]),
        ("clusters".to_owned(), vec![("#clusters", "local"), ("#clusters", "Ready")]),
        ("new-pool".to_owned(), vec![("h1", "New pool")]),
        ("account".to_owned(), vec![("#tokens", "Revoke")]),
    ];
    let browser = Browser::start(world).await;
    browser.emulate_phone_in("Asia/Tokyo").await;
    sign_in(&browser, &pool, name, "admin").await;
    for (route, expected) in pages {
        visit(&browser, &pool, &route).await;
        for (selector, part) in expected {
            browser.shows(selector, part).await;
        }
        let overflow = "document.documentElement.scrollWidth > document.documentElement.clientWidth";
        assert_eq!(browser.evaluate(overflow).await, false, "at #/{route}");
        assert_markup_stayed_text(&browser).await;
        // Had only the content security policy stopped the markup, the breach would be here.
        assert_eq!(browser.errors().await, NO_ERRORS, "at #/{route}");
    }
    check_plain_words(&browser, &pool).await;

    // A browser has six connections to a host, and keeps the pages that are left. None may hold on to its streams.
    for _ in 0..7 {
        visit(&browser, &pool, &format!("tasks/{}", running.id)).await;
        browser.shows("#ranks", &node).await;
        browser.open("about:blank").await;
    }
}

async fn check_plain_words(browser: &Browser, pool: &Pool) {
    let mistakes = [
        ("no-such-page", "has no page at this address"),
        ("tasks/4x", "must be a whole number, and “4x” is not one"),
        ("tasks/99999999999999999999", "id is too large"),
        ("tasks?experiment=best", "must be a whole number, and “best” is not one"),
        ("compare?task=one", "must be a whole number, and “one” is not one"),
        ("pools/..%2Fusers", "“../users” cannot be the name of a pool"),
        ("tasks/1/files?path=../../2", "cannot have “.” or “..”"),
        ("usage?first=2026-03-02&last=2026-03-01", "ends on 2026-03-01, before it begins"),
        ("usage?first=2026-02-30", "“2026-02-30” is not a day"),
    ];
    for (route, words) in mistakes {
        visit(browser, pool, route).await;
        browser.shows("#page", words).await;
    }
    assert_eq!(browser.errors().await, NO_ERRORS);
}
