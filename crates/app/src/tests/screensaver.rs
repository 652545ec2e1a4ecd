//! The screensaver's settings window, and one show across two monitors.

use lifesoup_life::Rect;

use super::*;
use crate::configure::Configure;

#[test]
fn the_preview_follows_the_settings_and_saving_changes_only_their_lines() {
    let folder = tempfile::tempdir().unwrap();
    let (file, text) =
        (folder.path().join("screensaver.toml"), "# mine\nCaption = false\nspeed = 7.5\nwrong\n");
    std::fs::write(&file, text).unwrap();
    let settings = Choices::read(&file).0.over(Settings::default());
    let mut driver = Driver::sized(SCREEN, Configure::SIZE, |canvas| {
        Configure::new(canvas, file.clone(), settings, None)
    });
    driver.until("a preview", Driver::shows_something);
    driver.click("More > Name each scene");
    driver.await_words("Life: a galaxy");
    driver.operate("Brightness", accesskit::Action::Decrement, None);
    driver.click("Themes > Trails > Scenes > Galaxy > Dive > More");
    driver.await_words("down to its cells");
    let type_folder = |driver: &mut Driver, path: &std::path::Path| {
        let value = accesskit::ActionData::Value(path.to_string_lossy().into());
        driver.operate("Folder", accesskit::Action::SetValue, Some(value));
    };
    type_folder(&mut driver, folder.path());
    driver.click("Save");
    driver.await_words("Not saved");
    std::fs::write(folder.path().join("glider.rle"), "bo$2bo$3o!").unwrap();
    assert_eq!(std::fs::read_to_string(&file).unwrap(), text);
    driver.click("Save");
    assert_eq!(driver.mode.take_requests(), [Request::Quit]);
    let saved = format!(
        "# mine\nspeed = 7.5\nwrong\ntheme = \"trails\"\nscene = [\"galaxy\", \"dive\"]\npatterns = {:?}\nbrightness = 0.85\ncaption = true\n",
        folder.path()
    );
    assert_eq!(std::fs::read_to_string(&file).unwrap(), saved);
}

#[test]
fn monitors_that_are_spanned_show_parts_of_one_picture() {
    let settings = Settings { span: true, cell_size: Some(2.0), ..Settings::default() };
    let mut screens = Screens::new(settings, Default::default(), 4, Default::default());
    let mut second = None;
    let mut driver = Driver::new(|canvas| {
        second = Some(screens.add(canvas).unwrap());
        screens.add(canvas).unwrap()
    });
    // They overlap by half, so that there is something to compare.
    let [left, right] = [0, 80].map(|x| Rect { x, y: 0, width: 160, height: 120 });
    let (desktop, mut second) = (left.union(right), second.unwrap());
    driver.mode.input(Input::Covering { monitor: left, desktop });
    second.input(Input::Covering { monitor: right, desktop });
    driver
        .until("a picture", |driver| driver.picture.pixels().unwrap().iter().any(|it| it[0] > 150));

    let (picture, mut encoder) = (Picture::new(&driver.gpu, SCREEN).unwrap(), driver.gpu.encoder());
    let (target, budget) = (&picture.view, Budget::FIXED);
    second
        .record(Frame { encoder: &mut encoder, target, size: SCREEN, seconds: 0.05, budget })
        .unwrap();
    driver.gpu.submit(encoder).unwrap();
    let [left, right] = [&driver.picture, &picture].map(|it| it.pixels().unwrap());
    assert!(
        left != right && left.chunks(160).zip(right.chunks(160)).all(|(a, b)| a[80..] == b[..80])
    );
}
