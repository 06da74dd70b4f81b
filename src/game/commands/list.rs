//! Every chat command, in the order of `help`.

use serde::Deserialize;

use super::*;

#[derive(PartialEq)]
enum Place {
    Anywhere,
    /// Not in an adapter's world, which has no commands and where only a bot's tag asks a question.
    InGame,
}

macro_rules! commands {
    (
        |$connection:ident, $caller:ident, $command:ident, $argument:ident|
        $($kind:ident $place:ident $help:literal $spellings:tt => $answer:expr;)*
    ) => {
        /// In snake case, it is the `type` of an entry of `minecraft.commands`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum CommandKind {
            $($kind),*
        }

        impl CommandKind {
            pub fn needs_game(self) -> bool {
                match self {
                    $(Self::$kind => Place::$place == Place::InGame),*
                }
            }
        }

        pub const BUILT_IN: &[(CommandKind, &str, &[&str])] =
            &[$((CommandKind::$kind, $help, &$spellings)),*];

        pub(super) async fn answer(
            $connection: &mut Connection,
            $caller: &Caller,
            $command: &Recognised<'_>,
        ) -> Answered {
            let $argument = $command.argument;
            match $command.kind {
                $(CommandKind::$kind => $answer),*
            }
        }
    };
}

// Its name, where it works, its line of help, and its spellings, in which `AGENT` can also be `AI`.
commands! {
    |connection, caller, command, argument|
    Chat InGame "help-chat" ["AGENT 聊天", "AGENT chat"]
        => asking::chat(connection, caller, command);
    Stop Anywhere "help-stop" ["AGENT 停止", "AGENT stop"]
        => control::stop(connection, caller, argument).await;
    Undo InGame "help-undo" ["AGENT 撤销", "AGENT undo"]
        => asking::call(connection, caller, tools::typed_undo(false, argument));
    Redo InGame "help-redo" ["AGENT 重做", "AGENT redo"]
        => asking::call(connection, caller, tools::typed_undo(true, argument));
    Blueprint InGame "help-blueprint" ["AGENT 蓝图", "AGENT blueprint", "AGENT blueprints"]
        => asking::blueprint(connection, caller, argument);
    Summon Anywhere "help-summon" ["AGENT 召唤", "AGENT summon"]
        => Box::pin(companions::summon(connection, caller, argument)).await;
    Dismiss Anywhere "help-dismiss" ["AGENT 遣散", "AGENT dismiss"]
        => Box::pin(companions::dismiss(connection, caller, argument)).await;
    Skill Anywhere "help-skill" ["AGENT 技能", "AGENT skill", "AGENT skills"]
        => Box::pin(companions::skill(connection, caller, argument)).await;
    ContinuousMode InGame "help-continuous" ["AGENT 连续模式", "AGENT continuous", "AGENT 连续", "AGENT auto"]
        => preferences::continuous(caller, argument);
    Conversation Anywhere "help-conversation" ["AGENT 对话", "AGENT conv", "AGENT conversation"]
        => conversation::conversation(connection, caller, argument).await;
    Context Anywhere "help-context" ["AGENT 上下文", "AGENT context"]
        => conversation::context(connection, caller, argument).await;
    Save Anywhere "help-save" ["AGENT 保存", "AGENT save"]
        => saves::save(connection, caller).await;
    Memory Anywhere "help-memory" ["AGENT 记忆", "AGENT memory"]
        => memory::memory(caller, argument);
    ToolApprove Anywhere "help-approve" ["AGENT 同意", "AGENT approve", "AGENT allow"]
        => approvals::approve(connection, caller, argument);
    ToolDeny Anywhere "help-deny" ["AGENT 拒绝", "AGENT deny", "AGENT reject"]
        => approvals::deny(connection, caller, argument);
    Trust Anywhere "help-trust" ["AGENT 信任", "AGENT trust"]
        => roles::change(connection, caller, command).await;
    Untrust Anywhere "help-untrust" ["AGENT 取消信任", "AGENT untrust"]
        => roles::change(connection, caller, command).await;
    Block Anywhere "help-block" ["AGENT 屏蔽", "AGENT block"]
        => roles::change(connection, caller, command).await;
    Unblock Anywhere "help-unblock" ["AGENT 取消屏蔽", "AGENT unblock"]
        => roles::change(connection, caller, command).await;
    Pause Anywhere "help-pause" ["AGENT 暂停", "AGENT pause"]
        => roles::pause(connection, caller, true).await;
    Resume Anywhere "help-resume" ["AGENT 继续", "AGENT resume"]
        => roles::pause(connection, caller, false).await;
    Usage Anywhere "help-usage" ["AGENT 用量", "AGENT usage"]
        => Ok(reports::usage(connection, caller));
    Mcp Anywhere "help-mcp" ["AGENT MCP"]
        => reports::mcp(connection, caller, argument);
    ChatScript InGame "help-script" ["AGENT 脚本", "AGENT script"]
        => asking::script(connection, caller, argument);
    Template Anywhere "help-template" ["AGENT 模板", "AGENT template"]
        => preferences::template(connection, caller, argument);
    Setting Anywhere "help-setting" ["AGENT 设置", "AGENT setting"]
        => preferences::setting(connection, caller, argument);
    AiBroadcast InGame "help-broadcast" ["AGENT 广播", "AGENT broadcast"]
        => connection.broadcast.command(caller, argument);
    Lang Anywhere "help-lang" ["AGENT 语言", "AGENT lang"]
        => preferences::language(caller, argument);
    RunCommand InGame "help-cmd" ["运行命令", "cmd", "runcmd", "AGENT cmd"]
        => asking::call(connection, caller, tools::typed_command(argument));
    SwitchModel Anywhere "help-switch" ["切换模型", "AGENT model", "switch", "模型", "AGENT 模型"]
        => preferences::switch_model(connection, caller, argument);
    Login InGame "help-login" ["#登录", "#login"]
        => Ok(Response::info(text!("login-already")));
    Help Anywhere "help-help" ["帮助", "help", "?", "AGENT 帮助", "AGENT help"]
        => Ok(reports::help(connection, caller));
}
