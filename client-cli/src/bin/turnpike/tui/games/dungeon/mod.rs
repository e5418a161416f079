//! The map and battle screens of `dungeon`, for playing, spectating and replays.

pub(super) mod client;
mod cursor;
mod field;
mod given;
mod map;
mod menu;
mod panels;
mod playback;
#[cfg(test)]
mod tests;
mod town;

use std::{collections::BTreeMap, time::Duration};

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{Frame, layout::Rect, text::Line};
use turnpike::protocol::{
    Json, Malformed, Seat,
    form::Choice,
    socket::{Draft, Prompt, Resolved},
    words::spelled,
};
use turnpike_dungeon_types::{
    Clock, Combatant, CombatantId, Initiative, Orders, Phase, Scene, View, Vote,
};

use self::{
    cursor::Cursor,
    given::GivenOrders,
    menu::{MenuContext, Page, subject_in, subject_of},
    playback::Playback,
};
use crate::recording::Recording;
use crate::tui::{
    Action,
    games::{GameScreen, MatchContext},
    keys::Key,
};

fn initiative_text(system: Initiative, clock: Option<Clock>) -> String {
    spelled(&system) + if clock == Some(Clock::Active) { " active" } else { "" }
}

pub(super) struct DungeonScreen {
    scene: Scene,
    seat: Option<Seat>,
    playback: Playback,
    given: GivenOrders,
    /// The menus that the server sent for the open turn.
    menus: Vec<Choice>,
    /// The hero whose action is being chosen.
    hero: Option<CombatantId>,
    /// The stack of open menu pages, with the visible one last.
    pages: Vec<(Page, Cursor)>,
    last_enemy: Option<CombatantId>,
    votes: BTreeMap<Seat, Vote>,
    /// Why the last key did nothing.
    notice: Option<String>,
    /// The server is accepting orders: a prompt has arrived, or the clock is running.
    is_open: bool,
    is_live: bool,
}

impl DungeonScreen {
    pub(super) fn live(scene: Scene, seat: Option<Seat>, view: View) -> Self {
        Self {
            scene,
            seat,
            playback: Playback::new(view),
            given: GivenOrders::default(),
            menus: Vec::new(),
            hero: None,
            pages: Vec::new(),
            last_enemy: None,
            votes: BTreeMap::new(),
            notice: None,
            is_open: false,
            is_live: true,
        }
    }

    pub(super) fn replay(recording: &Recording) -> Result<Self, Malformed> {
        let (header, (view, turns)) = (&recording.header, recording.unseen());
        let mut replay =
            Self { is_live: false, ..Self::live(header.scene.read()?, None, view.read()?) };
        for turn in turns {
            replay.playback.add(&turn.events, &turn.log, turn.frames.as_ref())?;
            replay.playback.latest = turn.view.read()?;
        }
        Ok(replay)
    }

    fn own(&self) -> impl Iterator<Item = &Combatant> {
        let all = self.playback.latest.combatants.iter();
        all.filter(|each| each.seat.is_some() && each.seat == self.seat && each.hp > 0)
    }

    fn ready(&self) -> Vec<CombatantId> {
        let is_own = |id: &CombatantId| self.own().any(|hero| hero.id == *id);
        let ready = self.playback.latest.ready.iter().copied().filter(is_own);
        ready.filter(|&hero| !self.given.has_action_for(hero)).collect()
    }

    /// On a running clock, a player may choose while the last turn is still playing.
    fn can_choose(&self) -> bool {
        self.is_open && (self.is_on_clock() || self.playback.is_at_the_end())
    }

