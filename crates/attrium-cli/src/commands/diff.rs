//! `attrium diff`

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;
use attrium::diff::{self, FunctionChange};
use attrium::{Function, Name, Position, Snapshot, Verdict, rows};
use attrium_io::printable;
use attrium_project::Project;
use clap::{Args, ValueHint};

use crate::contracts::ContractFile;
use crate::failure::{Failure, Outcome};
use crate::output::{self, FACT, FAINT, styled};
use crate::report::{self, counted};
use crate::session::{Mode, Session, heading_as};
use crate::source::{self, View};
use crate::{coverage, json, progress};

const EXAMPLES: &str = "\
Examples:
  attrium diff ../main-checkout .
  attrium diff before.ll after.ll
  attrium diff --link old-build/ new-build/
  git show main:lib.ll | attrium diff - lib.ll --fail-on-loss";

/// Show the attributes, and the freedom from effects, that each function gained and lost between two versions of a program
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Diff {
    /// The earlier version: a project, a file, a folder of .ll files, or `-` for standard input
    #[arg(value_hint = ValueHint::AnyPath)]
    old: PathBuf,
    /// The later version
    #[arg(value_hint = ValueHint::AnyPath)]
    new: PathBuf,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Exit with status 1 if a function that is in both versions lost a fact, and 2 if none is in both or a file is empty in only one
    #[arg(long)]
    fail_on_loss: bool,
    #[command(flatten)]
    mode: Mode,
}

impl Diff {
    pub fn run(self) -> Result<Outcome, Failure> {
        if self.old == Path::new("-") && self.new == Path::new("-") {
            return Err(Failure::new("only one of the versions can be standard input"));
        }
        if Project::is_project(&self.old) != Project::is_project(&self.new) {
            // A path that is missing is the likelier mistake.
            for path in [&self.old, &self.new].into_iter().filter(|path| *path != Path::new("-")) {
                let unreadable = |error| format!("cannot read {}: {error}", path.display());
                path.metadata().map_err(|error| Failure::new(unreadable(error)))?;
            }
            return Err(Failure::new("the versions must both be projects, or both be IR"));
        }
        let old_files = files(&self.old)?;
        let old = Session::open(&old_files, &self.mode)?;
        let new_files = files(&self.new)?;
        let new = Session::open(&new_files, &self.mode)?;
        if let Some((before, after)) = old.files().zip(new.files()) {
            let before = View::new(&old, &before)?
                .under(ContractFile::find(None, &self.old, &old)?.as_ref())?;
            let after = View::new(&new, &after)?
                .under(ContractFile::find(None, &self.new, &new)?.as_ref())?;
            let diff = source::diff::print(&before, &after, self.json)?;
            let gap = "nothing was compared: no function has code in both versions";
            let facts = diff.functions.iter().flat_map(|function| &function.facts);
            let effects = diff.functions.iter().flat_map(|function| &function.effects);
            return self.conclude(
                old.check()?.max(new.check()?),
                (diff.matched == 0).then(|| gap.into()),
                facts.map(|fact| fact.is_lost).chain(effects.map(|it| it.is_lost())).collect(),
            );
        }
        let diff = progress::show("Comparing", || diff::compare(&old.db, &new.db))?;
        let outcome = old.check()?.max(new.check()?);

        let versions = Versions { old: &old.db, new: &new.db };
        let render = if self.json { Versions::json_rows } else { Versions::listing };
        let rows = diff.functions.iter().map(|change| render(&versions, change));
        output::print_rows(rows.collect::<Result<Vec<_>, _>>()?, self.json)?;

        let old = coverage::Version::new(&self.old, &old_files, &old);
        let new = coverage::Version::new(&self.new, &new_files, &new);
        let losses = diff
            .facts()
            .map(|fact| fact.is_lost)
            .chain(diff.effects().map(|it| it.is_lost()))
            .collect();
        self.conclude(outcome, coverage::gap(&diff, &old, &new)?, losses)
    }

