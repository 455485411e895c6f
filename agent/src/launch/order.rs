//! A command that one rank asks another to run.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::process::Command;

/// Among an order's variables, it picks from the GPUs of the pod that runs the command.
pub const GPU_POSITIONS: &str = "BERTH_GPU_POSITIONS";
const VISIBLE_GPUS: &str = "CUDA_VISIBLE_DEVICES";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Order {
    /// Empty for the one in which the rank waits.
    pub folder: OsString,
    /// Changes to that rank's variables: `NAME=value`, or a name to take out.
    pub variables: Vec<OsString>,
    pub words: Vec<OsString>,
}

impl Order {
    /// No variable is empty, so an empty part ends them.
    pub fn to_bytes(&self) -> Vec<u8> {
        let end_of_variables = OsString::new();
        let parts = [&self.folder].into_iter().chain(&self.variables).chain([&end_of_variables]).chain(&self.words);
        parts.map(|part| part.as_bytes()).collect::<Vec<_>>().join(&0)
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut parts = bytes.split(|byte| *byte == 0).map(|part| OsString::from_vec(part.to_vec()));
        let folder = parts.next().unwrap_or_default();
        let variables = parts.by_ref().take_while(|part| !part.is_empty()).collect();
        Self { folder, variables, words: parts.collect() }
    }

    /// `shared` are the variables that every command of this rank has.
    pub fn command(&self, shared: &[(String, String)]) -> Command {
        let mut command = Command::new(self.words.first().cloned().unwrap_or_default());
        command.args(self.words.iter().skip(1)).envs(shared.iter().cloned());
        for variable in &self.variables {
            let mut halves = variable.as_bytes().splitn(2, |byte| *byte == b'=').map(OsStr::from_bytes);
            match (halves.next(), halves.next()) {
                (Some(name), Some(positions)) if name == GPU_POSITIONS => {
                    command.env(VISIBLE_GPUS, pick_gpus(&positions.to_string_lossy()))
                }
                (Some(name), Some(value)) => command.env(name, value),
                _ => command.env_remove(variable),
            };
        }
        if !self.folder.is_empty() {
            command.current_dir(&self.folder);
        }
        command
    }
}

/// A pod mostly sees only its own GPUs, numbered from 0. Some have a list of theirs instead.
fn pick_gpus(positions: &str) -> String {
    let Some(of_pod) = crate::environment::text(VISIBLE_GPUS) else { return positions.to_owned() };
    let own = positions.split(',').filter_map(|position| of_pod.split(',').nth(position.parse().ok()?));
    own.collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_order_comes_back_from_its_bytes_with_its_empty_words() {
        let words = ["echo", "", "a b", ""].map(OsString::from).to_vec();
        for (folder, variables) in [("", vec![]), ("/a", vec!["A=".into(), "B".into()])] {
            let order = Order { folder: folder.into(), variables, words: words.clone() };
            assert_eq!(Order::from_bytes(&order.to_bytes()), order);
        }
    }
}
