# Sourced by scripts/test, from the repository's root. Each tool is installed only if it is missing.

web=crates/viewer/web

# Installs Debian packages. Elsewhere the user must, and the first argument says what.
install_packages() {
  local what=$1 sudo=
  shift
  has apt-get || fail "the tests need $what; install it, and run this again"
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
cargo clippy --version >/dev/null 2>&1 || rustup component add clippy

if [ -z "${CHROMIUM:-}" ] && ! has chromium && ! has chromium-browser && ! has google-chrome; then
  install_packages "Chromium, on PATH or named by \$CHROMIUM" chromium fonts-dejavu-core
fi

has curl || install_packages curl curl
has tshark || install_packages "tshark, from Wireshark" tshark

python_tools=.tools/python
if ! cmp -s scripts/requirements.txt "$python_tools/requirements.txt"; then
  python3 -c 'import ensurepip' 2>/dev/null || install_packages "Python's venv module" python3-venv
  python3 -m venv --clear "$python_tools"
  pip=("$python_tools/bin/pip" install --quiet --disable-pip-version-check)
  "${pip[@]}" -r scripts/requirements.txt
  # It asks for NumPy 1, though it works with the later one that the other tools need.
  "${pip[@]}" --no-deps opendis==1.0
  cp scripts/requirements.txt "$python_tools/"
fi
PATH="$PWD/$python_tools/bin:$PATH"

if ! cmp -s "$web/package-lock.json" "$web/node_modules/.installed-from"; then
  npm --prefix "$web" ci --include=dev --no-audit --no-fund
  cp "$web/package-lock.json" "$web/node_modules/.installed-from"
fi
