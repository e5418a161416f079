//! A link that a test can make trouble on.

use std::{sync::Arc, time::Duration};

use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    net::{TcpListener, TcpStream, UnixStream},
    sync::watch,
};

use super::{Database, database::postgres_folder};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Trouble {
    None,
    Cut,
    /// It stays open, and passes nothing until the trouble is over.
    Stalled,
    /// The connections that are open pass nothing ever again. New ones work.
    Forgets,
    Slow(Duration),
    /// It is cut after this long with no bytes either way.
    IdleLimit(Duration),
    /// It is cut once, in place of Postgres's word that something is committed.
    LosesACommit,
}

pub(crate) struct Relay {
    pub(crate) address: String,
    trouble: Arc<watch::Sender<Trouble>>,
}

trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

impl Relay {
    /// The relay, and the database's URL through it.
    pub(crate) async fn to_postgres(database: &Database) -> (Self, String) {
        let Database::Postgres { name } = database else { panic!("SQLite has no link") };
        let relay = Self::to(&format!("{}/.s.PGSQL.5432", postgres_folder())).await;
        let url = format!("postgresql://turnpike@{}/{name}", relay.address);
        (relay, url)
    }

    /// To an address, or the path of a Unix socket.
    pub(crate) async fn to(target: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (address, trouble) = (
            listener.local_addr().unwrap().to_string(),
            Arc::new(watch::Sender::new(Trouble::None)),
        );
        let (target, shared) = (target.to_owned(), trouble.clone());
        tokio::spawn(async move {
            while let Ok((near, _)) = listener.accept().await {
                near.set_nodelay(true).unwrap();
                let far: Box<dyn Stream> = match target.starts_with('/') {
                    true => Box::new(UnixStream::connect(&target).await.unwrap()),
                    false => Box::new(TcpStream::connect(&target).await.unwrap()),
                };
                tokio::spawn(carry([Box::new(near), far], shared.clone()));
            }
        });
        Self { address, trouble }
    }

    pub(crate) fn with_address(self) -> (Self, String) {
        let address = self.address.clone();
        (self, address)
    }

    pub(crate) fn make(&self, trouble: Trouble) {
        self.trouble.send_replace(trouble);
    }

    pub(crate) fn is_calm(&self) -> bool {
        *self.trouble.borrow() == Trouble::None
    }
}

async fn carry(
    [mut near, mut far]: [Box<dyn Stream>; 2],
    shared: Arc<watch::Sender<Trouble>>,
) -> Option<()> {
    let mut watching = shared.subscribe();
    let mut committed = "COMMIT\0";
    loop {
        let (mut up, mut down) = (Vec::with_capacity(1 << 16), Vec::with_capacity(1 << 16));
        let trouble = *watching.wait_for(|trouble| *trouble != Trouble::Stalled).await.ok()?;
        let idle_max = if let Trouble::IdleLimit(time) = trouble { time } else { Duration::MAX };
        let read = tokio::select! {
            biased;
            _ = watching.changed() => {
                if *watching.borrow() == Trouble::Forgets {
                    std::future::pending::<()>().await;
                }
                continue;
            }
            () = async {}, if trouble == Trouble::Cut => return None,
            read = near.read_buf(&mut up) => read,
            read = far.read_buf(&mut down) => read,
            () = tokio::time::sleep(idle_max) => return None,
        };
        read.ok().filter(|&count| count > 0)?;
        let holds = |bytes: &[u8], text: &str| String::from_utf8_lossy(bytes).contains(text);
        // The connection for orders and turns commits each statement by itself.
        if holds(&up, "WITH fenced_in") {
            committed = "SELECT 1\0";
        }
        match trouble {
            Trouble::Slow(delay) => tokio::time::sleep(delay).await,
            Trouble::LosesACommit if holds(&down, committed) => {
                shared.send_replace(Trouble::None);
                return None;
            }
            _ => {}
        }
        far.write_all(&up).await.ok()?;
        near.write_all(&down).await.ok()?;
    }
}
