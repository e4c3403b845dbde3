//! Deleting the records that meet some conditions, where nothing about them is a guess.

use sayso_core::Shell;

use super::pieces::{Piece, Question};
use super::plan::Plan;
use super::tables::{Format, Source};
use super::test::Test;
use crate::ground::shape;
use crate::quote;

pub fn is_clear(question: &Question, pieces: &[Piece]) -> bool {
    let Question { sentence, source, .. } = question;
    let filter = |piece: &Piece| if let Piece::Filter(index) = piece { Some(&question.filters[*index]) } else { None };
    let filters = Vec::from_iter(pieces.iter().filter_map(filter));
    let is_expected = |it: &Piece| {
        matches!(it, Piece::Delete | Piece::Spare | Piece::File | Piece::Noun { .. } | Piece::Filter(_) | Piece::Who)
    };
    // "Remove active from the customers" takes a key away, and "remove Sales" perhaps a word.
    let noun = pieces.iter().position(|it| matches!(it, Piece::Noun { .. }));
    let is_about_records = match (noun, &filters[..]) {
        (Some(noun), _) => pieces[..noun].iter().skip_while(|it| filter(it).is_none()).all(|it| filter(it).is_some()),
        (None, [only]) => matches!(only.test, Test::Is(_)) && source.table.columns[only.column].is_distinct(),
        (None, _) => false,
    };
    let is_spelled =
        sentence.values("file").iter().any(|it| it.text() == source.path && sentence.tokens[it.start].is_path_like());
    let located = sentence.ground.locate(&source.path);
    // A quote or a line break in a cell that was not seen would shift the fields.
    let is_known = !matches!(source.format, Format::Separated(_) | Format::Quoted(_)) || shape::is_read_whole(&located);
    !filters.is_empty()
        && filters.iter().all(|it| !it.is_guess && !source.is_joined(it.column))
        && pieces.iter().all(is_expected)
        && pieces.contains(&Piece::File)
        && !sentence
            .says("_fieldnoun|'value|'values|'cell|'cells|=and|'output|'result|'view|'show|'print|'display|'list")
        && !sentence.ground.exists(&format!("{}.tmp", source.path))
        && (is_about_records && is_spelled && is_known && !located.is_symlink())
}

pub fn write(source: &Source, plan: &Plan, shell: Shell) -> Option<Vec<String>> {
    let [path, temporary] = [source.path.clone(), format!("{}.tmp", source.path)].map(|it| quote::path(&it, shell));
    let condition = |source: &Source| plan.conditions(source).join(source.language().and());
    let (program, text) = match &source.format {
        Format::Database => {
            let statement = format!("DELETE FROM [{}] WHERE {}", source.table.name, condition(source));
            return Some(vec![format!("sqlite3 {path} \"{}\"", quote::within_double(&statement, shell))]);
        }
        Format::Separated(separator) => (
            format!("awk -F {}", quote::word(&separator.to_string(), shell)),
            format!("NR == 1 || !({})", condition(source)),
        ),
        Format::Quoted(separator) => {
            let parts = r#"row = $0; line = ""; n = split(row, part, /["\r]/); for (i = 1; i <= n; i++)"#;
            let tabs =
                format!(r#"{{ if (i % 2) gsub(/[{separator}]/, "\t", part[i]); line = line part[i] }} $0 = line"#);
            let kept = format!("NR == 1 || !({})", condition(&source.unquoted()?));
            (r"awk -F '\t'".into(), format!("{{ {parts} {tabs} }} {kept} {{ print row }}"))
        }
        Format::Json(records) if records == "." => ("jq -c".into(), format!("select({} | not)", condition(source))),
        Format::Json(records) => ("jq".into(), format!("del({records} | select({}))", condition(source))),
        Format::Lines(_) => return None,
    };
    Some(vec![format!("{program} {} {path} > {temporary} && mv {temporary} {path}", quote::single(&text, shell))])
}
