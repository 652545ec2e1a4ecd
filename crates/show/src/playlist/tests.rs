use super::*;

#[test]
fn half_of_the_built_in_scenes_are_massive_soups_of_life_and_no_two_share_a_name() {
    let entries = &Playlist::built_in().entries;
    let names = std::collections::HashSet::<_>::from_iter(entries.iter().map(|it| &it.name));
    assert!(names.len() == entries.len() && entries.len() >= 30);
    assert!(2 * entries.iter().filter(|it| it.is_massive()).count() >= entries.len());
}

#[test]
fn the_example_in_the_manual_is_a_playlist_and_a_name_alone_is_the_built_in_scene() {
    let example = include_str!("../../../../docs/playlists.md").split("```toml").nth(1).unwrap();
    let playlist = Playlist::parse(example.split("```").next().unwrap()).unwrap();
    let (own, built_in) = (&playlist.entries[0], Playlist::built_in().find("Galaxy").unwrap());
    assert_eq!(
        (&own.caption, own.shots.len(), own.seconds),
        (&built_in.caption, built_in.shots.len(), Some(120.0))
    );
    assert!(
        !playlist.shuffles
            && playlist.entries.iter().all(|it| it.start.is_given() && !it.shots.is_empty())
    );
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (line, cause) in [
        ("world.rules = ['B9']", "line 4: "),
        ("world.rules = 'B0/S1'", "line 4: B0/S1 makes the whole screen flash"),
        ("world.rules = 'R100,C2,S1-2,B3'", "line 4: a scene's rule has a range of at most 16"),
        ("world.patterns = ['/etc/hostname']", "line 4: there is no pattern called"),
        ("world.patterns = ['o9999bo!']", "line 4: a pattern needs some cells, and at most 6000"),
        ("world.lead_in = 1000000000", "line 4: give a whole number from 0 to 20000"),
        ("world.counts = [100000]", "line 4: give a whole number from 1 to 12"),
        ("world.weather = 'snow'", "line 4: 'snow' is none of auto, storms"),
        ("seconds = nan", "line 4: give a number from 3 to 86400"),
        ("themes = ['mine.toml']", "line 4: 'mine.toml' is none of trails"),
        (
            "shots = [\n{ move = 'dive' },\n{ move = 'dive', seconds = -1 }]",
            "line 6: give a number from 0.001",
        ),
        ("shots = [{ move = 'jump' }]", "line 4: unknown variant `jump`"),
        ("hunt = true", "line 4: unknown field `hunt`"),
        ("\"\\u001b[2J\" = 1", "line 4: unknown field `[2J`"),
        ("world = { patterns = 'acorn', weather = true }", "line 2: in the scene 'mine', weather"),
        (
            r#"world.patterns = "x=2,y=1,rule=/2/3\nAB!""#,
            "line 2: in the scene 'mine', a pattern has states",
        ),
        ("", "line 2: there is no scene called 'mine'"),
    ] {
        let error =
            Playlist::parse(&format!("# é\n[[scene]]\nname = 'mine'\n{line}")).err().unwrap();
        assert!(error.starts_with(cause), "{line}: {error}");
    }
    assert!(Playlist::parse("").err().unwrap().contains("no [[scene]]"));
}

#[test]
fn a_field_replaces_the_built_in_one_even_with_the_usual_value() {
    let ending = |field| {
        Playlist::parse(&format!("[[scene]]\nname = 'galaxy'\n{field}")).unwrap().entries[0].ending
    };
    assert!(ending("") == Some(Ending::Time) && ending("ending = 'quiet'") == Some(Ending::Quiet));
}

#[test]
fn scenes_are_chosen_by_name_in_their_order() {
    let chosen = Playlist::chosen(None, &["guns, Dive".into(), "guns".into()]).unwrap();
    assert_eq!(
        Vec::from_iter(chosen.entries.iter().map(|it| &it.name[..])),
        ["guns", "dive", "guns"]
    );
    let error = Playlist::chosen(None, &["galaxi".into()]).err().unwrap();
    assert!(error.to_string().contains("did you mean galaxy?"));
}
