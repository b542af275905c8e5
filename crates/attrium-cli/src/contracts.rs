//! Finds and reads a project's `attrium.toml`.

use std::path::{Path, PathBuf};

use attrium::contracts::Contracts;
use attrium_io::Source;

use crate::failure::Failure;
use crate::report;
use crate::session::Session;

pub struct ContractFile {
    pub path: PathBuf,
    pub text: String,
    pub contracts: Contracts,
}

impl ContractFile {
    /// Where the file of the project at `opened` is looked for first.
    pub fn beside(opened: &Path) -> PathBuf {
        let folder = if opened.is_dir() { opened } else { opened.parent().unwrap_or(opened) };
        folder
            .join(Contracts::FILE_NAME)
            .components()
            .skip_while(|it| it.as_os_str() == ".")
            .collect()
    }

    /// The `chosen` file, or else the one beside what was `opened`, or else the one in the project's root.
    pub fn find(
        chosen: Option<&Path>,
        opened: &Path,
        session: &Session,
    ) -> Result<Option<Self>, Failure> {
        let Some(project) = &session.project else {
            return chosen.map_or(Ok(None), |_| {
                Err(Failure::new("contracts need a project, and this is IR"))
            });
        };
        let usual = [Self::beside(opened), project.root().join(Contracts::FILE_NAME)];
        let found =
            chosen.or(usual.iter().map(PathBuf::as_path).find(|it| it.symlink_metadata().is_ok()));
        found.map(Self::read).transpose()
    }

    /// Prints a mistake with its line.
    pub fn read(path: &Path) -> Result<Self, Failure> {
        // It comes with the repository, and may be a link to a device.
        if path.exists() && !path.is_file() {
            return Err(Failure::new(format_args!("{} is not a file", path.display())));
        }
        let Source { name, text, .. } = Source::read(path).map_err(Failure::new)?;
        match Contracts::parse(&text) {
            Ok(contracts) => Ok(Self { path: path.into(), text, contracts }),
            Err(error) => {
                report::error_at(&name, &text, error.place.start..error.place.end, &error.message);
                Err(Failure::Reported)
            }
        }
    }
}
