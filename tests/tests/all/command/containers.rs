//! The command in namespaces of its own, as a container would give it.

use super::*;

const UNSHARE: &str = "unshare --map-root-user --mount --pid --fork --mount-proc";

/// Runs `solve` in a control group that has these files, and is the root of its tree.
fn in_group(files: &[(&str, &str)], words: &str) -> Ran {
    let desk = Desk::with(&[("hard", HARD_TILES), ("cgroup", "4:memory:/\n0::/\n")]);
    files.iter().for_each(|(name, text)| desk.write(format!("group/{name}"), text));
    let mounts = "mount --bind group /sys/fs/cgroup && mount --bind cgroup /proc/1/cgroup";
    finish(desk.shell(&format!("{UNSHARE} sh -c '{mounts} && exec \"$0\" {words}' \"$0\"")), "")
}

#[test]
#[cfg_attr(not(can_unshare), ignore = "it needs the right to make namespaces")]
fn the_page_cache_counts_as_free() {
    let group = |statistics| {
        [
            ("memory.max", "1073741824"),
            ("memory.current", "1073700000"),
            ("memory.stat", statistics),
        ]
    };
    // The search must need more than the program's own size can vary.
    let words = "-p tiles -i hard -s bfs --node-limit 500000";
    in_group(&group("anon 1000000\ninactive_file 0\nactive_file 1072700000\n"), words)
        .exits(3)
        .says("node limit");
    in_group(&group("anon 1073700000\ninactive_file 0\nactive_file 0\n"), words)
        .exits(3)
        .says("memory limit");
}

#[test]
#[cfg_attr(not(can_unshare), ignore = "it needs the right to make namespaces")]
fn a_search_stays_below_the_point_where_it_would_be_throttled() {
    let group = [("memory.max", "max"), ("memory.high", "33554432"), ("memory.current", "0")];
    in_group(&group, "-p tiles -i hard -s bfs --node-limit 9000000").exits(3).says("memory limit");
}

#[test]
#[cfg_attr(not(can_unshare), ignore = "it needs the right to make namespaces")]
fn a_limit_that_is_only_inherited_is_kept() {
    let group = [
        ("memory/memory.limit_in_bytes", "9223372036854771712"),
        ("memory/memory.usage_in_bytes", "0"),
        ("memory/memory.stat", "hierarchical_memory_limit 33554432"),
    ];
    in_group(&group, "-p tiles -i hard -s bfs --node-limit 9000000").exits(3).says("memory limit");
}

#[test]
#[cfg_attr(not(can_unshare), ignore = "it needs the right to make namespaces")]
fn stress_works_as_process_one() {
    let desk = Desk::with(&[("in", "1\n0\n"), ("script", "sleep 600 & echo NO")]);
    let script = format!("{UNSHARE} \"$0\" stress -p ring -i in --time-limit 60s -- sh script");
    for _ in 0..20 {
        finish(desk.shell(&script), "").exits(0).prints("1 passed");
    }
}
