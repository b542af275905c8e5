//! The pure analyses behind Attrium.
