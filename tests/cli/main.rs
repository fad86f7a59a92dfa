//! The product as its users meet it: through the binary.

mod case_folders;
mod checkers;
mod comparing;
mod confinement;
mod export;
mod export_programs;
mod import;
mod languages;
mod pictures;
mod regression;
mod running;
mod sources;
mod support;
mod warm;
