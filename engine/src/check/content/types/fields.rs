//! Words for known fields that hold the wrong kind of value.

use bumpalo::Bump;
use rayon::prelude::*;

use crate::check::content::authors::Pending;
use crate::check::content::unknown::some_codes;
use crate::check::searches::Searches;
use crate::diagnostic::{Code, Correction, Diagnostic, Part, nearest};
use crate::pack::documents::Documents;
use crate::pack::mods::Version;
use crate::registry::{Expected, Registry, Type, WrongField, wrong_fields};

pub fn all<'a>(documents: Documents, registry: &Registry<'a>, searches: &Searches) -> Vec<Pending<'a>> {
    let knows_liquid = Version::parse(&documents.plan.workspace.game_version) < Version::parse("1.22.0");
    let of_type = |arena: &mut Bump, of: &Type<'a>| -> Vec<_> {
        arena.reset();
        let wrong = wrong_fields(registry.view(of, arena).root(), knows_liquid);
        wrong.iter().map(|wrong| Pending::new(of.place(wrong.node.value()), describe(wrong))).collect()
    };
    let loaded = registry.types.par_iter().enumerate().filter(|(_, of)| of.variant_count() > 0);
    let search = |arena: &mut Bump, (index, of)| searches.of_type("fields", index, || of_type(arena, of));
    loaded.map_init(Bump::new, search).flatten_iter().collect()
}

fn describe(WrongField { name, expected, node }: &WrongField) -> Diagnostic {
    let of = node.view.of;
    let codes: Vec<_> = node.variants.iter().map(|&variant| of.code_of(variant)).collect();
    let message = format!(
        "`{name}` cannot be {}, so the game ignores it and all later fields of {}",
        node.value().preview(40),
        some_codes(of.class, &codes)
    );
    let problem = Diagnostic::error(Code::BadField, message).with_codes(codes);
    let text = node.value().as_str().unwrap_or_default();
    let kind = match expected {
        Expected::WholeNumber => "a whole number",
        Expected::Number => "a number",
        Expected::Flag => "true or false",
        Expected::Text => "a text",
        Expected::Object => "an object, from `{` to `}`",
        Expected::List => "a list, from `[` to `]`",
        Expected::OneOf(names) if names.contains(&"Water") && text.eq_ignore_ascii_case("Liquid") => {
            let problem = problem.with_help("write `Water`, as the material is called from 1.22 on");
            return problem.with_correction(Correction::guess(Part::Value, "Water"));
        }
        Expected::OneOf(names) => {
            return match nearest(text, names.iter().copied()) {
                Some(meant) => problem
                    .with_help(format!("did you mean `{meant}`?"))
                    .with_correction(Correction::guess(Part::Value, meant)),
                None => problem.with_help(format!("write one of {}", names.join(", "))),
            };
        }
    };
    problem.with_help(format!("write {kind}"))
}
