//! The source functions and lines that a step passes through.

use attrium_analysis::effects::Step;
use attrium_db::{Db, Symbol};
use attrium_ir::{InstId, SymbolId};

use crate::Name;
use crate::source::debug_body::debug_body;
use crate::source::function::{SourceFunction, subprogram};
use crate::source::names::{brief, of_symbol};
use crate::source::program::{Location, Program};

/// A line of the user's, and the function that it is in.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Anchor {
    pub location: Location,
    pub function: String,
}

/// A source function on the way to a site.
pub(super) enum Frame {
    Own(Anchor),
    Library(String),
}

impl Frame {
    pub fn own(self) -> Option<Anchor> {
        match self {
            Self::Own(anchor) => Some(anchor),
            Self::Library(_) => None,
        }
    }
}

impl Program<'_> {
    /// Only the user's modules hold the user's code.
    fn may_hold_own(&self, db: &dyn Db, function: Symbol) -> bool {
        self.modules.iter().any(|module| module.id == function.module(db))
    }

    fn frame(&self, source: &SourceFunction, location: Option<Location>) -> Frame {
        match location.or_else(|| self.own(&source.location)) {
            Some(location) => Frame::Own(Anchor { location, function: source.name.clone() }),
            None => Frame::Library(brief(&source.name, source.language)),
        }
    }

    /// The frame of a function as a whole.
    pub(super) fn function_frame(&self, db: &dyn Db, function: SymbolId) -> Frame {
        let symbol = Symbol::of(db, function);
        match subprogram(db, symbol) {
            Some(source) => self.frame(source, None),
            None => Frame::Library(of_symbol(&Name::global(symbol.name(db)))),
        }
    }

    pub(super) fn function_name(&self, db: &dyn Db, function: SymbolId) -> String {
        match self.function_frame(db, function) {
            Frame::Own(Anchor { function: name, .. }) | Frame::Library(name) => name,
        }
    }

    /// Those of one instruction, the outermost first. Never empty.
    pub(super) fn frames(&self, db: &dyn Db, (function, inst): (SymbolId, InstId)) -> Vec<Frame> {
        let debug = debug_body(db, Symbol::of(db, function));
        let Some((debug, place)) = debug.and_then(|it| Some((it, it.place_of(inst)?))) else {
            return vec![self.function_frame(db, function)];
        };
        let frame = |place| {
            self.frame(debug.function_of(debug.copy_of(place)), self.own(&debug.location(place)))
        };
        let mut frames: Vec<_> = debug.frames(place).map(frame).collect();
        frames.reverse();
        frames
    }

    /// The innermost line of the user's in a step of `function`.
    pub(super) fn anchor(&self, db: &dyn Db, function: SymbolId, step: &Step) -> Option<Anchor> {
        let is_possible = |function| self.may_hold_own(db, Symbol::of(db, function));
        let calls = step.path.iter().rev().filter(|it| is_possible(it.0));
        let frames = calls.flat_map(|&call| self.frames(db, call).into_iter().rev());
        let whole = std::iter::once(function).filter(|&it| step.path.is_empty() && is_possible(it));
        frames.chain(whole.map(|it| self.function_frame(db, it))).find_map(Frame::own)
    }
}
