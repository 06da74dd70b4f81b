//! TLS from the operator's certificate.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::SystemTime,
};

use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tokio_rustls::TlsAcceptor;

use crate::{
    config::{Config, read_text},
    model::{Result, failure, lock},
    net,
};

type ModifiedTimes = [Option<SystemTime>; 2];

/// The server's certificate, which is read again when its files change.
pub struct Tls {
    /// The certificate and its key.
    files: [PathBuf; 2],
    current: Mutex<(ModifiedTimes, TlsAcceptor)>,
}

impl Tls {
    /// `None` if the settings name no certificate.
    pub fn load(config: &Config) -> Result<Option<Self>> {
        let Some(settings) = &config.settings.server.tls else { return Ok(None) };
        let files = [&settings.certificate, &settings.key].map(|it| config.path(it));
        Ok(Some(Self { current: Mutex::new((changed(&files), read(&files)?)), files }))
    }

    /// A renewed certificate is taken up with no restart, which would cut the games off.
    pub fn acceptor(&self) -> TlsAcceptor {
        let (mut current, changed) = (lock(&self.current), changed(&self.files));
        if std::mem::replace(&mut current.0, changed) != changed {
            match read(&self.files) {
                Ok(renewed) => current.1 = renewed,
                Err(reason) => tracing::warn!("{reason}"),
            }
        }
        current.1.clone()
    }
}

fn changed(files: &[PathBuf; 2]) -> ModifiedTimes {
    files.each_ref().map(|path| fs::metadata(path).and_then(|it| it.modified()).ok())
}

fn read([certificate, key]: &[PathBuf; 2]) -> Result<TlsAcceptor> {
    let pem = |path: &Path| {
        read_text(path)?.ok_or_else(|| failure!(NotFound, "tls-missing", path = path.display()))
    };
    let chain =
        CertificateDer::pem_slice_iter(pem(certificate)?.as_bytes()).collect::<Result<Vec<_>, _>>();
    let chain = (chain.ok().filter(|it| !it.is_empty()))
        .ok_or_else(|| failure!(Setup, "tls-no-certificate", path = certificate.display()))?;
    let key = PrivateKeyDer::from_pem_slice(pem(key)?.as_bytes())
        .map_err(|_| failure!(Setup, "tls-no-key", path = key.display()))?;
    let config = ServerConfig::builder_with_provider(net::tls_provider().into())
        .with_safe_default_protocol_versions()
        .and_then(|it| it.with_no_client_auth().with_single_cert(chain, key));
    Ok(Arc::new(config.map_err(|error| failure!(Setup, "tls-mismatch", reason = error))?).into())
}
