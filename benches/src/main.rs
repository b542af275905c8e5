//! The benchmarks that need real programs, LLVM, or more than a moment. Each checks its answers.

mod changed;
mod client;
mod compare;
mod counts;
mod editor;
mod edits;
mod growth;
mod hover;
mod links;
mod memory;
mod precision;
mod programs;
mod project;
mod stress;
mod tools;

use std::path::PathBuf;

use attrium_benches::scale::repeated;
use attrium_benches::shapes::Shape;
use clap::Parser;

use crate::programs::Form;

/// The allocator that the `attrium` command uses.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(
    about = "Benchmarks of Attrium. Run them with `cargo run --release -p attrium-benches -- COMMAND`"
)]
enum Benchmark {
    /// Time, peak memory, edit latency and attribute counts, beside those of opt-22
    Compare {
        /// Modules of LLVM IR, or sqlite, lua, zlib, meshopt and regex-syntax
        #[arg(default_value = "sqlite")]
        inputs: Vec<PathBuf>,
        /// The form of the programs
        #[arg(long, default_value_t = Form::Ssa)]
        form: Form,
        /// Also measure a module made of this many copies of each one
        #[arg(long, value_name = "COPIES")]
        scale: Option<usize>,
    },
    /// Attributes, decided comparisons, equivalences and ranges, beside those of opt-22
    Precision(precision::Options),
    /// From an edit in a module of IR to the hover, through the language server
    Hover {
        /// A module of LLVM IR, or sqlite, lua, zlib, meshopt or regex-syntax
        #[arg(default_value = "sqlite")]
        input: PathBuf,
        /// The form of the program
        #[arg(long, default_value_t = Form::Ssa)]
        form: Form,
    },
    /// A generated C project and a tenth of it: from cold, from the cache, and after one edit
    Project {
        #[arg(long, default_value_t = 2_000)]
        units: usize,
    },
    /// Compile a program to IR, and print where that is
    Module {
        /// sqlite, lua, zlib, meshopt or regex-syntax
        program: PathBuf,
        #[arg(long, default_value_t = Form::Ssa)]
        form: Form,
    },
    /// Edit latency alone, which needs no LLVM
    Edits {
        /// A module of LLVM IR
        file: PathBuf,
        /// Edit a module made of this many copies of it
        #[arg(long, value_name = "COPIES", default_value_t = 1)]
        scale: usize,
    },
    /// From an unsaved edit in Lua's lvm.c to the new hover, beside clang's own time
    Editor,
    /// Listing the changed functions after an edit, beside asking for the edited one's attributes
    Changed {
        /// A module of LLVM IR
        file: PathBuf,
    },
    /// Write a module made of copies of another
    Repeat { file: PathBuf, output: PathBuf, copies: usize },
    /// Long chains and large cycles of calls, cold and after an edit, on a 2 MB stack
    Graphs,
    /// Adding, analysing and removing thousands of linked modules that form one cycle
    Links,
    /// Each analysis of very large functions and modules, at one size and at ten times that
    Shapes {
        /// Without any, all of them
        shapes: Vec<Shape>,
        /// Multiply every size by this
        #[arg(long, value_name = "FACTOR", default_value_t = 1.0)]
        size: f64,
    },
    /// Resident memory over edits, renames and regenerations, and after closing
    Memory {
        #[arg(long, default_value_t = 100_000)]
        edits: usize,
    },
}

fn main() -> anyhow::Result<()> {
    if cfg!(debug_assertions) {
        eprintln!("warning: this is not a --release build");
    }
    match Benchmark::parse() {
        Benchmark::Compare { inputs, form, scale } => compare::run(&inputs, form, scale),
        Benchmark::Precision(options) => precision::run(options),
        Benchmark::Hover { input, form } => {
            hover::run(tools::read(&programs::module(&input, form)?)?)
        }
        Benchmark::Project { units } => project::run(units),
        Benchmark::Module { program, form } => {
            println!("{}", programs::module(&program, form)?.display());
            Ok(())
        }
        Benchmark::Edits { file, scale } => {
            let text = repeated(&tools::read(&file)?, scale);
            for latency in edits::measure(text, scale)? {
                println!("{latency}");
            }
            Ok(())
        }
        Benchmark::Editor => editor::run(),
        Benchmark::Changed { file } => changed::run(&tools::read(&file)?),
        Benchmark::Repeat { file, output, copies } => {
            Ok(std::fs::write(output, repeated(&tools::read(&file)?, copies))?)
        }
        Benchmark::Graphs => stress::graphs(),
        Benchmark::Links => links::run(),
        Benchmark::Shapes { shapes, size } => growth::run(&shapes, size),
        Benchmark::Memory { edits } => memory::run(edits),
    }
}
