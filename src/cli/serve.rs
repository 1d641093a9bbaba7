//! `landledger serve`.

use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::time::Duration;

use actix_web::{HttpServer, web};
use anyhow::{Context, anyhow, ensure};
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

use super::{BOLD, Data, Report, say};
use crate::application::application;
use crate::database::{Database, Purpose};
use crate::http::Site;
use crate::http::tokens;
use crate::service::{self, App, chores, demo, links, live};

const PORT: u16 = 8080;

#[derive(clap::Args)]
pub struct Options {
    /// The address to listen on [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// Listen on the local network, and print its address with a QR code.
    #[arg(long)]
    hall: bool,
    /// The address that links should use, such as the one of a proxy in front.
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// Take callers' addresses from the X-Forwarded-For that a proxy in front adds.
    #[arg(long)]
    behind_proxy: bool,
    /// Let organizers send webhooks to this machine and its own networks.
    #[arg(long)]
    allow_private_webhooks: bool,
    #[command(flatten)]
    data: Data,
}

pub async fn run(options: Options) -> anyhow::Result<Report> {
    // Asked for first, so that a signal during the start also stops Postgres in good order.
    let stop = stop_signal()?;
    if let Err(error) = rlimit::increase_nofile_limit(1 << 20) {
        tracing::warn!(%error, "the limit on open files stays as it was");
    }
    let listener = listen(&options)?;
    let address = listener.local_addr()?;
    let public_url = public_url(&options, address)?;
    let database = Database::open(&options.data.location(), Purpose::Serve).await?;
    let served = async {
        let lifts_limits = std::env::var("LANDLEDGER_RATE_LIMIT").is_ok_and(|limit| limit == "off");
        let allows_private_webhooks = options.allow_private_webhooks;
        let app = App::open(database.pool.clone(), service::Options { lifts_limits, allows_private_webhooks }).await?;
        let site = web::Data::new(Site {
            public_url,
            demo: options.data.demo,
            behind_proxy: options.behind_proxy,
            ..Site::new(app)
        });
        if site.demo {
            let _bar = super::progress("Preparing the demo");
            demo::ensure(&site.app).await?;
        }
        say(&greeting(&site, address, &database.description, options.hall).await?);
        serve(site, &database, listener, stop).await
    }
    .await;
    database.close().await;
    served.map(|()| Report { text: String::new(), sound: true })
}

fn listen(options: &Options) -> anyhow::Result<TcpListener> {
    let address = options
        .listen
        .clone()
        .unwrap_or_else(|| format!("{}:{PORT}", if options.hall { "0.0.0.0" } else { "127.0.0.1" }));
    TcpListener::bind(&address).map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => {
            anyhow!("The address {address} is already in use: stop what is using it, or choose another with --listen.")
        }
        _ => anyhow!(
            "Cannot listen on {address} ({error}): give --listen an address of this machine, such as 127.0.0.1:{PORT}."
        ),
    })
}

fn public_url(options: &Options, address: SocketAddr) -> anyhow::Result<Option<String>> {
    if let Some(url) = &options.public_url {
        ensure!(
            url.starts_with("http://") || url.starts_with("https://"),
            "--public-url starts with http:// or https://."
        );
        return Ok(Some(url.trim_end_matches('/').to_owned()));
    }
    if !options.hall {
        return Ok(None);
    }
    let own = || {
        let mut own: Vec<IpAddr> = if_addrs::get_if_addrs()
            .ok()?
            .iter()
            .filter(|link| !link.is_loopback())
            .map(if_addrs::Interface::ip)
            .filter(IpAddr::is_ipv4)
            .collect();
        // A router's network is likelier than one made for containers, which take 172.x.
        own.sort_by_key(|ip| !ip.to_string().starts_with("192.168.") && !ip.to_string().starts_with("10."));
        own.first().copied()
    };
    let ip = Some(address.ip()).filter(|ip| !ip.is_unspecified()).or_else(own);
    Ok(Some(format!(
        "http://{}",
        SocketAddr::new(
            ip.context("This machine is on no local network: join the hall's, or give --public-url.")?,
            address.port()
        )
    )))
}

async fn greeting(site: &Site, address: SocketAddr, data: &str, hall: bool) -> anyhow::Result<String> {
    let local =
        if address.ip().is_unspecified() { SocketAddr::from(([127, 0, 0, 1], address.port())) } else { address };
    let url = site.public_url.clone().unwrap_or_else(|| format!("http://{local}"));
    let behind =
        if site.public_url.is_some() && !hall { format!(", and listens at http://{local}") } else { String::new() };
    let mut lines = vec![format!("Landledger is at {BOLD}{url}{BOLD:#}{behind}")];
    if hall {
        lines.push(
            QrCode::new(&url)
                .map_err(|_| anyhow!("The address is too long for a QR code."))?
                .render()
                .dark_color(Dense1x2::Light)
                .light_color(Dense1x2::Dark)
                .build(),
        );
    }
    if site.demo {
        lines.push("This is the demo: its people are made up, and anyone can sign in as them.".to_owned());
    } else if let Some(token) = links::admin_link(&site.app).await? {
        lines.push(format!("To become its administrator, open {}", tokens::invitation_link(&url, &token)));
    }
    lines.push(format!("Its data is in {data}. Ctrl-C stops it.\n"));
    Ok(lines.join("\n"))
}

/// On a signal, live streams end first, so that the requests in flight are all that is waited for.
async fn serve(
    site: web::Data<Site>,
    database: &Database,
    listener: TcpListener,
    stop: impl Future<Output = ()>,
) -> anyhow::Result<()> {
    let shared = site.clone();
    let server =
        HttpServer::new(move || application(shared.clone())).disable_signals().shutdown_timeout(10).tcp_nodelay(true);
    let server = server.keep_alive(Duration::from_secs(5)).listen(listener)?.run();
    let (handle, mut running) = (server.handle(), actix_web::rt::spawn(server));
    tokio::select! {
        ended = &mut running => return Ok(ended??),
        () = stop => tracing::info!("stopping"),
        () = database.keep_up() => {}
        () = chores::run(&site.app) => {}
    }
    live::end_all(&site.app);
    handle.stop(true).await;
    Ok(running.await??)
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
