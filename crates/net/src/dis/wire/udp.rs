//! UDP sockets: unicast, broadcast and multicast.

// This is where the protocol is handed the wall clock.
#![allow(clippy::disallowed_methods)]

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use socket2::{Domain, SockRef, Socket, Type};
use theatrum_core::Fault;

use super::{Datagram, Ends, Wire};
use crate::clock::Clock;
use crate::dis::{Address, Settings};

/// Bytes that may wait for a frame. Each datagram counts for at least 64.
const MOST_WAITING: usize = 32 << 20;
/// What the system is asked to hold until the listening thread has its turn. It may grant less.
const SYSTEM_BUFFER: usize = 8 << 20;

/// The sockets of a connection. A thread empties the system's buffer, so that a long frame loses nothing.
pub struct Udp {
    clock: Clock,
    listener: Option<Listener>,
    senders: Vec<(UdpSocket, SocketAddr)>,
    /// Is exchanged with the listener's, so that neither is allocated again.
    spare: Queue,
}

struct Listener {
    address: SocketAddr,
    inbox: Arc<Inbox>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Inbox {
    queue: Mutex<Queue>,
    is_closed: AtomicBool,
}

#[derive(Default)]
struct Queue {
    bytes: Vec<u8>,
    /// Each one's length, sender and time.
    datagrams: Vec<(usize, SocketAddr, f64)>,
    dropped: u64,
}

impl Inbox {
    fn open(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Udp {
    /// Opens the sockets that the settings ask for.
    pub fn open(settings: &Settings) -> Result<Self, Fault> {
        let clock = Clock::start();
        let destinations =
            settings.send.iter().map(Address::resolve).collect::<Result<Vec<_>, _>>()?;
        let sender = |to: &SocketAddr| Ok((sender(*to, settings)?, *to));
        let senders = destinations.iter().map(sender).collect::<Result<Vec<_>, Fault>>()?;
        let mut udp = Self { clock, listener: None, senders, spare: Queue::default() };
        if let Some(address) = settings.listen.as_ref().map(Address::resolve).transpose()? {
            let listener = listening_socket(address, &destinations, settings)
                .and_then(|socket| udp.listen(socket, address));
            udp.listener = Some(listener.map_err(|error| cannot_listen(address, &error))?);
        }
        Ok(udp)
    }

    fn listen(&self, socket: UdpSocket, asked: SocketAddr) -> io::Result<Listener> {
        let address = SocketAddr::new(asked.ip(), socket.local_addr()?.port());
        let mut echoes = Vec::new();
        for (sender, to) in &self.senders {
            echoes.push(SocketAddr::new(source_towards(sender, *to)?, sender.local_addr()?.port()));
        }
        let (inbox, clock) = (Arc::<Inbox>::default(), self.clock);
        let shared = inbox.clone();
        socket.set_read_timeout(Some(Duration::from_millis(50)))?;
        let thread = std::thread::Builder::new().name("dis".into()).spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while !shared.is_closed.load(Ordering::Relaxed) {
                let Ok((length, from)) = socket.recv_from(&mut buffer) else { continue };
                let is_echo = |ours: &SocketAddr| {
                    ours.port() == from.port()
                        && (ours.ip() == from.ip().to_canonical() || from.ip().is_loopback())
                };
                if echoes.iter().any(is_echo) {
                    continue;
                }
                let (time, mut queue) = (clock.now(), shared.open());
                if queue.bytes.len() + 64 * queue.datagrams.len() < MOST_WAITING {
                    queue.bytes.extend_from_slice(&buffer[..length]);
                    queue.datagrams.push((length, from, time));
                } else {
                    queue.dropped += 1;
                }
            }
        })?;
        Ok(Listener { address, inbox, thread: Some(thread) })
    }
}

impl Drop for Listener {
    /// Waits, so that the port is free afterwards.
    fn drop(&mut self) {
        self.inbox.is_closed.store(true, Ordering::Relaxed);
        self.thread.take().map(JoinHandle::join);
    }
}

impl Wire for Udp {
    fn now(&self) -> Option<f64> {
        Some(self.clock.now())
    }

