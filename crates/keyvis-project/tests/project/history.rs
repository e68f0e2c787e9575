//! Undo, redo, names and rollback.

use keyvis_compile::Environment;
use keyvis_project::Project;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{ANYONE, edit, retitle, start, words};

#[test]
fn an_undone_version_stays_within_reach_of_rollback() {
    let (_folder, project) = start();
    assert_eq!(&*project.undo(ANYONE).unwrap_err().code, "nothing_to_undo");
    retitle(&project, "Tuesday");
    project.name_version(2, "tuesday").unwrap();
    project.undo(ANYONE).unwrap();
    assert_eq!(retitle(&project, "Wednesday").version, 3);
    assert_eq!(&*project.redo(ANYONE).unwrap_err().code, "nothing_to_redo");

    let outcome = project.rollback(project.find_version("tuesday").unwrap(), ANYONE).unwrap();
    assert_eq!((outcome.version, words(&project, "title").as_str()), (4, "Tuesday"));
    assert_eq!((project.undo(ANYONE).unwrap().version, words(&project, "title").as_str()), (3, "Wednesday"));
    assert_eq!(project.diff(2, 4).unwrap(), []);
}

#[test]
fn versions_are_found_by_number_or_by_a_name_of_their_own() {
    let (_folder, project) = start();
    retitle(&project, "Two");
    project.name_version(1, "first'; DROP TABLE versions").unwrap();
    assert_eq!(["1", "v2", "first'; DROP TABLE versions"].map(|text| project.find_version(text).unwrap()), [1, 2, 1]);
    assert!(["0", "3", "second"].iter().all(|text| project.find_version(text).is_err()));
    assert!(project.name_version(2, "first'; DROP TABLE versions").is_err() && project.name_version(2, "v7").is_err());
}

#[derive(Debug, Clone)]
enum Step {
    Edit(Value),
    Undo,
    Redo,
    Rollback(prop::sample::Index),
}

fn any_edit() -> impl Strategy<Value = Value> {
    let id = || prop::sample::select(vec!["title", "row", "cta", "badge", "cta-copy", "pair"]);
    let tone = || prop::sample::select(vec!["background", "surface", "ink", "muted", "accent"]);
    prop_oneof![
        (id(), "[a-z<&\" \n]{0,12}").prop_map(|(id, text)| json!({"op": "set_text", "id": id, "text": text})),
        (id(), 0..0xfff)
            .prop_map(|(id, hex)| json!({"op": "set_style", "id": id, "css": format!("color: #{hex:03x}")})),
        (id(), tone()).prop_map(|(id, tone)| json!({"op": "set_tone", "id": id, "tone": tone})),
        (tone(), 0..0xfff)
            .prop_map(|(tone, hex)| json!({"op": "set_palette", "palette": {tone: format!("#{hex:03x}")}})),
        prop::sample::select(vec!["kinetic-poster", "organic-nature", "none"])
            .prop_map(|id| json!({"op": "set_stance", "stance": id})),
        (id(), 0..900).prop_map(|(id, delay)| json!({"op": "set_anim", "id": id, "preset": "popIn", "delay": delay})),
        (id(), -20..20).prop_map(|(id, dx)| json!({"op": "move", "id": id, "dx": dx, "dy": 3})),
        (id(), 1..200).prop_map(|(id, width)| json!({"op": "resize", "id": id, "width": width})),
        (id(), 0..3).prop_map(|(id, index)| json!({"op": "reorder", "id": id, "index": index})),
        id().prop_map(|id| json!({"op": "insert", "id": id, "position": "after", "html": "<i>more</i>"})),
        id().prop_map(|id| json!({"op": "group", "ids": [id, "badge"], "new_id": "pair"})),
        (id(), prop::sample::select(vec!["duplicate", "remove", "hide", "lock", "ungroup"]))
            .prop_map(|(id, op)| json!({"op": op, "id": id})),
    ]
}

fn any_step() -> impl Strategy<Value = Step> {
    prop_oneof![6 => any_edit().prop_map(Step::Edit), 2 => Just(Step::Undo), 1 => Just(Step::Redo), 1 => any::<prop::sample::Index>().prop_map(Step::Rollback)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    /// Against the usual two stacks, with each scene read back by a newly opened project.
    #[test]
    fn undo_and_redo_give_back_exactly_the_scenes_that_there_were(steps in prop::collection::vec(any_step(), 1..16)) {
        let (folder, project) = start();
        let stored = || Project::open(folder.path(), &Environment::default()).unwrap().design().unwrap().scene().clone();
        let (mut versions, mut done, mut undone) = (vec![stored()], vec![0], Vec::new());
        for step in steps {
            let made = match step {
                Step::Edit(change) => edit(&project, change).ok().map(|_| project.design().unwrap().scene().clone()),
                Step::Rollback(index) => {
                    let index = index.index(versions.len());
                    project.rollback(index as u32 + 1, ANYONE).unwrap();
                    Some(versions[index].clone())
                }
                Step::Undo => {
                    prop_assert_eq!(project.undo(ANYONE).is_ok(), done.len() > 1);
                    undone.extend(done.split_off((done.len() - 1).max(1)));
                    None
                }
                Step::Redo => {
                    prop_assert_eq!(project.redo(ANYONE).is_ok(), !undone.is_empty());
                    done.extend(undone.pop());
                    None
                }
            };
            if let Some(scene) = made {
                done.push(versions.len());
                versions.push(scene);
                undone.clear();
            }
            let current = done[done.len() - 1];
            prop_assert_eq!(project.version().unwrap() as usize, current + 1);
            prop_assert!(stored() == versions[current]);
        }
    }

    #[test]
    fn any_edits_survive_export_to_html(edits in prop::collection::vec(any_edit(), 1..12)) {
        let (_folder, project) = start();
        edits.into_iter().for_each(|change| drop(edit(&project, change)));
        let scene = project.design().unwrap().scene().clone();
        let html = keyvis_compile::export_html(&scene, true).unwrap();
        let again = keyvis_compile::compile(keyvis_scene::Source { html: html.clone(), ..Default::default() }, &Environment::default()).unwrap();
        let [drawn, redrawn] = [&scene, again.scene()].map(|scene| keyvis_render::render(scene, Default::default(), &Default::default()).unwrap());
        prop_assert!(drawn.bytes() == redrawn.bytes(), "{}\n{:?}", html, scene.diff(again.scene()));
    }
}
