//! The tiles, and where on the screen everything is.

use crossterm::event::KeyCode;
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Position, Rect, Size},
    style::{Color, Style, Stylize},
    text::{Line, Span, Text},
};
use turnpike_raid_types::{Class, Event, Hero, Scene, Tile, words::glyph};

use super::Raid;
use crate::tui::games::GameScreen;

const LARGE: Size = Size::new(5, 2);
const SMALL: Size = Size::new(3, 1);
const PANEL_COLUMNS_MIN: u16 = 42;
/// The side panel's rows for the boss, above the party.
pub(super) const BOSS_ROWS: u16 = 3;
const BUTTONS: [(&str, KeyCode); 3] = [
    (" End Movement ", KeyCode::Enter),
    (" Restart ", KeyCode::Char('r')),
    (" Hint ", KeyCode::Char('h')),
];
const BUTTONS_COLUMNS: u16 = 34;
/// A tile's colour, by the number of danger areas that cover it.
const DANGER: [Color; 3] = [Color::Indexed(52), Color::Indexed(124), Color::Indexed(196)];

pub(super) fn colour(class: Class) -> Color {
    match class {
        Class::Rogue => Color::LightGreen,
        Class::Paladin => Color::LightYellow,
        Class::Cleric => Color::White,
        _ => Color::LightCyan,
    }
}

pub(super) struct Grid {
    board: Rect,
    cell: Size,
    buttons: Rect,
    pub(super) below: Rect,
    pub(super) panel: Rect,
}

impl Grid {
    pub(super) fn within(area: Rect, scene: &Scene) -> Self {
        let [columns, rows] = [scene.width, scene.height].map(|tiles| tiles.clamp(1, 100) as u16);
        let is_roomy = columns * LARGE.width + PANEL_COLUMNS_MIN < area.width
            && rows * LARGE.height + 2 <= area.height;
        let cell = if is_roomy { LARGE } else { SMALL };
        let buttons_width = if area.width < 76 { 0 } else { BUTTONS_COLUMNS };
        let left = Constraint::Length((columns * cell.width).max(buttons_width) + 1);
        let [left, panel] = Layout::horizontal([left, Constraint::Fill(1)]).spacing(1).areas(area);
        let heights =
            [Constraint::Length(rows * cell.height), Constraint::Length(1), Constraint::Fill(1)];
        let left = Rect { x: left.x + 1, width: left.width.saturating_sub(1), ..left };
        let [board, buttons, below] = Layout::vertical(heights).areas(left);
        let board = Rect { width: board.width.min(columns * cell.width), ..board };
        Self { board, cell, buttons, below, panel }
    }

    pub(super) fn tile_at(&self, at: Position) -> Option<Tile> {
        let tile =
            || [(at.x - self.board.x) / self.cell.width, (at.y - self.board.y) / self.cell.height];
        self.board.contains(at).then(|| tile().map(i32::from))
    }

    pub(super) fn party_row_at(&self, at: Position) -> Option<usize> {
        let row = at.y.checked_sub(self.panel.y + BOSS_ROWS)?;
        self.panel.contains(at).then_some(row.into())
    }

    pub(super) fn buttons(&self) -> Vec<(&'static str, KeyCode, Rect)> {
        let mut buttons = BUTTONS;
        if self.buttons.width < BUTTONS_COLUMNS {
            buttons[0].0 = " End ";
        }
        let widths = buttons.map(|(label, _)| Constraint::Length(label.len() as u16));
        let areas: [Rect; 3] = Layout::horizontal(widths).spacing(1).areas(self.buttons);
        buttons.into_iter().zip(areas).map(|((label, key), area)| (label, key, area)).collect()
    }
}