    fn receive(&mut self, _: f64, take: &mut dyn FnMut(Datagram<'_>)) -> u64 {
        let Some(listener) = &self.listener else { return 0 };
        std::mem::swap(&mut *listener.inbox.open(), &mut self.spare);
        let mut rest = &self.spare.bytes[..];
        for (length, from, time) in self.spare.datagrams.drain(..) {
            take(Datagram {
                bytes: rest.split_off(..length).unwrap_or_default(),
                from: Some(from),
                time,
            });
        }
        self.spare.bytes.clear();
        std::mem::take(&mut self.spare.dropped)
    }

    fn can_send(&self) -> bool {
        !self.senders.is_empty()
    }

    fn send(&mut self, datagram: &[u8]) -> io::Result<()> {
        let outcomes =
            self.senders.iter().map(|(socket, to)| socket.send_to(datagram, to).map(drop));
        // One that fails does not keep it from the others.
        outcomes.collect::<Vec<_>>().into_iter().collect()
    }

    fn breathe(&mut self) {
        std::thread::sleep(Duration::from_micros(500));
    }

    fn ends(&self) -> Ends {
        let (listen, send) = (
            self.listener.as_ref().map(|listener| listener.address),
            self.senders.iter().map(|(_, to)| *to),
        );
        Ends { listen, send: send.collect(), capture: None }
    }
}

fn anywhere(like: SocketAddr, port: u16) -> SocketAddr {
    SocketAddr::new(
        if like.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() },
        port,
    )
}

/// A socket on a port of its own, by which our datagrams are known when they come back.
fn sender(to: SocketAddr, settings: &Settings) -> Result<UdpSocket, Fault> {
    if to.port() == 0 || to.ip().is_unspecified() {
        let remedy = "name a host, a broadcast address or a multicast group, with a port: 192.168.1.255:3000";
        return Err(Fault::new(format!("nothing can be sent to {to}"), remedy));
    }
    let open = || {
        let socket = UdpSocket::bind(anywhere(to, 0))?;
        if to.is_ipv4() {
            socket.set_broadcast(true)?;
            socket.set_multicast_ttl_v4(settings.ttl.into())?;
            settings
                .interface
                .map_or(Ok(()), |card| SockRef::from(&socket).set_multicast_if_v4(&card))?;
        } else {
            SockRef::from(&socket).set_multicast_hops_v6(settings.ttl.into())?;
        }
        source_towards(&socket, to).map(|_| socket)
    };
    open().map_err(|error| {
        let remedy = "name an address on a network that this machine is on; for multicast, set dis.interface to one of its own";
        Fault::new(format!("cannot send to {to}: {error}"), remedy)
    })
}

/// The address that a socket's datagrams come from. Nothing is sent to find it.
fn source_towards(like: &UdpSocket, to: SocketAddr) -> io::Result<IpAddr> {
    let probe = UdpSocket::bind(anywhere(to, 0))?;
    if to.is_ipv4() {
        probe.set_broadcast(true)?;
        SockRef::from(&probe).set_multicast_if_v4(&SockRef::from(like).multicast_if_v4()?)?;
    }
    probe.connect(to)?;
    Ok(probe.local_addr()?.ip())
}

fn listening_socket(
    address: SocketAddr,
    destinations: &[SocketAddr],
    settings: &Settings,
) -> io::Result<UdpSocket> {
    let (socket, ip) =
        (Socket::new(Domain::for_address(address), Type::DGRAM, None)?, address.ip());
    // Programs share a port for broadcasts. On one address they would take each other's datagrams.
    let is_broadcast = matches!(ip, IpAddr::V4(ip) if ip.octets()[3] == u8::MAX);
    socket.set_reuse_address(ip.is_unspecified() || ip.is_multicast() || is_broadcast)?;
    drop(socket.set_recv_buffer_size(SYSTEM_BUFFER));
    let bound = if ip.is_multicast() && (cfg!(windows) || ip.is_ipv6()) {
        anywhere(address, address.port())
    } else {
        address
    };
    socket.bind(&bound.into())?;
    let also = destinations.iter().filter(|to| ip.is_unspecified() && to.is_ipv4() == ip.is_ipv4());
    let groups: std::collections::BTreeSet<IpAddr> =
        also.map(SocketAddr::ip).chain([ip]).filter(IpAddr::is_multicast).collect();
    for group in groups {
        match group {
            IpAddr::V4(group) => socket
                .join_multicast_v4(&group, &settings.interface.unwrap_or(Ipv4Addr::UNSPECIFIED))?,
            IpAddr::V6(group) => socket.join_multicast_v6(&group, 0)?,
        }
    }
    Ok(socket.into())
}

fn cannot_listen(address: SocketAddr, error: &io::Error) -> Fault {
    let remedy = match error.kind() {
        ErrorKind::AddrInUse => {
            "stop the program that has the port, or choose another; programs that listen on 0.0.0.0 can share one"
        }
        _ if address.ip().is_multicast() => {
            "set dis.interface to the address of the network card that the group is on"
        }
        ErrorKind::AddrNotAvailable => {
            "give an address of this machine, or 0.0.0.0 for all; the other simulator's belongs to --dis-send"
        }
        _ => "choose another address, or a port above 1023",
    };
    Fault::new(format!("cannot listen for DIS on {address}: {error}"), remedy)
}
