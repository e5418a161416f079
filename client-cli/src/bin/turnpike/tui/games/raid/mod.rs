//! The screen of `raid`, for playing, spectating and replays. Every forecast comes from the server.

mod board;
pub(super) mod client;
mod panels;
mod plan;
mod playback;
#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, time::Duration};

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{
    Frame,
    layout::{Position, Rect},
    text::Line,
};
use turnpike::protocol::{
    Json, Malformed, Match, Seat,
    http::NewMatch,
    socket::{Answer, Draft, Preview, Prompt, Resolved},
};
use turnpike_raid_types::{Class, Hero, Hint, Options, Orders, Question, Scene, Tile, View};

use self::{board::Grid, plan::Plan, playback::Playback};
use crate::recording::Recording;
use crate::tui::{
    Action,
    games::{GameScreen, MatchContext},
    keys::Key,
    widgets,
};

pub(super) struct Raid {
    scene: Scene,
    seat: Option<Seat>,
    playback: Playback,
    plan: Plan,
    selected: Option<Class>,
    /// Set while the cursor passes over an ally or the boss. `None` means it is on the hero.
    cursor: Option<Tile>,
    /// The last hint, in words.
    advice: Option<String>,
    /// The round of the last hint, and its moves for that round and each later one.
    hinted: (u32, Vec<BTreeMap<Class, Tile>>),
    /// The next key answers whether to restart.
    is_asking_to_restart: bool,
    is_live: bool,
}

impl Raid {
    pub(super) fn live(scene: Scene, seat: Option<Seat>, view: View) -> Self {
        Self {
            scene,
            seat,
            selected: view.heroes.first().map(|hero| hero.class),
            playback: Playback::new(view),
            plan: Plan::default(),
            cursor: None,
            advice: None,
            hinted: (0, Vec::new()),
            is_asking_to_restart: false,
            is_live: true,
        }
    }

    pub(super) fn replay(recording: &Recording) -> Result<Self, Malformed> {
        let (view, turns) = recording.unseen();
        let mut raid = Self::live(recording.header.scene.read()?, None, view.read()?);
        for turn in turns {
            raid.playback.add_round(&turn.events, &turn.log)?;
            raid.playback.add_view(turn.view.read()?);
        }
        raid.is_live = false;
        raid.playback.seek(0);
        Ok(raid)
    }

    fn view(&self) -> &View {
        &self.playback.step().view
    }

    fn is_own(&self, hero: &Hero) -> bool {
        Some(hero.seat) == self.seat && hero.hp > 0
    }

    fn own(&self) -> impl Iterator<Item = &Hero> {
        self.playback.latest().heroes.iter().filter(|hero| self.is_own(hero))
    }

    fn chosen(&self) -> Option<&Hero> {
        self.view().heroes.iter().find(|hero| Some(hero.class) == self.selected)
    }

    /// Whether the screen shows the round that is open for orders.
    fn is_planning(&self) -> bool {
        self.plan.is_open && self.playback.is_at_the_end()
    }

    /// The other human players, who must all agree to a restart.
    fn others(&self) -> Vec<Seat> {
        let seats =
            self.playback.latest().heroes.iter().filter(|hero| hero.hp > 0).map(|hero| hero.seat);
        seats.filter(|seat| Some(*seat) != self.seat && !self.scene.bots.contains(seat)).collect()
    }

    fn occupant(&self, tile: Tile) -> Option<&Hero> {
        self.view().heroes.iter().find(|hero| hero.hp > 0 && self.plan.target(hero) == tile)
    }

    fn select(&mut self, class: Option<Class>) {
        (self.selected, self.cursor) = (class.or(self.selected), None);
    }

    fn select_next(&mut self, key: KeyCode) {
        let heroes =
            self.view().heroes.iter().filter(|hero| !self.is_playing() || self.is_own(hero));
        let classes: Vec<_> = heroes.map(|hero| hero.class).collect();
        let at = classes.iter().position(|class| Some(*class) == self.selected);
        let next = at.map_or(0, |at| widgets::step(at, key, classes.len()));
        self.select(classes.get(next).copied());
    }

