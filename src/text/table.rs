//! Tables as spreadsheets save them: any usual separator, column order or letter case, under any title.

use super::{Unreadable, fold, tidy};

const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];

/// How far down a header is looked for.
const TITLE_ROWS: usize = 20;

/// A column that a reader wants, and the headings that it may have, written without spaces or punctuation.
pub struct Column {
    pub headings: &'static [&'static str],
    pub required: bool,
}

/// The wanted cells of one row; a column that the table lacks is empty.
pub struct Row<const N: usize> {
    pub line: usize,
    pub cells: [String; N],
}

/// Reads the rows under the header, or returns `None` if no row names every required column.
pub fn read<const N: usize>(text: &str, columns: &[Column; N]) -> Result<Option<Vec<Row<N>>>, Unreadable> {
    Ok(survey(text, columns)?.map(|table| table.rows))
}

/// A table's rows, and how its header fitted.
pub struct Survey<const N: usize> {
    pub rows: Vec<Row<N>>,
    /// Which of the wanted columns it has.
    pub found: [bool; N],
    /// The headings that no wanted column answers to.
    pub unread: Vec<String>,
}

/// As [`read`], for a reader that must know whether a column was passed over.
pub fn survey<const N: usize>(text: &str, columns: &[Column; N]) -> Result<Option<Survey<N>>, Unreadable> {
    let headers = SEPARATORS.into_iter().filter_map(|separator| {
        records(text, separator).take(TITLE_ROWS).find_map(|(line, cells)| {
            let places = columns.each_ref().map(|column| places_of(column, &cells));
            let complete = columns.iter().zip(&places).all(|(column, places)| !column.required || !places.is_empty());
            complete.then_some((separator, line, places, cells))
        })
    });
    // A header of one column fits every separator, and then the first, a tab, leaves commas in names alone.
    let Some((separator, header_line, places, header)) = headers.rev().max_by_key(|(.., cells)| cells.len()) else {
        return Ok(None);
    };
    for places in &places {
        if let [first, second, ..] = places[..]
            && heading(&header[first]) == heading(&header[second])
        {
            return Err(Unreadable::at(header_line, format!("Two columns are headed “{}”.", header[first])));
        }
    }
    let is_rule = |cells: &[String]| cells.iter().all(|cell| cell.chars().all(|c| "-:=` ".contains(c)));
    let body =
        records(text, separator).filter(|(line, cells)| *line > header_line && *cells != header && !is_rule(cells));
    let rows = body.map(|(line, cells)| {
        if cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            let cause = "This row has more cells than the header. Put quotes around a name that holds the separator.";
            return Err(Unreadable::at(line, cause));
        }
        let cell = |places: &Vec<usize>| places.first().and_then(|&at| cells.get(at)).cloned().unwrap_or_default();
        Ok(Row { line, cells: places.each_ref().map(cell) })
    });
    let unread =
        (0..header.len()).filter(|at| !header[*at].is_empty() && !places.iter().flatten().any(|read| read == at));
    Ok(Some(Survey {
        rows: rows.collect::<Result<_, _>>()?,
        found: places.each_ref().map(|places| !places.is_empty()),
        unread: unread.map(|at| header[at].clone()).collect(),
    }))
}

/// The ways in which one line splits into several cells.
pub fn splittings(line: &str) -> impl Iterator<Item = Vec<String>> {
    let present = SEPARATORS.into_iter().filter(|separator| line.as_bytes().contains(separator));
    present.filter_map(|separator| records(line, separator).next()).map(|(_, mut cells)| {
        cells.retain(|cell| !cell.is_empty());
        cells
    })
}

/// A whole number, also as a spreadsheet writes it: `4.0`, `4,00` or `4E+00`.
pub fn whole_number(cell: &str) -> Option<u32> {
    if cell.contains("E+") || cell.contains("e+") {
        let number = cell.replace(',', ".").parse::<f64>().ok().filter(|number| number.fract() == 0.0)?;
        return whole_number(&number.to_string());
    }
    let (whole, fraction) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
    let digits = !whole.is_empty() && whole.bytes().all(|byte| byte.is_ascii_digit());
    (digits && matches!(fraction, "" | "0" | "00")).then(|| whole.parse().unwrap_or(u32::MAX))
}

/// What a spreadsheet takes for the start of a formula.
const FORMULA: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Writes CSV in which no cell can run as a formula: such a cell gets an apostrophe before it.
pub fn write(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let guarded = |cell: String| if cell.starts_with(FORMULA) { format!("'{cell}") } else { cell };
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in [header.iter().map(ToString::to_string).collect()].into_iter().chain(rows) {
        // A spreadsheet set to semicolons would split an unquoted cell there, and could find a formula after it.
        let _ = writer.write_record(
            row.into_iter()
                .map(|cell| cell.split(';').map(|part| guarded(part.to_owned())).collect::<Vec<_>>().join(";")),
        );
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// A cell without the apostrophe that [`write`] puts before a would-be formula.
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA)).unwrap_or(cell)
}

/// Where the column's headings stand, the preferred heading first.
fn places_of(column: &Column, cells: &[String]) -> Vec<usize> {
    let headings: Vec<String> = cells.iter().map(|cell| heading(cell)).collect();
    let headings = &headings;
    column.headings.iter().flat_map(|wanted| (0..headings.len()).filter(move |&at| headings[at] == *wanted)).collect()
}

fn heading(cell: &str) -> String {
    fold(cell).chars().filter(|c| c.is_alphanumeric()).collect()
}

/// The rows that hold anything, each with its line number.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.into_records().flatten().filter_map(move |record| {
        let position = record.position()?;
        // The reader places a record at the first of the empty lines that it skipped.
        let skipped = text.as_bytes().get(position.byte() as usize..)?.iter().take_while(|&&b| b == b'\n').count();
        let cells: Vec<String> = record.iter().map(tidy).collect();
        cells.iter().any(|cell| !cell.is_empty()).then(|| (position.line() as usize + skipped, cells))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const COLUMNS: [Column; 2] =
        [Column { headings: &["name"], required: true }, Column { headings: &["tablenumber"], required: false }];

    fn rows(text: &str) -> Vec<(usize, [String; 2])> {
        read(text, &COLUMNS).unwrap().unwrap().into_iter().map(|row| (row.line, row.cells)).collect()
    }

    #[test]
    fn rows_keep_their_line_under_a_title_and_blank_rows() {
        let found = rows("Friday, late\n\nTable Number;NAME\n;\n\n3;\"Lee; Ana\"\n");
        assert_eq!(found, [(6, ["Lee; Ana".to_owned(), "3".to_owned()])]);
    }

    #[test]
    fn a_single_column_keeps_its_commas() {
        assert_eq!(rows("Name\nLee, Ana\n")[0].1[0], "Lee, Ana");
    }

    #[test]
    fn an_ambiguous_table_is_refused_with_its_line() {
        assert_eq!(read("name,Name\na,b", &COLUMNS).err().unwrap().line, Some(1));
        assert_eq!(read("name,table number\nLee, Ana,3", &COLUMNS).err().unwrap().line, Some(2));
    }
}
