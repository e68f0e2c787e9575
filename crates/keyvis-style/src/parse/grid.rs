//! Values of the grid properties.

use std::sync::Arc;

use super::number::{count, extent, integer};
use super::{Input, name, spaces, string};
use crate::css::token::Token;
use crate::limits::{MAX_GRID_TRACKS, MAX_LENGTH};
use crate::values::*;

fn breadth(input: &mut Input) -> Option<Breadth> {
    if let Some(Token::Dimension(share @ 0.0.., unit)) = input.tokens.first()
        && &**unit == "fr"
    {
        input.take();
        return Some(Breadth::Fr(share.min(MAX_LENGTH)));
    }
    let words = [("auto", Breadth::Auto), ("min-content", Breadth::MinContent), ("max-content", Breadth::MaxContent)];
    input.choice(&words).or_else(|| extent(input).map(Breadth::Length))
}

pub(crate) fn track_size(input: &mut Input) -> Option<TrackSize> {
    if let Some(arguments) = input.arguments("minmax") {
        return match *arguments.whole(super::commas(breadth))? {
            [min, max] if !matches!(min, Breadth::Fr(_)) => Some(TrackSize { min, max }),
            _ => None,
        };
    }
    if let Some(arguments) = input.arguments("fit-content") {
        return Some(TrackSize { min: Breadth::Auto, max: Breadth::FitContent(arguments.whole(extent)?) });
    }
    let max = breadth(input)?;
    Some(TrackSize { min: if matches!(max, Breadth::Fr(_)) { Breadth::Auto } else { max }, max })
}

fn line_names(input: &mut Input) -> Option<Vec<Name>> {
    let Token::Brackets(names) = input.take()? else { return None };
    input.with(names).whole(|input| Some(input.many(name)))
}

/// Stops repeating just past the limit, which the cascade then reports.
fn track_list(input: &mut Input) -> Option<GridTemplate> {
    let mut list = GridTemplate { line_names: vec![Vec::new()], ..GridTemplate::default() };
    loop {
        list.line_names.last_mut()?.extend(input.attempt(line_names).unwrap_or_default());
        if let Some(mut arguments) = input.arguments("repeat") {
            let fit = arguments.choice(&[("auto-fill", false), ("auto-fit", true)]);
            let times = if fit.is_some() { 1 } else { count(&mut arguments)? };
            let repeated = arguments.delim(',').then(|| arguments.whole(track_list))??;
            let single = |entry: &TrackEntry| if let TrackEntry::Single(size) = entry { Some(*size) } else { None };
            let tracks = repeated.entries.iter().map(single).collect::<Option<Vec<_>>>()?;
            if let Some(fit) = fit {
                let is_fixed = |size: &TrackSize| [size.min, size.max].iter().any(|b| matches!(b, Breadth::Length(_)));
                let is_first = list.entries.iter().all(|entry| single(entry).is_some());
                (is_first && tracks.iter().all(is_fixed)).then_some(())?;
                list.entries.push(TrackEntry::AutoRepeat { fit, tracks, line_names: repeated.line_names });
                list.line_names.push(Vec::new());
                continue;
            }
            for _ in 0..times {
                if list.entries.len() > MAX_GRID_TRACKS {
                    break;
                }
                list.line_names.last_mut()?.extend_from_slice(&repeated.line_names[0]);
                list.line_names.extend_from_slice(&repeated.line_names[1..]);
                list.entries.extend_from_slice(&repeated.entries);
            }
        } else if let Some(size) = input.attempt(track_size) {
            list.entries.push(TrackEntry::Single(size));
            list.line_names.push(Vec::new());
        } else {
            return (!list.entries.is_empty()).then_some(list);
        }
    }
}

pub(crate) fn template(input: &mut Input) -> Option<Arc<GridTemplate>> {
    if input.word("subgrid") {
        return Some(Arc::new(GridTemplate { entries: Vec::new(), line_names: input.many(line_names), subgrid: true }));
    }
    track_list(input).map(Arc::new)
}

pub(crate) fn areas(input: &mut Input) -> Option<Arc<GridAreas>> {
    let rows = spaces(string)(input)?;
    let rows: Vec<Vec<&str>> = rows.iter().map(|row| row.split_whitespace().collect()).collect();
    let columns = Some(rows[0].len()).filter(|&columns| columns > 0 && rows.iter().all(|row| row.len() == columns))?;
    let mut grid =
        GridAreas { rows: rows.len().try_into().ok()?, columns: columns.try_into().ok()?, areas: Vec::new() };
    let mut places = rustc_hash::FxHashMap::default();
    for (row, names) in (1..grid.rows.checked_add(1)?).zip(&rows) {
        for (column, &name) in (1..grid.columns.checked_add(1)?).zip(names).filter(|(_, name)| !name.starts_with('.')) {
            let (index, cells) = places.entry(name).or_insert_with(|| {
                let name = name.into();
                grid.areas.push(GridArea {
                    name,
                    row_start: row,
                    row_end: row,
                    column_start: column,
                    column_end: column,
                });
                (grid.areas.len() - 1, 0)
            });
            *cells += 1;
            let area = &mut grid.areas[*index];
            (area.row_end, area.column_end) = (row + 1, area.column_end.max(column + 1));
            area.column_start = area.column_start.min(column);
        }
    }
    let size =
        |area: &GridArea| usize::from(area.row_end - area.row_start) * usize::from(area.column_end - area.column_start);
    places.values().all(|&(index, cells)| size(&grid.areas[index]) == cells).then(|| Arc::new(grid))
}

pub(crate) fn auto_flow(input: &mut Input) -> Option<GridAutoFlow> {
    let dense = input.word("dense");
    let column = input.choice(&[("row", false), ("column", true)]).or(dense.then_some(false))?;
    Some(GridAutoFlow { column, dense: dense || input.word("dense") })
}

pub(crate) fn grid_line(input: &mut Input) -> Option<GridLine> {
    if input.word("auto") {
        return Some(GridLine::Auto);
    }
    let span = input.word("span");
    let (early, name) = (input.attempt(integer), input.attempt(name));
    let index = early.or_else(|| input.attempt(integer)).map(|index| index.clamp(-9999, 9999) as i16);
    match (span, name, index) {
        (_, _, Some(0)) | (true, _, Some(..0)) | (_, None, None) => None,
        (true, None, Some(count)) => Some(GridLine::Span(count.unsigned_abs())),
        (true, Some(name), count) => Some(GridLine::NamedSpan(name, count.unwrap_or(1).unsigned_abs())),
        (false, None, Some(index)) => Some(GridLine::Line(index)),
        (false, Some(name), index) => Some(GridLine::NamedLine(name, index.unwrap_or(0))),
    }
}
