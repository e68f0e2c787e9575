//! What earlier releases stored still opens, and the published schemas are those of the types.

use std::fs;
use std::path::Path;

use keyvis_compile::Environment;
use keyvis_project::Project;
use keyvis_scene::{Brief, Edit, Stance};

use crate::{ANYONE, retitle, words};

#[test]
fn a_project_of_format_1_opens_and_can_be_changed() {
    let folder = tempfile::tempdir().unwrap();
    let database = rusqlite::Connection::open(folder.path().join("project.sqlite")).unwrap();
    database.execute_batch(include_str!("../formats/project-1.sql")).unwrap();
    let project = Project::open(folder.path(), &Environment::default()).unwrap();
    assert_eq!((project.version().unwrap(), words(&project, "title").as_str()), (3, "Good morning"));
    assert_eq!(project.design().unwrap().skipped_edits(), []);
    assert_eq!(retitle(&project, "Later").version, 4);
    project.rollback(project.find_version("first").unwrap(), ANYONE).unwrap();
    assert_eq!(words(&project, "title"), "Hello");
}

#[test]
fn the_schemas_are_up_to_date() {
    let mut stale = Vec::new();
    for (name, schema) in [("edits", Edit::schema()), ("brief", Brief::schema()), ("stance", Stance::schema())] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../protocol/{name}.schema.json"));
        let json = serde_json::to_string_pretty(&schema).unwrap() + "\n";
        if fs::read_to_string(&path).ok().as_ref() != Some(&json) {
            if std::env::var_os("KEYVIS_UPDATE").is_some() {
                fs::write(&path, json).unwrap();
            }
            stale.push(name);
        }
    }
    assert!(stale.is_empty(), "{stale:?} differ from their types; run with KEYVIS_UPDATE=1 to rewrite them");
}
