reload-done = The changed settings are in force.
reload-refused = The change to config.json or .env is not in force, and the earlier settings stay. { $reason }
reload-emptied = config.json is empty or gone. To use the defaults, write two braces into it, or restart.
reload-lost-secret = { $name } is gone. Put it back, or restart to have a new one made.
reload-needs-restart = These changes wait for a restart: { $paths }
settings-in-cluster = In a cluster each process reads its own files, so change the settings there.
login-changed = The password was changed. Connect again with the new /wsserver line.
setup-intro =
    The agent needs a language model. You rent one with an API key: a secret code from the
    provider's website, which charges your account there for each question.
offer-local = { $model }, found on this computer, free
offer-price = about ${ $cost } for 100 short questions
offer-no-price = many models, each at its own price
ask-provider-or-browser = Type a number, or press Enter to go on in the browser:
setup-key-page = Make a key at { $url } and add some credit there.
setup-not-saved = Nothing was saved. { $reason }
setup-no-key = { $provider } needs a key.
setup-key-refused = { $provider } refused this key. Copy all of it again, and see that it is from { $provider }.
setup-not-found = { $provider } does not take the model { $model } at this address. Check both.
setup-bad-name = A provider's name starts with a letter, and has only letters, digits, - and _.
setup-bad-key = A key has no spaces and no Chinese characters. Copy it again, with nothing around it.
setup-key-again = Paste the key again, since a saved key is not sent to another address.
setup-no-address = Give the provider's address, such as https://example.com/v1.
no-browser = No browser could be opened. Open the dashboard's link yourself.
banner-folder = Settings and data are in { $path }. Keep this window open while you play.
loopback-blocked = Windows keeps Minecraft on this computer from connecting to localhost.
loopback-how = Allow it on the dashboard's first page, or run mcbe-agent doctor in a terminal.
ask-loopback = Allow it now? (y/N)
loopback-consent = Windows now asks for an administrator's consent.
loopback-lifted = Minecraft may now connect to localhost.
loopback-still-blocked = Windows has not allowed it. Run this once as administrator: CheckNetIsolation LoopbackExempt -a -n="{ $family }"
setting-not-editable = { $path } cannot be set to that here. Edit config.json.
setting-negative = { $path } cannot be below 0.
try-bad-line = Type something, of at most { $most } characters.
setup-no-variables = A model or an address cannot hold { $mark } here.
doctor-provider-unlisted = Something answers at the address of { $provider }, but does not list { $model }. To see whether it works: mcbe-agent test-provider
