//! Where each judge wants each file, and what it cannot hold.

pub mod cms;
pub mod dmoj;
pub mod hydro;
pub mod kattis;
pub mod numbered;
pub mod polygon;
