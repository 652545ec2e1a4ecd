//! The document: a world, its files and its unsaved work. Every change to the world goes through it.

mod autosave;
mod clipboard;
mod files;
mod preferences;
mod sharing;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use lifesoup_arguments::link::Scene;
use lifesoup_base::{Error, Pending, Result, Time, printable};
use lifesoup_formats::Destination;
use lifesoup_gpu::{Gpu, Work};
use lifesoup_life::{Rect, RegionEdit};
use lifesoup_simulation::{
    Activity, Command, Counting, Event, Finds, Simulation, Snapshot, Speed, WorldId,
};

use self::{
    autosave::Autosave,
    clipboard::Clipboard,
    files::{Files, Opened, Target, absolute, stem_of},
    preferences::Preferences,
};
pub use self::{
    clipboard::{Clipping, MAX_STAMP, Pasted},
    files::notice,
};
use super::{
    action::{Action, FileAction, Question, Scope, WindowAction},
    opening::Role,
    output::Output,
};
use crate::{Answer, Dialog, Frame, IS_PAGE, Request};

/// Work that is done sooner than this is not shown.
const PATIENCE: Duration = Duration::from_millis(300);

/// What the clipboard's text is wanted for.
#[derive(Default)]
pub enum PasteAs {
    #[default]
    Stamp,
    World,
}

/// What a frame has brought.
#[derive(Default)]
pub struct Changes {
    pub events: Vec<Event>,
    /// Whether the world is now that of a file.
    pub has_opened: bool,
    pub pasted: Option<Pasted>,
}

