//! Reports as one self-contained page, with no script and nothing to fetch.

pub mod blocks;
pub(super) mod table;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::base::text::escape_line;
pub use table::table_page;

/// A whole page, which the classes of `style.css` and [`blocks`] fill.
pub fn page(title: &str, body: Markup) -> String {
    let title = escape_line(title);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                // Users' text is escaped already. The policy is a second defence, in case some is
                // missed.
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                h1 { (title) }
                (body)
                footer { "disprove " (env!("CARGO_PKG_VERSION")) }
            }
        }
    };
    page.into_string() + "\n"
}
