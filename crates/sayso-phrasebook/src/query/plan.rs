//! What a question asks for, whatever holds the records.

use super::lines;
use super::tables::Source;
use super::test::Test;
use crate::ground::records::Table;

#[derive(Clone, Copy, PartialEq)]
pub enum Figure {
    Sum,
    Average,
    Median,
    Highest,
    Lowest,
    /// The number of different values.
    Kinds,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Rows,
    /// The percentage of all rows that meet the conditions.
    Share,
    Of(Figure, usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Column(usize),
    Measure,
}

#[derive(Default)]
pub struct Plan {
    /// Each with its column. All must hold, or with `is_either` any.
    pub tests: Vec<(usize, Test)>,
    pub is_either: bool,
    pub deletes: bool,
    /// None for whole records.
    pub shown: Vec<usize>,
    pub is_unique: bool,
    pub measure: Option<Measure>,
    pub group: Option<usize>,
    /// "Per site and species".
    pub subgroup: Option<usize>,
    pub decimals: Option<usize>,
    /// What a group's measure must meet.
    pub bound: Option<Test>,
    /// Leaves out a group's measure.
    pub is_bare: bool,
    /// With whether it goes from the highest down.
    pub order: Option<(Key, bool)>,
    pub limit: Option<u64>,
    pub is_from_end: bool,
    pub output: Option<String>,
}

impl Plan {
    pub fn columns(&self) -> Vec<usize> {
        let measured = if let Some(Measure::Of(_, column)) = self.measure { Some(column) } else { None };
        let ordered = if let Some((Key::Column(column), _)) = self.order { Some(column) } else { None };
        let tested = self.tests.iter().map(|(column, _)| *column);
        tested.chain(self.shown.iter().copied()).chain(self.groups()).chain(measured).chain(ordered).collect()
    }

    pub fn groups(&self) -> impl Iterator<Item = usize> {
        self.group.into_iter().chain(self.subgroup)
    }

    pub fn joins(&self, source: &Source) -> usize {
        self.columns().into_iter().filter(|&column| source.is_joined(column)).count()
    }

    /// The conditions, and that what is ranked or measured is not blank.
    pub fn conditions(&self, source: &Source) -> Vec<String> {
        let (language, columns) = (source.language(), &source.table.columns);
        let mut written =
            Vec::from_iter(self.tests.iter().map(|(column, test)| test.write(language, &columns[*column])));
        if self.is_either {
            written = vec![format!("({})", written.join(language.or()))];
        }
        let needed = match (self.measure, self.order) {
            (Some(Measure::Of(figure, column)), _) if figure != Figure::Sum => Some(column),
            (None, Some((Key::Column(column), _))) if self.limit.is_some() => Some(column),
            _ => None,
        };
        // Not every line of a log has an address.
        let needed = needed.or(self.columns().into_iter().find(|&column| {
            columns[column].reference == lines::ADDRESS
                || (columns[column].reference.starts_with(lines::PAIR) && self.tests.iter().all(|it| it.0 != column))
        }));
        written.extend(needed.map(|column| Test::Not(Test::Empty.into()).write(language, &columns[column])));
        written
    }

    pub fn explanation(&self, table: &Table) -> String {
        let name = |column: usize| table.columns[column].name.replace(char::is_control, " ");
        let mut text = match self.measure {
            Some(Measure::Rows) => "counts the records".into(),
            Some(Measure::Share) => "gives the percentage of the records".into(),
            Some(Measure::Of(figure, column)) => {
                let verbs = [
                    "adds up",
                    "averages",
                    "gives the median",
                    "gives the highest",
                    "gives the lowest",
                    "counts the different values of",
                ];
                format!("{} {} in the records", verbs[figure as usize], name(column))
            }
            None if self.deletes => "deletes the records".into(),
            None if self.shown.is_empty() => "prints the records".to_owned(),
            None => {
                format!("prints {} of the records", Vec::from_iter(self.shown.iter().map(|it| name(*it))).join(" and "))
            }
        };
        text += if self.tests.is_empty() { "" } else { " that meet some conditions" };
        text.extend(self.groups().map(|column| format!(", for each {}", name(column))));
        let end = match self.order {
            Some((_, is_down)) => ["lowest", "highest"][usize::from(is_down)],
            None => ["first", "last"][usize::from(self.is_from_end)],
        };
        text.extend(self.limit.map(|limit| format!(", and keeps the {end} {limit}")));
        text
    }

    /// The pipe that keeps only the first or the last lines.
    pub fn cut(&self) -> String {
        let program = if self.is_from_end { "tail" } else { "head" };
        self.limit.map_or(String::new(), |limit| format!(" | {program} -n {limit}"))
    }

    pub fn saves(&self, ending: &str) -> bool {
        self.output.as_ref().is_some_and(|path| path.to_lowercase().ends_with(ending))
    }
}