pub struct Document {
    simulation: Simulation,
    autosave: Autosave,
    files: Files,
    clipboard: Clipboard,
    preferences: Preferences,
    /// What the system's dialog is open for.
    dialog: Option<Question>,
    /// What to say once the cells of a file are loaded.
    notice_of_opening: Option<String>,
    paste_as: PasteAs,
    /// Of the first world, if that is a built-in pattern.
    first_name: Option<(WorldId, &'static str)>,
    /// Since when there has been something to wait for.
    busy_since: Option<Time>,
}

impl Document {
    pub fn new(
        simulation: Simulation,
        data_folder: Option<&Path>,
        name: Option<&'static str>,
        role: Role,
    ) -> Self {
        let mut preferences = Preferences::load(data_folder);
        let folder = data_folder.filter(|_| role == Role::Sandbox);
        let autosave = folder
            .map_or_else(Autosave::default, |it| Autosave::new(it, preferences.last_offered()));
        autosave.offer().inspect(|(draft, _)| preferences.note_offer(&draft.path));
        let mut document = Self {
            first_name: name.map(|name| (simulation.world_id(), name)),
            simulation,
            autosave,
            files: Files::default(),
            clipboard: Clipboard::default(),
            preferences,
            dialog: None,
            notice_of_opening: None,
            paste_as: PasteAs::Stamp,
            busy_since: None,
        };
        document.note_start();
        document
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// A picture steps tiles in the back texture. Commands go through [`Self::send`].
    pub fn simulation_to_draw(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    pub fn autosave(&self) -> &Autosave {
        &self.autosave
    }

    pub fn note_introduction(&mut self) {
        self.preferences.note_introduction();
    }

    pub fn preferences(&self) -> &Preferences {
        &self.preferences
    }

    pub fn scale_interface(&mut self, notches: i32) {
        self.preferences.scale_interface(notches);
    }

    pub fn own_file(&self) -> Option<&Path> {
        self.files.own_file(&self.simulation, &self.autosave)
    }

    /// Of the pattern, or else of its file.
    pub fn name(&self) -> Option<String> {
        let file =
            self.own_file().and_then(Path::file_name).map(|it| printable(&it.to_string_lossy()));
        let built_in = self.first_name.filter(|(world, _)| *world == self.simulation.world_id());
        self.simulation
            .notes()
            .name
            .clone()
            .or(file)
            .or(built_in.map(|(_, name)| name.replace('-', " ")))
    }

    /// For a file, with no ending.
    pub fn suggested_name(&self) -> String {
        let own = self.own_file().and_then(Path::file_name);
        own.map_or("pattern".into(), |name| printable(&stem_of(name.as_ref()).to_string_lossy()))
    }

    pub fn send(&mut self, command: Command) {
        self.autosave.precede(&command, &mut self.simulation);
        self.simulation.send(command);
    }

    /// Pauses, as the command would be hard to see otherwise.
    pub fn pause_and(&mut self, command: Command) {
        self.set_paused(true);
        self.send(command);
    }

    pub fn edit_region(&mut self, edit: RegionEdit) -> Result<()> {
        edit.check(self.simulation.laws().grid).map(|()| self.pause_and(Command::EditRegion(edit)))
    }

    pub fn set_paused(&mut self, paused: bool) {
        if !paused {
            self.autosave.read_all(&mut self.simulation);
        }
        self.simulation.pacer.set_paused(paused);
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.simulation.pacer.speed = speed;
    }

    pub fn set_counting(&mut self, counting: Counting) {
        self.simulation.set_counting(counting);
    }

    /// Asks for the cells as the commands so far leave them.
    pub fn read(&mut self, area: Rect) -> Pending<Snapshot> {
        // A save makes only those drafts needless that were read before it.
        self.autosave.read_all(&mut self.simulation);
        self.simulation.read(area)
    }

    pub fn count_objects(&mut self, area: Rect) -> Pending<Finds> {
        self.simulation.count_objects(area)
    }

    /// `selected` is the selection, or else why there is none.
    pub fn act(
        &mut self,
        action: FileAction,
        selected: Result<Rect>,
        output: &mut Output,
    ) -> Result<()> {
        let area_of = |scope| if scope == Scope::World { Ok(Rect::EVERYTHING) } else { selected };
        match action {
            FileAction::Save => self.save(Rect::EVERYTHING, Target::Usual),
            FileAction::AskToSave(scope) => {
                area_of(scope)?;
                self.set_paused(true);
                let own = self.own_file().filter(|_| scope == Scope::World);
                let suggested =
                    absolute(&own.map_or("pattern".into(), stem_of).with_added_extension("rle"));
                self.ask(Question::SaveAs(scope), Dialog::Save { suggested }, output);
            }
            FileAction::SaveOver(path, scope) if path.extension().is_some() => {
                self.save(area_of(scope)?, Target::Confirmed(path))
            }
            FileAction::SaveAs(mut path, scope) | FileAction::SaveOver(mut path, scope) => {
                if path.extension().is_none() {
                    path.add_extension("rle");
                }
                Destination::new(&path)?;
                self.save(area_of(scope)?, Target::Typed(path));
            }
            FileAction::AskToOpen => {
                let near =
                    self.own_file().or(self.preferences.recent().first().map(PathBuf::as_path));
                let folder = near.and_then(|file| Some(absolute(file).parent()?.into()));
                self.ask(Question::Open, Dialog::Open { folder }, output);
            }
            FileAction::Open(path) => self.open(path),
            FileAction::OpenClipboard => self.ask_for_paste(PasteAs::World, output),
            FileAction::OpenNeighbour(step) => {
                self.open(self.files.neighbour(self.own_file(), step)?)
            }
            FileAction::DiscardDraft(path) => self.autosave.discard(&path),
            FileAction::DismissOffer => self.autosave.dismiss_offer(),
        }
        Ok(())
    }

    fn open(&mut self, path: PathBuf) {
        self.autosave.dismiss_offer();
        self.files.open(path, &self.autosave);
    }

    fn save(&mut self, area: Rect, target: Target) {
        let cells = self.read(area);
        self.files.save(cells, area, target);
    }

    fn ask(&mut self, question: Question, dialog: Dialog, output: &mut Output) {
        if self.dialog.is_none() {
            self.dialog = Some(question);
            output.request(Request::Dialog(dialog));
        }
    }

    /// What follows from a dialog's answer.
    pub fn answer(&mut self, answer: Answer) -> Option<Action> {
        Some(match (self.dialog.take()?, answer) {
            (question, Answer::NoDialog) => WindowAction::Prompt(question).into(),
            (Question::Open, Answer::Chosen(path)) => FileAction::Open(path).into(),
            (Question::SaveAs(scope), Answer::Chosen(path)) => {
                FileAction::SaveOver(path, scope).into()
            }
            _ => return None,
        })
    }

    /// `cut` is cleared once the clipboard has the cells.
    pub fn copy(&mut self, area: Rect, cut: Option<Rect>) {
        self.clipboard.copy(self.simulation.read_at_most(area, MAX_STAMP), area, cut);
    }

    pub fn put_on_clipboard(&mut self, clipping: Clipping, output: &mut Output) {
        self.clipboard.put(clipping, output);
    }

    pub fn confirm_copy(&mut self, has_worked: bool, output: &mut Output) -> Result<()> {
        if let Some(area) = self.clipboard.confirm(has_worked, output)? {
            // A clipboard may go with its window, so the draft keeps these cells until the next edit.
            self.autosave.read_all(&mut self.simulation);
            self.simulation.send(Command::EditRegion(RegionEdit::Clear(area)));
        }
        Ok(())
    }

    pub fn ask_for_paste(&mut self, paste_as: PasteAs, output: &mut Output) {
        self.paste_as = paste_as;
        output.request(Request::Paste);
    }

    /// So that a paste that comes unasked is a stamp again.
    pub fn forget_paste(&mut self) {
        self.paste_as = PasteAs::Stamp;
    }

    pub fn paste(&mut self, text: Option<String>) {
        match std::mem::take(&mut self.paste_as) {
            PasteAs::Stamp => self.clipboard.paste(text, self.simulation.laws().rule),
            PasteAs::World => self.files.open_text(text),
        }
    }

    pub fn share(&mut self, scene: Scene) {
        self.clipboard.copy_link(sharing::link_to(&mut self.simulation, scene));
    }

    /// Takes in the background work that has finished, and moves the world on.
    pub fn advance(
        &mut self,
        frame: &mut Frame,
        is_drawing: bool,
        output: &mut Output,
    ) -> Result<Changes> {
        output.report(self.autosave.update(&mut self.simulation, is_drawing));
        let is_busy = self.is_busy() || !self.simulation.is_at_rest();
        self.busy_since = self.busy_since.or(Some(Time::now())).filter(|_| is_busy);
        let (saved, pasted) = (self.advance_saves(output), self.clipboard.update(output));
        match self.files.refused() {
            Some((path, scope)) => output.report_offering(
                saved,
                "Replace it",
                FileAction::SaveOver(path.into(), scope),
            ),
            None => output.report(saved),
        };
        let mut changes = Changes { pasted: output.report(pasted).flatten(), ..Changes::default() };
        if let Some(Opened { setup, notice }) = output.report(self.files.take_opened()).flatten() {
            self.send(Command::Start(setup));
            self.notice_of_opening = Some(notice);
        }

        self.simulation.record(
            frame.encoder,
            frame.seconds,
            frame.budget.share_for(Work::World),
        )?;
        for event in self.simulation.take_events() {
            match event {
                Event::Failed(error) => _ = output.report::<()>(Err(error)),
                Event::Warning(text) => _ = output.tell(format!("{text}.")),
                Event::Started => {
                    self.note_start();
                    changes.has_opened |=
                        self.notice_of_opening.take().map(|it| output.tell(it)).is_some();
                    changes.events.push(event);
                }
                event => changes.events.push(event),
            }
        }
        // At rest with no start, the loading has failed or was called off.
        self.notice_of_opening.take_if(|_| self.simulation.is_at_rest());
        Ok(changes)
    }

    /// For a frame with no picture.
    pub fn work(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        self.simulation.record(encoder, 0.0, lifesoup_gpu::Budget::FIXED)
    }

    fn note_start(&mut self) {
        self.autosave.note_start(&self.simulation);
        self.simulation.notes().file.clone().inspect(|file| self.add_recent(file));
    }

    fn add_recent(&mut self, file: &Path) {
        if !IS_PAGE && !self.autosave.holds(file) {
            self.preferences.add_recent(absolute(file));
        }
    }

    fn advance_saves(&mut self, output: &mut Output) -> Result<()> {
        let Some(saved) = self.files.advance_saves(&self.autosave)? else { return Ok(()) };
        output.tell(notice("Saved", &saved.path, &saved.losses));
        self.autosave.note_file(&saved.path);
        if let Some(world) = saved.world.filter(|_| saved.losses.is_empty()) {
            self.autosave.note_save(world, saved.generation, saved.serial);
        }
        let path = saved.path.clone();
        self.add_recent(&path);
        Ok(())
    }

    fn is_busy(&self) -> bool {
        self.files.is_busy() || self.clipboard.is_busy()
    }

    pub fn needs_frames(&self) -> bool {
        self.is_busy() || self.autosave.is_busy()
    }

    pub fn holds_input(&self) -> bool {
        self.clipboard.holds_input()
    }

    /// What the user is waiting for, if it has taken long enough to be worth showing.
    pub fn activity(&self) -> Option<Activity> {
        self.busy_since.filter(|since| since.elapsed() > PATIENCE)?;
        self.simulation.activity().or(self.files.activity()).or(self.clipboard.activity())
    }

    /// Whether there is slow work on show that can be called off. Loading the first world cannot.
    pub fn can_cancel(&self) -> bool {
        self.activity().is_some() && (self.is_busy() || self.simulation.can_cancel())
    }

    pub fn cancel(&mut self, output: &mut Output) {
        self.files.cancel();
        self.clipboard.cancel();
        self.simulation.cancel();
        output.say("Cancelled.");
    }

    pub fn recover(&mut self, gpu: &Gpu) {
        self.simulation.recover(gpu);
    }

    /// Waits for the saves and the drafts, and gives what to tell the user.
    pub fn finish(&mut self, output: &mut Output) -> Result<Vec<String>> {
        self.autosave.read_all(&mut self.simulation);
        let mut outcome = Ok(());
        if self.files.is_saving() || self.autosave.is_reading() {
            self.simulation.pacer.set_paused(true);
            if !self.files.is_saving() {
                self.simulation.end_long_jump();
            }
            // An edit that is refused must not keep the save after it from being made.
            while let Err(error) = self.simulation.work_until(|simulation| !simulation.has_reads())
            {
                if !matches!(error, Error::Invalid(_)) {
                    outcome = Err(error);
                    self.simulation.cancel();
                }
            }
        }
        self.autosave.collect();
        while self.files.is_saving() {
            outcome = outcome.and(self.advance_saves(output));
            std::thread::sleep(Duration::from_millis(1));
        }
        let notes = self.autosave.finish();
        outcome.map(|()| notes)
    }
}
