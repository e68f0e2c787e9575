//! Replaces an element's words, keeping its styled runs where the old and new words have something in common.

use keyvis_style::{Document, DomId};

use super::{Applied, ID, refuse};

/// The most cells that matching old words with new may fill.
const MAX_COMPARISONS: usize = 1 << 20;

/// A word, a sign or a space of the old text, and the text node or `<br>` that holds it.
struct Piece<'a> {
    text: &'a str,
    node: DomId,
}

pub fn is_void(tag: &str) -> bool {
    matches!(tag, "img" | "br" | "hr" | "input" | "source" | "embed" | "wbr" | "col" | "track" | "area")
}

pub fn replace(document: &mut Document, element: DomId, words: &str) -> Applied {
    let words = words
        .replace("\r\n", "\n")
        .replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "");
    let target = document.element(element).expect("ids name elements");
    let (tag, is_svg) = (target.tag.clone(), target.is_svg);
    let nodes = text_nodes(document, element, is_svg);
    let has_words = nodes.iter().any(|&node| document.text(node).is_some_and(|text| !text.trim_ascii().is_empty()));
    if tag == "input" {
        document.set_attribute(element, "value", words);
    } else if is_void(&tag) || (is_svg && !has_words && !matches!(&*tag, "text" | "tspan" | "textPath")) {
        return Err(refuse(format!("a <{tag}> holds no words"), "name the element that holds them"));
    } else if has_words {
        let shares = share_out(document, element, &nodes, words.trim_matches('\n'));
        write(document, element, shares, !is_svg && tag != "textarea");
    } else {
        let node = document.create_text("");
        document.insert(element, usize::MAX, node);
        write(document, element, vec![(node, words)], !is_svg && tag != "textarea");
    }
    Ok(())
}

/// The text nodes and `<br>`s that make up an element's words, which those of a drawing inside it are not.
fn text_nodes(document: &Document, parent: DomId, in_drawing: bool) -> Vec<DomId> {
    let of_child = |&child: &DomId| match document.element(child) {
        Some(element) if matches!(&*element.tag, "style" | "script" | "title" | "desc") => Vec::new(),
        Some(element) if element.is_svg != in_drawing => Vec::new(),
        Some(element) if element.tag != "br" => text_nodes(document, child, in_drawing),
        _ => vec![child],
    };
    document.children(parent).iter().flat_map(of_child).collect()
}

fn is_space(piece: &str) -> bool {
    piece.trim_ascii().is_empty()
}

fn is_word(piece: &str) -> bool {
    piece.starts_with(char::is_alphanumeric)
}

fn is_number(piece: &str) -> bool {
    piece.starts_with(|c: char| c.is_ascii_digit())
}

/// Runs of letters, of digits and of spaces, and single signs. Scripts that use no spaces give a piece for each character.
fn pieces(text: &str) -> Vec<&str> {
    use unicode_segmentation::UnicodeSegmentation;
    let is_letter = |character: &str| is_word(character) && character.starts_with(|c| c < crate::FIRST_IDEOGRAPH);
    let joins = |a: &str, b: &str| {
        (is_space(a) && is_space(b)) || (is_letter(a) && is_letter(b) && is_number(a) == is_number(b))
    };
    let characters: Vec<_> = text.grapheme_indices(true).collect();
    let runs = characters.chunk_by(|a, b| joins(a.1, b.1));
    runs.map(|run| &text[run[0].0..run[run.len() - 1].0 + run[run.len() - 1].1.len()]).collect()
}

