//! The place and the frames behind an instruction.

use attrium_db::debug_nodes;

use super::debug_body::debug_body;
use super::function::SourceFunction;
use crate::{Instruction, Result, Snapshot, SourceLocation};

/// One of the source functions that an instruction is in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The function.
    pub function: SourceFunction,
    /// The instruction's place in it, or that of the inlined call that leads there. Its line is zero if the compiler
    /// gave none.
    pub location: SourceLocation,
}

impl Snapshot {
    /// Where the instruction came from, if it has a `!dbg` attachment with a line. For inlined code, that is the
    /// innermost of its [frames](Self::source_frames).
    pub fn source_location(&self, instruction: Instruction) -> Result<Option<SourceLocation>> {
        let text = self.current_body_text(instruction.owner)?;
        let Some(&number) = text.map.debug_locations.get(instruction.id) else { return Ok(None) };
        self.read(|db| {
            let nodes = debug_nodes(db, instruction.function().module().id);
            SourceLocation::of(&nodes.numbered(number)?).filter(|location| location.line > 0)
        })
    }

    /// The function that the instruction was written in, and then each that this was inlined into.
    pub fn source_frames(&self, instruction: Instruction) -> Result<Vec<Frame>> {
        let Some(body) = self.read_body(instruction.owner, debug_body)? else {
            return Ok(Vec::new());
        };
        let places = body.place_of(instruction.id).into_iter().flat_map(|it| body.frames(it));
        let frame = |place| Frame {
            function: body.function_of(body.copy_of(place)).clone(),
            location: body.location(place),
        };
        Ok(places.map(frame).collect())
    }
}
