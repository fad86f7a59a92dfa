//! The product as its users meet it: through the binary.

mod audit;
mod case_folders;
mod checkers;
mod comparing;
mod compatibility;
mod confinement;
mod examples;
mod export;
mod export_programs;
mod generate;
mod import;
mod inference;
mod languages;
mod listen;
mod manual;
mod pictures;
mod problem_file;
mod programs;
mod regression;
mod running;
mod shrinking;
mod sources;
mod stress;
mod support;
mod warm;
