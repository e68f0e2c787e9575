//! The docs say what the code does.

use keyvis_style::limits::*;

#[test]
fn the_list_of_properties_is_current() {
    const MARK: &str = "<!-- The rest of this page is generated from the code. -->\n\n";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/css.md");
    let published = std::fs::read_to_string(path).unwrap();
    let current = [published.split_once(MARK).unwrap().0, MARK, &keyvis_style::supported_css()].concat();
    if std::env::var_os("KEYVIS_UPDATE").is_some() {
        std::fs::write(path, &current).unwrap();
    }
    assert!(published == current, "run this test with KEYVIS_UPDATE=1");
}

#[test]
fn the_stated_limits_are_the_real_ones() {
    let page = include_str!("../../../../docs/limits.md").replace(',', "");
    let counts = [
        MAX_ELEMENTS,
        MAX_CSS_PARTS,
        MAX_CLASSES,
        MAX_ATTRIBUTES,
        MAX_HTML_DEPTH,
        MAX_CSS_DEPTH,
        MAX_SHEETS,
        MAX_VALUE_TOKENS,
        MAX_VAR_DEPTH,
        MAX_GRID_TRACKS,
        MAX_REMOTE_FILES,
    ];
    let sizes = [MAX_INPUT_BYTES, MAX_CSS_BYTES, MAX_FILE_BYTES as usize].map(|bytes| format!("{} MiB", bytes >> 20));
    let others = [MAX_CASCADE_STEPS.to_string(), MAX_REDIRECTS.to_string(), format!("{MAX_REMOTE_SECONDS} s")];
    for figure in counts.map(|count| count.to_string()).into_iter().chain(sizes).chain(others) {
        assert!(page.contains(&format!("| {figure} |")), "{figure}");
    }
}
