//! Builds the agent as a static program, for `berth` to carry. So one `cargo build` makes all that pods need.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const SOURCES: [&str; 6] = [
    "../agent/src",
    "../agent/python",
    "../agent/Cargo.toml",
    "../rm/slurm/src",
    "../sdk/python/src/berth/_task.py",
    "../Cargo.lock",
];

fn main() -> io::Result<()> {
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
    }
    let out = PathBuf::from(variable("OUT_DIR")?);
    let carried = out.join("berth-agent");
    fs::write(&carried, [])?;
    // Pods run Linux, and clippy makes no program.
    if variable("CARGO_CFG_TARGET_OS")? != "linux" || env::var_os("CLIPPY_ARGS").is_some() {
        return Ok(());
    }
    match build(&out.join("target")) {
        Ok(program) => fs::write(carried, fs::read(program)?)?,
        Err(error) => {
            println!(
                "cargo::warning=this berth has no agent, for which it needs a static C library, such as glibc-static"
            );
            error.to_string().lines().for_each(|line| println!("cargo::warning={line}"));
        }
    }
    Ok(())
}

fn build(folder: &Path) -> io::Result<PathBuf> {
    let target = variable("TARGET")?;
    let mut cargo = Command::new(variable("CARGO")?);
    cargo.args(["build", "--quiet", "--locked", "--package", "berth-agent", "--profile", "agent"]);
    // With a target named, the flag is not applied to build scripts, which cannot be static.
    cargo.args(["--target", &target, "--target-dir"]).arg(folder);
    cargo.env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-feature=+crt-static");
    let output = cargo.output()?;
    if !output.status.success() {
        return Err(io::Error::other(String::from_utf8_lossy(&output.stderr)));
    }
    Ok(folder.join(target).join("agent/berth-agent"))
}

fn variable(name: &str) -> io::Result<String> {
    env::var(name).map_err(io::Error::other)
}
