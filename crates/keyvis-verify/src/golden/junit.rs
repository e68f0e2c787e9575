//! The results as JUnit XML, which CI services show as tests.

use super::{Case, Results, Status, escape};

pub fn xml(results: &Results) -> String {
    let errors = results.cases.iter().filter(|case| case.status == Status::Broken).count();
    let (failures, skipped) = (results.failures() - errors, results.orphans.len());
    let counts = format!(r#"tests="{}" failures="{failures}" errors="{errors}""#, results.cases.len() + skipped);
    let orphans =
        results.orphans.iter().map(|name| test_case(name, r#"<skipped message="approved, but it has no input"/>"#));
    let cases: String = results.cases.iter().map(|case| test_case(&case.name, &verdict(case))).chain(orphans).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  \
        <testsuite name=\"keyvis golden\" {counts} skipped=\"{skipped}\">\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn test_case(name: &str, content: &str) -> String {
    format!("    <testcase classname=\"golden\" name=\"{}\">{content}</testcase>\n", escape(name))
}

fn verdict(case: &Case) -> String {
    let (summary, details) = (escape(&case.summary), escape(&case.details().join("\n")));
    let tag = match case.status {
        Status::Passed if details.is_empty() => return String::new(),
        Status::Passed => return format!("<system-out>{details}</system-out>"),
        Status::Changed | Status::Missing => "failure",
        Status::Broken => "error",
    };
    format!(r#"<{tag} type="{}" message="{summary}">{details}</{tag}>"#, case.status)
}
