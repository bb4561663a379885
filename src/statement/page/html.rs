//! HTML to blocks, and Markdown by way of HTML.

use anyhow::Result;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use pulldown_cmark::{CodeBlockKind, CowStr, Event, Options, Parser, Tag, TagEnd};

use super::outline::TextBlock;
use super::plain::{CLOSE, CODE, OPEN, THIN_SPACE};
use super::{is_among, markup, tex};
use crate::limits::MAX_STATEMENT_BYTES;

const HIDDEN: &str = "script style title noscript template iframe svg nav footer button select \
    textarea figcaption annotation-xml mphantom s del";
const HIDDEN_CLASSES: &str =
    "MathJax_Preview btn-copy div-btn-copy input-output-copier source-code-for-copy illustration";
const BLOCKS: &str = "p div li ul ol dt dd br hr section article blockquote center";
/// These have no end tag, or may do without one.
const NEVER_OPEN: &str = "br hr img input meta link col wbr p li dt dd tr td th option";
pub const MOST_OPEN_ELEMENTS: usize = 128;

pub fn markdown(source: &str) -> Result<Vec<TextBlock>> {
    blocks(&of_markdown(source))
}

/// A formula stands in a `var`.
pub fn of_markdown(source: &str) -> String {
    // The parser would take Codeforces's `$$$` apart.
    let math = if source.contains("$$$") { Options::empty() } else { Options::ENABLE_MATH };
    let mut is_indented_html = false;
    let events = Parser::new_ext(source, Options::ENABLE_TABLES | math).into_offset_iter();
    let events = events.flat_map(|(event, span)| match event {
        Event::InlineMath(tex) => in_var("<var>", tex),
        Event::DisplayMath(tex) => in_var("<var class=display>", tex),
        // After an empty line, the indented items of a list in HTML would be code.
        Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) if starts_with_tag(&source[span.clone()]) => {
            is_indented_html = true;
            Vec::new()
        }
        Event::End(TagEnd::CodeBlock) if std::mem::take(&mut is_indented_html) => Vec::new(),
        Event::Text(html) if is_indented_html => vec![Event::Html(html)],
        // These escapes are TeX's.
        Event::Text(text)
            if source[..span.start].ends_with('\\') && text.starts_with(['(', ')', ',', '{', '}']) =>
        {
            vec![Event::Text(format!("\\{text}").into())]
        }
        event => vec![event],
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

fn in_var<'a>(start: &'a str, tex: CowStr<'a>) -> Vec<Event<'a>> {
    vec![Event::InlineHtml(start.into()), Event::Text(tex), Event::InlineHtml("</var>".into())]
}

pub fn starts_with_tag(text: &str) -> bool {
    let name = text.trim_start().strip_prefix('<').map(|rest| rest.trim_start_matches(['/', '!', '?']));
    name.is_some_and(|name| name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '-'))
}

pub fn blocks(source: &str) -> Result<Vec<TextBlock>> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut reader = HtmlReader::default();
    let mut length = 0;
    for Ok(token) in Tokenizer::new_with_emitter(source, emitter) {
        match token {
            Token::StartTag(tag) => reader.start(&tag),
            Token::EndTag(tag) => reader.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) if !reader.inside().is_hidden => {
                length += text.trim_ascii().len();
                if length as u64 > MAX_STATEMENT_BYTES {
                    return Err(markup::too_long());
                }
                reader.unread += &String::from_utf8_lossy(&text)
            }
            _ => {}
        }
    }
    reader.read_text();
    reader.end_paragraph();
    Ok(reader.blocks)
}

#[derive(Clone, Copy, PartialEq)]
enum ElementRole {
    Inline,
    Block,
    Title,
    Verbatim,
    /// A formula as a browser has drawn it.
    Rendering,
    /// The TeX of a formula, which takes the place of its rendering.
    Source,
    /// It ends with this mark.
    Until(char),
    /// MathML's, with the signs that stand before its second and third parts.
    Parts(&'static str),
}

/// What an element passes on to those in it.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    is_hidden: bool,
    is_tex: bool,
    is_code: bool,
    is_rendering: bool,
}