impl Raid {
    pub(super) fn draw_board(&self, frame: &mut Frame, grid: &Grid) {
        let is_corner = |at: &Position| {
            (at.x - grid.board.x).is_multiple_of(grid.cell.width)
                && (at.y - grid.board.y).is_multiple_of(grid.cell.height)
        };
        for at in grid.board.positions().filter(is_corner) {
            let Some(tile) = grid.tile_at(at) else { continue };
            let (piece, marks, areas) = (self.piece(tile), self.marks(tile), self.areas(tile));
            let can_reach =
                self.is_planning() && self.chosen().is_some_and(|hero| hero.reach.contains(&tile));
            let note = match areas {
                0 => if can_reach { "·" } else { "_" }.into(),
                _ if grid.cell == LARGE && areas <= 3 => "!".repeat(areas),
                _ => areas.min(9).to_string(),
            };
            // An empty tile's mark is only for colourless terminals, so it matches the background.
            let ground = self.ground(tile, can_reach);
            let ink = if areas == 0 && !can_reach { ground } else { Color::Gray };
            let text = match grid.cell == LARGE {
                true => {
                    let [before, after] = self.brackets(tile).map(|bracket| bracket.white());
                    let reach = if can_reach && areas > 0 && marks.is_empty() { "·" } else { "" };
                    let under =
                        Line::from(vec![marks.light_magenta(), format!("{note}{reach}").fg(ink)]);
                    Text::from(vec![Line::from(vec![before, piece, after]), under]).centered()
                }
                false => {
                    let mark = marks.chars().next().map(|mark| mark.light_magenta());
                    let aside = mark.unwrap_or(self.brackets(tile)[0].white());
                    Line::from(vec![aside, piece, note.fg(ink)]).into()
                }
            };
            let area = Rect::from((at, grid.cell)).intersection(grid.board);
            frame.render_widget(text.style(Style::new().bg(ground)), area);
        }
        for (label, _, area) in grid.buttons().into_iter().filter(|_| self.is_playing()) {
            frame.render_widget(label.reversed(), area);
        }
    }

    fn areas(&self, tile: Tile) -> usize {
        let danger = self.view().danger.iter().find(|danger| danger.at == tile);
        danger.map_or(0, |danger| danger.areas.into())
    }

    fn ground(&self, tile: Tile, can_reach: bool) -> Color {
        let is_struck =
            |event: &Event| matches!(event, Event::Attack { tiles, .. } if tiles.contains(&tile));
        let chequer = u8::from((tile[0] + tile[1]) % 2 == 0);
        match self.areas(tile) {
            _ if self.playback.step().events.iter().any(is_struck) => Color::Indexed(202),
            0 if can_reach => Color::Indexed(17 + chequer),
            0 => Color::Indexed(234 + 2 * chequer),
            areas => DANGER[(areas - 1).min(DANGER.len() - 1)],
        }
    }

    fn standing_on(&self, tile: Tile) -> Option<&Hero> {
        self.view().heroes.iter().find(|hero| hero.hp > 0 && hero.at == tile)
    }

    fn class_at(&self, tile: Tile) -> Option<Class> {
        let hero = if self.is_planning() { self.occupant(tile) } else { self.standing_on(tile) };
        hero.map(|hero| hero.class)
    }

    /// A hero is a capital letter on their planned tile, and lower case on their starting tile.
    fn piece(&self, tile: Tile) -> Span<'static> {
        let letter = |class: Class| class.to_string()[..1].to_owned();
        match (self.class_at(tile), self.standing_on(tile)) {
            _ if self.view().boss.at == tile => "B".light_red().bold(),
            (Some(class), _) => letter(class).fg(colour(class)).bold(),
            (None, Some(hero)) => letter(hero.class).to_lowercase().fg(colour(hero.class)).dim(),
            (None, None) => " ".into(),
        }
    }

    fn marks(&self, tile: Tile) -> String {
        let standing = self.class_at(tile);
        let here = self.view().marks.iter().filter(|mark| {
            mark.tiles.contains(&tile) || standing.is_some_and(|class| mark.on.contains(&class))
        });
        here.map(|mark| glyph(mark.symbol)).take(3).collect()
    }

    /// Square brackets mark the cursor, and arrows the targets of the selected or acting hero.
    fn brackets(&self, tile: Tile) -> [&'static str; 2] {
        let acting = self.playback.step().events.iter().find_map(|event| match event {
            Event::Ability { hero, damage, with, .. } => Some((*hero, *damage, with)),
            _ => None,
        });
        let forecast = self.selected.and_then(|class| self.forecast(class));
        let planned = forecast.map(|forecast| (forecast.class, forecast.damage, &forecast.with));
        let standing = self.class_at(tile);
        let focus = acting.map(|(hero, ..)| hero).or(self.selected.filter(|_| self.is_planning()));
        let has_focus = standing.is_some() && standing == focus;
        match acting.or(planned) {
            _ if self.cursor.map_or(has_focus, |cursor| cursor == tile) => ["[", "]"],
            Some((_, damage, _)) if damage > 0 && self.view().boss.at == tile => ["»", "«"],
            Some((.., with)) if standing.is_some_and(|class| with.contains(&class)) => ["»", "«"],
            _ => [" ", " "],
        }
    }
}
