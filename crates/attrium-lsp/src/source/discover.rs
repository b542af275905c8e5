//! Which project a file belongs to. This only looks at the names of files.

use std::path::{Path, PathBuf};

use attrium::contracts::Contracts;
use attrium_project::Project;

use crate::settings::BuildSettings;

const HEADERS: [&str; 8] = ["h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp"];

#[derive(Clone, PartialEq)]
pub enum Home {
    /// What to open.
    Project(PathBuf),
    /// A header that no build description is above. A source file that is open may include it.
    None,
    /// Rust, while Cargo is turned off.
    Untrusted,
    /// Rust outside the workspace folders, such as a dependency's. The user's trust does not reach there.
    Outside,
}

pub fn is_source(path: &Path, language: &str) -> bool {
    matches!(language, "c" | "cpp" | "rust")
        || is_unit(path)
        || path.extension().is_some_and(|it| HEADERS.iter().any(|header| it == *header))
}

/// Whether it can be compiled by itself.
pub fn is_unit(path: &Path) -> bool {
    path.extension().is_some_and(|it| it != "toml" && it != "json")
        && !path.is_dir()
        && Project::is_project(path)
}

pub fn home(file: &Path, folders: &[PathBuf], settings: &BuildSettings) -> Home {
    let folder =
        folders.iter().filter(|it| file.starts_with(it)).min_by_key(|it| it.as_os_str().len());
    let above = || file.ancestors().skip(1);
    let alone =
        || if is_unit(file) && file.is_file() { Home::Project(file.into()) } else { Home::None };
    if file.extension().is_some_and(|it| it == "rs") {
        let Some(folder) = folder else { return Home::Outside };
        if !settings.cargo.enable {
            return Home::Untrusted;
        }
        let packages = Vec::from_iter(
            above()
                .take_while(|it| it.starts_with(folder))
                .filter(|it| it.join("Cargo.toml").is_file()),
        );
        // Contracts may be about a whole workspace. Without any, the file's own package is the least to build.
        let chosen =
            packages.iter().find(|it| it.join(Contracts::FILE_NAME).is_file()).or(packages.first());
        return chosen.map_or_else(alone, |it| Home::Project(it.join("Cargo.toml")));
    }
    const COMMANDS: &str = "compile_commands.json";
    if !settings.clang.compile_commands.is_empty()
        && let Some(folder) = folder
    {
        // Only this kind of project is opened without consent, whatever the setting names.
        let given = folder.join(&settings.clang.compile_commands);
        return Home::Project(if given.ends_with(COMMANDS) { given } else { given.join(COMMANDS) });
    }
    let in_folder = |folder: &Path| {
        let file = [folder.join(COMMANDS), folder.join("build").join(COMMANDS)]
            .into_iter()
            .find(|it| it.is_file())?;
        // The folder tells best where the sources are, but would be taken for a Cargo project if it could.
        Some(if folder.join("Cargo.toml").exists() { file } else { folder.into() })
    };
    above().find_map(in_folder).map_or_else(alone, Home::Project)
}
