//! A track as text, for its author to look at.

use rapier2d::math::Vector;
use turnpike_road_types::Point;

use super::Layout;

const COLUMNS_MAX: f32 = 78.0;
const ROWS_MAX: f32 = 36.0;
/// A terminal's cell is about twice as tall as it is wide.
const CELL_SHAPE: Vector = Vector::new(1.0, 2.0);

fn metres(&[x, y]: &Point) -> Vector {
    Vector::new(x as f32, y as f32) / 1000.0
}

/// The sides of a closed loop.
fn sides(points: &[Point]) -> impl Iterator<Item = (Vector, Vector)> {
    points.iter().map(metres).zip(points.iter().cycle().skip(1).map(metres))
}

pub(crate) fn of(layout: &Layout) -> String {
    let corners = || layout.walls.iter().flatten().map(metres);
    let least = corners().reduce(Vector::min).unwrap_or_default();
    let size = corners().reduce(Vector::max).unwrap_or_default() - least;
    let cell = CELL_SHAPE * (size / CELL_SHAPE / Vector::new(COLUMNS_MAX, ROWS_MAX)).max_element();
    let place = |at: Vector| ((at - least) / cell).round().to_array().map(|each| each as usize);
    let [last_column, last_row] = place(least + size);
    let mut rows = vec![vec![' '; last_column + 1]; last_row + 1];
    let mut plot = |at, mark| {
        let [column, row] = place(at);
        rows[row.min(last_row)][column.min(last_column)] = mark;
    };
    for (index, wall) in layout.walls.iter().enumerate() {
        let mark = if layout.low_walls.contains(&index) { '+' } else { '#' };
        for (from, to) in sides(wall) {
            let steps = (2.0 * from.distance(to) / cell.x).ceil().max(1.0);
            (0..steps as u32).for_each(|step| plot(from.lerp(to, step as f32 / steps), mark));
        }
    }
    layout.props.iter().for_each(|prop| plot(prop.at, 'o'));
    let mut about =
        format!("{:.0} m by {:.0} m, with north up. # wall, + low cover, o prop", size.x, size.y);
    if let Some((finish, ahead)) = sides(&layout.line).next() {
        let way = ahead - finish;
        let [back, forth] = if way.x.abs() >= way.y.abs() { ['<', '>'] } else { ['v', '^'] };
        let arrow = if way.x + way.y > 0.0 { forth } else { back };
        plot(finish, arrow);
        let lap: f32 = sides(&layout.line).map(|(from, to)| from.distance(to)).sum();
        about += &format!(", {arrow} start. A lap is {lap:.0} m");
    }
    let lines = rows.iter().rev().map(|row| String::from_iter(row).trim_end().to_owned() + "\n");
    format!("{}{about}.", String::from_iter(lines))
}