/// The new text of each node. A `<br>` stays if its share is not empty.
fn share_out(document: &Document, element: DomId, nodes: &[DomId], words: &str) -> Vec<(DomId, String)> {
    let of_node =
        |&node: &DomId| pieces(document.text(node).unwrap_or("\n")).into_iter().map(move |text| Piece { text, node });
    let all: Vec<_> = nodes.iter().flat_map(of_node).collect();
    // The spaces around the words part them from an icon, and stay.
    let is_content = |piece: &Piece| !is_space(piece.text);
    let (first, last) = (all.iter().position(is_content).unwrap_or(0), all.iter().rposition(is_content).unwrap_or(0));
    let (old, new) = (&all[first..=last], pieces(words));
    let is_break = |node: DomId| document.text(node).is_none();
    let matches = matching(old, &new, is_break);

    // With nothing in common, the words go where the element's own were, or else its first.
    let own = |piece: &&Piece| is_content(piece) && document.parent(piece.node) == Some(element);
    let mut holder = old.iter().find(own).filter(|_| matches.is_empty()).unwrap_or(&old[0]).node;
    let mut placed: Vec<(DomId, &str)> = all[..first].iter().map(|piece| (piece.node, piece.text)).collect();
    let (mut next_old, mut next_new) = (0, 0);
    for (old_index, new_index) in matches.iter().copied().chain([(old.len(), new.len())]) {
        // New pieces take the place of those that they replace, or else continue the run before them.
        let replaced = old[next_old..old_index].iter().find(|piece| is_content(piece)).filter(|_| !matches.is_empty());
        let after_break = next_old.checked_sub(1).is_some_and(|previous| is_break(old[previous].node));
        let following = || old[next_old..].iter().find(|piece| !is_break(piece.node)).filter(|_| after_break);
        holder = replaced.or_else(following).map_or(holder, |piece| piece.node);
        placed.extend(new[next_new..new_index].iter().map(|text| (holder, *text)));
        if let Some(kept) = old.get(old_index) {
            placed.push((kept.node, new[new_index]));
            holder = if is_break(kept.node) { holder } else { kept.node };
        }
        (next_old, next_new) = (old_index + 1, new_index + 1);
    }
    placed.extend(all[last + 1..].iter().map(|piece| (piece.node, piece.text)));
    let edges = first..placed.len() - (all.len() - last - 1);
    let mut shares: Vec<_> = nodes.iter().map(|&node| (node, String::new())).collect();
    let place_of: std::collections::HashMap<_, _> =
        nodes.iter().enumerate().map(|(place, &node)| (node, place)).collect();
    for (index, (node, text)) in placed.into_iter().enumerate() {
        // A line break in the page's source is only a space.
        shares[place_of[&node]].1 += if edges.contains(&index) { text } else { " " };
    }
    shares
}

/// Pairs of an old and a new piece that stand for each other, in order. Empty unless the texts share a word,
/// or a figure and a sign.
fn matching(old: &[Piece], new: &[&str], is_break: impl Fn(DomId) -> bool) -> Vec<(usize, usize)> {
    // A new figure in the old one's form, such as a price with raised cents, keeps its runs too.
    let same_form = |(a, b): (&Piece, &&str)| a.text == *b || (is_number(a.text) && is_number(b));
    if old.len() == new.len() && old.iter().zip(new).all(same_form) {
        return (0..old.len()).map(|index| (index, index)).collect();
    }
    if old.len() * new.len() > MAX_COMPARISONS || old.iter().all(|piece| piece.node == old[0].node) {
        return Vec::new();
    }
    let has_breaks = new.iter().any(|piece| piece.contains('\n'));
    let worth = |a: &Piece, b: &str| match (is_space(a.text), is_space(b)) {
        (true, true) if is_break(a.node) => 2 * u32::from(!has_breaks || b.matches('\n').count() == 1),
        (true, true) => 1,
        _ if a.text.eq_ignore_ascii_case(b) => 3 + 2 * u32::from(is_word(b)),
        _ if is_number(a.text) && is_number(b) => 3,
        _ => 0,
    };
    // The heaviest common subsequence: `best[i][j]` is the worth of matching `old[i..]` with `new[j..]`.
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    for (i, j) in (0..old.len()).rev().flat_map(|i| (0..new.len()).rev().map(move |j| (i, j))) {
        best[i][j] = (best[i + 1][j + 1] + worth(&old[i], new[j])).max(best[i + 1][j]).max(best[i][j + 1]);
    }
    let (mut i, mut j, mut pairs) = (0, 0, Vec::new());
    while i < old.len() && j < new.len() {
        match worth(&old[i], new[j]) {
            gain if gain > 0 && best[i][j] == best[i + 1][j + 1] + gain => {
                pairs.push((i, j));
                (i, j) = (i + 1, j + 1);
            }
            _ if best[i][j] == best[i + 1][j] => i += 1,
            _ => j += 1,
        }
    }
    let has =
        |kind: fn(&str) -> bool| pairs.iter().any(|&(i, j)| kind(new[j]) && old[i].text.eq_ignore_ascii_case(new[j]));
    let has_figure = pairs.iter().any(|&(_, j)| is_number(new[j]));
    if has(is_word) || (has_figure && has(|piece| !is_space(piece))) { pairs } else { Vec::new() }
}

