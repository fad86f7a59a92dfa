//! Rendering what the workflows return: text, JSON, JUnit, CSV, HTML and pictures.
//!
//! Names, outputs and messages come from users and their programs, so each renderer escapes them. A
//! `detail` is escaped where it is made.

pub mod audit;
pub mod csv;
pub mod diff;
mod excerpt;
pub mod html;
pub mod junit;
mod phrases;
pub mod picture;
pub mod results;
pub mod statement;
pub mod stress;
mod terminal;