    fn menu_context(&self) -> MenuContext<'_> {
        let chooser = self.own().find(|hero| Some(hero.id) == self.hero);
        let hero = chooser.or_else(|| self.own().max_by_key(|hero| hero.dex));
        let menu = self.menus.iter().find(|menu| subject_of(menu) == self.hero);
        MenuContext { view: &self.playback.latest, menu, hero }
    }

    fn is_looking(&self) -> bool {
        matches!(self.pages.last(), Some((Page::Look, _)))
    }

    fn phase(&self) -> Phase {
        self.playback.latest.phase
    }

    /// Resets the menu, unless its open pages are still for the same hero or vote.
    fn sync_menu(&mut self) {
        let ready = self.ready();
        let hero = self.hero.filter(|hero| ready.contains(hero)).or(ready.first().copied());
        let is_voting = self.phase() == Phase::Map && self.is_playing();
        let first = (is_voting || hero.is_some()).then(|| Page::Choices(Vec::new()));
        let open = self.pages.first().map(|(page, _)| page).filter(|page| **page != Page::Look);
        if hero != self.hero || first.as_ref() != open {
            self.hero = hero;
            self.pages = first.map(|page| (page, Cursor::default())).into_iter().collect();
        }
    }

    /// A list of targets opens on the enemy last attacked, or on the ally who is most hurt.
    fn open(&mut self, page: Page) {
        let entries = self.menu_context().entries(&page);
        let need = |(_, entry): &(usize, &Choice)| {
            let subject = subject_in(&self.playback.latest, entry)?;
            let health = u64::from(subject.hp) * 100 / u64::from(subject.max_hp.max(1));
            let rank = match subject.seat {
                Some(_) => 2 + health,
                None => u64::from(subject_of(entry) != self.last_enemy),
            };
            Some((subject.hp == 0, rank))
        };
        let mut cursor = Cursor::default();
        let first = entries.iter().enumerate().min_by_key(need).map_or(0, |(index, _)| index);
        cursor.go_to(first, entries.len());
        self.pages.push((page, cursor));
    }

    fn choose(&mut self, key: KeyCode) -> Option<Action> {
        let (page, mut cursor) = self.pages.last()?.clone();
        let entries = self.menu_context().entries(&page);
        match key {
            KeyCode::Up | KeyCode::Down => {
                for _ in &entries {
                    cursor.step(key, entries.len());
                    let subject = subject_in(&self.playback.latest, &entries[cursor.chosen]);
                    if subject.is_none_or(|it| it.hp > 0) {
                        break;
                    }
                }
                self.pages.last_mut()?.1 = cursor;
            }
            KeyCode::Left | KeyCode::Backspace => drop(self.close_popup()),
            KeyCode::Enter | KeyCode::Char(' ') => {
                let entry = entries.into_iter().nth(cursor.chosen)?;
                match (&entry, page) {
                    (Choice { barred: Some(why), .. }, _) => self.notice = Some(why.clone()),
                    (Choice { orders: Some(orders), question: None, .. }, _) => {
                        return Some(self.send(orders.read().ok()?, subject_of(&entry)));
                    }
                    (Choice { orders, choices, .. }, Page::Choices(path))
                        if orders.is_some() || !choices.is_empty() =>
                    {
                        self.open(Page::Choices([path, vec![cursor.chosen]].concat()))
                    }
                    _ => drop(self.close_popup()),
                }
            }
            _ => {}
        }
        None
    }

    fn send(&mut self, orders: Orders, target: Option<CombatantId>) -> Action {
        let all = &self.playback.latest.combatants;
        let enemy = target.filter(|id| all.get(id.index()).is_some_and(|each| each.seat.is_none()));
        self.last_enemy = enemy.or(self.last_enemy);
        let action = self.given.send(orders, self.is_on_clock());
        self.pages.truncate(1);
        self.sync_menu();
        action
    }

    fn next_hero(&mut self) {
        let ready = self.ready();
        let later = ready.iter().skip_while(|&&hero| Some(hero) != self.hero).nth(1);
        if let Some(&next) = later.or(ready.first()) {
            (self.hero, self.pages) =
                (Some(next), vec![(Page::Choices(Vec::new()), Cursor::default())]);
        }
    }

    fn control_playback(&mut self, key: KeyCode) {
        let playback = &mut self.playback;
        match key {
            KeyCode::Char(' ') if playback.is_at_the_end() && !self.is_live => playback.seek(0),
            KeyCode::Char(' ') => playback.paused = !playback.paused,
            KeyCode::Left => playback.skip(-1),
            KeyCode::Right => playback.skip(1),
            KeyCode::Up => playback.skip(-10),
            KeyCode::Down => playback.skip(10),
            KeyCode::Home => playback.seek(0),
            KeyCode::End | KeyCode::Enter => playback.seek(usize::MAX),
            _ => {}
        }
    }
}

impl GameScreen for DungeonScreen {
    fn prompt(&mut self, prompt: &Prompt) -> Result<Vec<Action>, Malformed> {
        let view: View = prompt.view.read()?;
        self.notice.take_if(|_| view.phase != self.playback.latest.phase);
        (self.playback.latest, self.is_open) = (view, true);
        self.menus.clone_from(&prompt.choices);
        self.given.prompt(prompt, self.is_on_clock())?;
        self.sync_menu();
        Ok(Vec::new())
    }

    fn resolved(&mut self, resolved: &Resolved) -> Result<(), Malformed> {
        self.is_open = self.is_on_clock();
        self.votes.clear();
        if self.phase() == Phase::Map {
            (self.pages, self.last_enemy) = (Vec::new(), None);
        }
        self.playback.add(&resolved.events, &resolved.log, resolved.frames.as_ref())
    }