    fn place(&mut self, tile: Tile) -> Vec<Action> {
        let hero = self.chosen().filter(|hero| self.is_own(hero)).map(|hero| hero.class);
        self.cursor = None;
        hero.map(|hero| self.plan.place([(hero, tile)])).unwrap_or_default()
    }

    /// An ally may decide to stay on a tile that the player planned to move to. The server would
    /// refuse every later order, so move that hero back, and any hero whom that blocks in turn.
    fn give_way(&mut self) -> Vec<Action> {
        let heroes = &self.playback.latest().heroes;
        let mut back = BTreeMap::new();
        for _ in heroes {
            let target =
                |hero: &Hero| back.get(&hero.class).copied().unwrap_or(self.plan.target(hero));
            let clashes = |hero: &&Hero| {
                let mut others =
                    heroes.iter().filter(|other| other.hp > 0 && other.class != hero.class);
                target(hero) != hero.at && others.any(|other| target(other) == target(hero))
            };
            let blocked = self.own().find(clashes).map(|hero| (hero.class, hero.at));
            back.extend(blocked);
        }
        let Some(class) = back.keys().next() else { return Vec::new() };
        self.advice = Some(format!("An ally is in the {class}'s way after all. Place them again."));
        self.plan.place(back)
    }

    fn move_cursor(&mut self, [east, south]: [i32; 2]) -> Vec<Action> {
        let Some(hero) = self.chosen().filter(|hero| self.is_own(hero)) else { return Vec::new() };
        let [x, y] = self.cursor.unwrap_or(self.plan.target(hero));
        let (tile, class) = ([x.saturating_add(east), y.saturating_add(south)], hero.class);
        // The boss's tile is never in reach, but the cursor may cross it between tiles that are.
        let is_among = |axis: usize| hero.reach.iter().any(|reached| reached[axis] == tile[axis]);
        let is_boss = tile == self.view().boss.at && is_among(0) && is_among(1);
        match self.occupant(tile).filter(|other| other.class != class) {
            _ if !hero.reach.contains(&tile) && !is_boss => {}
            None if !is_boss => return self.place(tile),
            _ => self.cursor = Some(tile),
        }
        Vec::new()
    }

    fn command(&mut self, key: KeyCode) -> Vec<Action> {
        match key {
            KeyCode::Left => self.move_cursor([-1, 0]),
            KeyCode::Right => self.move_cursor([1, 0]),
            KeyCode::Up => self.move_cursor([0, -1]),
            KeyCode::Down => self.move_cursor([0, 1]),
            KeyCode::Backspace => {
                self.chosen().map(|hero| hero.at).map(|at| self.place(at)).unwrap_or_default()
            }
            KeyCode::Enter => self.plan.commit(),
            KeyCode::Char('r') if self.plan.own.orders.asks_to_restart() => {
                self.plan.set_restart(false, &[])
            }
            KeyCode::Char('r') => {
                self.is_asking_to_restart = true;
                Vec::new()
            }
            KeyCode::Char('d') if self.plan.restart_asker().is_some() => {
                self.plan.set_declines(true)
            }
            KeyCode::Char('h') => {
                let (round, rounds) = &self.hinted;
                let passed = self.view().round.checked_sub(*round);
                let rest = passed.and_then(|passed| rounds.get(passed as usize..));
                vec![self.plan.ask_for_hint(&Question::HintAlong(rest.unwrap_or_default().into()))]
            }
            _ => Vec::new(),
        }
    }

    fn control_playback(&mut self, key: KeyCode) {
        let playback = &mut self.playback;
        match key {
            KeyCode::Char(' ') if playback.is_at_the_end() && !self.is_live => playback.seek(0),
            KeyCode::Char(',') => playback.step_by(-1),
            KeyCode::Char('.') => playback.step_by(1),
            KeyCode::Left => playback.previous_round(),
            KeyCode::Right => playback.next_round(),
            KeyCode::Home => playback.seek(0),
            KeyCode::End | KeyCode::Enter => playback.seek(usize::MAX),
            KeyCode::Char(' ') => return playback.paused = !playback.paused,
            _ => return,
        }
        playback.paused = !matches!(key, KeyCode::Char(' ') | KeyCode::End | KeyCode::Enter);
    }
}

