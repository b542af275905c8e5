//! `attrium effects`

use std::path::PathBuf;

use attrium::Effect;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};

use super::listing::Listing;
use crate::contracts::ContractFile;
use crate::effects::{ir, table};
use crate::failure::{Failure, Outcome};
use crate::report;
use crate::source::{self, View};

const EXAMPLES: &str = "\
Examples:
  attrium effects .
  attrium effects . -f process --sites
  attrium effects . --sites --only panics
  attrium effects --link a.ll b.ll --json";

/// Show whether each function may allocate, block or panic
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Effects {
    #[command(flatten)]
    listing: Listing,
    /// List every place where an effect of the functions starts, or is hidden
    #[arg(long)]
    sites: bool,
    /// With --sites, only those of these effects
    #[arg(long, value_name = "EFFECTS", requires = "sites", value_delimiter = ',', value_parser = effect())]
    only: Vec<Effect>,
    /// Take assumptions from this file [default: the project's attrium.toml]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    config: Option<PathBuf>,
}

fn effect() -> impl TypedValueParser<Value = Effect> {
    PossibleValuesParser::new(Effect::ALL.iter().map(|effect| effect.keyword()))
        .map(|keyword| Effect::from_keyword(&keyword).expect("it is one of the keywords"))
}

impl Effects {
    pub fn run(self) -> Result<Outcome, Failure> {
        let Listing { inputs, selection, json } = self.listing;
        let session = inputs.open()?;
        let wanted = if self.only.is_empty() { Effect::ALL } else { &self.only };
        let contracts = ContractFile::find(self.config.as_deref(), &inputs.files[0], &session)?;
        if let Some(files) = session.files() {
            let view = View::new(&session, &files)?.under(contracts.as_ref())?;
            let definitions = view.select(&selection.functions)?;
            match self.sites {
                true => source::effects::print_sites(&view, &definitions, wanted, json)?,
                false => source::effects::print_table(&view, &definitions, json)?,
            }
            if selection.functions.is_empty() && !json {
                let why = view.why_others_are_missing();
                report::note(&format!("any other function is not analysed, as {why}"));
            }
            return session.check();
        }
        let functions = session.select(&selection)?;
        match self.sites {
            true => ir::print_sites(&session.db, &functions, wanted, json)?,
            false => table::print_ir(&session.db, &functions, json)?,
        }
        session.check_selection(&selection)
    }
}
