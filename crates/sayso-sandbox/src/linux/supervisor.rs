//! The thread that answers the calls which the filter holds, and the way that listeners reach it.
//!
//! If it is gone, the kernel fails those calls, so losing it never widens the sandbox.

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::{self, MaybeUninit};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::{process, ptr, thread};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, SocketFlags, SocketType};

use super::caller::Caller;
use super::witness::{Answer, Witness};

/// The calls of one started command and all that it starts.
struct Listener {
    descriptor: OwnedFd,
    first_process: i32,
}

/// Returns the channel for [`hand_over`]. The thread ends once that is closed and the confined processes are gone.
pub fn start(witness: Witness) -> io::Result<OwnedFd> {
    let (ours, theirs) = net::socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
    thread::Builder::new().name("sandbox".into()).spawn(move || {
        leave_signals_to_other_threads();
        serve(ours, &witness)
    })?;
    Ok(theirs)
}

/// Runs in the new process. Async-signal-safe.
pub fn hand_over(channel: BorrowedFd, listener: BorrowedFd) -> io::Result<()> {
    let listeners = [listener];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&listeners));
    let id = process::id().to_ne_bytes();
    retry_on_intr(|| net::sendmsg(channel, &[IoSlice::new(&id)], &mut control, SendFlags::NOSIGNAL))?;
    Ok(())
}

fn serve(channel: OwnedFd, witness: &Witness) -> Result<(), Errno> {
    let mut channel = Some(channel);
    let mut listeners: Vec<Listener> = Vec::new();
    while channel.is_some() || !listeners.is_empty() {
        let sources = listeners.iter().map(|listener| &listener.descriptor).chain(&channel);
        let mut waits: Vec<_> = sources.map(|source| PollFd::new(source, PollFlags::IN)).collect();
        retry_on_intr(|| poll(&mut waits, None))?;
        let mut events = waits.iter().map(PollFd::revents).collect::<Vec<_>>().into_iter();
        listeners.retain(|listener| {
            let event = events.next().unwrap_or(PollFlags::empty());
            if event.contains(PollFlags::IN) {
                listener.answer_one(witness);
            }
            !event.contains(PollFlags::HUP)
        });
        if events.next().is_some_and(|event| !event.is_empty()) {
            match channel.as_ref().and_then(receive) {
                Some(listener) => listeners.push(listener),
                None => channel = None,
            }
        }
    }
    Ok(())
}

fn receive(channel: &OwnedFd) -> Option<Listener> {
    let mut id = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    net::recvmsg(channel, &mut [IoSliceMut::new(&mut id)], &mut control, RecvFlags::CMSG_CLOEXEC).ok()?;
    let Some(RecvAncillaryMessage::ScmRights(mut descriptors)) = control.drain().next() else { return None };
    Some(Listener { descriptor: descriptors.next()?, first_process: i32::from_ne_bytes(id) })
}

impl Listener {
    fn answer_one(&self, witness: &Witness) {
        let listener = self.descriptor.as_raw_fd();
        // SAFETY: the structure holds only integers, and the kernel wants it zeroed.
        let mut call: libc::seccomp_notif = unsafe { mem::zeroed() };
        // SAFETY: this request fills one `seccomp_notif`. It fails when the caller was interrupted meanwhile.
        if unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) } != 0 {
            return;
        }
        let caller = Caller { thread: call.pid as i32, first_process: self.first_process };
        let mut response = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
        match witness.answer(&caller, call.data.nr as u32, &call.data.args) {
            Answer::Proceed => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Answer::Fail(error) => response.error = -error,
            Answer::Deliver { address, bytes } => match self.write_to_caller(&call, address, &bytes) {
                Ok(()) => response.val = bytes.len() as i64,
                Err(_) => response.error = -libc::EACCES,
            },
        }
        // SAFETY: this request reads one `seccomp_notif_resp`. It fails only when the caller no longer waits.
        unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const response) };
    }

    fn write_to_caller(&self, call: &libc::seccomp_notif, address: u64, bytes: &[u8]) -> io::Result<()> {
        let memory = File::options().write(true).open(format!("/proc/{}/mem", call.pid))?;
        let listener = self.descriptor.as_raw_fd();
        // SAFETY: this request reads one `u64`.
        let still_waits = unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &raw const call.id) };
        // Otherwise the number may have passed to another process before its memory was opened.
        super::checked(still_waits.into())?;
        memory.write_all_at(bytes, address)
    }
}

fn leave_signals_to_other_threads() {
    let mut all = MaybeUninit::uninit();
    // SAFETY: `sigfillset` initializes the set before it is read.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_BLOCK, all.as_ptr(), ptr::null_mut());
    }
}
