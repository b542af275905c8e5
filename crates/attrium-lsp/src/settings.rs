//! What the user has asked for.

use attrium::{Database, Effect};
use attrium_ide::{FindingKind, HintOptions};
use attrium_project::Options;
use serde::Deserialize;
use serde_json::{Value, json};

/// Described in `docs/settings.md`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Settings {
    pub link: bool,
    pub as_written: bool,
    pub ignore_tbaa: bool,
    pub summary: SummaryStyle,
    target: String,
    clang: Clang,
    cargo: Cargo,
    hints: Hints,
    diagnostics: Diagnostics,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct Hints {
    attributes: Option<bool>,
    ranges: Option<bool>,
    equivalences: Option<bool>,
    obvious: Option<bool>,
    max_length: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct Diagnostics {
    contradictions: Option<bool>,
    unreachable_blocks: Option<bool>,
    constant_comparisons: Option<bool>,
    contracts: Option<bool>,
    allocates: bool,
    blocks: bool,
    panics: bool,
}

/// How a source function shows its summary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum SummaryStyle {
    #[default]
    Hint,
    Lens,
    Off,
}

/// An empty string means the default.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Clang {
    path: String,
    flags: Vec<String>,
    pub compile_commands: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Cargo {
    /// The user's consent to running the project's code.
    pub enable: bool,
    features: Vec<String>,
    all_features: bool,
    no_default_features: bool,
    profile: String,
}

/// The settings whose change opens every project again.
#[derive(PartialEq)]
pub struct BuildSettings {
    pub as_written: bool,
    pub ignore_tbaa: bool,
    target: String,
    pub clang: Clang,
    pub cargo: Cargo,
}

impl BuildSettings {
    pub fn options(&self) -> Options {
        let given = |text: &String| (!text.is_empty()).then(|| text.clone());
        let mut options = Options::default();
        options.clang = given(&self.clang.path).map(Into::into).or(options.clang);
        (options.clang_flags, options.target) = (self.clang.flags.clone(), given(&self.target));
        let (cargo, ours) = (&mut options.cargo, &self.cargo);
        (cargo.features, cargo.profile) = (ours.features.clone(), given(&ours.profile));
        (cargo.all_features, cargo.no_default_features) =
            (ours.all_features, ours.no_default_features);
        options
    }
}

impl Settings {
    pub fn build(&self) -> BuildSettings {
        let Self { as_written, ignore_tbaa, target, clang, cargo, .. } = self.clone();
        BuildSettings { as_written, ignore_tbaa, target, clang, cargo }
    }

    /// Editors send the settings bare, or under the key `attrium`. `None` if there are none.
    pub fn parse(value: &Value) -> Option<serde_json::Result<Self>> {
        let own = value.get("attrium").unwrap_or(value);
        // Lua has one empty table for both lists and objects.
        let is_empty = own.is_null() || *own == json!([]) || *value == json!({});
        (!is_empty).then(|| Self::deserialize(own))
    }

    pub fn apply_to(&self, db: &mut Database) {
        db.set_as_written(self.as_written);
        db.set_ignores_tbaa(self.ignore_tbaa);
        db.set_linked(self.link);
    }

    pub fn hint_options(&self) -> HintOptions {
        let (mut options, hints) = (HintOptions::default(), &self.hints);
        options.attributes = hints.attributes.unwrap_or(options.attributes);
        options.ranges = hints.ranges.unwrap_or(options.ranges);
        options.equivalences = hints.equivalences.unwrap_or(options.equivalences);
        options.obvious = hints.obvious.unwrap_or(options.obvious);
        options.max_length = hints.max_length.unwrap_or(options.max_length);
        options
    }

    pub fn reports_contracts(&self) -> bool {
        self.diagnostics.contracts != Some(false)
    }

    pub fn marked_effects(&self) -> Vec<Effect> {
        let Diagnostics { allocates, blocks, panics, .. } = self.diagnostics;
        let switches =
            [(Effect::Allocates, allocates), (Effect::Blocks, blocks), (Effect::Panics, panics)];
        switches.into_iter().filter(|it| it.1).map(|it| it.0).collect()
    }

    pub fn finding_kinds(&self) -> Vec<FindingKind> {
        let switches = [
            (FindingKind::Contradiction, self.diagnostics.contradictions),
            (FindingKind::UnreachableBlock, self.diagnostics.unreachable_blocks),
            (FindingKind::ConstantComparison, self.diagnostics.constant_comparisons),
        ];
        switches
            .into_iter()
            .filter(|(_, is_on)| *is_on != Some(false))
            .map(|(kind, _)| kind)
            .collect()
    }
}
