//! The manual as web pages. It is built in, since `cargo install` brings nothing but the programs.

use std::fs;
use std::io;
use std::path::Path;

use include_dir::{Dir, include_dir};
use pulldown_cmark::{CowStr, Event, LinkType, Options, Parser, Tag, TagEnd};

static README: &str = include_str!("../../README.md");
static DOCS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../docs");
static STYLE: &str = include_str!("manual.css");

pub const CONTENTS: &str = "README.html";
pub const TUTORIAL: &str = "docs/tutorial.html";

/// Writes every page and picture, laid out as in the repository.
pub fn write_to(folder: &Path) -> io::Result<()> {
    let docs = folder.join("docs");
    fs::create_dir_all(&docs)?;
    DOCS.dirs().try_for_each(|pictures| {
        fs::create_dir_all(docs.join(pictures.path())).and_then(|()| pictures.extract(&docs))
    })?;
    for file in DOCS.files().filter(|file| file.path().extension().is_some_and(|it| it == "md")) {
        let page = page(&String::from_utf8_lossy(file.contents()), "../");
        fs::write(docs.join(file.path()).with_extension("html"), page)?;
    }
    fs::write(folder.join(CONTENTS), page(README, ""))
}

/// What a link calls a heading, as on the sites that show Markdown.
pub fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
}

/// `up` leads from the page to the manual's folder.
fn page(markdown: &str, up: &str) -> String {
    let mut events: Vec<_> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
    for at in 0..events.len() {
        match &mut events[at..] {
            [Event::Start(Tag::Heading { id, .. }), rest @ ..] => *id = Some(anchor(&heading_text(rest)).into()),
            [Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, .. }), ..] if !dest_url.contains(':') => {
                *dest_url = CowStr::from(dest_url.replace(".md", ".html"))
            }
            _ => {}
        }
    }
    let mut html = "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>".to_owned();
    pulldown_cmark::html::push_html(&mut html, [Event::Text(heading_text(&events).into())].into_iter());
    html +=
        &format!("</title><style>{STYLE}</style>\n<nav><a href=\"{up}{CONTENTS}#the-manual\">All pages</a></nav>\n");
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}

/// The words up to the end of the next heading.
fn heading_text(events: &[Event<'_>]) -> String {
    let inside = events.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    inside
        .filter_map(|event| if let Event::Text(text) | Event::Code(text) = event { Some(&**text) } else { None })
        .collect()
}
