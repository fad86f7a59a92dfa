//! A picture as an image. Lengths are in the units of its view box.

use std::collections::BTreeMap;
use std::fmt::Write;

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::flow;
use crate::problem::drawing::{Drawing, Leg, Role, Square};

const MARGIN: f64 = 16.0;
const FONT: f64 = 14.0;
const LINE: f64 = 22.0;
/// Enough for the width of a character of any usual monospaced font, in font sizes.
const ADVANCE: f64 = 0.62;
/// A grid is drawn with cells this large, and then scaled down as a whole to at most `MAX_GRID`.
const CELL: f64 = 40.0;
const MAX_GRID: f64 = 1200.0;
const MIN_TEXT_COLUMNS: usize = 64;
const MAX_LINES_OF_MOVES: usize = 12;
/// On a larger grid only the important cells are labelled, to keep the file small.
const MAX_LABELLED: usize = 10_000;
/// Where cells are smaller than this, the route is a bold line: arrows could not be seen.
const MIN_ARROWED_CELL: f64 = 16.0;

const INK: &str = "#1f2937";
const FAINT: &str = "#6b7280";
const STEP: &str = "#1d4ed8";
const JUMP: &str = "#c2410c";

pub fn render(drawings: &[Drawing]) -> String {
    let mut page = Page {
        parts: Vec::new(),
        width: 0.0,
        height: 0.0,
    };
    drawings.iter().for_each(|drawing| page.add(drawing));
    let (width, height) = (
        (page.width + 2.0 * MARGIN).ceil(),
        (page.height + MARGIN).ceil(),
    );
    let image = html! {
        svg xmlns="http://www.w3.org/2000/svg" role="img" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } font-family="monospace" font-size=(FONT) fill=(INK) {
            title { (drawings[0].headline) }
            rect width=(width) height=(height) fill="white" {}
            g transform={ "translate(" (MARGIN) " 0)" } { @for part in &page.parts { (part) } }
        }
    };
    image.into_string() + "\n"
}

/// The image so far. Each part goes below the one before.
struct Page {
    parts: Vec<Markup>,
    width: f64,
    height: f64,
}

impl Page {
    fn add(&mut self, drawing: &Drawing) {
        let side =
            CELL.min((MAX_GRID / drawing.rows.max(drawing.cols) as f64 * 100.0).ceil() / 100.0);
        let gutter = text_width(&drawing.number(drawing.rows - 1).to_string()).ceil() + 4.0;
        let grid_width = gutter + side * drawing.cols as f64;
        let columns = MIN_TEXT_COLUMNS.max((grid_width / (FONT * ADVANCE)) as usize);

        self.height += MARGIN / 2.0;
        self.lines(&flow::sentence(&drawing.headline, columns), "bold");
        self.height += LINE + 4.0;
        self.parts.push(html! {
            g transform={ "translate(" (gutter) " " (self.height) ")" } {
                (rulers(drawing, side))
                g transform={ "scale(" (side / CELL) ")" } { (grid(drawing, side)) }
            }
        });
        self.width = self.width.max(grid_width);
        self.height += (side * drawing.rows as f64).ceil();
        self.key(drawing, columns as f64 * FONT * ADVANCE);
        self.lines(
            &flow::list(&drawing.moves, columns, MAX_LINES_OF_MOVES),
            "normal",
        );
    }

    fn lines(&mut self, lines: &[String], weight: &str) {
        for line in lines {
            self.height += LINE;
            self.width = self.width.max(text_width(line));
            self.parts.push(html! {
                text y=(self.height) font-weight=(weight) xml:space="preserve" { (line) }
            });
        }
    }

    fn key(&mut self, drawing: &Drawing, width: f64) {
        let mut x = f64::INFINITY;
        for (sample, meaning) in drawing
            .key
            .iter()
            .filter(|(sample, _)| !sample.label.is_empty())
        {
            let swatch = (text_width(&sample.label) + 8.0).max(LINE).ceil();
            let needed = (swatch + 6.0 + text_width(meaning)).ceil();
            if x + needed > width {
                x = 0.0;
                self.height += LINE + 8.0;
            }
            let (paper, ink) = colours(sample.role);
            self.parts.push(html! {
                g transform={ "translate(" (x) " " (self.height) ")" } {
                    rect y="-16" width=(swatch) height=(LINE) fill=(paper) stroke="#d1d5db" {}
                    text x=(swatch / 2.0) text-anchor="middle" fill=(ink) { (label(sample)) }
                    text x=(swatch + 6.0) { (meaning) }
                }
            });
            self.width = self.width.max(x + needed);
            x += needed + MARGIN;
        }
        self.height += 6.0;
    }
}

fn text_width(text: &str) -> f64 {
    text.width() as f64 * FONT * ADVANCE
}

/// A cell's background, and the colour of its label.
fn colours(role: Role) -> (&'static str, &'static str) {
    match role {
        Role::Free => ("white", FAINT),
        Role::Other => ("#e9d5ff", INK),
        Role::Wall => ("#4b5563", "white"),
        Role::Reached => ("#cffafe", INK),
        Role::Route => ("#dbeafe", INK),
        Role::Jump | Role::Landmark => ("#fed7aa", INK),
        Role::Missed => ("#fca5a5", INK),
        Role::Goal => ("#fde047", INK),
        Role::Start => ("#86efac", INK),
    }
}

/// A cell's label. Those that the terminal needs for walls and routes are left out, as colours and
/// arrows show them.
fn label(square: &Square) -> &str {
    match (square.role, square.label.as_str()) {
        (Role::Free, ".") | (Role::Wall, "#") | (Role::Reached, _) => "",
        (Role::Route, ">" | "<" | "v" | "^") => "",
        (_, label) => label,
    }
}

