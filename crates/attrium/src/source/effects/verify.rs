//! Checks a program against its contracts. Whatever is not proved is a violation.

use attrium_db::queries::header;
use attrium_ir::Linkage;

use super::chain::EffectExplanation;
use super::sites::SourceSite;
use crate::contracts::{Allowance, Pattern, Place, Promise, Requirement};
use crate::source::names::path_of_symbol;
use crate::source::program::{Definition, Program};
use crate::source::search::Search;
use crate::{Effect, Result, Snapshot, Verdict};

/// How a program stands to its contracts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verification {
    /// In the order of the contracts. The program passes if there are none, and all of it compiled.
    pub violations: Vec<Violation>,
    /// Each function that was checked, once.
    pub functions: Vec<Definition>,
    /// Each external function whose assumption a proof rests on, with the place of that.
    pub assumed: Vec<(String, Place)>,
    /// Each site that was let pass, with the reason that the contracts give.
    pub allowed: Vec<(SourceSite, String)>,
    /// The allowances that let no site pass.
    pub unused: Vec<Place>,
}

/// One way in which a contract is not met.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// The pattern in the contracts that it is about.
    pub place: Place,
    /// The function that the pattern fits, if there is one.
    pub definition: Option<Definition>,
    /// What is wrong.
    pub fault: Fault,
    /// The same as a lower-case sentence. Names stand between backticks.
    pub message: String,
}

/// What is wrong with a contract.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// An effect may happen, or is unknown. There is one for each site that is not allowed, the nearest first.
    Effect(Box<EffectExplanation>),
    /// The attribute with this keyword is not proved.
    Attribute(&'static str),
    /// The compiler made or kept no body of the function.
    NotAnalysed,
    /// The pattern fits no function. These have similar names.
    NoMatch(Vec<String>),
}

impl Fault {
    /// A stable name for it: an effect's keyword, `attribute`, `not-analysed` or `no-match`.
    pub fn rule(&self) -> &'static str {
        match self {
            Self::Effect(found) => found.effect.keyword(),
            Self::Attribute(_) => "attribute",
            Self::NotAnalysed => "not-analysed",
            Self::NoMatch(_) => "no-match",
        }
    }
}

