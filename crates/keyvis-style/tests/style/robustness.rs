//! Arbitrary input never panics. Set `KEYVIS_FUZZ` to a number of cases for a longer search.

use keyvis_scene::Moment;
use keyvis_style::*;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::*;

fn soup(pieces: &'static str, separator: &'static str, most: usize) -> impl Strategy<Value = String> {
    let pieces: Vec<_> = pieces.split('¦').map(|piece| piece.trim_start_matches('\n')).collect();
    prop::collection::vec(select(pieces), 0..most).prop_map(move |pieces| pieces.join(separator))
}

const VALUES: &str = "0¦1¦-1¦2.5¦1e38¦1e99px¦-1e99%¦10px¦-3em¦50%¦2fr¦90deg¦1s¦auto¦none¦normal¦inherit¦red¦#fff¦currentcolor¦,¦/¦*¦-¦+¦)¦)¦)¦\
    calc(¦min(¦clamp(¦round(¦var(--a¦var(--a)¦var(¦repeat(¦minmax(¦linear-gradient(¦conic-gradient(¦rgb(¦oklch(from red¦color-mix(in hsl,¦\
    polygon(¦inset(¦rotate3d(¦scale(¦steps(¦linear(¦counter(¦url(a)¦'a b'¦''¦[a]¦a¦é¦left¦top¦center¦span¦at¦solid¦auto-fit¦auto-flow¦subgrid¦infinite";

const MARKUP: &str = "<div¦<p>¦</p>¦<b>¦</b>¦<table>¦<td>¦<li¦<ol reversed start=-2147483648>¦<svg>¦<use href=#a>¦<select>¦<option>¦<template>¦<frameset>¦\
    <font size=+9>¦<style>¦</style>¦<script>¦<!--¦</html>¦>¦ id=a¦ style=¦ dir=auto¦\"¦é¦&amp¦\r¦ ¦```¦\n```html\n¦\n```css\n¦<think>¦</think>¦{¦}¦;¦:¦(¦)¦,¦&¦*¦p¦\
    @media ¦@layer ¦@import ¦@container ¦@supports ¦@font-face¦:has(¦:nth-child(¦::before¦::first-letter¦ > ¦content:'a'¦!important¦\\¦/*";

const TAILWIND: &str = "-¦!¦:¦/¦[¦]¦(¦)¦_¦@¦&¦*¦é¦\\¦,¦1¦50¦p¦bg¦text¦shadow¦red-500¦md¦max¦group¦not¦has¦before¦calc¦theme¦--a¦url¦container";

const DIRECTIVES: &str = "@theme¦@apply ¦@utility ¦@screen ¦@keyframes ¦@custom-variant dark¦theme(¦{¦}¦(¦)¦[¦]¦;¦:¦,¦'¦`¦/*¦//¦--a¦-*¦é¦p-1¦ ¦1¦theme¦colors¦/¦.";

fn property_names() -> Vec<String> {
    let page = supported_css();
    let names = page.lines().filter_map(|line| line.strip_prefix("| `")).filter_map(|line| line.split('`').next());
    let shorthands =
        page.split("### Shorthands").nth(1).unwrap().split("The logical").next().unwrap().split('`').skip(1).step_by(2);
    names.chain(shorthands).chain(["--a"]).map(str::to_owned).collect()
}

/// Either outcome is fine, as long as a tree is whole and its numbers are numbers.
fn survives(source: &str) -> Result<(), TestCaseError> {
    let setup = Setup { conditions: Some(Conditions { moment: Moment::At(300.0), ..canvas() }), ..Default::default() };
    let Ok(page) = setup.run(source) else { return Ok(()) };
    for (id, node) in page.tree.nodes.iter().enumerate() {
        prop_assert!(node.children.iter().all(|&child| child > id && page.tree[child].parent == Some(id)));
        // Only NaN differs from itself.
        prop_assert!(*node.style == ComputedStyle::clone(&node.style));
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_value_for_any_property(cases in prop::collection::vec((select(property_names()), soup(VALUES, " ", 4), soup(VALUES, " ", 9)), 12)) {
        let element = |(index, (name, short, long)): (usize, &(String, String, String))| {
            format!("<style>@keyframes k{index} {{ to {{ {name}: {short} }} }}</style><li style=\"--a: 1px; animation: k{index} 1s; {name}: {long}\">a</li>")
        };
        survives(&cases.iter().enumerate().map(element).collect::<String>())?;
    }

    #[test]
    fn any_markup(source in soup(MARKUP, "", 30)) {
        survives(&source)?;
        survives(&format!("<p id=a>a<b>b</b></p><style>{source}"))?;
    }

    #[test]
    fn any_tailwind(classes in prop::collection::vec(soup(TAILWIND, "", 9), 20), css in soup(DIRECTIVES, "", 14), script in select(&["cdn.tailwindcss.com", "@tailwindcss/browser"][..])) {
        let head = format!("<script src={script}></script><script>tailwind.config = {{{css}}}</script><style type=text/tailwindcss>{css}</style>");
        survives(&format!("{head}<p class=\"{}\">a", classes.join(" ")))?;
    }
}
