//! The cursor and scroll position of a list that shows five rows.

use crossterm::event::KeyCode;

use crate::tui::widgets;

pub(super) const ROWS: usize = 5;

#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub(super) chosen: usize,
    /// The index of the first visible row.
    pub(super) top: usize,
}

impl Cursor {
    /// The list scrolls when the cursor would leave the middle rows and there are more that way.
    pub(super) fn go_to(&mut self, chosen: usize, length: usize) {
        self.chosen = chosen.min(length.saturating_sub(1));
        let top =
            self.top.clamp(self.chosen.saturating_sub(ROWS - 2), self.chosen.saturating_sub(1));
        self.top = top.min(length.saturating_sub(ROWS));
    }

    pub(super) fn step(&mut self, key: KeyCode, length: usize) {
        self.go_to(widgets::step(self.chosen, key, length), length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first visible entry and the cursor's row after each press, both counted from 1.
    fn walk(key: KeyCode, presses: usize, length: usize) -> Vec<(usize, usize)> {
        let mut cursor = Cursor::default();
        let press = |_| {
            cursor.step(key, length);
            (cursor.top + 1, cursor.chosen - cursor.top + 1)
        };
        (0..presses).map(press).collect()
    }

    #[test]
    fn a_long_list_scrolls_at_the_middle_rows_and_wraps() {
        assert_eq!(
            walk(KeyCode::Down, 7, 7),
            [(1, 2), (1, 3), (1, 4), (2, 4), (3, 4), (3, 5), (1, 1)]
        );
        assert_eq!(
            walk(KeyCode::Up, 7, 7),
            [(3, 5), (3, 4), (3, 3), (3, 2), (2, 2), (1, 2), (1, 1)]
        );
    }

    #[test]
    fn a_short_list_never_scrolls() {
        assert_eq!(walk(KeyCode::Down, 5, 5), [(1, 2), (1, 3), (1, 4), (1, 5), (1, 1)]);
        assert_eq!(walk(KeyCode::Up, 2, 1), [(1, 1), (1, 1)]);
    }
}
