//! The lists of system calls and `ioctl` requests that a confined process may make.

use linux_raw_sys::general::*;
use linux_raw_sys::ioctl::*;

/// Later numbers answer as on a kernel that lacks them, so that programs fall back to calls that we can judge.
pub const NEWEST_KNOWN: u32 = __NR_file_setattr;

/// They read, or they act on the caller alone or on descriptors that it was allowed to open.
#[rustfmt::skip]
pub const HARMLESS: &[u32] = &[
    // Descriptors.
    __NR_read, __NR_readv, __NR_pread64, __NR_preadv, __NR_preadv2, __NR_write, __NR_writev, __NR_pwrite64,
    __NR_pwritev, __NR_pwritev2, __NR_lseek, __NR_close, __NR_close_range, __NR_dup, __NR_dup3, __NR_pipe2,
    __NR_sendfile, __NR_splice, __NR_tee, __NR_vmsplice, __NR_copy_file_range, __NR_ftruncate, __NR_fallocate,
    __NR_flock, __NR_fsync, __NR_fdatasync, __NR_sync, __NR_syncfs, __NR_sync_file_range, __NR_fadvise64,
    __NR_readahead, __NR_memfd_create, __NR_io_setup, __NR_io_destroy, __NR_io_submit, __NR_io_cancel,
    __NR_io_getevents, __NR_io_pgetevents,
    // Looking at files.
    __NR_fstat, __NR_newfstatat, __NR_statx, __NR_statfs, __NR_fstatfs, __NR_getdents64,
    __NR_faccessat, __NR_faccessat2, __NR_getcwd, __NR_chdir, __NR_fchdir, __NR_umask, __NR_getxattr, __NR_lgetxattr,
    __NR_fgetxattr, __NR_getxattrat, __NR_listxattr, __NR_llistxattr, __NR_flistxattr, __NR_listxattrat,
    __NR_file_getattr, __NR_name_to_handle_at, __NR_statmount, __NR_listmount, __NR_cachestat, __NR_inotify_init1,
    __NR_inotify_add_watch, __NR_inotify_rm_watch,
    // Memory.
    __NR_brk, __NR_mmap, __NR_munmap, __NR_mremap, __NR_mprotect, __NR_msync, __NR_mincore, __NR_madvise, __NR_mlock,
    __NR_mlock2, __NR_munlock, __NR_mlockall, __NR_munlockall, __NR_mbind, __NR_get_mempolicy, __NR_set_mempolicy,
    __NR_membarrier, __NR_pkey_alloc, __NR_pkey_free, __NR_pkey_mprotect, __NR_map_shadow_stack, __NR_mseal,
    // The process itself.
    __NR_execve, __NR_execveat, __NR_exit, __NR_exit_group, __NR_wait4, __NR_waitid, __NR_pidfd_open, __NR_getpid,
    __NR_getppid, __NR_gettid, __NR_getpgid, __NR_setpgid, __NR_getsid, __NR_setsid, __NR_set_tid_address,
    __NR_set_robust_list, __NR_rseq, __NR_prctl, __NR_personality, __NR_getrlimit, __NR_setrlimit, __NR_getrusage,
    __NR_times, __NR_getpriority, __NR_ioprio_get, __NR_sched_yield, __NR_sched_getparam, __NR_sched_getscheduler,
    __NR_sched_getattr, __NR_sched_getaffinity, __NR_sched_get_priority_max, __NR_sched_get_priority_min,
    __NR_sched_rr_get_interval, __NR_landlock_create_ruleset, __NR_landlock_add_rule, __NR_landlock_restrict_self,
    // Identity. Without the capabilities, these can only give rights up.
    __NR_getuid, __NR_geteuid, __NR_getresuid, __NR_getgid, __NR_getegid, __NR_getresgid, __NR_getgroups, __NR_setuid,
    __NR_setreuid, __NR_setresuid, __NR_setfsuid, __NR_setgid, __NR_setregid, __NR_setresgid, __NR_setfsgid,
    __NR_capget, __NR_capset, __NR_lsm_get_self_attr, __NR_lsm_list_modules,
    // Waiting, timers and receiving signals.
    __NR_futex, __NR_futex_waitv, __NR_futex_wait, __NR_futex_wake, __NR_futex_requeue, __NR_ppoll, __NR_pselect6,
    __NR_epoll_create1, __NR_epoll_ctl, __NR_epoll_pwait, __NR_epoll_pwait2, __NR_eventfd2, __NR_signalfd4,
    __NR_nanosleep, __NR_clock_nanosleep, __NR_getitimer, __NR_setitimer, __NR_timer_create, __NR_timer_settime,
    __NR_timer_gettime, __NR_timer_getoverrun, __NR_timer_delete, __NR_timerfd_create, __NR_timerfd_settime,
    __NR_timerfd_gettime, __NR_rt_sigaction, __NR_rt_sigprocmask, __NR_rt_sigreturn, __NR_rt_sigpending,
    __NR_rt_sigtimedwait, __NR_rt_sigsuspend, __NR_sigaltstack, __NR_restart_syscall,
    // Facts about the system.
    __NR_uname, __NR_sysinfo, __NR_getcpu, __NR_getrandom, __NR_gettimeofday, __NR_clock_gettime, __NR_clock_getres,
    // The client's side of a socket.
    __NR_bind, __NR_getsockname, __NR_getpeername, __NR_getsockopt, __NR_setsockopt, __NR_sendto, __NR_sendmsg,
    __NR_sendmmsg, __NR_recvfrom, __NR_recvmsg, __NR_recvmmsg, __NR_shutdown,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
pub const HARMLESS_LEGACY: &[u32] = &[
    __NR_stat, __NR_lstat, __NR_access, __NR_getdents, __NR_pipe, __NR_dup2, __NR_poll, __NR_select,
    __NR_pause, __NR_alarm, __NR_fork, __NR_vfork, __NR_getpgrp, __NR_arch_prctl, __NR_time, __NR_epoll_create,
    __NR_epoll_wait, __NR_inotify_init, __NR_signalfd, __NR_eventfd,
];
#[cfg(target_arch = "aarch64")]
pub const HARMLESS_LEGACY: &[u32] = &[];

/// A filter cannot see what these are asked to do. Programs fall back when they are missing.
pub const OPAQUE: &[u32] =
    &[__NR_clone3, __NR_openat2, __NR_io_uring_setup, __NR_io_uring_enter, __NR_io_uring_register];

/// Their first argument is a process, or zero for the caller.
pub const SCHEDULING: &[u32] =
    &[__NR_sched_setparam, __NR_sched_setscheduler, __NR_sched_setattr, __NR_sched_setaffinity];

/// Their first argument is the one process or thread that gets the signal.
pub const DIRECTED_SIGNALS: &[u32] = &[__NR_tkill, __NR_tgkill, __NR_rt_sigqueueinfo, __NR_rt_tgsigqueueinfo];

#[rustfmt::skip]
pub const HARMLESS_REQUESTS: &[u32] = &[
    // Terminal modes and job control, for pagers and shells.
    TCGETS, TCSETS, TCSETSW, TCSETSF, TCGETS2, TCSETS2, TCSETSW2, TCSETSF2, TCSBRK, TCXONC, TCFLSH, TIOCGWINSZ,
    TIOCGPGRP, TIOCSPGRP, TIOCGSID, TIOCSCTTY, TIOCOUTQ,
    FIONREAD, FIONBIO, FIOCLEX, FIONCLEX,
    // Facts about files and disks.
    FIGETBSZ, FS_IOC_GETFLAGS, FS_IOC_GETVERSION, FS_IOC_FSGETXATTR, FS_IOC_FIEMAP, BLKGETSIZE, BLKGETSIZE64, BLKSSZGET,
    // Facts about network interfaces.
    SIOCGIFNAME, SIOCGIFCONF, SIOCGIFFLAGS, SIOCGIFADDR, SIOCGIFDSTADDR, SIOCGIFBRDADDR, SIOCGIFNETMASK, SIOCGIFMETRIC,
    SIOCGIFMTU, SIOCGIFHWADDR, SIOCGIFINDEX, SIOCGIFTXQLEN, SIOCGIFMAP,
];

/// Refused aloud. Any other request looks unsupported, which is what a program that merely probes expects.
pub const CHANGING_REQUESTS: &[u32] = &[TIOCSTI, TIOCLINUX, TIOCSWINSZ, FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR];

#[derive(Clone, Copy)]
pub enum Effect {
    /// With the position of the flags.
    Opens(usize),
    Writes,
    Creates,
    Removes,
    Replaces,
}

/// A call that Landlock judges, with the positions of its arguments.
pub struct PathCall {
    pub number: u32,
    pub effect: Effect,
    pub folder: Option<usize>,
    pub path: usize,
}

const fn at(number: u32, effect: Effect, folder: usize) -> PathCall {
    PathCall { number, effect, folder: Some(folder), path: folder + 1 }
}

const fn plain(number: u32, effect: Effect, path: usize) -> PathCall {
    PathCall { number, effect, folder: None, path }
}

/// The position of the path in a call that reads a link. The buffer and its size follow it.
#[cfg(target_arch = "x86_64")]
pub const LINK_READS: &[(u32, usize)] = &[(__NR_readlinkat, 1), (__NR_readlink, 0)];
#[cfg(target_arch = "aarch64")]
pub const LINK_READS: &[(u32, usize)] = &[(__NR_readlinkat, 1)];

/// The other path of the calls that take two. Moving or linking a file into the private folder is refused too.
pub fn source_paths() -> impl Iterator<Item = PathCall> {
    let common = [__NR_renameat, __NR_renameat2, __NR_linkat].map(|call| at(call, Effect::Removes, 0));
    #[cfg(target_arch = "x86_64")]
    let legacy = [__NR_rename, __NR_link].map(|call| plain(call, Effect::Removes, 0));
    #[cfg(target_arch = "aarch64")]
    let legacy: [PathCall; 0] = [];
    common.into_iter().chain(legacy)
}

pub fn path_calls() -> impl Iterator<Item = PathCall> {
    use Effect::*;
    let common = [
        at(__NR_openat, Opens(2), 0),
        plain(__NR_truncate, Writes, 0),
        at(__NR_mkdirat, Creates, 0),
        at(__NR_mknodat, Creates, 0),
        at(__NR_symlinkat, Creates, 1),
        at(__NR_linkat, Creates, 2),
        at(__NR_unlinkat, Removes, 0),
        at(__NR_renameat, Replaces, 2),
        at(__NR_renameat2, Replaces, 2),
    ];
    #[cfg(target_arch = "x86_64")]
    let legacy = [
        plain(__NR_open, Opens(1), 0),
        plain(__NR_creat, Replaces, 0),
        plain(__NR_mkdir, Creates, 0),
        plain(__NR_mknod, Creates, 0),
        plain(__NR_symlink, Creates, 1),
        plain(__NR_link, Creates, 1),
        plain(__NR_unlink, Removes, 0),
        plain(__NR_rmdir, Removes, 0),
        plain(__NR_rename, Replaces, 1),
    ];
    #[cfg(target_arch = "aarch64")]
    let legacy: [PathCall; 0] = [];
    common.into_iter().chain(legacy)
}
