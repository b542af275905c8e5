//! `attrium graph`

use std::path::PathBuf;

use attrium::{Effect, Function, Snapshot};
use clap::{Args, ValueHint};

use crate::failure::{Failure, Outcome};
use crate::output;
use crate::session::{Mode, Selection, Session};
use crate::source::{self, View};
use crate::subject::{Subject, Topic};

const EXAMPLES: &str = "\
Examples:
  attrium graph . | dot -Tsvg > calls.svg           A project's calls, with facts in plain words
  attrium graph module.ll | dot -Tsvg > calls.svg   The call graph, with attributes
  attrium graph module.ll @f                        Only what @f reaches
  attrium graph module.ll @f %p captures            What one answer depends on
  attrium graph module.ll @f --cfg                  The blocks, with the ranges on each edge";

/// Draw the call graph, a function's blocks or an explanation, in Graphviz's DOT language
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Graph {
    /// A project's folder, a source file, or a file of LLVM IR; `-` is standard input
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    file: PathBuf,
    /// The function: a symbol, or the end of a C++ or Rust path; in a project also FILE:NAME or FILE:LINE
    #[arg(value_name = "FUNCTION")]
    function: Option<String>,
    /// An optional variable, %value or `result`, and then an attribute
    #[arg(value_name = "WHAT")]
    words: Vec<String>,
    /// Draw the function's control-flow graph, with the constraints on its edges
    #[arg(long, requires = "function", conflicts_with = "words")]
    cfg: bool,
    /// Another file to read, for use with --link; may be repeated
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    with: Vec<PathBuf>,
    #[command(flatten)]
    mode: Mode,
}

impl Graph {
    pub fn run(self) -> Result<Outcome, Failure> {
        if let (Some(function), Some(word)) = (&self.function, self.words.last())
            && Effect::from_keyword(word).is_some()
        {
            return Err(Failure::new(format_args!(
                "effects are not drawn; `attrium explain {} {function} {word}` shows the way to one",
                self.file.display()
            )));
        }
        let session =
            Session::open(&[vec![self.file.clone()], self.with.clone()].concat(), &self.mode)?;
        if let Some(files) = session.files() {
            let view = View::new(&session, &files)?;
            source::graph::print(&view, self.function.as_ref(), &self.words, self.cfg)?;
            return session.check();
        }
        let selection = Selection { functions: Vec::from_iter(self.function.clone()) };
        let (functions, outcome) =
            (session.select(&selection)?, session.check_selection(&selection)?);
        let graphs = if self.cfg || !self.words.is_empty() {
            functions
                .iter()
                .map(|&function| self.of_function(&session.db, function))
                .collect::<Result<_, _>>()?
        } else {
            // Deduced on all cores first, so that drawing only reads the answers.
            session.map_functions(&functions, |db, function| db.deduce_attrs(function))?;
            vec![Some(session.db.call_graph_dot(&functions)?)]
        };
        output::print_all(graphs.into_iter().flatten())?;
        Ok(outcome)
    }

    /// `None` for a broken function, whose errors have been printed.
    fn of_function(&self, db: &Snapshot, function: Function) -> Result<Option<String>, Failure> {
        if self.cfg && !db.is_definition(function)? {
            return Err(Failure::new(format_args!(
                "{} is only declared, so it has no blocks",
                db.function_name(function)?.readable()
            )));
        }
        if self.cfg {
            return Ok(db.control_flow_dot(function)?);
        }
        let subject = Subject::parse(db, function, &self.words)?;
        match (subject.topic, subject.questions(db)?.first()) {
            (Some(Topic::Attribute(_)), Some(&(position, kind))) => {
                Ok(db.explanation_dot(position, kind)?)
            }
            _ => Err(Failure::new("name the attribute to draw, or use --cfg for ranges")),
        }
    }
}
