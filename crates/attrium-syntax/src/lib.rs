//! Tokens and top-level items of textual LLVM IR, for Attrium.
