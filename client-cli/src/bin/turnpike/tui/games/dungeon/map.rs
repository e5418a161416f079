//! The dungeon's rooms, drawn as a path that winds down from the entrance.

use ratatui::{
    Frame,
    layout::{Constraint, Rect},
    style::{Style, Stylize},
    text::{Line, Span},
    widgets::{Block, BorderType, Paragraph},
};
use turnpike_dungeon_types::{Room, View};

pub(super) const ROWS: u16 = 7;
const ACROSS: u16 = 6;
const ROOM_COLUMNS: u16 = 9;

fn label(room: Option<Room>, is_here: bool) -> Span<'static> {
    match room {
        _ if is_here => "YOU".light_cyan().bold(),
        None => "gate".into(),
        Some(Room::Unexplored) => "?".dim(),
        Some(Room::Lair) => "LAIR".light_red().bold(),
        Some(Room::Fight) => "bones".into(),
        Some(Room::Treasure) => "chest".light_green(),
        Some(Room::Clue) => "clue".light_magenta(),
        Some(_) => "known".into(),
    }
}

pub(super) fn draw(frame: &mut Frame, area: Rect, view: &View) {
    let here =
        view.rooms.iter().take_while(|room| !matches!(room, Room::Unexplored | Room::Lair)).count();
    // The entrance comes first.
    let rooms = [None].into_iter().chain(view.rooms.iter().copied().map(Some));
    let labels = rooms.enumerate().map(|(index, room)| label(room, index == here));
    if area.height < ROWS {
        return frame
            .render_widget(Line::from_iter(labels.flat_map(|label| [" ".into(), label])), area);
    }
    let passage = (area.width.saturating_sub(ACROSS * ROOM_COLUMNS) / ACROSS).min(5);
    let pitch = ROOM_COLUMNS + passage;
    let area = area.centered_horizontally(Constraint::Length(ACROSS * pitch - passage));
    for (index, label) in (0..2 * ACROSS).zip(labels) {
        let (row, along) = (index / ACROSS, index % ACROSS);
        let column = if row == 0 { along } else { ACROSS - 1 - along };
        let room = Rect::new(area.x + column * pitch, area.y + row * 4, ROOM_COLUMNS, 3);
        let is_reached = usize::from(index) <= here;
        let hall = "─".repeat(passage.into());
        let (way, from) = match (row, along) {
            (0, 0) => (String::new(), room),
            (0, _) => (hall, Rect::new(room.x - passage, room.y + 1, passage, 1)),
            (_, 0) => ("│".into(), Rect::new(room.x + ROOM_COLUMNS / 2, room.y - 1, 1, 1)),
            _ => (hall, Rect::new(room.right(), room.y + 1, passage, 1)),
        };
        let walls = Block::bordered().border_type(match usize::from(index) == here {
            true => BorderType::Double,
            false => BorderType::Rounded,
        });
        frame.render_widget(if is_reached { way.into() } else { way.dim() }, from);
        let walls = if is_reached { walls } else { walls.border_style(Style::new().dim()) };
        frame.render_widget(Paragraph::new(label).centered().block(walls), room);
    }
}
