//! Tests of the redactor and the vault, in one binary.

mod corpus;
mod properties;
mod shells;
mod template;
mod vault;
