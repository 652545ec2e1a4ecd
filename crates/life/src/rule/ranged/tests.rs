use super::*;

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

#[test]
fn every_spelling_gives_the_same_rule_and_what_is_written_reads_back() {
    let bosco = "R5,C0,M1,S34..58,B34..45,NM";
    for spelling in [
        bosco,
        "5,34,45,34,58",
        "R5,C2,S33-57,B34-45",
        "r5b34t45s34t58",
        "r5, c1, m0, s33-40,41..57, b34-45, nm",
        "Bosco's Rule",
    ] {
        assert_eq!((rule(spelling), rule(spelling).to_string()), (rule("Bosco"), bosco.into()));
    }
    for text in [
        "R2,C0,M1,S0..0,B3..3,NN",
        "R3,C256,S0,7-12,27,B,NM",
        "R2,C2,S2-4,B3,N@891891H",
        "R1,C2,S8-30,B16-27,NW0810080a850a081008",
        "R1,C4,S2-5,B3-4,NW1111011f1,012aL",
        "R214,C2,S70-125,B72-2000000000,NG",
    ] {
        assert_eq!(rule(text).to_string(), text);
    }
}

#[test]
fn a_bad_rule_is_told_its_part_and_the_limits() {
    for (text, cause) in [
        ("R501,C2,S1,B1", "range R must be from 1 to 500"),
        ("R0,C2,S1,B1", "range R"),
        ("R2,C257,S1,B1", "states C must be from 0 to 256"),
        ("R2,C2,M2,S1,B1", "flag M"),
        ("R2,C2,S1-26,B1", "survivals S must be from 0 to 25"),
        ("R2,C2,S1,B99999999999,NN", "births B must be from 0 to 13"),
        ("R2,C2,S9-3,B1", "must rise"),
        ("R2,C2,S1-,B1", "intervals such as"),
        ("R2,C2,S1", "births B are missing"),
        ("R2,C2,S1,S2,B1", "S is given twice"),
        ("R2,C2,S1,B1,é", "no part of it"),
        ("R2,C2,S1,B1,NQ", "must be one of M N C"),
        ("R2,C2,S1,B1,Né", "must be one of"),
        ("R2,C2,S1,B1,N@12", "needs 6 digits"),
        ("R1,C2,S1,B1,NW12", "needs 9 or 18 digits"),
        ("R1,C3,S1,B1,NW111111111,01", "each of the 3"),
        ("R215,C2,S1,B1,NG", "1 to 214"),
        ("5,34,45", "five numbers"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn a_rule_keeps_its_shares_when_its_range_changes() {
    let wider = rule("Bosco").ranged().unwrap().reshaped(10, Outline::Square).into_rule().unwrap();
    assert_eq!(wider, rule("R10,C2,S120-210,B123-166"));
}
