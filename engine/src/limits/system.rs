//! What Linux says about memory. Elsewhere its files are missing, and the answer is `None`.

use std::fs::read_to_string;
use std::path::Path;

/// Of the program's code and other mapped files, no more than this counts. The kernel can drop those
/// pages, and an unoptimised program's would fill a small limit by themselves.
const MOST_MAPPED: u64 = 8 << 20;

/// The memory that this process occupies.
pub(super) fn resident_bytes() -> Option<u64> {
    resident_in(&read_to_string("/proc/self/status").ok()?)
}

fn resident_in(status: &str) -> Option<u64> {
    let mapped = field(status, "RssFile:").unwrap_or(0) << 10;
    Some((field(status, "VmRSS:")? << 10).saturating_sub(mapped.saturating_sub(MOST_MAPPED)))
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

/// The most memory that this process has occupied so far.
pub(crate) fn peak_resident_bytes() -> Option<u64> {
    Some(field(&read_to_string("/proc/self/status").ok()?, "VmHWM:")? << 10)
}

/// The names of a control group's files, in one version of the interface.
struct GroupFiles {
    folder: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// The lines of `memory.stat` that count memory which the kernel reclaims before it refuses any.
    reclaimable: &'static [&'static str],
}

const VERSION_1: GroupFiles = GroupFiles {
    folder: "memory",
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    reclaimable: &["total_inactive_file ", "total_active_file "],
};

/// Above `memory.high` a process is not killed, but throttled so hard that no search would end.
const VERSION_2: GroupFiles = GroupFiles {
    folder: "",
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    reclaimable: &["inactive_file ", "active_file ", "slab_reclaimable "],
};

impl GroupFiles {
    /// The room in the group at `folder`, if it has a limit.
    fn room_in(&self, folder: &Path) -> Option<u64> {
        let read = |file: &str| read_to_string(folder.join(file)).ok();
        let statistics = read("memory.stat").unwrap_or_default();
        // In version 1, this line is all that a container sees of the limits of the groups above it.
        let inherited = field(&statistics, "hierarchical_memory_limit ");
        let own = self.limits.iter().filter_map(|file| field(&read(file)?, ""));
        let limit = own.chain(inherited).min()?;
        let reclaimable = self.reclaimable.iter().filter_map(|key| field(&statistics, key)).sum();
        let used = field(&read(self.usage)?, "")?.saturating_sub(reclaimable);
        Some(limit.saturating_sub(used))
    }
}

/// The least room in the control groups listed in `groups`, of either version, or their parents.
fn free_in_groups(groups: &str, mount: &Path) -> Option<u64> {
    let free_in = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let files = match controllers {
            "" => VERSION_2,
            _ if controllers.split(',').any(|name| name == "memory") => VERSION_1,
            _ => return None,
        };
        let groups = Path::new(path.trim_start_matches('/')).ancestors();
        groups.filter_map(|group| files.room_in(&mount.join(files.folder).join(group))).min()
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
    fn a_large_program_counts_as_a_small_one() {
        assert_eq!(resident_in("VmRSS:\t 9216 kB\nRssFile:\t 5120 kB\n"), Some(9 << 20));
        assert_eq!(resident_in("VmRSS:\t 44032 kB\nRssFile:\t 40960 kB\n"), Some(11 << 20));
    }

    #[test]
    fn the_tightest_control_group_counts_in_either_version() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("a/memory.max", "1000"),
            ("a/memory.current", "400"),
            ("a/memory.stat", "anon 300\ninactive_file 30\nactive_file 60\nslab_reclaimable 10"),
            ("a/b/memory.max", "max"),
            ("a/b/memory.current", "50"),
            ("a/c/memory.max", "max"),
            ("a/c/memory.high", "200"),
            ("a/c/memory.current", "50"),
            ("memory/memory.stat", "active_file 1\ntotal_active_file 5"),
            ("memory/pod/memory.stat", "hierarchical_memory_limit 90"),
            ("memory/pod/memory.limit_in_bytes", "9223372036854771712"),
            ("memory/pod/memory.usage_in_bytes", "20"),
            ("memory/memory.limit_in_bytes", "500"),
            ("memory/memory.usage_in_bytes", "20"),
        ] {
            let path = mount.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        assert_eq!(free_in_groups("0::/a/b", mount.path()), Some(700));
        assert_eq!(free_in_groups("4:memory:/docker/x\n1:cpu:/", mount.path()), Some(485));
        assert_eq!(free_in_groups("4:memory:/pod", mount.path()), Some(70));
        assert_eq!(free_in_groups("0::/a/c", mount.path()), Some(150));
        assert_eq!(free_in_groups("0::/", mount.path()), None);
    }
}
