//! An incremental, query-based analysis engine for LLVM IR.
