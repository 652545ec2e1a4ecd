//! Splits a cluster into the objects that evolve the same apart as together.
//!
//! It begins with every island on its own, and joins two parts whenever they turn out to meet.

use std::collections::BTreeSet;

use super::{
    cluster::Cluster,
    kind::{Kind, Motion},
    law::Law,
};

/// Where three parts meet, any two may belong together. So many such guesses are followed at once.
const GUESSES: usize = 256;

/// How long the parts must keep apart.
#[derive(Clone, Copy)]
enum Span {
    Period(Motion),
    Generations(u32),
}

/// Each object's first phase is as it lies in the cluster. If the cluster as a whole does not repeat,
/// the objects are the parts that do, and that nothing disturbs for `horizon` generations.
pub fn objects_in(cluster: &Cluster, law: &Law, horizon: u32) -> Vec<Kind> {
    if let Some(motion) = Motion::of(cluster, law) {
        return split_periodic(cluster, law, motion);
    }
    let parts = finest_splits(cluster, law, Span::Generations(horizon)).swap_remove(0);
    let (mut objects, mut rest) = (Vec::new(), Vec::new());
    if parts.len() > 1 {
        for part in &parts {
            match Kind::of(part, law) {
                Some(object) => objects.push(object),
                None => rest.push(part),
            }
        }
    }
    // A spaceship and the spark that it has just let go never meet again, and repeat only together.
    if rest.len() > 1 && !objects.is_empty() {
        let rest = Cluster::union(rest);
        let motion = Motion::of(&rest, law);
        objects.extend(motion.into_iter().flat_map(|motion| split_periodic(&rest, law, motion)));
    }
    objects
}

fn split_periodic(cluster: &Cluster, law: &Law, motion: Motion) -> Vec<Kind> {
    let splits = finest_splits(cluster, law, Span::Period(motion)).into_iter();
    let objects =
        splits.map(|parts| Vec::from_iter(parts.iter().filter_map(|it| Kind::of(it, law))));
    // The choice among equals must not depend on which way the cluster faces.
    let codes = |objects: &Vec<Kind>| {
        let mut codes = Vec::from_iter(objects.iter().map(|object| object.apgcode.clone()));
        codes.sort();
        codes
    };
    objects.min_by_key(codes).unwrap_or_default()
}

/// The ways of splitting it into the most parts. There is one at least.
fn finest_splits(cluster: &Cluster, law: &Law, span: Span) -> Vec<Vec<Cluster>> {
    let guesses = if matches!(span, Span::Period(_)) { GUESSES } else { 1 };
    let mut splits = BTreeSet::from([cluster.islands(law)]);
    loop {
        let (mut sound, mut coarser) = (Vec::new(), BTreeSet::new());
        for parts in splits.into_iter().take(guesses) {
            let Some(meeting) = first_meeting(&parts, law, span) else {
                sound.push(parts);
                continue;
            };
            for (count, &later) in meeting.iter().enumerate() {
                coarser
                    .extend(meeting[..count].iter().map(|&earlier| joined(&parts, earlier, later)));
            }
        }
        if !sound.is_empty() {
            return sound;
        }
        splits = coarser;
    }
}

fn joined(parts: &[Cluster], earlier: usize, later: usize) -> Vec<Cluster> {
    let mut fewer = parts.to_vec();
    fewer[earlier] = Cluster::union([&parts[earlier], &parts[later]]);
    fewer.remove(later);
    fewer
}

/// The rising numbers of two or more parts that do not all belong to different objects.
fn first_meeting(parts: &[Cluster], law: &Law, span: Span) -> Option<Vec<usize>> {
    if parts.len() < 2 {
        return None;
    }
    let (Span::Generations(generations) | Span::Period(Motion { period: generations, .. })) = span;
    let (mut apart, mut together) = (parts.to_vec(), Cluster::union(parts));
    for _ in 0..generations {
        let reaches = Vec::from_iter(apart.iter().map(|part| part.with_neighbours(law)));
        if let Some(touching) = overlap(&reaches, &apart) {
            return Some(touching);
        }
        together = together.stepped(law);
        apart = apart.iter().map(|part| part.stepped(law)).collect();
        let difference = together.combined(&Cluster::union(&apart), |a, b| a ^ b);
        if !difference.is_empty() {
            let cell = Cluster::new(difference.first(), vec![1]);
            return Some((0..parts.len()).filter(|&part| cell.overlaps(&reaches[part])).collect());
        }
        if together.is_too_large() {
            return Some(vec![0, 1]);
        }
    }
    // One part may have turned into another, or made it anew as a spark.
    let Span::Period(Motion { shift, .. }) = span else { return None };
    overlap(&Vec::from_iter(apart.into_iter().map(|part| part.moved(-shift.x, -shift.y))), parts)
}

/// Two different numbers, one in each list, whose clusters overlap.
fn overlap(these: &[Cluster], those: &[Cluster]) -> Option<Vec<usize>> {
    let mut pairs = (0..these.len()).flat_map(|a| (0..those.len()).map(move |b| (a, b)));
    let (a, b) = pairs.find(|&(a, b)| a != b && these[a].overlaps(&those[b]))?;
    Some(vec![a.min(b), a.max(b)])
}
