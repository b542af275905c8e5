//! A project in a folder of its own, with a cache beside it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;
use std::time::SystemTime;

use attrium::{Database, FunctionSearch};
use attrium_project::{Options, Project, Report};
use tempfile::TempDir;
use walkdir::WalkDir;

pub struct Fixture {
    folder: TempDir,
    pub options: Options,
}

/// A project that has been opened.
pub struct Opened {
    pub project: Project,
    pub db: Database,
    pub report: Report,
}

impl Fixture {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let (folder, mut options) = (TempDir::new().unwrap(), Options::default());
        options.cache_folder = Some(folder.path().join("the cache"));
        let fixture = Self { folder, options };
        files.iter().for_each(|(name, text)| fixture.write(name, text));
        fixture
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join("my prøject").join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// As `mv` or `cp -p` would bring back an old file.
    pub fn write_backdated(&self, name: &str, text: &str) {
        self.write(name, text);
        File::open(self.path(name)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }

    pub fn tree(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let paths = WalkDir::new(self.path("")).into_iter().map(|it| it.unwrap().into_path());
        paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }

    /// The files in one part of the cache.
    pub fn cached(&self, part: &str) -> Vec<PathBuf> {
        let entries = WalkDir::new(self.options.cache_folder.as_ref().unwrap().join(part));
        let files = entries.into_iter().flatten().filter(|it| it.file_type().is_file());
        files.map(|it| it.into_path()).collect()
    }

    pub fn open(&self, name: &str) -> Opened {
        let mut project = Project::open(self.path(name), self.options.clone()).unwrap();
        let mut db = Database::new();
        let report = project.refresh(&mut db, &()).unwrap();
        Opened { project, db, report }
    }
}

impl Opened {
    /// Returns how many units were compiled.
    pub fn refresh(&mut self) -> usize {
        self.report = self.project.refresh(&mut self.db, &()).unwrap();
        self.report.compiled
    }

    /// The one value that a function returns, if that is known.
    pub fn result(&self, name: &str) -> Option<i128> {
        let Ok(FunctionSearch::Found(found)) = self.db.find_functions(name) else {
            panic!("no `{name}`: {:#?}", self.report);
        };
        self.db.result_constraint(found[0]).unwrap().constant()?.to_i128()
    }

    pub fn own_units(&self) -> Vec<&str> {
        self.project.units().iter().filter(|it| it.is_own).map(|it| it.name.as_str()).collect()
    }
}