fn write(document: &mut Document, element: DomId, shares: Vec<(DomId, String)>, breaks_lines: bool) {
    for (node, text) in shares {
        match document.text(node) {
            _ if text.is_empty() => remove_with_wrappers(document, element, node),
            None => {}
            Some(_) if breaks_lines && text.contains('\n') => write_lines(document, node, &text),
            Some(_) => document.set_text(node, &text),
        }
    }
}

/// Removes a node, and the unnamed elements that held nothing else.
fn remove_with_wrappers(document: &mut Document, element: DomId, node: DomId) {
    let is_wrapper = |&above: &DomId| {
        let unnamed = document.element(above).is_some_and(|wrapper| !wrapper.has_attribute(ID));
        above != element && unnamed && document.children(above).len() == 1
    };
    let outermost = document.ancestors(node).skip(1).take_while(is_wrapper).last();
    document.remove(outermost.unwrap_or(node));
}

fn write_lines(document: &mut Document, node: DomId, text: &str) {
    let parent = document.parent(node).expect("text is inside its element");
    let place = document.children(parent).iter().position(|&child| child == node).unwrap_or(0);
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    document.set_text(node, first);
    for line in rest.rsplit('\n') {
        for added in [document.create_text(line), document.create_element("br")] {
            document.insert(parent, place + 1, added);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn edited(inner: &str, words: &str) -> (Document, DomId) {
        let mut document = Document::parse(&format!("<h1>{inner}</h1>"), &mut Default::default()).unwrap();
        let heading = document.children(document.body())[0];
        replace(&mut document, heading, words).unwrap();
        (document, heading)
    }

    #[test]
    fn runs_stay_where_they_can() {
        let cases = [
            ("Old words", "New <b> & words", "New &lt;b&gt; &amp; words"),
            (
                "Money you can<br><span>see through.</span>",
                "Cash you can see through.",
                "Cash you can<br><span>see through.</span>",
            ),
            (
                "Money you can<br><span>see through.</span>",
                "Money you can count on.",
                "Money you can<br><span>count on.</span>",
            ),
            ("Money you can<br><span>see through.</span>", "Quite different", "Quite different"),
            ("Fast <em>and</em> calm", "Fast\nand very calm", "Fast<br><em>and</em> very calm"),
            ("$48,290<sup>.16</sup>", "$51,000.75", "$51,000<sup>.75</sup>"),
            (
                "<i class=\"dot\"></i> Live <svg><text>x</text></svg>",
                "Ended",
                "<i class=\"dot\"></i> Ended <svg><text>x</text></svg>",
            ),
            ("a <b data-kv-id=\"b\">b</b>", "other", "other<b data-kv-id=\"b\"></b>"),
            ("\n  Old\n  words\n", "One\nTwo", " One<br>Two "),
            ("春天的<b>茶</b>", "秋天的茶", "秋天的<b>茶</b>"),
            ("$160<small> / month</small>", "$1,200 / year", "$1,200<small> / year</small>"),
            ("36<small>hrs</small>", "48hrs", "48<small>hrs</small>"),
            ("<b>01</b> Intro", "Chapter 5", "Chapter 5"),
            ("", "First", "First"),
            ("Gone", "", ""),
        ];
        for (before, words, after) in cases {
            let (document, heading) = edited(before, words);
            assert_eq!(document.outer_html(heading), format!("<h1>{after}</h1>"), "{before:?} with {words:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_element_reads_as_the_new_words(inner in "(a|b|1|, | |<br>|<b>a b</b>|<i>c<u>1</u></i>){0,9}", words in "(a|b|c|2|,| |\n){0,12}") {
            let (document, heading) = edited(&inner, &words);
            let shown = |node| document.text(node).or(document.element(node).filter(|element| element.tag == "br").map(|_| " "));
            let shown: String = document.descendants(heading).filter_map(shown).collect();
            prop_assert_eq!(shown.split_whitespace().collect::<Vec<_>>(), words.split_whitespace().collect::<Vec<_>>());
        }
    }
}
