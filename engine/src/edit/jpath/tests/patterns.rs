//! Where .NET's regular expressions differ from Rust's.

use crate::json::Value;

/// The pattern comes from the document, so that it needs no quoting. `None` is an error.
fn is_match(pattern: &str, text: &str) -> Option<bool> {
    let document = format!("[[{}, {}]]", Value::String(text), Value::String(pattern));
    super::run("$[?(@[0] =~ @[1])]", &document).ok().map(|pointers| !pointers.is_empty())
}

#[test]
fn patterns_mean_what_they_mean_in_dotnet() {
    for (pattern, found, missed) in [
        ("/a$/", "a\n", "a\n\n"),
        ("/(a$|x)/", "a\n", "a\nb"),
        ("/(?m)a$/", "a\nb", "ab"),
        ("/^a{,2}$/", "a{,2}", "aa"),
        ("/^a{1,2}?$/", "aa", "aaa"),
        ("/^[[&&]+$/", "[&", "a"),
        ("/^[]a-]+$/", "]-a", "b"),
        ("/^[a-z-[aeiou]]$/", "b", "e"),
        (r"/\<\x41\u0042\cJ\0/", "<AB\n\0", "AB"),
        (r"/(?'n'a)(?#note)\k<n>/", "aa", "ab"),
        (r"/(a)(?<n>b)\1/x", "abb", "aba"),
    ] {
        assert_eq!((is_match(pattern, found), is_match(pattern, missed)), (Some(true), Some(false)), "{pattern}");
    }
}

#[test]
fn patterns_that_dotnet_refuses_are_errors() {
    for pattern in
        ["/a++/", "/{2}/", "/(*a)/", "/a|{1,}/", r"/\h/", r"/\x{41}/", "/(?P<n>a)/", "/[a/", "/[b-a]/", "/", ""]
    {
        assert_eq!(is_match(pattern, "a"), None, "{pattern}");
    }
}

#[test]
fn what_cannot_be_run_faithfully_is_an_error() {
    for pattern in ["/(?<a>x)(?<b-a>y)/", r"/\p{IsGreek}/", "/(?n)a/", "/(?in)a/"] {
        assert_eq!(is_match(pattern, "a"), None, "{pattern}");
    }
}
