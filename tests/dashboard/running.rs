//! Tasks that really run: their logs, metrics, resource use and files.

use super::*;

pub async fn a_user_signs_in_watches_a_task_reads_its_log_and_pauses_it(world: &'static World) {
    let pool = world.real_pool(json!({})).await;
    let browser = Browser::start(world).await;
    visit(&browser, &pool, &format!("tasks?pool={}", pool.name)).await;
    browser.type_into("#token", "not-a-token").await;
    browser.click("button[type=submit]").await;
    browser.shows(".sign-in .notice", "token").await;
    browser.fill("#token", &new_token(&pool.api, &pool.name, "admin").await).await;
    browser.click("button[type=submit]").await;
    browser.shows("#tasks", "No task matches").await;
    assert!(browser.errors().await.iter().all(|error| error.contains("status of 401")));

    // From here on the page is never reloaded, so all that it shows has come live.
    let file = r"
name: watched
grace_period: 1s
run: |
  printf '10%%\r50%%'
  until [ -e $BERTH_CHECKPOINT_DIR/half ]; do sleep 0.2; done
  printf '\r\033[32m100%%\033[0m\n'
  until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done
  echo the second line
  sleep 9999";
    let task = pool.submit(file).await;
    browser.click("#tasks a.name").await;
    browser.shows("#state", "Running").await;
    assert_eq!(browser.shows("#log .line", "50%").await, "50%");
    browser.shows("#resources", "Peak memory").await;
    task.touch("half").await;
    until(async || browser.text("#log .line").await, |lines| lines == "100%").await;
    task.touch("go").await;
    assert_eq!(browser.shows("#log .line", "second").await, "100%\nthe second line");
    browser.type_into("#log input[name=search]", "SECOND").await;
    browser.shows("#log mark", "second").await;
    assert_eq!(browser.text("#log .line").await, "the second line");

    browser.click("#pause").await;
    browser.shows("#state", "Paused").await;
    task.reaches("Paused").await;
    browser.click("#cancel").await;
    agree(&browser).await;
    browser.shows("#state", "Cancelled").await;
    assert_eq!(browser.errors().await, NO_ERRORS);
}

/// Its first attempt reports 100 steps and fails. Its second begins again at step 1, and leaves its GPU idle.
const RESTARTING: &str = r#"
max_restarts: 1
grace_period: 1s
resources: {gpus: 1}
run: |
  cd $BERTH_CHECKPOINT_DIR
  echo "$MARKUP"
  if [ ! -e 'saved #1' ]; then
    mkdir 'saved #1'; printf weights > 'saved #1/a?b.pt'; touch "${MARKUP%%><*}>"
    for step in $(seq 100); do echo "berth-metrics {\"step\": $step, \"score\": $step.5}"; done
    exit 3
  fi
  printf '#!/bin/sh\necho "2, 1, Disabled"' >/tmp/new; chmod +x /tmp/new; mv /tmp/new /usr/bin/nvidia-smi
  for step in 1 2 3; do echo "berth-metrics {\"step\": $step, \"score\": $step.25}"; done
  sleep 9999"#;

/// Each of its two ranks is sampled, and the first reports 50,000 steps with one spike and one NaN.
const SPIKY: &str = r#"
replicas: 2
grace_period: 1s
run: |
  [ $BERTH_RANK = 0 ] && python3 -c '
  import json
  for step in range(50000):
      loss = {12345: 1000, 33333: "NaN"}.get(step, 1)
      print("berth-metrics", json.dumps({"step": step, "loss": loss}))'
  sleep 9999"#;

pub async fn a_restarted_task_shows_its_attempts_its_ranks_and_its_files(world: &'static World) {
    let pool = world.real_pool(json!({"idle": {"below": 5, "for": "2s"}})).await;
    let spiky = pool.submit(SPIKY).await;
    let browser = signed_in(&pool).await;
    check_attempts_and_files(&browser, &pool).await;

    visit(&browser, &pool, &format!("tasks/{}", spiky.id)).await;
    browser.shows("#metrics figcaption", "at step 49999").await;
    browser.shows("#metrics", "× marks 1 point").await;
    let top_of_axis = "[...document.querySelectorAll('#metrics text[text-anchor=end]')].at(-1)?.textContent ?? null";
    until(async || browser.evaluate(top_of_axis).await, |tick| tick == "1K").await;
    browser.shows("#resources tbody tr:nth-child(2)", "iB").await;
    spiky.post("cancel").await;
    assert_eq!(browser.errors().await, NO_ERRORS);
}

async fn check_attempts_and_files(browser: &Browser, pool: &Pool) {
    let _gpus = pool.world.gpus.lock().await;
    let task = pool.submit(&format!("name: restarting\nenv: {{MARKUP: '{MARKUP}'}}{RESTARTING}")).await;
    visit(browser, pool, &format!("tasks/{}", task.id)).await;
    browser.shows("#metrics figcaption", "3.25 at step 3 of attempt 2").await;
    browser.finds("#metrics path.dashed").await;
    browser.finds("#timeline .ending.tone-bad").await;
    browser.shows("#timeline .endings", "Attempt 1 failed: NonZeroExit.").await;
    browser.shows("#log .divider", "Attempt 1 failed: NonZeroExit. Attempt 2 begins.").await;
    browser.shows("#log .line", MARKUP).await;
    browser.shows("#resources tbody", "2%").await;
    assert_markup_stayed_text(browser).await;

    browser.click("#browse").await;
    browser.shows("#files", "<img src=x").await;
    assert_markup_stayed_text(browser).await;
    browser.click("#files a.name").await;
    browser.shows("#files", "a?b.pt").await;
    let download = "fetch(document.querySelector('#files a[download]').href).then((answer) => answer.text())";
    assert_eq!(browser.evaluate(download).await, "weights");

    visit(browser, pool, &format!("pools/{}/sharing", pool.name)).await;
    browser.shows("#idle", "restarting").await;
    task.post("cancel").await;
    task.reaches("Cancelled").await;
}
