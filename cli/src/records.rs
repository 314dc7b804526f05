//! Results as JSON lines or CSV rows. Both have the same fields, in the same order.

use crate::lists::{Layout, List, Sink};
use crate::text::printable;
use clap::ValueEnum;
use serde_json::{Map, Value};
use std::fmt::Write;

/// The fields that are text in JSON, but are often a whole number, which CSV then leaves bare.
const OFTEN_NUMBERS: [&str; 3] = ["answer", "solutions", "distinct"];

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// The judge's output, or a table
    Judge,
    /// One object a line, one a case
    Json,
    /// The same fields as columns
    Csv,
}

pub(crate) type Fields = Map<String, Value>;

/// The fields of a `json!` object.
pub(crate) fn fields(object: Value) -> Fields {
    match object {
        Value::Object(fields) => fields,
        _ => Fields::new(),
    }
}

/// Fields with these `names` and no values.
pub(crate) fn nulls<'n>(names: impl IntoIterator<Item = &'n str>) -> Fields {
    names.into_iter().map(|name| (name.to_owned(), Value::Null)).collect()
}

/// The value of a table's entry, as a number if it is one.
pub(crate) fn number_or_text(text: &str) -> Value {
    text.parse::<i64>().map_or_else(|_| text.into(), Into::into)
}

/// A row of a table for people: a cell for each of the `columns`, and then a `name`.
pub(crate) fn row(columns: &[&str], cell: impl Fn(&str) -> String, name: &str) -> String {
    columns.iter().map(|column| format!("{:>10}  ", cell(column))).collect::<String>() + name
}

/// What comes before the first record.
pub(crate) fn header<'a>(format: Format, columns: impl IntoIterator<Item = &'a str>) -> String {
    match format {
        Format::Csv => columns.into_iter().collect::<Vec<_>>().join(",") + "\n",
        _ => String::new(),
    }
}

/// One record, with its newline.
pub(crate) fn record(format: Format, fields: Fields) -> String {
    if format != Format::Csv {
        return Value::Object(fields).to_string() + "\n";
    }
    let cells: Vec<String> = fields.iter().map(|(name, value)| csv_cell(name, value)).collect();
    cells.join(",") + "\n"
}

/// [`record`], with `lists` in place of some of its fields. If a list is cut short, the field
/// `reason` says so, and must therefore come after them.
pub(crate) fn write_record(
    format: Format,
    fields: Fields,
    lists: &[(List, Layout)],
    sink: &mut Sink<'_>,
) {
    if lists.is_empty() {
        return sink.text.push_str(&record(format, fields));
    }
    let is_csv = format == Format::Csv;
    let mut separator = if is_csv { "" } else { "{" };
    for (name, mut value) in fields {
        sink.text += std::mem::replace(&mut separator, ",");
        if !is_csv {
            sink.text += &format!("{}:", Value::from(&*name));
        }
        if let Some(gap) = sink.gap.as_ref().filter(|_| name == "reason") {
            value = gap.to_string().into();
        }
        match lists.iter().find(|(list, _)| list.field == name) {
            Some((list, layout)) if is_csv => write_cell(list, *layout, sink),
            Some((list, _)) => write_array(list, sink),
            None if is_csv => sink.text += &csv_cell(&name, &value),
            None => sink.text += &value.to_string(),
        }
    }
    sink.text += if is_csv { "\n" } else { "}\n" };
}

fn write_array(list: &List, sink: &mut Sink<'_>) {
    sink.text.push('[');
    sink.write(list, |text, index, item| {
        let _ = write!(text, "{}{item}", if index > 0 { "," } else { "" });
    });
    sink.text.push(']');
}

/// A list as one cell, which is written an item at a time.
fn write_cell(list: &List, layout: Layout, sink: &mut Sink<'_>) {
    let start = sink.text.len();
    if list.len == 1 {
        sink.write(list, |text, _, item| *text += &csv_cell(list.field, item));
        if sink.text.len() > start {
            return;
        }
    }
    sink.text.push('"');
    sink.write(list, |text, index, item| {
        let piece = match layout {
            _ if index == 0 => guarded(&plain(item)),
            Layout::Joined(separator) => separator.to_owned() + &plain(item),
            _ => separator(item).to_owned() + &plain(item),
        };
        *text += &escaped(&piece);
    });
    sink.text.push('"');
}

/// What parts the items of a list that holds `item`.
pub(crate) fn separator(item: &Value) -> &'static str {
    match item {
        Value::Number(_) => " ",
        Value::Array(_) => " | ",
        _ => "; ",
    }
}

/// The cell of the field `name`. A number is bare and all else is quoted, so that a spreadsheet
/// keeps a title such as `007` as it is, and does not split a cell at a semicolon.
fn csv_cell(name: &str, value: &Value) -> String {
    let text = match (name, value) {
        ("input", _) => printable(&plain(value)),
        ("options", Value::Object(options)) => {
            let settings = options.iter().map(|(name, value)| format!("{name}={}", plain(value)));
            settings.collect::<Vec<_>>().join("; ")
        }
        ("mechanics", Value::Array(mechanics)) => {
            let verdict = |mechanic: &Value| match &mechanic["shortest_without"] {
                Value::Null if mechanic["status"] == "answered" => "needed".to_owned(),
                Value::Null => "unknown".to_owned(),
                par => par.to_string(),
            };
            let each =
                mechanics.iter().map(|it| format!("{}: {}", plain(&it["name"]), verdict(it)));
            each.collect::<Vec<_>>().join("; ")
        }
        _ => plain(value),
    };
    let digits = text.strip_prefix('-').unwrap_or(&text);
    let is_whole_number = text == "0"
        || (digits.starts_with(|first| first != '0')
            && digits.bytes().all(|byte| byte.is_ascii_digit()));
    if value.is_number() || (is_whole_number && OFTEN_NUMBERS.contains(&name)) {
        text
    } else {
        format!("\"{}\"", escaped(&guarded(&text)))
    }
}

/// Text for a quoted cell. It keeps its lines, but nothing that a terminal would obey.
fn escaped(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n").replace('"', "\"\"")
}

/// Records with the header that the first one implies.
pub(crate) fn table(format: Format, rows: Vec<Fields>) -> String {
    let header = header(format, rows.iter().take(1).flat_map(|row| row.keys().map(String::as_str)));
    rows.into_iter().fold(header, |text, row| text + &record(format, row))
}

/// `text`, with a leading `'` if a spreadsheet would take it for a formula.
fn guarded(text: &str) -> String {
    let is_formula = text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

/// A value as people read it.
pub(crate) fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            items.iter().map(plain).collect::<Vec<_>>().join(items.first().map_or("", separator))
        }
        Value::Object(fields) => fields.values().map(plain).collect::<Vec<_>>().join(": "),
        other => other.to_string(),
    }
}
