//! The manual as web pages. It is built in, since `cargo install` brings nothing but the programs.

use std::path::{Path, PathBuf};
use std::{fs, io};

use include_dir::Dir;
use pulldown_cmark::{CowStr, Event, LinkType, Options, Parser, Tag, TagEnd};

static STYLE: &str = include_str!("manual.css");

/// The path of the front page, in the folder that the manual is written to.
pub const CONTENTS: &str = "README.html";
/// The path of the tutorial, in the folder that the manual is written to.
pub const TUTORIAL: &str = "docs/tutorial.html";

/// The manual's Markdown pages and its pictures.
///
/// The program that shows the manual embeds it and hands it down, so that a change to a page rebuilds no library.
#[derive(Clone, Default)]
pub struct Manual {
    /// Each file by its path in the repository.
    pub files: Vec<(PathBuf, &'static [u8])>,
}

impl Manual {
    /// Takes the repository's README and its `docs` folder.
    pub fn embedded(readme: &'static [u8], docs: &'static Dir<'static>) -> Self {
        let mut files = vec![("README.md".into(), readme)];
        let mut folders = vec![docs];
        while let Some(folder) = folders.pop() {
            files.extend(folder.files().map(|file| (Path::new("docs").join(file.path()), file.contents())));
            folders.extend(folder.dirs());
        }
        Self { files }
    }

    /// Writes every page as HTML, and every picture, laid out as in the repository.
    pub fn write_to(&self, folder: &Path) -> io::Result<()> {
        for (path, contents) in &self.files {
            let target = folder.join(path);
            fs::create_dir_all(target.parent().unwrap_or(folder))?;
            if path.extension().is_some_and(|extension| extension == "md") {
                let up = "../".repeat(path.components().count() - 1);
                fs::write(target.with_extension("html"), page(&String::from_utf8_lossy(contents), &up))?;
            } else {
                fs::write(target, contents)?;
            }
        }
        Ok(())
    }
}

/// What a link calls a heading, as on the sites that show Markdown.
pub fn anchor(heading: &str) -> String {
    let is_dropped = |letter: char| !letter.is_alphanumeric() && !"-_".contains(letter);
    heading.to_lowercase().replace(' ', "-").replace(is_dropped, "")
}

/// Turns a Markdown page into HTML. `up` leads from the page to the manual's folder.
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
    let mut words = String::new();
    for event in events {
        match event {
            Event::Text(text) | Event::Code(text) => words += text,
            Event::End(TagEnd::Heading(_)) => break,
            _ => {}
        }
    }
    words
}
