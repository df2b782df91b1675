//! Words for what the type loader refuses, skips or stops on.

use crate::check::content::authors::Pending;
use crate::diagnostic::{Code, Correction, Diagnostic, Part, nearest};
use crate::registry::{BadPattern, Fault, FaultKind, Limit, MAX_REGEX_STEPS, Registry, Type, split_code};

pub fn matching<'a>(registry: &Registry<'a>, is_wanted: impl Fn(&FaultKind) -> bool) -> Vec<Pending<'a>> {
    let of_types = registry.types.iter().flat_map(|of| of.faults.iter().map(move |fault| (fault, Some(of))));
    let faults = registry
        .property_faults
        .iter()
        .map(|fault| (fault, None))
        .chain(of_types)
        .filter(|(fault, _)| is_wanted(&fault.kind));
    let mut placed: Vec<_> = faults.map(|(fault, of)| (fault.place.clone(), describe(fault, of, registry))).collect();
    // The types that inherit from one file share its faults.
    placed.sort_by(|a, b| (&a.0, a.1.code, a.1.severity).cmp(&(&b.0, b.1.code, b.1.severity)));
    placed.dedup_by(|a, b| a.0 == b.0 && a.1.code == b.1.code);
    placed.into_iter().map(|(place, finding)| Pending::new(place, finding)).collect()
}

/// `of` is `None` for a property file.
fn describe(fault: &Fault, of: Option<&Type>, registry: &Registry) -> Diagnostic {
    let subject = match of {
        Some(of) if !of.code.is_empty() => format!("the {} `{}`", of.class, of.code),
        _ => "the file".to_owned(),
    };
    let error = |code, message: String, help: &str| Diagnostic::error(code, message).with_help(help);
    let left_out =
        |cause: &str, help: &str| error(Code::BadType, format!("{cause}, so the game leaves out {subject}"), help);
    let aborts = |cause: &str, help: &str| {
        error(Code::LoaderAborts, format!("{cause}, so the game cannot load any block, item or entity"), help)
    };
    let stops = |cause: &str, help: &str| {
        error(Code::BadByType, format!("{cause}, so the game leaves the rest of {subject} unresolved"), help)
    };
    match &fault.kind {
        FaultKind::NotAnObject => left_out("this is not an object", "write one object, from `{` to `}`"),
        FaultKind::NoCode => {
            let problem =
                left_out("there is no `code`", "give it one, or move it to `config/` if it is only inherited");
            let is_parent = |other: &Type| other.origins[1..].iter().any(|origin| origin.asset == fault.place.asset);
            if registry.types.iter().any(is_parent) { as_harmless(problem) } else { problem }
        }
        FaultKind::WrongKind { field, expected } => {
            left_out(&format!("`{field}` is not {expected}"), &format!("make it {expected}"))
        }
        FaultKind::NullState => left_out("this state is null", "remove it, or the comma too many"),
        FaultKind::PropertyWithoutVariants { property } => {
            left_out(&format!("the world property `{property}` has no `variants`"), "list its states in that file")
        }
        FaultKind::RefinedTwice => left_out(
            "this selective group gives several states to a state that another one has made",
            "give it one state, or list the combinations in one group",
        ),
        FaultKind::EmptyFilter => left_out("this entry is empty", "remove it"),
        FaultKind::BadFilter(BadPattern::TooSlow) | FaultKind::BadTableKey { problem: BadPattern::TooSlow, .. } => {
            error(
                Code::Limit,
                format!(
                    "this regular expression takes over {MAX_REGEX_STEPS} steps on one code, so {subject} is not checked"
                ),
                "simplify it, above all repetitions inside repetitions",
            )
        }
        FaultKind::BadFilter(BadPattern::Invalid(reason)) => {
            left_out(&format!("this regular expression cannot be run ({reason})"), REGEX_HELP)
        }
        FaultKind::BadTableKey { key, problem: BadPattern::Invalid(reason) } => {
            stops(&format!("the regular expression `{key}` cannot be run ({reason})"), REGEX_HELP)
        }
        FaultKind::TableIsNoObject { key } => stops(
            &format!("`{key}` is not an object"),
            "write it as { \"pattern\": value }, or drop `ByType` from the key",
        ),
        FaultKind::TwoTables { stem } => {
            stops(&format!("two ByType tables both choose a value for `{stem}`"), "join them into one table")
        }
        FaultKind::MissingParent { parent } | FaultKind::BrokenParent { parent } => {
            let is_missing = matches!(fault.kind, FaultKind::MissingParent { .. });
            let cause = if is_missing { "does not exist" } else { "is not a readable object" };
            let message = format!("{parent} {cause}, so {subject} inherits nothing from it");
            let in_game = format!("game:{}", split_code(parent).1);
            if is_missing && registry.types.iter().any(|other| other.asset == in_game) {
                let problem = error(Code::BadParent, message, &format!("did you mean `{in_game}`?"));
                return problem.with_correction(Correction::sure(Part::Value, in_game));
            }
            error(Code::BadParent, message, "name a JSON asset with its folder, such as `game:blocktypes/soil/soil`")
        }
        FaultKind::GroupWithoutCode => error(
            Code::BadVariantGroup,
            format!("this variant group has no `code`, so the codes of {subject} lack its states"),
            "give the group a name, as \"code\": \"color\"",
        ),
        FaultKind::MissingProperty { property } => {
            let message = format!("there is no world property `{property}`, so the codes of {subject} lack its states");
            missing_property(Diagnostic::error(Code::MissingProperty, message), property, fault, registry)
        }
        FaultKind::LastVariantWithoutCode => {
            let message = "this variant has no `code`, so the game skips it";
            Diagnostic::warning(Code::BadVariantGroup, message).with_help("give it a `code`, or remove it")
        }
        FaultKind::InheritanceCycle { parent } => {
            aborts(&format!("{parent} inherits from itself"), "remove one `inheritFrom` from the circle")
        }
        FaultKind::PropertyWithoutCode => aborts("this world property has no `code`", "give it one"),
        FaultKind::VariantWithoutCode => aborts("this variant has no `code`", "give it one, or remove it"),
        FaultKind::EndlessRefining => {
            aborts("an empty state before others sends the loader round for ever", "move the empty state to the end")
        }
        FaultKind::OverLimit(limit) => over_limit(*limit, &subject),
    }
}

