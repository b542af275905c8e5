//! The text as an editor sees it: items, classified tokens, and what names refer to.
//!
//! None of this needs valid IR. Start from [`items`](crate::Snapshot::items), [`tokens`](crate::Snapshot::tokens) or
//! [`entity_at`](crate::Snapshot::entity_at).

mod classify;
mod entity;
mod items;
mod token;

pub(crate) use self::classify::is_primitive_type;
pub use self::entity::{Entity, Occurrence};
pub use self::items::{Item, ItemKind};
pub use self::token::{Role, Token, TokenKind};
