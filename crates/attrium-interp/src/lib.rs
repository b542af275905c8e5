//! An interpreter and program generator that try to refute Attrium's claims.