struct Element {
    name: String,
    role: ElementRole,
    inside: Surroundings,
    children: usize,
    /// It is a part of a fraction, a power or an index in MathML.
    is_part: bool,
}

#[derive(Default)]
struct HtmlReader {
    open: Vec<Element>,
    /// The characters since the last tag.
    unread: String,
    text: String,
    /// Those of the `pre` that is open, as they are.
    verbatim: Option<String>,
    after_break: bool,
    /// How many cells the open row of a table has had.
    cells: Option<usize>,
    /// Where in `text` the last rendering began, while nothing else has followed it.
    rendering: Option<usize>,
    blocks: Vec<TextBlock>,
}

impl HtmlReader {
    fn inside(&self) -> Surroundings {
        self.open.last().map(|element| element.inside).unwrap_or_default()
    }

    fn read_text(&mut self) {
        let (unread, inside) = (std::mem::take(&mut self.unread), self.inside());
        if unread.is_empty() {
            return;
        }
        self.after_break = false;
        let role = self.open.last().map(|element| element.role);
        if let Some(verbatim) = &mut self.verbatim {
            let follows_tag = verbatim.is_empty() && role == Some(ElementRole::Verbatim);
            *verbatim += unread.strip_prefix('\n').filter(|_| follows_tag).unwrap_or(&unread);
        }
        if role == Some(ElementRole::Source) {
            self.text.truncate(self.rendering.take().unwrap_or(self.text.len()));
        } else if !inside.is_rendering && !unread.trim().is_empty() {
            self.rendering = None;
        }
        self.text += &match inside {
            Surroundings { is_tex: true, .. } => tex::formula(&unread),
            Surroundings { is_code: false, is_rendering: false, .. } => tex::prose(&unread),
            _ => unread,
        };
    }

    fn start(&mut self, tag: &StartTag<()>) {
        self.read_text();
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let attribute = |key: &str| {
            tag.attributes.get(key.as_bytes()).map(|value| String::from_utf8_lossy(value)).unwrap_or_default()
        };
        let classes = attribute("class");
        let has_class = |class: &str| classes.split_whitespace().any(|own| own == class);
        let outside = self.inside();
        let is_source = attribute("type").starts_with("math/tex")
            || attribute("encoding") == "application/x-tex"
            || has_class("mjx-copytext");
        // AtCoder hides the language that was not chosen.
        let is_hidden = is_among(HIDDEN, &name)
            || classes.split_whitespace().any(|class| is_among(HIDDEN_CLASSES, class))
            || attribute("style").replace(' ', "").contains("display:none") && !has_class("lang-en")
            || outside.is_rendering && attribute("aria-hidden") == "true";
        let mut inside = Surroundings { is_hidden: outside.is_hidden || is_hidden && !is_source, ..outside };
        let is_part = !inside.is_hidden && self.start_part();
        let role = match &*name {
            _ if inside.is_hidden => ElementRole::Inline,
            _ if is_source => {
                inside.is_tex = true;
                ElementRole::Source
            }
            _ if name == "math" || has_class("katex") || classes.contains("MathJax") => {
                if !outside.is_rendering {
                    self.rendering = Some(self.text.len());
                }
                (inside.is_rendering, inside.is_tex) = (true, false);
                ElementRole::Rendering
            }
            "var" => {
                inside.is_tex = true;
                ElementRole::Inline
            }
            _ if matches!(&*name, "code" | "tt" | "kbd" | "samp") || has_class("tex-font-style-tt") => {
                inside.is_code |= self.verbatim.is_none();
                if inside.is_code == outside.is_code {
                    ElementRole::Inline
                } else {
                    self.enclose(&[CODE], CODE)
                }
            }
            name => self.start_plain(name),
        };
        if !tag.self_closing && !is_among(NEVER_OPEN, &name) && self.open.len() < MOST_OPEN_ELEMENTS {
            self.open.push(Element { name, role, inside, children: 0, is_part });
        }
    }

