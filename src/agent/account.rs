//! The one place where model requests are booked.

use std::sync::Arc;

use crate::{
    config::Config,
    llm::{self, Payer, Provider},
    model::{News, Role, Seat, Text, Usage, text},
    policy::{Ledger, Tally, rates},
    store::{Database, Session, Spending, Store, stamp},
};

/// The stored spending, with today's part of it in memory.
pub struct Books {
    config: Arc<Config>,
    store: Arc<Store>,
    pub ledger: Ledger,
    /// Where the store is a scratch one, the operator's own books, which pay as well.
    pub terminal: Option<Account>,
}

impl Books {
    pub async fn open(config: Arc<Config>, store: Arc<Store>) -> Result<Self, Text> {
        price_older_spending(&config, &store.database).await?;
        let ledger = Ledger::load(config.clone(), &store.database).await?;
        Ok(Self { config, store, ledger, terminal: None })
    }

    /// Asked before every model request.
    pub fn may_spend(&self, seat: &Seat, role: Role) -> Result<(), Text> {
        if self.store.roles.is_paused(&seat.world) {
            return Err(text!("paused"));
        }
        self.terminal.iter().try_for_each(Account::may_spend)?;
        self.ledger.check(seat, role)
    }
}

/// Earlier releases stored no cost, so today's prices are the best there is.
/// What they could not price they did not count, and a guess now could use up today's budget.
pub async fn price_older_spending(config: &Config, database: &Database) -> Result<(), Text> {
    let rates_of = |provider: &str, model: &str| {
        let endpoint = config.endpoints.iter().find(|it| it.name == provider);
        let price = llm::price_of(&config.settings, endpoint, model, None);
        (rates(price.unwrap_or_default()), price.is_none())
    };
    database.price_older_spending(rates_of).await
}

/// One player's page in the books.
#[derive(Clone)]
pub struct Account {
    pub books: Arc<Books>,
    pub session: Arc<Session>,
    pub role: Role,
    /// The `at` of the turn that is paid for, or 0 for anything else.
    pub turn: i64,
}

impl Account {
    /// For a verb that asks a model by itself. It must be closed.
    pub async fn of_terminal(config: Arc<Config>) -> Result<Self, Text> {
        let store = Store::open(&config).await?;
        let session = store.session(&Seat::of_terminal()).await?;
        Ok(Self {
            books: Arc::new(Books::open(config, store).await?),
            session,
            role: Role::Admin,
            turn: 0,
        })
    }

    pub async fn close(&self) -> Result<(), Text> {
        self.books.store.close().await
    }

    pub fn may_spend(&self) -> Result<(), Text> {
        self.books.may_spend(&self.session.seat, self.role)
    }
}

impl Payer for Account {
    fn book(&self, provider: &Provider, usage: Usage) {
        // A server's figures are not trusted to be sane, and sums of them must not overflow.
        let [input, output, cache_read, cache_write] =
            [usage.input, usage.output, usage.cache_read, usage.cache_write]
                .map(|it| it.min(u32::MAX.into()));
        let (Self { books, session, role, turn }, usage) =
            (self, Usage { input, output, cache_read, cache_write });
        let tally = Tally::of(usage, provider.price(&books.config.settings));
        books.ledger.book(&session.seat, *role, tally);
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
        books.store.herald.tell(|| News::Spent {
            seat: session.seat.clone(),
            role: *role,
            usage,
            cost: tally.cost,
            unpriced_tokens: tally.unpriced_tokens,
        });
        books.terminal.iter().for_each(|it| it.book(provider, usage));
    }
}
