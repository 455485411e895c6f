//! Line charts in plain characters.

use crate::output::number;

const HEIGHT: usize = 15;
pub const MARKS: [char; 8] = ['*', '+', 'o', 'x', '#', '@', '%', '='];

pub struct Curve {
    pub label: String,
    /// Steps and values, by step.
    pub points: Vec<(f64, f64)>,
}

#[derive(Clone, Copy)]
struct Span {
    least: f64,
    most: f64,
}

impl Span {
    fn of(values: impl Iterator<Item = f64> + Clone) -> Option<Self> {
        Some(Self { least: values.clone().reduce(f64::min)?, most: values.reduce(f64::max)? })
    }

    /// Where the value lies, from 0 to `cells - 1`. Halving keeps the largest floats from overflowing.
    fn place(self, value: f64, cells: usize) -> f64 {
        let share = (value / 2.0 - self.least / 2.0) / (self.most / 2.0 - self.least / 2.0);
        let share = if share.is_finite() { share } else { 0.5 };
        share * (cells - 1) as f64
    }
}

fn is_drawn((step, value): &(f64, f64)) -> bool {
    step.is_finite() && value.is_finite()
}

/// The first curve is drawn on top. A value that is not finite leaves a gap.
pub fn draw(title: &str, curves: &[Curve], width: usize) -> String {
    let points = curves.iter().flat_map(|curve| curve.points.iter().copied()).filter(is_drawn);
    let spans = Span::of(points.clone().map(|(step, _)| step)).zip(Span::of(points.map(|(_, value)| value)));
    let Some((steps, values)) = spans else { return format!("{title} has no finite value.") };
    let (top, bottom) = (number(values.most), number(values.least));
    let margin = top.len().max(bottom.len());
    let columns = width.saturating_sub(margin + 3).max(20);

    let mut rows = vec![vec![' '; columns]; HEIGHT];
    for (curve, mark) in curves.iter().zip(MARKS).rev() {
        let cell = |point: &(f64, f64)| {
            is_drawn(point).then(|| (steps.place(point.0, columns), values.place(point.1, HEIGHT)))
        };
        let mut previous = None;
        for here in curve.points.iter().map(cell) {
            if let Some(here) = here {
                connect(&mut rows, previous.unwrap_or(here), here, mark);
            }
            previous = here;
        }
    }

    let mut lines = vec![title.to_owned()];
    for (index, row) in rows.iter().enumerate().rev() {
        let label = match index {
            0 => bottom.as_str(),
            _ if index == HEIGHT - 1 => top.as_str(),
            _ => "",
        };
        lines.push(format!("{label:>margin$} |{}", String::from_iter(row)).trim_end().to_owned());
    }
    let first_step = format!("step {}", steps.least);
    let room = columns.saturating_sub(first_step.len() + 1);
    lines.push(format!("{:margin$} +{}", "", "-".repeat(columns)));
    lines.push(format!("{:margin$}  {first_step} {:>room$}", "", steps.most));
    let labelled = curves.iter().zip(MARKS).filter(|(curve, _)| !curve.label.is_empty());
    lines.extend(labelled.map(|(curve, mark)| format!("{:margin$}  {mark} {}", "", curve.label)));
    lines.join("\n")
}

/// Both ends are a column and a row.
fn connect(rows: &mut [Vec<char>], from: (f64, f64), to: (f64, f64), mark: char) {
    let length = (to.0 - from.0).abs().max((to.1 - from.1).abs()).ceil().max(1.0);
    for index in 0..=length as usize {
        let between = |start: f64, end: f64| (start + (end - start) * index as f64 / length).round() as usize;
        if let Some(cell) = rows.get_mut(between(from.1, to.1)).and_then(|row| row.get_mut(between(from.0, to.0))) {
            *cell = mark;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chart(points: &[(f64, f64)]) -> String {
        draw("loss", &[Curve { label: String::new(), points: points.to_vec() }], 40)
    }

    #[test]
    fn a_falling_curve_goes_from_the_top_left_to_the_bottom_right() {
        let drawn = chart(&[(1.0, 2.0), (50.0, 0.5)]);
        let lines: Vec<&str> = drawn.lines().collect();
        assert!(lines[1].starts_with("  2 |*") && lines[HEIGHT].starts_with("0.5 | ") && lines[HEIGHT].ends_with('*'));
        assert!(lines.iter().all(|line| line.len() <= 40) && drawn.ends_with(" 50"), "{drawn}");
    }

    #[test]
    fn any_values_can_be_drawn() {
        assert_eq!(chart(&[(1.0, f64::NAN)]), "loss has no finite value.");
        assert_eq!(chart(&[(1.0, 3.0)]).matches('*').count(), 1);
        assert_eq!(chart(&[(1.0, f64::MIN), (2.0, f64::INFINITY), (3.0, f64::MAX)]).matches('*').count(), 2);
    }
}
