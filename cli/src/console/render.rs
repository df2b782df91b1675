//! Draws a diagnostic with its source line underlined.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use packmill::{Code, Diagnostic, Location, Severity};

use super::printable;

/// Notes that `--verbose` gives by the thousand, and that say all in their message.
const LOG_LINES: [Code; 3] = [Code::Skipped, Code::QueryMatches, Code::Redone];

/// Anything longer than a line ends in a blank one.
pub fn diagnostic(diagnostic: &Diagnostic) -> String {
    if LOG_LINES.contains(&diagnostic.code) {
        return printable(&diagnostic.message).into_owned();
    }
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::NOTE,
    };
    let title =
        level.primary_title(headline(diagnostic.mod_id.as_deref(), &diagnostic.message)).id(diagnostic.code.as_str());
    let mut first = located(Group::with_title(title), diagnostic.location.as_ref());
    if let Some(help) = &diagnostic.help {
        first = first.element(Level::HELP.message(printable(help)));
    }
    let related = diagnostic.related.iter().map(|related| {
        let title = Level::NOTE.secondary_title(headline(related.mod_id.as_deref(), &related.message));
        located(Group::with_title(title), related.location.as_ref())
    });
    let report: Vec<_> = std::iter::once(first).chain(related).collect();
    let text = Renderer::styled().term_width(120).render(&report) + "\n";
    let locations = diagnostic.location.iter().chain(diagnostic.related.iter().flat_map(|related| &related.location));
    locations.fold(text, restore_column)
}

/// The renderer counts columns in the excerpt, which may be cut short or have its tabs spelled out.
fn restore_column(text: String, location: &Location) -> String {
    let (Some(line), Some(excerpt)) = (location.line, &location.excerpt) else { return text };
    let column = clean(&excerpt.text[..excerpt.span.start]).chars().count() + 1;
    let shown = format!("{}:{line}:{column}\n", printable(&location.file));
    text.replacen(&shown, &format!("{}\n", printable(&location.to_string())), 1)
}

fn clean(source: &str) -> String {
    printable(&source.replace('\t', "  ")).into_owned()
}

fn headline(mod_id: Option<&str>, message: &str) -> String {
    printable(&mod_id.map_or_else(|| message.to_owned(), |id| format!("{id}: {message}"))).into_owned()
}

fn located<'a>(group: Group<'a>, location: Option<&'a Location>) -> Group<'a> {
    let Some(location) = location else { return group };
    let (Some(line), Some(excerpt)) = (location.line, &location.excerpt) else {
        return group.element(Origin::path(printable(&location.to_string()).into_owned()));
    };
    let [start, end] = [excerpt.span.start, excerpt.span.end].map(|at| clean(&excerpt.text[..at]).len());
    let source = Snippet::source(clean(&excerpt.text)).path(printable(&location.file)).line_start(line);
    group.element(source.annotation(AnnotationKind::Primary.span(start..end)))
}
