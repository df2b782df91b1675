//! The recorded cases.

use serde_json::{Map, Value, json};

use crate::support::{Sandbox, each_case};

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The files of a case that the file system merged with one whose name differs only in case.
fn lost_to_case<'c>(case: &'c Value, sandbox: &Sandbox) -> Vec<&'c String> {
    let is_listed = |name: &str| {
        let path = sandbox.path(name);
        path.parent().unwrap().read_dir().unwrap().any(|entry| Some(&*entry.unwrap().file_name()) == path.file_name())
    };
    case["files"].as_object().unwrap().keys().filter(|name| !is_listed(name)).collect()
}

#[test]
fn routes() {
    each_case("rules", |case, sandbox| {
        let defines = case["defines"].as_object().unwrap().iter();
        let defines: Vec<_> = defines.map(|(key, value)| format!("--define={key}={}", text(value))).collect();
        let mut args = vec!["route", text(&case["plugin"]), "--engine", text(&case["engine"]), "--format", "json"];
        args.extend(defines.iter().map(String::as_str));
        if case["error"] == true {
            sandbox.run(&args).exits(2).reports("error[").reports("help:");
            return;
        }
        let (found, wanted) = (&sandbox.run(&args).exits(0).rows()[0], &case["expect"]);
        let files = found["files"].as_array().unwrap();
        let route =
            |file: &Value| (format!("{}:{}", text(&file["plugin"]), text(&file["source"])), file["target"].clone());
        let mut wanted_routes = wanted["routes"].as_object().unwrap().clone();
        for lost in lost_to_case(case, sandbox) {
            wanted_routes.retain(|route, _| !lost.ends_with(&route.replace(':', "/SourcePatch/")));
        }
        assert_eq!(files.iter().map(route).collect::<Map<_, _>>(), wanted_routes);
        for (name, value) in wanted["variables"].as_object().unwrap() {
            assert_eq!(&found["variables"][name], value, "{name}");
        }
        if let Some(order) = wanted.get("order") {
            let mut plugins: Vec<_> = files.iter().map(|file| &file["plugin"]).collect();
            plugins.dedup();
            assert_eq!(&json!(plugins), order);
        }
    });
}

#[test]
fn tags() {
    each_case("retag", |case, sandbox| {
        let [plugin, engine, direction, code] = ["plugin", "engine", "direction", "text"].map(|key| text(&case[key]));
        let run =
            sandbox.run_with_input(&["retag", plugin, "--engine", engine, "--direction", direction], code.as_bytes());
        if case["error"] == true {
            run.exits(2).reports("error[").reports("help:");
        } else {
            assert_eq!(run.exits(0).stdout, text(&case["expect"]["text"]));
        }
    });
}
