//! Editor features for LLVM IR as plain data, built on Attrium.