    fn accepted(&mut self, id: Option<u64>) {
        id.into_iter().for_each(|id| self.given.accepted(id));
    }

    fn stale(&mut self, id: u64) {
        self.given.withdraw(id);
        self.sync_menu();
    }

    fn draft(&mut self, draft: &Draft) -> Result<Vec<Action>, Malformed> {
        let orders: Option<Orders> = draft.orders.as_ref().map(Json::read).transpose()?;
        self.votes.remove(&draft.seat);
        self.votes.extend(orders.and_then(|orders| Some((draft.seat, orders.vote?))));
        Ok(Vec::new())
    }

    fn over(&mut self, view: Option<&Json>) -> Result<(), Malformed> {
        (self.is_live, self.is_open, self.hero, self.pages) = (false, false, None, Vec::new());
        self.notice = None;
        view.map(|view| view.read().map(|view| self.playback.latest = view)).transpose().map(drop)
    }

    fn is_on_clock(&self) -> bool {
        self.is_live && self.scene.clock == Clock::Active && self.phase() == Phase::Battle
    }

    fn resign_warning(&self) -> Option<&'static str> {
        let is_at_stake = self.scene.dungeon.is_some() && self.phase() == Phase::Battle;
        is_at_stake.then_some("Resigning in a fight loses your loot.")
    }

    fn is_playing(&self) -> bool {
        let own = self.playback.latest.companies.iter().find(|each| Some(each.seat) == self.seat);
        self.is_live && own.is_some_and(|own| !own.resigned)
    }

    fn is_at_the_end(&self) -> bool {
        self.playback.is_at_the_end()
    }

    fn is_moving(&self) -> bool {
        !self.playback.paused && !self.playback.is_at_the_end()
    }

    /// Playback speeds up only for a player whom the match is waiting for, or whose clock runs.
    fn pass_time(&mut self, elapsed: Duration) {
        let is_needed = self.is_on_clock() || !self.pages.is_empty();
        let hurry = if self.is_playing() && is_needed { self.playback.backlog().max(1) } else { 1 };
        self.playback.play(elapsed * hurry as u32);
    }

    fn press(&mut self, key: KeyEvent) -> Vec<Action> {
        self.notice = None;
        match key.code {
            KeyCode::Char('l') if self.is_looking() => drop(self.close_popup()),
            KeyCode::Char('l') if self.is_live => self.open(Page::Look),
            code if self.is_looking() => return self.choose(code).into_iter().collect(),
            code if !self.is_playing() => self.control_playback(code),
            // Skip to the present first, so that nobody chooses in a fight that they have not seen.
            _ if !self.can_choose() => self.playback.seek(usize::MAX),
            KeyCode::Tab => self.next_hero(),
            code => return self.choose(code).into_iter().collect(),
        }
        Vec::new()
    }

    fn keys(&self) -> Vec<Key> {
        let look = self.is_live.then_some(("l", "look"));
        if !self.is_playing() && !self.is_looking() {
            let keys =
                [("Space", "pause"), ("←→", "turn"), ("↑↓", "10 turns"), ("Enter", "the end")];
            return keys.into_iter().chain(look).collect();
        }
        let can_go_back = self.pages.len() > 1 || self.is_looking() || self.is_on_clock();
        let keys = [
            Some(("↑↓", "choose")),
            Some(("Enter", if self.can_choose() { "pick" } else { "skip" })),
            can_go_back.then_some(("Esc", "back")),
            (self.ready().len() > 1).then_some(("Tab", "next hero")),
            look,
        ];
        keys.into_iter().flatten().collect()
    }

    /// On a running clock Esc is always consumed, so that one too many does not leave the fight.
    fn close_popup(&mut self) -> bool {
        let is_inside = self.pages.len() > 1 || self.is_looking();
        self.pages.pop_if(|_| is_inside).is_some() || self.is_on_clock() && self.is_playing()
    }

    fn headline(&self) -> String {
        let system = initiative_text(self.scene.initiative, Some(self.scene.clock));
        let name = &self.scene.name;
        match self.scene.dungeon {
            Some(_) => format!("{name} · {}% explored · {system}", self.playback.shown().explored),
            None => format!("{name} · {system}"),
        }
    }

    fn draw(&self, frame: &mut Frame, area: Rect, context: &MatchContext) -> Rect {
        self.draw_screen(frame, area, context)
    }

    fn status(&self, context: &MatchContext) -> Line<'static> {
        self.status_line(context)
    }
}
