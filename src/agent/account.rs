//! The one place where model requests are booked.

use std::sync::Arc;

use crate::{
    config::{Config, LiveConfig},
    llm::{self, Payer, Provider},
    model::{ClusterUpdate, PlayerId, Result, Role, Usage, failure},
    policy::{Ledger, Tally, rates},
    store::{Database, PlayerSession, Spending, Store, stamp},
};

/// The stored spending, with today's part of it in memory.
pub struct Accounting {
    config: LiveConfig,
    store: Arc<Store>,
    pub ledger: Ledger,
    /// Where the store is a scratch one, the operator's own account, which pays as well.
    pub terminal: Option<Account>,
}

impl Accounting {
    pub async fn open(config: LiveConfig, store: Arc<Store>) -> Result<Self> {
        price_older_spending(&config.now(), &store.database).await?;
        let ledger = Ledger::load(config.clone(), &store.database).await?;
        Ok(Self { config, store, ledger, terminal: None })
    }

    /// Asked before every model request.
    pub fn may_spend(&self, player_id: &PlayerId, role: Role) -> Result<()> {
        if self.store.roles.is_paused(&player_id.world) {
            return Err(failure!(Conflict, "paused"));
        }
        self.terminal.iter().try_for_each(Account::may_spend)?;
        self.ledger.check(player_id, role)
    }
}

/// Earlier releases stored no cost, so today's prices are the best there is.
/// What they could not price they did not count, and a guess now could use up today's budget.
pub async fn price_older_spending(config: &Config, database: &Database) -> Result<()> {
    let rates_of = |provider: &str, model: &str| {
        let endpoint = config.endpoints.iter().find(|it| it.name == provider);
        let price = llm::price_of(&config.settings, endpoint, model, None);
        (rates(price.unwrap_or_default()), price.is_none())
    };
    database.price_older_spending(rates_of).await
}

/// Who pays for a turn's requests.
#[derive(Clone)]
pub struct Account {
    pub accounting: Arc<Accounting>,
    pub session: Arc<PlayerSession>,
    pub role: Role,
    /// The `at` of the turn that is paid for, or 0 for anything else.
    pub turn: i64,
}

impl Account {
    /// For a verb that asks a model by itself. It must be closed.
    pub async fn of_terminal(config: Arc<Config>) -> Result<Self> {
        let store = Store::open(&config).await?;
        let session = store.session(&PlayerId::of_terminal()).await?;
        let accounting = Arc::new(Accounting::open(LiveConfig::new(config), store).await?);
        Ok(Self { accounting, session, role: Role::Admin, turn: 0 })
    }

    pub async fn close(&self) -> Result<()> {
        self.accounting.store.close().await
    }

    pub fn may_spend(&self) -> Result<()> {
        self.accounting.may_spend(&self.session.player_id, self.role)
    }
}

impl Payer for Account {
    fn book(&self, provider: &Provider, usage: Usage) {
        // A server's figures are not trusted to be sane, and sums of them must not overflow.
        let [input, output, cache_read, cache_write] =
            [usage.input, usage.output, usage.cache_read, usage.cache_write]
                .map(|it| it.min(u32::MAX.into()));
        let (Self { accounting, session, role, turn }, usage) =
            (self, Usage { input, output, cache_read, cache_write });
        let tally = Tally::of(usage, provider.price(&accounting.config.now().settings));
        accounting.ledger.book(&session.player_id, *role, tally);
        session.record_spending(&Spending {
            at: stamp(),
            turn: *turn,
            provider: provider.endpoint.name.clone(),
            model: provider.model().to_owned(),
            input: input.cast_signed(),
            output: output.cast_signed(),
            cache_read: cache_read.cast_signed(),
            cache_write: cache_write.cast_signed(),
            cost: (tally.cost * 1e9).round().min(1e15) as i64,
            is_guessed: (tally.unpriced_tokens > 0).into(),
            role: serde_json::json!(role).to_string(),
        });
        accounting.store.updates.send(|| ClusterUpdate::Spent {
            player_id: session.player_id.clone(),
            role: *role,
            usage,
            cost: tally.cost,
            unpriced_tokens: tally.unpriced_tokens,
        });
        accounting.terminal.iter().for_each(|it| it.book(provider, usage));
    }
}
