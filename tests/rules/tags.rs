//! Matchers and constructors of comment tags.

use super::plugin;
use crate::support::Run;

fn retag(direction: &str, variables: &str, code: &str) -> Run {
    let args = ["retag", "root/Engine/Plugins/P", "--engine", "root/Engine", "--direction", direction];
    plugin(&format!("[Variables]\n{variables}\n"), &[]).run_with_input(&args, code.as_bytes())
}

#[test]
fn a_matcher_refers_back_by_name_and_not_by_number() {
    let pack = |matcher, code| retag("pack", &format!("CRYSKNIFE_COMMENT_TAG_SUFFIX_RE={matcher}"), code);
    pack(r"(-)\1", "x; // P--\n").exits(2).reports("Crysknife.ini:2").reports("by number");
    assert_eq!(pack(r"(?<dash>-)\k<dash>", "x; // P--\n").exits(0).stdout, "x; // @PTag()\n\n");
    assert_eq!(pack(r"\\1", "x; // P\\1\n").exits(0).stdout, "x; // @PTag()\n\n");
}

#[test]
fn look_around_gets_through_a_large_file() {
    let code = "        total += Weigh(items[index], scale); // as before\n".repeat(10_000);
    let run = retag("pack", "CRYSKNIFE_COMMENT_TAG_PREFIX_RE=(?<= )A:", &format!("{code}x; // A:P\n")).exits(0);
    assert_eq!(run.stdout.strip_prefix(&code), Some("x; // @PTag()\n\n"));
}

#[test]
fn a_reference_that_stays_is_warned_of() {
    let unpack = |prefix, code| {
        retag("unpack", &format!("WHO=${{Capture0}}\nCRYSKNIFE_COMMENT_TAG_PREFIX_CTOR={prefix}:"), code).exits(0)
    };
    let captured = "// @PTag()\r\n@PTagCapture0(ann)\r\n";
    let run = unpack("${Capture0}", captured);
    assert_eq!((&*run.stdout, &*run.stderr), ("// ann:P", ""));
    unpack("${Capture0}", "// @PTag()\n").reports("a marker lacks this capture");
    unpack("${WHO}", captured).reports("name it in the `_CTOR` itself");
    unpack("${CaptureMode}", captured).reports("`${CaptureMode}` is not defined");
}
