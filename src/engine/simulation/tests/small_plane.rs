//! The small plane of the searches, against the tiles.

use super::*;
use crate::engine::SmallPlane;

#[test]
fn the_small_plane_has_the_cells_of_the_tiles_whether_or_not_a_soup_settles() {
    let rules = ["Life", "HighLife", "B3/S2-i34q", "B2/S34H", "B3/S12", "B34/S34"];
    let (mut settled, mut unsettled) = (0, 0);
    for (rule, simd) in
        rules.into_iter().flat_map(|rule| simd_levels().into_iter().map(move |simd| (rule, simd)))
    {
        let world =
            varied(&world(&rule.parse().unwrap(), &Topology::plane()), simd, Limits::default());
        // One plane serves every soup, so each must leave nothing behind for the next.
        let mut plane = SmallPlane::new(&world).unwrap();
        for (seed, side) in (0..12).zip([16, 5, 16, 70].into_iter().cycle()) {
            let soup =
                Soup::new("0.4".parse().unwrap(), seed).cells(side, side, &world.limits).unwrap();
            assert!(plane.load(&soup));
            let has_settled = plane.run(if rule == "B34/S34" { 100 } else { 1500 }, u64::MAX);
            *(if has_settled { &mut settled } else { &mut unsettled }) += 1;
            let after = |generations| {
                let simulator = Simulator {
                    world: world.clone(),
                    engine: Engine::Tiles,
                    budget: Default::default(),
                };
                simulator.future(soup.clone(), generations).unwrap().occupied
            };
            assert_eq!(plane.cells(), after(plane.generation()), "{rule} {seed}");
            if has_settled {
                let snapshot = plane.before_settling();
                assert_eq!(snapshot.cells(), after(snapshot.generation()), "{rule} {seed}");
            }
        }
    }
    assert!(settled >= 30 && unsettled >= 10, "{settled} and {unsettled}");
}
