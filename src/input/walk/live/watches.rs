//! Asks Linux's inotify which paths have changed.
//!
//! Each file has a watch of its own. A watch on its folder would not tell of a write through a hard link in another
//! folder, nor that such a link was made.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

/// The file systems that only this kernel changes, by the numbers that `statfs` gives for them. Another machine may
/// change NFS, SMB, 9p or FUSE, and no event tells of that.
const LOCAL_FILE_SYSTEMS: [u32; 8] = [
    0x0000_EF53, // ext2, ext3 and ext4
    0x5846_5342, // XFS
    0x9123_683E, // Btrfs
    0xF2F5_2010, // F2FS
    0xCA45_1A4E, // bcachefs
    0x2FC1_2FC1, // ZFS
    0x0102_1994, // tmpfs
    0x794C_7630, // overlayfs
];

/// All of a user's programs share one limit on watches. No more than one in this many is taken, so that an editor or a
/// build tool does not run out of them.
const SHARE_OF_WATCHES: usize = 4;

/// What a folder is watched for: its own moves and permissions, and the names in it with theirs. Writes are left out,
/// so that an ignored log does not fill the queue.
const FOLDER_EVENTS: WatchFlags = WatchFlags::CREATE
    .union(WatchFlags::DELETE)
    .union(WatchFlags::MOVE)
    .union(WatchFlags::ATTRIB)
    .union(WatchFlags::MOVE_SELF)
    .union(WatchFlags::ONLYDIR);

/// A write through a memory map gives no event until the file is closed.
const FILE_EVENTS: WatchFlags =
    WatchFlags::MODIFY.union(WatchFlags::CLOSE_WRITE).union(WatchFlags::ATTRIB).union(WatchFlags::MOVE_SELF);

/// No more are read for one request, or programs that never stop writing could keep it waiting. It is twice what the
/// kernel's queue usually holds.
const MOST_EVENTS: usize = 32 * 1024;

/// The kernel's number for a watch, which is on an inode.
type Descriptor = i32;

pub(super) struct Watches {
    inotify: OwnedFd,
    /// Polling this says whether anything was mounted or unmounted, which inotify does not.
    mount_table: File,
    most_watches: usize,
    /// An inode has several paths if it has hard links. It keeps those that it was moved from, which does no harm.
    paths: Mutex<FxHashMap<Descriptor, Vec<PathBuf>>>,
    /// The watches from before [`Watches::start_anew`].
    earlier: Vec<Descriptor>,
    are_trusted: AtomicBool,
}

impl Watches {
    /// It gives nothing if the system has no more instances of inotify to give.
    pub fn new() -> Option<Self> {
        let limit: usize = fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").ok()?.trim().parse().ok()?;
        Some(Self {
            inotify: inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).ok()?,
            mount_table: File::open("/proc/self/mountinfo").ok()?,
            most_watches: limit / SHARE_OF_WATCHES,
            paths: Mutex::default(),
            earlier: Vec::new(),
            are_trusted: AtomicBool::new(true),
        })
    }

    /// Whether every change will be told of, to each path that was given a watch without an error.
    pub fn are_trusted(&self) -> bool {
        self.are_trusted.load(Ordering::Relaxed)
    }

    pub fn watch_folder(&self, folder: &Path) -> io::Result<()> {
        self.watch(folder, FOLDER_EVENTS)
    }

    pub fn watch_file(&self, file: &Path) -> io::Result<()> {
        self.watch(file, FILE_EVENTS)
    }

    /// Whether the folder that has this path now is one that was watched under it.
    pub fn is_watched(&self, folder: &Path) -> bool {
        let Ok(descriptor) = self.add_watch(folder, FOLDER_EVENTS) else { return false };
        self.paths().get(&descriptor).is_some_and(|paths| paths.iter().any(|path| path == folder))
    }

    /// The paths that have changed since the last time. It gives nothing if that is not known.
    pub fn take_changes(&mut self) -> Option<BTreeSet<PathBuf>> {
        let mut is_complete = !self.have_mounts_changed();
        let mut changed = BTreeSet::new();
        let mut paths = self.paths();
        let mut buffer = [MaybeUninit::uninit(); 16 * 1024];
        let mut events = inotify::Reader::new(&self.inotify, &mut buffer);
        for _ in 0..MOST_EVENTS {
            let event = match events.next() {
                Ok(event) => event,
                Err(Errno::AGAIN) if is_complete => return Some(changed),
                Err(_) => return None,
            };
            is_complete &= !event.events().contains(ReadFlags::QUEUE_OVERFLOW);
            for path in paths.get(&event.wd()).into_iter().flatten() {
                changed.insert(match event.file_name() {
                    Some(name) => path.join(OsStr::from_bytes(name.to_bytes())),
                    None => path.clone(),
                });
            }
            // The inode is gone, and its watch with it.
            if event.events().contains(ReadFlags::IGNORED) {
                paths.remove(&event.wd());
            }
        }
        None
    }

    /// Forgets all paths and changes, before a new walk. The kernel keeps its watches, since most will be needed again.
    pub fn start_anew(&mut self) {
        self.take_changes();
        let paths = std::mem::take(&mut *self.paths());
        self.earlier = paths.into_keys().collect();
        self.are_trusted = AtomicBool::new(true);
    }

    /// Gives back the watches that have not been asked for since [`Watches::start_anew`].
    pub fn drop_unrenewed(&mut self) {
        for descriptor in std::mem::take(&mut self.earlier) {
            if !self.paths().contains_key(&descriptor) {
                // This fails only if the watch is gone already.
                let _ = inotify::remove_watch(&self.inotify, descriptor);
            }
        }
    }

    /// An error is about this path alone. If events cannot be trusted at all, nothing more is watched.
    fn watch(&self, location: &Path, events: WatchFlags) -> io::Result<()> {
        if !self.are_trusted() {
            return Ok(());
        }
        // Even a single file may be mounted from elsewhere, as it often is in a container.
        if !LOCAL_FILE_SYSTEMS.contains(&(rustix::fs::statfs(location)?.f_type as u32)) {
            self.distrust();
            return Ok(());
        }
        match self.add_watch(location, events) {
            Ok(descriptor) => self.add_path(descriptor, location),
            Err(Errno::NOSPC | Errno::NOMEM) => self.distrust(),
            Err(cause) => return Err(cause.into()),
        }
        Ok(())
    }

    /// An inode that has a watch already keeps its descriptor.
    fn add_watch(&self, location: &Path, events: WatchFlags) -> Result<Descriptor, Errno> {
        inotify::add_watch(&self.inotify, location, events | WatchFlags::DONT_FOLLOW | WatchFlags::MASK_ADD)
    }

    fn add_path(&self, descriptor: Descriptor, location: &Path) {
        let mut all_paths = self.paths();
        let paths = all_paths.entry(descriptor).or_default();
        if !paths.iter().any(|path| path.as_os_str() == location.as_os_str()) {
            paths.push(location.to_owned());
        }
        if all_paths.len() > self.most_watches {
            self.distrust();
        }
    }

    fn distrust(&self) {
        self.are_trusted.store(false, Ordering::Relaxed);
    }

    fn have_mounts_changed(&self) -> bool {
        let no_wait = Timespec::default();
        poll(&mut [PollFd::new(&self.mount_table, PollFlags::PRI)], Some(&no_wait)) != Ok(0)
    }

    fn paths(&self) -> MutexGuard<'_, FxHashMap<Descriptor, Vec<PathBuf>>> {
        self.paths.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
