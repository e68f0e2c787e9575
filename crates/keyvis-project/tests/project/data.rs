//! Tables of variants, as spreadsheets save them.

use keyvis_project::{Variants, read_variants};
use keyvis_scene::{Diagnostic, Edit};

use crate::start;

fn read(table: &str) -> Result<Variants, Diagnostic> {
    read_variants(table, start().1.design().unwrap().scene())
}

#[test]
fn a_json_number_stays_as_it_is_written() {
    let edits = &read(r#"[{"cta": 12.50}]"#).unwrap().rows[0].edits;
    assert_eq!(edits, &[Edit::SetText { id: "cta".to_owned(), text: "12.50".to_owned() }]);
}

#[test]
fn every_dialect_gives_the_same_rows() {
    let set = |id: &str, text: &str| Edit::SetText { id: id.to_owned(), text: text.to_owned() };
    let expected = [[set("title", "Hi, \"you\"\nall"), set("cta", "007")], [set("title", "Zoë; 1,5"), set("cta", "")]];
    for table in [
        "title,cta\n\"Hi, \"\"you\"\"\nall\",007\n\"Zoë; 1,5\",\n",
        "title,cta\r\n\"Hi, \"\"you\"\"\r\nall\",007\r\n\r\n\"Zoë; 1,5\"\r\n,\r\n",
        "sep=;\nSpring campaign;\n;\n Title ;CTA;\n\"Hi, \"\"you\"\"\nall\";007;\n\"Zoë; 1,5\";;",
        "```csv\ntitle,cta\n\"Hi, \"\"you\"\"\nall\",007\n\"Zoë; 1,5\",\n```\n",
        "title\tcta\n\"Hi, \"\"you\"\"\nall\"\t007\nZoë; 1,5\t\n",
        r#"[{"title": "Hi, \"you\"\nall", "cta": "007"}, {"title": "Zoë; 1,5", "cta": "", "badge": null}]"#,
    ] {
        let variants = read(table).unwrap();
        assert_eq!(variants.rows.iter().map(|row| row.edits.as_slice()).collect::<Vec<_>>(), expected, "{table}");
        assert_eq!(variants.warnings, []);
    }
}

#[test]
fn names_are_safe_and_unique() {
    let variants = read("name,title,titel\n../Zoë K,a\n../zoë k,b\n,c\n").unwrap();
    assert_eq!(variants.rows.iter().map(|row| row.name.as_str()).collect::<Vec<_>>(), ["Zoë-K", "zoë-k-2", "3"]);
    assert!(matches!(&variants.warnings[..], [only] if only.hint == "did you mean `title`?"));
}

#[test]
fn a_failed_formula_is_pointed_out() {
    assert!(read("title\nFine\n#REF!\n").unwrap().warnings[0].message.starts_with("row 2 has #REF!"));
}

#[test]
fn a_table_that_cannot_be_read_for_sure_is_refused() {
    for (table, cause) in [
        ("heading,button\na,b\n", "such as title"),
        ("title,cta\n", "no rows"),
        ("title,cta\nHello, world,Go\n", "line 2 has 3 values"),
        ("title,Title\na,b\n", "two columns"),
        ("title,cta\na,\"b\nc,d\n", "never closed"),
        (r#"[{"title": ["a"]}]"#, "not text"),
    ] {
        let refusal = read(table).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{table}: {refusal}");
    }
}

#[test]
fn no_value_is_lost_without_a_word() {
    let variants = read("title,,html\nOne,lost,x\nTwo,Badge,CTA\n").unwrap();
    let set = |text: &str| [Edit::SetText { id: "title".to_owned(), text: text.to_owned() }];
    assert_eq!(variants.rows.iter().map(|row| row.edits.as_slice()).collect::<Vec<_>>(), [set("One"), set("Two")]);
    let warned: Vec<_> = variants.warnings.iter().filter_map(|warning| warning.message.split('`').nth(1)).collect();
    assert_eq!(warned, ["#2", "html"]);
}
