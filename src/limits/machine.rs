//! What this machine allows a process.

use std::num::NonZero;
use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, System};

pub(super) static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));

/// The least of RAM and every limit on this process's memory.
pub(super) static MEMORY: LazyLock<u64> = LazyLock::new(|| {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let limits = [system.total_memory()].into_iter().filter(|&ram| ram > 0);
    #[cfg(unix)]
    let limits = limits.chain(
        [rlimit::Resource::AS, rlimit::Resource::DATA].iter().flat_map(|limit| limit.get_soft()),
    );
    #[cfg(target_os = "linux")]
    let limits = limits.chain(cgroups::limits());
    limits.min().unwrap_or(u64::MAX)
});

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
