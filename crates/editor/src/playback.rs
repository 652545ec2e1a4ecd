//! Running, pausing and stepping. In a lesson, a generation takes three steps.

use lifesoup_arguments::theme::ThemeChoice;
use lifesoup_player::Looks;
use lifesoup_render::{Marks, Theme};
use lifesoup_simulation::{Command, Simulation};

use super::{
    action::{TimeAction, ViewAction},
    context::Context,
};

pub const LESSON_THEME: ThemeChoice = ThemeChoice::Named(Theme::Changes);

pub struct Playback {
    /// The generations that Space steps.
    step_size: u32,
    /// How far a lesson has got through the present generation.
    lesson: Option<Marks>,
    theme_before: ThemeChoice,
}

impl Playback {
    pub fn new() -> Self {
        Self { step_size: 1, lesson: None, theme_before: ThemeChoice::Auto }
    }

    pub fn step_size(&self) -> u32 {
        self.step_size
    }

    pub fn lesson(&self) -> Option<Marks> {
        self.lesson
    }

    pub fn marks(&self, simulation: &Simulation) -> Marks {
        self.lesson.filter(|_| simulation.pacer.paused).unwrap_or_default()
    }

    pub fn start_lesson(&mut self, context: &mut Context) {
        self.lesson = None;
        self.act(TimeAction::ToggleLesson, context);
    }

    pub fn act(&mut self, action: TimeAction, context: &mut Context) {
        let (simulation, steps) = (context.simulation(), i64::from(self.step_size));
        let (paused, speed) = (simulation.pacer.paused, simulation.pacer.speed);
        let is_first = simulation.generation() == *simulation.run_so_far().start();
        let lesson = self.lesson.filter(|_| context.view.theme() == LESSON_THEME);
        let Context { document, view, output } = context;
        match (action, lesson) {
            (TimeAction::TogglePause, _) => document.set_paused(!paused),
            (TimeAction::Step, None) => document.pause_and(Command::Step(steps)),
            (TimeAction::StepBack, None) => document.pause_and(Command::Step(-steps)),
            (TimeAction::Step | TimeAction::StepBack, Some(marks)) => {
                let (marks, steps) = match (action, marks) {
                    (TimeAction::Step, Marks::None) => (Marks::Deaths, 0),
                    (TimeAction::Step, Marks::Deaths) => (Marks::DeathsAndBirths, 0),
                    (TimeAction::Step, Marks::DeathsAndBirths) => (Marks::None, 1),
                    (_, Marks::DeathsAndBirths) => (Marks::Deaths, 0),
                    (_, Marks::None) if !is_first => (Marks::DeathsAndBirths, -1),
                    _ => (Marks::None, 0),
                };
                self.lesson = Some(marks);
                document.pause_and(Command::Step(steps));
            }
            (TimeAction::GoTo(generation), _) => {
                document.pause_and(document.player().way_to(generation, Looks::AFTER_A_JUMP))
            }
            (TimeAction::DragTo(generation), _) => {
                document.pause_and(document.player().way_to(generation, Looks::AFTER_A_DRAG))
            }
            (TimeAction::SetStepSize(generations), _) => self.step_size = generations,
            (TimeAction::Faster, _) => self.act(TimeAction::SetSpeed(speed.faster()), context),
            (TimeAction::Slower, _) => self.act(TimeAction::SetSpeed(speed.slower()), context),
            (TimeAction::SetSpeed(speed), _) => {
                document.set_speed(speed);
                view.stop_pacing();
            }
            (TimeAction::ToggleLesson, Some(_)) => self.lesson = None,
            (TimeAction::EndLesson, _) => {
                self.lesson = None;
                view.act(ViewAction::SetTheme(self.theme_before), document, output);
            }
            (TimeAction::ToggleLesson, None) => {
                self.theme_before = Some(view.theme())
                    .filter(|&it| it != LESSON_THEME)
                    .unwrap_or(self.theme_before);
                self.lesson = Some(Marks::None);
                document.set_paused(true);
                if document.is_touring() {
                    crate::view::take_controls(document.rig_mut());
                }
                view.act(ViewAction::SetTheme(LESSON_THEME), document, output);
                output.dismiss_passing();
            }
        }
    }
}
