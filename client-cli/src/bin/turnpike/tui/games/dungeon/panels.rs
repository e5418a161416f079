//! How the screen is laid out, and the menu, the log, the result and the status line.

use ratatui::{
    Frame,
    layout::{Constraint, Layout, Margin, Rect},
    style::Stylize,
    text::Line,
    widgets::{Block, Paragraph, Wrap},
};
use turnpike::protocol::{form::Choice, words::spelled};
use turnpike_dungeon_types::{Phase, View, words::goods};
use unicode_width::UnicodeWidthStr;

use super::{
    DungeonScreen,
    cursor::{Cursor, ROWS},
    field::STRIP_COLUMNS,
    map,
    menu::{subject_in, subject_of},
};
use crate::{
    text::fit,
    tui::{
        games::{GameScreen, MatchContext},
        widgets::{self, boxed},
    },
};

const MENU_COLUMNS: u16 = 23;
/// In a narrower window, the strip is beside the menu instead of beside the combatants.
const WIDE_FROM: u16 = 78;

fn wrapped(lines: Vec<Line<'static>>) -> Paragraph<'static> {
    Paragraph::new(lines).wrap(Wrap { trim: true })
}

impl DungeonScreen {
    pub(super) fn draw_screen(
        &self,
        frame: &mut Frame,
        area: Rect,
        context: &MatchContext,
    ) -> Rect {
        use Constraint::{Fill, Length};
        let view = self.playback.shown();
        let strip_columns = if view.phase == Phase::Battle { STRIP_COLUMNS } else { 0 };
        let [main, mut strip] = Layout::horizontal([Fill(1), Length(strip_columns)]).areas(area);
        let [mut field, about, below] =
            Layout::vertical([Fill(1), Length(2), Length(ROWS as u16 + 2)]).areas(main);
        if area.width < WIDE_FROM {
            (field.width, strip.y, strip.height) =
                (area.width, about.y, about.height + below.height);
        }
        let [menu, log] = Layout::horizontal([Length(MENU_COLUMNS), Fill(1)]).areas(below);

        let open = self.pages.last().filter(|_| self.can_choose() || self.is_looking());
        let entries = open.map(|(page, _)| self.menu_context().entries(page)).unwrap_or_default();
        let cursor = open.map(|(_, cursor)| *cursor).unwrap_or_default();
        match open.map(|(page, _)| self.menu_context().heading(page)) {
            Some(heading) => draw_menu(frame, menu, &heading, &entries, cursor),
            None => frame.render_widget(Block::bordered().dim(), menu),
        }
        let chosen = entries.get(cursor.chosen);
        let subject = chosen.and_then(|entry| subject_in(&view, entry));
        let player = subject.and_then(|hero| hero.seat).filter(|_| view.companies.len() > 1);
        let player = player.map(|seat| format!(" Played by {}.", context.name(seat)));
        let description = chosen.map(|entry| entry.about.clone() + &player.unwrap_or_default());
        let description = description.into_iter().map(Line::from).collect();
        frame.render_widget(wrapped(description), about.inner(Margin::new(1, 0)));

        if view.phase == Phase::Map {
            let rows = if field.height > map::ROWS + 3 { map::ROWS } else { 1 };
            let [rooms, party] = Layout::vertical([Length(rows), Fill(1)]).areas(field);
            map::draw(frame, rooms, &view);
            field = party;
        } else {
            self.draw_strip(frame, strip, &view);
        }
        self.draw_sides(frame, field, &view, chosen.and_then(subject_of));
        self.draw_log(frame, log, &view, context);
        self.draw_result(frame, area, context);
        log
    }

    /// The viewer's own loot, or else each player's, by name.
    fn loot(&self, view: &View, context: &MatchContext) -> Option<String> {
        let own = view.companies.iter().find(|each| Some(each.seat) == context.seat);
        let all = view
            .companies
            .iter()
            .map(|it| format!("{}: {}", context.name(it.seat), goods(it.loot)));
        self.scene.dungeon.map(|_| match own {
            Some(own) => format!("Your loot: {}", goods(own.loot)),
            None => Vec::from_iter(all).join(" · "),
        })
    }

    fn draw_log(&self, frame: &mut Frame, area: Rect, view: &View, context: &MatchContext) {
        let loot = self.loot(view, context).filter(|_| view.phase == Phase::Map);
        let block = boxed(&loot.unwrap_or("Log".into()));
        let (inner, mut lines) = (block.inner(area), self.playback.log());
        lines.insert(0, self.scene.about.clone().into());
        let log = wrapped(lines);
        let hidden = log.line_count(inner.width).saturating_sub(inner.height.into());
        frame.render_widget(log.scroll((hidden as u16, 0)).block(block), area);
    }

    fn draw_result(&self, frame: &mut Frame, within: Rect, context: &MatchContext) {
        if context.result.is_none() {
            return;
        }
        let mut lines = vec![Line::from(context.ending.to_owned()).bold()];
        let notable = self.playback.last_highlights().iter();
        lines.extend(notable.map(|each| widgets::toned(&each.text, each.tone).into()));
        // A player is told what came home, by the server.
        let loot = self.loot(&self.playback.latest, context).filter(|_| context.seat.is_none());
        lines.extend(loot.map(Line::from));
        context.draw_result(frame, within, lines);
    }

    pub(super) fn status_line(&self, context: &MatchContext) -> Line<'static> {
        let latest = &self.playback.latest;
        let votes: String = (self.votes.iter())
            .map(|(seat, vote)| format!(" {} votes to {}.", context.name(*seat), spelled(vote)))
            .collect();
        let ties = if votes.is_empty() { "" } else { " A tie goes to caution." };
        let waiting = context.waiting_text();
        match (&self.notice, self.hero, self.given.vote()) {
            (Some(notice), ..) => notice.clone().yellow().into(),
            _ if self.playback.paused => "Paused.".into(),
            _ if !self.can_choose() => Line::default(),
            (_, Some(hero), _) => {
                let name = latest.combatants.get(hero.index()).map_or("?", |each| &each.name);
                format!("{name} is ready.").bold().into()
            }
            (_, _, Some(vote)) => {
                format!("You vote to {}.{votes} {waiting}", spelled(&vote)).into()
            }
            _ if latest.phase == Phase::Map && self.is_playing() => {
                format!("Where to?{votes}{ties}").bold().into()
            }
            _ if self.is_on_clock() => "The meters are filling.".into(),
            _ => waiting.into(),
        }
    }
}

fn draw_menu(frame: &mut Frame, area: Rect, heading: &str, entries: &[Choice], cursor: Cursor) {
    let row = |(index, Choice { label, note, barred, .. }): (usize, &Choice)| {
        let label = fit(label, usize::from(MENU_COLUMNS - 6).saturating_sub(note.width()));
        let line = widgets::choice(&(label + note), index == cursor.chosen);
        if barred.is_none() { line } else { line.dim() }
    };
    let rows = entries.iter().enumerate().skip(cursor.top).take(ROWS);
    widgets::panel(frame, area, heading, rows.map(row).collect());
    widgets::mark_more(frame, area.inner(Margin::new(0, 1)), cursor.top, entries.len());
}
