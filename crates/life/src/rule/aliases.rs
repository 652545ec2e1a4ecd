//! Further names that people write in the headers of files. They are read, but not listed.

/// The spellings are those that MCell and LifeViewer give these names.
#[rustfmt::skip]
pub const ALIASES: &[(&str, &str)] = &[
    // Other names of the listed rules.
    ("Conway", "B3/S23"), ("Conway's Life", "B3/S23"), ("Conway's Game of Life", "B3/S23"),
    ("Game of Life", "B3/S23"), ("Move", "B368/S245"), ("Flakes", "B3/S012345678"),
    ("Hexagonal Life", "B2/S34H"), ("Vote 4/5", "B4678/S35678"),
    // Life with a birth or a survival more or less.
    ("DotLife", "B3/S023"), ("DrighLife", "B367/S23"), ("DryLife", "B37/S23"),
    ("EightLife", "B3/S238"), ("Grounded Life", "B35/S23"), ("HoneyLife", "B38/S238"),
    ("IronLife", "B36/S238"), ("LowDeath", "B368/S238"), ("LowLife", "B3/S13"),
    ("Pedestrian Life", "B38/S23"), ("Pseudo Life", "B357/S238"), ("Pulsar Life", "B3/S238"),
    ("SnowLife", "B3/S1237"), ("Flock", "B3/S12"), ("DryFlock", "B37/S12"),
    ("EightFlock", "B3/S128"), ("HighFlock", "B36/S12"), ("Pedestrian Flock", "B38/S12"),
    // Other rules of births and survivals.
    ("34 Life", "B34/S34"), ("Amoeba", "B357/S1358"), ("AntiLife", "B0123478/S01234678"),
    ("Assimilation", "B345/S4567"), ("Bacteria", "B34/S456"), ("Blinkers", "B345/S2"),
    ("Bugs", "B3567/S15678"), ("Castles", "B3678/S135678"), ("Coagulations", "B378/S235678"),
    ("Corrosion of Conformity", "B3/S124"), ("Dance", "B34/S35"),
    ("Electrified Maze", "B45/S12345"), ("Fredkin", "B1357/S02468"), ("Gems", "B3457/S4568"),
    ("Gems Minor", "B34578/S456"), ("Geology", "B3578/S24678"), ("Gnarl", "B1/S1"),
    ("H-trees", "B1/S012345678"), ("Holstein", "B35678/S4678"), ("Iceballs", "B25678/S5678"),
    ("Land Rush", "B36/S234578"), ("Live Free or Die", "B2/S0"), ("Long Life", "B345/S5"),
    ("Logarithmic replicator rule", "B36/S245"), ("Maze with Mice", "B37/S12345"),
    ("Mazectric", "B3/S1234"), ("Mazectric with Mice", "B37/S1234"), ("Persian Rug", "B234/S"),
    ("Plow World", "B378/S012345678"), ("Replicator 2", "B1357/S02468"), ("Serviettes", "B234/S"),
    ("Slow Blob", "B367/S125678"), ("Snakeskin", "B1/S134567"), ("Stains", "B3678/S235678"),
    ("Star Trek", "B3/S0248"), ("Virus", "B36/S235"), ("Vote", "B5678/S45678"),
    ("Walled Cities", "B45678/S2345"), ("Parity", "B13/S13V"), ("Fredkin2", "B13/S024V"),
    // With Hensel's letters.
    ("15Life", "B34r/S23-q4et"), ("Banks-I", "B3e4ejr5cinqy6-ei78/S012-e3-ajk4-akqw5-ajk6-e78"),
    ("GlideLife", "B34ek5ak/S2-c34z"), ("Goat Flock", "B2in3/S123a"), ("klife", "B34n/S23"),
    ("LeapLife", "B2n3/S23-q"), ("Omosso", "B2k3acijr4ijqy6i7c/S2aek3ijnqr4it5n"),
    ("PondLife", "B36i/S2-i35i"), ("Salad", "B2i34c/S2-i3"), ("SilverLife", "B367/S2-i34q"),
    ("Snowflakes", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"), ("tDryLife", "B37/S2-i34q"),
    ("tHighLife", "B36/S2-i34q"), ("Wild Seas", "B2c3-cekq4ikt5i8/S2-in3-acky4aijry5eiky6i"),
    // Generations.
    ("Banners", "2367/3457/5"), ("BelZhab", "23/23/8"), ("BelZhab Sediment", "145678/23/8"),
    ("Bombers", "345/24/25"), ("Brain 6", "6/246/3"), ("Burst", "0235678/3468/9"),
    ("BurstII", "235678/3468/9"), ("Caterpillars", "124567/378/4"), ("Chenille", "05678/24567/6"),
    ("Circuit Genesis", "2345/1234/8"), ("Cooties", "23/2/8"), ("Ebb & Flow", "012478/36/18"),
    ("Ebb & Flow II", "012468/37/18"), ("Faders", "2/2/25"), ("Fireballs", "346/2/4"),
    ("Flaming Starbows", "347/23/8"), ("Frogs", "12/34/3"), ("Frozen Spirals", "356/23/6"),
    ("Glisserati", "035678/245678/7"), ("Glissergy", "035678/245678/5"), ("Lines", "012345/458/3"),
    ("Living on the Edge", "345/3/6"), ("Meteor Guns", "01245678/3/8"), ("Nova", "45678/2478/25"),
    ("OrthoGo", "3/2/4"), ("Prairie on Fire", "345/34/6"), ("RainZha", "2/23/8"),
    ("Rake", "3467/2678/6"), ("SediMental", "45678/25678/4"), ("Snake", "03467/25/6"),
    ("SoftFreeze", "13458/38/6"), ("Spirals", "2/234/5"), ("Sticks", "3456/2/6"),
    ("Swirl", "23/34/8"), ("ThrillGrill", "1234/34/48"), ("Transers", "345/26/5"),
    ("TransersII", "0345/26/6"), ("Wanderers", "345/34678/5"), ("Worms", "3467/25/6"),
    ("Xtasy", "1456/2356/16"),
    // Larger than Life.
    ("Bosco's Rule", "Bosco"), ("Factorio", "R3,C2,S2,B3,N+"), ("Hash", "R2,C2,S4-6,B5-6,N#"),
    ("Majorly", "R7,C0,M1,S113..225,B113..225,NM"), ("Marine", "R2,C2,S4,6-9,B6-8,N@03ddef"),
    ("Mini Bugs", "R2,C0,M1,S7..10,B7..8,NM"), ("Soldier Bugs", "R7,C0,M1,S65..114,B65..95,NM"),
];
