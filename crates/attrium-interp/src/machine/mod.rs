//! A fuel-limited interpreter with provenance, poison, `undef` and undefined behaviour.
//!
//! A run must be one that LangRef allows, or it could refute a true claim. So wherever the machine
//! cannot tell whether behaviour is defined, it gives the run up.

mod access;
mod activation;
mod call;
mod check;
mod effects;
mod external;
mod float;
mod frame;
mod host;
mod instruction;
mod integer;
mod judge;
mod library;
mod memory;
mod objects;
mod observe;
mod state;
mod value;
mod variadic;

use attrium_ir::{SymbolId, Type};
use fastrand::Rng;

use activation::Tag;
use call::Site;
use objects::{Byte, Object, Storage};
use state::{FUEL, LangRef, Machine, Probe};
pub(crate) use value::Digest;
pub(crate) use value::{Scalar, State};

use crate::claims::{Claim, Claims};
use crate::program::Program;
use crate::stop::Stop;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Returned,
    Unwound,
    /// The program exited, or is certain to run for ever.
    Halted,
    /// The run has undefined behaviour, or may have.
    Undefined(&'static str),
    OutOfFuel,
    /// The run met floating point, vector arithmetic or something else that the machine lacks.
    Unsupported,
}

impl Ending {
    /// Only such a run refutes anything: a claim may rest on undefined behaviour that comes later.
    pub fn is_defined(self) -> bool {
        matches!(self, Self::Returned | Self::Unwound | Self::Halted)
    }
}

#[derive(Debug)]
pub struct Run {
    pub ending: Ending,
    /// The first claim that the run contradicts, and the function that it is about.
    pub refuted: Option<(SymbolId, Claim)>,
    /// The arguments of `@print`; `None` for one that is not fully defined.
    pub printed: Vec<Option<u64>>,
    /// Another correct implementation might have printed something else.
    pub depends_on_choices: bool,
}

/// Runs `entry` on inputs drawn from `seed`, in a world that does all it can to refute `claims`.
pub fn run(program: &Program, claims: &Claims, entry: SymbolId, seed: u64) -> Run {
    let attempt = |probe| {
        let mut machine = Machine::new(program, claims, seed, true, probe);
        let outcome = machine.start(entry);
        (machine, outcome)
    };
    let (mut machine, outcome) = attempt(None);
    let suspicions = std::mem::take(&mut machine.suspicions);
    let mut run = machine.finish(outcome);
    if run.ending.is_defined() && run.refuted.is_none() {
        // An address is captured if the call does something else when only that address differs.
        run.refuted = suspicions.into_iter().take(4).find_map(|(probe, function, claim)| {
            let outcomes = [Probe { shift: 0, ..probe }, probe].map(|probe| attempt(Some(probe)).1);
            matches!(outcomes, [Err(Stop::Probed(a)), Err(Stop::Probed(b))] if a != b)
                .then_some((function, claim))
        });
    }
    run
}

/// Runs `entry` as a real machine would, where allocation succeeds and no definition is replaced.
/// Its one argument is `argument`.
pub fn run_closed(program: &Program, entry: SymbolId, argument: u32) -> Run {
    let claims = Claims::default();
    let mut machine = Machine::new(program, &claims, 0, false, None);
    let outcome = machine.set_up().and_then(|()| {
        let arguments = vec![(&Type::Int(32), Scalar::new(argument.into()).into())];
        let site = Site::outside(&Type::Void, arguments);
        machine.call(machine.address_of(entry, 0), site).map(drop)
    });
    machine.finish(outcome)
}

impl<'a> Machine<'a> {
    fn new(
        program: &'a Program,
        claims: &'a Claims,
        seed: u64,
        is_open: bool,
        probe: Option<Probe>,
    ) -> Self {
        let mut rng = Rng::with_seed(seed);
        let bytes = vec![Byte::of(Scalar::new(0), 0); host::NODE_SIZE];
        Self {
            program,
            claims,
            seed: rng.u64(..),
            langref: if is_open && rng.bool() { LangRef::Llvm23 } else { LangRef::Llvm22 },
            rng,
            is_open,
            probe,
            fuel: FUEL,
            objects: vec![Object {
                address: 0,
                bytes,
                storage: Storage::Global,
                is_live: true,
                is_dormant: false,
                born: 0,
            }],
            symbols: vec![0; program.symbol_count()],
            visible_globals: Vec::new(),
            nodes: Vec::new(),
            kept: Vec::new(),
            world: Digest::default(),
            typed_accesses: Vec::new(),
            stack: Vec::new(),
            tags: vec![Tag::default()],
            calls: 0,
            last_tag_store: 0,
            changes: 0,
            refuted: None,
            suspicions: Vec::new(),
            printed: Vec::new(),
            depends_on_choices: false,
        }
    }

    fn start(&mut self, entry: SymbolId) -> Result<(), Stop> {
        self.set_up()?;
        let (mut rng, nodes) = (self.rng.fork(), self.nodes.clone());
        self.call_from_outside(self.address_of(entry, 0), &nodes, &mut rng)?;
        // A second call finds the globals as the first left them.
        if rng.u8(..6) == 0 {
            let entry = rng.choice(self.program.entry_points()).map_or(entry, |&other| other);
            self.call_from_outside(self.address_of(entry, 0), &nodes, &mut rng)?;
        }
        Ok(())
    }

    fn finish(self, outcome: Result<(), Stop>) -> Run {
        let ending = match outcome {
            Ok(()) | Err(Stop::Probed(_)) => Ending::Returned,
            Err(Stop::Unwinding) => Ending::Unwound,
            Err(Stop::Halted) => Ending::Halted,
            Err(Stop::Undefined(reason)) => Ending::Undefined(reason),
            Err(Stop::OutOfFuel) => Ending::OutOfFuel,
            Err(Stop::Unsupported) => Ending::Unsupported,
        };
        let refuted = self.refuted.filter(|_| ending.is_defined());
        Run { ending, refuted, printed: self.printed, depends_on_choices: self.depends_on_choices }
    }

    /// The source of every choice that LangRef leaves open.
    fn choose(&mut self) -> &mut Rng {
        self.changes += 1;
        self.depends_on_choices = true;
        &mut self.rng
    }

    fn refute(&mut self, function: SymbolId, claim: Claim) {
        self.refuted.get_or_insert((function, claim));
    }
}
