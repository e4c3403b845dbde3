//! A test of one cell, and how `awk`, `jq` and SQL write it.

use crate::ground::records::Column;
use crate::quote;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Awk,
    Jq,
    Sql,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Start,
    Within,
    End,
}

#[derive(Clone, PartialEq)]
pub enum Test {
    Is(String),
    Number(&'static str, String),
    /// The characters from an offset on, which are a part of an ISO date or of a time.
    Part(usize, &'static str, String),
    Text {
        position: Position,
        text: String,
        any_case: bool,
    },
    Empty,
    Not(Box<Test>),
    Both(Box<Test>, Box<Test>),
    Either(Box<Test>, Box<Test>),
}

impl Language {
    pub fn and(self) -> &'static str {
        [" && ", " and ", " AND "][self as usize]
    }

    pub fn or(self) -> &'static str {
        [" || ", " or ", " OR "][self as usize]
    }

    pub fn part(self, field: &str, from: usize, length: usize) -> String {
        match self {
            Self::Jq => format!("{field}[{from}:{}]", from + length),
            _ => {
                // A part of a part is one part.
                let inner = field.strip_prefix("substr(").and_then(|it| it.rsplit_once(", ")?.0.rsplit_once(", "));
                let (field, start) =
                    inner.and_then(|(field, start)| Some((field, start.parse().ok()?))).unwrap_or((field, 1));
                format!("substr({field}, {}, {length})", from + start)
            }
        }
    }

    fn literal(self, text: &str) -> String {
        quote::within(if self == Self::Sql { "sql" } else { "str" }, text).unwrap_or_default()
    }
}

impl Test {
    pub fn text(position: Position, text: &str, any_case: bool) -> Self {
        // `tolower`, `ascii_downcase` and `lower` agree only on ASCII.
        Self::Text { position, text: if any_case { text.to_ascii_lowercase() } else { text.into() }, any_case }
    }

    pub fn write(&self, language: Language, column: &Column) -> String {
        use Language::{Awk, Jq, Sql};
        let field = &column.reference;
        if let Some(list) = field.strip_suffix("[]").filter(|_| language == Jq) {
            let item = Column { name: String::new(), reference: ".".into(), cells: Vec::new() };
            return match self {
                Self::Empty => format!("({list} | length) == 0"),
                Self::Not(test) => format!("({} | not)", test.write(language, column)),
                _ => format!("any({field}?; {})", self.write(language, &item)),
            };
        }
        let compare = |sign: &str, cell: &str| match language {
            Jq => format!("({field} | tostring) {sign} {}", language.literal(cell)),
            Sql if column.is_numeric() && quote::is_number(cell) => format!("{field} {sign} {cell}"),
            _ => format!("{field} {sign} {}", language.literal(cell)),
        };
        let inner = |test: &Self| test.write(language, column);
        match (self, language) {
            (Self::Is(cell), _) => compare("==", cell),
            (Self::Not(test), _) => match (&**test, language) {
                (Self::Is(cell), _) => compare("!=", cell),
                (Self::Empty, Awk) => compare("!=", ""),
                (Self::Empty, Jq) => format!("({field} // \"\") != \"\""),
                (Self::Empty, Sql) => format!("{field} <> ''"),
                (_, Awk) => format!("!({})", inner(test)),
                (_, Jq) => format!("({} | not)", inner(test)),
                (_, Sql) => format!("NOT ({})", inner(test)),
            },
            (Self::Both(one, other), _) => [inner(one), inner(other)].join(language.and()),
            (Self::Either(one, other), _) => format!("({})", [inner(one), inner(other)].join(language.or())),
            (Self::Number(sign, n), Awk) if *sign == "==" && n != "0" => format!("{field} == {n}"),
            (Self::Number(sign, n), Awk) => format!("{field} != \"\" && {field} {sign} {n}"),
            (Self::Number(sign, n), Jq) => format!("(({field} | tonumber? | . {sign} {n}) // false)"),
            (Self::Number(sign, n), Sql) => format!("{field} {sign} {n}"),
            (Self::Part(from, sign, part), _) => {
                let filled = match language {
                    Jq => format!("{field} != null and "),
                    _ if sign.starts_with('<') => format!("{field} != {}{}", language.literal(""), language.and()),
                    _ => String::new(),
                };
                format!("{filled}{} {sign} {}", language.part(field, *from, part.len()), language.literal(part))
            }
            (Self::Text { position, text, any_case }, _) => holds(language, field, *position, text, *any_case),
            (Self::Empty, Awk) => format!("{field} == \"\""),
            (Self::Empty, Jq) => format!("({field} == null or {field} == \"\")"),
            (Self::Empty, Sql) => format!("coalesce({field}, '') = ''"),
        }
    }
}

fn holds(language: Language, field: &str, position: Position, text: &str, any_case: bool) -> String {
    let literal = language.literal(text);
    match language {
        Language::Awk => {
            let pattern = quote::within("ere", text).unwrap_or_default().replace('/', r"\/");
            let pattern = [format!("/^{pattern}/"), format!("/{pattern}/"), format!("/{pattern}$/")];
            match (any_case, field, &pattern[position as usize]) {
                (true, _, pattern) => format!("tolower({field}) ~ {pattern}"),
                (_, "$0", pattern) => pattern.clone(),
                (_, _, pattern) => format!("{field} ~ {pattern}"),
            }
        }
        Language::Jq => {
            let function = ["startswith", "contains", "endswith"][position as usize];
            format!(
                "({field} // \"\" | tostring{} | {function}({literal}))",
                if any_case { " | ascii_downcase" } else { "" }
            )
        }
        Language::Sql => {
            let field = if any_case { format!("lower({field})") } else { field.into() };
            match position {
                Position::Start => format!("instr({field}, {literal}) = 1"),
                Position::Within => format!("instr({field}, {literal}) > 0"),
                Position::End => format!("substr({field}, -{}) = {literal}", text.chars().count()),
            }
        }
    }
}