fn rulers(drawing: &Drawing, side: f64) -> Markup {
    let every = match (32.0 / side).ceil() as usize {
        1 => 1,
        cells => cells.next_multiple_of(5),
    };
    let middle = |index: usize| ((index as f64 + 0.5) * side).round();
    html! {
        g font-size="11" fill=(FAINT) {
            @for col in (0..drawing.cols).step_by(every) {
                text x=(middle(col)) y="-6" text-anchor="middle" { (drawing.number(col)) }
            }
            @for row in (0..drawing.rows).step_by(every) {
                text x="-6" y=(middle(row) + 4.0) text-anchor="end" { (drawing.number(row)) }
            }
        }
    }
}

/// `side` is how large a cell will be once scaled.
fn grid(drawing: &Drawing, side: f64) -> Markup {
    let (width, height) = (drawing.cols as f64 * CELL, drawing.rows as f64 * CELL);
    let hairline = (CELL / side).round();
    let is_small = drawing.squares.len() <= MAX_LABELLED;
    let squares = || {
        let place = |(at, square)| (centre(at / drawing.cols, at % drawing.cols), square);
        drawing.squares.iter().enumerate().map(place)
    };
    let mut lattice = String::new();
    if is_small {
        lattice.extend((1..drawing.rows).map(|row| format!("M0 {}h{width}", row as f64 * CELL)));
        lattice.extend((1..drawing.cols).map(|col| format!("M{} 0v{height}", col as f64 * CELL)));
    }
    html! {
        @for (role, outline) in outlines(drawing) {
            @let hides_route = role == Role::Wall && side < MIN_ARROWED_CELL && !drawing.legs.is_empty();
            path d=(outline) fill=(colours(role).0) opacity=[hides_route.then_some(0.35)] shape-rendering="crispEdges" {}
        }
        path d=(lattice) stroke="#d1d5db" {}
        rect width=(width) height=(height) fill="none" stroke=(FAINT) stroke-width=(hairline) {}
        (route(&drawing.legs, side))
        @if side < MIN_ARROWED_CELL {
            @for ((x, y), square) in squares().filter(|(_, square)| square.role >= Role::Goal) {
                circle cx=(x) cy=(y) r=(9.0 * hairline) fill=(colours(square.role).0) stroke=(INK) stroke-width=(hairline) {}
            }
        }
        g text-anchor="middle" {
            @for ((x, y), square) in squares() {
                @let text = label(square);
                @if !text.is_empty() && (is_small || !square.role.is_background()) {
                    @let size = (FONT * 0.85 * CELL / text_width(text)).floor().clamp(1.0, FONT);
                    text x=(x) y=(y + (size / 3.0).round()) font-size=[(size < FONT).then_some(size)]
                        fill=[Some(colours(square.role).1).filter(|ink| *ink != INK)] { (text) }
                }
            }
        }
    }
}

fn centre(row: usize, col: usize) -> (f64, f64) {
    ((col as f64 + 0.5) * CELL, (row as f64 + 0.5) * CELL)
}

/// For each role, a path around its runs of cells.
fn outlines(drawing: &Drawing) -> BTreeMap<Role, String> {
    let mut outlines = BTreeMap::<_, String>::new();
    for (row, line) in drawing.lines().enumerate() {
        let (mut x, y) = (0.0, row as f64 * CELL);
        for run in line.chunk_by(|a, b| a.role == b.role) {
            let width = run.len() as f64 * CELL;
            if run[0].role != Role::Free {
                let outline = outlines.entry(run[0].role).or_default();
                let _ = write!(outline, "M{x} {y}h{width}v{CELL}h-{width}z");
            }
            x += width;
        }
    }
    outlines
}

/// Steps are solid and jumps are dashed.
fn route(legs: &[Leg], side: f64) -> Markup {
    let has_arrows = side >= MIN_ARROWED_CELL;
    let thickness = if has_arrows {
        2.0
    } else {
        (2.0 * CELL / side).round()
    };
    html! {
        @for (is_jump, colour) in [(false, STEP), (true, JUMP)] {
            @let legs = || legs.iter().filter(|leg| leg.is_jump == is_jump);
            @if legs().next().is_some() {
                @let (shafts, heads): (String, String) = legs().map(|leg| arrow(leg, has_arrows)).unzip();
                path d=(shafts) stroke=(colour) stroke-width=(thickness) stroke-linecap="round"
                    stroke-dasharray=[is_jump.then_some(2.0 * thickness)] {}
                path d=(heads) fill=(colour) {}
            }
        }
    }
}

/// The paths of an arrow's shaft and head, which stop short of the cells' labels. Without a head, the
/// shaft runs from centre to centre.
fn arrow(leg: &Leg, has_head: bool) -> (String, String) {
    const CLEARANCE: f64 = 13.0;
    const HEAD: f64 = 8.0;
    let [from, to] = [leg.from, leg.to].map(|cell| centre(cell.row, cell.col));
    let length = (to.0 - from.0).hypot(to.1 - from.1);
    let (dx, dy) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
    let point = |along: f64, aside: f64| {
        format!(
            "{:.0} {:.0}",
            from.0 + along * dx - aside * dy,
            from.1 + along * dy + aside * dx
        )
    };
    if !has_head {
        return (
            format!("M{}L{}", point(0.0, 0.0), point(length, 0.0)),
            String::new(),
        );
    }
    let (tip, neck) = (length - CLEARANCE, length - CLEARANCE - HEAD);
    (
        format!("M{}L{}", point(CLEARANCE, 0.0), point(neck, 0.0)),
        format!(
            "M{}L{}L{}z",
            point(tip, 0.0),
            point(neck, HEAD / 2.0),
            point(neck, -HEAD / 2.0)
        ),
    )
}
