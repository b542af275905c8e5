//! A recovering parser and an immutable form of LLVM IR, for Attrium.