const REGEX_HELP: &str = "check its brackets, and put `\\\\` before punctuation that is meant as it stands";

fn as_harmless(mut problem: Diagnostic) -> Diagnostic {
    problem.severity = crate::Severity::Warning;
    problem.harmless()
}

fn missing_property(problem: Diagnostic, wanted: &str, fault: &Fault, registry: &Registry) -> Diagnostic {
    let own = format!("{}:{}", split_code(fault.place.asset).0, split_code(wanted).1);
    if registry.properties.get(&own).is_some() {
        let help = format!("write `{own}`: without a domain, a property is looked for in `game`");
        return problem.with_help(help).with_correction(Correction::sure(Part::Value, own));
    }
    let mut names: Vec<_> = registry.properties.names().collect();
    names.sort_unstable();
    match nearest(wanted, names) {
        Some(meant) => {
            problem.with_help(format!("did you mean `{meant}`?")).with_correction(Correction::guess(Part::Value, meant))
        }
        None => {
            let (domain, path) = split_code(wanted);
            problem.with_help(format!("add assets/{domain}/worldproperties/{path}.json, or the mod that has it"))
        }
    }
}

fn over_limit(limit: Limit, subject: &str) -> Diagnostic {
    let most = limit.most();
    let (cause, help) = match limit {
        Limit::Groups => (format!("has more than {most} variant groups"), "use fewer groups"),
        Limit::Combinations => (format!("has more than {most} combinations of states"), "use fewer groups or states"),
        Limit::CodesOfPack => (format!("takes the pack's codes past {} GiB", most >> 30), "use fewer groups or states"),
        Limit::Parents => (format!("inherits through more than {most} files"), "shorten the line of parents"),
    };
    Diagnostic::error(Code::Limit, format!("{subject} {cause}, which is the limit, so it is not checked"))
        .with_help(help)
}
