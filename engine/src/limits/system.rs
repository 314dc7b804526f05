//! What Linux says about memory. Elsewhere its files are missing, and the answer is `None`.

use std::fs::read_to_string;
use std::path::Path;

/// The memory that this process occupies.
pub(super) fn resident_bytes() -> Option<u64> {
    Some(field(&read_to_string("/proc/self/status").ok()?, "VmRSS:")? << 10)
}

/// The memory that this process could still take: the least that the machine, its control groups
/// and `ulimit` allow.
pub(super) fn free_bytes() -> Option<u64> {
    let machine = field(&read_to_string("/proc/meminfo").ok()?, "MemAvailable:")? << 10;
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = read_to_string("/proc/self/limits").unwrap_or_default();
    // Thread stacks and the allocator's arenas take address space that they never touch.
    let address_space = ["Max address space", "Max data size"]
        .into_iter()
        .filter_map(|name| Some(field(&limits, name)? / 2));
    let container = free_in_groups(&groups, Path::new("/sys/fs/cgroup"));
    address_space.chain(container).chain([machine]).min()
}

/// The least room in the control groups listed in `groups`, of either version, or their parents.
fn free_in_groups(groups: &str, mount: &Path) -> Option<u64> {
    let free_in = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let (root, [limit, usage, cache]) = match controllers {
            "" => (mount.to_owned(), ["memory.max", "memory.current", "inactive_file "]),
            _ if controllers.split(',').any(|name| name == "memory") => (
                mount.join("memory"),
                ["memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file "],
            ),
            _ => return None,
        };
        let room = |group: &Path| {
            let read = |file: &str, key: &str| {
                field(&read_to_string(root.join(group).join(file)).ok()?, key)
            };
            let limit = read(limit, "")?;
            let used = read(usage, "")?.saturating_sub(read("memory.stat", cache).unwrap_or(0));
            Some(limit.saturating_sub(used))
        };
        Path::new(path.trim_start_matches('/')).ancestors().filter_map(room).min()
    };
    groups.lines().filter_map(free_in).min()
}

/// The number after `key` on the first line that starts with it.
fn field(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_control_group_counts_in_either_version() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("a/memory.max", "1000"),
            ("a/memory.current", "400"),
            ("a/memory.stat", "anon 300\ninactive_file 100"),
            ("a/b/memory.max", "max"),
            ("a/b/memory.current", "50"),
            ("memory/memory.limit_in_bytes", "500"),
            ("memory/memory.usage_in_bytes", "20"),
        ] {
            let path = mount.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        assert_eq!(free_in_groups("0::/a/b", mount.path()), Some(700));
        assert_eq!(free_in_groups("4:memory:/docker/x\n1:cpu:/", mount.path()), Some(480));
        assert_eq!(free_in_groups("0::/", mount.path()), None);
    }
}
