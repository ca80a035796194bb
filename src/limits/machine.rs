//! What this machine allows a process.

use std::num::NonZero;
use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, System};

/// The address space that glibc reserves for each new thread that allocates.
const ARENA: u64 = 64 << 20;

/// One for each core, unless their arenas would take more than an eighth of the address space.
pub(super) static THREADS: LazyLock<usize> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let [address_space, _] = process_limits();
    (address_space / (8 * ARENA)).clamp(1, cores as u64) as usize
});

/// The least of RAM and every limit on this process's memory.
pub(super) static MEMORY: LazyLock<u64> = LazyLock::new(|| {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let ram = Some(system.total_memory()).filter(|&ram| ram > 0);
    let [address_space, data] = process_limits();
    // A program is likely to have a thread of its own, such as one that waits for signals.
    let limits = [address_space - ARENA.min(address_space / 2), data].into_iter().chain(ram);
    #[cfg(target_os = "linux")]
    let limits = limits.chain(cgroups::limits());
    limits.min().unwrap_or(u64::MAX)
});

/// `ulimit -v` and `ulimit -d`, in bytes.
fn process_limits() -> [u64; 2] {
    #[cfg(unix)]
    return [rlimit::Resource::AS, rlimit::Resource::DATA]
        .map(|limit| limit.get_soft().unwrap_or(u64::MAX));
    #[cfg(not(unix))]
    [u64::MAX; 2]
}

/// sysinfo sees neither `memory.high` nor a limit below the root, which is where Slurm sets one.
#[cfg(target_os = "linux")]
mod cgroups {
    use std::path::Path;

    use procfs::process::Process;

    pub fn limits() -> Vec<u64> {
        let groups = Process::myself().and_then(|process| process.cgroups());
        let of_group = |group: procfs::ProcessCGroup| match group.hierarchy {
            0 => along(Path::new("/sys/fs/cgroup"), &group.pathname),
            _ if group.controllers.contains(&"memory".into()) => {
                along(Path::new("/sys/fs/cgroup/memory"), &group.pathname)
            }
            _ => Vec::new(),
        };
        groups.into_iter().flatten().flat_map(of_group).collect()
    }

    /// The limits of a group and of its ancestors, in either version of cgroups.
    fn along(mount: &Path, group: &str) -> Vec<u64> {
        let files = Path::new(group.trim_start_matches('/')).ancestors().flat_map(|group| {
            ["memory.max", "memory.high", "memory.limit_in_bytes"]
                .map(|file| mount.join(group).join(file))
        });
        files.filter_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok()).collect()
    }

    #[test]
    fn a_soft_limit_on_an_ancestor_counts() {
        let mount = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(mount.path().join("job/task")).unwrap();
        for (file, text) in [("job/task/memory.max", "max\n"), ("job/memory.high", "4096\n")] {
            std::fs::write(mount.path().join(file), text).unwrap();
        }
        assert_eq!(along(mount.path(), "/job/task"), [4096]);
    }
}
