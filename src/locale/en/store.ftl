## The database

store-url = storage.url must be like sqlite:data/mcbe-agent.db or postgres://user:password@host/database. Write special characters in a password as %40, %2F and so on.
store-newer = The database { $path } is from a newer release (format { $version }; this one reads up to { $known }). Update mcbe-agent. It is untouched.
store-damaged = The database { $path } is damaged. Put a backup in its place, or move it away to start afresh.
store-foreign = The database { $path } belongs to another program. Change storage.url. It is untouched.
store-locked = The database { $path } is locked by another program. Close that program.
store-full = The disk of { $path } is full. Free some space.
store-failed = Cannot use the database { $path } ({ $reason }). Check its permissions and the disk's free space.
store-slow = The database is locked or very slow.
store-recovered = The database can be written again, and has caught up.
not-stored = This is not stored yet, and would be lost if the server crashed. { $reason }
not-saved = Not saved: it holds only while the server runs, until it can be written. { $reason }
store-lost = The latest changes could not be saved, and are lost. { $reason }
audit-lost = The disk is full, so the latest records of the audit are lost.

## Conversations

page = Page { $page } of { $pages }. Add a page number for another.
untitled = untitled
conversation-usage = Type AGENT conv and then: status, new [name], switch <name>, list, clear, compress, save, saved, restore <save>, or delete <save or #number>
conversation-status =
    Conversation #{ $number } { $name }. Context: { $context }.
    Turns: { $turns }/{ $most }, compacted at { $threshold }. Tokens: about { $tokens }/{ $window }.
conversation-has-summary = Earlier turns are summarised.
conversation-created = Started conversation #{ $number } { $name }.
conversation-switched = Switched to conversation #{ $number } { $name }.
conversation-cleared = Conversation { $name } is now empty.
conversation-deleted = Conversation { $name } is deleted.
conversation-heading = Your conversations:
conversation-line = • #{ $number } { $name }{ $star } - { $title } - { $count } messages
conversation-exists = The conversation { $name } already exists. Go to it with AGENT conv switch { $name }
conversation-unknown = There is no conversation { $name }. See AGENT conv list.
conversation-bad-name = A name has at most { $most } characters, and does not start with #.
conversation-limit = You can have { $most } conversations. Remove one with AGENT conv delete #<number>.
context-on = Context is on: the model sees this conversation.
context-off = Context is off: the model sees each question alone. Your history is kept.
compacted = Summarised the oldest { $count } turns.
compacted-trimmed = No summary could be made, so the model no longer sees the oldest { $count } turns. They stay in the store.
compacted-nothing = Nothing to compress: the last { $keep } turns always stay whole.
summary-failed = A summary failed, so old turns are left out instead. { $reason }

## Saves

save-done = Saved as [{ $id }]. Go back to it with AGENT conv restore { $id }
save-empty = This conversation is empty, so there is nothing to save.
save-heading = Your saves, newest first:
save-none = You have no saves. Make one with AGENT save.
save-line = { $place }. [{ $id }] { $title } - { $conversation }, { $model }, { $count } messages, { $time }
save-bad-file = Skipped { $name }, which is not a readable save.
save-unknown = You have no save { $id }. See AGENT conv saved.
save-restored = Restored { $count } messages into conversation { $name }.
save-replaced = { $restored } What it held before is saved as { $id }.
save-deleted = The save { $id } is deleted.
save-limit = You can have { $most } saves. Remove one with AGENT conv delete <save>.

## Memory

memory-summary = Remember: { $fact }
memory-kept = Remembered: { $fact }
memory-length = A fact has from 1 to { $most } characters.
memory-limit = Memory is full at { $most } facts. The player can remove some with AGENT memory forget.
memory-none = I remember nothing of you yet. Try: @ai remember that this is my base
memory-usage = Type AGENT memory, AGENT memory forget <number>, or AGENT memory forget all.
memory-unknown = There is no memory { $number }. See AGENT memory.
memory-forgotten = Memories forgotten: { $count }.
store-missing = There is no database at { $path }. Use --dir to name the server's folder.
store-overflowed = The database could not be written for so long that some changes were not stored.
store-unreachable = Cannot reach the database { $path }. Try again soon; if it lasts, check that Postgres runs.
store-refused = The database { $path } refused: { $reason }. Check storage.url and the user's rights.
store-encoding = The database { $path } has the encoding { $encoding }. Create one with UTF8.
store-not-empty = The database { $path } already holds data. Nothing was copied. Name an empty one.
migrate-done = Copied { $rows } rows from { $from } to { $to }. Now set storage.url to the new one, and restart.
built-without = This build of mcbe-agent lacks the feature "{ $feature }". Install it with the default features.
memory-heading = What I remember. Remove one with AGENT memory forget <number>.
memory-shared-summary = Remember for everyone: { $fact }
memory-shared = Remembered for everyone in this world: { $fact }
memory-no-spot = It is not kept as a place: that needs here, or x y z in the fact.
memory-writer = (for everyone, by { $player })
memory-not-yours = Only { $player }, who wrote that, or an admin may remove it.
memory-no-world = Not remembered: this session is in no world, so there is no "everyone".
notes-limit = Not remembered: a player keeps { $each } places and facts for everyone, and a world { $most }. Remove some with AGENT memory forget.
place-taken = { $player } has already named a place "{ $name }" for everyone. Choose another name.
place-none = No place has a name yet. Stand there and say: @ai remember this as the base
place-unknown = No place is called "{ $name }". There are: { $names }
place-elsewhere = "{ $name }" is in { $dimension }. Go there first.
place-unsafe = Not teleported: there is no safe room to stand at "{ $name }" ({ $place }).
