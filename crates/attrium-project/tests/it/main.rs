//! Real compilers on small projects. The tests in `clang` need one, and are ignored by default.

#![cfg(unix)]

mod cargo;
mod clang;
mod support;