    /// `gap` says why too little was compared, and `losses` whether each changed fact was lost.
    fn conclude(
        &self,
        outcome: Outcome,
        gap: Option<String>,
        losses: Vec<bool>,
    ) -> Result<Outcome, Failure> {
        if let Some(message) = gap {
            if self.fail_on_loss && outcome == Outcome::Success {
                return Err(Failure::new(message));
            }
            report::warning(&message);
        }
        let lost = losses.iter().filter(|&&is_lost| is_lost).count();
        let gained = counted(losses.len() - lost, "fact");
        report::note(&format!("{gained} gained, {lost} lost"));
        Ok(if self.fail_on_loss && lost > 0 { Outcome::Faulty } else { outcome })
    }
}

fn files(version: &Path) -> Result<Vec<PathBuf>, Failure> {
    if version == Path::new("-") || !version.is_dir() || Project::is_project(version) {
        return Ok(vec![version.into()]);
    }
    match attrium_io::ir_and_bitcode_files(version)
        .collect::<Result<Vec<_>, _>>()
        .map_err(Failure::new)?
    {
        files if files.is_empty() => {
            Err(Failure::new(format_args!("{} has no .ll or .bc files", version.display())))
        }
        files => Ok(files),
    }
}

struct Versions<'a> {
    old: &'a Snapshot,
    new: &'a Snapshot,
}

impl Versions<'_> {
    /// The function in the last version that has it, and `added` or `removed` if only one does.
    fn subject(&self, change: &FunctionChange) -> (&Snapshot, Function, Option<&'static str>) {
        match (change.old, change.new) {
            (old, Some(new)) => (self.new, new, old.is_none().then_some("added")),
            (old, None) => (self.old, old.expect("one version has it"), Some("removed")),
        }
    }

    fn changed_callees(&self, change: &FunctionChange) -> attrium::Result<Vec<Name>> {
        change.changed_callees.iter().map(|&callee| self.new.function_name(callee)).collect()
    }

    fn listing(&self, change: &FunctionChange) -> attrium::Result<String> {
        let (db, function, presence) = self.subject(change);
        let alias = if change.new.is_some() { &change.new_alias } else { &change.old_alias };
        let name = db.function_name(function)?;
        let mut text = heading_as(db, function, alias.as_ref().unwrap_or(&name))?;
        let remark = match (presence, &self.changed_callees(change)?[..]) {
            (Some(presence), _) => Some(presence.to_owned()),
            _ if alias.is_some() => Some(format!("alias of {}", name.readable())),
            (_, []) => None,
            (_, [callee]) => Some(format!("uses {}", callee.readable())),
            (_, [callee, others @ ..]) => {
                Some(format!("uses {} and {}", callee.readable(), counted(others.len(), "other")))
            }
        };
        if let Some(remark) = remark {
            let _ = write!(text, "  {}", styled(FAINT, format_args!("({})", printable(&remark))));
        }
        let parameters = db.parameter_names(function)?;
        let facts = change.facts.iter().map(|fact| {
            let position = match fact.position {
                Position::Parameter(_, index) => printable(&parameters[index].to_string()).into(),
                Position::Result(_) => "result".to_owned(),
                _ => "function".to_owned(),
            };
            (
                position,
                fact.is_lost,
                fact.attribute.to_string(),
                fact.counterpart.map(|it| it.to_string()),
            )
        });
        let effects = change.effects.iter().map(|it| {
            let (words, counterpart) =
                (Verdict::Never.phrase(it.effect), it.counterpart().to_string());
            ("function".to_owned(), it.is_lost(), words, Some(counterpart))
        });
        for (position, is_lost, fact, counterpart) in facts.chain(effects) {
            let (style, sign, other) = if is_lost {
                (AnsiColor::Red.on_default(), '-', "now")
            } else {
                (FACT, '+', "was")
            };
            let _ =
                write!(text, "\n  {position:<9} {}", styled(style, format_args!("{sign} {fact}")));
            if let Some(counterpart) = counterpart {
                let _ = write!(text, "  {}", styled(FAINT, format_args!("{other} {counterpart}")));
            }
        }
        Ok(text + "\n")
    }

    fn json_rows(&self, change: &FunctionChange) -> attrium::Result<String> {
        Ok(json::lines(&rows::changes(self.old, self.new, change)?))
    }
}
