//! Finding the user's functions by what the user calls them.

use super::program::{Definition, Program};
use crate::find::{Fit, family, tokens};
use crate::{Name, Result, Snapshot};

/// What [`Program::find`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// One function, or its overloads and its namesakes in other files. Never empty.
    Found(Vec<Definition>),
    /// These fit equally well, and are in different scopes.
    Ambiguous(Vec<Definition>),
    /// None fits. These have similar names, the nearest first; there may be none.
    Missing(Vec<Definition>),
}

impl Program<'_> {
    /// What the user means by `name`: what [`Snapshot::find_functions`] takes, a source name, `FILE:NAME` or
    /// `FILE:LINE`. `FILE` may be the end of a file's path.
    ///
    /// A symbol, or a name with generic arguments, gives a definition with only the instances that it fits.
    pub fn find(&self, db: &Snapshot, name: &str) -> Result<Search> {
        let is_in = |it: &Definition, file: &str| {
            std::path::Path::new(&*it.location.file).ends_with(file.trim_start_matches("./"))
        };
        let (file, name) = match name.split_once(':') {
            Some((file, rest))
                if !rest.starts_with(':')
                    && self.definitions().iter().any(|it| !file.is_empty() && is_in(it, file)) =>
            {
                (Some(file), rest)
            }
            _ => (None, name),
        };
        let candidates: Vec<_> = self
            .definitions()
            .iter()
            .filter(|it| file.is_none_or(|file| is_in(it, file)))
            .collect();
        if let Some(line) = file.and(name.split(':').next()).and_then(|it| it.parse().ok()) {
            let mut found = Vec::new();
            for in_file in candidates.chunk_by(|a, b| a.location.file == b.location.file) {
                let here = self.definitions_at(db, &in_file[0].location.file, line)?;
                found.extend(here.into_iter().cloned());
            }
            return Ok(if found.is_empty() {
                Search::Missing(found)
            } else {
                Search::Found(found)
            });
        }

        let name = name.strip_prefix('@').unwrap_or(name);
        let (pattern, mut fits) = (tokens(name), Vec::new());
        for definition in candidates.into_iter().filter(|_| !pattern.is_empty()) {
            db.check_cancelled()?;
            let whole = Fit::of(&pattern, &Name::global(&definition.name));
            let mut each = Vec::new();
            for &instance in &definition.instances {
                let symbol = db.function_name(instance)?;
                let fit = (symbol.as_str() == name).then_some(Fit::Exact);
                each.extend(fit.or_else(|| Fit::of(&pattern, &symbol)).map(|fit| (fit, instance)));
            }
            let Some(best) = each.iter().map(|it| it.0).chain(whole).min() else { continue };
            let mut found = definition.clone();
            if !is_match(whole) && is_match(Some(best)) {
                each.retain(|it| is_match(Some(it.0)));
                found.instances = each.into_iter().map(|it| it.1).collect();
            }
            fits.push((best, found));
        }
        fits.sort_by_key(|it| it.0);
        let best = fits.first().map(|it| it.0).filter(|&fit| is_match(Some(fit)));
        fits.retain(|it| best.is_none_or(|best| it.0 == best));
        let found: Vec<_> = fits.into_iter().map(|it| it.1).collect();
        let family = |it: &Definition| family(&Name::global(&it.name));
        Ok(match best {
            None => Search::Missing(found),
            Some(_) if found.iter().all(|it| family(it) == family(&found[0])) => {
                Search::Found(found)
            }
            Some(_) => Search::Ambiguous(found),
        })
    }
}

fn is_match(fit: Option<Fit>) -> bool {
    fit.is_some_and(|fit| !matches!(fit, Fit::Near(_)))
}
