//! Draws a diagnostic with its source line underlined.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use packmill::{Diagnostic, Location, Severity};

use super::printable;

pub fn diagnostic(diagnostic: &Diagnostic) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::NOTE,
    };
    let title = level.primary_title(headline(diagnostic.mod_id.as_deref(), &diagnostic.message)).id(&diagnostic.code);
    let mut first = located(Group::with_title(title), diagnostic.location.as_ref());
    if let Some(help) = &diagnostic.help {
        first = first.element(Level::HELP.message(printable(help)));
    }
    let related = diagnostic.related.iter().map(|related| {
        let title = Level::NOTE.secondary_title(headline(related.mod_id.as_deref(), &related.message));
        located(Group::with_title(title), related.location.as_ref())
    });
    Renderer::styled().term_width(120).render(&std::iter::once(first).chain(related).collect::<Vec<_>>())
}

fn headline(mod_id: Option<&str>, message: &str) -> String {
    printable(&mod_id.map_or_else(|| message.to_owned(), |id| format!("{id}: {message}"))).into_owned()
}

fn located<'a>(group: Group<'a>, location: Option<&'a Location>) -> Group<'a> {
    let Some(location) = location else { return group };
    let place = Origin::path(printable(&location.to_string()).into_owned());
    let (Some(line), Some(excerpt)) = (location.line, &location.excerpt) else {
        return group.element(place);
    };
    let clean = |text: &str| printable(&text.replace('\t', "  ")).into_owned();
    let (start, end) =
        (clean(&excerpt.text[..excerpt.span.start]).len(), clean(&excerpt.text[..excerpt.span.end]).len());
    let source = Snippet::source(clean(&excerpt.text)).line_start(line);
    group.element(place).element(source.annotation(AnnotationKind::Primary.span(start..end)))
}
