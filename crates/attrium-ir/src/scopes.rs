//! Reads `!alias.scope` and `!noalias` attachments into their structure.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{InstId, MetadataOperand, Resolver, ScopeList};

/// A longer list is not read.
const MAX_SCOPES: usize = 64;

/// Each scope as its domain and itself, sorted. They are numbered within one function, so that renumbering metadata
/// leaves them equal.
type Scopes = Arc<[(u32, u32)]>;

/// The scopes of one instruction.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AliasScopes {
    inside: Scopes,
    outside: Scopes,
}

impl AliasScopes {
    /// Whether one keeps out of all the scopes that the other is in, in some domain.
    pub fn exclude(&self, other: &Self) -> bool {
        [(self, other), (other, self)].into_iter().any(|(first, second)| {
            let mut domains = first.inside.chunk_by(|a, b| a.0 == b.0);
            domains.any(|scopes| scopes.iter().all(|it| second.outside.binary_search(it).is_ok()))
        })
    }
}

/// The scopes of each instruction that has any.
pub fn alias_scopes(lists: &[ScopeList], resolver: &dyn Resolver) -> Vec<(InstId, AliasScopes)> {
    // Without a scope that something is in, keeping out of one says nothing.
    if lists.iter().all(|list| list.is_noalias) {
        return Vec::new();
    }
    let (mut reader, mut read) =
        (Reader { resolver, numbers: FxHashMap::default() }, FxHashMap::default());
    let of_instruction = |lists: &[ScopeList]| {
        let mut scopes = AliasScopes::default();
        for list in lists {
            let found =
                read.entry(list.node).or_insert_with(|| reader.list(list.node).unwrap_or_default());
            *(if list.is_noalias { &mut scopes.outside } else { &mut scopes.inside }) =
                Arc::clone(found);
        }
        (lists[0].inst, scopes)
    };
    lists.chunk_by(|a, b| a.inst == b.inst).map(of_instruction).collect()
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Node(u32),
    /// LLVM merges such nodes when their operands are equal.
    Named(Box<[MetadataKey]>),
}

#[derive(PartialEq, Eq, Hash)]
enum MetadataKey {
    Text(Box<str>),
    Domain(u32),
}

struct Reader<'a> {
    resolver: &'a dyn Resolver,
    numbers: FxHashMap<Identity, u32>,
}

impl Reader<'_> {
    fn list(&mut self, number: u32) -> Option<Scopes> {
        let list = self.resolver.metadata(number).filter(|it| it.operands.len() <= MAX_SCOPES)?;
        let scope = |(_, scope): &(_, MetadataOperand)| {
            let &MetadataOperand::Reference(scope) = scope else { return None };
            let MetadataOperand::Reference(domain) =
                self.resolver.metadata(scope)?.operands.get(1)?.1
            else {
                return None;
            };
            let domain = self.identify(domain, None)?;
            Some((domain, self.identify(scope, Some(domain))?))
        };
        let mut scopes: Vec<_> = list.operands.iter().map(scope).collect::<Option<_>>()?;
        scopes.sort_unstable();
        Some(scopes.into())
    }

    fn identify(&mut self, number: u32, domain: Option<u32>) -> Option<u32> {
        let node = self.resolver.metadata(number)?;
        let key = |(index, (_, operand)): (usize, &(_, MetadataOperand))| match operand {
            MetadataOperand::String(text) => Some(MetadataKey::Text(text.clone())),
            _ => domain.filter(|_| index == 1).map(MetadataKey::Domain),
        };
        let identity = match node.is_distinct
            || node.operands.first()?.1 == MetadataOperand::Reference(number)
        {
            true => Identity::Node(number),
            false => {
                Identity::Named(node.operands.iter().enumerate().map(key).collect::<Option<_>>()?)
            }
        };
        let next = self.numbers.len() as u32;
        Some(*self.numbers.entry(identity).or_insert(next))
    }
}
