//! The two sides, and the strip of who acts next.

use std::time::Duration;

use ratatui::{
    Frame,
    layout::Rect,
    style::{Color, Stylize},
    text::{Line, Span},
    widgets::List,
};
use turnpike::protocol::words::spelled;
use turnpike_dungeon_types::{Combatant, CombatantId, Event, Initiative, Phase, View};

use super::DungeonScreen;
use crate::{text::fit, tui::widgets};

pub(super) const STRIP_COLUMNS: u16 = 19;
const NAME_COLUMNS: usize = 14;
const STRIP_SHOWN_MIN: usize = 8;
/// How long the strip takes to move up by one.
const SLIDE: Duration = Duration::from_millis(150);

fn colour(combatant: &Combatant) -> Color {
    if combatant.seat.is_some() { Color::LightCyan } else { Color::LightRed }
}

impl DungeonScreen {
    /// `pointed` is the combatant that the menu's cursor is on.
    pub(super) fn draw_sides(
        &self,
        frame: &mut Frame,
        area: Rect,
        view: &View,
        pointed: Option<CombatantId>,
    ) {
        let (heroes, monsters): (Vec<_>, Vec<_>) =
            view.combatants.iter().partition(|each| each.seat.is_some());
        let gap =
            (!monsters.is_empty() && view.combatants.len() < area.height.into()).then_some(None);
        let rows: Vec<_> =
            monsters.into_iter().map(Some).chain(gap).chain(heroes.into_iter().map(Some)).collect();
        let digits =
            view.combatants.iter().map(|each| each.max_hp.to_string().len()).max().unwrap_or(0);
        let line = |each: &Combatant| self.row(each, view, digits, pointed == Some(each.id));
        let lines = rows.iter().map(|row| row.map_or(Line::default(), line));
        let in_sight = pointed.or(self.playback.current_action().map(|(actor, ..)| actor));
        let in_sight =
            rows.iter().position(|row| row.is_some_and(|each| Some(each.id) == in_sight));
        let top = widgets::scrolled(frame, area, List::new(lines), in_sight);
        widgets::mark_more(frame, area, top, rows.len());
    }

    fn row(&self, each: &Combatant, view: &View, digits: usize, is_pointed: bool) -> Line<'static> {
        let Combatant { hp, max_hp, mana, initiative, .. } = *each;
        let is_acting = self.playback.current_action().is_some_and(|(actor, ..)| actor == each.id);
        let mark = match Some(each.id) == self.hero && self.can_choose() {
            _ if is_pointed => "›",
            true => "*",
            false => " ",
        };
        let name = fit(&each.name, NAME_COLUMNS).fg(colour(each));
        if view.companies.iter().any(|own| Some(own.seat) == each.seat && own.resigned) {
            return Line::from(vec!["  ".into(), name, " has left".into()]).dim();
        }
        let health = match u64::from(hp) * 4 / u64::from(max_hp.max(1)) {
            0 => Color::Red,
            1 => Color::Yellow,
            _ => Color::Green,
        };
        let pace = match self.scene.initiative {
            _ if view.phase == Phase::Map || hp == 0 => "".into(),
            Initiative::Turnpoints => format!("{initiative:>3} pt ").light_blue(),
            _ => {
                let bar = widgets::bar(initiative.max(0) as u64, 1000, 6) + " ";
                if initiative >= 1000 { bar.light_yellow() } else { bar.light_blue() }
            }
        };
        let mut line = Line::from(vec![
            format!("{mark} ").bold(),
            if is_acting || is_pointed { name.reversed() } else { name },
            format!(" {} ", widgets::bar(hp.into(), max_hp.into(), 8)).fg(health),
            format!("{hp:>digits$}/{max_hp:<digits$} ").into(),
            if each.max_mana > 0 { format!("{mana:>2} mp ") } else { " ".repeat(6) }.into(),
            pace,
        ]);
        line.extend(self.remarks(each));
        if hp == 0 { line.dim() } else { line }
    }

    /// A combatant's latest damage or healing, and their conditions.
    fn remarks(&self, each: &Combatant) -> Vec<Span<'static>> {
        let just_now = self.playback.current_action().into_iter().flat_map(|(.., events)| events);
        let change: i64 = just_now
            .map(|(_, event)| match *event {
                Event::Hurt { target, damage, .. } if target == each.id => -i64::from(damage),
                Event::Healed { target, amount, .. } if target == each.id => amount.into(),
                _ => 0,
            })
            .sum();
        let change = (change != 0).then(|| format!("{change:+} ").bold());
        let conditions = each.conditions.iter().filter(|_| each.hp > 0);
        let conditions =
            conditions.map(|each| format!("{} ", spelled(&each.condition)).light_cyan());
        change.into_iter().chain((each.hp == 0).then(|| "down".into())).chain(conditions).collect()
    }

    /// If there is room, names are double-spaced, and the strip scrolls through the blank rows.
    pub(super) fn draw_strip(&self, frame: &mut Frame, area: Rect, view: &View) {
        let is_roomy = usize::from(area.height) > 2 * STRIP_SHOWN_MIN;
        let is_sliding = self.playback.current_action().is_some_and(|(_, ago, _)| ago < SLIDE);
        let mut lines = vec![Line::default(); usize::from(is_roomy && is_sliding)];
        let upcoming = view.upcoming.iter().filter_map(|id| view.combatants.get(id.index()));
        for (place, each) in upcoming.enumerate() {
            let side = if each.seat.is_some() { '■' } else { '▲' };
            let name = format!("{side}{}", fit(&each.name, NAME_COLUMNS)).fg(colour(each));
            lines.push(if place == 0 { name.reversed() } else { name }.into());
            lines.extend(is_roomy.then(Line::default));
        }
        widgets::panel(frame, area, "Next", lines);
    }
}
