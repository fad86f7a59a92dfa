//! Rendering what the workflows return: text, JSON, JUnit, HTML and pictures.

pub mod audit;
pub mod csv;
pub mod diff;
pub mod html;
pub mod junit;
pub mod picture;
pub mod results;
pub mod statement;