impl GameScreen for Raid {
    fn prompt(&mut self, prompt: &Prompt) -> Result<Vec<Action>, Malformed> {
        self.playback.add_view(prompt.view.read()?);
        if self.own().all(|hero| Some(hero.class) != self.selected) {
            let first = self.own().next().map(|hero| hero.class);
            self.select(first);
        }
        self.seat.map_or(Ok(Vec::new()), |seat| self.plan.prompt(prompt, seat))
    }

    fn resolved(&mut self, resolved: &Resolved) -> Result<(), Malformed> {
        self.plan.turn_closed();
        (self.cursor, self.advice, self.is_asking_to_restart) = (None, None, false);
        self.playback.add_round(&resolved.events, &resolved.log)
    }

    fn accepted(&mut self, id: Option<u64>) {
        self.plan.accepted(id.unwrap_or(0));
    }

    fn refused(&mut self, id: u64) -> Vec<Action> {
        self.plan.refused(id)
    }

    fn preview(&mut self, preview: &Preview) -> Result<(), Malformed> {
        self.plan.preview(preview)
    }

    fn draft(&mut self, draft: &Draft) -> Result<Vec<Action>, Malformed> {
        let mut actions = self.plan.draft(draft)?;
        actions.extend(self.give_way());
        let asks = self.plan.own.orders.asks_to_restart();
        if asks && self.plan.all_ask_to_restart(&self.others()) {
            actions.extend(self.plan.commit());
        } else if asks && self.plan.ally_who(|orders| orders.restart == Some(false)).is_some() {
            self.advice = Some("An ally wants to go on, so there is no restart.".into());
            actions.extend(self.plan.set_restart(false, &[]));
        } else if self.plan.ally_who(Orders::asks_to_restart).is_none() && !asks {
            actions.extend(self.plan.set_declines(false));
        } else if self.plan.restart_asker().is_some() {
            // The request needs the status line.
            self.advice = None;
        }
        Ok(actions)
    }

    /// Applies a hint to the player's own heroes, unless an ally is on one of its tiles.
    fn answer(&mut self, answer: &Answer) -> Result<Vec<Action>, Malformed> {
        let hint: Hint = answer.answer.read()?;
        let hinted = |hero: &Hero| Some((hero.class, *hint.moves.get(&hero.class)?));
        let moves: Vec<_> = self.own().filter_map(hinted).collect();
        let mut occupants = moves.iter().filter_map(|(_, tile)| self.occupant(*tile));
        let waits_for = occupants.find(|other| !self.is_own(other));
        let (advice, moves) = match (waits_for, hint.wins_in_round) {
            (Some(ally), _) => (format!("Hint: the {} should move first.", ally.class), Vec::new()),
            // Allies may play otherwise, so only a lone player is promised a round.
            (_, Some(_)) if self.own().count() < hint.moves.len() => {
                ("Hint: these places can lead to a win.".into(), moves)
            }
            (_, Some(round)) => {
                (format!("Hint: these places lead to a win in round {round}."), moves)
            }
            (_, None) => ("Hint: no win was found from here. r restarts the level.".into(), moves),
        };
        (self.advice, self.cursor) = (Some(advice), None);
        self.hinted = (self.playback.latest().round, [vec![hint.moves], hint.later].concat());
        Ok(self.plan.place(moves))
    }

    fn over(&mut self, view: Option<&Json>) -> Result<(), Malformed> {
        self.is_live = false;
        self.plan.turn_closed();
        view.map(|view| view.read().map(|view| self.playback.add_view(view))).transpose().map(drop)
    }

    fn is_playing(&self) -> bool {
        self.is_live && self.own().next().is_some()
    }

    fn is_at_the_end(&self) -> bool {
        self.playback.is_at_the_end()
    }

    fn is_moving(&self) -> bool {
        !self.playback.paused && !self.playback.is_at_the_end()
    }

