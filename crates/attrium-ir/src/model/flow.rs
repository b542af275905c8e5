//! The control flow that verification works out, kept for the analyses.

use std::ops::Deref;
use std::sync::Arc;

use crate::{Body, Cfg, Dominators};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ControlFlow {
    pub cfg: Arc<Cfg>,
    pub dominators: Arc<Dominators>,
}

impl ControlFlow {
    /// `body` has at least one block.
    pub fn new(body: &Body) -> Self {
        let cfg = Cfg::new(body);
        Self { dominators: Arc::new(Dominators::new(body, &cfg)), cfg: Arc::new(cfg) }
    }
}

/// A body that has no error, with its control flow. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifiedBody {
    pub body: Arc<Body>,
    pub flow: ControlFlow,
}

impl Deref for VerifiedBody {
    type Target = Body;

    fn deref(&self) -> &Body {
        &self.body
    }
}