impl Program<'_> {
    /// Checks the [contracts](Self::set_contracts). Without any, there is nothing to violate.
    pub fn verify(&self, db: &Snapshot) -> Result<Verification> {
        let mut found = Verification::default();
        let Some(all) = &self.assumptions else { return Ok(found) };
        let contracts = &all.contracts;
        let uncompiled = [self.uncompiled(), self.uncompiled_closures(db)?].concat();
        let known: Vec<_> = self.definitions().iter().chain(&uncompiled).collect();
        let mut duties = Vec::<(&Definition, &Pattern, &Requirement)>::new();
        let undescribed = self.undescribed(db)?;
        for requirement in &contracts.requirements {
            let (mut excepted, mut unseen) = (Vec::new(), undescribed.clone());
            for pattern in &requirement.except {
                let (fits, before) = (
                    |it: &(&str, String)| pattern.fits_function(it.0, &it.1),
                    found.violations.len(),
                );
                excepted.extend(self.fitting(db, &known, pattern, &mut found)?);
                if undescribed.iter().any(fits) {
                    found.violations.truncate(before);
                    unseen.retain(|it| !fits(it));
                }
            }
            for pattern in &requirement.functions {
                for (_, name) in unseen.iter().filter(|it| pattern.fits_function(it.0, &it.1)) {
                    let message = format!("`{name}` is not analysed: it has no debug information");
                    let (place, fault) = (pattern.place, Fault::NotAnalysed);
                    found.violations.push(Violation { place, definition: None, fault, message });
                }
                let mut fitting = self.fitting(db, &known, pattern, &mut found)?;
                if fitting.extract_if(.., |it| excepted.contains(it)).count() > 0
                    && fitting.is_empty()
                {
                    let message = format!("`{pattern}` fits only functions that are excepted");
                    found.violations.push(Violation::unmatched(pattern, message, Vec::new()));
                }
                duties.extend(fitting.into_iter().map(|it| (it, pattern, requirement)));
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        let key = |it: &Definition| (it.location.clone(), it.name.clone());
        found.functions =
            duties.iter().map(|it| it.0).filter(|it| seen.insert(key(it))).cloned().collect();
        db.prefetch_effects(&Vec::from_iter(found.functions.iter().flat_map(Definition::hosts)))?;

        let mut is_used = vec![false; contracts.allowances.len()];
        let mut checked = rustc_hash::FxHashSet::default();
        for (definition, pattern, requirement) in duties {
            for &promise in
                requirement.promises.iter().filter(|&&it| checked.insert((key(definition), it)))
            {
                let faults = match promise {
                    _ if definition.instances.is_empty() => vec![Fault::NotAnalysed],
                    Promise::Never(_) if self.is_unpolled(db, definition)? => {
                        vec![Fault::NotAnalysed]
                    }
                    Promise::Never(effect) => {
                        self.faults(db, definition, effect, &mut is_used, &mut found)?
                    }
                    Promise::Attribute(attribute) => {
                        let known = self.attributes(db, definition)?;
                        let holds =
                            known.is_some_and(|it| attribute.holds(&it.subjects[0].attributes));
                        Vec::from_iter((!holds).then_some(Fault::Attribute(attribute.0)))
                    }
                };
                found
                    .violations
                    .extend(faults.into_iter().map(|it| Violation::of(definition, pattern, it)));
            }
        }
        found.violations.dedup();

        let assumed = contracts.assumptions.iter().flat_map(|it| &it.functions);
        for (pattern, _) in assumed.zip(&all.is_matched).filter(|it| !it.1) {
            let message = format!("`{pattern}` fits no external function that this build calls");
            found.violations.push(Violation::unmatched(pattern, message, Vec::new()));
        }
        for (allowance, is_used) in contracts.allowances.iter().zip(is_used) {
            let before = found.violations.len();
            for pattern in &allowance.functions {
                self.fitting(db, &known, pattern, &mut found)?;
            }
            found
                .unused
                .extend((!is_used && found.violations.len() == before).then_some(allowance.place));
        }
        found.assumed.sort();
        found.assumed.dedup();
        found.allowed.sort_by(|a, b| a.0.location.cmp(&b.0.location));
        Ok(found)
    }

    /// The unit and the path of each exported function without debug information, as under `nodebug`. It is no
    /// [`Definition`], so a pattern would pass it over in silence.
    fn undescribed<'db>(&self, db: &'db Snapshot) -> Result<Vec<(&'db str, String)>> {
        let mut found = Vec::new();
        for &module in &self.modules {
            for function in db.functions(module)? {
                let is_exported = db.read_function(function, |db, it| {
                    header(db, it).is_some_and(|it| it.linkage == Linkage::External)
                })?;
                if is_exported && db.source_function(function)?.is_none() {
                    found.push((
                        db.module_name(module)?,
                        path_of_symbol(&db.function_name(function)?),
                    ));
                }
            }
        }
        // rustc writes these itself.
        found.retain(|it| it.1 != "main" && !it.1.starts_with("__rust"));
        found.sort();
        Ok(found)
    }

    /// Notes a violation if there are none.
    fn fitting<'a>(
        &self,
        db: &Snapshot,
        known: &[&'a Definition],
        pattern: &Pattern,
        found: &mut Verification,
    ) -> Result<Vec<&'a Definition>> {
        let mut fitting = Vec::new();
        for &definition in known {
            let symbol =
                definition.instances.first().map(|&it| db.function_name(it)).transpose()?;
            let is_named = pattern.fits_function(&definition.location.file, &definition.name)
                && (pattern.spells_closure() || !self.is_run_where_written(db, definition)?);
            if is_named || symbol.is_some_and(|it| pattern.is(it.as_str())) {
                fitting.push(definition);
            }
        }
        if fitting.is_empty() {
            let (Search::Found(near) | Search::Ambiguous(near) | Search::Missing(near)) =
                self.find(db, pattern.last_name())?;
            let mut near: Vec<_> = near.into_iter().map(|it| it.name).collect();
            near.dedup();
            let message = format!("`{pattern}` fits no function that this build has code for");
            found.violations.push(Violation::unmatched(pattern, message, near));
        }
        Ok(fitting)
    }

    fn faults(
        &self,
        db: &Snapshot,
        definition: &Definition,
        effect: Effect,
        is_used: &mut [bool],
        found: &mut Verification,
    ) -> Result<Vec<Fault>> {
        let contracts = &self.assumptions.as_ref().expect("there are contracts").contracts;
        let (starts, instance) = (self.starts(db, definition)?, definition.instances[0]);
        let (mut faults, mut has_sites) = (Vec::new(), false);
        db.read(|db| {
            self.each_site(db, &starts, effect, |site, chain| {
                has_sites = true;
                let Some(at) = contracts.allowances.iter().position(|it| self.allows(it, &site))
                else {
                    let explanation = self.explanation(db, (instance, effect), chain);
                    let (verdict, site) = (site.verdict, Some(site));
                    return faults.push(EffectExplanation { verdict, site, ..explanation });
                };
                let allowed = (site, contracts.allowances[at].reason.clone());
                found.allowed.extend((!found.allowed.contains(&allowed)).then_some(allowed));
                is_used[at] = true;
            });
            let assumed =
                self.assumed_behind(db, &starts, effect).into_iter().filter(|_| faults.is_empty());
            found.assumed.extend(assumed.map(|(name, at)| (name, contracts.assumptions[at].place)));
        })?;
        // The verdict decides, even if no site could be placed on a line.
        if !has_sites {
            faults.extend(
                self.explain_effect(db, definition, effect)?
                    .filter(|it| it.verdict != Verdict::Never),
            );
        }
        Ok(faults.into_iter().map(|it| Fault::Effect(Box::new(it))).collect())
    }

    fn allows(&self, allowance: &Allowance, site: &SourceSite) -> bool {
        // A closure's sites are those of the function around it too.
        let ends = ["::{", "::(lambda"].iter().filter_map(|it| site.function.find(it));
        let names =
            [&site.function[..], &site.function[..ends.min().unwrap_or(site.function.len())]];
        let fits =
            |it: &Pattern| names.iter().any(|name| it.fits_function(&site.location.file, name));
        let has_code =
            |code: &String| self.line(&site.location).is_some_and(|line| line.contains(code));
        allowance.functions.iter().any(fits)
            && (allowance.effects.is_empty() || allowance.effects.contains(&site.effect))
            && (allowance.kinds.is_empty() || allowance.kinds.contains(&site.kind))
            && allowance.code.as_ref().is_none_or(has_code)
    }
}

impl Violation {
    fn unmatched(pattern: &Pattern, message: String, near: Vec<String>) -> Self {
        Self { place: pattern.place, definition: None, fault: Fault::NoMatch(near), message }
    }

    fn of(definition: &Definition, pattern: &Pattern, fault: Fault) -> Self {
        let predicate = match &fault {
            Fault::Effect(it) => it.verdict.phrase(it.effect),
            Fault::Attribute(keyword) => format!("is not known to be `{keyword}`"),
            _ if !definition.instances.is_empty() => {
                "is not analysed: nothing in this build polls its future".to_owned()
            }
            _ if definition.inlined_into.is_empty() => {
                "is not analysed: it is generic, and nothing in this build uses it".to_owned()
            }
            _ => "is not analysed: the compiler has inlined every call to it, and kept no body"
                .to_owned(),
        };
        let message = format!("`{}` {predicate}", definition.name);
        Self { place: pattern.place, definition: Some(definition.clone()), fault, message }
    }
}
