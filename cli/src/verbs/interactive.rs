//! `berth run -it`. The task only holds its room, and the user's command is an exec beside it. A
//! second exec ends the task when it is told the exit code or loses its client.

use anyhow::{Result, anyhow, ensure};
use berth_model::api::{Frame, State, Task};
use berth_model::{Command, Count, Role, SuccessPolicy, TaskFile};
use reqwest::Method;

use super::phrases::headline;
use super::{exec, follow};
use crate::client::{Client, persist};
use crate::exit::exit_code;
use crate::output;

const HOLDER: &str = "# Holds this room for `berth run -it`.
waited=0
until set -- /dev/shm/.berth-exit-*; [ -e \"$1\" ]; do
  [ -e /dev/shm/.berth-kept ] || [ $((waited += 1)) -le 120 ] || { echo 'Nobody came for this shell.'; exit 129; }
  sleep 1
done
exit \"${1##*-}\"";
/// The code is in an empty file's name, since the shell's user may have filled the volume.
const KEEPER: &str = ": >/dev/shm/.berth-kept; read -r code; : >\"/dev/shm/.berth-exit-${code:-129}\"";
const END_LIMIT: std::time::Duration = std::time::Duration::from_secs(120);
const PEER: &str = "while :; do sleep 3600; done";

/// Makes the file a holder's, and returns the user's command.
pub fn prepare(file: &mut TaskFile) -> Result<Vec<String>> {
    ensure!(
        !file.is_experiment() && file.roles.is_none(),
        "-it takes a task with one command, without roles or a searcher"
    );
    let script = |text: &str| Command::Script(text.to_owned());
    // What `setup` exports must reach the user's command, so it runs with that and not with the holder.
    let setup = file.setup.take();
    let own = file.run.replace(script(HOLDER)).or_else(|| setup.as_ref().map(|_| script(exec::BEST_SHELL)));
    let command = match own.map(|command| command.after_setup(setup.as_deref())) {
        Some(Command::Script(text)) => {
            let run = "command -v bash >/dev/null && exec bash -eo pipefail -c \"$1\" || exec sh -e -c \"$1\"";
            ["sh", "-c", run, "sh", &text].map(String::from).into()
        }
        Some(Command::Argv(words)) => words,
        None => Vec::new(),
    };
    if let Some(Count(size)) = file.replicas.take_if(|size| size.0 > 1) {
        let role = Role::new;
        (file.run, file.roles) = (
            None,
            Some(vec![
                role("shell", 1, script(HOLDER)),
                role("peer", size - 1, script(PEER).after_setup(setup.as_deref())),
            ]),
        );
        file.success_policy = Some(SuccessPolicy { targets: vec!["shell".into()], ..Default::default() });
    }
    file.name.get_or_insert("interactive".to_owned());
    (file.max_restarts, file.stall_timeout) = (None, None);
    Ok(command)
}

pub fn is_holder(command: &Command) -> bool {
    command.words() == [HOLDER]
}

pub async fn attach(client: &Client, id: i64, command: Vec<String>) -> Result<u8> {
    let outcome = tokio::select! {
        biased;
        outcome = session(client, id, command) => outcome,
        _ = tokio::signal::ctrl_c() => Err(anyhow!("stopped")),
    };
    if outcome.is_err() {
        let cancel = async || client.open(client.request(Method::POST, &[&"tasks", &id, &"cancel"])).await;
        output::note(match persist(5, cancel).await {
            Ok(_) => format!("Task {id} is being ended."),
            Err(_) => format!("Task {id} could not be cancelled; it ends by itself once it finds no shell."),
        });
    }
    outcome
}

async fn session(client: &Client, id: i64, command: Vec<String>) -> Result<u8> {
    let mut task = follow::narrate(client, id, |task| task.state == State::Running || task.state.is_final()).await?;
    let mut code = exit_code(task.state, task.exit_code);
    if task.state == State::Running {
        let (mut keeper, mut its_end) =
            persist(5, async || exec::open(client, id, 0, &["sh", "-c", KEEPER], false).await).await?;
        // Reading answers the master's pings.
        let _kept_alive = tokio_util::task::AbortOnDropHandle::new(tokio::spawn(async move { its_end.next().await }));
        code = exec::main(client, exec::Args { id, command, ..Default::default() }).await?;
        let _ = keeper.send(Frame::Input(format!("{code}\n").into())).await;
        let place = |task: &Task| Some((task.allocation.as_ref()?.pods.first()?.name.clone(), task.state));
        let held = place(&task);
        let is_settled = |now: &Task| place(now) != held && !matches!(now.state, State::Stopping | State::Pausing);
        let settled = follow::poll(async || Ok(Some(client.get::<Task>(&[&"tasks", &id]).await?).filter(is_settled)));
        task = tokio::time::timeout(END_LIMIT, settled)
            .await
            .map_err(|_| anyhow!("the task did not end with its shell"))??;
        ensure!(
            task.state.is_final(),
            "the shell was interrupted: {}",
            headline(task.state, &task.reason, &task.message)
        );
    }
    output::note(format!("Task {id}: {}", headline(task.state, &task.reason, &task.message)));
    Ok(code)
}
