//! A user's command in a pod, with all of its output and its true exit code.
//!
//! When a process ends, a runtime may drop the output that is still on its way, and with input
//! unread it may report 0 or hang. So a shell marks the end of each output with the code, and stays
//! until both marks have arrived.

use std::hash::{BuildHasher, RandomState};

use berth_model::api::{Ending, Frame};
use futures::{StreamExt, stream};

use crate::names::INSTALLED_AGENT;
use crate::{Channel, Cluster, Error, Exec, PodName, names};

const WRAPPER: &str = r#"mark=$1; shift
(exec "$@")
code=$?
printf '\001%s %3d %10d' "$mark" $code $$; printf '\001%s %3d %10d' "$mark" $code $$ >&2
[ ! -x /berth/bin/busybox ] || exec /berth/bin/busybox sleep 900
exec sleep 900"#;
/// The code and the shell's process id, after the mark.
const REPORT_BYTES: usize = 15;

impl Cluster {
    pub async fn run_command(&self, pod: PodName, exec: Exec) -> Result<Channel, Error> {
        // A person reads a terminal as it comes, and the command must own it.
        if exec.terminal {
            return self.exec(&pod, exec).await;
        }
        let shell = self.shell_of(&pod).await?;
        let mark = format!("{:016x}", RandomState::new().hash_one(&pod.name));
        let command =
            [shell, "-c", WRAPPER, "berth", &mark].map(String::from).into_iter().chain(exec.command).collect();
        let Channel { input, output } = self.exec(&pod, Exec { command, terminal: false }).await?;
        let (mut outputs, mut cleanup) = ([Marked::new(&mark), Marked::new(&mark)], Some((self.clone(), pod)));
        let unwrap = move |frame| {
            let frame = match frame {
                Frame::Output(bytes) => Frame::Output(outputs[0].pass(&bytes).into()),
                Frame::Errors(bytes) => Frame::Errors(outputs[1].pass(&bytes).into()),
                Frame::End(Ending { exit_code: Some(0), .. }) => {
                    Frame::failure("the end of the command's output was lost")
                }
                other => other,
            };
            let end = outputs[0].report().filter(|_| outputs[1].report().is_some()).map(|(code, pid)| {
                if let Some((cluster, pod)) = cleanup.take() {
                    let command = vec![shell.to_owned(), "-c".to_owned(), format!("kill -s KILL {pid}")];
                    tokio::spawn(async move { cluster.run_briefly(&pod, command).await });
                }
                Frame::End(Ending { exit_code: Some(code), error: None })
            });
            stream::iter([frame].into_iter().chain(end))
        };
        Ok(Channel { input, output: output.flat_map(unwrap).boxed() })
    }

    /// Has the pod's agent carry out a verb. Returns whether it did, and up to `most_bytes` of what it said.
    pub async fn ask_agent(&self, pod: PodName, words: &[&str], most_bytes: usize) -> Result<(bool, String), Error> {
        let command = [INSTALLED_AGENT].iter().chain(words).map(|word| word.to_string()).collect();
        let mut channel = self.run_command(pod, Exec { command, terminal: false }).await?;
        let mut said = Vec::new();
        while let Some(frame) = channel.output.next().await {
            match frame {
                Frame::Output(bytes) => said.extend(bytes.iter().take(most_bytes - said.len())),
                Frame::End(Ending { exit_code: Some(code @ (0 | 1)), .. }) => {
                    return Ok((code == 0, String::from_utf8_lossy(&said).trim_end().to_owned()));
                }
                Frame::End(Ending { error: Some(why), .. }) => return Ok((false, why)),
                Frame::End(_) => return Ok((false, "its pod runs without the agent, or with an older one".to_owned())),
                _ => {}
            }
        }
        Ok((false, "the connection to its node was lost".to_owned()))
    }

    /// A shell that the pod is sure to have: the helper's, or else the image's own, in which its command runs.
    async fn shell_of(&self, pod: &PodName) -> Result<&'static str, Error> {
        let found = self.find_pod(&pod.namespace, &pod.name).await?;
        let mut init_containers = found.into_iter().filter_map(|pod| pod.spec?.init_containers).flatten();
        let has_helper = init_containers.any(|container| container.name == names::HELPER);
        Ok(if has_helper { "/berth/bin/sh" } else { "/bin/sh" })
    }

    async fn run_briefly(&self, pod: &PodName, command: Vec<String>) {
        if let Ok(mut channel) = self.exec(pod, Exec { command, terminal: false }).await {
            let _ = tokio::time::timeout(std::time::Duration::from_secs(20), channel.output.next()).await;
        }
    }
}

/// One output, up to its mark.
struct Marked {
    mark: Vec<u8>,
    /// The mark and what follows it, or what may turn out to be their start.
    held: Vec<u8>,
}

impl Marked {
    fn new(mark: &str) -> Self {
        Self { mark: format!("\x01{mark}").into_bytes(), held: Vec::new() }
    }

    fn pass(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.held.extend_from_slice(bytes);
        let may_begin = |start: &usize| self.held[*start..].iter().zip(&self.mark).all(|(seen, wanted)| seen == wanted);
        let start =
            (0..self.held.len()).filter(|start| self.held[*start] == 1).find(may_begin).unwrap_or(self.held.len());
        let mut rest = self.held.split_off(start);
        rest.truncate(self.mark.len() + REPORT_BYTES);
        std::mem::replace(&mut self.held, rest)
    }

    fn report(&self) -> Option<(i32, u32)> {
        let report = self.held.get(self.mark.len()..self.mark.len() + REPORT_BYTES)?;
        let mut words = str::from_utf8(report).ok()?.split_whitespace();
        words.next()?.parse().ok().zip(words.next()?.parse().ok())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_output_is_whole_however_it_is_cut() {
        let written = b"a\x01ma\x01\x01mark   7         42late";
        for size in 1..written.len() {
            let mut output = super::Marked::new("mark");
            let passed: Vec<u8> = written.chunks(size).flat_map(|bytes| output.pass(bytes)).collect();
            assert_eq!((&passed[..], output.report()), (&b"a\x01ma\x01"[..], Some((7, 42))), "{size}");
        }
    }
}
