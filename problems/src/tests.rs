//! Every built-in problem passes the conformance kit.

use crate::*;
use gamesearch::testing::check;

macro_rules! conforms {
    ($($name:ident: $problem:ty, $inputs:expr;)*) => {
        $(#[test]
        fn $name() {
            check::<$problem>(&$inputs).unwrap();
        })*
    };
}

conforms! {
    marine_conforms: marine::Fight, ["Z1000 11000 00M00 00011 0001z 1 17"];
    kid_conforms: kid::Closed, ["1 3 4 30 JJJJ JSEJ JJJJ", "1 1 4 9 JSEJ"];
    heroes_conforms: heroes::Battle, [];
    stones_conforms: stones::Piles, ["2 5 2 2 2 1 1 6 1 1 1 1 1 2"];
    ring_conforms: ring::Ring, ["6 2 3 1 0 2 2", "1 0", "2 3 0"];
    small_tiles_conform: tiles::Board<tiles::Nibbles>, ["3 2 1 2 3 4 5 0 goal 3 0 2 1 5 4", "3 1 1 0 2", "1 1 0"];
    large_tiles_conform: tiles::Board<tiles::Bytes>, [];
    rush_hour_conforms: rush_hour::Traffic, [];
    connect_four_conforms: connect_four::Position, [];
    small_cram_conforms: cram::Board<u64>, ["2 7", "3 4", "5 5 #.#.# ..... #.#.# ..... ##.##"];
    large_cram_conforms: cram::Board<u128>, ["1 12", "1 70 ........######################################################........", "2 40 .....###############################.... ...#################################....", "3 17 ...###########... ...###########.#. #..############..", "5 9 #######.. #######.. ......... .######.# ..#######"];
    heaps_conform: heaps::Heaps, ["4.3 7", "0.137 11"];
    graph_conforms: graph::Token, [];
}
