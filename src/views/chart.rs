//! A line chart, laid out on a canvas 1,000 wide and 100 high that the page stretches.

const WIDTH: f64 = 1_000.0;
/// More targets than this could not be told apart by a finger or a pointer.
const MOST_TARGETS: usize = 250;

#[derive(Debug)]
pub struct Chart {
    pub title: String,
    pub lines: Vec<Line>,
    pub top: i32,
    pub bottom: i32,
    pub targets: Vec<Target>,
    /// Where the point that is being shown lies.
    pub cursor: Option<f64>,
    /// No value ever changes, so there is nothing to see.
    pub flat: bool,
}

#[derive(Debug)]
pub struct Line {
    pub name: String,
    /// As an SVG `polyline` takes them.
    pub points: String,
    /// At the cursor, or else at the end.
    pub value: i32,
}

/// A strip of the chart that links to its point.
#[derive(Debug)]
pub struct Target {
    pub x: f64,
    pub width: f64,
    pub link: String,
    pub label: String,
}

impl Chart {
    /// `values` has a row for each point, and a value in it for each name. The scale takes in `baseline`.
    pub fn new(title: &str, names: &[String], values: &[Vec<i32>], baseline: i32, cursor: Option<usize>) -> Self {
        let all = || values.iter().flatten().copied();
        let bottom = all().fold(baseline, i32::min);
        let top = all().fold(baseline, i32::max).max(bottom.saturating_add(1));
        let step = WIDTH / values.len().saturating_sub(1).max(1) as f64;
        let y = |value: i32| 100.0 * (f64::from(top) - f64::from(value)) / (f64::from(top) - f64::from(bottom));
        let shown = cursor.and_then(|index| values.get(index)).or(values.last());
        let line = |(column, name): (usize, &String)| {
            let point = |(index, row): (usize, &Vec<i32>)| format!("{:.1},{:.1} ", index as f64 * step, y(row[column]));
            let points = values.iter().enumerate().map(point).collect();
            Line { name: name.clone(), points, value: shown.map_or(baseline, |row| row[column]) }
        };
        let lines = names.iter().enumerate().map(line).collect();
        let (cursor, flat) = (cursor.map(|at| at as f64 * step), values.windows(2).all(|pair| pair[0] == pair[1]));
        Self { title: title.into(), lines, top, bottom, targets: Vec::new(), cursor, flat }
    }

    /// `target` gives the link and the label of each of so many points.
    pub fn linked(self, points: usize, target: impl Fn(usize) -> (String, String)) -> Self {
        let (step, stride) = (WIDTH / points.saturating_sub(1).max(1) as f64, points.div_ceil(MOST_TARGETS).max(1));
        let strip = |index: usize| {
            let ((link, label), width) = (target(index), step * stride as f64);
            Target { x: index as f64 * step - width / 2.0, width, link, label }
        };
        Self { targets: (0..points).rev().step_by(stride).map(strip).collect(), ..self }
    }
}
