#!/usr/bin/env bash
# Installs mcbe-agent in Termux and serves. Arguments go to `mcbe-agent serve`.
# Run it from the unpacked Android archive, or from a copy of the source.
set -euo pipefail

say() { printf '%s\n%s\n\n' "$1" "$2"; }
fail() {
    say "$@" >&2
    exit 1
}

if [[ -z ${PREFIX:-} ]] || ! command -v termux-wake-lock >/dev/null; then
    fail "请在安卓的 Termux 里运行此脚本。" "Run this script in Termux, on Android."
fi

here=$(cd "$(dirname "$0")" && pwd)
program=$PREFIX/bin/mcbe-agent
export MCBE_AGENT_DIR=${MCBE_AGENT_DIR:-$HOME/mcbe-agent-data}

# Taken before the build, which also stops when the phone sleeps.
termux-wake-lock
trap termux-wake-unlock EXIT

if [[ -f $here/mcbe-agent ]]; then
    # Shared storage cannot run programs, so it is copied.
    install -m 755 "$here/mcbe-agent" "$program"
elif [[ -x $program ]]; then
    say "使用已安装的 $program。删除它即可重新安装。" "Using the installed $program. Delete it to install again."
elif [[ -f $here/../Cargo.toml ]]; then
    say "正在从源码编译，需要较长时间，请接上电源。" "Building from source. This takes a long while, so plug the phone in."
    pkg install -y rust clang ||
        fail "无法安装 Rust。请运行 pkg upgrade 后重试。" "Rust could not be installed. Run pkg upgrade and try again."
    # Optimising the whole program at once takes more memory than a phone can spare.
    cargo install --locked --profile quick --path "$here/.." --root "$PREFIX" --no-track \
        --target-dir "$HOME/.cache/mcbe-agent-build" --no-default-features ||
        fail "编译失败。再次运行此脚本会接着编译。" "The build failed. Run this script again to go on from there."
else
    fail "找不到 mcbe-agent。请解压完整的安卓压缩包，再运行其中的脚本。" \
        "mcbe-agent is missing. Unpack the whole Android archive, and run the script in it."
fi

"$program" --version >/dev/null ||
    fail "此程序无法在这台手机上运行。请删除 $program，再从源码运行 deploy/termux.sh。" \
        "The program does not run on this phone. Delete $program, and run deploy/termux.sh from the source."

mkdir -p "$MCBE_AGENT_DIR"
say "设置和数据在 $MCBE_AGENT_DIR。请在系统设置里关闭 Termux 的电池优化。" \
    "Settings and data are in $MCBE_AGENT_DIR. Switch off battery optimisation for Termux in Android's settings."
"$program" serve "$@"
