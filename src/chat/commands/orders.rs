//! `AGENT orders`: lists and cancels standing orders.

use super::{Caller, Response, WorldChat, command, first_word, means_all};
use crate::{
    build::save,
    model::{Order, Result, Role, Text, failure, text},
    orders,
    store::stamp,
};

command! {
    ORDERS, Asking, Commands, "help-orders", ["AGENT 任务", "AGENT orders", "AGENT order"],
    |chat, caller, typed| answer(chat, caller, typed.argument).await
}

/// The orders on one page of their list.
const PAGE: usize = 7;

async fn answer(chat: &WorldChat, caller: &Caller, argument: &str) -> Result<Response> {
    let ((verb, rest), all) =
        (first_word(argument), chat.agent().store.orders(caller.world()).await?);
    match verb.as_str() {
        "cancel" | "delete" | "stop" | "取消" | "删除" if !rest.is_empty() => {
            let name = Some(rest.trim_matches(['"', '“', '”'])).filter(|_| !means_all(rest));
            let meant = Order::meant(all, &caller.asker, name)?;
            chat.shared.cancel_orders(&caller.asker.player_id, &meant).await?;
            Ok(Response::Success(Order::cancelled(&meant)))
        }
        "" | "list" | "列表" => Ok(list(chat, caller, all, rest).await),
        page if page.parse::<usize>().is_ok() => Ok(list(chat, caller, all, page).await),
        _ => Err(failure!(Invalid, "orders-usage")),
    }
}

async fn list(chat: &WorldChat, caller: &Caller, mut all: Vec<Order>, page: &str) -> Response {
    all.retain(|it| caller.asker.role == Role::Admin || it.is_by(caller.player()));
    if all.is_empty() {
        return Response::info(text!("orders-none"));
    }
    let save = save::open_in_if_quick(&chat.connected.world).await;
    let line = |order: &Order| {
        let owner =
            (!order.is_by(caller.player())).then(|| text!("order-owner", player = order.player));
        let elsewhere = save
            .as_ref()
            .is_some_and(|it| !save::counts_in(&order.save, it))
            .then(|| text!("order-elsewhere"));
        let remarks = owner.into_iter().chain(
            orders::hindrance(order, chat.agent(), caller.world(), &caller.asker.game_admins)
                .or(elsewhere),
        );
        text!("bullet").with("words", remarks.fold(order.described(stamp()), Text::and))
    };
    Response::page(text!("orders-heading"), all.iter().rev().map(line).collect(), PAGE, page)
}
