//! The tokens, keys and logins that were issued or revoked. No secret is kept, only its digest.

use std::{collections::HashSet, time::Duration};

use super::{Database, Store, schema::from_row, sql, stamp};
use crate::model::Result;

/// A sweep looks this far back, which covers the difference between two machines' clocks.
const RECENT_MICROSECONDS: i64 = 60_000_000;

/// A token, a key or a login, known by the digest of its secret.
#[derive(Clone, Debug)]
pub struct Credential {
    pub id: String,
    pub kind: String,
    /// Whose it is: a user, a world or an adapter's instance.
    pub subject: String,
    pub detail: String,
    pub expires: i64,
    pub revoked: i64,
}

from_row!(Credential: id, kind, subject, detail, expires, revoked);

impl Credential {
    /// With no lifetime it lasts until it is revoked.
    pub fn new(id: String, kind: &str, subject: &str, lifetime: Option<Duration>) -> Self {
        let expires = lifetime.map_or(i64::MAX, |it| stamp() + it.as_micros() as i64);
        let (kind, subject) = (kind.into(), subject.into());
        Self { id, kind, subject, detail: String::new(), expires, revoked: 0 }
    }

    /// The start of the id, which people read and type.
    pub fn short_id(&self) -> &str {
        self.id.get(..8).unwrap_or(&self.id)
    }

    pub fn revoked_now(&self) -> Self {
        Self { revoked: stamp(), ..self.clone() }
    }

    pub fn is_in_force(&self) -> bool {
        self.revoked == 0 && self.expires > stamp()
    }
}

impl Database {
    pub async fn credential(&self, id: &str) -> Result<Option<Credential>> {
        self.row(sql::credential(id)).await
    }

    pub async fn credentials_in_force(&self) -> Result<Vec<Credential>> {
        self.rows(sql::credentials_in_force(stamp())).await
    }

    /// Revoked ones too.
    pub async fn world_keys(&self) -> Result<Vec<Credential>> {
        self.rows(sql::world_keys()).await
    }

    /// A credential that is already stored can only be revoked, not changed.
    pub async fn put_credential(&self, credential: &Credential) -> Result<()> {
        self.write(&[sql::delete_expired_credentials(stamp()), sql::put_credential(credential)])
            .await
    }

    /// Removes and returns a credential. Of two callers, only one gets it.
    pub async fn take_credential(&self, id: &str) -> Result<Option<Credential>> {
        self.row(sql::take_credential(id)).await
    }
}

impl Store {
    /// Takes effect in this process at once, even if the database cannot be written.
    pub fn revoke(&self, credential: Credential) {
        self.writer.push(vec![sql::put_credential(&credential.revoked_now())]);
        self.revoked.send_modify(|ids| _ = ids.insert(credential.id));
    }

    pub async fn is_revoked(&self, id: &str) -> Result<bool> {
        let is_known = self.revoked.borrow().contains(id);
        Ok(is_known || self.database.credential(id).await?.is_some_and(|it| it.revoked != 0))
    }

    /// Ends once any process has revoked this credential.
    pub async fn revocation_of(&self, id: &str) {
        let _ = self.revoked.subscribe().wait_for(|ids| ids.contains(id)).await;
    }

    pub(super) async fn notice_revocations(&self) {
        if self.revoked.receiver_count() == 0 {
            return;
        }
        let rows = self.database.texts(sql::revoked_since(stamp() - RECENT_MICROSECONDS)).await;
        let recent: HashSet<String> = rows.into_iter().flatten().collect();
        if !recent.is_subset(&self.revoked.borrow()) {
            self.revoked.send_modify(|ids| ids.extend(recent));
        }
    }
}
