//! The solvers of the built-in problems, which the library does not export.

#[path = "../../src/builtin/grid.rs"]
pub mod grid;
#[path = "../../src/builtin/mazemaker/solver/mod.rs"]
pub mod mazemaker;
#[path = "../../src/builtin/monkey/solver/mod.rs"]
pub mod monkey;
#[path = "../../src/builtin/reader.rs"]
pub mod reader;
#[path = "../../src/builtin/robot/solver/mod.rs"]
pub mod robot;
#[path = "../../src/builtin/shapes.rs"]
pub mod shapes;
#[path = "../../src/builtin/tree.rs"]
pub mod tree;
