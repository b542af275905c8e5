//! Compiles real programs to IR, from the source in their crates.io packages.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::tools::{opt, output, package_folder, read};

const INLINE: &str = "-passes=cgscc(inline,function(sroa,instsimplify,simplifycfg)),globaldce";

/// How far a program has been optimised.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Form {
    /// Unoptimised, with debug information
    Debug,
    /// With its stack slots promoted and nothing else done
    Ssa,
    /// The same after inlining
    Inlined,
    /// Fully optimised
    #[value(name = "O2")]
    O2,
}

pub struct Program {
    pub name: &'static str,
    package: &'static str,
    version: &'static str,
    /// Where its sources are in the package.
    folder: &'static str,
    is_source: fn(&str) -> bool,
}

pub const PROGRAMS: [Program; 5] = [
    Program {
        name: "sqlite",
        package: "libsqlite3-sys",
        version: "0.41.0",
        folder: "sqlite3",
        is_source: |file| file == "sqlite3.c",
    },
    LUA,
    Program {
        name: "zlib",
        package: "libz-sys",
        version: "1.1.33",
        folder: "src/zlib",
        // Its file functions need the macros of a configure step.
        is_source: |file| file.ends_with(".c") && !file.starts_with("gz"),
    },
    Program {
        name: "meshopt",
        package: "meshopt",
        version: "0.7.0",
        folder: "vendor/src",
        is_source: |file| file.ends_with(".cpp"),
    },
    Program {
        name: "regex-syntax",
        package: "regex-syntax",
        version: "0.8.8",
        folder: "src",
        is_source: |file| file == "lib.rs",
    },
];

pub const LUA: Program = Program {
    name: "lua",
    package: "lua-src",
    version: "551.1.1",
    folder: "lua-5.4.9",
    is_source: |file| file.ends_with(".c"),
};

/// The IR of the program that `input` names, or else `input` itself.
pub fn module(input: &Path, form: Form) -> Result<PathBuf> {
    match PROGRAMS.iter().find(|program| input == Path::new(program.name)) {
        Some(program) => program.module(form),
        None => {
            let names = PROGRAMS.map(|program| program.name).join(", ");
            ensure!(input.exists(), "{} is no file, and none of {names}", input.display());
            Ok(input.into())
        }
    }
}

impl Program {
    pub fn source_folder(&self) -> Result<PathBuf> {
        Ok(package_folder(self.package, self.version)?.join(self.folder))
    }

    /// It is kept beside this executable for later runs.
    fn module(&self, form: Form) -> Result<PathBuf> {
        let folder = std::env::current_exe()?.with_file_name("programs");
        let module = folder.join(format!("{}-{form}.ll", self.name));
        if module.exists() {
            return Ok(module);
        }
        eprintln!("compiling {}", module.display());
        fs::create_dir_all(&folder)?;
        let scratch = tempfile::tempdir_in(&folder)?;
        let text = match form {
            Form::Inlined => opt(&read(&self.module(Form::Ssa)?)?, &[INLINE])?,
            Form::Ssa => opt(&self.compile(form, scratch.path())?, &["-passes=sroa"])?,
            Form::Debug | Form::O2 => self.compile(form, scratch.path())?,
        };
        // A run that is interrupted must leave no half of a module.
        let whole = scratch.path().join("whole.ll");
        fs::write(&whole, text)?;
        fs::rename(whole, &module)?;
        Ok(module)
    }

    fn compile(&self, form: Form, scratch: &Path) -> Result<String> {
        let mut sources = Vec::new();
        for entry in fs::read_dir(self.source_folder()?)? {
            let entry = entry?;
            if entry.file_name().to_str().is_some_and(self.is_source) {
                sources.push(entry.path());
            }
        }
        sources.sort();
        match &sources[..] {
            [root] if root.ends_with("lib.rs") => rustc(root, form, scratch),
            _ => clang(&sources, form, scratch),
        }
    }
}

fn clang(sources: &[PathBuf], form: Form, scratch: &Path) -> Result<String> {
    let flags: &[&str] = match form {
        Form::Debug => &["-O0", "-g"],
        Form::Ssa | Form::Inlined => &["-O1", "-Xclang", "-disable-llvm-passes"],
        Form::O2 => &["-O2"],
    };
    let mut link = Command::new("llvm-link-22");
    for (index, source) in sources.iter().enumerate() {
        let unit = scratch.join(format!("{index}.bc"));
        let mut clang = Command::new("clang-22");
        output(
            clang.args(["-c", "-emit-llvm", "-w"]).args(flags).arg(source).arg("-o").arg(&unit),
        )?;
        link.arg(unit);
    }
    output(link.arg("-S"))
}

fn rustc(root: &Path, form: Form, scratch: &Path) -> Result<String> {
    let flags: &[&str] = match form {
        Form::Debug => &["-g"],
        Form::Ssa | Form::Inlined => &["-Copt-level=1", "-Cno-prepopulate-passes"],
        Form::O2 => &["-O"],
    };
    let (mut rustc, module) = (Command::new("rustc"), scratch.join("crate.ll"));
    rustc.args([
        "--crate-type=lib",
        "--edition=2021",
        "--cfg=feature=\"std\"",
        "--cap-lints=allow",
    ]);
    rustc.args(["--emit=llvm-ir", "-Ccodegen-units=1"]).args(flags);
    output(rustc.arg(root).arg("-o").arg(&module))?;
    read(&module)
}

impl std::fmt::Display for Form {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.to_possible_value().expect("no form is skipped").get_name())
    }
}