    /// An element whose name says all.
    fn start_plain(&mut self, name: &str) -> ElementRole {
        match name {
            "sup" => return self.enclose(&['^', OPEN], CLOSE),
            "sub" => return self.enclose(&['_', OPEN], CLOSE),
            "msqrt" => return self.enclose(&[' ', 's', 'q', 'r', 't', '('], ')'),
            "msup" => return ElementRole::Parts("^"),
            "msub" | "msubsup" | "munder" | "munderover" => return ElementRole::Parts("_^"),
            "mfrac" => return ElementRole::Parts("/"),
            "mspace" => self.text.push(THIN_SPACE),
            "br" if self.verbatim.is_some() => {
                self.end_line();
                self.after_break = true;
            }
            _ if self.verbatim.is_some() => return ElementRole::Block,
            "pre" => {
                self.end_paragraph();
                self.verbatim = Some(String::new());
                return ElementRole::Verbatim;
            }
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                self.end_paragraph();
                return ElementRole::Title;
            }
            "tr" => {
                self.end_paragraph();
                self.cells = Some(0);
            }
            "td" | "th" => {
                let cells = self.cells.get_or_insert(0);
                self.text += if *cells > 0 && !self.text.is_empty() { "; " } else { "" };
                *cells += 1;
            }
            _ if is_among(BLOCKS, name) => {
                self.end_block();
                return ElementRole::Block;
            }
            _ => {}
        }
        ElementRole::Inline
    }

    fn enclose(&mut self, start: &[char], end: char) -> ElementRole {
        self.text.extend(start);
        ElementRole::Until(end)
    }

    fn start_part(&mut self) -> bool {
        let Some(Element { role: ElementRole::Parts(signs), children, .. }) = self.open.last_mut() else {
            return false;
        };
        *children += 1;
        let sign = children.checked_sub(2).and_then(|index| signs.chars().nth(index));
        let is_part = sign.is_some() || *signs == "/";
        self.text.extend(sign.into_iter().chain(is_part.then_some(OPEN)));
        is_part
    }

    fn end(&mut self, name: &str) {
        self.read_text();
        let was_shown = !self.inside().is_hidden;
        if let Some(depth) = self.open.iter().rposition(|element| element.name == name) {
            for element in self.open.split_off(depth).into_iter().rev() {
                self.close(&element);
            }
        }
        match name {
            _ if !was_shown => {}
            // Codeforces puts each line of a sample in an element of its own.
            "div" | "li" if self.verbatim.is_some() && !std::mem::take(&mut self.after_break) => {
                self.end_line()
            }
            "tr" | "table" => {
                self.cells = None;
                self.end_paragraph();
            }
            "p" | "li" => self.end_block(),
            _ => {}
        }
    }

    fn close(&mut self, element: &Element) {
        match element.role {
            ElementRole::Until(mark) => self.text.push(mark),
            ElementRole::Block => self.end_block(),
            ElementRole::Title => {
                self.rendering = None;
                self.blocks.push(TextBlock::Title(std::mem::take(&mut self.text)));
            }
            ElementRole::Verbatim => {
                let data = self.verbatim.take().unwrap_or_default();
                self.rendering = None;
                self.blocks.push(TextBlock::Verbatim { data, marked: std::mem::take(&mut self.text) });
            }
            _ => {}
        }
        self.text.extend(element.is_part.then_some(CLOSE));
    }

    fn end_line(&mut self) {
        self.text.push('\n');
        self.verbatim.iter_mut().for_each(|verbatim| verbatim.push('\n'));
    }

    fn end_block(&mut self) {
        match self.verbatim {
            Some(_) => {}
            None if self.cells.is_some() => self.text.push(' '),
            None => self.end_paragraph(),
        }
    }

    fn end_paragraph(&mut self) {
        self.rendering = None;
        let text = std::mem::take(&mut self.text);
        if !text.trim().is_empty() {
            self.blocks.push(TextBlock::Text(text));
        }
    }
}
