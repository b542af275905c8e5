//! A project's `attrium.toml`, as it is saved.

use std::ops::Range;
use std::path::PathBuf;

use attrium::contracts::Contracts;
use attrium_io::Source;

pub struct ContractFile {
    pub path: PathBuf,
    pub text: String,
    /// The error has the bytes that it is about.
    pub parsed: Result<Contracts, (Range<usize>, String)>,
}

impl ContractFile {
    /// The first of `places` that exists.
    pub fn read(places: &[PathBuf]) -> Option<Self> {
        // It comes with the repository, and may be a link to a device.
        let path = places.iter().find(|it| it.is_file())?.clone();
        Some(match Source::read(&path) {
            Ok(Source { text, .. }) => {
                let parsed = Contracts::parse(&text)
                    .map_err(|it| (it.place.start..it.place.end, it.message));
                Self { path, text, parsed }
            }
            Err(error) => {
                Self { path, text: String::new(), parsed: Err((0..0, error.to_string())) }
            }
        })
    }
}
