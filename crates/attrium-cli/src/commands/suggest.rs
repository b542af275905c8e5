//! `attrium suggest`

use std::fmt::Write;
use std::path::PathBuf;

use attrium::source::{Definition, Program, SuggestionKind};
use attrium::{Snapshot, rows};
use attrium_io::printable;
use attrium_project::Project;
use clap::{Args, ValueHint};

use crate::failure::{Failure, Outcome};
use crate::output::{self, FACT, FAINT, styled};
use crate::project::BuildOptions;
use crate::session::{Mode, Selection, Session, analysing};
use crate::source::{self, View};
use crate::{json, report};

const EXAMPLES: &str = "\
Examples:
  attrium suggest .
  attrium suggest voice.c --function peak --json
  attrium suggest . --only const,pure";

const KINDS: [SuggestionKind; 6] = [
    SuggestionKind::Const,
    SuggestionKind::Pure,
    SuggestionKind::NoReturn,
    SuggestionKind::Malloc,
    SuggestionKind::NoEscape,
    SuggestionKind::ConstPointer,
];

/// List the attributes that a C or C++ project's exported functions could declare
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Suggest {
    /// A folder with a compile_commands.json, or a C or C++ file
    #[arg(value_hint = ValueHint::AnyPath)]
    project: PathBuf,
    #[command(flatten)]
    selection: Selection,
    /// Only these kinds of suggestion
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = KINDS.map(SuggestionKind::keyword))]
    only: Vec<String>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    build: BuildOptions,
}

impl Suggest {
    pub fn run(self) -> Result<Outcome, Failure> {
        // The optimiser writes attributes of its own, which would pass for the user's.
        if self.build.optimized {
            return Err(Failure::new("`suggest` needs the unoptimised code; drop --optimized"));
        }
        let is_ir = self.project.is_file() && !Project::is_project(&self.project);
        if is_ir || Project::open(&self.project, Default::default())?.is_rust() {
            let path = self.project.display();
            return Err(Failure::new(format_args!(
                "`suggest` is for C and C++, and {path} is neither; name a compile_commands.json or a source file"
            )));
        }
        let mode = Mode { build: self.build.clone(), ..Mode::default() };
        let session = Session::open(std::slice::from_ref(&self.project), &mode)?;
        let files = session.files().expect("it is a project");
        let view = View::new(&session, &files)?;
        let definitions = view.select(&self.selection.functions)?;
        let functions = source::instances(&definitions);
        let pieces = analysing(&functions, || {
            session.db.map_functions(&functions, |db, it| db.deduce_attrs(it).map(drop))?;
            view.map(&definitions, |db, program, definition| self.render(db, program, definition))
        })?;
        output::print_rows(pieces.iter().map(|(text, _)| text), self.json)?;
        if !self.json {
            report::note(&summary(&Vec::from_iter(
                pieces.into_iter().flat_map(|(_, kinds)| kinds),
            )));
        }
        session.check()
    }

    /// The text about one function, and the kinds of suggestion in it.
    fn render(
        &self,
        db: &Snapshot,
        program: &Program,
        definition: &Definition,
    ) -> attrium::Result<(String, Vec<SuggestionKind>)> {
        let mut suggestions = program.suggestions(db, definition)?;
        suggestions.retain(|it| {
            self.only.is_empty() || self.only.iter().any(|kind| kind == it.kind.keyword())
        });
        let kinds = suggestions.iter().map(|it| it.kind).collect();
        if self.json || suggestions.is_empty() {
            let rows = suggestions.iter().map(|it| rows::source::suggestion(db, definition, it));
            return Ok((json::lines(&rows.collect::<attrium::Result<Vec<_>>>()?), kinds));
        }
        let mut text = source::heading(db, definition) + "\n";
        let labels = Vec::from_iter(suggestions.iter().map(|it| match &it.parameter {
            Some(name) => format!("{} {}", it.kind.keyword(), printable(name)),
            None => it.kind.keyword().to_owned(),
        }));
        let width = output::column_width(&labels);
        for (suggestion, label) in suggestions.iter().zip(labels) {
            let name = printable(suggestion.parameter.as_deref().unwrap_or_default());
            let reason = reason(suggestion.kind, &name);
            let _ = writeln!(
                text,
                "  {}  {}",
                styled(FACT, format!("{label:width$}")),
                styled(FAINT, reason)
            );
        }
        Ok((text, kinds))
    }
}

fn reason(kind: SuggestionKind, parameter: &str) -> String {
    match kind {
        SuggestionKind::Const => "always returns, and only computes with its arguments".into(),
        SuggestionKind::Pure => "always returns, and only reads memory".into(),
        SuggestionKind::NoReturn => "never returns".into(),
        SuggestionKind::Malloc => "returns null or new memory, with no pointers in it".into(),
        SuggestionKind::NoEscape => format!("does not keep or free `{parameter}`"),
        _ => format!("never writes through `{parameter}`"),
    }
}

fn summary(kinds: &[SuggestionKind]) -> String {
    if kinds.is_empty() {
        return "nothing to suggest".into();
    }
    let counts = KINDS.map(|kind| (kinds.iter().filter(|&&it| it == kind).count(), kind.keyword()));
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    let counts = Vec::from_iter(counts.map(|(count, kind)| format!("{count} {kind}"))).join(", ");
    let total = report::counted(kinds.len(), "suggestion");
    format!("{total} ({counts}); they hold for the macros and the target of this build")
}
