//! Who Postgres runs as. It refuses root, so under root it is handed to an unprivileged user.

pub use platform::*;

#[cfg(unix)]
mod platform {
    use std::fs::Permissions;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::path::Path;
    use std::process::Command;

    use anyhow::{Context, bail};
    use nix::unistd::{Uid, User};

    pub fn is_root() -> bool {
        Uid::effective().is_root()
    }

    /// The other user, if one is needed.
    pub struct Runner(Option<User>);

    impl Runner {
        pub fn choose() -> anyhow::Result<Self> {
            let other = || ["postgres", "nobody"].iter().find_map(|name| User::from_name(name).ok()?);
            let missing = "Postgres does not run as root, and there is no user `postgres` or `nobody`: run Landledger as another user.";
            Ok(Self(is_root().then(|| other().context(missing)).transpose()?))
        }

        pub fn command(&self, program: &Path) -> Command {
            let mut command = Command::new(program);
            // Its own process group, so that Ctrl-C reaches the server alone and Postgres is stopped last.
            command.process_group(0).current_dir("/");
            if let Some(user) = &self.0 {
                command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
            }
            command
        }

        /// Makes a file or folder Postgres's own, and closes it to everyone else.
        pub fn hand_over(&self, path: &Path) -> std::io::Result<()> {
            std::fs::set_permissions(path, Permissions::from_mode(if path.is_dir() { 0o700 } else { 0o600 }))?;
            self.0
                .as_ref()
                .map_or(Ok(()), |user| std::os::unix::fs::chown(path, Some(user.uid.as_raw()), Some(user.gid.as_raw())))
        }

        /// Lets Postgres pass through the data folder, and checks the folders above it, which are not ours to change.
        pub fn open_way(&self, folder: &Path) -> anyhow::Result<()> {
            let Some(user) = &self.0 else { return Ok(()) };
            std::fs::set_permissions(folder, Permissions::from_mode(folder.metadata()?.mode() | 0o011))?;
            for parent in folder.ancestors().skip(1) {
                let held = parent.metadata()?;
                let bit = if held.uid() == user.uid.as_raw() {
                    0o100
                } else if held.gid() == user.gid.as_raw() {
                    0o010
                } else {
                    0o001
                };
                if held.mode() & bit == 0 {
                    bail!(
                        "Postgres runs as the user `{}`, who cannot enter {}: choose a --data-dir outside it.",
                        user.name,
                        parent.display()
                    );
                }
            }
            Ok(())
        }
    }
}

#[cfg(not(unix))]
mod platform {
    use std::path::Path;
    use std::process::Command;

    pub fn is_root() -> bool {
        false
    }

    /// On Windows, `pg_ctl` and `initdb` give up an administrator's rights by themselves.
    pub struct Runner;

    impl Runner {
        pub fn choose() -> anyhow::Result<Self> {
            Ok(Self)
        }

        pub fn command(&self, program: &Path) -> Command {
            Command::new(program)
        }

        pub fn hand_over(&self, _: &Path) -> std::io::Result<()> {
            Ok(())
        }

        pub fn open_way(&self, _: &Path) -> anyhow::Result<()> {
            Ok(())
        }
    }
}
