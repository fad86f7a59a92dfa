//! Grids drawn for the terminal and as SVG.