    fn pass_time(&mut self, elapsed: Duration) {
        self.playback.play(elapsed);
    }

    fn press(&mut self, key: KeyEvent) -> Vec<Action> {
        self.advice = None;
        if std::mem::take(&mut self.is_asking_to_restart) {
            let agrees = key.code == KeyCode::Char('y');
            return if agrees { self.plan.set_restart(true, &self.others()) } else { Vec::new() };
        }
        match key.code {
            KeyCode::Tab | KeyCode::BackTab => self.select_next(key.code),
            KeyCode::Char(digit @ '1'..='4') => {
                let hero = self.view().heroes.get(digit as usize - '1' as usize);
                self.select(hero.map(|hero| hero.class));
            }
            code if !self.is_playing() => self.control_playback(code),
            // Skip to the present first, so that nobody plans on a board that they have not seen.
            _ if !self.playback.is_at_the_end() => self.playback.seek(usize::MAX),
            code => return self.command(code),
        }
        Vec::new()
    }

    fn keys(&self) -> Vec<Key> {
        match self.is_playing() {
            true if self.is_asking_to_restart => vec![("y", "yes"), ("n", "no")],
            true => vec![
                ("Arrows", "move"),
                ("Tab", "next hero"),
                ("Enter", "end movement"),
                ("h", "hint"),
                ("r", "restart"),
                ("Backspace", "stand still"),
                ("1 to 4", "any hero"),
            ],
            false => vec![
                ("Space", "pause"),
                ("←→", "round"),
                (", .", "step"),
                ("Tab", "next hero"),
                ("Enter", "the end"),
            ],
        }
    }

    fn close_popup(&mut self) -> bool {
        std::mem::take(&mut self.is_asking_to_restart)
    }

    fn wants_mouse(&self) -> bool {
        self.is_playing()
    }

    fn click(&mut self, at: Position, area: Rect) -> Vec<Action> {
        let grid = Grid::within(area, &self.scene);
        let button = grid.buttons().into_iter().find(|(.., button)| button.contains(at));
        if let Some((_, key, _)) = button {
            return self.press(key.into());
        }
        let tile = grid.tile_at(at);
        let listed = grid.party_row_at(at).and_then(|row| self.view().heroes.get(row));
        match (listed.or(tile.and_then(|tile| self.occupant(tile))), tile) {
            _ if !self.playback.is_at_the_end() => self.playback.seek(usize::MAX),
            (Some(hero), _) => self.select(Some(hero.class)),
            (None, Some(tile)) => return self.place(tile),
            (None, None) => {}
        }
        Vec::new()
    }

    /// Offers the next level to a lone player who has won. A group has to make a new match.
    fn next_match(&self, info: &Match) -> Option<NewMatch> {
        let (seats, bots) = (info.seats.len() as u32, self.scene.bots.len() as u32);
        let has_won_alone = self.playback.latest().boss.hp == 0 && seats == bots + 1;
        let next = self.scene.next_level.as_deref().filter(|_| has_won_alone)?;
        let options = Json::of(&Options { level: Some(next.into()) });
        Some(NewMatch::builder().game("raid").seats(seats).bots(bots).options(options).build())
    }

    fn headline(&self) -> String {
        let View { round, attempt, .. } = self.view();
        let again = if *attempt > 1 { format!(" · attempt {attempt}") } else { String::new() };
        format!("{} · round {round} of {}{again}", self.scene.name, self.scene.rounds)
    }

    fn draw(&self, frame: &mut Frame, area: Rect, context: &MatchContext) -> Rect {
        let grid = Grid::within(area, &self.scene);
        self.draw_board(frame, &grid);
        self.draw_panels(frame, &grid, context);
        if context.result.is_some() {
            context.draw_result(frame, area, vec![context.ending.to_owned().into()]);
        } else if self.is_asking_to_restart {
            widgets::confirmation(frame, area, "Restart", "Give up this attempt, and begin again?");
        }
        grid.below
    }

    fn status(&self, context: &MatchContext) -> Line<'static> {
        self.status_line(context)
    }
}
