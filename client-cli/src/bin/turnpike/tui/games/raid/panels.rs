//! The text panels beside and under the board.

use ratatui::{
    Frame,
    layout::{Constraint, Layout},
    style::Stylize,
    text::{Line, Text},
    widgets::{Paragraph, Wrap},
};
use turnpike::protocol::words::title;
use turnpike_raid_types::{Class, Event, Forecast, Hero, Mark, Preview, words::glyph};

use super::{
    Raid,
    board::{BOSS_ROWS, Grid, colour},
};
use crate::{
    text::fit,
    tui::{
        games::{GameScreen, MatchContext},
        widgets::toned,
    },
};

const BAR_CELLS: u64 = 10;

fn pips(filled: u8, [full, empty]: [&str; 2]) -> String {
    (0..3).map(|pip| if pip < filled { full } else { empty }).collect()
}

impl Raid {
    /// The forecast is of the open round, so it is hidden while another plays.
    fn shown_forecast(&self) -> Option<&Preview> {
        self.plan.forecast.as_ref().filter(|_| self.is_planning())
    }

    pub(super) fn forecast(&self, class: Class) -> Option<&Forecast> {
        self.shown_forecast()?.heroes.iter().find(|each| each.class == class)
    }

    pub(super) fn draw_panels(&self, frame: &mut Frame, grid: &Grid, context: &MatchContext) {
        let heroes = &self.view().heroes;
        let rows = [BOSS_ROWS, heroes.len().min(4) as u16 + 1].map(Constraint::Length);
        let [boss, party, rest] =
            Layout::vertical([rows[0], rows[1], Constraint::Fill(1)]).areas(grid.panel);
        frame.render_widget(Text::from(self.boss()), boss);
        let heroes = heroes.iter().map(|hero| self.hero(hero, context));
        frame.render_widget(Text::from_iter(heroes), party);
        let mut lines: Vec<_> = self.view().marks.iter().map(|mark| self.mark(mark)).collect();
        for event in self.playback.recent().flat_map(|step| &step.events) {
            if let Event::Learned { symbol, meaning } = event {
                lines.push(format!("{} {meaning}", glyph(*symbol)).light_magenta().bold().into());
            }
        }
        lines.extend((!lines.is_empty()).then(Line::default));
        lines.extend(self.abilities());
        frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: false }), rest);

        let sentences = self.playback.recent().flat_map(|step| &step.log);
        let mut log =
            Vec::from_iter(sentences.map(|each| Line::from(toned(&each.text, each.tone))));
        let mut log = log.split_off(log.len().saturating_sub(grid.below.height.into()));
        if log.is_empty() {
            log.extend(self.scene.about.clone().map(|about| Line::from(about).italic()));
        }
        frame.render_widget(Paragraph::new(log).wrap(Wrap { trim: true }), grid.below);
    }

    fn boss(&self) -> Vec<Line<'static>> {
        let (boss, full) = (&self.view().boss, self.scene.boss_hp.max(1));
        let filled = (u64::from(boss.hp) * BAR_CELLS).div_ceil(full.into()).min(BAR_CELLS) as usize;
        let bar = format!(" {}{} ", "█".repeat(filled), "·".repeat(BAR_CELLS as usize - filled));
        let after = self.shown_forecast().map_or(String::new(), |it| format!(" → {}", it.boss_hp));
        let casting =
            if boss.casting.is_empty() { "nothing".into() } else { boss.casting.join(", ") };
        let name = fit(&self.scene.boss_name, 12).light_red().bold();
        let storm = (boss.storm > 0).then(|| format!("In a storm for {} more", boss.storm));
        vec![
            Line::from(vec![name, bar.red(), format!("{}/{full}{after}", boss.hp).into()]),
            format!("Casting {casting}").into(),
            Line::from_iter(storm.map(|storm| storm.light_cyan())),
        ]
    }

    fn hero(&self, hero: &Hero, context: &MatchContext) -> Line<'static> {
        let forecast = self.forecast(hero.class);
        let action = match forecast.map(|forecast| (forecast.ability, forecast.damage)) {
            _ if hero.hp == 0 => "fallen".into(),
            Some(_) if self.scene.bots.contains(&hero.seat) => "moves after you".into(),
            Some((Some(ability), 0)) => title(&ability),
            Some((Some(ability), damage)) => format!("{} {damage}", title(&ability)),
            Some((None, _)) => "nothing".into(),
            None => String::new(),
        };
        let change = forecast.map_or(0, |forecast| i32::from(forecast.hp) - i32::from(hero.hp));
        let gains_rp = forecast.is_some_and(|forecast| forecast.rp_due && forecast.hp > 0);
        let is_anothers = context.info.seats.len() > 1 && Some(hero.seat) != context.seat;
        let owner = if is_anothers { context.name(hero.seat) } else { "" };
        Line::from(vec![
            if self.selected == Some(hero.class) { "›" } else { " " }.into(),
            fit(&hero.class.to_string(), 8).fg(colour(hero.class)).bold(),
            pips(hero.hp, ["♥", "♡"]).light_red(),
            if change == 0 { "   ".into() } else { format!("{change:<+3}") }.bold(),
            pips(hero.rp, ["●", "·"]).light_blue(),
            if gains_rp { "+ " } else { "  " }.light_blue(),
            fit(&action, 17).into(),
            owner.to_owned().dim(),
        ])
    }

    fn mark(&self, mark: &Mark) -> Line<'static> {
        let bearers: Vec<_> = mark.on.iter().map(Class::to_string).collect();
        let on =
            if bearers.is_empty() { String::new() } else { format!(" on {}", bearers.join(", ")) };
        let when = match mark.fuse {
            0 => "now".into(),
            1 => "next round".into(),
            rounds => format!("in {rounds} rounds"),
        };
        let effect = mark.effect.as_deref().unwrap_or("what does it do?");
        Line::from(vec![
            format!("{} {}", glyph(mark.symbol), mark.name).light_magenta(),
            format!("{on}, {when}: {effect}").into(),
        ])
    }

    fn abilities(&self) -> Vec<Line<'static>> {
        let info = self.scene.classes.iter().find(|info| Some(info.class) == self.selected);
        let Some(info) = info else { return Vec::new() };
        let active = self.forecast(info.class).and_then(|forecast| forecast.ability);
        let heading = Line::from(vec![
            info.class.to_string().fg(colour(info.class)).bold(),
            format!(" moves {}; {}", info.moves, info.gains).into(),
        ]);
        let abilities = info.abilities.iter().map(|each| match Some(each.ability) == active {
            true => Line::from(format!("▶ {}: {}", title(&each.ability), each.about)).bold(),
            false => Line::from(format!("  {}: {}", title(&each.ability), each.about)).dim(),
        });
        [heading].into_iter().chain(abilities).collect()
    }

    pub(super) fn status_line(&self, context: &MatchContext) -> Line<'static> {
        let waiting = context.waiting_text();
        let asker = self.plan.restart_asker();
        let unknown = self.plan.forecast.iter().flat_map(|forecast| &forecast.unknown);
        let unknown: String = unknown.map(|symbol| glyph(*symbol)).collect();
        let falls = |hero: &&Hero| self.forecast(hero.class).is_some_and(|it| it.hp == 0);
        let doomed = self.own().find(falls);
        match (&self.advice, asker, doomed) {
            _ if self.playback.paused => "Paused.".into(),
            _ if !self.playback.is_at_the_end() => Line::default(),
            _ if !self.is_playing() => waiting.into(),
            (Some(advice), ..) => advice.clone().into(),
            _ if self.plan.own.orders.asks_to_restart() => {
                "You have asked to restart. It needs everyone.".into()
            }
            (_, Some(seat), _) => format!(
                "{} asks to restart. Press r to agree, or d to decline.",
                context.name(seat)
            )
            .bold()
            .into(),
            _ if self.plan.own.ready && !self.plan.is_stored() => "Sending your moves…".into(),
            _ if self.plan.own.ready => format!("Ready. {waiting}").trim_end().to_owned().into(),
            _ if self.view().round == self.scene.rounds => {
                "The last round: the boss must fall now. r restarts the level.".light_red().into()
            }
            (.., Some(hero)) => format!("The {} would fall there.", hero.class).light_red().into(),
            _ if !unknown.is_empty() => format!(
                "Your move. The forecast leaves out {unknown}, which you have not seen go off."
            )
            .into(),
            _ => "Your move. Place your heroes, then press Enter.".into(),
        }
    }
}
