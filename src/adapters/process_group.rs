//! Outside programs that see none of our secrets, and leave nothing running.

use std::{env, io};

use tokio::process::{Child, Command};

/// With nothing in its environment but `PATH`.
pub fn cleared(program: &str) -> Command {
    let mut command = Command::new(program);
    command
        .env_clear()
        .env("PATH", env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into()));
    command
}

/// Kills a program and all that it has started, at the latest when dropped.
pub struct ProcessGroup(Option<u32>);

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        #[cfg(unix)]
        command.process_group(0);
        let child = command.kill_on_drop(true).spawn()?;
        let group = Self(child.id());
        Ok((child, group))
    }

    /// Only once, since the id may later be another's.
    pub fn kill(&mut self) {
        let id = self.0.take();
        #[cfg(unix)]
        if let Some(id) = id.and_then(|id| id.try_into().ok()) {
            use nix::{sys::signal, unistd::Pid};
            signal::killpg(Pid::from_raw(id), signal::SIGKILL).ok();
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
    }
}
