//! Runs the commands of the manual's walk-throughs, and checks the output that they show.
//!
//! A page's `sh` blocks run in one shell. A `text` block shows some of the lines that the `sh` block before it prints,
//! in order. There, `...` stands for any text, and the width of a space does not matter. Other blocks are not run.

use std::fs::File;
use std::path::Path;
use std::process::Stdio;

use nix::sys::signal::Signal;

use crate::harness::*;

tests! {
    Containers: each_walk_through_does_what_it_shows,
}

/// In this order, since the first page names its tasks by their ids.
const PAGES: [&str; 3] = ["researcher.md", "arriving.md", "admin.md"];
const END_OF_STEP: &str = "=== end of a step ===";

struct Step {
    commands: String,
    shown: String,
}

fn steps_of(page: &str) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for block in page.split("\n```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", commands) => steps.push(Step { commands: commands.to_owned(), shown: String::new() }),
            ("text", shown) => steps.last_mut().unwrap().shown = shown.to_owned(),
            ("console", commands) => assert_has(commands, "# Not run by CI"),
            (kind, _) => panic!("a walk-through has a block of the unknown kind {kind:?}"),
        }
    }
    steps
}

/// Whether the printed line holds the shown line's pieces, in order.
fn fits(printed: &str, shown: &str) -> bool {
    let squeeze = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let printed = squeeze(printed);
    let mut rest = printed.as_str();
    for piece in shown.split("...") {
        let Some((_, after)) = rest.split_once(&squeeze(piece)) else { return false };
        rest = after;
    }
    true
}

/// Runs the steps in `folder`, and returns all that they printed.
async fn run(steps: &[Step], home: &Path, folder: &Path) -> String {
    let mut script = "exec 2>&1\n".to_owned();
    for step in steps {
        script += &format!("{}\necho '{END_OF_STEP}'\n", step.commands);
    }
    let path = format!("{}:{}", Path::new(BERTH).parent().unwrap().display(), std::env::var("PATH").unwrap());
    // A page may wait in a loop. `timeout` ends the shell together with all that it has started.
    let output = tokio::process::Command::new("timeout")
        .arg(PATIENCE.as_secs().to_string())
        .args(["bash", "-euo", "pipefail", "-c", &script])
        .env_clear()
        .env("PATH", path)
        .env("BERTH_HOME", home)
        .envs(["HOME", "XDG_CACHE_HOME", "BERTH_CACHE_DIR"].into_iter().filter_map(inherited))
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .await
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "the commands ended with {}, after printing:\n{printed}", output.status);
    printed
}

fn inherited(name: &str) -> Option<(&str, String)> {
    std::env::var(name).ok().map(|value| (name, value))
}

async fn each_walk_through_does_what_it_shows(world: &'static World) {
    let home = world.folder();
    let log = world.folder().join("dev.log");
    let mut dev =
        berth(&home).args(["dev", "--listen", "127.0.0.1:0"]).stderr(File::create(&log).unwrap()).spawn().unwrap();
    let look = async || (std::fs::read_to_string(&log).unwrap(), dev.try_wait().unwrap());
    assert_has(until(look, |(said, end)| said.contains("Ctrl-C") || end.is_some()).await.0, "Berth is running");

    for page in PAGES {
        let steps = steps_of(&std::fs::read_to_string(repository().join("docs/start").join(page)).unwrap());
        assert!(steps.len() > 3, "{page} has too few commands");
        let printed = run(&steps, &home, &world.folder()).await;
        for (step, printed) in steps.iter().zip(printed.split(END_OF_STEP)) {
            let mut lines = printed.lines();
            for shown in step.shown.lines() {
                let is_printed = lines.any(|line| fits(line, shown));
                assert!(is_printed, "{page} shows {shown:?} for\n{}\nbut that printed:\n{printed}", step.commands);
            }
        }
    }
    signal(&dev, Signal::SIGTERM);
    dev.wait().await.unwrap();
}
