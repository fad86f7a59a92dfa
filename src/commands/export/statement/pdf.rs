//! A plain typewritten PDF, for a judge that refuses a problem without one.
//!
//! No font is embedded. Latin text is in Courier, and the rest in Adobe's standard Korean font,
//! for which viewers supply a substitute.

use std::mem;

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo};
use pdf_writer::{Content, Name, Pdf, Rect, Ref, Str, TextStr};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

/// How much of a sample is printed, in bytes.
pub const MAX_SAMPLE: usize = 16 << 10;
const COLUMNS: usize = 80;
const LINES_PER_PAGE: usize = 52;
const SIZE: f32 = 10.0;
const REGULAR: Name<'_> = Name(b"Courier");
const BOLD: Name<'_> = Name(b"Courier-Bold");
const WIDE: Name<'_> = Name(b"HYSMyeongJo-Medium");

#[derive(Default)]
pub struct Document {
    /// Each line with its Latin font.
    lines: Vec<(Name<'static>, String)>,
}

impl Document {
    pub fn heading(&mut self, text: &str) {
        self.wrap(BOLD, text);
    }

    pub fn paragraph(&mut self, text: &str) {
        self.wrap(REGULAR, text);
    }

    pub fn markdown(&mut self, events: Parser<'_>) {
        let mut text = String::new();
        for event in events {
            match event {
                Event::Text(piece)
                | Event::Code(piece)
                | Event::InlineMath(piece)
                | Event::DisplayMath(piece)
                | Event::Html(piece)
                | Event::InlineHtml(piece) => text += &piece,
                Event::SoftBreak => text.push(' '),
                Event::HardBreak
                | Event::Start(Tag::List(_))
                | Event::End(TagEnd::TableHead | TagEnd::TableRow) => text.push('\n'),
                Event::Start(Tag::Item) => text += "- ",
                Event::End(TagEnd::TableCell) => text += " | ",
                Event::End(TagEnd::Heading(_)) => self.heading(&mem::take(&mut text)),
                Event::End(
                    TagEnd::Paragraph
                    | TagEnd::Item
                    | TagEnd::CodeBlock
                    | TagEnd::Table
                    | TagEnd::HtmlBlock,
                ) => self.paragraph(&mem::take(&mut text)),
                _ => {}
            }
        }
    }

    fn wrap(&mut self, font: Name<'static>, text: &str) {
        let text = text
            .replace('≤', "<=")
            .replace('≥', ">=")
            .replace('≠', "!=")
            .replace('−', "-")
            .replace('\t', " ");
        for given in text.trim_matches('\n').lines() {
            let mut line = String::new();
            for word in given.split_inclusive(' ') {
                if !line.is_empty() && width(&line) + width(word.trim_end()) > COLUMNS {
                    self.lines.push((font, mem::take(&mut line)));
                }
                for character in word.chars() {
                    if width(&line) >= COLUMNS && character != ' ' {
                        self.lines.push((font, mem::take(&mut line)));
                    }
                    line.push(character);
                }
            }
            self.lines.push((font, line));
        }
        if !text.trim().is_empty() {
            self.lines.push((font, String::new()));
        }
    }

    pub fn finish(self, title: &str) -> Vec<u8> {
        let mut pdf = Pdf::new();
        let mut next = Ref::new(1);
        let [catalog, tree, info, regular, bold, wide, glyphs, descriptor] =
            [(); 8].map(|()| next.bump());
        pdf.catalog(catalog).pages(tree);
        pdf.document_info(info).title(TextStr(title));
        for (id, name) in [(regular, REGULAR), (bold, BOLD)] {
            pdf.type1_font(id)
                .base_font(name)
                .encoding_predefined(Name(b"WinAnsiEncoding"));
        }
        pdf.type0_font(wide)
            .base_font(WIDE)
            .encoding_predefined(Name(b"UniKS-UTF16-H"))
            .descendant_font(glyphs);
        pdf.cid_font(glyphs)
            .subtype(CidFontType::Type0)
            .base_font(WIDE)
            .system_info(SystemInfo {
                registry: Str(b"Adobe"),
                ordering: Str(b"Korea1"),
                supplement: 1,
            })
            .font_descriptor(descriptor);
        pdf.font_descriptor(descriptor)
            .name(WIDE)
            .flags(FontFlags::SERIF | FontFlags::SYMBOLIC)
            .bbox(Rect::new(0.0, -148.0, 1001.0, 880.0))
            .italic_angle(0.0)
            .ascent(880.0)
            .descent(-120.0)
            .cap_height(880.0)
            .stem_v(60.0);
        let mut pages = Vec::new();
        for lines in self.lines.chunks(LINES_PER_PAGE) {
            let (page, content) = (next.bump(), next.bump());
            pdf.page(page)
                .parent(tree)
                .media_box(Rect::new(0.0, 0.0, 595.0, 842.0))
                .contents(content)
                .resources()
                .fonts()
                .pairs([(REGULAR, regular), (BOLD, bold), (WIDE, wide)]);
            pdf.stream(content, &typeset(lines).finish());
            pages.push(page);
        }
        pdf.pages(tree).count(pages.len() as i32).kids(pages);
        pdf.finish()
    }
}

fn typeset(lines: &[(Name<'_>, String)]) -> Content {
    let mut content = Content::new();
    content.begin_text().next_line(57.0, 790.0);
    for (font, line) in lines {
        content.next_line(0.0, -1.4 * SIZE);
        let characters: Vec<char> = line.chars().collect();
        for run in
            characters.chunk_by(|one, other| latin(*one).is_some() == latin(*other).is_some())
        {
            let (font, bytes): (_, Vec<u8>) = match run.iter().copied().map(latin).collect() {
                Some(bytes) => (*font, bytes),
                None => (
                    WIDE,
                    String::from_iter(run)
                        .encode_utf16()
                        .flat_map(u16::to_be_bytes)
                        .collect(),
                ),
            };
            content.set_font(font, SIZE).show(Str(&bytes));
        }
    }
    content.end_text();
    content
}

/// Its byte in Courier's encoding, if it has one.
fn latin(character: char) -> Option<u8> {
    if character.is_ascii() {
        return Some(character as u8);
    }
    let text = character.to_string();
    let (bytes, _, is_missing) = encoding_rs::WINDOWS_1252.encode(&text);
    (!is_missing).then(|| bytes[0])
}

fn width(text: &str) -> usize {
    text.chars()
        .map(|character| if latin(character).is_some() { 1 } else { 2 })
        .sum()
}
