//! How a project is compiled.

use std::env;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::limits::Limits;

/// Which IR a question needs. Each form is compiled and cached by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// No optimisation and full debug information: every function and variable is there.
    #[default]
    Unoptimized,
    /// The build's own optimisation and line tables: the checks that survive are there.
    Optimized,
}

/// How a project is compiled. The default reads the environment variables that the fields name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Which IR is made.
    pub form: Form,
    /// How many compilers run at once. `None` is one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// `ATTRIUM_CLANG`. `None` is `clang` on the `PATH`, or else the newest `clang-N`.
    pub clang: Option<PathBuf>,
    /// More flags for every C and C++ unit. As with the build's own, only those that decide meaning count.
    pub clang_flags: Vec<String>,
    /// The target triple. `None` is the build's own.
    pub target: Option<String>,
    /// What Cargo builds.
    pub cargo: CargoOptions,
    /// `ATTRIUM_CACHE_DIR`. `None` is `attrium` in the user's cache folder.
    pub cache_folder: Option<PathBuf>,
    /// The bytes that the cache may keep besides what the latest build used. It is 5 GiB at first.
    pub cache_limit: u64,
    pub(crate) limits: Limits,
}

impl Default for Options {
    fn default() -> Self {
        let path = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        Self {
            form: Form::default(),
            jobs: None,
            clang: path("ATTRIUM_CLANG"),
            clang_flags: Vec::new(),
            target: None,
            cargo: CargoOptions::default(),
            cache_folder: path("ATTRIUM_CACHE_DIR"),
            cache_limit: 5 << 30,
            limits: Limits::default(),
        }
    }
}

/// Cargo's options of the same names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CargoOptions {
    /// `--package`
    pub packages: Vec<String>,
    /// `--workspace`
    pub workspace: bool,
    /// `--exclude`
    pub exclude: Vec<String>,
    /// `--features`
    pub features: Vec<String>,
    /// `--all-features`
    pub all_features: bool,
    /// `--no-default-features`
    pub no_default_features: bool,
    /// `--profile`. `None` is `release`, which is what ships.
    pub profile: Option<String>,
    /// `--lib`
    pub lib: bool,
    /// `--bin`
    pub bins: Vec<String>,
    /// `--example`
    pub examples: Vec<String>,
    /// `--offline`
    pub offline: bool,
    /// `--locked`
    pub locked: bool,
}
